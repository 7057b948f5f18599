// The order of the points within one cluster. Its first points, however many, are a fair sample of all: each cell's
// point is picked at random among its largest, and the points of a level are shuffled.
import { CLUSTER_SIZE, FULL_POINT_LEVEL } from "../../core/kernels/scene/constants.ts";
import { unpackSize } from "./point-packing.ts";

/** Multiples of this, which is odd and near the golden section, visit all places and are evenly spread at any time. */
const STRIDE = 2531;
const scrambled = (place: number): number => (place * STRIDE) & (CLUSTER_SIZE - 1);

/** Over two levels, points in a volume multiply by up to 64, and those on a surface by 16. Small counts prove nothing. */
const VOLUME_RATIO = 22;
const LEAST_COUNT = 256;
/** Along an axis of a lattice, over half of so many points repeat a coordinate. */
const LATTICE_SAMPLES = 128;

const levels = new Uint8Array(CLUSTER_SIZE);
const waiting = new Uint16Array(FULL_POINT_LEVEL + 2);
const waitingSplits = new Uint8Array(FULL_POINT_LEVEL + 2);

/**
 * Sets `levels` by a tournament. Runs of points are joined, those that part at the finest level first. Of the two points
 * that stand for them, the loser is needed from that level on.
 */
function pickLevels(splits: Uint8Array, sizes: Float32Array | undefined): void {
  let top = 0;
  for (let place = 0; place < splits.length; place++) {
    const next = place + 1 < splits.length ? splits[place + 1] : 0;
    let winner = place;
    for (; top > 0 && waitingSplits[top] >= next; top--) {
      const rival = waiting[top];
      const lead = (sizes && sizes[rival] - sizes[winner]) || scrambled(rival) - scrambled(winner);
      const loser = lead > 0 ? winner : rival;
      levels[loser] = waitingSplits[top];
      winner += rival - loser;
    }
    waiting[++top] = winner;
    waitingSplits[top] = next;
  }
  levels[waiting[top]] = 0;
}

/**
 * Sorts a cluster's points by level, and gives each level's count. `splits` are those of the Morton sort, and become
 * the points' merge levels.
 */
export function sortByLevel(
  order: Uint32Array,
  splits: Uint8Array,
  sizes: Float32Array | undefined,
  counts: Uint16Array,
): void {
  splits[0] = 0;
  pickLevels(splits, sizes);
  const [points, ownSplits] = [order.slice(), splits.slice()];
  for (let place = 0; place < points.length; place++) counts[levels[place]]++;
  for (let level = 0, sum = 0; level < counts.length; level++) {
    sum += counts[level];
    counts[level] = sum - counts[level];
  }
  for (let step = 0; step < CLUSTER_SIZE; step++) {
    const place = scrambled(step);
    if (place >= points.length) continue;
    const to = counts[levels[place]]++;
    order[to] = points[place];
    // It is a stand-in while it shares its cell, and one level longer beside a neighbour, to close gaps.
    const nearer = Math.max(ownSplits[place], place + 1 < points.length ? ownSplits[place + 1] : 0);
    splits[to] = Math.min(nearer + 1, FULL_POINT_LEVEL);
  }
}

/** Whether a sorted cluster is full and fills a volume. The points of a lattice line up, and hide each other less. */
export function isScattered(positions: Float32Array, counts: Uint16Array): boolean {
  if (positions.length < 3 * CLUSTER_SIZE) return false;
  if (!counts.some((count, level) => count >= LEAST_COUNT && count > VOLUME_RATIO * counts[level - 2])) return false;
  return [0, 1, 2].every((axis) => {
    const coordinates = new Set<number>();
    for (let place = 0; place < LATTICE_SAMPLES; place++) coordinates.add(positions[3 * place + axis]);
    return 2 * coordinates.size > LATTICE_SAMPLES;
  });
}

/** The largest, and the root of the mean square. */
export function measureSizes(packed: Uint16Array): [number, number] {
  let [largest, squares] = [0, 0];
  for (let place = 0; place < packed.length; place++) {
    const size = unpackSize(packed[place]);
    largest = Math.max(largest, size);
    squares += size * size;
  }
  return [largest, Math.sqrt(squares / packed.length)];
}
