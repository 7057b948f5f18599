// Spheres against the walls. Lengths are in cells, and a centre is changed in place.
import { boxAround, type CellMap, lengthOf, OPEN, offsetToCell, type Triple } from "./cell-map.ts";

/** A sphere may lie this deep in a wall and still count as clear of it, so that one at rest stays at rest. */
const SKIN = 1e-9;
/** How far short of a wall a centre stops. It must exceed the rounding of a trip to world space and back. */
const CLEARANCE = 1e-6;
/** A corner takes three pushes. In a gap that is too narrow, they would never end. */
const MAX_PUSHES = 16;
/** No move is so long that it could skip a cell. */
const MAX_STEP = 0.5;
const MAX_OFFSET = 2 ** 64;
const MIN_STEP = 1 / 32;

const isInOpenCell = (map: CellMap, [x, y, z]: Triple): boolean =>
  map.isOpen(Math.floor(x), Math.floor(y), Math.floor(z));

const clampToCell = (value: number, cell: number): number =>
  Math.min(Math.max(value, cell + CLEARANCE), cell + 1 - CLEARANCE);

/**
 * The only way in which a centre travels: one axis at a time, and only into an open cell. So whatever the radius and
 * the speed, it stays among the open cells that connect to the one it started in.
 */
function advance(map: CellMap, center: Triple, direction: Triple, length: number, pushes: Triple): void {
  for (let axis = 0; axis < 3; axis++) {
    const from = center[axis];
    const to = from + direction[axis] * length;
    center[axis] = to;
    if (isInOpenCell(map, center)) continue;
    center[axis] = clampToCell(to, Math.floor(from));
    pushes[axis] += center[axis] - to;
  }
}

/** From the centre to the nearest point of a wall, if the sphere reaches one. */
function deepestContact(map: CellMap, center: Triple, radius: number): Triple | null {
  let [nearest, least]: [Triple | null, number] = [null, radius - SKIN];
  const { min, max } = boxAround(center, radius);
  // Cells beyond the shell of rock around the grid are never the nearest.
  for (let z = Math.max(min[2], -1); z < max[2] && z <= map.size[2]; z++) {
    for (let y = Math.max(min[1], -1); y < max[1] && y <= map.size[1]; y++) {
      for (let x = Math.max(min[0], -1); x < max[0] && x <= map.size[0]; x++) {
        if (map.isOpen(x, y, z)) continue;
        const offset = offsetToCell(center, [x, y, z]);
        if (lengthOf(offset) < least) [nearest, least] = [offset, lengthOf(offset)];
      }
    }
  }
  return nearest;
}

/** Moves a centre that is in rock to the nearest open cell. Returns false if the grid has none. */
function escapeRock(map: CellMap, center: Triple, pushes: Triple): boolean {
  let [nearest, least]: [Triple | null, number] = [null, Infinity];
  const farthest = lengthOf(center) + lengthOf(map.size);
  // A box holds every cell within `reach`, so the search ends once the nearest cell found is that near.
  for (let reach = 1; least > reach / 2 && reach / 2 < farthest; reach *= 2) {
    map.forEach(boxAround(center, reach), (index, x, y, z) => {
      const distance = map.flags[index] & OPEN ? lengthOf(offsetToCell(center, [x, y, z])) : Infinity;
      if (distance < least) [nearest, least] = [[x, y, z], distance];
    });
  }
  for (let axis = 0; nearest && axis < 3; axis++) {
    const inside = clampToCell(center[axis], nearest[axis]);
    pushes[axis] += inside - center[axis];
    center[axis] = inside;
  }
  return nearest !== null;
}

/** The deepest contact goes first. That clears the cells beside it too, so the seams of a flat wall catch nothing. */
function pushOut(map: CellMap, center: Triple, radius: number, pushes: Triple): void {
  for (let push = 0; push < MAX_PUSHES; push++) {
    const offset = deepestContact(map, center, radius);
    if (!offset) return;
    const distance = lengthOf(offset);
    if (distance === 0) {
      for (let axis = 0; axis < 3; axis++) center[axis] = clampToCell(center[axis], Math.floor(center[axis]));
      continue;
    }
    const away = offset.map((part) => -part / distance) as Triple;
    const depth = Math.min(radius - distance, MAX_STEP);
    for (let axis = 0; axis < 3; axis++) pushes[axis] += away[axis] * depth;
    advance(map, center, away, depth, pushes);
  }
}

/** Moves a sphere by `offset`, sliding along what it meets. Returns the sum of the walls' pushes, if any. */
export function moveSphere(map: CellMap, center: Triple, radius: number, offset: Triple): Triple | null {
  const pushes: Triple = [0, 0, 0];
  if (!isInOpenCell(map, center) && !escapeRock(map, center, pushes)) return null;
  pushOut(map, center, radius, pushes);

  // The square of a vast offset would overflow, and leave it with no direction.
  const largest = Math.max(...offset.map(Math.abs));
  const bounded = largest > MAX_OFFSET ? (offset.map((part) => (part / largest) * MAX_OFFSET) as Triple) : offset;
  const direction = bounded.map((part) => part / lengthOf(bounded)) as Triple;
  const longestStep = Math.min(Math.max(radius / 2, MIN_STEP), MAX_STEP);
  // Far more than it takes to cross the grid. The limit ends a slide that would otherwise creep on for hours.
  const length = Math.min(lengthOf(offset), 8 * lengthOf(map.size));
  const steps = Math.ceil(length / longestStep);
  for (let step = 0; step < steps; step++) {
    const before = [...center];
    advance(map, center, direction, length / steps, pushes);
    pushOut(map, center, radius, pushes);
    if (center.every((value, axis) => Math.abs(value - before[axis]) <= SKIN)) break;
  }
  return lengthOf(pushes) > 0 ? pushes : null;
}
