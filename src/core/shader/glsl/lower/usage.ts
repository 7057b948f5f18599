// The fourth pass: what each function and loop reads and writes, with all that it calls, and how large it will be once
// that is inlined. It visits only what `main` can reach.
import { MAX_COST, MAX_INLINED_NESTING } from "../language/limits.ts";
import { fail, type Location } from "../language/log.ts";
import {
  type CheckedShader,
  type Expression,
  isAccess,
  type Loop,
  rootOf,
  type Statement,
  type UserFunction,
  type Variable,
} from "../language/tree.ts";

/** The most instructions that one texture lookup takes. */
export const TEXTURE_COST = 900;
/** What a lookup counts toward a shader's limit, since all but the first few are calls of subroutines. */
const SHARED_TEXTURE_COST = 100;
/** Those that interpolate one scalar of a varying. */
export const INPUT_COST = 10;

export class Usage {
  /** The variables from outside that it names, and those of them that it may write. */
  readonly names = new Set<Variable>();
  readonly writes = new Set<Variable>();
  readonly callees = new Set<UserFunction>();
  /** An estimate of its instructions, with no loop unrolled. */
  cost = 0;
  lookups = 0;
  /** The scalars that its assignments write. Each may need a phi wherever paths meet. */
  assigned = 0;
  exits = 0;
  /** The deepest nesting within it, counted from the start of `main`. */
  depth = 0;
  /** These are about indices that are not constants. */
  indexesArrays = false;
  indexesSamplers = false;
  needsQuad = false;

  /** Local variables from `firstVariable` on are the other's own. */
  add(other: Usage, firstVariable: number): void {
    const isOutside = ({ id, storage }: Variable): boolean => storage !== "local" || id < firstVariable;
    for (const variable of other.names) if (isOutside(variable)) this.names.add(variable);
    for (const variable of other.writes) if (isOutside(variable)) this.writes.add(variable);
    this.indexesArrays ||= other.indexesArrays;
    this.indexesSamplers ||= other.indexesSamplers;
    this.needsQuad ||= other.needsQuad;
  }
}

export interface LoopUsage {
  readonly whole: Usage;
  /** If only the step changes what the test reads: the variable that it steps. */
  readonly counter: Variable | undefined;
  readonly testCost: number;
}

export interface Shader extends CheckedShader {
  readonly whole: Usage;
  readonly loops: ReadonlyMap<Loop, LoopUsage>;
  /** The most that its arrays need of private memory. */
  readonly memoryWords: number;
}

/** Larger arrays are cheaper to index in memory than by selects. */
const MOST_TO_SELECT = 64;

export function isInMemory({ type, isIndexed, isComputed }: Variable): boolean {
  return isIndexed && isComputed && type.size > MOST_TO_SELECT;
}

/** A variable that keeps its constant initializer is that constant, and costs nothing to declare. */
export function declaresConstant({ variable, value }: Extract<Statement, { kind: "declare" }>): boolean {
  return value?.kind === "constant" && !variable.isWritten;
}

class Analyzer {
  readonly loops = new Map<Loop, LoopUsage>();
  memoryWords = 0;
  /** Each with the depth at which it was first met. */
  readonly #functions = new Map<UserFunction, [Usage, number]>();
  readonly #constants = new Set<Variable>();
  #at: Location;

  constructor(at: Location) {
    this.#at = at;
  }

  #check(usage: Usage, depth: number): void {
    usage.depth = Math.max(usage.depth, depth);
    if (depth > MAX_INLINED_NESTING) {
      fail(this.#at, `the code is nested over ${MAX_INLINED_NESTING} deep, with its calls`);
    }
    if (usage.cost - usage.lookups * (TEXTURE_COST - SHARED_TEXTURE_COST) > MAX_COST)
      fail(this.#at, "the shader is too large, with its calls inlined");
  }

  call(usage: Usage, callee: UserFunction, depth: number): void {
    let entry = this.#functions.get(callee);
    if (!entry) {
      const [inner, caller] = [new Usage(), this.#at];
      this.#at = callee.name;
      for (const { variable } of callee.parameters) this.#declare(inner, variable);
      this.statements(inner, callee.body as Statement[], depth + 2);
      this.#at = caller;
      inner.cost += (inner.exits * inner.assigned) / 16;
      entry = [inner, depth];
      this.#functions.set(callee, entry);
    }
    const [inner, firstDepth] = entry;
    if (!usage.callees.has(callee)) usage.add(inner, 0);
    usage.callees.add(callee);
    usage.cost += inner.cost + 1;
    usage.lookups += inner.lookups;
    for (const { type } of inner.writes) usage.assigned += Math.min(type.size, inner.assigned);
    this.#check(usage, depth + inner.depth - firstDepth);
  }

  #declare(usage: Usage, variable: Variable): void {
    const { size } = variable.type;
    usage.cost += size;
    if (isInMemory(variable)) this.memoryWords += size;
  }

  #write(usage: Usage, target: Expression): void {
    const root = rootOf(target) as Variable;
    usage.writes.add(root);
    // A write at an unknown index selects into every element.
    let { size } = target.type;
    for (let part = target; isAccess(part); part = part.operands[0]) {
      if (part.kind === "index" && !isInMemory(root)) size = part.operands[0].type.size;
    }
    usage.assigned += size;
    usage.cost += 3 * size;
  }

