// The numbers of a saved world: little-endian, with whole numbers in as many groups of seven bits as they need.
// A reader throws plain errors, which `readFile` reports as damage to the file.

export class ByteWriter {
  length = 0;
  #bytes = new Uint8Array(1 << 12);

  get written(): Uint8Array {
    return this.#bytes.subarray(0, this.length);
  }

  byte(value: number): void {
    this.#makeRoom(1);
    this.#bytes[this.length++] = value;
  }

  bytes(values: Readonly<Uint8Array>): void {
    this.#makeRoom(values.length);
    this.#bytes.set(values, this.length);
    this.length += values.length;
  }

  whole(value: number): void {
    for (; value >= 128; value = Math.floor(value / 128)) this.byte(128 + (value % 128));
    this.byte(value);
  }

  signed(value: number): void {
    this.whole(value < 0 ? -2 * value - 1 : 2 * value);
  }

  double(value: number): void {
    this.bytes(new Uint8Array(Float64Array.of(value).buffer));
  }

  text(value: string): void {
    this.whole(value.length);
    for (let index = 0; index < value.length; index++) this.whole(value.charCodeAt(index));
  }

  #makeRoom(count: number): void {
    if (this.length + count <= this.#bytes.length) return;
    const larger = new Uint8Array(2 * this.length + count);
    larger.set(this.written);
    this.#bytes = larger;
  }
}

export class ByteReader {
  readonly #bytes: Uint8Array;
  #next = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  get isAtEnd(): boolean {
    return this.#next === this.#bytes.length;
  }

  byte(): number {
    return this.#bytes[this.#take(1)];
  }

  bytes(count: number): Uint8Array {
    return this.#bytes.subarray(this.#take(count), this.#next);
  }

  /** `what` is for the error, if the number is above `most`. */
  whole(what: string, most: number): number {
    let value = 0;
    for (let scale = 1, byte = 128; byte >= 128; scale *= 128) {
      byte = this.byte();
      value += (byte & 127) * scale;
      if (!(value <= most)) throw new Error(`${what} is above ${most}`);
    }
    return value;
  }

  signed(what: string, reach: number): number {
    const folded = this.whole(what, 2 * reach);
    return folded % 2 === 1 ? -(folded + 1) / 2 : folded / 2;
  }

  double(): number {
    return new Float64Array(Uint8Array.from(this.bytes(8)).buffer)[0];
  }

  text(): string {
    let text = "";
    for (let left = this.whole("the length of a name", this.#bytes.length); left > 0; left--) {
      text += String.fromCharCode(this.whole("a letter", 0xffff));
    }
    return text;
  }

  #take(count: number): number {
    if (count > this.#bytes.length - this.#next) throw new Error("it ends too early");
    this.#next += count;
    return this.#next - count;
  }
}
