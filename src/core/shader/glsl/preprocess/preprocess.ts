// The first pass: from source to tokens, with directives obeyed and macros expanded.
import { MAX_SOURCE_LENGTH } from "../language/limits.ts";
import { fail, type Location, logLine } from "../language/log.ts";
import type { CompileOptions, Stage } from "../language/program.ts";
import type { Version } from "../language/types.ts";
import { evaluate } from "./condition.ts";
import { Macros } from "./macros.ts";
import { Cursor, heightOf, splitLines, type Token, tokenize } from "./tokens.ts";

export interface Preprocessed {
  readonly tokens: Token[];
  version: Version;
  /** Those that the shader has turned on, by their GLSL names. */
  readonly extensions: Set<string>;
  isAllInvariant: boolean;
  warnings: string;
}

/** Each extension of the language, the WebGL extension that offers it, and the last version that has it. */
const EXTENSIONS: [string, string, Version][] = [
  ["GL_OES_standard_derivatives", "OES_standard_derivatives", 100],
  ["GL_EXT_frag_depth", "EXT_frag_depth", 100],
  ["GL_EXT_shader_texture_lod", "EXT_shader_texture_lod", 100],
  ["GL_EXT_draw_buffers", "WEBGL_draw_buffers", 100],
  ["GL_ANGLE_multi_draw", "WEBGL_multi_draw", 300],
];

const DIRECTIVE = /^[ \t\v\f\r]*#[ \t\v\f\r]*(\w*)/;
const CONDITIONALS = new Set(["if", "ifdef", "ifndef", "elif", "else", "endif"]);

interface Conditional {
  readonly start: Location;
  /** Whether the lines in hand are compiled, and whether no later branch can be. */
  isActive: boolean;
  isSettled: boolean;
  hasElse: boolean;
}

