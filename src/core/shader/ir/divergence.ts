// Finds what may differ between the lanes in flight. All else, such as the counter of most loops, is computed once for
// all of them, and branched on for real.
import type { Block, Routine, Statement, Value } from "./nodes.ts";
import { isLaneOp } from "./ops.ts";

/** A divergent branch is one that lanes may take differently, and a divergent block one that they may leave apart. */
export type Divergent = Set<Statement>;

/** Whether it differs between lanes or vectors whatever its operands are. */
export function isSourceOfDivergence({ op, isInvariant }: Value): boolean {
  return !isInvariant && !isLaneOp(op) && op !== "phi" && op !== "any" && op !== "gather";
}

export function findDivergence(routine: Routine): Divergent {
  const divergent: Divergent = new Set();
  const isDivergent = (value: Value): boolean => divergent.has(value) || isSourceOfDivergence(value);
  /** The constructs around the statement in hand, outermost first. */
  const enclosing: Statement[] = [];

  function leavesApart(block: Block): boolean {
    return enclosing.slice(enclosing.lastIndexOf(block) + 1).some((construct) => divergent.has(construct));
  }

  function visit(statement: Statement): void {
    switch (statement.kind) {
      case "value":
        for (const operand of statement.operands) if (isSourceOfDivergence(operand)) divergent.add(operand);
        if (statement.op === "any") break;
        if (isSourceOfDivergence(statement) || statement.operands.some(isDivergent)) divergent.add(statement);
        break;
      case "move":
        for (const [phi, source] of statement.pairs) if (isDivergent(source)) divergent.add(source).add(phi);
        break;
      case "exit":
        if (leavesApart(statement.block)) divergent.add(statement.block);
        break;
      default:
        if (statement.kind === "if" && isDivergent(statement.condition))
          divergent.add(statement.condition).add(statement);
        enclosing.push(statement);
        if (statement.kind === "if") for (const arm of [statement.consequent, statement.alternate]) arm.forEach(visit);
        else statement.body.forEach(visit);
        enclosing.pop();
        if (divergent.has(statement)) for (const phi of statement.phis) divergent.add(phi);
    }
  }

  // Loops carry divergence back to their start, and a block's is known only at its end.
  for (let before = -1; before !== divergent.size; ) {
    before = divergent.size;
    routine.body.forEach(visit);
  }
  return divergent;
}
