// Keeps only what a store depends on, through data or through control.
import {
  type Block,
  bodiesOf,
  costOf,
  type Exit,
  type Move,
  type Routine,
  type Statement,
  type Value,
} from "./nodes.ts";
import { isStore } from "./ops.ts";

function push<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** All that the stores and the `results` depend on. */
function findLive({ body }: Routine, results: readonly Value[] = []): Set<Statement> {
  const parents = new Map<Statement, Statement>();
  const sources = new Map<Value, [Move, Value][]>();
  const exits = new Map<Block, Exit[]>();
  const live = new Set<Statement>(results);
  let exitCount = 0;
  const index = (statements: Statement[], parent?: Statement): void => {
    for (const statement of statements) {
      if (parent) parents.set(statement, parent);
      if (statement.kind === "value") {
        if (isStore(statement.op)) live.add(statement);
      } else if (statement.kind === "move") {
        for (const [phi, source] of statement.pairs) push(sources, phi, [statement, source]);
      } else if (statement.kind === "exit") {
        push(exits, statement.block, statement);
        exitCount++;
      } else {
        const exitsBefore = exitCount;
        for (const inner of bodiesOf(statement)) index(inner, statement);
        // What follows a loop with no way out was never built, so the routine must not get there.
        if (statement.kind === "loop" && exitCount === exitsBefore) live.add(statement);
      }
    }
  };
  index(body);

  // A set's iteration takes in what is added meanwhile, so it is its own work list.
  for (const statement of live) {
    const parent = parents.get(statement);
    if (parent) live.add(parent);
    if (statement.kind === "if") live.add(statement.condition);
    if (statement.kind === "block") for (const exit of exits.get(statement) ?? []) live.add(exit);
    if (statement.kind !== "value") continue;
    for (const operand of statement.operands) live.add(operand);
    if (statement.op === "phi") for (const [move, source] of sources.get(statement) ?? []) live.add(move).add(source);
  }
  return live;
}

/** Roughly how many instructions these values take, besides what is computed once for the draw. */
export function costOfValues(routine: Routine, results: readonly Value[]): number {
  const live = [...findLive(routine, results)];
  return costOf(live.filter((statement) => statement.kind === "value" && !statement.isInvariant));
}

/** Returns all that is left, invariant values included. */
export function removeDeadCode(routine: Routine): ReadonlySet<Statement> {
  const live = findLive(routine);
  const isLive = (statement: Statement): boolean => live.has(statement);
  const sweep = (body: Statement[]): Statement[] => {
    const kept = body.filter(isLive);
    for (const statement of kept) {
      if (statement.kind === "value" || statement.kind === "exit") continue;
      if (statement.kind === "move") {
        statement.pairs = statement.pairs.filter(([phi]) => live.has(phi));
        continue;
      }
      statement.phis = statement.phis.filter(isLive);
      if (statement.kind !== "if") statement.body = sweep(statement.body);
      else Object.assign(statement, { consequent: sweep(statement.consequent), alternate: sweep(statement.alternate) });
    }
    return kept;
  };
  routine.body = sweep(routine.body);
  return live;
}
