// Parses expressions, by precedence climbing.
import { MAX_NESTING } from "../language/limits.ts";
import { fail } from "../language/log.ts";
import type { Version } from "../language/types.ts";
import { Cursor, PRECEDENCE, type Token } from "../preprocess/tokens.ts";
import { KEYWORDS, type Keyword } from "./keywords.ts";
import type { Dimension, ExpressionSyntax } from "./syntax.ts";

const ASSIGNMENTS = new Set(["=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "^=", "|="]);
const PREFIXES = new Set(["+", "-", "!", "~", "++", "--"]);

export class ExpressionParser extends Cursor {
  readonly #keywords: ReadonlyMap<string, Keyword>;
  #depth = 0;

  constructor(tokens: readonly Token[], version: Version) {
    super(tokens, tokens.at(-1)?.line ?? 1);
    this.#keywords = KEYWORDS[version];
  }

  protected keywordOf(token: Token): Keyword | undefined {
    const keyword = this.#keywords.get(token.text);
    return keyword === "reserved" ? fail(token, "illegal use of a reserved word") : keyword;
  }

  protected isIdentifier(token: Token): boolean {
    return (token.kind === "name" || token.kind === "final") && !this.keywordOf(token);
  }

  protected identifier(): Token {
    return this.isIdentifier(this.peek()) ? this.next() : fail(this.peek(), "syntax error: expected an identifier");
  }

  protected typeName(): Token {
    const token = this.next();
    return this.isIdentifier(token) || this.keywordOf(token) === "type" ? token : fail(token, "syntax error");
  }

  protected enter(): void {
    if (++this.#depth > MAX_NESTING) fail(this.peek(), `the code is nested over ${MAX_NESTING} deep`);
  }

  protected leave<Node>(node: Node): Node {
    this.#depth--;
    return node;
  }

  protected expression(): ExpressionSyntax {
    let left = this.assignment();
    while (this.peek().text === ",") left = { kind: "binary", token: this.next(), operands: [left, this.assignment()] };
    return left;
  }

  protected assignment(): ExpressionSyntax {
    this.enter();
    const left = this.#binary(1);
    const token = this.peek();
    if (this.accept("?")) {
      const consequent = this.expression();
      this.expect(":");
      return this.leave({ kind: "conditional", token, operands: [left, consequent, this.assignment()] });
    }
    if (!ASSIGNMENTS.has(token.text)) return this.leave(left);
    return this.leave({ kind: "binary", token: this.next(), operands: [left, this.assignment()] });
  }

  protected dimension(): Dimension | undefined {
    const token = this.accept("[");
    if (!token) return undefined;
    const length = this.peek().text === "]" ? undefined : this.expression();
    this.expect("]");
    return { token, length };
  }

  /** What stands between parentheses, after the first of them. A lone `void` is an empty list. */
  protected list<Item>(item: () => Item): Item[] {
    const items: Item[] = [];
    if (this.peek(1).text === ")") this.accept("void");
    while (!this.accept(")")) {
      if (items.length > 0 && !this.accept(",")) this.expect(")");
      items.push(item());
    }
    return items;
  }

  #binary(weakest: number): ExpressionSyntax {
    let left = this.#unary();
    for (;;) {
      const precedence = PRECEDENCE.get(this.peek().text) ?? 0;
      if (precedence < weakest) return left;
      this.enter();
      left = this.leave({ kind: "binary", token: this.next(), operands: [left, this.#binary(precedence + 1)] });
    }
  }

  #unary(): ExpressionSyntax {
    if (PREFIXES.has(this.peek().text)) {
      this.enter();
      return this.leave({ kind: "prefix", token: this.next(), operands: [this.#unary()] });
    }
    for (let base = this.#primary(); ; ) {
      const { text } = this.peek();
      if (text === "[") base = this.#index(base, this.dimension() as Dimension);
      else if (text === "++" || text === "--") base = { kind: "postfix", token: this.next(), operands: [base] };
      else if (this.accept(".")) {
        const token = this.identifier();
        base = { kind: this.accept("(") && this.expect(")") ? "method" : "field", token, operands: [base] };
      } else return base;
    }
  }

  #index(base: ExpressionSyntax, { token, length }: Dimension): ExpressionSyntax {
    return { kind: "index", token, operands: [base, length ?? fail(token, "syntax error: expected an index")] };
  }

  #primary(): ExpressionSyntax {
    const { kind, text } = this.peek();
    if (kind === "number" || text === "true" || text === "false") {
      return { kind: "literal", token: this.next(), operands: [] };
    }
    if (this.accept("(")) {
      const inner = this.expression();
      this.expect(")");
      return inner;
    }
    const token = this.typeName();
    const dimension = this.dimension();
    if (this.accept("(")) return { kind: "call", token, operands: this.list(() => this.assignment()), dimension };
    const name: ExpressionSyntax = { kind: "name", token, operands: [] };
    return dimension ? this.#index(name, dimension) : name;
  }
}
