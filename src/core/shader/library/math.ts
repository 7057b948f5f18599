// Transcendental functions as short, branch-free formulas. They use only instructions that IEEE 754 defines exactly,
// so they give the same bits on every CPU. Each polynomial is a minimax fit over the interval that is named with it.
import type { Instructions } from "../ir/instructions.ts";
import { constantFloat, type Value } from "../ir/nodes.ts";
import { ROUNDER } from "./swizzles.ts";

const SIGN_BIT = 1 << 31;
const SMALLEST_NORMAL = 2 ** -126;

/** (2^x - 1) / x on [0, 1]. */
const EXP2 = [0.693151295, 0.240164444, 0.0557999127, 0.00901702978, 0.00186713017];
/** log2((1 + t) / (1 - t)) / t, in t^2, for |t| < 0.172. */
const LOG2 = [2.88539004, 0.961798847, 0.576713741, 0.431750149];
/** These three are in x^2: sin(x) / x and cos(x) on [0, pi / 2], and atan(x) / x on [0, 1]. The sine reaches 1. */
const SINE = [1, -0.166666597, 0.00833306462, -0.000198094756, 0.000002606];
const COSINE = [1, -0.499999315, 0.0416639745, -0.00138557982, 0.0000231912691];
const ARCTANGENT = [
  1, -0.333323926, 0.199742138, -0.140413254, 0.0996846631, -0.060203027, 0.0247339886, -0.00482251262,
];

/** The coefficients are from the constant up. */
function polynomial(b: Instructions, x: Value, coefficients: number[]): Value {
  return coefficients.map((coefficient) => b.float(coefficient)).reduceRight((sum, next) => b.fmad(sum, x, next));
}

/** `magnitude`, negated where `source` is below zero. NaN is not below zero, whatever its sign bit. */
function withSignOf(b: Instructions, magnitude: Value, source: Value): Value {
  return b.xor(magnitude, b.and(b.flt(source, 0), SIGN_BIT));
}

/** Exact at integers. It gives 0 below 2^-126, and for NaN. */
export function exp2(b: Instructions, x: Value): Value {
  return exp2OfBounded(b, b.fclamp(x, -127, 128));
}

function exp2OfBounded(b: Instructions, bounded: Value): Value {
  const whole = b.floor(bounded);
  const scale = b.shl(b.fadd(whole, ROUNDER + 127), 23);
  return b.fmul(polynomial(b, b.fsub(bounded, whole), [1, ...EXP2]), scale);
}

/** Splits a positive x into 2^e * m, with m between the square roots of a half and of 2. */
function log2OfNormal(b: Instructions, x: Value): Value {
  const exponent = b.shr(b.isub(x, b.float(Math.SQRT1_2)), 23);
  const mantissa = b.isub(x, b.shl(exponent, 23));
  const t = b.fdiv(b.fsub(mantissa, 1), b.fadd(mantissa, 1));
  return b.fmad(t, polynomial(b, b.fmul(t, t), LOG2), b.intToFloat(exponent));
}

/** Exact at powers of two. It gives minus infinity for 0 and below. */
export function log2(b: Instructions, x: Value): Value {
  const positive = b.select(b.flt(x, Infinity), log2OfNormal(b, x), x);
  return b.select(b.flt(x, SMALLEST_NORMAL), b.float(-Infinity), positive);
}

export function exp(b: Instructions, x: Value): Value {
  return exp2(b, b.fmul(x, Math.LOG2E));
}

export function log(b: Instructions, x: Value): Value {
  return b.fmul(log2(b, x), Math.LN2);
}

function wholePower(b: Instructions, x: Value, exponent: number): Value {
  if (exponent === 0) return b.float(1);
  const root = wholePower(b, x, exponent >> 1);
  const square = b.fmul(root, root);
  return exponent & 1 ? b.fmul(square, x) : square;
}

