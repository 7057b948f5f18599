// Builds instructions. Each is folded, and then shared with an equal one that is already in scope.
import { MAX_PRIVATE_BYTES } from "../../kernels/support/shader-call.ts";
import { createValue, type Routine, type Statement, type Value, type ValueDetails } from "./nodes.ts";
import {
  bitsOfFloat,
  LANE_OPS,
  type LaneOp,
  type LaneOpInfo,
  type LoadOp,
  type Op,
  type StoreOp,
  type VectorOp,
} from "./ops.ts";
import { simplify } from "./simplify.ts";

/** A number stands for a constant: a float where the instruction takes one, and else an integer. */
export type Operand = Value | number;

/** Thrown when a shader, with its calls inlined and its loops unrolled, grows past `MAX_INSTRUCTIONS`. */
export class TooLarge extends Error {}
export const MAX_INSTRUCTIONS = 400_000;
/** The most operands, or results, of a subroutine. */
export const MAX_CALL_WORDS = 16;

/** The bytes of four 32-bit lanes. */
function bytesOfLanes(lanes: readonly number[]): number[] {
  return lanes.flatMap((lane) => [4 * lane, 4 * lane + 1, 4 * lane + 2, 4 * lane + 3]);
}

/** A method for each of `LANE_OPS`, as in `b.fadd(x, 1)`. */
const LaneMethods = class {} as new () => Record<LaneOp, (...operands: Operand[]) => Value>;
for (const [op, { operands: types }] of Object.entries(LANE_OPS)) {
  LaneMethods.prototype[op] = function (this: Instructions, ...operands: Operand[]): Value {
    const typed = (operand: Operand, index: number): Value =>
      typeof operand !== "number" ? operand : types[index] === "f" ? this.float(operand) : this.int(operand);
    return this.apply(op as LaneOp, operands.map(typed));
  };
}

export class Instructions extends LaneMethods {
  valueCount = 0;
  /** Where new instructions go. */
  protected body: Statement[] = [];
  /** The keys of the instructions that are in scope and not invariant, oldest first. */
  protected readonly scope: string[] = [];
  protected readonly known = new Map<string, Value>();
  protected readonly tables: number[][] = [];
  protected readonly subroutines: Routine[] = [];
  protected privateBytes = 0;
  /** Where in private memory calls have their record. */
  #callRecord: number | undefined;
  readonly #constants = new Map<number, Value>();

  int(bits: number): Value {
    let constant = this.#constants.get(bits | 0);
    if (!constant) {
      constant = this.create("constant", [], { immediate: bits | 0, isInvariant: true });
      this.#constants.set(bits | 0, constant);
    }
    return constant;
  }

  float(value: number): Value {
    return this.int(bitsOfFloat(value));
  }

  bool(value: boolean): Value {
    return this.int(value ? -1 : 0);
  }

  /** A constant with other bits in each of a vector's four lanes. */
  lanes(words: readonly number[]): Value {
    return this.#instruction("constant", [], { lanes: words.map((word) => word | 0), isInvariant: false });
  }

  apply(op: LaneOp, operands: Value[]): Value {
    const [a, b] = operands;
    if ((LANE_OPS[op] as LaneOpInfo).commutes && rankOf(a) > rankOf(b)) operands = [b, a];
    return simplify(this, op, operands) ?? this.#instruction(op, operands);
  }

  /** a * b + c, rounded twice. */
  fmad(a: Operand, b: Operand, c: Operand): Value {
    return this.fadd(this.fmul(a, b), c);
  }

  /** NaN gives `low`. */
  fclamp(value: Operand, low: Operand, high: Operand): Value {
    return this.fmin(high, this.fmax(low, value));
  }

  /** The same in every lane: whether `condition` holds in any that is in flight, live or not. It is for shortcuts. */
  any(condition: Value): Value {
    return condition.isInvariant ? condition : this.#instruction("any", [condition]);
  }

  // A vector as a whole.

  vector(op: VectorOp, ...operands: Value[]): Value {
    // Only what is the same in every lane can be kept for the draw in one word.
    return this.#instruction(op, operands, op === "i32x4.splat" ? {} : { isInvariant: false });
  }

  shuffleBytes(a: Value, b: Value, bytes: readonly number[]): Value {
    return this.#instruction("i8x16.shuffle", [a, b], { lanes: bytes, isInvariant: false });
  }

  /** Lanes 0 to 3 are those of `a`, and 4 to 7 those of `b`. */
  shuffle(a: Value, b: Value, lanes: readonly number[]): Value {
    return a === b && a.isInvariant ? a : this.shuffleBytes(a, b, bytesOfLanes(lanes));
  }

  /** Within a 2x2 quad, whose lanes are in rows: the right pixel's value less the left one's. */
  ddx(value: Value): Value {
    if (value.isInvariant) return this.float(0);
    return this.fsub(this.shuffle(value, value, [1, 1, 3, 3]), this.shuffle(value, value, [0, 0, 2, 2]));
  }

  ddy(value: Value): Value {
    if (value.isInvariant) return this.float(0);
    return this.fsub(this.shuffle(value, value, [2, 3, 2, 3]), this.shuffle(value, value, [0, 1, 0, 1]));
  }

  // Pointers.

  /** The record of the draw. */
  get parameter(): Value {
    return this.#instruction("parameter", [], { isPointer: true });
  }

  /** The record of the four vertices or pixels in hand. */
  get record(): Value {
    return this.#instruction("record", [], { isPointer: true, isInvariant: false });
  }

  pointer(address: number): Value {
    return this.#instruction("pointerConstant", [], { immediate: address | 0, isPointer: true });
  }

  pointerAdd(a: Value, b: Value): Value {
    return this.#instruction("i32.add", [a, b], { isPointer: true });
  }

