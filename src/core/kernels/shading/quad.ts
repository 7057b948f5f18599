// Pixels are shaded in quads: four side by side, one to a lane. Each stage runs over a whole batch of quads and leaves
// its results in their fields, so that a stage's loop is short enough to keep its values in registers.
import { Draw } from "../records";

@unmanaged
export class Quad {
  /** The address of its first pixel. */
  pixel: usize;
  x: f32;
  y: f32;
  /** All four pixels belong to the first surface. */
  isUniform: bool;
  /** The `Surface` of each pixel. */
  surfaces: v128;
  /** All ones for the pixels that are drawn. */
  mask: v128;
  depth: v128;
  /** Encoded RGBA bytes. */
  encoded: v128;
  w: v128;
  red: v128;
  green: v128;
  blue: v128;
  alpha: v128;
  normalX: v128;
  normalY: v128;
  normalZ: v128;
  u: v128;
  v: v128;
  /** The square of the longer step from pixel to pixel, in texels of the largest level. */
  footprint: v128;
}

/** Linear colours of four pixels. A quad has the same four fields, side by side. */
@unmanaged
export class Rgba {
  red: v128;
  green: v128;
  blue: v128;
  alpha: v128;
}

/** Quads of one program, from `start` up to `end`. */
@unmanaged
export class Batch {
  program: i32;
  /** One of its draws. They all have the same material if the program reads it. */
  draw: Draw;
  start: Quad;
  end: Quad;
}

export const QUADS_PER_BATCH = 32;

// @inline
export function columnsOfQuad(quad: Quad): v128 {
  return f32x4.add(f32x4.splat(quad.x), f32x4(0, 1, 2, 3));
}
