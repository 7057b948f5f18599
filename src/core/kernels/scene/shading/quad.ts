// Pixels are shaded in quads: four side by side, one to a lane. Each stage runs over a whole batch of quads and leaves
// its results in their fields, so that a stage's loop is short enough to keep its values in registers.
import { PITCH } from "../../raster/buffers";
import { addressOf } from "../../support/arrays";
import { splatInt, toFloats } from "../../support/simd";
import { Draw } from "../records/geometry";

@unmanaged
export class Quad {
  /** The address of its first pixel. */
  pixel: usize;
  x: i32;
  y: i32;
  /** From here on, this many quads lie one under another and are all of the first surface. It is 0 in a mixed quad. */
  uniformRows: i32;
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
  return toFloats(i32x4.add(splatInt(quad.x), i32x4(0, 1, 2, 3)));
}

// @inline
export function rowOfQuad(quad: Quad): v128 {
  return toFloats(splatInt(quad.y));
}

/** A quad's first four fields. */
// @inline
export function placeOf(pixel: usize, x: i32, y: i32, uniformRows: i32): v128 {
  return i32x4(i32(pixel), x, y, uniformRows);
}

// @inline
export function oneRowDown(place: v128): v128 {
  return i32x4.add(place, i32x4(i32(PITCH), 0, 1, 0));
}

// @inline
export function fillQuad(quad: Quad, place: v128, surfaces: v128, mask: v128, depth: v128): void {
  v128.store(addressOf(quad), place);
  quad.surfaces = surfaces;
  quad.mask = mask;
  quad.depth = depth;
}
