// The blocks of one chunk, in as few bits each as their variety allows, and in Morton order: the bits of x, y and z
// are interleaved, so that every aligned cube of cells, of any size, is one stretch of memory.
import { CHUNK_SHIFT, CHUNK_SIZE, CHUNK_VOLUME, MAX_PALETTE_BITS } from "../kernels/voxels/constants.ts";
import { sharedArray } from "../memory/tracked-array.ts";

export const MAX_BLOCK_ID = 0xffff;
const LAST = CHUNK_SIZE - 1;

/** Five bits, moved three apart. */
function spread(bits: number): number {
  const apart = (bits | (bits << 8)) & 0x100f;
  const wider = (apart | (apart << 4)) & 0x10c3;
  return (wider | (wider << 2)) & 0x1249;
}

/** Where a block lies in its chunk's `Cells`. Coordinates may be the world's. */
export function cellIndex(x: number, y: number, z: number): number {
  return spread(x & LAST) | (spread(y & LAST) << 1) | (spread(z & LAST) << 2);
}

/** Where it lies in an unpacked chunk, which goes row by row and then layer by layer. */
export function plainIndex(x: number, y: number, z: number): number {
  return (x & LAST) | ((z & LAST) << CHUNK_SHIFT) | ((y & LAST) << (2 * CHUNK_SHIFT));
}

export function bitsFor(largest: number): number {
  return 32 - Math.clz32(largest);
}

let tables: { plainIndices: Uint16Array; places: Uint16Array } | undefined;

/** `plainIndices` is by cell. `places` is by id, and is all zeros between calls. */
function sharedTables(): NonNullable<typeof tables> {
  if (tables) return tables;
  tables = { plainIndices: new Uint16Array(CHUNK_VOLUME), places: new Uint16Array(MAX_BLOCK_ID + 1) };
  for (let index = 0; index < CHUNK_VOLUME; index++) {
    tables.plainIndices[cellIndex(index, index >> (2 * CHUNK_SHIFT), index >> CHUNK_SHIFT)] = index;
  }
  return tables;
}

/** The different ids of an unpacked chunk. `use` also gets, by id, each one's place in that list plus one. */
export function withPalette<Result>(ids: Uint16Array, use: (palette: number[], places: Uint16Array) => Result): Result {
  const { places } = sharedTables();
  const palette: number[] = [];
  for (let index = 0; index < CHUNK_VOLUME; index++) {
    if (places[ids[index]] === 0) places[ids[index]] = palette.push(ids[index]);
  }
  try {
    return use(palette, places);
  } finally {
    for (const id of palette) places[id] = 0;
  }
}

/** Along x, y and z: a bit for each coordinate at which a chunk has a block. */
export type Extent = [x: number, y: number, z: number];

export function extentOf(ids: Uint16Array): Extent {
  let [xs, ys, zs] = [0, 0, 0];
  for (let row = 0; row < CHUNK_SIZE * CHUNK_SIZE; row++) {
    let blocks = 0;
    for (let x = 0; x < CHUNK_SIZE; x++) if (ids[(row << CHUNK_SHIFT) | x] !== 0) blocks |= 1 << x;
    if (blocks === 0) continue;
    xs |= blocks;
    ys |= 1 << (row >> CHUNK_SHIFT);
    zs |= 1 << (row & LAST);
  }
  return [xs, ys, zs];
}

export class Cells {
  readonly bits: number;
  /** The palette, the cells, and room to read a word from the last of them. */
  readonly data: Uint16Array;
  /** How many of them are not air. */
  count = 0;
  /** How many frames or other worlds still read it. While any does, an edit goes to a copy. */
  readers = 0;
  /** Kept up by edits, so that a frame's snapshot need not look at every block. Removing a block makes it unknown. */
  extent: Extent | undefined;
  /** Its entries come first in `data`. It is 0 if the cells hold ids. */
  readonly #paletteRoom: number;
  #paletteSize = 0;

