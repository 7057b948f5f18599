// Reads lines, words and numbers straight from a file's bytes. Numbers are nearly all of a model, and a string for
// each would take most of a load's time and memory.
import { RastileError } from "../errors.ts";
import { describeContent, type SourceFile, toUtf8 } from "./format.ts";

const [LINE_FEED, RETURN, SPACE, HASH, PLUS, MINUS, POINT, ZERO, BACKSLASH, LOWER_E, UPPER_E] =
  new TextEncoder().encode("\n\r #+-.0\\eE");
const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];

/** Parsed, since `10 ** n` is not the same in every engine. */
export const POWERS_OF_TEN: Float64Array = Float64Array.from({ length: 64 }, (_, exponent) => Number(`1e${exponent}`));
const LARGEST_FLOAT = 3.4e38;
/** How C libraries print NaN and infinity. */
const NOT_FINITE = /^[-+]?(nan|inf|1\.#)/i;
/** In bytes read as Latin-1: spaces, control characters and UTF-8's no-break space. */
const BLANKS = /(?:[^!-\uffff]|\xc2\xa0)+/g;
const LONGEST_WORD = 64;
const LONGEST_NAME = 1 << 13;
/** With room for an image in a data URL. */
const LONGEST_STATEMENT = 1 << 24;

const utf8 = new TextDecoder();
const latin1 = new TextDecoder("latin1");

function decodeJoined(decoder: TextDecoder, bytes: Uint8Array): string {
  return decoder.decode(bytes).replace(/\\[ \t]*[\r\n]+/g, " ");
}

export interface Name {
  text: string;
  /** The same for names of the same bytes, and different for others, whatever encoding they were written in. */
  key: string;
}

/** A cursor in a text of statements, one to a line. `#` starts a comment, and `\` carries a line on to the next. */
export class TextScanner {
  readonly fileName: string;
  offset = 0;
  line = 1;
  readonly #bytes: Uint8Array;

  constructor({ name, bytes }: SourceFile) {
    this.fileName = name;
    this.#bytes = toUtf8(bytes);
    if (this.#bytes.subarray(0, 8).includes(0))
      throw new RastileError("invalid-file", `${name} cannot be read: ${describeContent(bytes)}`);
  }

  get isAtEnd(): boolean {
    return this.offset >= this.#bytes.length;
  }

  /**
   * From the start or the end of a line, moves to the first word of the next statement, if there is one. `onComment`
   * is called with the cursor on each `#` that is passed, and may read on within that line.
   */
  nextStatement(onComment?: () => void): boolean {
    while (!this.isAtEnd) {
      if (this.#byteAt(this.offset) === BYTE_ORDER_MARK[0]) this.#skipByteOrderMark();
      if (this.hasWord()) return true;
      if (onComment && this.#byteAt(this.offset) === HASH) onComment();
      this.offset = this.#lineEnd(this.offset);
      this.#passLineEnd();
    }
    return false;
  }

  /** Moves past blanks, and says whether the statement goes on. */
  hasWord(): boolean {
    const bytes = this.#bytes;
    for (;;) {
      let offset = this.offset;
      while (offset < bytes.length && bytes[offset] === SPACE) offset++;
      this.offset = offset;
      const byte = this.#byteAt(offset);
      if (byte > SPACE && byte !== BACKSLASH) return byte !== HASH;
      if (byte === LINE_FEED || byte === RETURN) return false;
      if (byte !== BACKSLASH) this.offset++;
      else if (!this.#passContinuation()) return true;
    }
  }

  /** The rest of the line as it is, not copied. */
  restOfLine(): Uint8Array {
    return this.#bytes.subarray(this.offset, this.#lineEnd(this.offset));
  }

  skipStatement(): void {
    while (this.hasWord()) this.offset++;
  }

  skipWord(): void {
    if (!this.hasWord()) return;
    const bytes = this.#bytes;
    let offset = this.offset;
    while (offset < bytes.length && bytes[offset] > SPACE) offset++;
    this.offset = offset;
  }

  /** Moves past `byte` if it is next. */
  take(byte: number): boolean {
    if (this.#byteAt(this.offset) !== byte) return false;
    this.offset++;
    return true;
  }

  /** Moves past an ASCII word if it is next. */
  takeWord(word: string): boolean {
    const { offset } = this;
    const bytes = this.#bytes;
    if (offset + word.length > bytes.length) return false;
    for (let place = 0; place < word.length; place++)
      if (bytes[offset + place] !== word.charCodeAt(place)) return false;
    if (!this.#endsWord(offset + word.length)) return false;
    this.offset = offset + word.length;
    return true;
  }

  get isAtWordEnd(): boolean {
    return this.#endsWord(this.offset);
  }

  /** Empty at the end of a statement. */
  word(): string {
    if (!this.hasWord()) return "";
    const start = this.offset;
    do this.offset++;
    while (this.#byteAt(this.offset) > SPACE && this.#byteAt(this.offset) !== BACKSLASH);
    return utf8.decode(this.#bytes.slice(start, Math.min(this.offset, start + LONGEST_WORD)));
  }

  /** The rest of the statement. */
  rest(): string {
    return decodeJoined(utf8, this.#restBytes(LONGEST_STATEMENT)).trim();
  }

  /** The rest of the statement, as a name that other statements refer to. */
  name(): Name {
    const bytes = this.#restBytes(LONGEST_NAME);
    const key = decodeJoined(latin1, bytes).replace(BLANKS, " ").replace(/ $/, "");
    return { text: decodeJoined(utf8, bytes).replaceAll("\0", "").trim(), key };
  }

  /** Gives NaN for the ways to write NaN and infinity, and for what overflows a float. */
  numberOrNaN(): number {
    if (!this.hasWord()) this.failShort("a number");
    const bytes = this.#bytes;
    let offset = this.offset;
    const isNegative = bytes[offset] === MINUS;
    if (isNegative || bytes[offset] === PLUS) offset++;
    const firstDigit = offset;
    let point = -1;
    // Exact up to 15 digits. Beyond them it is off in the last bits of a double, which a float drops anyway.
    let digits = 0;
    for (; offset < bytes.length; offset++) {
      const digit = bytes[offset] - ZERO;
      if (digit >= 0 && digit <= 9) digits = digits * 10 + digit;
      else if (digit === POINT - ZERO && point < 0) point = offset;
      else break;
    }
    const digitCount = offset - firstDigit - (point < 0 ? 0 : 1);
    if (digitCount === 0 || digitCount >= POWERS_OF_TEN.length) return this.#unusualNumber(this.offset);
    const start = this.offset;
    this.offset = offset;
    const exponent = (point < 0 ? 0 : point + 1 - offset) + (this.#byteAt(offset) > SPACE ? this.#exponent() : 0);
    if (!this.isAtWordEnd || !(Math.abs(exponent) < POWERS_OF_TEN.length)) return this.#unusualNumber(start);
    const size = exponent < 0 ? digits / POWERS_OF_TEN[-exponent] : digits * POWERS_OF_TEN[exponent];
    return size > LARGEST_FLOAT ? NaN : isNegative ? -size : size;
  }

  /** Reads a sign and digits, whatever follows them. Gives NaN if there are no digits. */
  integer(): number {
    const bytes = this.#bytes;
    const isNegative = this.take(MINUS);
    if (!isNegative) this.take(PLUS);
    const start = this.offset;
    let value = 0;
    let offset = start;
    for (; offset < bytes.length; offset++) {
      const digit = bytes[offset] - ZERO;
      if (digit < 0 || digit > 9) break;
      value = value * 10 + digit;
    }
    this.offset = offset;
    return offset === start ? NaN : isNegative ? -value : value;
  }

  /** Puts the file and the line before a message. */
  locate(message: string, line = this.line): string {
    return `${this.fileName}, line ${line}: ${message}`;
  }

  fail(message: string, line = this.line): never {
    throw new RastileError("invalid-file", this.locate(message, line));
  }

  /** Refuses the word that the cursor is in or has just passed. */
  failAtWord(expected: string): never {
    while (this.offset > 0 && this.#bytes[this.offset - 1] > SPACE) this.offset--;
    const word = this.word();
    const hint = /^[-+]?\d*,\d/.test(word) ? "; decimals take a point, not a comma, and spaces separate numbers" : "";
    const shown = JSON.stringify(word).replace(/[\s\p{Cf}]/gu, (unseen) => `<U+${unseen.charCodeAt(0).toString(16)}>`);
    return this.fail(`expected ${expected}, not ${shown}${hint}`);
  }

  failShort(expected: string): never {
    return this.fail(`expected ${expected}, but ${this.isAtEnd ? "the file is cut short" : "the line ends"}`);
  }

  /** The file ends as a line does, whether or not it has a last newline. */
  #byteAt(offset: number): number {
    return offset < this.#bytes.length ? this.#bytes[offset] : LINE_FEED;
  }

  #endsWord(offset: number): boolean {
    const byte = this.#byteAt(offset);
    return byte <= SPACE || byte === HASH || byte === BACKSLASH;
  }

  /** Only a `#` between blanks starts a comment here, as "Material #2" is a common name. */
  #restBytes(longest: number): Uint8Array {
    this.hasWord();
    const start = this.offset;
    for (let byte = this.#byteAt(start); byte !== LINE_FEED && byte !== RETURN; byte = this.#byteAt(this.offset)) {
      if (byte === HASH && this.#byteAt(this.offset - 1) <= SPACE && this.#byteAt(this.offset + 1) <= SPACE) break;
      if (byte !== BACKSLASH || !this.#passContinuation()) this.offset++;
    }
    if (this.offset - start > longest) this.fail(`a name is longer than ${longest} bytes`);
    return this.#bytes.slice(start, this.offset);
  }

  #lineEnd(offset: number): number {
    while (this.#byteAt(offset) !== LINE_FEED && this.#byteAt(offset) !== RETURN) offset++;
    return offset;
  }

  #passLineEnd(): void {
    this.take(RETURN);
    this.take(LINE_FEED);
    this.line++;
  }

  /** At a backslash: moves to the next line if nothing else is on this one. */
  #passContinuation(): boolean {
    for (let offset = this.offset + 1; this.#byteAt(offset) <= SPACE; offset++) {
      if (this.#byteAt(offset) !== LINE_FEED && this.#byteAt(offset) !== RETURN) continue;
      this.offset = offset;
      this.#passLineEnd();
      return true;
    }
    return false;
  }

  /** In files that were concatenated, any line may start with one. */
  #skipByteOrderMark(): void {
    const isMark = BYTE_ORDER_MARK.every((byte, place) => this.#byteAt(this.offset + place) === byte);
    if (isMark) this.offset += BYTE_ORDER_MARK.length;
  }

  /** What follows a number's digits. A `#` there is no comment: it is how "1.#IND" goes on. */
  #exponent(): number {
    if (this.take(LOWER_E) || this.take(UPPER_E)) return this.integer();
    return this.#byteAt(this.offset) === HASH ? NaN : 0;
  }

  #unusualNumber(start: number): number {
    this.offset = start;
    const word = this.word();
    if (NOT_FINITE.test(word)) return NaN;
    const text = utf8.decode(this.#bytes.slice(start, Math.min(this.offset, start + LONGEST_NAME))).split("#", 1)[0];
    const value = /^[-+.\de]+$/i.test(text) ? Number(text) : NaN;
    if (Number.isNaN(value)) this.failAtWord("a number");
    this.offset = start + text.length;
    return Math.abs(value) > LARGEST_FLOAT ? NaN : value;
  }
}
