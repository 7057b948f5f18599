export type { BlockOptions, BlockTextures, BlockType } from "./block-types.ts";
export type { VoxelHit } from "./raycast.ts";
export { VoxelWorld, type VoxelWorldOptions } from "./voxel-world.ts";