  #index(usage: Usage, expression: Expression): void {
    const base = expression.operands[0];
    const root = rootOf(base);
    const isGathered = root
      ? root.storage === "uniform" || root.storage === "block" || isInMemory(root) || this.#constants.has(root)
      : base.kind === "constant";
    usage.cost +=
      4 + (isGathered ? 4 * expression.type.size : base.type.size * (root?.storage === "in" ? 2 + INPUT_COST : 2));
    usage.indexesArrays = true;
    usage.indexesSamplers ||= base.type.isOpaque;
  }

  /** Of a whole that is only accessed, no more is read than the part. */
  #expression(usage: Usage, expression: Expression, depth: number, isAccessed = false): void {
    this.#check(usage, depth);
    const { operands } = expression;
    const { assigned } = usage;
    for (const operand of operands) {
      this.#expression(usage, operand, depth + 1, operand === operands[0] && isAccess(expression));
    }
    usage.cost += isAccessed ? 1 : expression.type.size * (rootOf(expression)?.storage === "in" ? INPUT_COST : 1);
    switch (expression.kind) {
      case "variable":
        usage.names.add(expression.variable);
        break;
      case "index":
        this.#index(usage, expression);
        break;
      case "operation":
        usage.cost += expression.operation.cost;
        usage.needsQuad ||= expression.operation.needsQuad === true;
        break;
      case "texture":
        usage.cost += TEXTURE_COST;
        usage.lookups++;
        usage.needsQuad ||= expression.needsQuad;
        break;
      case "assign":
        usage.cost += expression.operation?.cost ?? 0;
        this.#write(usage, operands[0]);
        break;
      case "conditional":
        usage.cost += usage.assigned - assigned;
        break;
      case "call":
        for (const [index, { direction }] of expression.callee.parameters.entries()) {
          if (direction !== "in") this.#write(usage, operands[index]);
        }
        this.call(usage, expression.callee, depth);
    }
  }

  #loop(usage: Usage, loop: Loop, depth: number): void {
    const [whole, test, body] = [new Usage(), new Usage(), new Usage()];
    const { step } = loop;
    if (loop.test) this.#expression(test, loop.test, depth);
    this.statements(body, loop.body, depth + 1);
    const stepped = step?.kind === "assign" && step.adds && step.operands[1].kind === "constant" && step.operands[0];
    const counter = stepped && stepped.kind === "variable" && stepped.type.size === 1 ? stepped.variable : undefined;
    const isSteady = test.assigned + test.callees.size === 0 && ![...test.names].some((name) => body.writes.has(name));
    if (step) this.#expression(body, step, depth);
    for (const part of [test, body]) whole.add(part, loop.firstVariable);
    whole.cost = test.cost + body.cost + ((body.exits + 1) * body.assigned) / 16;
    for (const variable of whole.writes) if (!isInMemory(variable)) whole.cost += 2 * variable.type.size;
    const isCounted = counter && loop.testsFirst && isSteady && test.names.has(counter);
    this.loops.set(loop, { whole, counter: isCounted ? counter : undefined, testCost: test.cost });
    usage.add(whole, Infinity);
    usage.cost += whole.cost;
    usage.lookups += test.lookups + body.lookups;
    usage.assigned += test.assigned + body.assigned;
    usage.exits += body.exits;
    this.#check(usage, Math.max(test.depth, body.depth));
  }

  statements(usage: Usage, statements: readonly Statement[], depth: number): void {
    this.#check(usage, depth);
    for (const statement of statements) {
      if (statement.kind === "loop") {
        this.#loop(usage, statement, depth + 1);
        continue;
      }
      if (statement.kind === "declare" && declaresConstant(statement)) {
        this.#constants.add(statement.variable);
        continue;
      }
      if (statement.value) this.#expression(usage, statement.value, depth);
      const { assigned, exits } = usage;
      if (statement.kind === "declare") this.#declare(usage, statement.variable);
      else if (statement.kind === "if") {
        for (const arm of [statement.consequent, statement.alternate]) this.statements(usage, arm, depth + 1);
      } else if (statement.kind === "switch") {
        for (const { labels, body } of statement.clauses) {
          usage.cost += 4 * labels.length;
          this.statements(usage, body, depth + 2);
        }
        usage.cost += ((usage.exits - exits) * (usage.assigned - assigned)) / 16;
      } else if (statement.kind !== "expression") usage.exits++;
      usage.cost += 1 + usage.assigned - assigned;
    }
    this.#check(usage, depth);
  }
}

export function analyze(shader: CheckedShader): Shader {
  const [analyzer, whole] = [new Analyzer(shader.main.name), new Usage()];
  analyzer.statements(whole, shader.prologue, 0);
  analyzer.call(whole, shader.main, 0);
  return { ...shader, whole, loops: analyzer.loops, memoryWords: analyzer.memoryWords };
}
