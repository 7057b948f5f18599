// Reads and writes the texels of a panorama.
import { laneOf, setVector, vectorAt } from "../support/arrays";
import {
  choose,
  first,
  greater,
  lesser,
  minus,
  mix,
  mulAdd,
  plus,
  rounded,
  splat,
  splatInt,
  spread,
  times,
} from "../support/simd";
import { turnsOf } from "./projections";
import { Panorama } from "./records";

/** Sums over the sphere, times the sharpest lobe, must still be finite. */
export const BRIGHTEST: f32 = 1e12;

// @inline
function decoded(table: usize, texel: usize, channel: usize): usize {
  return table + 4 * usize(load<u8>(texel + channel));
}

/** Linear red, green and blue. `table` is the panorama's `decodingTable`. */
// @inline
export function texelAt(texels: usize, table: usize, index: i32): v128 {
  if (!table) return vectorAt(texels, index);
  const texel = texels + 4 * usize(index);
  const redAndGreen = v128.load32_lane(decoded(table, texel, 1), v128.load32_zero(decoded(table, texel, 0)), 1);
  return v128.load32_lane(decoded(table, texel, 2), redAndGreen, 2);
}

// @inline
export function texelOf(panorama: Panorama, x: i32, y: i32): v128 {
  return lesser(splat(BRIGHTEST), texelAt(panorama.texels, panorama.decodingTable, y * panorama.width + x));
}

/** For a panorama of floats. */
// @inline
export function setTexel(panorama: Panorama, x: i32, y: i32, color: v128): void {
  setVector(panorama.texels, y * panorama.width + x, color);
}

/** For each of four directions, the texels around it in an equirectangular picture, and its place between them. */
@unmanaged
export class Footprint {
  /** Columns, and the numbers of the rows' first texels. */
  left: v128;
  right: v128;
  lower: v128;
  upper: v128;
  across: v128;
  up: v128;
}

/** The directions may have any length. Whatever they are, the texels lie in the picture. */
// @inline
export function findFootprint(panorama: Panorama, x: v128, y: v128, z: v128, footprint: Footprint): void {
  const width = splat(f32(panorama.width));
  const height = splat(f32(panorama.height));
  const lastColumn = minus(width, splat(1));
  const lastRow = minus(height, splat(1));
  const latitude = turnsOf(y, f32x4.sqrt(mulAdd(x, x, times(z, z))));
  const column = greater(splat(-1), mulAdd(turnsOf(z, x), width, times(lastColumn, splat(0.5))));
  const row = greater(splat(0), mulAdd(plus(latitude, latitude), height, times(lastRow, splat(0.5))));
  const left = f32x4.floor(column);
  const lower = lesser(lastRow, f32x4.floor(row));
  footprint.across = minus(column, left);
  footprint.up = minus(row, lower);
  footprint.left = rounded(choose(f32x4.lt(left, splat(0)), lastColumn, lesser(lastColumn, left)));
  footprint.right = v128.and(rounded(plus(left, splat(1))), f32x4.lt(left, lastColumn));
  footprint.lower = i32x4.mul(rounded(lower), splatInt(panorama.width));
  footprint.upper = i32x4.add(footprint.lower, v128.and(splatInt(panorama.width), f32x4.lt(lower, lastRow)));
}

/** The bilinear colour of one of a footprint's four directions. */
// @inline
export function filtered(texels: usize, table: usize, footprint: Footprint, lane: i32): v128 {
  const own = laneOf(footprint, lane);
  const left = first(own.left);
  const right = first(own.right);
  const lower = first(own.lower);
  const upper = first(own.upper);
  const across = spread(own.across);
  const below = mix(texelAt(texels, table, lower + left), texelAt(texels, table, lower + right), across);
  const above = mix(texelAt(texels, table, upper + left), texelAt(texels, table, upper + right), across);
  return mix(below, above, spread(own.up));
}
