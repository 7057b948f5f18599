// The numbers of a PLY file's rows, from text or from binary data.
import { ByteReader } from "../byte-reader.ts";
import type { SourceFile } from "../format.ts";
import type { Scalar } from "../scalars.ts";
import { TextScanner } from "../text-scanner.ts";
import type { Element, Header } from "./header.ts";

const SPACE = 0x20;
const PADDING = [0x00, 0x0a, 0x0d, SPACE];

export interface Rows {
  readonly fileName: string;
  readonly offset: number;
  /** False if the file may end in the middle of a number. */
  readonly endsCleanly: boolean;
  /** Whether all that is left is filler. */
  readonly isAtPadding: boolean;
  /** Refuses an element if the rest of the file has no room for that fraction of it. */
  expect(element: Element, fraction: number): void;
  /** Says whether any data is left. */
  startRow(): boolean;
  read(scalar: Scalar): number;
  /** Says whether the row had more numbers than were read. */
  endRow(): boolean;
  fail(reason: string): never;
}

export function openRows(file: SourceFile, header: Header): Rows {
  return header.encoding === "ascii" ? new TextRows(file, header) : new BinaryRows(file, header);
}

/** A row is a line, so one number too few does not shift all that follows. */
class TextRows extends TextScanner implements Rows {
  readonly endsCleanly: boolean;
  readonly isAtPadding = false;
  readonly #length: number;

  constructor(file: SourceFile, header: Header) {
    super(file);
    this.#length = file.bytes.length;
    this.endsCleanly = file.bytes[this.#length - 1] < SPACE;
    this.offset = header.byteLength;
    this.line = header.lineCount + 1;
  }

  /** Each number takes a digit and a blank. */
  expect({ name, count, properties }: Element, fraction: number): void {
    if (fraction * count * properties.length * 2 - 1 <= this.#length - this.offset) return;
    this.fail(`the file is cut short: it has no room for ${count} of ${name}`);
  }

  startRow(): boolean {
    return this.nextStatement();
  }

  read(): number {
    return this.numberOrNaN();
  }

  endRow(): boolean {
    const hasMore = this.hasWord();
    this.skipStatement();
    return hasMore;
  }
}

class BinaryRows extends ByteReader implements Rows {
  readonly endsCleanly = true;
  /** Where the zeros or line endings at the end of the file start. */
  readonly #paddingStart: number;

  constructor(file: SourceFile, header: Header) {
    super(file);
    this.#paddingStart = file.bytes.findLastIndex((byte) => !PADDING.includes(byte)) + 1;
    this.offset = header.byteLength;
    this.isLittleEndian = header.encoding === "binary_little_endian";
  }

  get isAtPadding(): boolean {
    return this.offset >= this.#paddingStart;
  }

  expect({ name, count, properties }: Element, fraction: number): void {
    const leastRowSize = properties.reduce((size, { scalar, lengthScalar }) => size + (lengthScalar ?? scalar).size, 0);
    if (fraction * count * leastRowSize > this.remaining) this.need(count * leastRowSize, `${count} of ${name}`);
  }

  startRow(): boolean {
    return this.remaining > 0;
  }

  endRow(): boolean {
    return false;
  }
}
