// The IR: scalar instructions in SSA form, within structured control flow. It says what one invocation does. Passes
// then find what the lanes share, and turn the branches that they do not share into masks.
import { floatOfBits, isLaneOp, isStore, LANE_OPS, type Op } from "./ops.ts";

export interface Value {
  readonly kind: "value";
  readonly id: number;
  readonly op: Op;
  operands: Value[];
  /** A constant's bits, or the byte offset of a load or a store. */
  readonly immediate: number;
  /** A shuffle's bytes, a vector constant's words, or the one lane that is extracted, loaded or stored. */
  readonly lanes: readonly number[] | undefined;
  readonly isPointer: boolean;
  /** It is the same throughout a draw. It then stands in no body, and is computed once, ahead. */
  readonly isInvariant: boolean;
  /** It writes memory, or reads what is written, so it keeps its place among others that do. */
  readonly isOrdered: boolean;
}

/** Sets each phi to its source, all at once. */
export interface Move {
  readonly kind: "move";
  pairs: [phi: Value, source: Value][];
}

export interface Branch {
  readonly kind: "if";
  condition: Value;
  consequent: Statement[];
  alternate: Statement[];
  /** Those that the ends of its arms set. */
  phis: Value[];
}

/** An `Exit` goes to its end. */
export interface Block {
  readonly kind: "block";
  body: Statement[];
  phis: Value[];
}

/** Repeats its body until an `Exit` leaves a block around it. */
export interface Loop {
  readonly kind: "loop";
  body: Statement[];
  /** Those that are set before it, and again at the end of its body. */
  phis: Value[];
}

export interface Exit {
  readonly kind: "exit";
  readonly block: Block;
}

export type Statement = Value | Move | Branch | Block | Loop | Exit;

/** What runs for each vector of four vertices or pixels. */
export interface Routine {
  body: Statement[];
  /** Constant words that `table` values point to. */
  readonly tables: readonly (readonly number[])[];
  /** What `call` values run. They have the same parameter, and no private memory or subroutines of their own. */
  readonly subroutines: readonly Routine[];
  /** The memory that each vector needs for its arrays. */
  readonly privateBytes: number;
  /** Ids of values are below this. */
  valueCount: number;
}

export type ValueDetails = Partial<Omit<Value, "kind" | "id" | "op" | "operands">>;

export function createValue(id: number, op: Op, operands: Value[], details: ValueDetails = {}): Value {
  const { immediate = 0, lanes, isPointer = false, isInvariant = false, isOrdered = isStore(op) } = details;
  return { kind: "value", id, op, operands, immediate, lanes, isPointer, isInvariant, isOrdered };
}

export function bodiesOf(statement: Statement): Statement[][] {
  if (statement.kind === "if") return [statement.consequent, statement.alternate];
  return statement.kind === "block" || statement.kind === "loop" ? [statement.body] : [];
}

/** Visits statements in the order of the text, each before those within it. */
export function walk(body: readonly Statement[], visit: (statement: Statement) => void): void {
  for (const statement of body) {
    visit(statement);
    if (statement.kind !== "value") for (const inner of bodiesOf(statement)) walk(inner, visit);
  }
}

/** The bits of a constant that is the same in every lane. */
export function constantBits(value: Value): number | undefined {
  return value.op === "constant" && !value.lanes ? value.immediate : undefined;
}

export function constantFloat(value: Value): number | undefined {
  const bits = constantBits(value);
  return bits === undefined ? undefined : floatOfBits(bits);
}

const CALL_COST = 150;

/** Roughly how many machine instructions it takes to run each statement once. */
export function costOf(body: readonly Statement[]): number {
  let cost = 0;
  walk(body, (statement) => {
    if (statement.kind === "move") cost += statement.pairs.length;
    else if (statement.kind !== "value") cost += 2;
    else if (isLaneOp(statement.op)) cost += LANE_OPS[statement.op].cost ?? 1;
    else if (statement.op === "call") cost += CALL_COST;
    else cost += statement.op === "gather" || statement.op === "scatter" ? 12 : 1;
  });
  return cost;
}
