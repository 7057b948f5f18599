// Constant folding and algebraic identities, applied to each instruction as it is built. GLSL lets a compiler treat
// floats as real numbers, but only rules that give the same finite result are used: x * 0 is 0, and nothing regroups.
// So two programs that compute a position in the same way get the same bits, as `invariant` demands.
import { constantBits, type Value } from "./nodes.ts";
import { bitsOfFloat, LANE_OPS, type LaneOp } from "./ops.ts";

/** What the rules build their results with. */
export interface Factory {
  int(bits: number): Value;
  apply(op: LaneOp, operands: Value[]): Value;
}

const ONE = bitsOfFloat(1);
const MINUS_ONE = bitsOfFloat(-1);

/** For each instruction, the second operand that leaves the first as it is, and the one that swallows it. */
const IDENTITIES: Partial<Record<LaneOp, [neutral: number, absorbing?: number]>> = {
  fadd: [0],
  fsub: [0],
  fmul: [ONE, 0],
  fdiv: [ONE],
  iadd: [0],
  isub: [0],
  imul: [1, 0],
  idiv: [1],
  udiv: [1],
  and: [-1, 0],
  or: [0, -1],
  xor: [0],
  andNot: [0],
  shl: [0],
  shr: [0],
  ushr: [0],
};

const IDEMPOTENT = new Set<LaneOp>(["and", "or", "fmin", "fmax", "imin", "imax", "umin", "umax"]);

function isPowerOfTwo(bits: number | undefined): bits is number {
  return bits !== undefined && bits > 0 && (bits & (bits - 1)) === 0;
}

function simplifySelect(make: Factory, [mask, ifSet, ifClear]: Value[]): Value | undefined {
  if (ifSet === ifClear || constantBits(mask) === -1) return ifSet;
  if (constantBits(mask) === 0) return ifClear;
  if (mask.op === "not") return make.apply("select", [mask.operands[0], ifClear, ifSet]);
  if (constantBits(ifClear) === 0) return make.apply("and", [mask, ifSet]);
  if (constantBits(ifSet) === 0) return make.apply("andNot", [ifClear, mask]);
  return constantBits(ifSet) === -1 ? make.apply("or", [mask, ifClear]) : undefined;
}

/** A value that equals the instruction's and costs less, if a rule knows one. A constant operand comes last. */
export function simplify(make: Factory, op: LaneOp, operands: Value[]): Value | undefined {
  const [a, b] = operands;
  if (operands.every((operand) => constantBits(operand) !== undefined)) {
    return make.int(LANE_OPS[op].evaluate(...operands.map(({ immediate }) => immediate)));
  }
  if (op === "select") return simplifySelect(make, operands);
  if (!b) return a.op === op && (op === "not" || op === "fneg" || op === "ineg") ? a.operands[0] : undefined;

  const bits = constantBits(b);
  const identity = IDENTITIES[op];
  if (bits !== undefined && bits === identity?.[0]) return a;
  if (bits !== undefined && bits === identity?.[1]) return b;
  if (a === b && IDEMPOTENT.has(op)) return a;
  const shift = (): Value => make.int(31 - Math.clz32(bits as number));
  switch (op) {
    case "fmul":
      if (a.op === "fneg" && b.isInvariant) return make.apply(op, [a.operands[0], make.apply("fneg", [b])]);
      return bits === MINUS_ONE ? make.apply("fneg", [a]) : undefined;
    case "fadd":
      if (a.op === "fneg") return make.apply("fsub", [b, a.operands[0]]);
      return b.op === "fneg" ? make.apply("fsub", [a, b.operands[0]]) : undefined;
    case "fsub":
      return b.op === "fneg" ? make.apply("fadd", [a, b.operands[0]]) : undefined;
    case "fdiv": {
      // Only a power of two has an exact reciprocal. With any other, floor(x / 3.0) would be wrong at x = 3.
      const isExact = bits !== undefined && (bits & 0x7fffff) === 0 && Math.abs(((bits >> 23) & 255) - 127) < 126;
      return isExact ? make.apply("fmul", [a, make.apply(op, [make.int(ONE), b])]) : undefined;
    }
    case "imul":
      return isPowerOfTwo(bits) ? make.apply("shl", [a, shift()]) : undefined;
    case "idiv": {
      if (!isPowerOfTwo(bits)) return undefined;
      // A shift rounds down, so a negative number is first raised to round toward zero.
      const raise = make.apply("and", [make.apply("shr", [a, make.int(31)]), make.int(bits - 1)]);
      return make.apply("shr", [make.apply("iadd", [a, raise]), shift()]);
    }
    case "irem":
      return isPowerOfTwo(bits)
        ? make.apply("isub", [a, make.apply("imul", [make.apply("idiv", [a, b]), b])])
        : undefined;
    case "udiv":
      return isPowerOfTwo(bits) ? make.apply("ushr", [a, shift()]) : undefined;
    case "urem":
      return isPowerOfTwo(bits) ? make.apply("and", [a, make.int(bits - 1)]) : undefined;
    case "and":
      if (a.op === "not") return make.apply("andNot", [b, a.operands[0]]);
      return b.op === "not" ? make.apply("andNot", [a, b.operands[0]]) : undefined;
    case "andNot":
      if (bits === -1 || constantBits(a) === 0) return make.int(0);
      return constantBits(a) === -1 ? make.apply("not", [b]) : undefined;
    default:
      return undefined;
  }
}
