// The numbers of a PLY file's rows, from text or from binary data.
import { ByteReader } from "../byte-reader.ts";
import type { SourceFile } from "../format.ts";
import type { Scalar } from "../scalars.ts";
import { TextScanner } from "../text-scanner.ts";
import type { Element, Header } from "./header.ts";

export interface Rows {
  readonly fileName: string;
  readonly offset: number;
  /** Refuses an element that the rest of the file has no room for. */
  expect(element: Element): void;
  startRow(): void;
  read(scalar: Scalar): number;
  endRow(): void;
  fail(reason: string): never;
}

export function openRows(file: SourceFile, header: Header): Rows {
  return header.encoding === "ascii" ? new TextRows(file, header) : new BinaryRows(file, header);
}

/** A row is a line, so one number too few does not shift all that follows. */
class TextRows extends TextScanner implements Rows {
  readonly #length: number;

  constructor(file: SourceFile, header: Header) {
    super(file);
    this.#length = file.bytes.length;
    this.offset = header.byteLength;
    this.line = header.lineCount + 1;
  }

  /** Each number takes a digit and a blank. */
  expect({ name, count, properties }: Element): void {
    if (count * properties.length * 2 - 1 <= this.#length - this.offset) return;
    this.fail(`the file is cut short: it has no room for ${count} of ${name}`);
  }

  startRow(): void {
    this.nextStatement();
  }

  read(): number {
    return this.numberOrNaN();
  }

  endRow(): void {
    this.skipStatement();
  }
}

class BinaryRows extends ByteReader implements Rows {
  constructor(file: SourceFile, header: Header) {
    super(file);
    this.offset = header.byteLength;
    this.isLittleEndian = header.encoding === "binary_little_endian";
  }

  expect({ name, count, properties }: Element): void {
    const leastRowSize = properties.reduce((size, { scalar, lengthScalar }) => size + (lengthScalar ?? scalar).size, 0);
    this.need(count * leastRowSize, `${count} of ${name}`);
  }

  startRow(): void {}

  endRow(): void {}
}
