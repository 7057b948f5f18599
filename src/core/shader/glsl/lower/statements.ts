// Lowers statements, with every call inlined and short loops unrolled.
import type { Label, Variable as Register } from "../../ir/builder.ts";
import type { Environment, SamplerType } from "../../ir/environment.ts";
import { constantBits, type Value } from "../../ir/nodes.ts";
import type { Clause, Expression, Jump, Loop, Statement, Variable } from "../language/tree.ts";
import { ExpressionLowering } from "./expressions.ts";
import { type Place, placeOf, read, registerStorage, write } from "./places.ts";
import { declaresConstant, type LoopUsage, type Shader } from "./usage.ts";

/** The estimated cost up to which one loop is unrolled: any loop, and one whose indices that may make constant. */
const UNROLLED = 800;
const UNROLLED_WITH_INDICES = 8000;
/** For all the loops of a shader. A loop over samplers may overdraw it, as it would otherwise branch to each. */
export const UNROLL_BUDGET = 60_000;
/** How many early jumps may turn what follows them into an `else`, each within the last. */
const MOST_ELSES = 12;

type Branch = Extract<Statement, { kind: "if" }>;

function jumpOf(body: readonly Statement[]): Jump | undefined {
  const kind = body.at(-1)?.kind;
  return kind === "break" || kind === "continue" || kind === "return" ? kind : undefined;
}

/**
 * A `tail` is the jump that would go where the statements end anyway. It needs no exit there, which leaves the builder
 * free to flatten the branch around it.
 */
export class Lowering extends ExpressionLowering {
  readonly isKept: Register;
  readonly #shader: Shader;
  #labels: Partial<Record<Jump, Label>> = {};
  #result: Place | undefined;
  #unrollBudget = UNROLL_BUDGET;
  #elses = 0;
  #callDepth = 0;
  /** Unrolled loops do not count. */
  #loopDepth = 0;

  constructor(shader: Shader, environment: Environment, samplers: readonly SamplerType[]) {
    super(environment, samplers);
    this.#shader = shader;
    this.isKept = this.b.variable(this.b.bool(true));
  }

  /** The inputs and the uniforms must have their places by now. */
  run(): void {
    const { prologue, main } = this.#shader;
    this.#statements(prologue);
    this.#block("discard", () => this.#block("return", () => this.#statements(main.body as Statement[], "return")));
    // After a loop with no way out, the pipeline's own code is dead, but it must still be built.
    this.b.isReachable = true;
  }

  protected inline(body: readonly Statement[], size: number): Value[] {
    const [outer, result] = [this.#result, placeOf(registerStorage(this.b, this.zeros(size)))];
    this.#result = result;
    this.#callDepth++;
    const isStraight = body.every(
      ({ kind }, index) =>
        kind === "declare" || kind === "expression" || (kind === "return" && index === body.length - 1),
    );
    if (isStraight) this.#statements(body, "return");
    else this.#block("return", () => this.#statements(body, "return"));
    this.#callDepth--;
    this.#result = outer;
    return read(result, size);
  }

  #within(jump: Jump, label: Label, build: () => void): void {
    const outer = this.#labels[jump];
    this.#labels[jump] = label;
    build();
    this.#labels[jump] = outer;
  }

  #block(jump: Jump, build: () => void): void {
    if (this.b.isReachable) this.b.block((label) => this.#within(jump, label, build));
  }

  #exit(jump: Jump): void {
    this.b.exit(this.#labels[jump] as Label);
  }

