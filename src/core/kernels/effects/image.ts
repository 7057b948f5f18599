// What the passes share: rows of a pass's pictures, and pixels four at a time.

import { choose, greater, lesser, rounded, splat, splatInt } from "../support/simd";
import { EffectPass } from "./records";

export const ALPHA: i32 = 0xff << 24;

// @inline
export function clamp(value: i32, last: i32): i32 {
  return min(max(value, 0), last);
}

/** Rows beyond the picture repeat its edge. */
// @inline
export function sourceRow(pass: EffectPass, y: i32): usize {
  return pass.source + 4 * usize(clamp(y, pass.sourceHeight - 1) * pass.sourceWidth);
}

// @inline
export function targetRow(pass: EffectPass, y: i32): usize {
  return pass.target + 4 * usize(y * pass.width);
}

/** The four pixels from `x` on. Beyond the row's end, they are whatever follows it. */
// @inline
export function fourAt(row: usize, x: i32): v128 {
  return v128.load(row + (usize(x) << 2));
}

// @inline
export function pixelAt(row: usize, x: i32): u32 {
  return load<u32>(row + (usize(x) << 2));
}

// @inline
export function setPixel(row: usize, x: i32, pixel: u32): void {
  store<u32>(row + (usize(x) << 2), pixel);
}

/** Like `fourAt`, but pixels beyond the row repeat its ends. */
// @inline
export function clampedFourAt(row: usize, x: i32, width: i32): v128 {
  if (x >= 0 && x + 4 <= width) return fourAt(row, x);
  const last = width - 1;
  const left = pixelAt(row, clamp(x, last));
  const right = pixelAt(row, clamp(x + 3, last));
  return i32x4(left, pixelAt(row, clamp(x + 1, last)), pixelAt(row, clamp(x + 2, last)), right);
}

/** Writes nothing past the row's end, since the next row may be another thread's. */
// @inline
export function setFour(row: usize, x: i32, width: i32, pixels: v128): void {
  const address = row + (usize(x) << 2);
  if (x + 4 <= width) {
    v128.store(address, pixels);
  } else {
    v128.store32_lane(address, pixels, 0);
    if (x + 1 < width) v128.store32_lane(address + 4, pixels, 1);
    if (x + 2 < width) v128.store32_lane(address + 8, pixels, 2);
  }
}

/** The reverse of `channelOf`, with the other channels 0. */
// @inline
export function asChannel(values: v128, shift: i32): v128 {
  return i32x4.shl(rounded(lesser(splat(255), greater(splat(0), values))), shift);
}

/** Pixels from floats up to 255, with the alphas of the pixels `original`. */
// @inline
export function packFour(red: v128, green: v128, blue: v128, original: v128): v128 {
  const color = v128.or(v128.or(asChannel(red, 0), asChannel(green, 8)), asChannel(blue, 16));
  return choose(splatInt(ALPHA), original, color);
}

/** The centres of the pixels from `x` on. */
// @inline
export function centersFrom(x: i32): v128 {
  return f32x4.add(splat(f32(x)), f32x4(0.5, 1.5, 2.5, 3.5));
}