/** GLSL leaves a negative base undefined. Its magnitude is used, as Direct3D does. */
export function pow(b: Instructions, x: Value, y: Value): Value {
  const base = b.fabs(x);
  const exponent = constantFloat(y) ?? Number.NaN;
  const size = Math.abs(exponent);
  if (Number.isInteger(2 * size) && size <= 32) {
    const power = b.fmul(wholePower(b, base, Math.floor(size)), size % 1 ? b.sqrt(base) : 1);
    return exponent < 0 ? b.fdiv(1, power) : power;
  }
  const isNormal = b.fle(SMALLEST_NORMAL, base);
  // A root, such as that of gamma encoding, cannot leave the range of floats.
  if (exponent > 0.01 && exponent < 1) return b.and(exp2OfBounded(b, b.fmul(y, log2OfNormal(b, base))), isNormal);
  // The logarithm of 0 is kept finite, so that 0 to the power 0 is 1.
  return exp2(b, b.fmul(y, b.select(isNormal, log2OfNormal(b, base), b.float(-1e30))));
}

/**
 * Takes whole half turns out of an angle, and gives a sign bit for an odd number of them. Pi is split so that the first
 * product is exact. That keeps the low bits of a large angle, from which shaders make noise.
 */
function reduceAngle(b: Instructions, x: Value): [angle: Value, sign: Value] {
  const rounded = b.fmad(x, 1 / Math.PI, ROUNDER);
  const halfTurns = b.fsub(rounded, ROUNDER);
  const coarse = b.fsub(x, b.fmul(halfTurns, 3.140625));
  return [b.fsub(coarse, b.fmul(halfTurns, Math.PI - 3.140625)), b.shl(rounded, 31)];
}

export function sin(b: Instructions, x: Value): Value {
  const [angle, sign] = reduceAngle(b, x);
  return b.fclamp(b.xor(b.fmul(angle, polynomial(b, b.fmul(angle, angle), SINE)), sign), -1, 1);
}

export function cos(b: Instructions, x: Value): Value {
  const [angle, sign] = reduceAngle(b, x);
  return b.fclamp(b.xor(polynomial(b, b.fmul(angle, angle), COSINE), sign), -1, 1);
}

export function tan(b: Instructions, x: Value): Value {
  return b.fdiv(sin(b, x), cos(b, x));
}

/** The angle of the point (x, y). It is 0 at the origin. */
export function atan2(b: Instructions, y: Value, x: Value): Value {
  const [rise, run] = [b.fabs(y), b.fabs(x)];
  const slope = b.fdiv(b.fmin(rise, run), b.fmax(SMALLEST_NORMAL, b.fmax(rise, run)));
  const inOctant = b.fmul(slope, polynomial(b, b.fmul(slope, slope), ARCTANGENT));
  const inQuadrant = b.select(b.flt(run, rise), b.fsub(Math.PI / 2, inOctant), inOctant);
  return withSignOf(b, b.select(b.flt(x, 0), b.fsub(Math.PI, inQuadrant), inQuadrant), y);
}

/** sqrt(1 - x^2), and 0 where rounding has taken x past 1. */
function otherLeg(b: Instructions, x: Value): Value {
  return b.sqrt(b.fmax(0, b.fmul(b.fsub(1, x), b.fadd(1, x))));
}

export function asin(b: Instructions, x: Value): Value {
  return atan2(b, x, otherLeg(b, x));
}

export function acos(b: Instructions, x: Value): Value {
  return atan2(b, otherLeg(b, x), x);
}

export function sinh(b: Instructions, x: Value): Value {
  return b.fmul(b.fsub(exp(b, x), exp(b, b.fneg(x))), 0.5);
}

export function cosh(b: Instructions, x: Value): Value {
  return b.fmul(b.fadd(exp(b, x), exp(b, b.fneg(x))), 0.5);
}

export function tanh(b: Instructions, x: Value): Value {
  const decay = exp(b, b.fmul(b.fabs(x), -2));
  return withSignOf(b, b.fdiv(b.fsub(1, decay), b.fadd(1, decay)), x);
}

export function asinh(b: Instructions, x: Value): Value {
  return withSignOf(b, log(b, b.fadd(b.fabs(x), b.sqrt(b.fmad(x, x, 1)))), x);
}

export function acosh(b: Instructions, x: Value): Value {
  return log(b, b.fadd(x, b.sqrt(b.fmul(b.fsub(x, 1), b.fadd(x, 1)))));
}

export function atanh(b: Instructions, x: Value): Value {
  return b.fmul(log(b, b.fdiv(b.fadd(1, x), b.fsub(1, x))), 0.5);
}
