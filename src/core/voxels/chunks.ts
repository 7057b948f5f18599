// A world's blocks: the chunks that hold any, found by their coordinates. Nothing here checks its arguments.
import { RastileError } from "../errors.ts";
import { CHUNK_SIZE, CHUNK_VOLUME } from "../kernels/voxels/constants.ts";
import { Box3 } from "../math/box3.ts";
import { newId } from "../memory/tracked-array.ts";
import { Cells, cellIndex, extentOf, plainIndex } from "./cells.ts";

export type Triple = [x: number, y: number, z: number];

export const MAX_CHUNKS = 1 << 20;
/** Below this many blocks, setting them one by one is quicker than packing their chunk again. */
const FEW_BLOCKS = CHUNK_VOLUME / 16;

export interface Chunk {
  /** Counted in chunks. */
  readonly x: number;
  readonly y: number;
  readonly z: number;
  cells: Cells;
  /** New whenever its blocks change, or those that touch it from outside. No two chunks ever have the same. */
  version: number;
  /** Around its blocks, once something has asked. */
  bounds?: Box3;
}

/** The blocks from `min` up to, but not including, `max`. */
export interface Span {
  min: Triple;
  max: Triple;
}

/** The ids of a span, in rows along x. */
export interface Bulk {
  ids: ArrayLike<number>;
  indexOf(x: number, y: number, z: number): number;
}

export function chunkOf(coordinate: number): number {
  return Math.floor(coordinate / CHUNK_SIZE);
}

/** A small integer near the origin, where looking up must be fast. */
function keyOf(x: number, y: number, z: number): number | string {
  const isNear = Math.abs(x) < 512 && Math.abs(y) < 512 && Math.abs(z) < 512;
  return isNear ? (x & 1023) | ((y & 1023) << 10) | ((z & 1023) << 20) : `${x},${y},${z}`;
}

export function volumeOf({ min, max }: Span): number {
  return Math.max(max[0] - min[0], 0) * Math.max(max[1] - min[1], 0) * Math.max(max[2] - min[2], 0);
}

/** The chunks that a span reaches into. */
function inChunks({ min, max }: Span): Span {
  return {
    min: [chunkOf(min[0]), chunkOf(min[1]), chunkOf(min[2])],
    max: [chunkOf(max[0] - 1) + 1, chunkOf(max[1] - 1) + 1, chunkOf(max[2] - 1) + 1],
  };
}

function partIn({ min, max }: Span, chunkX: number, chunkY: number, chunkZ: number): Span {
  const [x, y, z] = [chunkX * CHUNK_SIZE, chunkY * CHUNK_SIZE, chunkZ * CHUNK_SIZE];
  return {
    min: [Math.max(min[0], x), Math.max(min[1], y), Math.max(min[2], z)],
    max: [Math.min(max[0], x + CHUNK_SIZE), Math.min(max[1], y + CHUNK_SIZE), Math.min(max[2], z + CHUNK_SIZE)],
  };
}

export function forEachIn({ min, max }: Span, visit: (x: number, y: number, z: number) => void): void {
  for (let y = min[1]; y < max[1]; y++) {
    for (let z = min[2]; z < max[2]; z++) for (let x = min[0]; x < max[0]; x++) visit(x, y, z);
  }
}

let unpacked: Uint16Array | undefined;

/** The chunk's ids by `plainIndex`, until the next call. */
export function unpack(cells: Cells | undefined): Uint16Array {
  unpacked ??= new Uint16Array(CHUNK_VOLUME);
  return cells ? cells.unpack(unpacked) : unpacked.fill(0);
}

/** Visits the first block of each row along x. */
function forEachRow({ min, max }: Span, visit: (x: number, y: number, z: number, length: number) => void): void {
  forEachIn({ min, max: [min[0] + 1, max[1], max[2]] }, (x, y, z) => visit(x, y, z, max[0] - min[0]));
}

function fillRows(id: number, part: Span, chunkIds: Uint16Array): void {
  forEachRow(part, (x, y, z, length) => chunkIds.fill(id, plainIndex(x, y, z), plainIndex(x, y, z) + length));
}

function copyRows({ ids, indexOf }: Bulk, part: Span, chunkIds: Uint16Array): void {
  forEachRow(part, (x, y, z, length) => {
    const [from, to] = [indexOf(x, y, z), plainIndex(x, y, z)];
    for (let step = 0; step < length; step++) chunkIds[to + step] = ids[from + step];
  });
}

function boundsOf({ x, y, z, cells }: Chunk): Box3 {
  cells.extent ??= extentOf(unpack(cells));
  const used = cells.extent;
  const ends = [x, y, z].map((chunk) => (chunk + 1) * CHUNK_SIZE);
  return new Box3(
    used.map((bits, axis) => ends[axis] - 1 - Math.clz32(bits & -bits)),
    used.map((bits, axis) => ends[axis] - Math.clz32(bits)),
  );
}

export class Chunks {
  blockCount = 0;
  /** New whenever any block changes. */
  version: number = newId();
  readonly #byKey = new Map<number | string, Chunk>();
  #sorted: Chunk[] | undefined;
  #bounds: Box3 | undefined;

  /** In an order that does not depend on how the world was built, and that keeps neighbours near each other. */
  sorted(): readonly Chunk[] {
    this.#sorted ??= [...this.#byKey.values()].sort((a, b) => a.z - b.z || a.x - b.x || a.y - b.y);
    return this.#sorted;
  }

  get size(): number {
    return this.#byKey.size;
  }

