// Emits one function's code. A divergent value has a local for each vector in flight, and any other has one.

import { Call, HOST_ENTRY } from "../../kernels/support/shader-call.ts";
import type { Divergent } from "../ir/divergence.ts";
import { type Block, constantBits, costOf, type Routine, type Statement, type Value } from "../ir/nodes.ts";
import { isLaneOp, isStore, type Op } from "../ir/ops.ts";
import { Code, type SimdName, Type, Writer } from "./encoding.ts";
import type { Invariants } from "./invariants.ts";
import { findScalars, SCALAR_FORMS } from "./scalars.ts";
import { goesByLanes, type Schedule, schedule } from "./schedule.ts";

/** The locals that every function has. The first is its argument. */
export enum Local {
  Call,
  Invariants,
  Record,
  RecordsEnd,
  /** What is left of the instructions that loops may run for the vectors in flight. */
  Fuel,
  Scratch,
}
const FIXED_LOCALS = [Type.I32, Type.I32, Type.I32, Type.I32, Type.V128];

/** A module's subroutines follow its entries. */
const ENTRY_COUNT = 2;

const SCALAR_CODES: Partial<Record<Op, Code>> = {
  shl: Code.I32Shl,
  shr: Code.I32ShrS,
  ushr: Code.I32ShrU,
  irem: Code.I32RemS,
  udiv: Code.I32DivU,
  urem: Code.I32RemU,
  "i32.add": Code.I32Add,
  "i32.mul": Code.I32Mul,
  "i32.load": Code.I32Load,
  "i32.store": Code.I32Store,
};

export interface EmitterSettings {
  routine: Routine;
  divergent: Divergent;
  invariants: Invariants;
  vectors: number;
  recordBytes: number;
  /** The module then has an import, which comes before its own functions. */
  callsOut?: boolean;
}

export class Emitter {
  readonly out = new Writer();
  readonly locals: Type[] = [...FIXED_LOCALS];
  readonly #settings: EmitterSettings;
  readonly #localsOf = new Map<Value, number[]>();
  readonly #free: Record<Type, number[]> = { [Type.I32]: [], [Type.V128]: [] };
  /** The constructs that a branch counts outward through. */
  readonly #labels: (Block | undefined)[] = [];
  #schedule: Schedule = { inlined: new Set(), lastUses: new Map() };
  #scalars: ReadonlySet<Value> = new Set();

  constructor(settings: EmitterSettings) {
    this.#settings = settings;
  }

  emitBody(body: Statement[]): void {
    this.#schedule = schedule(body, this.#settings.divergent);
    this.#scalars = findScalars(body, this.#settings.divergent);
    this.#statements(body);
  }