  private constructor(bits: number) {
    this.bits = bits;
    this.#paletteRoom = bits > MAX_PALETTE_BITS ? 0 : 1 << bits;
    this.data = sharedArray(Uint16Array, this.#paletteRoom + (bits * CHUNK_VOLUME) / 16 + 2);
  }

  static uniform(id: number): Cells {
    const cells = new Cells(0);
    cells.data[cells.#paletteSize++] = id;
    cells.count = id === 0 ? 0 : CHUNK_VOLUME;
    cells.extent = id === 0 ? [0, 0, 0] : [-1, -1, -1];
    return cells;
  }

  /** `expectsMore` leaves room for other ids, so that a chunk which is built block by block is seldom packed again. */
  static pack(ids: Uint16Array, expectsMore = false): Cells {
    return withPalette(ids, (palette, places) => {
      let bits = bitsFor(palette.length - 1);
      if (expectsMore && bits > 2) bits = 1 << bitsFor(bits - 1);
      const isDirect = bits > MAX_PALETTE_BITS;
      const cells = new Cells(isDirect ? bitsFor(palette.reduce((all, id) => all | id)) : bits);
      if (!isDirect) {
        cells.data.set(palette);
        cells.#paletteSize = palette.length;
      }
      cells.#write(ids, isDirect ? undefined : places);
      cells.extent = extentOf(ids);
      return cells;
    });
  }

  get(index: number): number {
    const { bits, data } = this;
    const word = this.#paletteRoom + ((index * bits) >> 4);
    const value = ((data[word] | (data[word + 1] << 16)) >>> ((index * bits) & 15)) & ((1 << bits) - 1);
    return this.#paletteRoom > 0 ? data[value] : value;
  }

  /** Returns false, and changes nothing, if the id does not fit. */
  trySet(index: number, id: number): boolean {
    const { bits, data } = this;
    const value = this.#paletteRoom > 0 ? this.#placeOf(id) : id;
    if (value >> bits !== 0) return false;
    this.count += Math.sign(id) - Math.sign(this.get(index));
    const word = this.#paletteRoom + ((index * bits) >> 4);
    const shift = (index * bits) & 15;
    const pair = ((data[word] | (data[word + 1] << 16)) & ~(((1 << bits) - 1) << shift)) | (value << shift);
    data[word] = pair;
    data[word + 1] = pair >>> 16;
    if (id === 0) this.extent = undefined;
    else if (this.extent) {
      const plain = sharedTables().plainIndices[index];
      this.extent[0] |= 1 << (plain & LAST);
      this.extent[1] |= 1 << (plain >> (2 * CHUNK_SHIFT));
      this.extent[2] |= 1 << ((plain >> CHUNK_SHIFT) & LAST);
    }
    return true;
  }

  unpack(ids: Uint16Array): Uint16Array {
    if (this.bits === 0) return ids.fill(this.data[0]);
    const { plainIndices } = sharedTables();
    for (let index = 0; index < CHUNK_VOLUME; index++) ids[plainIndices[index]] = this.get(index);
    return ids;
  }

  clone(): Cells {
    const copy = new Cells(this.bits);
    copy.data.set(this.data);
    copy.count = this.count;
    copy.extent = this.extent && [...this.extent];
    copy.#paletteSize = this.#paletteSize;
    return copy;
  }

  /** Adds the id to the palette if it is new. The place is past the palette's end if that is full. */
  #placeOf(id: number): number {
    let place = 0;
    while (place < this.#paletteSize && this.data[place] !== id) place++;
    if (place === this.#paletteSize && place < this.#paletteRoom) this.data[this.#paletteSize++] = id;
    return place;
  }

  #write(ids: Uint16Array, places: Uint16Array | undefined): void {
    const { plainIndices } = sharedTables();
    const { bits, data } = this;
    let [word, pending, pendingBits, count] = [this.#paletteRoom, 0, 0, 0];
    for (let index = 0; index < CHUNK_VOLUME; index++) {
      const id = ids[plainIndices[index]];
      if (id !== 0) count++;
      pending |= (places ? places[id] - 1 : id) << pendingBits;
      pendingBits += bits;
      if (pendingBits < 16) continue;
      data[word++] = pending;
      pending >>>= 16;
      pendingBits -= 16;
    }
    this.count = count;
  }
}
