import { NumberList } from "../number-list.ts";
import { CORNER_SIZE } from "./obj-file.ts";

const NONE = -1;
/** Keeps the tip of a cone from taking quadratic time. A corner that is missed is only stored twice. */
const LONGEST_SEARCH = 32;

/**
 * Numbers the distinct triples of a position and two more integers, in the order they are first seen. The few that
 * share a position are chained from it, which needs no hashing and reads memory in nearly the file's order.
 */
export class CornerTable {
  readonly corners = new NumberList<Int32Array>(Int32Array);
  readonly #latestAt: Int32Array;
  readonly #earlier = new NumberList<Int32Array>(Int32Array);

  constructor(positionCount: number) {
    this.#latestAt = new Int32Array(positionCount).fill(NONE);
  }

  get size(): number {
    return this.#earlier.length;
  }

  numberOf(position: number, second: number, third: number): number {
    const corners = this.corners.data;
    let entry = this.#latestAt[position];
    for (let step = 0; entry !== NONE && step < LONGEST_SEARCH; step++) {
      if (corners[entry * CORNER_SIZE + 1] === second && corners[entry * CORNER_SIZE + 2] === third) return entry;
      entry = this.#earlier.data[entry];
    }
    this.corners.push3(position, second, third);
    this.#earlier.push(this.#latestAt[position]);
    this.#latestAt[position] = this.size - 1;
    return this.size - 1;
  }

  /** Takes time for its entries only, however many positions there are. */
  clear(): void {
    const { data, length } = this.corners;
    for (let place = 0; place < length; place += CORNER_SIZE) this.#latestAt[data[place]] = NONE;
    this.corners.length = 0;
    this.#earlier.length = 0;
  }
}
