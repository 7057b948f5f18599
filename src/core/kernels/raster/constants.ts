// The rasterizer's grid and limits. This file compiles as both AssemblyScript and TypeScript.

export const TILE_SHIFT = 6;
export const TILE_SIZE = 1 << TILE_SHIFT;
export const SUBPIXEL_SHIFT = 8;
export const SUBPIXELS = 1 << SUBPIXEL_SHIFT;

export const MAX_TARGET_SIZE = 8192;

/** `TargetThread`s lie this far apart, so that no two threads write to one cache line. */
export const TARGET_THREAD_BYTES = 128;