  #statements(body: Statement[]): void {
    for (const statement of body) {
      this.#statement(statement);
      for (const value of this.#schedule.lastUses.get(statement) ?? []) {
        this.#free[this.#typeOf(value)].push(...(this.#localsOf.get(value) ?? []));
      }
    }
  }

  #statement(statement: Statement): void {
    const { out } = this;
    switch (statement.kind) {
      case "value":
        if (this.#schedule.inlined.has(statement)) break;
        if (statement.op === "callOut") this.#callOut(statement);
        for (let vector = 0; vector < this.#copiesOf(statement); vector++) {
          if (this.#scalars.has(statement)) this.#computeScalar(statement);
          else this.#compute(statement, vector);
          if (!isStore(statement.op)) out.set(this.#allocate(statement)[vector]);
        }
        break;
      case "move": {
        const targets = statement.pairs.flatMap(([phi, source]) => {
          const locals = this.#allocate(phi);
          if (this.#scalars.has(phi)) this.#pushLane(source, 0, 0);
          else for (const vector of locals.keys()) this.#push(source, vector);
          return locals;
        });
        for (const local of targets.reverse()) out.set(local);
        break;
      }
      case "if":
        this.#pushTruth(statement.condition);
        this.#open(Code.If);
        this.#statements(statement.consequent);
        if (statement.alternate.length > 0) out.byte(Code.Else);
        this.#statements(statement.alternate);
        this.#close();
        break;
      case "block":
        this.#open(Code.Block, statement);
        this.#statements(statement.body);
        this.#close();
        break;
      case "loop":
        this.#open(Code.Loop);
        this.#burnFuel(costOf(statement.body) + 8);
        this.#statements(statement.body);
        out.byte(Code.Br, 0);
        this.#close();
        break;
      case "exit":
        out.byte(Code.Br).unsigned(this.#labels.length - 1 - this.#labels.lastIndexOf(statement.block));
    }
  }

  /** One call serves all vectors in flight. */
  #callOut(value: Value): void {
    const { out } = this;
    const { vectors } = this.#settings;
    for (let vector = 0; vector < vectors; vector++) {
      for (const [index, operand] of value.operands.entries()) {
        this.#compute(value, vector);
        this.#push(operand, vector);
        out.simd("v128.store").offset(16 * index);
      }
    }
    for (const [vector, field] of [Call.FirstArguments, Call.SecondArguments].entries()) {
      out.get(Local.Call);
      this.#compute(value, vector % vectors);
      out.byte(Code.I32Store).offset(field);
    }
    out.get(Local.Call).byte(Code.I32Load).offset(Call.Host).int(HOST_ENTRY).get(Local.Call).byte(Code.Call, 0);
  }

  #pushPrivate(vector: number, offset: number): void {
    const start = vector * this.#settings.routine.privateBytes + offset;
    this.out.get(Local.Call).byte(Code.I32Load).offset(Call.Private).int(start).byte(Code.I32Add);
  }

  #open(code: Code, block?: Block): void {
    this.out.byte(code, Code.Void);
    this.#labels.push(block);
  }

  #close(): void {
    this.out.byte(Code.End);
    this.#labels.pop();
  }

  #burnFuel(cost: number): void {
    const { out } = this;
    out.get(Local.Fuel).int(cost).byte(Code.I32Sub, Code.LocalTee, Local.Fuel).int(0).byte(Code.I32LtS);
    out.byte(Code.If, Code.Void).get(Local.Call).int(1).byte(Code.I32Store).offset(Call.IsExhausted);
    out.byte(Code.Return, Code.End);
    out.get(Local.Call).get(Local.Fuel).byte(Code.I32Store).offset(Call.Pulse);
  }

  #copiesOf(value: Value): number {
    return this.#settings.divergent.has(value) ? this.#settings.vectors : 1;
  }

  #typeOf(value: Value): Type {
    return value.isPointer || this.#scalars.has(value) ? Type.I32 : Type.V128;
  }

  #allocate(value: Value): number[] {
    let locals = this.#localsOf.get(value);
    if (!locals) {
      const type = this.#typeOf(value);
      locals = Array.from({ length: this.#copiesOf(value) }, () => this.#free[type].pop() ?? this.locals.push(type));
      this.#localsOf.set(value, locals);
    }
    return locals;
  }

  /** Leaves a value on the stack, from wherever it is. */
  #push(value: Value, vector: number): void {
    const { out } = this;
    const locals = this.#localsOf.get(value);
    if (this.#scalars.has(value)) {
      this.#pushLane(value, vector, 0);
      out.simd("i32x4.splat");
    } else if (locals) {
      out.get(locals[vector] ?? locals[0]);
    } else if (value.operands.length === 0) {
      this.#pushLeaf(value, vector);
    } else if (!value.isInvariant || this.#schedule.inlined.has(value)) {
      this.#compute(value, vector);
    } else {
      out.get(Local.Invariants);
      (value.isPointer ? out.byte(Code.I32Load) : out.simd("v128.load32_splat")).offset(
        this.#settings.invariants.offsetOf(value),
      );
    }
  }

  #pushLeaf({ op, immediate, lanes }: Value, vector: number): void {
    const { out } = this;
    const { invariants, routine, recordBytes } = this.#settings;
    if (op === "pointerConstant") {
      out.int(immediate);
    } else if (op === "parameter") {
      out.get(Local.Call).byte(Code.I32Load).offset(Call.Parameter);
    } else if (op === "invariants") {
      out.get(Local.Invariants);
    } else if (op === "record") {
      out
        .get(Local.Record)
        .int(vector * recordBytes)
        .byte(Code.I32Add);
    } else if (op === "private") {
      this.#pushPrivate(vector, 0);
    } else if (op === "table") {
      out.get(Local.Invariants).int(invariants.offsetOfConstants(routine.tables[immediate])).byte(Code.I32Add);
    } else if (!lanes && (immediate === 0 || immediate === -1)) {
      out.simd("v128.const").byte(...Array<number>(16).fill(immediate & 255));
    } else {
      out.get(Local.Invariants).simd(lanes ? "v128.load" : "v128.load32_splat");
      out.offset(invariants.offsetOfConstants(lanes ?? [immediate]));
    }
  }

  /** Whether it is read from among the invariants. The entry that computes those has them in locals. */
  #isKept(value: Value): boolean {
    return (
      value.isInvariant && value.operands.length > 0 && !this.#localsOf.has(value) && !this.#schedule.inlined.has(value)
    );
  }

  #pushLane(value: Value, vector: number, lane: number): void {
    const { out } = this;
    const bits = constantBits(value);
    if (bits !== undefined) {
      out.int(bits);
    } else if (this.#isKept(value)) {
      out.get(Local.Invariants).byte(Code.I32Load).offset(this.#settings.invariants.offsetOf(value));
    } else if (!this.#scalars.has(value)) {
      this.#push(value, vector);
      out.simd("i32x4.extract_lane").byte(lane);
    } else if (this.#schedule.inlined.has(value)) {
      this.#computeScalar(value);
    } else {
      out.get(this.#allocate(value)[0]);
    }
  }

  #computeScalar({ op, operands }: Value): void {
    for (const operand of operands) this.#pushLane(operand, 0, 0);
    this.out.byte(...(SCALAR_FORMS[op] as number[]));
  }

  /** Leaves a word that is 0 for false, for a boolean that all lanes share. */
  #pushTruth(condition: Value): void {
    const tested = condition.op === "any" && this.#schedule.inlined.has(condition) ? condition.operands[0] : condition;
    if (this.#scalars.has(tested) || this.#isKept(tested)) this.#pushLane(tested, 0, 0);
    else this.#pushAny(tested);
  }

  #pushAny(value: Value): void {
    for (let vector = 0; vector < this.#copiesOf(value); vector++) {
      this.#push(value, vector);
      if (vector > 0) this.out.simd("or");
    }
    this.out.simd("v128.any_true");
  }

  /** Leaves the address of one lane of a gather or a scatter. */
  #pushAddress({ operands: [pointer, bytes] }: Value, vector: number, lane: number): void {
    this.#push(pointer, vector);
    this.#pushLane(bytes, vector, lane);
    this.out.byte(Code.I32Add);
  }

  #compute(value: Value, vector: number): void {
    const { out } = this;
    const { op, operands, immediate, lanes } = value;
    if (goesByLanes(value, this.#settings.divergent)) {
      this.#computeByLanes(value, vector);
    } else if (op === "callOut") {
      this.#pushPrivate(vector, immediate);
    } else if (op === "any") {
      out.int(0);
      this.#pushAny(operands[0]);
      out.byte(Code.I32Sub).simd("i32x4.splat");
    } else if (op === "i32x4.extract_lane") {
      this.#pushLane(operands[0], vector, lanes?.[0] ?? 0);
    } else if (op === "call") {
      this.#call(value, vector);
    } else if (op === "gather") {
      this.#pushAddress(value, vector, 0);
      out.simd("v128.load32_splat").offset(immediate);
    } else if (op === "shl" || op === "shr" || op === "ushr") {
      this.#push(operands[0], vector);
      this.#pushLane(operands[1], vector, 0);
      out.simd(op);
    } else {
      for (const operand of op === "select" ? [operands[1], operands[2], operands[0]] : operands)
        this.#push(operand, vector);
      const scalar = SCALAR_CODES[op];
      if (scalar) out.byte(scalar);
      else out.simd(op as SimdName);
      if (!isLaneOp(op) && (isStore(op) || op.includes(".load"))) out.offset(immediate);
      if (lanes) out.byte(...lanes);
    }
  }

  #call({ operands: [record, ...operands], immediate }: Value, vector: number): void {
    const { out } = this;
    for (const [index, operand] of operands.entries()) {
      this.#push(record, vector);
      this.#push(operand, vector);
      out.simd("v128.store").offset(16 * index);
    }
    out.get(Local.Call);
    this.#push(record, vector);
    out.byte(Code.I32Store).offset(Call.SubroutineRecord);
    out
      .get(Local.Call)
      .byte(Code.Call)
      .unsigned(ENTRY_COUNT + immediate + (this.#settings.callsOut ? 1 : 0));
    this.#push(record, vector);
  }

  #computeByLanes(value: Value, vector: number): void {
    const { out } = this;
    const { op, operands, immediate } = value;
    if (op === "gather") {
      // A lane's load takes its address before the vector, so the addresses go on the stack last lane first.
      for (let lane = 3; lane >= 0; lane--) this.#pushAddress(value, vector, lane);
      out.simd("v128.load32_zero").offset(immediate);
      for (let lane = 1; lane < 4; lane++) out.simd("v128.load32_lane").offset(immediate).byte(lane);
    } else if (op === "scatter") {
      for (let lane = 0; lane < 4; lane++) {
        this.#pushAddress(value, vector, lane);
        this.#push(operands[2], vector);
        out.simd("v128.store32_lane").offset(immediate).byte(lane);
      }
    } else {
      this.#divideOrShift(value, vector);
    }
  }

  /** SIMD has no division of integers, and no shift by a vector. */
  #divideOrShift({ op, operands: [a, b] }: Value, vector: number): void {
    const { out } = this;
    this.#push(b, vector);
    if (op.endsWith("div") || op.endsWith("rem")) {
      // A comparison gives -1, so this turns a divisor of 0, which would trap, into 1.
      this.#push(b, vector);
      out.int(0).simd("i32x4.splat").simd("ieq").simd("isub");
    }
    out.byte(Code.LocalTee, Local.Scratch);
    for (let lane = 0; lane < 4; lane++) {
      // In 32 bits, the least integer over -1 would trap too.
      const widen = op === "idiv" ? [Code.I64ExtendI32S] : [];
      this.#pushLane(a, vector, lane);
      out
        .byte(...widen)
        .get(Local.Scratch)
        .simd("i32x4.extract_lane")
        .byte(lane, ...widen);
      if (op === "idiv") out.byte(Code.I64DivS, Code.I32WrapI64);
      else out.byte(SCALAR_CODES[op] as Code);
      out.simd("i32x4.replace_lane").byte(lane);
    }
  }
}
