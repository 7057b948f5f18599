// The instructions of the IR. A value is 32 untyped bits in each lane, and the instruction says how it reads them.
// A boolean is all ones or all zeros.

const scratch = new DataView(new ArrayBuffer(4));

/** Every NaN gets the same bits. */
export function bitsOfFloat(value: number): number {
  if (Number.isNaN(value)) return 0x7fc00000;
  scratch.setFloat32(0, value);
  return scratch.getInt32(0);
}

export function floatOfBits(bits: number): number {
  scratch.setInt32(0, bits);
  return scratch.getFloat32(0);
}

export interface LaneOpInfo {
  /** A letter for each operand: `f` for a float, `i` for anything else. */
  operands: string;
  /** From the operands' bits to the result's. */
  evaluate(...bits: number[]): number;
  commutes?: boolean;
  /** Roughly in machine instructions, if more than one. */
  cost?: number;
}

type Formula<Result> = (a: number, b: number, c: number) => Result;

function float(operands: string, formula: Formula<number>, more?: Partial<LaneOpInfo>): LaneOpInfo {
  return { operands, evaluate: (a, b = 0) => bitsOfFloat(formula(floatOfBits(a), floatOfBits(b), 0)), ...more };
}

function floatTest(test: Formula<boolean>, more?: Partial<LaneOpInfo>): LaneOpInfo {
  return { operands: "ff", evaluate: (a, b) => (test(floatOfBits(a), floatOfBits(b), 0) ? -1 : 0), ...more };
}

function choice(takesSecond: Formula<boolean>): LaneOpInfo {
  return { operands: "ff", evaluate: (a, b) => (takesSecond(floatOfBits(a), floatOfBits(b), 0) ? b : a) };
}

function integer(operands: string, formula: Formula<number>, more?: Partial<LaneOpInfo>): LaneOpInfo {
  return { operands, evaluate: (a, b, c) => formula(a, b, c) | 0, ...more };
}

function integerTest(test: Formula<boolean>, more?: Partial<LaneOpInfo>): LaneOpInfo {
  return integer("ii", (a, b) => (test(a, b, 0) ? -1 : 0), more);
}

function roundToEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

const saturate = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);
const commutes = true;

/** Instructions in which each lane's result follows from that lane's operands. */
export const LANE_OPS = {
  fadd: float("ff", (a, b) => a + b, { commutes }),
  fsub: float("ff", (a, b) => a - b),
  fmul: float("ff", (a, b) => a * b, { commutes }),
  fdiv: float("ff", (a, b) => a / b, { cost: 6 }),
  /** These two give their first operand if either is NaN. */
  fmin: choice((a, b) => b < a),
  fmax: choice((a, b) => a < b),
  fneg: integer("f", (a) => a ^ 0x80000000),
  fabs: integer("f", (a) => a & 0x7fffffff),
  sqrt: float("f", Math.sqrt, { cost: 8 }),
  floor: float("f", Math.floor),
  ceil: float("f", Math.ceil),
  trunc: float("f", Math.trunc),
  /** Halves go to the even neighbour. */
  nearest: float("f", roundToEven),
  feq: floatTest((a, b) => a === b, { commutes }),
  fne: floatTest((a, b) => a !== b, { commutes }),
  flt: floatTest((a, b) => a < b),
  fle: floatTest((a, b) => a <= b),

  iadd: integer("ii", (a, b) => a + b, { commutes }),
  isub: integer("ii", (a, b) => a - b),
  imul: integer("ii", Math.imul, { commutes, cost: 2 }),
  /** These four take a divisor of 0 as 1. */
  idiv: integer("ii", (a, b) => a / (b || 1), { cost: 50 }),
  irem: integer("ii", (a, b) => a % (b || 1), { cost: 50 }),
  udiv: integer("ii", (a, b) => (a >>> 0) / (b >>> 0 || 1), { cost: 50 }),
  urem: integer("ii", (a, b) => (a >>> 0) % (b >>> 0 || 1), { cost: 50 }),
  imin: integer("ii", (a, b) => Math.min(a, b), { commutes }),
  imax: integer("ii", (a, b) => Math.max(a, b), { commutes }),
  umin: integer("ii", (a, b) => Math.min(a >>> 0, b >>> 0), { commutes }),
  umax: integer("ii", (a, b) => Math.max(a >>> 0, b >>> 0), { commutes }),
  ineg: integer("i", (a) => -a),
  iabs: integer("i", Math.abs),
  ieq: integerTest((a, b) => a === b, { commutes }),
  ine: integerTest((a, b) => a !== b, { commutes, cost: 2 }),
  ilt: integerTest((a, b) => a < b),
  ile: integerTest((a, b) => a <= b, { cost: 2 }),
  ult: integerTest((a, b) => a >>> 0 < b >>> 0, { cost: 4 }),
  ule: integerTest((a, b) => a >>> 0 <= b >>> 0, { cost: 2 }),

  and: integer("ii", (a, b) => a & b, { commutes }),
  or: integer("ii", (a, b) => a | b, { commutes }),
  xor: integer("ii", (a, b) => a ^ b, { commutes }),
  andNot: integer("ii", (a, b) => a & ~b),
  not: integer("i", (a) => ~a, { cost: 2 }),
  /** Counts are taken modulo 32. A count that differs between lanes is slow. */
  shl: integer("ii", (a, b) => a << b),
  shr: integer("ii", (a, b) => a >> b),
  ushr: integer("ii", (a, b) => a >>> b),
  /** The second operand's bits where the first's are set, and the third's elsewhere. */
  select: integer("iii", (mask, a, b) => (a & mask) | (b & ~mask), { cost: 3 }),

  intToFloat: integer("i", bitsOfFloat),
  uintToFloat: integer("i", (a) => bitsOfFloat(a >>> 0), { cost: 8 }),
  /** These two round toward zero and saturate, and NaN gives 0. */
  floatToInt: integer("f", (a) => saturate(floatOfBits(a), -(2 ** 31), 2 ** 31 - 1), { cost: 7 }),
  floatToUint: integer("f", (a) => saturate(floatOfBits(a), 0, 2 ** 32 - 1), { cost: 13 }),
} satisfies Record<string, LaneOpInfo>;

