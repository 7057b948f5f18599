// Change tracking. Every write stamps its page with the clock, and the clock ticks at each snapshot, so any number
// of copies can each ask "what changed since my version?" without clearing anything that another still needs.

/** `lastEdit` is the newest version of any geometry, texture or set of instances. */
export const clock = { now: 1, lastEdit: 0 };

let lastId = 0;

/** Pools know what they have uploaded by these numbers. */
export function newId(): number {
  return ++lastId;
}

type Elements = Uint8Array | Uint16Array | Int32Array | Uint32Array | Float32Array | Float64Array;

interface ElementsKind<Data> {
  new (buffer: ArrayBuffer): Data;
  readonly BYTES_PER_ELEMENT: number;
}

/** Zeroed elements in a SharedArrayBuffer, where the page is allowed one. */
export function sharedArray<Data extends Elements>(Kind: ElementsKind<Data>, length: number): Data {
  const Storage = globalThis.SharedArrayBuffer ?? ArrayBuffer;
  return new Kind(new Storage(length * Kind.BYTES_PER_ELEMENT) as unknown as ArrayBuffer);
}

/** Rows of `stride` elements, with a version for each page of 2^`pageShift` rows. */
export class TrackedArray<Data extends Elements = Elements> {
  readonly id: number = newId();
  readonly stride: number;
  readonly pageShift: number;
  data: Data;
  pageVersions: Float64Array;
  /** The newest of the page versions. */
  version: number = clock.now;

  constructor(data: Data, stride: number, pageShift: number) {
    this.data = data;
    this.stride = stride;
    this.pageShift = pageShift;
    this.pageVersions = this.#freshVersions();
  }

  get rowCount(): number {
    return this.data.length / this.stride;
  }

  touch(row: number): void {
    this.version = clock.now;
    this.pageVersions[row >> this.pageShift] = clock.now;
  }

  touchRange(firstRow: number, rowCount: number): void {
    if (rowCount === 0) return;
    this.version = clock.now;
    this.pageVersions.fill(clock.now, firstRow >> this.pageShift, ((firstRow + rowCount - 1) >> this.pageShift) + 1);
  }

  /** Moves to a larger shared array, keeping every row. */
  grow(rowCount: number): void {
    const larger = sharedArray(this.data.constructor as ElementsKind<Data>, rowCount * this.stride);
    larger.set(this.data);
    this.data = larger;
    this.version = clock.now;
    this.pageVersions = this.#freshVersions();
  }

  #freshVersions(): Float64Array {
    return new Float64Array(Math.ceil(this.rowCount / (1 << this.pageShift))).fill(clock.now);
  }
}
