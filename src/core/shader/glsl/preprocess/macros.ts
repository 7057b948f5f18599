// Defines and expands macros, by the rules of C++ without `#` and `##`.
import { MAX_NESTING, MAX_TOKENS } from "../language/limits.ts";
import { fail, type Location } from "../language/log.ts";
import type { Cursor, Token } from "./tokens.ts";

interface Macro {
  readonly kind: "macro";
  /** The position of each. None if it takes no parentheses. */
  readonly parameters: ReadonlyMap<string, number> | undefined;
  readonly body: readonly Token[];
  readonly isPredefined: boolean;
  isExpanding: boolean;
}

/** What is left to read, last first. A macro marks the end of its own expansion. */
type Input = (Token | Macro)[];

function numberAt(line: number, value: number): Token {
  return { kind: "number", text: String(value), line, isSpaced: true };
}

function spellingOf({ parameters, body }: Macro): string {
  const texts = body.map(({ text, isSpaced }, index) => (isSpaced && index > 0 ? ` ${text}` : text));
  return `${parameters ? `(${[...parameters.keys()]})` : ""} ${texts.join("")}`;
}

function take(input: Input): Token | undefined {
  for (let item = input.pop(); item; item = input.pop()) {
    if (item.kind !== "macro") return item;
    item.isExpanding = false;
  }
  return undefined;
}

function takeParenthesis(input: Input): boolean {
  const token = take(input);
  if (token && token.text !== "(") input.push(token);
  return token?.text === "(";
}

export class Macros {
  readonly #macros = new Map<string, Macro>();
  #tokenCount = 0;

  has(name: string): boolean {
    return this.#macros.has(name);
  }

  predefine(name: string, value: number): void {
    const body = [numberAt(0, value)];
    this.#macros.set(name, { kind: "macro", parameters: undefined, body, isPredefined: true, isExpanding: false });
  }

  define(cursor: Cursor): void {
    const name = this.#changeableName(cursor);
    if (name.text.startsWith("GL_") || name.text === "defined") fail(name, "the macro name is reserved");
    let parameters: Map<string, number> | undefined;
    if (!cursor.peek().isSpaced && cursor.accept("(")) {
      parameters = new Map();
      while (!cursor.accept(")")) {
        if (parameters.size > 0) cursor.expect(",");
        const parameter = cursor.expectName();
        if (parameters.has(parameter.text)) fail(parameter, "duplicate macro parameter");
        parameters.set(parameter.text, parameters.size);
      }
    }
    const macro: Macro = { kind: "macro", parameters, body: cursor.rest(), isPredefined: false, isExpanding: false };
    const earlier = this.#macros.get(name.text);
    if (earlier && spellingOf(earlier) !== spellingOf(macro)) fail(name, "macro redefined");
    this.#macros.set(name.text, macro);
  }

  undefine(cursor: Cursor): void {
    this.#macros.delete(this.#changeableName(cursor).text);
    cursor.expectEnd();
  }

  #changeableName(cursor: Cursor): Token {
    const name = cursor.expectName();
    if (this.#macros.get(name.text)?.isPredefined) fail(name, "a predefined macro cannot be changed");
    return name;
  }

  count(tokens: number, at: Location): void {
    this.#tokenCount += tokens;
    if (this.#tokenCount > MAX_TOKENS) fail(at, `the shader has over ${MAX_TOKENS} tokens, with its macros expanded`);
  }

  /** Expands the rest of an #if. `defined` is settled first, so it is no operator where a macro expands to it. */
  expandCondition(cursor: Cursor): Token[] {
    const tokens: Token[] = [];
    while (!cursor.isDone) {
      const token = cursor.next();
      const hasParentheses = token.text === "defined" && cursor.accept("(");
      tokens.push(token.text === "defined" ? numberAt(token.line, Number(this.has(cursor.expectName().text))) : token);
      if (hasParentheses) cursor.expect(")");
    }
    return this.expand(tokens, []);
  }

  /** Appends to `output`. */
  expand(tokens: readonly Token[], output: Token[], depth = 0): Token[] {
    const input: Input = tokens.toReversed();
    for (let token = take(input); token; token = take(input)) {
      const macro = token.kind === "name" ? this.#macros.get(token.text) : undefined;
      if (!macro) output.push(token);
      else if (macro.isExpanding) output.push({ ...token, kind: "final" });
      else if (token.text === "__LINE__") output.push(numberAt(token.line, token.line));
      else if (macro.parameters && !takeParenthesis(input)) output.push(token);
      else this.#substitute(token, macro, input, depth);
    }
    return output;
  }

  #substitute(name: Token, macro: Macro, input: Input, depth: number): void {
    if (depth > MAX_NESTING) fail(name, `macros are nested over ${MAX_NESTING} deep`);
    const { parameters, body } = macro;
    const [raw, { line }] = parameters ? this.#takeArguments(name, parameters.size, input) : [[], name];
    const expanded = raw.map((argument) => this.expand(argument, [], depth + 1));
    macro.isExpanding = true;
    input.push(macro);
    for (let index = body.length - 1; index >= 0; index--) {
      const { kind, text, isSpaced } = body[index];
      const position = parameters?.get(text);
      const tokens = position === undefined ? [{ kind, text, line, isSpaced }] : expanded[position];
      this.count(tokens.length || 1, name);
      for (let last = tokens.length - 1; last >= 0; last--) input.push(tokens[last]);
    }
  }

  /** Also gives the closing parenthesis, on whose line the macro's body stands. */
  #takeArguments(name: Token, count: number, input: Input): [Token[][], Token] {
    const list: Token[][] = [[]];
    let token: Token;
    for (let depth = 0; ; ) {
      token = take(input) ?? fail(name, "the macro's arguments never end");
      this.count(1, name);
      if (token.text === "(") depth++;
      else if (token.text === ")" && depth-- === 0) break;
      if (token.text === "," && depth === 0) list.push([]);
      // The expansion that the token is from may end before the arguments do.
      else list[list.length - 1].push(this.#macros.get(token.text)?.isExpanding ? { ...token, kind: "final" } : token);
    }
    if (count === 0 && list.length === 1 && list[0].length === 0) list.pop();
    if (list.length !== count) fail(name, `the macro takes ${count} arguments, not ${list.length}`);
    return [list, token];
  }
}
