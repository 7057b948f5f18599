import type { Vec3Like } from "../math/vec3.ts";
import { toAnyCell } from "./arguments.ts";
import type { Triple } from "./cell-map.ts";

/** Cells in a row along x, from `left` up to `right`, which is left out. */
export interface CellRun {
  left: number;
  right: number;
  y: number;
  z: number;
}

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

  /** @internal The runs may overlap. */
  constructor(runs: readonly CellRun[]) {
    if (runs.length > 0) {
      let { left, right, y: bottom, y: top, z: back, z: front } = runs[0];
      for (const run of runs) {
        left = Math.min(left, run.left);
        right = Math.max(right, run.right);
        bottom = Math.min(bottom, run.y);
        top = Math.max(top, run.y);
        back = Math.min(back, run.z);
        front = Math.max(front, run.z);
      }
      this.min = [left, bottom, back];
      this.size = [right - left, top + 1 - bottom, front + 1 - back];
    }
    const marks = new Uint8Array(this.size[0] * this.size[1] * this.size[2]);
    let count = 0;
    for (const { left, right, y, z } of runs) {
      for (let place = this.#placeOf(left, y, z), end = place + right - left; place < end; place++) {
        count += 1 - marks[place];
        marks[place] = 1;
      }
    }
    this.marks = marks;
    this.count = count;
  }

  /** Takes `null`, which `cellAt` gives outside the grid. */
  has(cell: Vec3Like | null): boolean {
    if (cell === null) return false;
    const coordinates = toAnyCell(cell);
    const isInBox = coordinates.every((at, axis) => at >= this.min[axis] && at < this.min[axis] + this.size[axis]);
    return isInBox && this.marks[this.#placeOf(...coordinates)] === 1;
  }

  *[Symbol.iterator](): Iterator<Triple> {
    const { min, size, marks } = this;
    for (let place = marks.indexOf(1); place >= 0; place = marks.indexOf(1, place + 1)) {
      const row = Math.floor(place / size[0]);
      yield [min[0] + (place % size[0]), min[1] + (row % size[1]), min[2] + Math.floor(row / size[1])];
    }
  }

  #placeOf(x: number, y: number, z: number): number {
    const { min, size } = this;
    return x - min[0] + size[0] * (y - min[1] + size[1] * (z - min[2]));
  }
}
