import { RastileError } from "../errors.ts";
import { HEAP_START } from "../kernels/support/constants.ts";

export const PAGE_BYTES = 65536;
/** Blocks start on cache lines. Each also ends with room for a vector load that starts at its last element. */
const ALIGNMENT = 64;
const OVERREAD = 16;
const LEAST_GROWTH = 4 << 20;

interface Span {
  address: number;
  bytes: number;
}

/** A memory, and the most bytes that it can grow to. */
export interface Reservation {
  memory: WebAssembly.Memory;
  ceiling: number;
}

function roundUp(value: number, step: number): number {
  return Math.ceil(value / step) * step;
}

/** To the alignment of a block. */
export function alignUp(bytes: number): number {
  return roundUp(bytes, ALIGNMENT);
}

function megabytes(bytes: number): string {
  return `${Math.ceil(bytes / 2 ** 20)} MiB`;
}

function growTo(memory: WebAssembly.Memory, bytes: number): void {
  const { byteLength } = memory.buffer;
  try {
    memory.grow((bytes - byteLength) / PAGE_BYTES);
  } catch (cause) {
    throw new RastileError("memory-limit", `The system refused memory beyond ${megabytes(byteLength)}`, { cause });
  }
}

/** A piece of the heap, freed when its last reference is released. It starts with one, and its bytes are not cleared. */
export class Block {
  readonly heap: Heap;
  readonly address: number;
  readonly bytes: number;
  /** The heap's `age` when it was last of use. */
  lastUsed: number;
  #references = 1;
  readonly #held: Block[] = [];

  constructor(heap: Heap, address: number, bytes: number) {
    this.heap = heap;
    this.address = address;
    this.bytes = bytes;
    this.lastUsed = heap.age;
  }

  /** Whether anything but its first owner refers to it. */
  get isPinned(): boolean {
    return this.#references > 1;
  }

  retain(): this {
    this.#references++;
    this.lastUsed = this.heap.age;
    return this;
  }

  /** Keeps `other` for as long as this block lives, because it holds addresses into it. */
  hold(other: Block): void {
    this.#held.push(other.retain());
  }

  /** Runs `fill`, and releases the block if that throws. */
  fillWith<Result>(fill: () => Result): Result {
    try {
      return fill();
    } catch (error) {
      this.release();
      throw error;
    }
  }

  release(): void {
    if (--this.#references > 0) return;
    this.heap.free(this);
    for (const other of this.#held) {
      other.lastUsed = Math.max(other.lastUsed, this.lastUsed);
      other.release();
    }
  }
}

/** Hands out a WebAssembly memory, first fit. Only the calling thread allocates. */
export class Heap {
  /** These two are replaced when the memory grows: read them again after allocating. */
  view: DataView;
  bytes: Uint8Array;
  /** Counts frames. */
  age = 0;
  /** Asked to release what has gone stale before the memory grows, and all that they can when it cannot grow. */
  readonly pressureListeners: Set<(isAtLimit: boolean) => void> = new Set();
  memory: WebAssembly.Memory;
  readonly limit: number;
  /** The most that the memory can grow to. It is under the limit if the system would not reserve that much. */
  #ceiling: number;
  /** By address; no two touch. */
  readonly #free: Span[] = [];
  /** No block has reached past this address, so all from there on is still zero. */
  #highWaterMark = 0;

  constructor({ memory, ceiling }: Reservation, limit: number) {
    this.memory = memory;
    this.#ceiling = ceiling;
    this.limit = limit;
    this.view = new DataView(memory.buffer);
    this.bytes = new Uint8Array(memory.buffer);
    this.free({ address: HEAP_START, bytes: this.bytes.length - HEAP_START });
  }

  /** `purpose` is for the error, if there is no room. */
  allocate(purpose: string, bytes: number): Block {
    const block = this.tryAllocate(bytes);
    if (block) return block;
    const free = this.#free.reduce((sum, span) => sum + span.bytes, this.#ceiling - this.bytes.length);
    const bound = this.#ceiling < this.limit ? "that the system allows, under the memoryLimit," : "memoryLimit";
    throw new RastileError(
      "memory-limit",
      `There is no room for ${purpose} (${megabytes(bytes)}): ${megabytes(this.#ceiling - free)} of the ${megabytes(this.#ceiling)} ${bound} are in use`,
    );
  }

