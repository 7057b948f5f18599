// Decides which values stay on WebAssembly's stack, as parts of expression trees, and when the local of each of the
// others can be used again. A baseline compiler's time grows with locals times branches, so a shader must have few.
import type { Divergent } from "../ir/divergence.ts";
import { bodiesOf, type Statement, type Value, walk } from "../ir/nodes.ts";

export interface Schedule {
  /** These are emitted where they are used. */
  inlined: Set<Value>;
  /** The values that are dead once a statement has run. */
  lastUses: Map<Statement, Value[]>;
}

/** The vectors in flight take turns by trees, and a processor overlaps them only if they fit its window. */
const LARGEST_TREE = 12;

/** Whether it is emitted lane by lane, which reads its operands more than once. */
export function goesByLanes({ op, operands }: Value, divergent: Divergent): boolean {
  if (op === "shl" || op === "shr" || op === "ushr" || op === "gather") return divergent.has(operands[1]);
  return op === "scatter" || op === "idiv" || op === "irem" || op === "udiv" || op === "urem";
}

function operandsOf(statement: Statement): Value[] {
  if (statement.kind === "value") return statement.operands;
  if (statement.kind === "move") return statement.pairs.map(([, source]) => source);
  return statement.kind === "if" ? [statement.condition] : [];
}

function findTrees(body: Statement[], divergent: Divergent): Set<Value> {
  const useCounts = new Map<Value, number>();
  walk(body, (statement) => {
    for (const operand of operandsOf(statement)) useCounts.set(operand, (useCounts.get(operand) ?? 0) + 1);
  });
  const inlined = new Set<Value>();
  const visit = (statements: Statement[]): void => {
    /** The size of each tree since the last statement that nothing may be moved across. */
    const trees = new Map<Value, number>();
    for (const statement of statements) {
      const isValue = statement.kind === "value";
      // A tree that all lanes share would be emitted again for each vector.
      const isTwice = isValue ? divergent.has(statement) : statement.kind === "move";
      let size = 1;
      for (const operand of isValue && goesByLanes(statement, divergent) ? [] : operandsOf(statement)) {
        const tree = trees.get(operand);
        if (!tree || useCounts.get(operand) !== 1 || size + tree > LARGEST_TREE) continue;
        if (isTwice && !divergent.has(operand)) continue;
        inlined.add(operand);
        size += tree;
      }
      if (isValue && !statement.isOrdered) trees.set(statement, size);
      else trees.clear();
      if (!isValue) bodiesOf(statement).forEach(visit);
    }
  };
  visit(body);
  return inlined;
}

export function schedule(body: Statement[], divergent: Divergent): Schedule {
  const inlined = findTrees(body, divergent);
  const loops: { loop: Statement; start: number }[] = [];
  const firstWrites = new Map<Value, number>();
  const ends = new Map<Value, Statement>();
  let position = 0;

  function use(value: Value, user: Statement): void {
    if (inlined.has(value)) {
      for (const operand of value.operands) use(operand, user);
      return;
    }
    const written = firstWrites.get(value);
    // What was written before a loop lives to that loop's end.
    if (written !== undefined) ends.set(value, loops.find(({ start }) => start > written)?.loop ?? user);
  }

  function write(value: Value, writer: Statement): void {
    if (!firstWrites.has(value)) firstWrites.set(value, position);
    use(value, writer);
  }

  function visit(statement: Statement): void {
    if (statement.kind === "value" && inlined.has(statement)) return;
    position++;
    for (const operand of operandsOf(statement)) use(operand, statement);
    if (statement.kind === "value") write(statement, statement);
    if (statement.kind === "move") for (const [phi] of statement.pairs) write(phi, statement);
    if (statement.kind === "loop") loops.push({ loop: statement, start: position });
    for (const inner of bodiesOf(statement)) inner.forEach(visit);
    if (statement.kind === "loop") loops.pop();
  }

  body.forEach(visit);
  const lastUses = new Map<Statement, Value[]>();
  for (const [value, statement] of ends) {
    const values = lastUses.get(statement);
    if (values) values.push(value);
    else lastUses.set(statement, [value]);
  }
  return { inlined, lastUses };
}
