// Four pixels of RGBA bytes in one vector.
import { ENCODING_STEPS, TEXEL_ONE } from "./constants";
import { allW, greater, over, rounded, splat, splatInt, times, toFloats } from "./simd";

/** One channel of each pixel, as floats up to 255. Red is at a `shift` of 0, and alpha at 24. */
// @inline
export function channelOf(pixels: v128, shift: i32): v128 {
  return toFloats(v128.and(i32x4.shr_u(pixels, shift), splatInt(0xff)));
}

/** From the pixels `from` toward `to`, by `steps` in 256. Even and odd bytes are mixed apart, in 16-bit lanes. */
// @inline
export function mixPixels(from: v128, to: v128, steps: v128): v128 {
  const ofTo = v128.or(steps, i32x4.shl(steps, 16));
  const ofFrom = i16x8.sub(i16x8.splat(256), ofTo);
  const evenBytes = i16x8.splat(0xff);
  const half = i16x8.splat(128);
  const evenOfTo = i16x8.add(i16x8.mul(v128.and(to, evenBytes), ofTo), half);
  const oddOfTo = i16x8.add(i16x8.mul(i16x8.shr_u(to, 8), ofTo), half);
  const even = i16x8.add(i16x8.mul(v128.and(from, evenBytes), ofFrom), evenOfTo);
  const odd = i16x8.add(i16x8.mul(i16x8.shr_u(from, 8), ofFrom), oddOfTo);
  return v128.or(i16x8.shr_u(even, 8), v128.andnot(odd, evenBytes));
}

/** Of one pixel, as floats up to 255. */
// @inline
export function channelsOf(pixel: u32): v128 {
  return toFloats(i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(splatInt(pixel))));
}

// Mixing single pixels in linear light, through tables. Each counts by its alpha, so the colour of what is transparent
// leaves no fringe.

/**
 * Red, green and blue times alpha, and then alpha. Sums of these, with weights that add up to 1, are for `encodePixel`.
 */
// @inline
export function decodePixel(table: usize, pixel: u32): v128 {
  let light = v128.load16_lane(table + 2 * (pixel & 0xff), i32x4(0, 0, 0, 1), 0);
  light = v128.load16_lane(table + 2 * ((pixel >> 8) & 0xff), light, 2);
  light = v128.load16_lane(table + 2 * ((pixel >> 16) & 0xff), light, 4);
  return times(toFloats(light), toFloats(i32x4.splat(pixel >> 24)));
}

// @inline
export function encodePixel(table: usize, light: v128): u32 {
  const stepsPerUnit = f32(ENCODING_STEPS - 1) / f32(TEXEL_ONE);
  const steps = rounded(over(times(light, splat(stepsPerUnit)), greater(splat(1e-6), allW(light))));
  const red: u32 = load<u8>(table + i32x4.extract_lane(steps, 0));
  const green: u32 = load<u8>(table + i32x4.extract_lane(steps, 1));
  const blue: u32 = load<u8>(table + i32x4.extract_lane(steps, 2));
  return red | (green << 8) | (blue << 16) | (i32x4.extract_lane(rounded(light), 3) << 24);
}

// Only edges need those look-ups. Four samples of one alpha that lie within `CLOSE` of each other see so little of the
// sRGB curve that the mean of their bytes is within a third of a step of the true one.

/** For each channel, as a pixel. */
const CLOSE = 0x00060606;

// @inline
function leastBytes(a: v128, b: v128, c: v128, d: v128): v128 {
  return i8x16.min_u(i8x16.min_u(a, b), i8x16.min_u(c, d));
}

/** Of four samples of each of four pixels. Their excess over the least is small enough to sum in bytes. */
// @inline
export function meanOfClose(a: v128, b: v128, c: v128, d: v128): v128 {
  const least = leastBytes(a, b, c, d);
  const excess = i8x16.sub(i8x16.add(i8x16.add(a, b), i8x16.add(c, d)), i8x16.shl(least, 2));
  return i8x16.add(least, i8x16.shr_u(i8x16.add(excess, i8x16.splat(2)), 2));
}

/** A bit for each of the pixels whose samples are too far apart for that. */
// @inline
export function spreadLanes(a: v128, b: v128, c: v128, d: v128): i32 {
  const range = i8x16.sub(i8x16.max_u(i8x16.max_u(a, b), i8x16.max_u(c, d)), leastBytes(a, b, c, d));
  return i32x4.bitmask(i32x4.eq(i8x16.sub_sat_u(range, splatInt(CLOSE)), splatInt(0))) ^ 0xf;
}
