// Floats as bits, and in 16 bits.
import type { Instructions } from "../ir/instructions.ts";
import type { Value } from "../ir/nodes.ts";
import { isLaneOp } from "../ir/ops.ts";
import { ROUNDER } from "./swizzles.ts";

const QUIET_NAN = 0x7fc00000;
/** The difference between the exponent biases of the two formats, in a float's place for it. */
const REBIAS = (127 - 15) << 23;

/**
 * The NaN that arithmetic makes has its sign bit set on x64 and clear on ARM, so it is cleared. Other NaNs keep their
 * bits, because programs pass packed colours as floats.
 */
export function bitsOf(b: Instructions, x: Value): Value {
  const isComputed = isLaneOp(x.op) || x.op === "phi" || x.isOrdered;
  return isComputed ? b.select(b.ieq(x, QUIET_NAN | (1 << 31)), b.int(QUIET_NAN), x) : x;
}

/** Rounds to the nearest half float, and to the even one at a tie. */
export function floatToHalf(b: Instructions, x: Value): Value {
  const magnitude = b.fmin(65536, b.fabs(x));
  const rounding = b.iadd(b.and(b.ushr(magnitude, 13), 1), 0xfff - REBIAS);
  const normal = b.ushr(b.iadd(magnitude, rounding), 13);
  // A float from 0.5 to 1 has steps of 2^-24, as a subnormal half has.
  const subnormal = b.isub(b.fadd(magnitude, 0.5), b.float(0.5));
  const signed = b.or(b.select(b.flt(magnitude, 2 ** -14), subnormal, normal), b.and(b.ushr(x, 16), 0x8000));
  return b.select(b.fne(x, x), b.int(0x7e00), signed);
}

/** Reads the low 16 bits. */
export function halfToFloat(b: Instructions, half: Value): Value {
  const bits = b.and(half, 0x7fff);
  const normal = b.or(b.iadd(b.shl(bits, 13), REBIAS), b.and(b.ilt(0x7bff, bits), b.float(Infinity)));
  const magnitude = b.select(b.ilt(bits, 0x400), b.fmul(b.intToFloat(bits), 2 ** -24), normal);
  return b.or(magnitude, b.shl(b.and(half, 0x8000), 16));
}

/** Clamps to [low, 1], scales, and rounds to 16 bits. */
export function floatToNormalized(b: Instructions, x: Value, low: number, scale: number): Value {
  return b.and(b.fmad(b.fclamp(x, low, 1), scale, ROUNDER), 0xffff);
}
