// The built-in functions other than texture lookups, under the signatures that the specifications give them.
import type { Builder } from "../../ir/builder.ts";
import type { Value } from "../../ir/nodes.ts";
import * as math from "../../library/math.ts";
import { bitsOf, floatToHalf, floatToNormalized, halfToFloat } from "../../library/math-bits.ts";
import * as vectors from "../../library/math-vectors.ts";
import type { Formula } from "../language/tree.ts";
import type { Scalar } from "../language/types.ts";
import { combine, comparison, each, type ScalarFormula } from "./formulas.ts";

/** By signature. A third item is the most instructions that a component takes, where that is more than a few. */
export type Table = [signature: string, formula: Formula, cost?: number][];

const TRANSCENDENTAL_COST = 50;

function transcendental(functions: Record<string, ScalarFormula>): Table {
  return Object.entries(functions).map(([name, formula]) => [
    `genType ${name}(genType)`,
    each(formula),
    TRANSCENDENTAL_COST,
  ]);
}

function relational(type: string, scalar: Scalar): Table {
  const tests = { equal: "==", notEqual: "!=" };
  const orders = { lessThan: "<", lessThanEqual: "<=", greaterThan: ">", greaterThanEqual: ">=" };
  return Object.entries(scalar === "bool" ? tests : { ...tests, ...orders }).map(([name, operator]) => [
    `bvec ${name}(${type}, ${type})`,
    each(comparison(operator, scalar)),
  ]);
}

/** The instructions give their first operand for a NaN. Shaders count on `max(x, 0.0)` to give 0 then, as GPUs do. */
function extremum(op: "fmin" | "fmax"): Formula {
  return each((b, x, y) => b.apply(op, y.isInvariant ? [y, x] : [x, y]));
}

function smoothstep(b: Builder, low: Value, high: Value, x: Value): Value {
  const [rise, width] = [b.fsub(x, low), b.fsub(high, low)];
  // The curve is flat at 1, so the rounding of a reciprocal does not show there.
  const t = b.fclamp(width.isInvariant ? b.fmul(rise, b.fdiv(1, width)) : b.fdiv(rise, width), 0, 1);
  return b.fmul(b.fmul(t, t), b.fsub(3, b.fadd(t, t)));
}

function faceForward(b: Builder, [normal, incident, reference]: Value[][]): Value[] {
  const isFacing = b.flt(vectors.dot(b, reference, incident), 0);
  return normal.map((component) => b.select(isFacing, component, b.fneg(component)));
}

function pack(encode: ScalarFormula): Formula {
  return (b, [[low, high]]) => [b.or(encode(b, low), b.shl(encode(b, high), 16))];
}

function unpack(decode: ScalarFormula): Formula {
  return (b, [[word]]) => [decode(b, b.and(word, 0xffff)), decode(b, b.ushr(word, 16))];
}

const { sin, cos, tan, asin, acos, exp, log, exp2, log2, sinh, cosh, tanh, asinh, acosh, atanh } = math;

export const ES_100: Table = [
  ...transcendental({ sin, cos, tan, asin, acos, exp, log, exp2, log2, atan: (b, x) => math.atan2(b, x, b.float(1)) }),
  ["genType atan(genType, genType)", each(math.atan2), TRANSCENDENTAL_COST],
  ["genType pow(genType, genType)", each(math.pow), TRANSCENDENTAL_COST],
  ["genType radians(genType)", each((b, x) => b.fmul(x, Math.PI / 180))],
  ["genType degrees(genType)", each((b, x) => b.fmul(x, 180 / Math.PI))],
  ["genType sqrt(genType)", each("sqrt")],
  ["genType inversesqrt(genType)", each((b, x) => b.fdiv(1, b.sqrt(x)))],
  ["genType abs(genType)", each("fabs")],
  ["genType sign(genType)", each((b, x) => b.intToFloat(b.isub(b.flt(x, 0), b.flt(0, x))))],
  ["genType floor(genType)", each("floor")],
  ["genType ceil(genType)", each("ceil")],
  ["genType fract(genType)", each((b, x) => b.fsub(x, b.floor(x)))],
  ["genType mod(genType, genType|float)", each((b, x, y) => b.fsub(x, b.fmul(y, b.floor(b.fdiv(x, y)))))],
  ["genType min(genType, genType|float)", extremum("fmin")],
  ["genType max(genType, genType|float)", extremum("fmax")],
  ["genType clamp(genType, genType|float, genType|float)", each((b, x, low, high) => b.fclamp(x, low, high))],
  ["genType mix(genType, genType, genType|float)", each((b, x, y, a) => b.fmad(x, b.fsub(1, a), b.fmul(y, a)))],
  ["genType step(genType|float, genType)", each((b, edge, x) => b.andNot(b.float(1), b.flt(x, edge)))],
  ["genType smoothstep(genType|float, genType|float, genType)", each(smoothstep), 10],
  ["float length(genType)", (b, [x]) => [vectors.length(b, x)]],
  ["float distance(genType, genType)", (b, [x, y]) => [vectors.length(b, vectors.subtract(b, x, y))]],
  ["float dot(genType, genType)", (b, [x, y]) => [vectors.dot(b, x, y)]],
  ["vec3 cross(vec3, vec3)", (b, [x, y]) => vectors.cross(b, x, y)],
  ["genType normalize(genType)", (b, [x]) => vectors.normalize(b, x)],
  ["genType faceforward(genType, genType, genType)", faceForward],
  ["genType reflect(genType, genType)", (b, [incident, normal]) => vectors.reflect(b, incident, normal)],
  [
    "genType refract(genType, genType, float)",
    (b, [incident, normal, [eta]]) => vectors.refract(b, incident, normal, eta),
    15,
  ],
  ["mat matrixCompMult(mat, mat)", each("fmul")],
  ...relational("vec", "float"),
  ...relational("ivec", "int"),
  ...relational("bvec", "bool"),
  ["bool any(bvec)", (b, [x]) => [combine(b, "or", x)]],
  ["bool all(bvec)", (b, [x]) => [combine(b, "and", x)]],
  ["bvec not(bvec)", each("not")],
];

