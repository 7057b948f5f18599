// What the checker knows at a point in a shader: names in scope, default precisions, and what the point lies within.
import { Builder } from "../../ir/builder.ts";
import { MAX_COST, MAX_NESTING } from "../language/limits.ts";
import { fail, type Location, ShaderError } from "../language/log.ts";
import type { Intrinsics, Stage } from "../language/program.ts";
import {
  constant,
  type Dialect,
  type Expression,
  type Operation,
  type UserFunction,
  type Variable,
} from "../language/tree.ts";
import { baseOf, INT, type Type, type Version } from "../language/types.ts";
import type { StatementSyntax } from "../parse/syntax.ts";
import { Errors } from "./errors.ts";

/** What a name stands for. That of a variable or a constant stands for the expression that reads it. */
export type Meaning =
  | Expression
  | { readonly kind: "struct"; readonly type: Type }
  /** The key is the names of the parameters' types. Structs in different scopes may share a name. */
  | { readonly kind: "functions"; readonly overloads: Map<string, UserFunction> }
  | { readonly kind: "block" };

interface Scope {
  readonly names: Map<string, Meaning>;
  /** By the name of a type. */
  precisions: ReadonlyMap<string, string>;
}

export class Context implements Dialect {
  readonly stage: Stage;
  readonly version: Version;
  readonly extensions: ReadonlySet<string>;
  readonly intrinsics: Intrinsics;
  readonly interface = new Map<string, Variable>();
  /** Each function, with where it is first called. */
  readonly functions = new Map<UserFunction, Location | undefined>();
  /** The counters of the loops around, in GLSL ES 1.00. */
  readonly loopIndices = new Set<Variable>();
  readonly errors = new Errors();
  function: UserFunction | undefined;
  hasReturn = false;
  loopDepth = 0;
  switchDepth = 0;
  variableCount = 0;
  /** The default for uniform blocks. */
  isRowMajor = false;
  readonly #scopes: Scope[];
  #nesting = 0;
  #cost = 0;

  constructor({ stage, version, extensions }: Dialect, intrinsics: Intrinsics = {}) {
    this.intrinsics = intrinsics;
    [this.stage, this.version, this.extensions] = [stage, version, extensions];
    const numbers = stage === "vertex" ? { float: "highp", int: "highp" } : { int: "mediump" };
    const precisions = new Map(Object.entries({ ...numbers, sampler2D: "lowp", samplerCube: "lowp" }));
    this.#scopes = [{ names: new Map(), precisions }];
  }

  get isGlobal(): boolean {
    return this.#scopes.length === 1;
  }

  get scope(): Scope {
    return this.#scopes[this.#scopes.length - 1];
  }

  scoped<Result>(check: () => Result): Result {
    this.#scopes.push({ names: new Map(), precisions: this.scope.precisions });
    const result = check();
    this.#scopes.pop();
    return result;
  }

  /** Notes an error in a statement or a declaration, and leaves the checker ready for the next. */
  attempt(syntax: StatementSyntax, check: () => void): void {
    if (this.errors.isFinal) return;
    const { function: within, loopDepth, switchDepth } = this;
    const [scopeCount, nesting] = [this.#scopes.length, this.#nesting];
    try {
      check();
    } catch (error) {
      if (!(error instanceof ShaderError)) throw error;
      this.errors.add(error, syntax);
      [this.function, this.loopDepth, this.switchDepth] = [within, loopDepth, switchDepth];
      [this.#scopes.length, this.#nesting] = [scopeCount, nesting];
    }
  }

  lookUp(name: string): Meaning | undefined {
    let meaning: Meaning | undefined;
    for (let depth = this.#scopes.length - 1; depth >= 0 && !meaning; depth--) {
      meaning = this.#scopes[depth].names.get(name);
    }
    return meaning;
  }

  checkName(name: Location): void {
    if (/^(gl_|_?webgl_)|__/.test(name.text)) {
      fail(name, "names that start with gl_, webgl_ or _webgl_, or have __, are reserved");
    }
  }

  declare(name: Location, meaning: Meaning): void {
    this.checkName(name);
    if (this.scope.names.has(name.text)) fail(name, "redefinition");
    this.scope.names.set(name.text, meaning);
  }

  variable(name: string, type: Type, storage: Variable["storage"], details?: Partial<Variable>): Variable {
    const isInterface = storage !== "local" && storage !== "global";
    const variable: Variable = {
      id: this.variableCount++,
      name,
      type,
      storage,
      precision: undefined,
      interpolation: "smooth",
      location: undefined,
      isReadOnly: isInterface && storage !== "out",
      isInvariant: false,
      isUsed: false,
      isWritten: false,
      isIndexed: false,
      isComputed: false,
      ...details,
    };
    if (isInterface) this.interface.set(storage === "block" ? baseOf(type).name : name, variable);
    return variable;
  }

  setPrecision(type: Type, precision: string): void {
    this.scope.precisions = new Map(this.scope.precisions).set(type.name, precision);
  }

  /** The precision that a declaration has, by its qualifier or by default. Every precision is computed as highp. */
  precisionOf(at: Location, type: Type, qualifier: Location | undefined): string | undefined {
    const { scalar, sampler, name } = baseOf(type);
    if (!sampler && (!scalar || scalar === "bool")) return qualifier && fail(qualifier, `${name} takes no precision`);
    const key = scalar === "uint" ? INT.name : (scalar ?? name);
    return qualifier?.text ?? this.scope.precisions.get(key) ?? fail(at, `no precision is specified for ${key}`);
  }

  needs300(at: Location, what: string): void {
    if (this.version === 100) fail(at, `${what} needs GLSL ES 3.00`);
  }

  /** A chain such as `a + b + c` is as deep as it is long, though the parser reads it in a loop. */
  enter(at: Location): void {
    if (++this.#nesting > MAX_NESTING) this.#giveUp(at, `the code is nested over ${MAX_NESTING} deep`);
  }

  leave(): void {
    this.#nesting--;
  }

  /** Counts work that a few tokens can cause: folding large constants, and linking large uniforms. */
  charge(at: Location, cost: number): void {
    this.#cost += cost;
    if (this.#cost > MAX_COST) this.#giveUp(at, "the shader's constants and uniforms are too large");
  }

  #giveUp(at: Location, message: string): never {
    this.errors.isFinal = true;
    fail(at, message);
  }

  /** Constants are folded by the formula that would run, so that they get the same bits. */
  operate(at: Location, operation: Operation, operands: readonly Expression[]): Expression {
    const { type, formula, cost } = operation;
    if (!operands.every((operand) => operand.kind === "constant")) {
      return { kind: "operation", type, operands, operation };
    }
    this.charge(at, cost);
    const b = new Builder();
    const values = operands.map(({ words }) => words.map((word) => b.int(word)));
    const words = formula(b, values, type).map(({ immediate }) => immediate);
    return constant(type, words);
  }
}
