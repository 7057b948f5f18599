// Turns divergent control flow into masks, so that only branches that all lanes share are left.
//
// Instructions have no side effects, so dead lanes simply compute along. A mask guards only the moves into phis, and
// scatters. Code is skipped when no lane is live. Phis start at 0, so that what a dead lane holds, which a derivative
// may read, never depends on which other pixels were in flight.
import type { Divergent } from "./divergence.ts";
import {
  type Block,
  type Branch,
  costOf,
  createValue,
  type Routine,
  type Statement,
  type Value,
  type ValueDetails,
  walk,
} from "./nodes.ts";
import type { Op } from "./ops.ts";

/** A stretch of code that runs under one mask. When no lane is left, it goes to the end of `block`. */
interface Region {
  mask: Value;
  block: Block;
}

/** An arm that costs less than this is run without asking whether any lane takes it. */
const LEAST_TO_SKIP = 16;

/** Whether an exit within the statement leads out of it. */
function escapes(statement: Statement): boolean {
  const within = new Set<Statement>();
  let isEscaped = false;
  walk([statement], (inner) => {
    if (inner.kind === "block") within.add(inner);
    else if (inner.kind === "exit" && !within.has(inner.block)) isEscaped = true;
  });
  return isEscaped;
}

function isWorthSkipping(body: Statement[]): boolean {
  return (
    body.some(({ kind }) => kind !== "value" && kind !== "move" && kind !== "exit") || costOf(body) >= LEAST_TO_SKIP
  );
}

class Predicator {
  readonly #routine: Routine;
  readonly #divergent: Divergent;
  readonly #none: Value;
  readonly #all: Value;
  /** The phis that are moved to under a mask. */
  readonly #masked = new Set<Value>();
  /** For a block that some lanes skip the end of: the lanes that wait there. */
  readonly #waiting = new Map<Block, Value>();
  #out: Statement[] = [];

  constructor(routine: Routine, divergent: Divergent) {
    this.#routine = routine;
    this.#divergent = divergent;
    this.#none = this.#create("constant", [], { isInvariant: true });
    this.#all = this.#create("constant", [], { isInvariant: true, immediate: -1 });
  }

  rewrite(body: Statement[], region: Region | undefined): Statement[] {
    const outer = this.#out;
    const out: Statement[] = [];
    this.#out = out;
    for (const statement of body) this.#statement(statement, region);
    this.#out = outer;
    return out;
  }

  #statement(statement: Statement, region: Region | undefined): void {
    const isDivergent = this.#divergent.has(statement);
    if (statement.kind === "if" && isDivergent) {
      this.#branch(statement, region);
    } else if (statement.kind === "block" && isDivergent) {
      this.#block(statement, region);
    } else if (statement.kind === "exit" && region && this.#divergent.has(statement.block)) {
      const waiting = this.#waiting.get(statement.block);
      if (waiting) this.#move(waiting, this.#emit("or", waiting, region.mask));
      this.#move(region.mask, this.#none);
      this.#out.push({ kind: "exit", block: region.block });
    } else {
      this.#rewriteWithin(statement, region);
      this.#out.push(statement);
    }
  }

  #rewriteWithin(statement: Statement, region: Region | undefined): void {
    if (statement.kind === "if") {
      statement.consequent = this.rewrite(statement.consequent, region);
      statement.alternate = this.rewrite(statement.alternate, region);
    } else if (statement.kind === "block" || statement.kind === "loop") {
      statement.body = this.rewrite(statement.body, region);
    } else if (region && statement.kind === "move") {
      for (const pair of statement.pairs) {
        if (this.#masked.has(pair[0])) pair[1] = this.#emit("select", region.mask, pair[1], pair[0]);
      }
    } else if (region && statement.kind === "value" && statement.op === "scatter") {
      const [pointer, bytes, value] = statement.operands;
      statement.operands = [
        pointer,
        bytes,
        this.#emit("select", region.mask, value, this.#emit("gather", pointer, bytes)),
      ];
    }
  }

  #branch(branch: Branch, region: Region | undefined): void {
    const { condition, consequent, phis } = branch;
    const isEscaped = escapes(branch);
    const endsInExit = consequent.at(-1)?.kind === "exit";
    // An `else` that only keeps the old values need not run: the phis start at those.
    const keeps =
      branch.alternate.length === 1 && branch.alternate[0].kind === "move" ? branch.alternate[0] : undefined;
    const alternate = keeps ? [] : branch.alternate;
    const taken = this.#register(region ? this.#within(region.mask, condition, true) : condition);
    const needsRest = isEscaped || alternate.length > 0;
    const rest = needsRest ? this.#register(this.#within(region?.mask ?? this.#all, condition, false)) : undefined;
    if (keeps) this.#out.push(keeps);
    this.#beginPhis(phis, !keeps);
    this.#arm(consequent, taken);
    if (rest) this.#arm(alternate, rest);
    if (isEscaped && rest && region) this.#goOnWith(endsInExit ? rest : this.#emit("or", taken, rest), region);
  }

  /** The lanes of `mask` in which the condition holds, or those in which it does not. */
  #within(mask: Value, condition: Value, holds: boolean): Value {
    if (condition.op === "not") return this.#within(mask, condition.operands[0], !holds);
    return this.#emit(holds ? "and" : "andNot", mask, condition);
  }

  #arm(body: Statement[], mask: Value): void {
    if (body.length === 0) return;
    const block: Block = { kind: "block", body: [], phis: [] };
    const isSkipped = isWorthSkipping(body);
    block.body = this.rewrite(body, { mask, block });
    if (isSkipped) this.#out.push(this.#ifAny(mask, [block], []));
    else this.#out.push(block);
  }

  #block(block: Block, region: Region | undefined): void {
    const mask = this.#register(region?.mask ?? this.#all);
    const waiting = escapes(block) ? this.#register(this.#none) : undefined;
    if (waiting) this.#waiting.set(block, waiting);
    this.#beginPhis(block.phis, true);
    block.body = this.rewrite(block.body, { mask, block });
    this.#out.push(block);
    if (waiting && region) this.#goOnWith(this.#emit("or", waiting, mask), region);
  }

  #beginPhis(phis: Value[], clears: boolean): void {
    for (const phi of phis) this.#masked.add(phi);
    if (clears && phis.length > 0) this.#out.push({ kind: "move", pairs: phis.map((phi) => [phi, this.#none]) });
  }

  #goOnWith(lanes: Value, { mask, block }: Region): void {
    this.#move(mask, lanes);
    this.#out.push(this.#ifAny(mask, [], [{ kind: "exit", block }]));
  }

  #ifAny(mask: Value, consequent: Statement[], alternate: Statement[]): Branch {
    const condition = this.#emit("any", mask);
    this.#divergent.delete(condition);
    return { kind: "if", condition, consequent, alternate, phis: [] };
  }

  #register(initial: Value): Value {
    const register = this.#create("phi", []);
    this.#divergent.add(register);
    this.#move(register, initial);
    return register;
  }

  #move(register: Value, source: Value): void {
    this.#out.push({ kind: "move", pairs: [[register, source]] });
  }

  #emit(op: Op, ...operands: Value[]): Value {
    const value = this.#create(op, operands);
    this.#divergent.add(value);
    this.#out.push(value);
    return value;
  }

  #create(op: Op, operands: Value[], details?: ValueDetails): Value {
    return createValue(this.#routine.valueCount++, op, operands, details);
  }
}

/** Adds the masks that it makes to `divergent`. */
export function predicate(routine: Routine, divergent: Divergent): void {
  routine.body = new Predicator(routine, divergent).rewrite(routine.body, undefined);
}
