// Checks of the cells and boxes that users hand in.
import { checkInteger, checkNumber, refuse } from "../check.ts";
import { toVec3, type Vec3Like } from "../math/vec3.ts";
import { type CellBox, type CellMap, MAX_CELLS, MAX_SIDE, type Triple } from "./cell-map.ts";

const AXES = ["x", "y", "z"];

function toIntegers(name: string, vector: Vec3Like, min: readonly number[], max: readonly number[]): Triple {
  const coordinates = toVec3(vector, name).toArray();
  return coordinates.map((at, axis) => checkInteger(`${name}.${AXES[axis]}`, at, min[axis], max[axis])) as Triple;
}

export function toSize(size: Vec3Like): Triple {
  const counts = toIntegers("size", size, [1, 1, 1], [MAX_SIDE, MAX_SIDE, MAX_SIDE]);
  const isTooLarge = counts[0] * counts[1] * counts[2] > MAX_CELLS;
  return isTooLarge ? refuse("size", `at most ${MAX_CELLS} cells in all`, counts, "out-of-range") : counts;
}

export function toCell({ size }: CellMap, cell: Vec3Like): Triple {
  const last = size.map((count) => count - 1);
  return toIntegers("cell", cell, [0, 0, 0], last);
}

/** It may lie outside the grid. A fraction is refused, since it means that a point was given in place of a cell. */
export function toAnyCell(cell: Vec3Like): Triple {
  return toIntegers("cell", cell, [], []);
}

export function toBox({ size }: CellMap, min: Vec3Like, maxExclusive: Vec3Like): CellBox {
  const start = toIntegers("min", min, [0, 0, 0], size);
  return { min: start, max: toIntegers("maxExclusive", maxExclusive, start, size) };
}

export function checkDistance(name: string, distance: number): number {
  return distance === Infinity ? distance : checkNumber(name, distance, 0);
}
