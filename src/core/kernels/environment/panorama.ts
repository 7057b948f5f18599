// Reads and writes the texels of a panorama.
import { laneOf, setVector } from "../support/arrays";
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
import { FLOAT_TEXEL_BYTES } from "./constants";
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
function texelAt(texel: usize, table: usize): v128 {
  if (!table) return v128.load(texel);
  const redAndGreen = v128.load32_lane(decoded(table, texel, 1), v128.load32_zero(decoded(table, texel, 0)), 1);
  return v128.load32_lane(decoded(table, texel, 2), redAndGreen, 2);
}

// @inline
function texelBytesOf(panorama: Panorama): i32 {
  return panorama.decodingTable ? 4 : FLOAT_TEXEL_BYTES;
}

// @inline
export function texelOf(panorama: Panorama, x: i32, y: i32): v128 {
  const texel = panorama.texels + usize((y * panorama.width + x) * texelBytesOf(panorama));
  return lesser(splat(BRIGHTEST), texelAt(texel, panorama.decodingTable));
}

/** For a panorama of floats. */
// @inline
export function setTexel(panorama: Panorama, x: i32, y: i32, color: v128): void {
  setVector(panorama.texels, y * panorama.width + x, color);
}

/** For each of four directions, the texels around it in an equirectangular picture, and its place between them. */
@unmanaged
export class Footprint {
  /** Addresses. */
  lowerLeft: v128;
  lowerRight: v128;
  upperLeft: v128;
  upperRight: v128;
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
  const texelBytes = splat(f32(texelBytesOf(panorama)));
  const toLeft = rounded(times(choose(f32x4.lt(left, splat(0)), lastColumn, lesser(lastColumn, left)), texelBytes));
  const toRight = v128.and(rounded(mulAdd(left, texelBytes, texelBytes)), f32x4.lt(left, lastColumn));
  const rowBytes = splatInt(panorama.width * texelBytesOf(panorama));
  const lowerRow = i32x4.add(splatInt(i32(panorama.texels)), i32x4.mul(rounded(lower), rowBytes));
  const upperRow = i32x4.add(lowerRow, v128.and(rowBytes, f32x4.lt(lower, lastRow)));
  footprint.lowerLeft = i32x4.add(lowerRow, toLeft);
  footprint.lowerRight = i32x4.add(lowerRow, toRight);
  footprint.upperLeft = i32x4.add(upperRow, toLeft);
  footprint.upperRight = i32x4.add(upperRow, toRight);
}

/** The bilinear colour of one of a footprint's four directions. */
// @inline
export function filtered(table: usize, footprint: Footprint, lane: i32): v128 {
  const own = laneOf(footprint, lane);
  const across = spread(own.across);
  const below = mix(texelAt(first(own.lowerLeft), table), texelAt(first(own.lowerRight), table), across);
  const above = mix(texelAt(first(own.upperLeft), table), texelAt(first(own.upperRight), table), across);
  return mix(below, above, spread(own.up));
}