  #statements(statements: readonly Statement[], tail?: Jump): void {
    const { b, isKept } = this;
    for (let index = 0; index < statements.length && b.isReachable; index++) {
      const statement = statements[index];
      const isLast = index === statements.length - 1;
      if (
        tail &&
        !isLast &&
        statement.kind === "if" &&
        jumpOf(statement.consequent) === tail &&
        this.#elses < MOST_ELSES
      ) {
        this.#elses++;
        this.whileReachable(() =>
          this.#if({ ...statement, alternate: statement.alternate.concat(statements.slice(index + 1)) }, tail),
        );
        this.#elses--;
        return;
      }
      const wasKept = isKept.value;
      this.whileReachable(() => this.#statement(statement, isLast ? tail : undefined));
      if (isKept.value !== wasKept && !isLast && tail === "return" && this.#callDepth === 0 && b.isReachable) {
        b.if(b.not(b.any(isKept.value)), () => this.#exit("discard"));
      }
    }
  }

  #statement(statement: Statement, tail: Jump | undefined): void {
    switch (statement.kind) {
      case "expression":
        this.evaluate(statement.value);
        break;
      case "declare":
        if (declaresConstant(statement)) this.places.set(statement.variable, this.place(statement.value as Expression));
        else this.declare(statement.variable, statement.value && this.evaluate(statement.value));
        break;
      case "if":
        this.#if(statement, tail);
        break;
      case "switch":
        this.#switch(this.evaluate(statement.value)[0], statement.clauses, tail);
        break;
      case "loop":
        this.#loop(statement, this.#shader.loops.get(statement) as LoopUsage);
        break;
      case "discard":
        // The pixel goes on, for its neighbours' derivatives, unless the discard may be what ends a loop.
        this.b.assign(this.isKept, this.b.bool(false));
        if (this.#loopDepth > 0) this.#exit("discard");
        break;
      default:
        if (statement.value) write(this.#result as Place, this.evaluate(statement.value));
        if (statement.kind !== tail) this.#exit(statement.kind);
    }
  }

  #if({ value, consequent, alternate }: Branch, tail: Jump | undefined): void {
    this.b.if(
      this.evaluate(value)[0],
      () => this.#statements(consequent, tail),
      () => this.#statements(alternate, tail),
    );
  }

  /** A row of branches, each taken by the lanes that match it or fall into it. */
  #switch(selector: Value, clauses: readonly Clause[], tail: Jump | undefined): void {
    const { b } = this;
    const matches = (labels: Clause["labels"]): Value =>
      labels.reduce(
        (match, label) => (label === "default" ? match : b.or(match, b.ieq(selector, label))),
        b.bool(false),
      );
    this.#block("break", () => {
      let fallsIn = b.bool(false);
      for (const { labels, body } of clauses) {
        if (!b.isReachable) return;
        const isDefault = labels.includes("default") && b.not(matches(clauses.flatMap((clause) => clause.labels)));
        const isEntered = b.or(b.or(fallsIn, matches(labels)), isDefault || b.bool(false));
        const jump = jumpOf(body);
        b.if(isEntered, () => this.#statements(body, jump === "break" || jump === tail ? jump : undefined));
        fallsIn = jump ? b.bool(false) : isEntered;
      }
    });
  }

  /** Runs the test and the step on constants, if that ends soon enough for the loop to be unrolled. */
  #countTrips({ test, step }: Loop, { whole, counter, testCost }: LoopUsage): number | undefined {
    if (!counter) return undefined;
    const most = whole.indexesArrays ? UNROLLED_WITH_INDICES : UNROLLED;
    const allowance = whole.indexesSamplers ? this.#unrollBudget + UNROLL_BUDGET : Math.min(most, this.#unrollBudget);
    const start = this.valuesOf(counter);
    if (constantBits(start[0]) === undefined) return undefined;
    let [trips, passes] = [0, constantBits(this.evaluate(test as Expression)[0])];
    for (; passes && trips * whole.cost <= allowance; trips++) {
      this.evaluate(step as Expression);
      passes = constantBits(this.evaluate(test as Expression)[0]);
    }
    write(this.places.get(counter) as Place, start);
    this.#unrollBudget -= trips * (passes === 0 ? whole.cost : testCost);
    return passes === 0 ? trips : undefined;
  }

  #iteration({ body, step }: Loop): void {
    this.#block("continue", () => this.#statements(body, "continue"));
    if (step) this.whileReachable(() => this.evaluate(step));
  }

  #loop(loop: Loop, usage: LoopUsage): void {
    const { b } = this;
    const trips = this.#countTrips(loop, usage);
    if (trips !== undefined) {
      this.#block("break", () => {
        for (let trip = 0; trip < trips; trip++) this.#iteration(loop);
      });
      return;
    }
    const { names, writes, needsQuad } = usage.whole;
    // Interpolated here, they are not interpolated again in each trip.
    for (const variable of names) if (variable.storage === "in") this.valuesOf(variable);
    const storageOf = (variable: Variable) => (this.places.get(variable) as Place).storage;
    const carried = [...writes].flatMap((variable) => storageOf(variable).registers ?? []);
    const leaveUnless = (condition: Value): void => b.if(b.not(condition), () => this.#exit("break"));
    const test = (): void => this.whileReachable(() => loop.test && leaveUnless(this.evaluate(loop.test)[0]));
    this.#loopDepth++;
    b.loop(carried, (done) =>
      this.#within("break", done, () => {
        // A discard before the loop may be what keeps out the values for which it would never end.
        if (!usage.counter && !needsQuad) leaveUnless(this.isKept.value);
        if (loop.testsFirst) test();
        this.#iteration(loop);
        if (!loop.testsFirst) test();
      }),
    );
    this.#loopDepth--;
  }
}