  find(x: number, y: number, z: number): Chunk | undefined {
    return this.#byKey.get(keyOf(x, y, z));
  }

  get(x: number, y: number, z: number): number {
    return this.find(chunkOf(x), chunkOf(y), chunkOf(z))?.cells.get(cellIndex(x, y, z)) ?? 0;
  }

  set(x: number, y: number, z: number, id: number): void {
    if (this.get(x, y, z) !== id) this.write({ min: [x, y, z], max: [x + 1, y + 1, z + 1] }, id);
  }

  /** The parts of a span that lie in chunks which exist. The span may be of any size. */
  partsOf(span: Span): [Span, Chunk][] {
    const range = inChunks(span);
    const isVast = volumeOf(range) > this.size;
    const chunks = isVast ? [...this.#byKey.values()] : [];
    if (!isVast) {
      forEachIn(range, (x, y, z) => {
        const chunk = this.find(x, y, z);
        if (chunk) chunks.push(chunk);
      });
    }
    const parts = chunks.map((chunk): [Span, Chunk] => [partIn(span, chunk.x, chunk.y, chunk.z), chunk]);
    return parts.filter(([part]) => volumeOf(part) > 0);
  }

  /** Fills a span with one id, or with one for each block. */
  write(span: Span, source: number | Bulk): void {
    if (volumeOf(span) === 0) return;
    if (source === 0) {
      for (const [part, { x, y, z }] of this.partsOf(span)) this.#writePart(x, y, z, part, 0);
      return;
    }
    const range = inChunks(span);
    if (this.size + volumeOf(range) > MAX_CHUNKS) this.#checkRoom(span);
    forEachIn(range, (x, y, z) => this.#writePart(x, y, z, partIn(span, x, y, z), source));
  }

  /** Puts cells in a chunk's place, with no regard for its neighbours. */
  put(x: number, y: number, z: number, cells: Cells, formerCount = 0): void {
    const chunk = this.find(x, y, z);
    this.blockCount += cells.count - formerCount;
    this.version = newId();
    this.#bounds = undefined;
    if (!chunk !== (cells.count === 0)) this.#sorted = undefined;
    if (cells.count === 0) this.#byKey.delete(keyOf(x, y, z));
    else if (!chunk) this.#byKey.set(keyOf(x, y, z), { x, y, z, cells, version: this.version, bounds: undefined });
    else [chunk.cells, chunk.version, chunk.bounds] = [cells, this.version, undefined];
  }

  getBounds(): Readonly<Box3> {
    if (this.#bounds) return this.#bounds;
    this.#bounds = new Box3();
    const { min, max } = this.#bounds;
    const spans = (low: number, high: number, chunk: number): boolean =>
      low <= chunk * CHUNK_SIZE && high >= (chunk + 1) * CHUNK_SIZE;
    for (const chunk of this.sorted()) {
      if (spans(min.x, max.x, chunk.x) && spans(min.y, max.y, chunk.y) && spans(min.z, max.z, chunk.z)) continue;
      chunk.bounds ??= boundsOf(chunk);
      this.#bounds.include(chunk.bounds);
    }
    return this.#bounds;
  }

  clear(): void {
    this.#byKey.clear();
    this.#sorted = this.#bounds = undefined;
    this.blockCount = 0;
    this.version = newId();
  }

  #checkRoom(span: Span): void {
    const needed = this.size + volumeOf(inChunks(span)) - this.partsOf(span).length;
    if (needed <= MAX_CHUNKS) return;
    const limit = `${MAX_CHUNKS} chunks of ${CHUNK_SIZE}x${CHUNK_SIZE}x${CHUNK_SIZE} blocks`;
    throw new RastileError("limit-exceeded", `A VoxelWorld holds at most ${limit}, and this would take ${needed}`);
  }

  #writePart(chunkX: number, chunkY: number, chunkZ: number, part: Span, source: number | Bulk): void {
    let cells = this.find(chunkX, chunkY, chunkZ)?.cells;
    const formerCount = cells?.count;
    const volume = volumeOf(part);
    if (volume === CHUNK_VOLUME && typeof source === "number") {
      cells = Cells.uniform(source);
    } else if (volume > FEW_BLOCKS) {
      const ids = unpack(volume < CHUNK_VOLUME ? cells : undefined);
      if (typeof source === "number") fillRows(source, part, ids);
      else copyRows(source, part, ids);
      cells = Cells.pack(ids);
    } else {
      let edited = !cells ? Cells.uniform(0) : cells.readers > 0 ? cells.clone() : cells;
      forEachIn(part, (x, y, z) => {
        const id = typeof source === "number" ? source : source.ids[source.indexOf(x, y, z)];
        if (edited.trySet(cellIndex(x, y, z), id)) return;
        const ids = unpack(edited);
        ids[plainIndex(x, y, z)] = id;
        edited = Cells.pack(ids, true);
      });
      cells = edited;
    }
    this.put(chunkX, chunkY, chunkZ, cells, formerCount);
    this.#touchAround(part);
  }

  /** The faces of a block, and their occlusion, depend on the 26 blocks around it. */
  #touchAround({ min, max }: Span): void {
    const range = inChunks({ min: [min[0] - 1, min[1] - 1, min[2] - 1], max: [max[0] + 1, max[1] + 1, max[2] + 1] });
    if (volumeOf(range) === 1) return;
    forEachIn(range, (x, y, z) => {
      const chunk = this.find(x, y, z);
      if (chunk) chunk.version = newId();
    });
  }
}
