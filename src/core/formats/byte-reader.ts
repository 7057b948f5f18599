import { RastileError } from "../errors.ts";
import type { SourceFile } from "./format.ts";
import { SCALARS, type Scalar } from "./scalars.ts";

/** A cursor in a binary file. It never passes the end, and its errors name the byte. */
export class ByteReader {
  readonly fileName: string;
  offset = 0;
  isLittleEndian = true;
  readonly #bytes: Uint8Array;
  readonly #view: DataView;

  constructor({ name, bytes }: SourceFile) {
    this.fileName = name;
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  get remaining(): number {
    return this.#bytes.length - this.offset;
  }

  /** Call it before allocating for what a header claims. */
  need(length: number, purpose: string): void {
    if (length > this.remaining)
      this.fail(`the file is cut short: it has ${this.remaining} of the ${length} bytes for ${purpose}`);
  }

  /** The next bytes, not copied. */
  take(length: number, purpose: string): Uint8Array {
    this.need(length, purpose);
    this.offset += length;
    return this.#bytes.subarray(this.offset - length, this.offset);
  }

  /** The four letters that name a chunk. */
  tag(): string {
    return String.fromCharCode(...this.take(4, "a chunk's name"));
  }

  read(scalar: Scalar): number {
    this.need(scalar.size, "a number");
    this.offset += scalar.size;
    return scalar.read(this.#view, this.offset - scalar.size, this.isLittleEndian);
  }

  uint32(): number {
    return this.read(SCALARS.uint32);
  }

  fail(reason: string): never {
    throw new RastileError("invalid-file", `${this.fileName}, byte ${this.offset}: ${reason}`);
  }
}
