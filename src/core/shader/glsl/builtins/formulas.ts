// What the formulas of operators, constructors and built-in functions share.
import type { Builder } from "../../ir/builder.ts";
import type { Value } from "../../ir/nodes.ts";
import type { LaneOp } from "../../ir/ops.ts";
import type { Formula } from "../language/tree.ts";
import type { Scalar } from "../language/types.ts";

export type ScalarFormula = (b: Builder, ...operands: Value[]) => Value;

/** Applies an instruction or a formula to each component. A scalar operand serves them all. */
export function each(scalar: LaneOp | ScalarFormula): Formula {
  return (b, operands, { size }) => {
    const results: Value[] = [];
    for (let index = 0; index < size; index++) {
      const components = operands.map((operand) => operand[operand.length === 1 ? 0 : index]);
      results.push(typeof scalar === "string" ? b.apply(scalar, components) : scalar(b, ...components));
    }
    return results;
  };
}

/** The instructions for floats, ints and uints. Booleans compare as ints. */
export type Choice = readonly [LaneOp, LaneOp, LaneOp];

export function instructionFor([float, int, uint]: Choice, scalar: Scalar): LaneOp {
  return scalar === "float" ? float : scalar === "uint" ? uint : int;
}

const ORDERINGS: Record<string, Choice> = { "<": ["flt", "ilt", "ult"], "<=": ["fle", "ile", "ule"] };

export function comparison(operator: string, scalar: Scalar): ScalarFormula {
  if (operator === "==") return (b, x, y) => (scalar === "float" ? b.feq(x, y) : b.ieq(x, y));
  if (operator === "!=") return (b, x, y) => (scalar === "float" ? b.fne(x, y) : b.ine(x, y));
  const op = instructionFor(ORDERINGS[operator.replace(">", "<")], scalar);
  return (b, x, y) => b.apply(op, operator.startsWith(">") ? [y, x] : [x, y]);
}

export function combine(b: Builder, op: LaneOp, values: readonly Value[]): Value {
  return values.reduce((result, value) => b.apply(op, [result, value]));
}

export function convert(b: Builder, value: Value, from: Scalar, to: Scalar): Value {
  if (from === to) return value;
  if (from === "bool") return b.and(value, to === "float" ? b.float(1) : 1);
  if (to === "bool") return from === "float" ? b.fne(value, 0) : b.ine(value, 0);
  if (from === "float") return to === "int" ? b.floatToInt(value) : b.floatToUint(value);
  if (to !== "float") return value;
  return from === "int" ? b.intToFloat(value) : b.uintToFloat(value);
}
