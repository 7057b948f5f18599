// Mixing single pixels in linear light. Each counts by its alpha, so the colour of what is transparent leaves no
// fringe.

import { ENCODING_STEPS, TEXEL_ONE } from "../support/constants";
import { allW, greater, over, rounded, splat, times, toFloats } from "../support/simd";
import { EffectPass } from "./records";

// @inline
function decoded(pass: EffectPass, byte: u32): usize {
  return pass.decodingTable + 2 * (byte & 0xff);
}

/**
 * Red, green and blue times alpha, and then alpha. Sums of these, with weights that add up to 1, are for `encodePixel`.
 */
// @inline
export function decodePixel(pass: EffectPass, pixel: u32): v128 {
  let light = v128.load16_lane(decoded(pass, pixel), i32x4(0, 0, 0, 1), 0);
  light = v128.load16_lane(decoded(pass, pixel >> 8), light, 2);
  light = v128.load16_lane(decoded(pass, pixel >> 16), light, 4);
  return times(toFloats(light), toFloats(i32x4.splat(pixel >> 24)));
}

// @inline
export function encodePixel(pass: EffectPass, light: v128): u32 {
  const stepsPerUnit = f32(ENCODING_STEPS - 1) / f32(TEXEL_ONE);
  const steps = rounded(over(times(light, splat(stepsPerUnit)), greater(splat(1e-6), allW(light))));
  const table = pass.encodingTable;
  const red: u32 = load<u8>(table + i32x4.extract_lane(steps, 0));
  const green: u32 = load<u8>(table + i32x4.extract_lane(steps, 1));
  const blue: u32 = load<u8>(table + i32x4.extract_lane(steps, 2));
  return red | (green << 8) | (blue << 16) | (i32x4.extract_lane(rounded(light), 3) << 24);
}
