// A ray walks the grid of chunks, and the grid of blocks within each chunk that exists (Amanatides and Woo).
//
// The distance to a plane is always computed afresh, by one formula, and planes at the same distance are crossed in
// the order x, y, z. So both grids agree on every crossing, and no error builds up along the ray.
import { CHUNK_SIZE } from "../kernels/voxels/constants.ts";
import { Vec3 } from "../math/vec3.ts";
import type { BlockType } from "./block-types.ts";
import { cellIndex } from "./cells.ts";
import { type Chunk, type Chunks, chunkOf, type Triple } from "./chunks.ts";

/** Where a ray meets a block, in the world's own coordinates. */
export interface VoxelHit {
  x: number;
  y: number;
  z: number;
  /** Of the face that was hit, so adding it gives the block in front. Zero if the ray starts inside the block. */
  normal: Vec3;
  distance: number;
}

/** A ray enters a cell through a plane across `axis`, or starts in it if that is `STARTS_INSIDE`. */
interface Entry {
  distance: number;
  axis: number;
}

const AXES = [0, 1, 2];
const STARTS_INSIDE = 3;

export class GridRay {
  readonly #origin: Triple;
  readonly #direction: Triple;
  readonly #reach: number;

  constructor(origin: Triple, direction: Triple, reach: number) {
    this.#origin = origin;
    this.#direction = direction;
    this.#reach = reach;
  }

  cast(chunks: Chunks, types: readonly BlockType[]): VoxelHit | null {
    const start: Entry = { distance: 0, axis: STARTS_INSIDE };
    const place = this.#blockAt(start).map(chunkOf);
    let entry = start;
    for (let steps = chunks.size; steps > 0; steps--) {
      const chunk = chunks.find(place[0], place[1], place[2]);
      const hit = chunk && this.#castInChunk(chunk, entry, types);
      if (hit) return hit;
      entry = this.#step(place, CHUNK_SIZE);
      if (entry.distance > this.#reach) return null;
    }
    // A longer walk would cost more than trying each chunk that there is, and might never end.
    const ahead = chunks.sorted().flatMap((chunk) => {
      const into = this.#entryInto(chunk);
      return into && into.distance >= entry.distance ? [{ chunk, into }] : [];
    });
    ahead.sort((a, b) => a.into.distance - b.into.distance || a.into.axis - b.into.axis);
    for (const { chunk, into } of ahead) {
      const hit = this.#castInChunk(chunk, into, types);
      if (hit) return hit;
    }
    return null;
  }

  /** To the plane through which the ray leaves a cell of a grid. */
  #exitDistance(axis: number, cell: number, size: number): number {
    const direction = this.#direction[axis];
    return direction === 0 ? Infinity : ((direction > 0 ? cell + 1 : cell) * size - this.#origin[axis]) / direction;
  }

  /** Moves `cell` to the next one along the ray. */
  #step(cell: number[], size: number): Entry {
    let [axis, distance] = [0, Infinity];
    for (let other = 0; other < 3; other++) {
      const exit = this.#exitDistance(other, cell[other], size);
      if (exit < distance) [axis, distance] = [other, exit];
    }
    cell[axis] += Math.sign(this.#direction[axis]);
    return { distance, axis };
  }

  /** The block that the ray is in just after an entry. Rounding may put the first guess one off. */
  #blockAt(entry: Entry): number[] {
    return AXES.map((axis) => {
      const sign = Math.sign(this.#direction[axis]);
      const hasLeft = (block: number): boolean => {
        const exit = this.#exitDistance(axis, block, 1);
        return exit < entry.distance || (exit === entry.distance && axis <= entry.axis);
      };
      const guess = Math.floor(this.#origin[axis] + this.#direction[axis] * entry.distance);
      return hasLeft(guess) ? guess + sign : hasLeft(guess - sign) ? guess : guess - sign;
    });
  }

  #entryInto({ x, y, z }: Chunk): Entry | undefined {
    let entry: Entry = { distance: 0, axis: STARTS_INSIDE };
    let exit = this.#reach;
    for (const [axis, place] of [x, y, z].entries()) {
      const sign = Math.sign(this.#direction[axis]);
      if (sign === 0 && chunkOf(this.#origin[axis]) !== place) return undefined;
      const distance = sign === 0 ? 0 : this.#exitDistance(axis, place - sign, CHUNK_SIZE);
      if (distance > 0 && distance >= entry.distance) entry = { distance, axis };
      exit = Math.min(exit, this.#exitDistance(axis, place, CHUNK_SIZE));
    }
    return entry.distance <= exit ? entry : undefined;
  }

  #castInChunk({ x, y, z, cells }: Chunk, entry: Entry, types: readonly BlockType[]): VoxelHit | undefined {
    const block = this.#blockAt(entry);
    // The count ends a ray from so far away that a step no longer changes its coordinates.
    for (let steps = 3 * CHUNK_SIZE; steps > 0 && entry.distance <= this.#reach; steps--) {
      if (chunkOf(block[0]) !== x || chunkOf(block[1]) !== y || chunkOf(block[2]) !== z) break;
      if (types[cells.get(cellIndex(block[0], block[1], block[2]))].solid) return this.#hit(block, entry);
      entry = this.#step(block, 1);
    }
    return undefined;
  }

  #hit(block: number[], { distance, axis }: Entry): VoxelHit {
    const startsOnFace = (across: number): boolean =>
      this.#direction[across] !== 0 && Number.isInteger(this.#origin[across]);
    const face = axis === STARTS_INSIDE ? AXES.find(startsOnFace) : axis;
    const normal = new Vec3().copy(AXES.map((across) => (across === face ? -Math.sign(this.#direction[across]) : 0)));
    // Adding 0 turns -0 into 0.
    return { x: block[0] + 0, y: block[1] + 0, z: block[2] + 0, normal, distance };
  }
}