export const ES_300: Table = [
  ...transcendental({ sinh, cosh, tanh, asinh, acosh, atanh }),
  ["genIType abs(genIType)", each("iabs")],
  ["genIType sign(genIType)", each((b, x) => b.imin(b.imax(x, -1), 1))],
  ["genType trunc(genType)", each("trunc")],
  ["genType round(genType)", each("nearest")],
  ["genType roundEven(genType)", each("nearest")],
  // The checker adds the store of the whole part.
  ["genType modf(genType, genType)", each((b, x) => b.andNot(b.fsub(x, b.trunc(x)), b.feq(b.fabs(x), Infinity)))],
  ["genIType min(genIType, genIType|int)", each("imin")],
  ["genUType min(genUType, genUType|uint)", each("umin")],
  ["genIType max(genIType, genIType|int)", each("imax")],
  ["genUType max(genUType, genUType|uint)", each("umax")],
  ["genIType clamp(genIType, genIType|int, genIType|int)", each((b, x, low, high) => b.imin(b.imax(x, low), high))],
  ["genUType clamp(genUType, genUType|uint, genUType|uint)", each((b, x, low, high) => b.umin(b.umax(x, low), high))],
  ["genType mix(genType, genType, genBType)", each((b, x, y, takesY) => b.select(takesY, y, x))],
  ["genBType isnan(genType)", each((b, x) => b.fne(x, x))],
  ["genBType isinf(genType)", each((b, x) => b.feq(b.fabs(x), Infinity))],
  ["genIType floatBitsToInt(genType)", each(bitsOf)],
  ["genUType floatBitsToUint(genType)", each(bitsOf)],
  ["genType intBitsToFloat(genIType)", (_, [x]) => x],
  ["genType uintBitsToFloat(genUType)", (_, [x]) => x],
  ["uint packSnorm2x16(vec2)", pack((b, x) => floatToNormalized(b, x, -1, 32767))],
  ["uint packUnorm2x16(vec2)", pack((b, x) => floatToNormalized(b, x, 0, 65535))],
  ["uint packHalf2x16(vec2)", pack(floatToHalf), 20],
  ["vec2 unpackSnorm2x16(uint)", unpack((b, x) => b.fmax(-1, b.fdiv(b.intToFloat(b.shr(b.shl(x, 16), 16)), 32767)))],
  ["vec2 unpackUnorm2x16(uint)", unpack((b, x) => b.fdiv(b.intToFloat(x), 65535))],
  ["vec2 unpackHalf2x16(uint)", unpack(halfToFloat), 20],
  ["mat outerProduct(column, row)", (b, [column, row]) => vectors.multiply(b, column, row, 1)],
  ["transposed transpose(mat)", (_, [matrix], { columns }) => vectors.transpose(matrix, columns)],
  ["float determinant(square)", (b, [matrix]) => [vectors.determinant(b, matrix)]],
  ["square inverse(square)", (b, [matrix]) => vectors.inverse(b, matrix), 20],
  ...relational("uvec", "uint"),
];

export const DERIVATIVES: Table = [
  ["genType dFdx(genType)", each((b, x) => b.ddx(x))],
  ["genType dFdy(genType)", each((b, x) => b.ddy(x))],
  ["genType fwidth(genType)", each((b, x) => b.fadd(b.fabs(b.ddx(x)), b.fabs(b.ddy(x)))), 10],
];
