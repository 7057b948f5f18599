// The interface between the pipeline and a draw of voxels. It is implemented in src/core/voxels, so a page without a
// VoxelWorld loads none of that code.
import { type Frame, VoxelDraw } from "../generated/records.ts";
import type { Block } from "../memory/heap.ts";
import type { Material } from "../scene/material.ts";
import type { Cache } from "./cache.ts";
import type { DrawList } from "./draw-list.ts";

export interface VoxelSource {
  /** What its pixels are batched by: each has one of its textures as its map, or none. */
  readonly materials: readonly Material[];
  readonly castsShadows: boolean;
  /** Keeps the voxels as they are now, for as long as `holder` lives. */
  capture(cache: Cache, holder: Block, record: VoxelDraw): CapturedVoxels;
}

export interface CapturedVoxels {
  /** Returns nothing if all of its chunks are meshed. */
  planRound(): MeshingRound | undefined;
  /** Completes the draw's record, once they are. Returns how many triangles it has. */
  complete(): number;
}

/** One run of the meshing step, over some of a world's chunks. Release its block when no thread works on it. */
export interface MeshingRound {
  /** What the jobs read and write. */
  readonly block: Block;
  /** The address of the step's record. */
  readonly record: number;
  readonly uploadedBytes: number;
  /** Keeps the meshes that the jobs made. */
  collect(): void;
}

/** The next round that a snapshot's voxels need. It can be drawn once there is none. */
export function planMeshing(captured: readonly CapturedVoxels[]): MeshingRound | undefined {
  let round: MeshingRound | undefined;
  for (const voxels of captured) round ??= voxels.planRound();
  return round;
}

export function captureVoxels(cache: Cache, holder: Block, frame: Frame, list: DrawList): CapturedVoxels[] {
  if (list.voxels.length === 0) return [];
  const { heap } = cache;
  const numbers = list.voxels.map(({ materials }) =>
    Int32Array.from(materials, (material) => list.mapSets.get(material) as number),
  );
  const [block, at] = heap.allocateParts("a frame", {
    draws: VoxelDraw.BYTES * numbers.length,
    mapSets: numbers.reduce((sum, { byteLength }) => sum + byteLength, 0),
  });
  holder.hold(block);
  block.release();
  frame.proceduralDraws = at.draws;
  return list.voxels.map((voxels, index) => {
    const record = new VoxelDraw(heap, at.draws + index * VoxelDraw.BYTES);
    record.mapSets = at.mapSets;
    heap.write(at.mapSets, numbers[index]);
    at.mapSets += numbers[index].byteLength;
    return voxels.capture(cache, holder, record);
  });
}
