// Splits source into lines and tokens. Most lines of a large shader are skipped by #if, and never become tokens.
import { fail, type Location } from "../language/log.ts";

export interface Token extends Location {
  /** A "final" name was met within its own macro, and is never expanded. */
  readonly kind: "name" | "final" | "number" | "symbol" | "end";
  /** Whether white space comes before it. */
  readonly isSpaced: boolean;
}

/** Stands for a line break within a comment or after a backslash, which counts as a line but ends no directive. */
const SOFT_BREAK = "\r";

const CONTINUATION = /(?:\\\n[^\s\\]*)+/g;
const COMMENT = /\/\/[^\n]*|\/\*.*?(?:\*\/|$)/gs;
const TOKEN =
  /[A-Za-z_]\w*|[ \t\v\f]+|0[xX]\w*|\.?\d[\w.]*(?:(?<=[eE])[+-]\w*)?|<<=?|>>=?|([-+&|^])\1|[-+*/%<>=!&|^]=|./gs;

function softBreaksFor(text: string): string {
  return text.replace(/[^\n\r]+/g, "").replaceAll("\n", SOFT_BREAK);
}

/** The lines of a source, with continued lines joined and each comment turned into a space. */
export function splitLines(source: string): string[] {
  const text = source
    .replace(/^\ufeff/, "")
    .replace(/\r\n?/g, "\n")
    .replace(CONTINUATION, (run) => run.replaceAll("\\\n", "") + softBreaksFor(run));
  const blank = (comment: string, index: number): string => {
    if (comment[1] === "*" && !comment.slice(2).endsWith("*/")) {
      fail({ line: 1 + softBreaksFor(text.slice(0, index)).length, text: "/*" }, "the comment never ends");
    }
    return ` ${softBreaksFor(comment)}`;
  };
  return text.replace(COMMENT, blank).split("\n");
}

/** How many lines of the source one of `splitLines` came from. */
export function heightOf(text: string): number {
  return text.includes(SOFT_BREAK) ? text.split(SOFT_BREAK).length : 1;
}

function kindOf(text: string): Token["kind"] {
  const [first] = text;
  if ((first >= "a" && first <= "z") || (first >= "A" && first <= "Z") || first === "_") return "name";
  return (first >= "0" && first <= "9") || (first === "." && text.length > 1) ? "number" : "symbol";
}

/** Appends the tokens of a line. A character that GLSL lacks becomes a symbol, which the parser refuses. */
export function tokenize(source: string, line: number, tokens: Token[] = []): Token[] {
  let isSpaced = true;
  for (const text of source.match(TOKEN) ?? []) {
    const code = text.charCodeAt(0);
    const isSpace = code === 32 || (code >= 9 && code <= 13);
    if (!isSpace) tokens.push({ kind: kindOf(text), text, line, isSpaced });
    else if (text === SOFT_BREAK) line++;
    isSpaced = isSpace;
  }
  return tokens;
}

/** The value of a decimal, octal or hexadecimal integer, with or without a `u`. */
export function integerOf({ text }: Location): number | undefined {
  if (/^[1-9]\d*[uU]?$/.test(text)) return Number.parseInt(text, 10);
  if (/^0[0-7]*[uU]?$/.test(text)) return Number.parseInt(text, 8);
  return /^0x[\da-f]+u?$/i.test(text) ? Number.parseInt(text, 16) : undefined;
}

/** How tightly each binary operator binds, in #if and in the language. */
export const PRECEDENCE = new Map(
  ["||", "^^", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"].flatMap((operators, level) =>
    operators.split(" ").map((operator): [string, number] => [operator, level + 1]),
  ),
);

/** Reads through tokens. Past the last, it gives one of the kind "end". */
export class Cursor {
  protected position = 0;
  readonly #tokens: readonly Token[];
  readonly #end: Token;

  constructor(tokens: readonly Token[], lastLine: number) {
    this.#tokens = tokens;
    this.#end = { kind: "end", text: "", line: lastLine, isSpaced: true };
  }

  peek(ahead = 0): Token {
    const position = this.position + ahead;
    return position < this.#tokens.length ? this.#tokens[position] : this.#end;
  }

  get isDone(): boolean {
    return this.position >= this.#tokens.length;
  }

  next(): Token {
    const token = this.peek();
    this.position++;
    return token;
  }

  accept(text: string): Token | undefined {
    return this.peek().text === text ? this.next() : undefined;
  }

  expect(text: string): Token {
    return this.accept(text) ?? fail(this.peek(), `syntax error: expected '${text}'`);
  }

  expectName(): Token {
    return this.peek().kind === "name" ? this.next() : fail(this.peek(), "syntax error: expected a name");
  }

  expectEnd(): void {
    if (!this.isDone) fail(this.peek(), "unexpected token after the directive");
  }

  rest(): Token[] {
    return this.#tokens.slice(this.position);
  }
}
