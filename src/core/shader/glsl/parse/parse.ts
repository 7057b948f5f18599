// The second pass: from tokens to a syntax tree. One grammar serves both versions and every scope, and the checker
// refuses what is out of place.
import { fail } from "../language/log.ts";
import type { Version } from "../language/types.ts";
import type { Token } from "../preprocess/tokens.ts";
import { DeclarationParser, declarationOf } from "./declarations.ts";
import type { Declaration, Declarative, ExpressionSyntax, StatementSyntax } from "./syntax.ts";

class Parser extends DeclarationParser {
  declarative(): Declarative {
    const first = this.peek();
    if (this.accept("precision")) {
      const token = this.next();
      if (this.keywordOf(token) !== "precision") fail(token, "syntax error: expected lowp, mediump or highp");
      return this.#ended({ kind: "precision", token, type: this.type() });
    }
    const qualifiers = this.qualifiers();
    const isQualified = this.peek() !== first;
    const isNamed = this.isIdentifier(this.peek());
    const following = this.peek(1).text;
    if (isQualified && isNamed && following === "{") {
      const [token, members] = [this.next(), this.members()];
      const instance = this.peek().text === ";" ? undefined : this.declarator(false);
      return this.#ended({ kind: "block", token, qualifiers, members, instance });
    }
    const isRedeclaration = qualifiers.invariant && isNamed && (following === ";" || following === ",");
    if (isRedeclaration || (isQualified && this.peek().text === ";")) {
      const names = isRedeclaration ? [this.next()] : [];
      while (this.accept(",")) names.push(this.identifier());
      return this.#ended({ kind: "qualifiers", token: first, qualifiers, names });
    }
    const type = this.type();
    if (this.peek(1).text !== "(") return this.variables(qualifiers, type);
    const token = this.identifier();
    this.next();
    const parameters = this.list(() => this.parameter());
    return {
      kind: "function",
      token,
      qualifiers,
      type,
      parameters,
      body: this.accept(";") ? undefined : this.#braces(),
    };
  }

  #ended<Node>(node: Node): Node {
    this.expect(";");
    return node;
  }

  #braces(): StatementSyntax[] {
    const body: StatementSyntax[] = [];
    this.expect("{");
    while (!this.accept("}")) body.push(this.#nested());
    return body;
  }

  #nested(): StatementSyntax {
    this.enter();
    return this.leave(this.#statement());
  }

  #statement(): StatementSyntax {
    const token = this.peek();
    if (token.text === "{") return { kind: "compound", token, body: this.#braces() };
    if (this.keywordOf(token) !== "other") return this.#simple();
    if (this.accept("if")) {
      const [value, arms] = [this.#parenthesized(), [this.#nested()]];
      if (this.accept("else")) arms.push(this.#nested());
      return { kind: "if", token, value, arms };
    }
    if (this.accept("for")) {
      this.expect("(");
      const start = this.#simple();
      const test = this.#ended(this.peek().text === ";" ? undefined : this.#condition());
      return { kind: "loop", token, start, test, step: this.#until(")"), body: this.#nested() };
    }
    if (this.accept("while")) {
      this.expect("(");
      const test = this.#condition();
      this.expect(")");
      return { kind: "loop", token, start: undefined, test, step: undefined, body: this.#nested() };
    }
    if (this.accept("do")) {
      const body = this.#nested();
      this.expect("while");
      return this.#ended({ kind: "loop", token, start: undefined, test: this.#parenthesized(), step: undefined, body });
    }
    if (this.accept("switch")) return { kind: "switch", token, value: this.#parenthesized(), body: this.#braces() };
    if (this.accept("case") || this.accept("default")) {
      const value = token.text === "case" ? this.expression() : undefined;
      this.expect(":");
      return { kind: "label", token, value };
    }
    if (this.accept("return")) return { kind: "jump", token, value: this.#until(";") };
    const isJump = this.accept("break") || this.accept("continue") || this.accept("discard");
    return isJump ? this.#ended({ kind: "jump", token, value: undefined }) : this.#simple();
  }

  #simple(): StatementSyntax {
    if (this.startsDeclaration()) return this.declarative();
    return { kind: "expression", token: this.peek(), value: this.#until(";") };
  }

  /** An expression that may be left out, and the token that ends it. */
  #until(end: string): ExpressionSyntax | undefined {
    const value = this.peek().text === end ? undefined : this.expression();
    this.expect(end);
    return value;
  }

  #parenthesized(): ExpressionSyntax {
    this.expect("(");
    return this.#until(")") ?? fail(this.peek(-1), "syntax error: expected an expression");
  }

  #condition(): ExpressionSyntax | Declaration {
    if (!this.startsDeclaration()) return this.expression();
    const [qualifiers, type, declarator] = [this.qualifiers(), this.type(), this.declarator(true)];
    if (!declarator.value) this.expect("=");
    return declarationOf(qualifiers, type, [declarator]);
  }
}

export function parse(tokens: readonly Token[], version: Version): Declarative[] {
  const parser = new Parser(tokens, version);
  const declarations: Declarative[] = [];
  // The grammar of GLSL ES has no empty declaration, but a semicolon after a function is common, and browsers take it.
  while (!parser.isDone) if (!parser.accept(";")) declarations.push(parser.declarative());
  return declarations;
}
