// `TexelFormat.Packed` holds red and green in 11 bits each, and then blue in 10. Each is a float of 1 + 123 * light, with
// three bits of exponent. Its steps are finer than those of sRGB bytes everywhere, so every byte comes back as it was.
// Moved to where a float has its exponent, a field *is* that number times 2^-126, and never a denormal: it can be
// multiplied by a filter's weight as it stands.

import { mulAdd, saturated, splat, splatInt } from "../../support/simd";

/** White is 124, and not 127, so that a packed texel's last byte is never 255 as an opaque RGBA texel's is. */
const RANGE: f32 = 123;

/** Light is `unpacked * PACKED_SCALE + PACKED_BIAS`. The bias stops just short, so that rounding leaves no black negative. */
export const PACKED_SCALE: f32 = 8.507059173023462e37 / RANGE;
export const PACKED_BIAS: f32 = -0.999999 / RANGE;

/** Red and blue share a mask. Shifting red drops blue, and shifting blue leaves red far below its last bit. */
// @inline
export function unpacked(texels: v128, channel: i32): v128 {
  const green = splatInt(0x7ff << 11);
  if (channel === 1) return i32x4.shl(v128.and(texels, green), 4);
  return channel === 0 ? i32x4.shl(v128.andnot(texels, green), 15) : i32x4.shr_u(v128.andnot(texels, green), 6);
}

// @inline
function field(light: v128, bits: i32): v128 {
  const dropped = 26 - bits;
  const value = mulAdd(saturated(light), splat(RANGE), splat(1));
  return i32x4.shr_u(i32x4.add(value, splatInt((1 << (dropped - 1)) - (126 << 23))), dropped);
}

export function packed(red: v128, green: v128, blue: v128): v128 {
  return v128.or(v128.or(field(red, 11), i32x4.shl(field(green, 11), 11)), i32x4.shl(field(blue, 10), 22));
}
