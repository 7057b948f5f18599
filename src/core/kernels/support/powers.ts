// Logarithms and powers of four floats, to about five digits, with the same bits on every machine.
import { greater, lesser, minus, mulAdd, over, plus, ROUNDER, splat, times, toFloats } from "./simd";

/** Of a positive value. The mantissa is taken around 1, where the series for atanh keeps its relative precision. */
// @inline
export function log2(value: v128): v128 {
  const exponent = i32x4.shr_s(i32x4.sub(value, splat(f32(Math.SQRT1_2))), 23);
  const mantissa = i32x4.sub(value, i32x4.shl(exponent, 23));
  const s = over(minus(mantissa, splat(1)), plus(mantissa, splat(1)));
  const square = times(s, s);
  const series = mulAdd(mulAdd(square, splat(0.5989), splat(0.96147)), square, splat(2.88539));
  return mulAdd(series, s, toFloats(exponent));
}

// @inline
export function exp2(exponent: v128): v128 {
  const bounded = lesser(splat(100), greater(splat(-100), exponent));
  const shifted = plus(bounded, splat(ROUNDER));
  const x = minus(bounded, minus(shifted, splat(ROUNDER)));
  const upper = mulAdd(mulAdd(x, splat(0.009671), splat(0.055875)), x, splat(0.240223));
  const series = mulAdd(mulAdd(upper, x, splat(0.693127)), x, splat(1));
  return i32x4.add(series, i32x4.shl(shifted, 23));
}

/** A base of 0 or less counts as a very small one. */
// @inline
export function power(base: v128, exponent: v128): v128 {
  return exp2(times(log2(greater(splat(1e-20), base)), exponent));
}

// @inline
export function squared(value: v128): v128 {
  return times(value, value);
}
