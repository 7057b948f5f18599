// The syntax tree. Each node has a token that errors point at.
import type { Token } from "../preprocess/tokens.ts";

/** Square brackets, which may be empty. */
export interface Dimension {
  readonly token: Token;
  readonly length: ExpressionSyntax | undefined;
}

/** Its token is its operator, its name or its literal. */
export interface ExpressionSyntax {
  readonly kind:
    | "literal"
    | "name"
    | "call"
    | "field"
    | "method"
    | "index"
    | "prefix"
    | "postfix"
    | "binary"
    | "conditional";
  readonly token: Token;
  readonly operands: readonly ExpressionSyntax[];
  /** That of an array's constructor. */
  readonly dimension?: Dimension;
}

/** In the order in which they must be written. */
export const QUALIFIER_KINDS = [
  "invariant",
  "interpolation",
  "layout",
  "centroid",
  "const",
  "storage",
  "precision",
] as const;
export type QualifierKind = (typeof QUALIFIER_KINDS)[number];

export interface Qualifiers extends Partial<Record<QualifierKind, Token>> {
  readonly layoutIds: [name: Token, value: Token | undefined][];
}

export interface TypeSyntax {
  /** Its name, or the keyword of a struct without one. */
  readonly token: Token;
  /** If it defines a struct. */
  readonly members: Declaration[] | undefined;
  readonly dimension: Dimension | undefined;
}

export interface Declarator {
  readonly token: Token;
  readonly dimension: Dimension | undefined;
  readonly value: ExpressionSyntax | undefined;
}

/** Of variables, of members, or of one parameter. */
export interface Declaration {
  readonly kind: "declaration";
  readonly token: Token;
  readonly qualifiers: Qualifiers;
  readonly type: TypeSyntax;
  readonly declarators: Declarator[];
}

export interface FunctionSyntax {
  readonly kind: "function";
  readonly token: Token;
  readonly qualifiers: Qualifiers;
  readonly type: TypeSyntax;
  readonly parameters: Declaration[];
  readonly body: StatementSyntax[] | undefined;
}

export interface BlockSyntax {
  readonly kind: "block";
  readonly token: Token;
  readonly qualifiers: Qualifiers;
  readonly members: Declaration[];
  readonly instance: Declarator | undefined;
}

export interface PrecisionSyntax {
  readonly kind: "precision";
  readonly token: Token;
  readonly type: TypeSyntax;
}

/** Qualifiers without a type: `invariant a, b;` or `layout(std140) uniform;`. */
export interface Requalification {
  readonly kind: "qualifiers";
  readonly token: Token;
  readonly qualifiers: Qualifiers;
  readonly names: Token[];
}

/** Its token says which of the three it is. */
export interface LoopSyntax {
  readonly kind: "loop";
  readonly token: Token;
  readonly start: StatementSyntax | undefined;
  readonly test: ExpressionSyntax | Declaration | undefined;
  readonly step: ExpressionSyntax | undefined;
  readonly body: StatementSyntax;
}

export interface SwitchSyntax {
  readonly kind: "switch";
  readonly token: Token;
  readonly value: ExpressionSyntax;
  readonly body: StatementSyntax[];
}

export type Declarative = Declaration | FunctionSyntax | BlockSyntax | PrecisionSyntax | Requalification;

/** The token of a jump or a label says which it is. */
export type StatementSyntax =
  | Declarative
  | LoopSyntax
  | SwitchSyntax
  | { readonly kind: "compound"; readonly token: Token; readonly body: StatementSyntax[] }
  | {
      readonly kind: "expression" | "jump" | "label";
      readonly token: Token;
      readonly value: ExpressionSyntax | undefined;
    }
  | { readonly kind: "if"; readonly token: Token; readonly value: ExpressionSyntax; readonly arms: StatementSyntax[] };
