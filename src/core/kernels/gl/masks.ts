// A stamp's mask has 16 bits for each sample, four for each of its 2x2 quads. Stamps lie on the tile's grid, so they
// are drawn straight into the framebuffer's images, and no two threads share one.
import { tileX, tileY } from "../raster/buffers";
import { Triangle } from "../raster/triangle";
import { splatInt } from "../support/simd";
import { Surface } from "./records";

/** Times 16 bits, it gives those for each of four samples. */
export const EACH_SAMPLE: u64 = u64.MAX_VALUE / 0xffff;

/** The samples of a stamp that one triangle has taken, and that wait to be shaded. */
@unmanaged
export class Covered {
  mask: u64;
  triangle: Triangle;
  /** In the tile. */
  x: u8;
  y: u8;
  isOpaque: bool;
}

// @inline
function quadPair(upper: v128, lower: v128): v128 {
  const rows = i16x8.narrow_i32x4_s(upper, lower);
  return v128.shuffle<f32>(rows, rows, 0, 2, 1, 3);
}

/** The signs of a stamp's four rows. */
// @inline
export function maskOfRows(a: v128, b: v128, c: v128, d: v128): i32 {
  return i8x16.bitmask(i8x16.narrow_i16x8_s(quadPair(a, b), quadPair(c, d)));
}

/** All ones in the pixels of one row that the mask has. */
// @inline
export function rowOfMask(mask: i32, row: i32): v128 {
  const bits = i32x4(1, 2, 16, 32);
  return i32x4.eq(v128.and(splatInt(mask >> (2 * (row & 1) + 4 * (row & 2))), bits), bits);
}

/** All ones in the bytes that the mask has. */
export function bytesOfMask(mask: i32): v128 {
  const bits = i8x16(1, 2, 4, 8, 16, 32, 64, -128, 1, 2, 4, 8, 16, 32, 64, -128);
  const halves = v128.shuffle<f64>(i8x16.splat(i8(mask)), i8x16.splat(i8(mask >> 8)), 0, 2);
  return i8x16.eq(v128.and(halves, bits), bits);
}

/** The pixels in which any sample is set. */
// @inline
export function pixelsOf(mask: u64): i32 {
  const half = i32(mask | (mask >> 32));
  return (half | (half >> 16)) & 0xffff;
}

/** The pixels of the stamp at (x, y) that lie in a box. */
export function maskOfBox(x: i32, y: i32, left: i32, top: i32, right: i32, bottom: i32): i32 {
  const steps = i32x4(0, 1, 2, 3);
  const columns = v128.and(i32x4.ge_s(steps, splatInt(left - x)), i32x4.le_s(steps, splatInt(right - x)));
  let rows = 0;
  for (let row = max(top - y, 0); row <= min(bottom - y, 3); row++) rows |= 0x33 << (2 * (row & 1) + 4 * (row & 2));
  return maskOfRows(columns, columns, columns, columns) & rows;
}

/** Of a pixel of the tile, in the first plane. */
// @inline
export function texelAt(surface: Surface, x: i32, y: i32): usize {
  return surface.origin + (tileY + y) * surface.rowBytes + ((tileX + x) << surface.texelShift);
}

/** Of the sixteen bytes of a stamp of the tile, in the first plane. */
// @inline
export function stencilAt(surface: Surface, x: i32, y: i32): usize {
  return surface.origin + (tileY + y) * surface.rowBytes + 4 * (tileX + x);
}

/** Of a pixel of the image. */
// @inline
export function splitFlagAt(surface: Surface, x: i32, y: i32): usize {
  return surface.splitFlags + (y >> 2) * ((surface.width + 3) >> 2) + (x >> 2);
}