class Preprocessor {
  readonly #result: Preprocessed = {
    tokens: [],
    version: 100,
    extensions: new Set(),
    isAllInvariant: false,
    warnings: "",
  };
  readonly #macros = new Macros();
  readonly #conditionals: Conditional[] = [];
  readonly #stage: Stage;
  readonly #options: CompileOptions;
  #offered: string[] = [];
  /** Code that is not expanded yet. The arguments of a macro may span lines, and conditionals too. */
  #pending: Token[] = [];
  #nextLine = 1;

  constructor(stage: Stage, options: CompileOptions) {
    this.#stage = stage;
    this.#options = options;
  }

  run(lines: string[]): Preprocessed {
    const first = lines.findIndex((text) => /\S/.test(text));
    for (let index = 0; index < lines.length; index++) {
      const [text, line] = [lines[index], this.#nextLine];
      this.#nextLine += heightOf(text);
      const name = DIRECTIVE.exec(text)?.[1];
      if (index === first) {
        if (name === "version") this.#version(this.#read(text, line));
        this.#predefine();
        if (name === "version") continue;
      }
      if (name !== undefined && CONDITIONALS.has(name)) this.#conditional({ text: name, line }, text);
      else if (this.#conditionals.at(-1)?.isActive === false) continue;
      else if (name === undefined) this.#tokenize(text, line, this.#pending);
      else this.#directive(this.#read(text, line));
    }
    for (const { start } of this.#conditionals) fail(start, "#endif is missing");
    this.#flush();
    return this.#result;
  }

  #tokenize(text: string, line: number, tokens: Token[]): Token[] {
    const before = tokens.length;
    tokenize(text, line, tokens);
    this.#macros.count(tokens.length - before, { line, text: "" });
    const longest = this.#options.webgl === 1 ? 256 : 1024;
    const long = text.length > longest && tokens.slice(before).find((token) => token.text.length > longest);
    if (long) fail(long, `the token has over ${longest} characters`);
    return tokens;
  }

  /** The tokens after a directive's `#`. */
  #read(text: string, line: number): Cursor {
    const cursor = new Cursor(this.#tokenize(text, line, []), line);
    cursor.next();
    return cursor;
  }

  #flush(): void {
    this.#macros.expand(this.#pending, this.#result.tokens);
    this.#pending = [];
  }

  #version(cursor: Cursor): void {
    cursor.next();
    const number = cursor.next();
    if (number.text === "300" && this.#options.webgl === 2) {
      cursor.expect("es");
      if (number.line > 1) fail(number, "#version must be on the first line of the shader");
      this.#result.version = 300;
    } else if (number.text !== "100") fail(number, `WebGL ${this.#options.webgl} does not support this version`);
    cursor.expectEnd();
  }

  #predefine(): void {
    const { version } = this.#result;
    const offered = EXTENSIONS.filter(([, webgl, last]) => version <= last && this.#options.extensions.has(webgl));
    this.#offered = offered.map(([name]) => name);
    for (const name of ["GL_ES", "GL_FRAGMENT_PRECISION_HIGH", ...this.#offered]) this.#macros.predefine(name, 1);
    for (const name of ["__LINE__", "__FILE__"]) this.#macros.predefine(name, 0);
    this.#macros.predefine("__VERSION__", version);
  }

  #conditional(directive: Location, text: string): void {
    const conditionals = this.#conditionals;
    if (directive.text.startsWith("if")) {
      const isSettled = conditionals.at(-1)?.isActive === false;
      conditionals.push({ start: directive, isActive: false, isSettled, hasElse: false });
    }
    const conditional = conditionals.at(-1) ?? fail(directive, "there is no #if before it");
    const isWithinSkipped = conditionals.at(-2)?.isActive === false;
    if (conditional.hasElse && directive.text !== "endif" && !isWithinSkipped) fail(directive, "it comes after #else");
    const isBare = directive.text === "else" || directive.text === "endif";
    const isRead = isBare ? !isWithinSkipped : !conditional.isSettled;
    conditional.isActive = isRead && this.#holds(this.#read(text, directive.line)) && !conditional.isSettled;
    conditional.isSettled ||= conditional.isActive;
    conditional.hasElse ||= directive.text === "else";
    if (directive.text === "endif") conditionals.pop();
  }

  #holds(cursor: Cursor): boolean {
    const { text, line } = cursor.next();
    let holds = true;
    if (text === "if" || text === "elif") {
      cursor = new Cursor(this.#macros.expandCondition(cursor), line);
      holds = evaluate(cursor) !== 0;
    } else if (text.endsWith("def")) holds = this.#macros.has(cursor.expectName().text) === (text === "ifdef");
    cursor.expectEnd();
    return holds;
  }

  #directive(cursor: Cursor): void {
    const directive = cursor.next();
    const spell = (): string[] => cursor.rest().map(({ text }) => text);
    this.#flush();
    switch (directive.text) {
      case "":
        break;
      case "define":
        this.#macros.define(cursor);
        break;
      case "undef":
        this.#macros.undefine(cursor);
        break;
      case "extension":
        this.#extension(cursor);
        break;
      case "line":
        this.#line(new Cursor(this.#macros.expand(cursor.rest(), []), directive.line));
        break;
      case "pragma":
        if (spell().join(" ") === "STDGL invariant ( all )") this.#makeAllInvariant(directive);
        break;
      case "error":
        fail(directive, spell().join(" "));
        break;
      default:
        fail(directive, directive.text === "version" ? "#version must come before anything else" : "unknown directive");
    }
  }

  #line(cursor: Cursor): void {
    this.#nextLine = evaluate(cursor);
    if (!cursor.isDone) this.#macros.predefine("__FILE__", evaluate(cursor));
    cursor.expectEnd();
  }

  #makeAllInvariant(directive: Token): void {
    if (this.#stage === "fragment" && this.#result.version === 300) {
      fail(directive, "invariant(all) needs a vertex shader");
    }
    this.#result.isAllInvariant = true;
  }

  #extension(cursor: Cursor): void {
    const name = cursor.expectName();
    cursor.expect(":");
    const behavior = cursor.next();
    cursor.expectEnd();
    if (!/^(require|enable|warn|disable)$/.test(behavior.text)) fail(behavior, "unknown extension behavior");
    const { tokens, version, extensions } = this.#result;
    const isLate = tokens.length > 0;
    if (isLate && version === 300) fail(name, "#extension must come before any code");
    const isAll = name.text === "all";
    if (isAll && /require|enable/.test(behavior.text)) fail(behavior, "'all' takes only 'warn' or 'disable'");
    if (!isAll && !this.#offered.includes(name.text)) {
      const message = "the extension is not supported, or getExtension has not enabled it";
      if (behavior.text === "require") fail(name, message);
      this.#result.warnings += logLine("WARNING", name, message);
      return;
    }
    // Code above may have used the extension, so a late "disable" leaves it on.
    for (const extension of isAll ? this.#offered : [name.text]) {
      if (behavior.text !== "disable") extensions.add(extension);
      else if (!isLate) extensions.delete(extension);
    }
  }
}

export function preprocess(stage: Stage, source: string, options: CompileOptions): Preprocessed {
  if (source.length > MAX_SOURCE_LENGTH) {
    fail({ line: 1, text: "" }, `the source has over ${MAX_SOURCE_LENGTH} characters`);
  }
  return new Preprocessor(stage, options).run(splitLines(source));
}
