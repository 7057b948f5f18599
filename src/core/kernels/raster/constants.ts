// The rasterizer's grid and limits. This file compiles as both AssemblyScript and TypeScript.

export const TILE_SHIFT = 6;
export const TILE_SIZE = 1 << TILE_SHIFT;
export const SUBPIXEL_SHIFT = 8;
export const SUBPIXELS = 1 << SUBPIXEL_SHIFT;

/** How far the four samples of a multisampled pixel lie from its centre each way, at most, in subpixels. */
export const SAMPLE_REACH = 96;
/** They lie on a grid that is 2^this times as fine as the pixels', one in each of a pixel's columns and rows. */
export const SAMPLE_GRID_SHIFT = 2;

export const MAX_TARGET_SIZE = 8192;
/** Triangles that reach no farther than this from the target's corner need no clipping. */
export const GUARD_BAND_PIXELS = 15000;
/** In a vertex's outcode. The other bits each stand for a side of the view that it lies beyond. */
export const NEEDS_CLIPPING = 1 << 8;

/** `TargetThread`s lie this far apart, so that no two threads write to one cache line. */
export const TARGET_THREAD_BYTES = 128;

/** A set of windings, as bits. They are as seen on a screen whose y runs down. */
export enum Winding {
  None = 0,
  CounterClockwise = 1,
  Clockwise = 2,
  Both = 3,
}
