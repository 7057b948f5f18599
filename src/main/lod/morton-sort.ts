// Sorts points along the Morton curve, which visits the cells of an octree depth first. A key holds ten levels of the
// tree. Points that share one are sorted again by the next ten, so a stray point far away costs the others no precision.
import { inOrder } from "../../core/geometry/attributes.ts";
import { FULL_POINT_LEVEL } from "../../core/kernels/scene/constants.ts";
import type { Box3 } from "../../core/math/box3.ts";
import { inRanges, type Work } from "../slices.ts";

const KEY_LEVELS = 10;
const LEVELS = FULL_POINT_LEVEL - 1;
const DIGITS = 1 << KEY_LEVELS;
/** Up to so many points are sorted by insertion. */
const FEW = 48;

/** Each number's bits, three places apart. */
const SPREAD = Int32Array.from({ length: DIGITS }, (_, number) => {
  let spread = 0;
  for (let bit = 0; bit < KEY_LEVELS; bit++) spread |= ((number >> bit) & 1) << (3 * bit);
  return spread;
});

/** Points that lie in one cell of `level`. */
interface Run {
  start: number;
  end: number;
  level: number;
}

export class MortonSort {
  /** The points' numbers. */
  readonly order: Uint32Array;
  /** For each place in that order, the first level at which its point is in another cell than the one before it. */
  readonly splits: Uint8Array;
  /** The side of the cube of level 0: a power of two. The corners of all smaller cells lie at multiples of their size. */
  readonly rootSize: number;
  readonly #positions: Readonly<Float32Array>;
  /** In cells of the last level. */
  readonly #origin: Float64Array;
  readonly #keys: Uint32Array;
  readonly #pending: Run[] = [];

  /** `bounds` must hold all points. */
  constructor(positions: Readonly<Float32Array>, bounds: Box3) {
    this.#positions = positions;
    const least = Math.max(...bounds.size) || 1;
    let half = 2 ** -80;
    while (half < least) half *= 2;
    this.rootSize = 2 * half;
    this.#origin = Float64Array.from(bounds.min, (low) => Math.floor(low / half) * 2 ** (LEVELS - 1));
    this.order = inOrder(positions.length / 3);
    this.#keys = new Uint32Array(this.order.length);
    this.splits = new Uint8Array(this.order.length).fill(FULL_POINT_LEVEL, 1);
  }

  *run(): Work {
    const spare = [new Uint32Array(this.order.length), new Uint32Array(this.order.length)];
    this.#refine(0, this.order.length, 0);
    for (let run = this.#pending.pop(); run; run = this.#pending.pop()) {
      const { start, end, level } = run;
      yield* inRanges(end - start, (from, to) => this.#findKeys(start + from, start + to, level));
      yield* radixSort(
        [this.#keys, this.order].map((array) => array.subarray(start, end)),
        spare,
      );
      let open = start;
      yield* inRanges(end - start, (from, to) => {
        open = this.#split(open, start + from, start + to, level);
      });
      this.#refine(open, end, level + KEY_LEVELS);
    }
  }

  #findKeys(start: number, end: number, level: number): void {
    const [positions, keys, order] = [this.#positions, this.#keys, this.order];
    const origin = this.#origin;
    const scale = 2 ** LEVELS / this.rootSize;
    const shift = LEVELS - KEY_LEVELS - level;
    for (let place = start; place < end; place++) {
      const at = 3 * order[place];
      const x = SPREAD[((Math.floor(positions[at] * scale) - origin[0]) >> shift) & (DIGITS - 1)];
      const y = SPREAD[((Math.floor(positions[at + 1] * scale) - origin[1]) >> shift) & (DIGITS - 1)];
      const z = SPREAD[((Math.floor(positions[at + 2] * scale) - origin[2]) >> shift) & (DIGITS - 1)];
      keys[place] = x | (y << 1) | (z << 2);
    }
  }

  /** Refines each run of equal keys that ends among these places. The first starts at `open`, and it returns the next. */
  #split(open: number, start: number, end: number, level: number): number {
    const keys = this.#keys;
    for (let place = start; place < end; place++) {
      const difference = keys[place] ^ keys[open];
      if (difference === 0) continue;
      this.splits[place] = level + (Math.clz32(difference) + 1) / 3;
      this.#refine(open, place, level + KEY_LEVELS);
      open = place;
    }
    return open;
  }

  /** Sorts a run by the levels after its own: at once if it is short, and otherwise later. */
  #refine(start: number, end: number, level: number): void {
    if (end - start < 2 || level === LEVELS) return;
    if (end - start > FEW) {
      this.#pending.push({ start, end, level });
      return;
    }
    const keys = this.#keys;
    const { order } = this;
    this.#findKeys(start, end, level);
    for (let next = start + 1; next < end; next++) {
      const key = keys[next];
      const point = order[next];
      let place = next;
      for (; place > start && keys[place - 1] > key; place--) {
        keys[place] = keys[place - 1];
        order[place] = order[place - 1];
      }
      keys[place] = key;
      order[place] = point;
    }
    this.#refine(this.#split(start, start, end, level), end, level + KEY_LEVELS);
  }
}

function countDigits(keys: Uint32Array, places: Uint32Array, start: number, end: number): void {
  for (let at = start; at < end; at++) {
    places[keys[at] & (DIGITS - 1)]++;
    places[DIGITS + ((keys[at] >> KEY_LEVELS) & (DIGITS - 1))]++;
    places[2 * DIGITS + (keys[at] >> (2 * KEY_LEVELS))]++;
  }
}

function scatter(
  [keys, values]: Uint32Array[],
  [toKeys, toValues]: Uint32Array[],
  places: Uint32Array,
  shift: number,
  start: number,
  end: number,
): void {
  for (let at = start; at < end; at++) {
    const place = places[(keys[at] >> shift) & (DIGITS - 1)]++;
    toKeys[place] = keys[at];
    toValues[place] = values[at];
  }
}

/** Sorts a pair of keys and values by three digits, the lowest first. */
function* radixSort(pair: Uint32Array[], spare: Uint32Array[]): Work {
  const count = pair[0].length;
  const counts = new Uint32Array(3 * DIGITS);
  yield* inRanges(count, (start, end) => countDigits(pair[0], counts, start, end));
  for (let digit = 0; digit < 3; digit++) {
    const places = counts.subarray(digit * DIGITS, (digit + 1) * DIGITS);
    for (let value = 0, sum = 0; value < DIGITS; value++) {
      sum += places[value];
      places[value] = sum - places[value];
    }
    const [from, to] = digit === 1 ? [spare, pair] : [pair, spare];
    yield* inRanges(count, (start, end) => scatter(from, to, places, digit * KEY_LEVELS, start, end));
  }
  for (const [index, array] of pair.entries()) array.set(spare[index].subarray(0, count));
}
