type Numbers = Int32Array | Float32Array | Float64Array;

/** A typed array that grows, for files that do not say how much is to come. */
export class NumberList<Data extends Numbers> {
  /** Valid up to `length`, and replaced when it grows. */
  data: Data;
  length = 0;
  readonly #Kind: new (
    length: number,
  ) => Data;

  constructor(Kind: new (length: number) => Data) {
    this.#Kind = Kind;
    this.data = new Kind(8);
  }

  push(value: number): void {
    if (this.length === this.data.length) this.#grow();
    this.data[this.length++] = value;
  }

  push3(first: number, second: number, third: number): void {
    if (this.length + 3 > this.data.length) this.#grow();
    const { data, length } = this;
    data[length] = first;
    data[length + 1] = second;
    data[length + 2] = third;
    this.length = length + 3;
  }

  /** The numbers so far, not copied. */
  view(): Data {
    return this.data.subarray(0, this.length) as Data;
  }

  #grow(): void {
    const larger = new this.#Kind(this.data.length * 2);
    larger.set(this.data);
    this.data = larger;
  }
}
