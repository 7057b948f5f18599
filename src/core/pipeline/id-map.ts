import { Candidate, CullResult, Draw } from "../generated/records.ts";
import { SUBPIXELS, TILE_SIZE } from "../kernels/raster/constants.ts";
import { MESHLET_SHIFT } from "../kernels/scene/constants.ts";
import { Mat4 } from "../math/mat4.ts";
import { Vec3 } from "../math/vec3.ts";
import type { Block, Heap } from "../memory/heap.ts";
import type { SceneNode } from "../scene/node.ts";
import { tileCountOf } from "./picture.ts";
import type { Snapshot } from "./snapshot.ts";
import { readRows } from "./view.ts";

const STAMP_SIZE = 4;
const STAMP_PIXELS = STAMP_SIZE * STAMP_SIZE;
/** An id for each pixel, and then a depth. */
const MIXED_STAMP_BYTES = 8 * STAMP_PIXELS;
const STAMPS_ACROSS = TILE_SIZE / STAMP_SIZE;

/** What a frame shows at a pixel. */
export interface Picked {
  object: SceneNode;
  /** 0 unless the object has instances. */
  instance: number;
  /** The number of the triangle, line or point in the object's geometry; `null` if it was not drawn from that list. */
  triangle: number | null;
  /** In the world, where it was in that frame. */
  point: Vec3;
}

/** The ids and depths of one frame's pixels, and what they stand for. Release its block when a later frame is complete. */
export class IdMap {
  readonly block: Block;
  /** The fields of a `Framebuffer` that point here. */
  readonly fields: { stampIds: number; stampDepths: number; mixedStamps: number };
  readonly #tilesAcross: number;
  /** For each culling job that found anything: its first slot, and the address of its candidates in the copy. */
  readonly #results: { firstSlot: number; start: number; count: number }[] = [];
  #candidates: Block | undefined;
  #list: Snapshot["list"] | undefined;
  #screenFromWorld = new Mat4();
  #pointOrders: Snapshot["bindings"]["pointOrders"] = [];

  /** Most of it is never touched. */
  constructor(heap: Heap, width: number, height: number) {
    const stamps = tileCountOf(width, height) * STAMPS_ACROSS * STAMPS_ACROSS;
    this.#tilesAcross = Math.ceil(width / TILE_SIZE);
    [this.block, this.fields] = heap.allocateParts(`the ids of a picture of ${width}x${height}`, {
      stampIds: 4 * stamps,
      stampDepths: 16 * stamps,
      mixedStamps: MIXED_STAMP_BYTES * stamps,
    });
  }

  /** Copies the frame's candidates, while its arena still holds them. */
  keepLegend({ pass, list, bindings, view }: Snapshot): void {
    const { heap } = this.block;
    const results = Array.from({ length: bindings.layout.fields.cullJobCount ?? 0 }, (_, job) => {
      return new CullResult(heap, pass.cullResults + job * CullResult.BYTES);
    });
    const total = results.reduce((sum, { candidateCount }) => sum + candidateCount, 0);
    this.#candidates = heap.allocate("the objects that can be picked", total * Candidate.BYTES);
    this.block.hold(this.#candidates);
    this.#candidates.release();
    this.#list = list;
    this.#screenFromWorld = readRows(heap, view.screenFromWorld, 4);
    this.#pointOrders = bindings.pointOrders;
    let start = this.#candidates.address;
    for (const { candidates, candidateCount: count, firstSlot } of results) {
      if (count === 0) continue;
      heap.bytes.copyWithin(start, candidates, candidates + count * Candidate.BYTES);
      this.#results.push({ firstSlot, start, count });
      start += count * Candidate.BYTES;
    }
  }

  /** `x` and `y` are integers within the frame. */
  pick(x: number, y: number): Picked | null {
    const [id, depth] = this.#sampleAt(x, y);
    const slot = id >> MESHLET_SHIFT;
    const result = this.#results.findLast(({ firstSlot }) => firstSlot <= slot);
    if (!result || !this.#list) return null;
    const candidate = new Candidate(this.block.heap, result.start + (result.count - 1) * Candidate.BYTES);
    while (result.firstSlot + candidate.firstSlot > slot) candidate.address -= Candidate.BYTES;
    const isListed = candidate.level === 0 && this.#list.isAsListed(candidate.draw);
    const primitive = id - ((result.firstSlot + candidate.firstSlot) << MESHLET_SHIFT);
    const order = this.#pointOrders[new Draw(this.#list.draws, candidate.draw * Draw.BYTES).shape];
    return {
      object: this.#list.owners[candidate.draw],
      instance: Math.max(candidate.instance, 0),
      triangle: isListed ? (order?.[primitive] ?? primitive) : null,
      point: new Vec3(x * SUBPIXELS, y * SUBPIXELS, depth).transform(this.#screenFromWorld.clone().invert()),
    };
  }

  /** See kernels/scene/picking.ts. */
  #sampleAt(x: number, y: number): [id: number, depth: number] {
    const { view } = this.block.heap;
    const tile = Math.floor(y / TILE_SIZE) * this.#tilesAcross + Math.floor(x / TILE_SIZE);
    const [column, row] = [x, y].map((pixel) => Math.floor((pixel % TILE_SIZE) / STAMP_SIZE));
    const stamp = (tile * STAMPS_ACROSS + row) * STAMPS_ACROSS + column;
    const id = view.getInt32(this.fields.stampIds + 4 * stamp, true);
    const [across, down] = [x % STAMP_SIZE, y % STAMP_SIZE];
    if (id < 0) {
      const pixel = this.fields.mixedStamps + ~id * MIXED_STAMP_BYTES + 4 * (down * STAMP_SIZE + across);
      return [view.getInt32(pixel, true), view.getFloat32(pixel + MIXED_STAMP_BYTES / 2, true)];
    }
    const [first, below, right] = [0, 4, 12].map((byte) =>
      view.getFloat32(this.fields.stampDepths + 16 * stamp + byte, true),
    );
    return [id, first + ((right - first) * across + (below - first) * down) / (STAMP_SIZE - 1)];
  }
}
