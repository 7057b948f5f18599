// The rasterizer's grid and limits. This file compiles as both AssemblyScript and TypeScript.

export const TILE_SHIFT = 6;
export const TILE_SIZE = 1 << TILE_SHIFT;
export const SUBPIXEL_SHIFT = 8;
export const SUBPIXELS = 1 << SUBPIXEL_SHIFT;

export const MAX_TARGET_SIZE = 8192;

/** Lanes lie this far apart, so that no two threads write to one cache line. */
export const LANE_BYTES = 128;
