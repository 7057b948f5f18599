// Caverns: open cells eat into the rock around them, as deep as a smooth noise allows at each place.
import { boxAround, type CellBox, type CellMap, OPEN, type Triple } from "./cell-map.ts";

export interface Roughness {
  seed: number;
  depth: number;
  scale: number;
}

/** From 0 up to 1, by integer arithmetic alone, so that a seed gives the same cavern in every engine. */
function hash(seed: number, x: number, y: number, z: number): number {
  let bits = seed ^ Math.imul(x, 0x27d4eb2f) ^ Math.imul(y, 0x165667b1) ^ Math.imul(z, 0x9e3779b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** Blends the hashes of the eight whole points around a point. */
function valueNoise(seed: number, point: number[]): number {
  const [x, y, z] = point.map(Math.floor);
  const shares = point.map((value) => value - Math.floor(value)).map((t) => t * t * (3 - 2 * t));
  const blend = (axis: number, at: (step: number) => number): number =>
    at(0) * (1 - shares[axis]) + at(1) * shares[axis];
  return blend(0, (i) => blend(1, (j) => blend(2, (k) => hash(seed, x + i, y + j, z + k))));
}

/**
 * Opens rock within the box, layer by layer, so that every new cell connects to an old one, whose style it takes.
 * Returns whether it opened any.
 */
export function roughen(map: CellMap, box: CellBox, { seed, depth, scale }: Roughness): boolean {
  // The rock around a blocker stays, or there would be a way past the door.
  const frames = new Set<number>();
  for (const index of map.seals.keys()) map.forEach(boxAround(map.cellOf(index), 1), (near) => frames.add(near));
  const isInBox = (cell: Triple): boolean => cell.every((at, axis) => at >= box.min[axis] && at < box.max[axis]);
  const reachAt = (cell: Triple): number => {
    const point = cell.map((at) => (at + 0.5) / scale);
    // Blended noise crowds around a half. Stretched, it leaves some walls as they are, and digs others in full.
    return (2 * valueNoise(seed, point) - 0.5) * (depth + 1);
  };

  let layer: number[] = [];
  let hasOpened = false;
  map.forEach(box, (index) => map.flags[index] & OPEN && layer.push(index));
  for (let reach = 1; reach <= depth && layer.length > 0; reach++) {
    const next: number[] = [];
    for (const index of layer) {
      for (const step of map.steps) {
        const rock = index + step;
        if (map.flags[rock] !== 0 || frames.has(rock)) continue;
        const cell = map.cellOf(rock);
        if (!isInBox(cell) || reachAt(cell) < reach) continue;
        hasOpened = map.set(rock, OPEN, map.styleNumbers[index]);
        next.push(rock);
      }
    }
    layer = next;
  }
  return hasOpened;
}