export type LaneOp = keyof typeof LANE_OPS;

/** Instructions on a vector as a whole, or on a pointer. They have WebAssembly's names, and are never folded. */
export type VectorOp =
  | "i8x16.shuffle"
  | "i8x16.narrow_i16x8_u"
  | "i8x16.add_sat_u"
  | "i16x8.narrow_i32x4_s"
  | "i16x8.narrow_i32x4_u"
  | "i16x8.extend_low_i8x16_u"
  | "i16x8.extend_high_i8x16_u"
  | "i16x8.shr_u"
  | "i16x8.add"
  | "i16x8.sub"
  | "i16x8.mul"
  | "i16x8.q15mulr_sat_s"
  | "i32x4.dot_i16x8_s"
  | "i32x4.splat";

/** A pointer is one 32-bit integer for each vector of four lanes. */
export type PointerOp = "i32.add" | "i32.mul" | "i32.load" | "i32x4.extract_lane" | "i32x4.bitmask";

export type LoadOp =
  "v128.load" | "v128.load32_splat" | "v128.load32_zero" | "v128.load64_zero" | "v128.load32_lane" | "v128.load64_lane";

export type StoreOp = "v128.store" | "v128.store32_lane" | "v128.store64_lane" | "i32.store";

export type Op =
  | LaneOp
  | VectorOp
  | PointerOp
  | LoadOp
  | StoreOp
  /** Its bits are in `immediate`, or in `lanes` if they differ. */
  | "constant"
  | "pointerConstant"
  /** The pointer that a routine is given for the draw, for this vector's record, or for its own private memory. */
  | "parameter"
  | "record"
  | "private"
  /** Where the values that are computed once for the draw are kept. */
  | "invariants"
  /** The address of the table of constants numbered `immediate`. */
  | "table"
  /** A register that `move` statements write. */
  | "phi"
  /** The word at a pointer plus each lane's own byte offset. */
  | "gather"
  /** Writes each live lane's word in the same way. */
  | "scatter"
  /** Runs the subroutine numbered `immediate` on a record, with the other operands as its vectors. Gives that record. */
  | "call"
  /** Puts up to four vectors in private memory at `immediate`, has the host replace them, and points to them. */
  | "callOut"
  /** Whether a boolean holds in any lane that is in flight. */
  | "any";

export function isLaneOp(op: Op): op is LaneOp {
  return op in LANE_OPS;
}

export function isStore(op: Op): boolean {
  return op === "scatter" || op.includes(".store");
}