  pointerMultiply(a: Value, b: Value): Value {
    return this.#instruction("i32.mul", [a, b], { isPointer: true });
  }

  pointerInLane(vector: Value, lane: number): Value {
    return this.#instruction("i32x4.extract_lane", [vector], { lanes: [lane], isPointer: true });
  }

  /** A bit for each lane of a boolean. */
  bitmask(condition: Value): Value {
    return this.#instruction("i32x4.bitmask", [condition], { isPointer: true });
  }

  // Memory that nothing writes while the routine runs. Loads may be moved out of branches, so every address must be
  // valid whatever the lanes hold.

  loadPointer(pointer: Value, offset: number): Value {
    return this.#instruction("i32.load", [pointer], { immediate: offset, isPointer: true });
  }

  /** One word, in every lane. */
  loadWord(pointer: Value, offset: number): Value {
    return this.#instruction("v128.load32_splat", [pointer], { immediate: offset });
  }

  load(op: LoadOp, pointer: Value, offset: number): Value {
    return this.#instruction(op, [pointer], { immediate: offset, isInvariant: false });
  }

  loadLane(op: LoadOp, pointer: Value, offset: number, vector: Value, lane: number): Value {
    return this.#instruction(op, [pointer, vector], { immediate: offset, lanes: [lane], isInvariant: false });
  }

  /** In each lane, the word at `pointer + bytes + offset`. The caller keeps `bytes` within bounds. */
  gather(pointer: Value, bytes: Value, offset = 0): Value {
    if (bytes.op === "constant" && !bytes.lanes) return this.loadWord(pointer, bytes.immediate + offset);
    return this.#instruction("gather", [pointer, bytes], { immediate: offset });
  }

  /** A pointer to constant words, for `gather`. */
  table(words: readonly number[]): Value {
    const key = `table ${words}`;
    const immediate = this.known.get(key)?.immediate ?? this.tables.push([...words]) - 1;
    const table = this.#instruction("table", [], { immediate, isPointer: true });
    this.known.set(key, table);
    return table;
  }

  // Memory that is written.

  store(op: StoreOp, pointer: Value, offset: number, value: Value, lane?: number): void {
    const lanes = lane === undefined ? undefined : [lane];
    this.body.push(this.create(op, [pointer, value], { immediate: offset, lanes }));
  }

  /**
   * Sets aside words that each lane has to itself, for an array that is too large to index by selects. Returns the
   * number of the first. They hold anything until they are written.
   */
  allocatePrivate(words: number): number {
    this.privateBytes += 16 * words;
    if (this.privateBytes > MAX_PRIVATE_BYTES) throw new TooLarge("its arrays are too large");
    return this.privateBytes / 16 - words;
  }

  /** The caller keeps `word` within what it was given. */
  readPrivate(word: Value): Value {
    const value = this.create("gather", this.#privateAddress(word), { isOrdered: true });
    this.body.push(value);
    return value;
  }

  writePrivate(word: Value, value: Value): void {
    this.body.push(this.create("scatter", [...this.#privateAddress(word), value]));
  }

  /** Has the host compute four vectors from up to four, and gives their address. The same arguments give the same. */
  callOut(operands: Value[]): Value {
    const value = this.create("callOut", operands, {
      immediate: this.allocateArguments(),
      isPointer: true,
      isOrdered: true,
    });
    this.body.push(value);
    return value;
  }

  protected allocateArguments(): number {
    return 16 * this.allocatePrivate(4);
  }

  // Subroutines.

  /** It takes its operands from its record, and leaves its results there. Returns its number. */
  addSubroutine(routine: Routine): number {
    return this.subroutines.push(routine) - 1;
  }

  call(subroutine: number, operands: Value[], resultCount: number): Value[] {
    this.#callRecord ??= this.allocatePrivate(MAX_CALL_WORDS);
    const record = this.pointerAdd(this.#private, this.pointer(16 * this.#callRecord));
    const call = this.create("call", [record, ...operands], {
      immediate: subroutine,
      isPointer: true,
      isOrdered: true,
    });
    const results = Array.from({ length: resultCount }, (_, index) =>
      this.create("v128.load", [call], { immediate: 16 * index, isOrdered: true }),
    );
    this.body.push(call, ...results);
    return results;
  }

  get #private(): Value {
    return this.#instruction("private", [], { isPointer: true, isInvariant: false });
  }

  #privateAddress(word: Value): Value[] {
    return [this.#private, this.iadd(this.shl(word, 4), this.lanes([0, 4, 8, 12]))];
  }

  protected create(op: Op, operands: Value[], details: ValueDetails = {}): Value {
    if (this.valueCount === MAX_INSTRUCTIONS) throw new TooLarge(`it has over ${MAX_INSTRUCTIONS} instructions`);
    return createValue(this.valueCount++, op, operands, details);
  }

  #instruction(op: Op, operands: Value[], details: ValueDetails = {}): Value {
    let key = details.lanes ? `${op} ${details.immediate} ${details.lanes}` : `${op} ${details.immediate ?? ""}`;
    for (const { id } of operands) key += ` ${id}`;
    let value = this.known.get(key);
    if (value) return value;
    const isInvariant = details.isInvariant ?? operands.every((operand) => operand.isInvariant);
    value = this.create(op, operands, { ...details, isInvariant });
    this.known.set(key, value);
    if (isInvariant || operands.length === 0) return value;
    this.scope.push(key);
    this.body.push(value);
    return value;
  }
}

/** Orders the operands of an instruction that commutes: varying ones, then invariant ones, then constants. */
function rankOf({ id, op, isInvariant }: Value): number {
  return id + (op === "constant" ? 2 : isInvariant ? 1 : 0) * MAX_INSTRUCTIONS;
}
