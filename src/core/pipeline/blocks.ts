// What the pipeline asks of a draw whose triangles come from voxels. The answers are in src/core/voxels, so a page
// without a VoxelWorld loads none of them.
import { type Frame, VoxelDraw } from "../generated/records.ts";
import type { Block } from "../memory/heap.ts";
import type { Material } from "../scene/material.ts";
import type { Cache } from "./cache.ts";
import type { DrawList } from "./draw-list.ts";
import type { Uploads } from "./uploads.ts";

export interface Blocks {
  /** What its pixels are batched by: each has one of its textures as its map, or none. */
  readonly looks: readonly Material[];
  readonly castsShadows: boolean;
  /** Keeps the blocks as they are now, for as long as `holder` lives. */
  capture(cache: Cache, holder: Block, record: VoxelDraw): CapturedBlocks;
}

export interface CapturedBlocks {
  /** Returns nothing if all of its chunks are meshed. */
  planRound(uploads: Uploads): MeshingRound | undefined;
  /** Completes the draw's record, once they are. Returns how many triangles it has. */
  complete(): number;
}

/** An attempt that has one stops after its uploads. The next attempt draws, or has another round. */
export interface MeshingRound {
  /** What the uploads read and write. */
  readonly block: Block;
  readonly uploadedBytes: number;
  /** Keeps the meshes that the uploads made. */
  collect(): void;
}

export function captureBlocks(cache: Cache, holder: Block, frame: Frame, list: DrawList): CapturedBlocks[] {
  if (list.blocks.length === 0) return [];
  const { heap } = cache;
  const numbers = list.blocks.map(({ looks }) => Int32Array.from(looks, (look) => list.looks.get(look) as number));
  const [block, at] = heap.allocateParts("a frame", {
    draws: VoxelDraw.BYTES * numbers.length,
    looks: numbers.reduce((sum, { byteLength }) => sum + byteLength, 0),
  });
  holder.hold(block);
  block.release();
  frame.proceduralDraws = at.draws;
  return list.blocks.map((blocks, index) => {
    const record = new VoxelDraw(heap, at.draws + index * VoxelDraw.BYTES);
    record.looks = at.looks;
    heap.write(at.looks, numbers[index]);
    at.looks += numbers[index].byteLength;
    return blocks.capture(cache, holder, record);
  });
}
