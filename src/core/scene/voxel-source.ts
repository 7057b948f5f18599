// The interface between the pipeline and a draw of voxels. It is implemented in src/core/voxels, so a page without a
// VoxelWorld loads none of that code.
import type { VoxelDraw } from "../generated/records.ts";
import type { Cache } from "../memory/cache.ts";
import type { Block } from "../memory/heap.ts";
import type { Material } from "./material.ts";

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
