// One try at drawing a snapshot. If the arena turns out too small, the next try gets a larger one.
import { RastileError } from "../errors.ts";
import { PassThread } from "../generated/records.ts";
import { TARGET_THREAD_BYTES } from "../kernels/raster/constants.ts";
import { MAX_SLOTS, MESHLET_SIZE } from "../kernels/scene/constants.ts";
import type { Cache } from "../memory/cache.ts";
import type { Block } from "../memory/heap.ts";
import { Scratch, takeScratch } from "../memory/scratch.ts";
import type { IdMap } from "./id-map.ts";
import { type Picture, tileCountOf } from "./picture.ts";
import type { Snapshot } from "./snapshot.ts";
import { Uploads } from "./uploads.ts";

/** The cache files each copy under its original's id. Arenas have no original, so they share an unused id. */
const MEBIBYTE = 1 << 20;

/** Drawing the occluders of a tile ahead costs about as much as binning this many meshlets. */
const OCCLUSION_COST_IN_SLOTS = 4;
const OCCLUSION_PAUSE = 30;

class ArenaMemory extends Scratch {}

/** Enough for most first frames. Pages that are never touched cost the system nothing. */
function guessArenaBytes({ target, lighting, list, triangleCount, shadowTexels }: Snapshot): number {
  const bins = target.threadCount * (MEBIBYTE / 8 + 400 * tileCountOf(target.width, target.height));
  const passes = 1 + lighting.shadowCount;
  return (
    MEBIBYTE + 5 * shadowTexels + passes * (bins + Math.min(32 * (triangleCount + list.strokeCount), 32 * MEBIBYTE))
  );
}

export class Attempt {
  readonly #snapshot: Snapshot;
  readonly #arena: Block;
  readonly #uploads: Block;
  readonly #ids: IdMap | undefined;

  /**
   * Readies the frame's record for its first stage. The snapshot's voxels must all be meshed. `shadows` is what
   * `keepShadows` gave after an earlier drawing of the same snapshot, and this takes it over.
   */
  constructor(cache: Cache, snapshot: Snapshot, picture: Pick<Picture, "fields">, ids?: IdMap, shadows?: Block) {
    const { heap } = cache;
    const { frame, pass, target, arena, framebuffer, bindings, voxels, list } = snapshot;
    const needed = arena.used;
    this.#snapshot = snapshot;
    this.#ids = ids;
    if (!shadows) frame.shadowBytes = 0;
    this.#arena =
      shadows ??
      takeScratch(cache, ArenaMemory, "a frame's triangles", needed, needed ? 1.5 * needed : guessArenaBytes(snapshot));
    const uploads = new Uploads();
    const commit = bindings.plan(uploads);
    this.#uploads = this.#arena.fillWith(() => {
      snapshot.triangleCount = voxels.reduce((sum, captured) => sum + captured.complete(), list.triangleCount);
      return uploads.write(heap, snapshot.frame);
    });
    commit();

    Object.assign(framebuffer, picture.fields, ids?.fields ?? { stampIds: 0 });
    Object.assign(arena, {
      start: this.#arena.address,
      bytes: this.#arena.bytes,
      used: frame.shadowBytes,
      isFull: false,
    });
    const isPaused = bindings.layout.occlusionPause-- > 0 || !frame.culls;
    pass.slotsToOcclude = isPaused ? MAX_SLOTS : OCCLUSION_COST_IN_SLOTS * tileCountOf(target.width, target.height);
    heap.clear(target.threads, target.threadCount * TARGET_THREAD_BYTES);
  }

  /** Call in place of `end` if its threads were stopped. */
  abandon(): void {
    this.#arena.release();
    this.#uploads.release();
  }

  /** Whether the stages that are done leave no picture to draw. */
  get hasStopped(): boolean {
    const { frame, arena } = this.#snapshot;
    return arena.isFull || frame.hasTooManySlots;
  }

  get trianglesDrawn(): number {
    return this.#total("trianglesDrawn");
  }

  /** Call before `end`. If it is complete and has shadow maps, this gives the arena that holds them, to be released. */
  keepShadows(): Block | undefined {
    return this.#snapshot.frame.shadowBytes > 0 && !this.hasStopped ? this.#arena.retain() : undefined;
  }

  /** Call when its last stage is done. Returns whether the picture is complete; if not, try again. */
  end(): boolean {
    const { frame, pass, bindings } = this.#snapshot;
    const isComplete = !this.hasStopped;
    try {
      if (isComplete) this.#ids?.keepLegend(this.#snapshot);
    } finally {
      this.#arena.release();
      this.#uploads.release();
    }
    if (frame.hasTooManySlots) {
      const limit = `${MAX_SLOTS} objects, or ${MAX_SLOTS * MESHLET_SIZE} triangles`;
      throw new RastileError("limit-exceeded", `A frame can have no more than ${limit}, in view`);
    }
    if (!isComplete) return false;
    if (pass.occludes && this.#total("slotsOccluded") < pass.slotsToOcclude) {
      bindings.layout.occlusionPause = OCCLUSION_PAUSE;
    }
    return true;
  }

  #total(counter: "trianglesDrawn" | "slotsOccluded"): number {
    const { target, block } = this.#snapshot;
    let total = 0;
    for (let thread = 0; thread < target.threadCount; thread++) {
      total += new PassThread(block.heap, target.threads + thread * TARGET_THREAD_BYTES)[counter];
    }
    return total;
  }
}
