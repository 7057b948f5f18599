// Builds control flow, and turns variables into SSA form on the way: a variable only names its latest value, and gets
// a phi where paths that disagree on it meet.
import { Instructions } from "./instructions.ts";
import {
  type Block,
  type Branch,
  constantBits,
  costOf,
  type Loop,
  type Move,
  type Routine,
  type Statement,
  type Value,
} from "./nodes.ts";

/** One scalar that can be assigned. It lives until the end of the construct in which it was made. */
export interface Variable {
  readonly number: number;
  value: Value;
}

/** The variables that a path has changed since its construct began. */
type Changes = Map<Variable, Value>;

/** A way to the end of a construct. Its move is filled in once all ways are known. */
interface Path {
  changes: Changes;
  move: Move;
}

/** How far the builder had got when a construct began. */
interface Mark {
  assignments: number;
  scope: number;
  variableCount: number;
  valueCount: number;
}

/** What `exit` takes. */
export interface Label {
  readonly block: Block;
  readonly start: Mark;
  readonly paths: Path[];
}

interface Arm {
  body: Statement[];
  /** None if it never reaches its end. */
  changes: Changes | undefined;
  /** The instructions that it has in scope at its end. */
  known: [string, Value][];
}

/** Arms that cost no more than this are both run, and their results selected, which is cheaper than a branch. */
const MOST_TO_FLATTEN = 24;

function canFlatten({ body, changes }: Arm): boolean {
  return changes !== undefined && body.every((statement) => statement.kind === "value" && !statement.isOrdered);
}

/**
 * @example
 * const b = new Builder();
 * const x = b.variable(b.loadWord(b.record, 0));
 * b.if(b.flt(x.value, 0), () => b.assign(x, b.fneg(x.value)));
 * b.store("v128.store", b.record, 16, x.value);
 * const routine = b.finish();
 */
export class Builder extends Instructions {
  /** False after an `exit`, until the end of its construct. Build no statement meanwhile. */
  isReachable = true;
  #variableCount = 0;
  /** Each assignment, with the value that it replaced, so that an arm can be taken back. */
  readonly #assignments: [Variable, Value][] = [];

