// Rays through the cells, one side at a time (Amanatides and Woo).
import { type CellMap, sideOf, type Triple } from "./cell-map.ts";

export interface Trace {
  /** In lengths of the ray's direction. */
  distance: number;
  /** The cell that the ray was in, and the side on which the wall stands. */
  index: number;
  side: number;
}

/** How far the ray goes before it is within the grid's box, or `Infinity` if it never is. */
function distanceToGrid({ size }: CellMap, origin: Triple, direction: Triple): number {
  let [entry, exit] = [0, Infinity];
  for (let axis = 0; axis < 3; axis++) {
    if (direction[axis] === 0) {
      if (origin[axis] < 0 || origin[axis] > size[axis]) return Infinity;
      continue;
    }
    const [low, high] = [-origin[axis] / direction[axis], (size[axis] - origin[axis]) / direction[axis]];
    entry = Math.max(entry, Math.min(low, high));
    exit = Math.min(exit, Math.max(low, high));
  }
  return entry <= exit ? entry : Infinity;
}

/** The first wall that the ray meets from the front. Walls are one-sided, so it passes out of rock that it starts in. */
export function traceWalls(map: CellMap, origin: Triple, direction: Triple, maxDistance: number): Trace | null {
  const entry = distanceToGrid(map, origin, direction);
  if (entry === Infinity) return null;
  const cell = origin.map((start, axis) => {
    return Math.min(Math.max(Math.floor(start + entry * direction[axis]), 0), map.size[axis] - 1);
  }) as Triple;
  const distanceToSide = (axis: number): number => {
    if (direction[axis] === 0) return Infinity;
    return Math.max((cell[axis] + (direction[axis] > 0 ? 1 : 0) - origin[axis]) / direction[axis], 0);
  };
  const distances = [0, 1, 2].map(distanceToSide);
  while (map.contains(...cell)) {
    const distance = Math.min(...distances);
    if (!(distance <= maxDistance)) break;
    const axis = distances.indexOf(distance);
    const [index, side] = [map.indexOf(...cell), sideOf(axis, direction[axis])];
    if (map.flags[index] & (1 << side)) return { distance, index, side };
    cell[axis] += direction[axis] < 0 ? -1 : 1;
    distances[axis] = distanceToSide(axis);
  }
  return null;
}
