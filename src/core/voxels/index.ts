export type { BlockOptions, BlockTextures, BlockType } from "./block-types.ts";
export { type MoveOptions, VoxelBody, type VoxelBodyOptions } from "./body.ts";
export type { VoxelHit } from "./raycast.ts";
export { VoxelWorld, type VoxelWorldOptions } from "./voxel-world.ts";