  /** It leaves fresh pages untouched, so that the system need not back them until they are used. */
  allocateZeroed(purpose: string, bytes: number): Block {
    const mark = this.#highWaterMark;
    const block = this.allocate(purpose, bytes);
    this.bytes.fill(0, block.address, Math.min(block.address + bytes, mark));
    return block;
  }

  tryAllocate(bytes: number): Block | undefined {
    const size = alignUp(bytes + OVERREAD);
    let block = this.#take(size);
    for (let attempt = 0; attempt < 2 && !block; attempt++) {
      for (const listener of this.pressureListeners) listener(attempt > 0);
      block = this.#take(size) ?? (this.#grow(size) ? this.#take(size) : undefined);
    }
    return block;
  }

  /** One block for several arrays, with the address of each. */
  allocateParts<Name extends string>(
    purpose: string,
    sizes: Record<Name, number>,
    allocate = (bytes: number): Block => this.allocate(purpose, bytes),
  ): [Block, Record<Name, number>] {
    const addresses = { ...sizes };
    let total = 0;
    for (const name in sizes) {
      addresses[name] = total;
      total += alignUp(sizes[name]);
    }
    const block = allocate(total);
    for (const name in sizes) addresses[name] += block.address;
    return [block, addresses];
  }

  write(address: number, source: ArrayBufferView): void {
    this.bytes.set(new Uint8Array(source.buffer, source.byteOffset, source.byteLength), address);
  }

  clear(address: number, bytes: number): void {
    this.bytes.fill(0, address, address + bytes);
  }

  /** Copies every block to the same address in a new memory, out of the reach of threads that still have this one. */
  moveTo({ memory, ceiling }: Reservation): void {
    const former = this.bytes;
    growTo(memory, former.length);
    this.memory = memory;
    this.#ceiling = ceiling;
    this.#refreshViews();
    let start = HEAP_START;
    for (const { address, bytes } of [...this.#free, { address: former.length, bytes: 0 }]) {
      this.bytes.set(former.subarray(start, address), start);
      start = address + bytes;
    }
  }

  free({ address, bytes }: Span): void {
    const spans = this.#free;
    let index = 0;
    for (let step = 1 << (31 - Math.clz32(spans.length | 1)); step > 0; step >>= 1) {
      if (index + step <= spans.length && spans[index + step - 1].address < address) index += step;
    }
    if (spans[index]?.address === address + bytes) bytes += spans.splice(index, 1)[0].bytes;
    const before = spans[index - 1];
    if (before && before.address + before.bytes === address) before.bytes += bytes;
    else spans.splice(index, 0, { address, bytes });
  }

  #take(size: number): Block | undefined {
    const index = this.#free.findIndex((span) => span.bytes >= size);
    if (index < 0) return undefined;
    const span = this.#free[index];
    span.address += size;
    span.bytes -= size;
    this.#highWaterMark = Math.max(this.#highWaterMark, span.address);
    if (span.bytes === 0) this.#free.splice(index, 1);
    return new Block(this, span.address - size, size);
  }

  #grow(size: number): boolean {
    const end = this.bytes.length;
    const last = this.#free.at(-1);
    const needed = roundUp(size - (last && last.address + last.bytes === end ? last.bytes : 0), PAGE_BYTES);
    if (needed > this.#ceiling - end) return false;
    const growth = Math.min(Math.max(needed, LEAST_GROWTH), this.#ceiling - end);
    growTo(this.memory, end + growth);
    this.#refreshViews();
    this.free({ address: end, bytes: growth });
    return true;
  }

  #refreshViews(): void {
    this.view = new DataView(this.memory.buffer);
    this.bytes = new Uint8Array(this.memory.buffer);
  }
}
