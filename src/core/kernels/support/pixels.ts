// Four pixels of RGBA bytes in one vector.
import { splatInt, toFloats } from "./simd";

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
  const even = i16x8.add(i16x8.mul(v128.and(from, evenBytes), ofFrom), i16x8.mul(v128.and(to, evenBytes), ofTo));
  const odd = i16x8.add(i16x8.mul(i16x8.shr_u(from, 8), ofFrom), i16x8.mul(i16x8.shr_u(to, 8), ofTo));
  return v128.or(i16x8.shr_u(i16x8.add(even, half), 8), v128.andnot(i16x8.add(odd, half), evenBytes));
}
