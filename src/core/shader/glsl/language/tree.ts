// A checked shader. Names are resolved, constants are folded, and each operator or built-in function has become the
// formula that builds it.
import type { Builder } from "../../ir/builder.ts";
import type { Textures, Varying } from "../../ir/environment.ts";
import type { Value } from "../../ir/nodes.ts";
import type { Location } from "./log.ts";
import type { Stage } from "./program.ts";
import type { Type, Version } from "./types.ts";

/** What decides the names that a shader may use. */
export interface Dialect {
  readonly stage: Stage;
  readonly version: Version;
  /** Those that the shader has turned on, by their GLSL names. */
  readonly extensions: ReadonlySet<string>;
}

export interface Variable {
  /** They are numbered in the order of their declarations. */
  readonly id: number;
  /** That of a uniform block without an instance name is empty. */
  readonly name: string;
  readonly type: Type;
  /** A parameter is local. Attributes and varyings are "in" or "out". */
  readonly storage: "local" | "global" | "in" | "out" | "uniform" | "block";
  readonly precision: string | undefined;
  readonly interpolation: Varying["interpolation"];
  readonly location: number | undefined;
  readonly isReadOnly: boolean;
  isInvariant: boolean;
  /** These four say what any code does with it, whether or not that code can run. */
  isUsed: boolean;
  /** Other than by its initializer. */
  isWritten: boolean;
  /** An array within it has an index that is not a constant. */
  isIndexed: boolean;
  /** It is given something other than constants at constant indices. */
  isComputed: boolean;
}

/** From the scalars of each operand to those of a result of the type. */
export type Formula = (b: Builder, operands: Value[][], type: Type) => Value[];

/** The sampler is the first operand, too. */
export type TextureFormula = (b: Builder, textures: Textures, sampler: number, operands: Value[][]) => Value[];

export interface Operation {
  readonly type: Type;
  readonly formula: Formula;
  /** At least the number of instructions that it builds. */
  readonly cost: number;
  readonly needsQuad?: boolean;
}

export type Expression = { readonly type: Type; readonly operands: readonly Expression[] } & (
  | { readonly kind: "constant"; readonly words: readonly number[] }
  | { readonly kind: "variable"; readonly variable: Variable }
  /** A field, or an element at a constant index. */
  | { readonly kind: "member"; readonly offset: number }
  | { readonly kind: "swizzle"; readonly components: readonly number[] }
  | { readonly kind: "index" }
  | { readonly kind: "operation"; readonly operation: Operation }
  | { readonly kind: "texture"; readonly formula: TextureFormula; readonly needsQuad: boolean }
  | { readonly kind: "call"; readonly callee: UserFunction }
  /** It has an operation if it is compound. `+=`, `-=`, `++` and `--` add. */
  | { readonly kind: "assign"; readonly operation?: Operation; readonly adds?: boolean; readonly isPostfix?: boolean }
  /** Also `&&` and `||`. */
  | { readonly kind: "conditional" }
  | { readonly kind: "sequence" }
);

export interface Loop {
  readonly kind: "loop";
  readonly test: Expression | undefined;
  readonly step: Expression | undefined;
  readonly body: Statement[];
  readonly testsFirst: boolean;
  /** Local variables from this id on are declared within it. */
  readonly firstVariable: number;
}

/** The statements that follow one or more labels. */
export interface Clause {
  readonly labels: (number | "default")[];
  body: Statement[];
}

export type Jump = "break" | "continue" | "return" | "discard";

/** Braces leave no trace: they only scope names. */
export type Statement =
  | { readonly kind: "expression"; readonly value: Expression }
  | { readonly kind: "declare"; readonly variable: Variable; readonly value: Expression | undefined }
  | {
      readonly kind: "if";
      readonly value: Expression;
      readonly consequent: Statement[];
      readonly alternate: Statement[];
    }
  | { readonly kind: "switch"; readonly value: Expression; readonly clauses: Clause[] }
  | { readonly kind: Jump; readonly value: Expression | undefined }
  | Loop;

export interface Parameter {
  readonly variable: Variable;
  readonly direction: "in" | "out" | "inout";
}

export interface UserFunction {
  readonly name: Location;
  readonly returns: Type;
  parameters: readonly Parameter[];
  /** None while it has only a prototype. */
  body: Statement[] | undefined;
  readonly callees: Set<UserFunction>;
}

export interface CheckedShader extends Dialect {
  /** Its inputs, outputs, uniforms and blocks, with the built-in ones, by name. */
  readonly interface: ReadonlyMap<string, Variable>;
  /** Declares its global variables and its outputs. */
  readonly prologue: Statement[];
  readonly main: UserFunction;
}

export function isAccess({ kind }: Expression): boolean {
  return kind === "member" || kind === "swizzle" || kind === "index";
}

/** The variable that an expression is a part of, if any. */
export function rootOf(expression: Expression): Variable | undefined {
  while (isAccess(expression)) expression = expression.operands[0];
  return expression.kind === "variable" ? expression.variable : undefined;
}

export function constant(type: Type, words: readonly number[]): Expression {
  return { kind: "constant", type, operands: [], words };
}

export function reference(variable: Variable): Expression {
  return { kind: "variable", type: variable.type, operands: [], variable };
}

export function assignment(target: Expression, value: Expression): Expression {
  return { kind: "assign", type: target.type, operands: [target, value] };
}
