// One try at drawing a snapshot. If the arena turns out too small, the next try gets a larger one.
import { RastileError } from "../errors.ts";
import { Lane } from "../generated/records.ts";
import { LANE_BYTES } from "../kernels/raster/constants.ts";
import { Failure, MAX_SLOTS, MESHLET_SIZE } from "../kernels/scene/constants.ts";
import type { Block } from "../memory/heap.ts";
import type { MeshingRound } from "./blocks.ts";
import type { Cache } from "./cache.ts";
import { Chores } from "./chores.ts";
import type { IdMap } from "./id-map.ts";
import { type Picture, tileCountOf } from "./picture.ts";
import type { Snapshot } from "./snapshot.ts";

const ARENAS = 0;
const MEBIBYTE = 1 << 20;

/** Drawing the occluders of a tile ahead costs about as much as binning this many meshlets. */
const OCCLUSION_COST_IN_SLOTS = 4;
const OCCLUSION_PAUSE = 30;

/** Enough for most first frames. Pages that are never touched cost the system nothing. */
function guessArenaBytes({ frame, list, triangleCount, shadowTexels }: Snapshot): number {
  const bins = frame.threadCount * (MEBIBYTE / 8 + 400 * tileCountOf(frame.width, frame.height));
  const passes = 1 + frame.shadowCount;
  return (
    MEBIBYTE + 5 * shadowTexels + passes * (bins + Math.min(32 * (triangleCount + list.strokeCount), 32 * MEBIBYTE))
  );
}

/** An idle arena of at least `least` bytes. A new one has `wanted` bytes, or as near to that as fits. */
function takeArena(cache: Cache, least: number, wanted: number): Block {
  const isIdle = ({ block }: { block: Block }): boolean => !block.isPinned;
  const idle = cache.arenas.get(ARENAS).find((arena) => isIdle(arena) && arena.block.bytes >= least);
  if (idle) return idle.block.retain();
  cache.arenas.evict(Infinity);
  let block: Block | undefined;
  for (let bytes = wanted; !block && bytes > least; bytes = Math.floor(bytes * 0.8))
    block = cache.heap.tryAllocate(bytes);
  block ??= cache.heap.allocate("a frame's triangles", least);
  return cache.arenas.add(ARENAS, { block }).block.retain();
}

export class Attempt {
  readonly #snapshot: Snapshot;
  readonly #arena: Block;
  readonly #chores: Block;
  #round: MeshingRound | undefined;
  readonly #ids: IdMap | undefined;

  /** Readies the frame's record for its first stage. */
  constructor(cache: Cache, snapshot: Snapshot, picture: Picture, ids?: IdMap) {
    const { heap } = cache;
    const { frame, bindings } = snapshot;
    const needed = frame.arenaUsed;
    this.#snapshot = snapshot;
    this.#ids = ids;
    this.#arena = takeArena(cache, needed, needed ? 1.5 * needed : guessArenaBytes(snapshot));
    const chores = new Chores();
    const commit = bindings.plan(chores);
    this.#chores = this.#arena.fillWith(() => this.#upload(chores));
    commit();

    Object.assign(frame, picture.fields, ids?.fields);
    frame.arena = this.#arena.address;
    frame.arenaBytes = this.#arena.bytes;
    frame.arenaUsed = 0;
    frame.failure = Failure.None;
    const isPaused = bindings.layout.occlusionPause-- > 0 || !frame.culls;
    frame.slotsToOcclude = isPaused ? MAX_SLOTS : OCCLUSION_COST_IN_SLOTS * tileCountOf(frame.width, frame.height);
    heap.clear(frame.lanes, frame.threadCount * LANE_BYTES);
  }

  /** Call in place of `end` if its threads were stopped. All that they may have left half done is done again. */
  abandon(): void {
    this.#arena.release();
    this.#chores.release();
    this.#snapshot.bindings.distrust();
  }

  get trianglesDrawn(): number {
    return this.#total("trianglesDrawn");
  }

  /** Call when its last stage is done. Returns whether the picture is complete; if not, try again. */
  end(): boolean {
    const { frame, bindings } = this.#snapshot;
    try {
      if (frame.failure === Failure.Unmeshed) this.#round?.collect();
      if (frame.failure === Failure.None) this.#ids?.keepLegend(this.#snapshot);
    } finally {
      this.#arena.release();
      this.#chores.release();
    }
    if (frame.failure === Failure.TooManySlots) {
      const limit = `${MAX_SLOTS} objects, or ${MAX_SLOTS * MESHLET_SIZE} triangles`;
      throw new RastileError("limit-exceeded", `A frame can have no more than ${limit}, in view`);
    }
    if (frame.failure !== Failure.None) return false;
    if (frame.occludes && this.#total("slotsOccluded") < frame.slotsToOcclude) {
      bindings.layout.occlusionPause = OCCLUSION_PAUSE;
    }
    return true;
  }

  /** Adds a round of meshing to the chores, if any voxels need one. */
  #upload(chores: Chores): Block {
    const snapshot = this.#snapshot;
    const { frame, block, blocks, list } = snapshot;
    for (const captured of blocks) this.#round ??= captured.planRound(chores);
    const round = this.#round;
    frame.meshesChunks = round !== undefined;
    if (!round)
      snapshot.triangleCount = blocks.reduce((sum, captured) => sum + captured.complete(), list.triangleCount);
    try {
      const uploaded = chores.upload(block.heap, frame);
      if (round) uploaded.hold(round.block);
      snapshot.uploadedBytes += round?.uploadedBytes ?? 0;
      return uploaded;
    } finally {
      round?.block.release();
    }
  }

  #total(counter: "trianglesDrawn" | "slotsOccluded"): number {
    const { frame, block } = this.#snapshot;
    let total = 0;
    for (let thread = 0; thread < frame.threadCount; thread++) {
      total += new Lane(block.heap, frame.lanes + thread * LANE_BYTES)[counter];
    }
    return total;
  }
}
