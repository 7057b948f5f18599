// Numbers that the voxel kernels and the TypeScript side agree on. This file compiles as both languages.

export const CHUNK_SHIFT = 5;
export const CHUNK_SIZE = 1 << CHUNK_SHIFT;
export const CHUNK_VOLUME = 1 << (3 * CHUNK_SHIFT);

/** Cells of up to this many bits index their chunk's palette. Wider ones hold the block's id itself. */
export const MAX_PALETTE_BITS = 8;
