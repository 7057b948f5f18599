// Finds the loop counters that all lanes share, and the integers that follow from them. They are kept in general
// registers, so a loop's test and its addresses do not wait in the vector unit's queue behind its arithmetic.
import type { Divergent } from "../ir/divergence.ts";
import { type Statement, type Value, walk } from "../ir/nodes.ts";
import type { Op } from "../ir/ops.ts";
import { Code } from "./encoding.ts";

const ALL_ONES = [Code.I32Const, 0x7f];
/** A comparison gives 1, and a boolean is all ones. */
const asMask = (comparison: Code): number[] => [comparison, ...ALL_ONES, Code.I32Mul];

/** What follows each instruction's operands. */
export const SCALAR_FORMS: Partial<Record<Op, number[]>> = {
  iadd: [Code.I32Add],
  isub: [Code.I32Sub],
  imul: [Code.I32Mul],
  shl: [Code.I32Shl],
  shr: [Code.I32ShrS],
  and: [Code.I32And],
  not: [...ALL_ONES, Code.I32Xor],
  ieq: asMask(Code.I32Eq),
  ine: asMask(Code.I32Ne),
  ilt: asMask(Code.I32LtS),
  ile: asMask(Code.I32LeS),
};

export function findScalars(body: Statement[], divergent: Divergent): Set<Value> {
  const scalars = new Set<Value>();
  walk(body, (statement) => {
    for (const [phi, { op, operands }] of statement.kind === "move" ? statement.pairs : []) {
      if ((op === "iadd" || op === "isub") && operands[0] === phi && !divergent.has(phi)) scalars.add(phi);
    }
  });
  walk(body, (value) => {
    if (value.kind !== "value" || !SCALAR_FORMS[value.op] || value.isInvariant) return;
    if (value.operands.every((operand) => operand.isInvariant || scalars.has(operand))) scalars.add(value);
  });
  return scalars;
}
