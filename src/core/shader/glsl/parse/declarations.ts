// Parses types, qualifiers and lists of declarators.
import { fail } from "../language/log.ts";
import type { Token } from "../preprocess/tokens.ts";
import { ExpressionParser } from "./expressions.ts";
import {
  type Declaration,
  type Declarator,
  QUALIFIER_KINDS,
  type QualifierKind,
  type Qualifiers,
  type TypeSyntax,
} from "./syntax.ts";

export class DeclarationParser extends ExpressionParser {
  /** A type is told from an expression by what follows it, so the parser needs no table of names. */
  protected startsDeclaration(): boolean {
    const token = this.peek();
    const keyword = this.keywordOf(token);
    if (keyword === "other") return token.text === "struct" || token.text === "precision";
    if (keyword && keyword !== "type") return true;
    if (!keyword && !this.isIdentifier(token)) return false;
    let ahead = 1;
    for (let depth = 0; (depth > 0 || this.peek(ahead).text === "[") && this.peek(ahead).kind !== "end"; ahead++) {
      const { text } = this.peek(ahead);
      depth += Number(text === "[") - Number(text === "]");
    }
    return keyword ? this.peek(ahead).text !== "(" : this.isIdentifier(this.peek(ahead));
  }

  protected qualifiers(): Qualifiers {
    const qualifiers: Qualifiers = { layoutIds: [] };
    for (let last = -1; ; ) {
      const rank = QUALIFIER_KINDS.indexOf(this.keywordOf(this.peek()) as QualifierKind);
      if (rank < 0) return qualifiers;
      const token = this.next();
      if (rank <= last) fail(token, "the qualifier is repeated or out of order");
      last = rank;
      qualifiers[QUALIFIER_KINDS[rank]] = token;
      if (token.text !== "layout") continue;
      this.expect("(");
      do qualifiers.layoutIds.push([this.identifier(), this.accept("=") && this.next()]);
      while (this.accept(","));
      this.expect(")");
    }
  }

  protected type(): TypeSyntax {
    const keyword = this.accept("struct");
    if (!keyword) return { token: this.typeName(), members: undefined, dimension: this.dimension() };
    const token = this.peek().text === "{" ? keyword : this.identifier();
    return { token, members: this.members(), dimension: this.dimension() };
  }

  protected members(): Declaration[] {
    const members: Declaration[] = [];
    this.expect("{");
    do {
      const qualifiers = this.qualifiers();
      if (this.peek().text === "struct") fail(this.peek(), "a struct cannot be defined within another, or in a block");
      const type = this.type();
      const declarators = [this.declarator(false)];
      while (this.accept(",")) declarators.push(this.declarator(false));
      this.expect(";");
      members.push(declarationOf(qualifiers, type, declarators));
    } while (!this.accept("}"));
    return members;
  }

  protected declarator(takesValue: boolean): Declarator {
    const [token, dimension] = [this.identifier(), this.dimension()];
    return { token, dimension, value: takesValue && this.accept("=") ? this.assignment() : undefined };
  }

  /** The rest of a declaration of variables. The first name may be left out, as after a struct's definition. */
  protected variables(qualifiers: Qualifiers, type: TypeSyntax): Declaration {
    const { text } = this.peek();
    const declarators = text === ";" || text === "," ? [] : [this.declarator(true)];
    while (this.accept(",")) declarators.push(this.declarator(true));
    this.expect(";");
    return declarationOf(qualifiers, type, declarators);
  }

  /** One without a name has a declarator all the same, whose token is empty. */
  protected parameter(): Declaration {
    const [qualifiers, type] = [this.qualifiers(), this.type()];
    const token: Token = { ...type.token, text: "" };
    const unnamed = { token, dimension: undefined, value: undefined };
    return declarationOf(qualifiers, type, [this.isIdentifier(this.peek()) ? this.declarator(false) : unnamed]);
  }
}

export function declarationOf(qualifiers: Qualifiers, type: TypeSyntax, declarators: Declarator[]): Declaration {
  return { kind: "declaration", token: type.token, qualifiers, type, declarators };
}