  variable(value: Value): Variable {
    return { number: this.#variableCount++, value };
  }

  assign(variable: Variable, value: Value): void {
    if (variable.value === value) return;
    this.#assignments.push([variable, variable.value]);
    variable.value = value;
  }

  /** With a constant condition, only the arm that is taken is built. */
  if(condition: Value, consequent: () => void, alternate?: () => void): void {
    const bits = constantBits(condition);
    if (bits === undefined) this.#branch(condition, consequent, alternate);
    else (bits ? consequent : alternate)?.();
  }

  #branch(condition: Value, consequent: () => void, alternate: (() => void) | undefined): void {
    const start = this.#mark();
    const arms = [this.#arm(start, consequent), this.#arm(start, alternate)];
    const [first, second] = arms;
    if (arms.every(canFlatten) && costOf(first.body) + costOf(second.body) <= MOST_TO_FLATTEN) {
      this.#flatten(condition, first, second);
      return;
    }
    const branch: Branch = { kind: "if", condition, consequent: first.body, alternate: second.body, phis: [] };
    this.body.push(branch);
    if (first.changes && second.changes) {
      branch.phis = this.#join(start, [endPath(first), endPath(second)]);
    } else if (first.changes) {
      Object.assign(branch, { condition: this.#negateAhead(condition), consequent: second.body, alternate: [] });
      this.#resume(first);
    } else if (second.changes) {
      branch.alternate = [];
      this.#resume(second);
    } else {
      this.isReachable = false;
    }
  }

  /** Within `build`, `exit(label)` skips the rest of it. That serves `break`, `continue` and `return` alike. */
  block(build: (label: Label) => void): void {
    const start = this.#mark();
    const label: Label = { block: { kind: "block", body: [], phis: [] }, start, paths: [] };
    const { block, paths } = label;
    const arm = this.#arm(start, () => build(label));
    const last = arm.body.at(-1);
    if (last?.kind === "exit" && last.block === block) {
      arm.body.length -= 2;
      arm.changes = paths.pop()?.changes;
    }
    if (paths.length === 0) {
      this.#resume(arm);
      return;
    }
    if (arm.changes) paths.push(endPath(arm));
    block.body = arm.body;
    this.body.push(block);
    block.phis = this.#join(start, paths);
  }

  exit({ block, start, paths }: Label): void {
    if (!this.isReachable) return;
    const move: Move = { kind: "move", pairs: [] };
    paths.push({ changes: this.#changesSince(start), move });
    this.body.push(move, { kind: "exit", block });
    this.isReachable = false;
  }

  /** Repeats `build` until it exits `done`. `carried` has every older variable that it may assign. */
  loop(carried: Iterable<Variable>, build: (done: Label) => void): void {
    this.block((done) => {
      const variables = [...new Set(carried)];
      const phis = variables.map(() => this.create("phi", []));
      const carry = (): Move => ({ kind: "move", pairs: phis.map((phi, index) => [phi, variables[index].value]) });
      const loop: Loop = { kind: "loop", body: [], phis };
      this.body.push(carry(), loop);
      for (const [index, variable] of variables.entries()) this.assign(variable, phis[index]);
      loop.body = this.#arm(this.#mark(), () => {
        build(done);
        if (this.isReachable) this.body.push(carry());
      }).body;
      this.isReachable = false;
    });
  }

  finish(): Routine {
    const { body, tables, subroutines, privateBytes, valueCount } = this;
    return { body, tables, subroutines, privateBytes, valueCount };
  }

  #mark(): Mark {
    const { scope, valueCount } = this;
    const [assignments, variableCount] = [this.#assignments.length, this.#variableCount];
    return { assignments, scope: scope.length, variableCount, valueCount };
  }

  #changesSince(start: Mark): Changes {
    const changes: Changes = new Map();
    for (let index = start.assignments; index < this.#assignments.length; index++) {
      const [variable] = this.#assignments[index];
      if (variable.number < start.variableCount) changes.set(variable, variable.value);
    }
    return changes;
  }

  /** Builds a body apart, and then puts the variables and the scope back as they were. */
  #arm(start: Mark, build: (() => void) | undefined): Arm {
    const outer = this.body;
    const body: Statement[] = [];
    this.body = body;
    build?.();
    const changes = this.isReachable ? this.#changesSince(start) : undefined;
    for (const [variable, value] of this.#assignments.splice(start.assignments).reverse()) variable.value = value;
    const known = this.scope.splice(start.scope).map((key): [string, Value] => [key, this.known.get(key) as Value]);
    for (const [key] of known) this.known.delete(key);
    this.body = outer;
    this.isReachable = true;
    return { body, changes, known };
  }

  #adopt({ body, known }: Arm): void {
    for (const statement of body) this.body.push(statement);
    for (const [key, value] of known) {
      if (this.known.has(key)) continue;
      this.known.set(key, value);
      this.scope.push(key);
    }
  }

  /** Goes on as if the arm had been built in place. */
  #resume(arm: Arm): void {
    this.#adopt(arm);
    for (const [variable, value] of arm.changes ?? []) this.assign(variable, value);
    this.isReachable = arm.changes !== undefined;
  }

  #flatten(condition: Value, first: Arm, second: Arm): void {
    this.#adopt(first);
    this.#adopt(second);
    const [ifSet, ifClear] = [first.changes, second.changes] as Changes[];
    for (const variable of new Set([...ifSet.keys(), ...ifClear.keys()])) {
      const { value } = variable;
      this.assign(variable, this.select(condition, ifSet.get(variable) ?? value, ifClear.get(variable) ?? value));
    }
  }

  /** Builds the negation before the branch that was just added. */
  #negateAhead(condition: Value): Value {
    const branch = this.body.pop() as Statement;
    const negation = this.not(condition);
    this.body.push(branch);
    return negation;
  }

  /** What was computed inside also gets a phi, so that a lane that leaves a loop keeps what it had then. */
  #join(start: Mark, paths: Path[]): Value[] {
    const phis: Value[] = [];
    for (const variable of new Set(paths.flatMap(({ changes }) => [...changes.keys()]))) {
      const sources = paths.map(({ changes }) => changes.get(variable) ?? variable.value);
      const [first] = sources;
      if (sources.every((source) => source === first) && (first.isInvariant || first.id < start.valueCount)) {
        this.assign(variable, first);
        continue;
      }
      const phi = this.create("phi", []);
      for (const [index, { move }] of paths.entries()) move.pairs.push([phi, sources[index]]);
      phis.push(phi);
      this.assign(variable, phi);
    }
    return phis;
  }
}

function endPath({ body, changes }: Arm): Path {
  const move: Move = { kind: "move", pairs: [] };
  body.push(move);
  return { changes: changes as Changes, move };
}
