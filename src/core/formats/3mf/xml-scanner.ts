// Reads XML's tags straight from its bytes, one at a time. A mesh has an element for each vertex and triangle, and a tree
// of those, or a string for each number, would take many times the memory and the time of the mesh.
import { RastileError } from "../../errors.ts";
import { describeContent, type SourceFile, toUtf8 } from "../format.ts";
import { hasText } from "../image/encoded-image.ts";
import { POWERS_OF_TEN } from "../text-scanner.ts";

const [LINE_FEED, SPACE, BANG, QUOTE, APOSTROPHE, MINUS, POINT, SLASH, ZERO, COLON, OPEN, EQUALS, CLOSE, QUESTION] =
  new TextEncoder().encode("\n !\"'-./0:<=>?");
const MAX_DEPTH = 64;
const MAX_ATTRIBUTES = 256;
const MAX_NAME_BYTES = 256;
/** With room for the paint on one large triangle. */
const MAX_VALUE_BYTES = 1 << 23;
/** A double holds so many digits exactly. */
const EXACT_DIGITS = 15;
/** Where an attribute's name and value start and end. */
const Span = { name: 0, nameEnd: 1, value: 2, valueEnd: 3, size: 4 };
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

const utf8 = new TextDecoder();

function resolveEntities(text: string): string {
  return text.replace(/&(amp|lt|gt|quot|apos|#\d{1,6}|#x[\da-fA-F]{1,5});/g, (_, name: string) =>
    name[0] === "#" ? String.fromCodePoint(Number(`0${name.slice(1)}`)) : ENTITIES[name],
  );
}

/** A cursor on an element's start tag. Elements are known by their names without any prefix. */
export class XmlScanner {
  readonly fileName: string;
  offset = 0;
  /** The element's name, and that of the one around it. */
  name = "";
  parent = "";
  attributeCount = 0;
  readonly #bytes: Uint8Array;
  /** The names of the elements that are open, outermost first. */
  readonly #open: string[] = [];
  readonly #spans = new Uint32Array(Span.size * MAX_ATTRIBUTES);
  #tagStart = 0;

  constructor({ name, bytes }: SourceFile) {
    this.fileName = name;
    this.#bytes = toUtf8(bytes);
    if (!/^\s*<[^\0]/.test(utf8.decode(this.#bytes.slice(0, 1024)))) {
      throw new RastileError("invalid-file", `${name} is not XML: ${describeContent(bytes)}`);
    }
  }

  /** Calls `visit` at each start tag up to the offset `end`, and says whether there is more. */
  scan(visit: () => void, end: number): boolean {
    const bytes = this.#bytes;
    while (this.offset < end) {
      let start = this.offset;
      while (start < bytes.length && bytes[start] !== OPEN) start++;
      if (start === bytes.length) return this.#open.length > 0 && this.#failShort();
      this.#tagStart = start;
      const second = bytes[start + 1];
      if (second === SLASH) this.#readEndTag();
      else if (second === QUESTION) this.#skipPast("?>");
      else if (second === BANG) this.#skipDeclaration();
      else {
        this.#readStartTag();
        visit();
      }
    }
    return true;
  }

  /** An attribute's value. A name that starts with a colon stands for that name with any prefix. */
  string(name: string): string | undefined {
    const span = this.#find(name);
    return span < 0 ? undefined : this.#valueOf(span);
  }

  /** As `string`, but the attribute must be there. */
  required(name: string): string {
    return this.string(name) ?? this.#failMissing(name);
  }

  /** Gives NaN for the ways to write NaN and infinity. Without a `fallback`, the attribute must be there. */
  number(name: string, fallback?: number): number {
    const span = this.#find(name);
    if (span < 0) return fallback ?? this.#failMissing(name);
    const bytes = this.#bytes;
    const end = this.#spans[span + Span.valueEnd];
    let at = this.#spans[span + Span.value];
    const isNegative = bytes[at] === MINUS;
    if (isNegative) at++;
    let digits = 0;
    let count = 0;
    let point = -1;
    for (; at < end; at++) {
      const digit = bytes[at] - ZERO;
      if (digit >= 0 && digit <= 9) {
        digits = 10 * digits + digit;
        count++;
      } else if (digit === POINT - ZERO && point < 0) point = count;
      else break;
    }
    if (at < end || count === 0 || count > 2 * EXACT_DIGITS) return this.parseNumber(this.#valueOf(span), name);
    // Beyond the exact digits, it is off in the last bits of a double, which a float drops anyway.
    const size = point < 0 ? digits : digits / POWERS_OF_TEN[count - point];
    return isNegative ? -size : size;
  }

  /** A whole number from 0, as ids and indices are. */
  index(name: string, fallback?: number): number {
    const value = this.number(name, fallback);
    if (value === fallback || (value >= 0 && value === (value | 0))) return value | 0;
    return this.fail(`${name} must be a whole number from 0, not "${this.required(name).slice(0, 40)}"`);
  }

  /** The finite numbers in a list that spaces separate. */
  numbers(name: string): number[] {
    const words = this.required(name).trim().split(/\s+/, MAX_ATTRIBUTES);
    const numbers = words.map((word) => this.parseNumber(word, name));
    return numbers.every(Number.isFinite) ? numbers : this.fail(`${name} has a number that is not finite`);
  }

  parseNumber(text: string, name: string): number {
    const value = Number(text);
    if (!Number.isNaN(value) && text.trim() !== "") return Number.isFinite(value) ? value : NaN;
    if (/^\s*[-+]?(nan|inf|1\.#)/i.test(text)) return NaN;
    const hint = /^[-+]?\d*,\d/.test(text) ? "; decimals take a point, not a comma" : "";
    return this.fail(`${name} must be a number, not ${JSON.stringify(text.slice(0, 40))}${hint}`);
  }

  /** The first of the text that follows the start tag. */
  text(): string {
    const start = utf8.decode(this.#bytes.slice(this.offset, this.offset + MAX_NAME_BYTES));
    return resolveEntities(start.split("<", 1)[0]).trim();
  }

  fail(message: string): never {
    let line = 1;
    for (let at = 0; at < this.#tagStart; at++) if (this.#bytes[at] === LINE_FEED) line++;
    throw new RastileError("invalid-file", `${this.fileName}, line ${line}: ${message}`);
  }

  #failMissing(name: string): never {
    return this.fail(`<${this.name}> has no ${name}`);
  }

  #failShort(): never {
    return this.fail("the file is cut short");
  }

  #valueOf(span: number): string {
    const [start, end] = [this.#spans[span + Span.value], this.#spans[span + Span.valueEnd]];
    if (end - start > MAX_VALUE_BYTES) this.fail(`a value is longer than ${MAX_VALUE_BYTES} bytes`);
    const text = this.#decode(start, end);
    return text.includes("&") ? resolveEntities(text) : text;
  }

  /** A call of the decoder takes longer than a short word of ASCII does without it. */
  #decode(start: number, end: number): string {
    let text = "";
    for (let at = start; at < end; at++) {
      if (this.#bytes[at] > 127 || end - start > 12) return utf8.decode(this.#bytes.slice(start, end));
      text += String.fromCharCode(this.#bytes[at]);
    }
    return text;
  }

  #find(name: string): number {
    const spans = this.#spans;
    const takesPrefix = name.charCodeAt(0) === COLON;
    for (let span = 0; span < Span.size * this.attributeCount; span += Span.size) {
      const start = spans[span + Span.nameEnd] - name.length;
      const fits = takesPrefix ? start > spans[span + Span.name] : start === spans[span + Span.name];
      if (fits && this.#isAt(start, name)) return span;
    }
    return -1;
  }

  #isAt(offset: number, text: string): boolean {
    for (let at = 0; at < text.length; at++) if (this.#bytes[offset + at] !== text.charCodeAt(at)) return false;
    return true;
  }

  /** Moves past an element's name. Most are the same as the one before, whose string is then used again. */
  #readName(start: number): string {
    const bytes = this.#bytes;
    let end = start;
    for (let byte = bytes[end]; byte > SPACE && byte !== CLOSE && byte !== SLASH; byte = bytes[++end]) {
      if (byte === COLON) start = end + 1;
    }
    if (end >= bytes.length) this.#failShort();
    if (end === start || end - start > MAX_NAME_BYTES) this.fail("a tag has no proper name");
    this.offset = end;
    return end - start === this.name.length && this.#isAt(start, this.name) ? this.name : this.#decode(start, end);
  }

  #readStartTag(): void {
    const [bytes, spans, open] = [this.#bytes, this.#spans, this.#open];
    this.name = this.#readName(this.#tagStart + 1);
    this.parent = open.length > 0 ? open[open.length - 1] : "";
    let at = this.offset;
    let span = 0;
    for (; ; span += Span.size) {
      while (bytes[at] <= SPACE) at++;
      if (bytes[at] === CLOSE || bytes[at] === SLASH) break;
      if (span === spans.length) this.fail(`<${this.name}> has over ${MAX_ATTRIBUTES} attributes`);
      spans[span + Span.name] = at;
      while (bytes[at] > SPACE && bytes[at] !== EQUALS) at++;
      spans[span + Span.nameEnd] = at;
      while (bytes[at] <= SPACE || bytes[at] === EQUALS) at++;
      if (at >= bytes.length) this.#failShort();
      const quote = bytes[at++];
      if (quote !== QUOTE && quote !== APOSTROPHE) this.fail(`an attribute of <${this.name}> has no value in quotes`);
      spans[span + Span.value] = at;
      while (at < bytes.length && bytes[at] !== quote) at++;
      spans[span + Span.valueEnd] = at++;
    }
    this.attributeCount = span / Span.size;
    if (bytes[at] === SLASH) at++;
    else if (open.push(this.name) > MAX_DEPTH) this.fail(`its elements are nested over ${MAX_DEPTH} deep`);
    this.#passTagEnd(at);
  }

  #readEndTag(): void {
    const [name, expected] = [this.#readName(this.#tagStart + 2), this.#open.pop()];
    if (name !== expected) this.fail(`</${name}> closes ${expected ? `<${expected}>` : "nothing"}`);
    this.#passTagEnd(this.offset);
  }

  #passTagEnd(at: number): void {
    while (this.#bytes[at] <= SPACE) at++;
    if (at >= this.#bytes.length) this.#failShort();
    if (this.#bytes[at] !== CLOSE) this.fail("a tag is not closed with >");
    this.offset = at + 1;
  }

  #skipDeclaration(): void {
    if (hasText(this.#bytes, this.#tagStart, "<!--")) this.#skipPast("-->");
    else if (hasText(this.#bytes, this.#tagStart, "<![CDATA[")) this.#skipPast("]]>");
    else this.fail("it has a document type declaration, which 3MF forbids");
  }

  #skipPast(ending: string): void {
    let at = this.#tagStart + 2;
    while (at < this.#bytes.length && !this.#isAt(at, ending)) at++;
    if (at >= this.#bytes.length) this.#failShort();
    this.offset = at + ending.length;
  }
}
