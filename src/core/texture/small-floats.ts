// Floats with a five-bit exponent: halves, and the unsigned floats of R11F_G11F_B10F and RGB9_E5.

const BIAS = 15;
const NOT_FINITE = 31;
const HALF_MANTISSA_BITS = 10;
/** A double this large has no bits for a fraction, so adding it rounds to the nearest integer, and ties to even. */
const ROUNDER = 2 ** 52;
/** 2 to the power of each biased exponent. */
const POWERS = Float64Array.from({ length: 32 }, (_, exponent) => 2 ** exponent / 2 ** BIAS);

const float = new Float32Array(1);
const floatBits = new Int32Array(float.buffer);

export function decodeUnsignedFloat(bits: number, mantissaBits: number): number {
  const one = 1 << mantissaBits;
  const exponent = bits >> mantissaBits;
  const fraction = (bits & (one - 1)) / one;
  if (exponent === NOT_FINITE) return fraction ? Number.NaN : Infinity;
  return exponent ? (1 + fraction) * POWERS[exponent] : fraction * POWERS[1];
}

/** A negative value becomes 0. */
export function encodeUnsignedFloat(value: number, mantissaBits: number): number {
  const infinity = NOT_FINITE << mantissaBits;
  if (Number.isNaN(value)) return infinity | (1 << (mantissaBits - 1));
  if (value <= 0) return 0;
  float[0] = value;
  const exponent = Math.max((floatBits[0] >> 23) - 127 + BIAS, 1);
  if (exponent >= NOT_FINITE) return infinity;
  // The mantissa's leading 1 adds to the exponent, as does a carry from rounding.
  const mantissa = (value / POWERS[exponent]) * (1 << mantissaBits) + ROUNDER - ROUNDER;
  return ((exponent - 1) << mantissaBits) + mantissa;
}

export function decodeHalf(bits: number): number {
  const magnitude = decodeUnsignedFloat(bits & 0x7fff, HALF_MANTISSA_BITS);
  return bits & 0x8000 ? -magnitude : magnitude;
}

export function encodeHalf(value: number): number {
  return (value < 0 || 1 / value < 0 ? 0x8000 : 0) | encodeUnsignedFloat(Math.abs(value), HALF_MANTISSA_BITS);
}

/** One of the three nine-bit mantissas of an RGB9_E5 word, which share its top five bits as their exponent. */
export function decodeSharedExponent(word: number, mantissa: number): number {
  return (mantissa / 512) * POWERS[word >>> 27];
}
