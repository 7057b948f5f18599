import { toVec3, type Vec3Like } from "../math/vec3.ts";
import type { Triple } from "./cell-map.ts";

/**
 * The cells that a camera may see. It holds all that do show, and a few that just miss. Iterating gives `[x, y, z]`.
 *
 * @example
 * const isInSight = grid.visibleCells(camera).has(grid.cellAt(drone.position));
 */
export class VisibleCells {
  /** How many there are. */
  readonly count: number;
  /** @internal The lowest corner and the size of the box around them, and a byte for each cell of it, x fastest. */
  readonly min: Triple = [0, 0, 0];
  /** @internal */
  readonly size: Triple = [0, 0, 0];
  /** @internal */
  readonly marks: Uint8Array;
  /** @internal x, y and z for each. */
  readonly coordinates: Int32Array;

  /** @internal Takes over a list of coordinates, in which a cell may come more than once. */
  constructor(coordinates: Int32Array) {
    for (let axis = 0; axis < 3 && coordinates.length > 0; axis++) {
      let low = coordinates[axis];
      let high = low;
      for (let at = axis; at < coordinates.length; at += 3) {
        low = Math.min(low, coordinates[at]);
        high = Math.max(high, coordinates[at]);
      }
      this.min[axis] = low;
      this.size[axis] = high - low + 1;
    }
    this.marks = new Uint8Array(this.size[0] * this.size[1] * this.size[2]);
    let kept = 0;
    for (let at = 0; at < coordinates.length; at += 3) {
      const place = this.#placeOf(coordinates[at], coordinates[at + 1], coordinates[at + 2]);
      if (this.marks[place]) continue;
      this.marks[place] = 1;
      for (let axis = 0; axis < 3; axis++) coordinates[kept++] = coordinates[at + axis];
    }
    this.coordinates = coordinates.subarray(0, kept);
    this.count = kept / 3;
  }

  /** Takes `null`, which `cellAt` gives outside the grid. */
  has(cell: Vec3Like | null): boolean {
    if (cell === null) return false;
    const coordinates = toVec3(cell, "A cell").toArray();
    const isInBox = coordinates.every((at, axis) => at >= this.min[axis] && at < this.min[axis] + this.size[axis]);
    return isInBox && this.marks[this.#placeOf(...coordinates)] === 1;
  }

  *[Symbol.iterator](): Iterator<Triple> {
    for (let at = 0; at < this.coordinates.length; at += 3) yield [...this.coordinates.subarray(at, at + 3)] as Triple;
  }

  #placeOf(x: number, y: number, z: number): number {
    const { min, size } = this;
    return x - min[0] + size[0] * (y - min[1] + size[1] * (z - min[2]));
  }
}
