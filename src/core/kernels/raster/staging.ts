// Up to 64 triangles wait here, and then go to the bins together: first each tile collects a bit for every triangle
// that touches it, then each tile gets one run with copies of its triangles, in the order in which they were staged.

import { addressOf, after, at, bytesOf, setWord, wordAt } from "../support/arrays";
import { reserve } from "../support/context";
import { splatInt } from "../support/simd";
import { allocate } from "./arena";
import { addRun, ownBin, Run } from "./bins";
import { MAX_TARGET_SIZE, SUBPIXELS, TILE_SHIFT, TILE_SIZE } from "./constants";
import { sampleReach } from "./target";
import {
  bottomOf,
  boxInTile,
  edgeValue,
  highest,
  leftOf,
  lowest,
  packedBox,
  pixelBox,
  rightOf,
  Triangle,
  tagged,
  topOf,
  xOf,
  yOf,
} from "./triangle";

export const STAGING_CAPACITY = 64;
const staged = reserve(STAGING_CAPACITY * bytesOf<Triangle>());
export let stagedCount: i32 = 0;

/** The tiles that staged triangles touch, each as its row << 16 | its column. */
const touched = reserve((4 * MAX_TARGET_SIZE * MAX_TARGET_SIZE) / (TILE_SIZE * TILE_SIZE) + 4);

// @inline
export function stagedAt(index: i32): Triangle {
  return at<Triangle>(staged, index);
}

/**
 * There must be room. The vertices must wind clockwise, and their box must hold a pixel. `b` and `c` keep their tags.
 */
// @inline
export function stage(a: v128, b: v128, c: v128, id: i32): void {
  const triangle = stagedAt(stagedCount++);
  triangle.a = tagged(a, id);
  triangle.b = b;
  triangle.c = c;
}

/** Returns the new number of touched tiles. */
// @inline
function touch(column: i32, row: i32, bit: u64, touchedCount: i32): i32 {
  const bin = ownBin(column, row);
  const before = bin.staged;
  bin.staged = before | bit;
  setWord(touched, touchedCount, (row << 16) | column);
  return touchedCount + i32(before === 0);
}

const TILE_SUBPIXELS = TILE_SIZE * SUBPIXELS;

/** The edge's value at the tile's sample that lies farthest inside it. */
// @inline
function bestInTile(from: v128, to: v128, column: i32, row: i32): i64 {
  const span = TILE_SUBPIXELS - SUBPIXELS + sampleReach;
  const x = column * TILE_SUBPIXELS + select(span, -sampleReach, yOf(to) < yOf(from));
  return edgeValue(from, to, x, row * TILE_SUBPIXELS + select(span, -sampleReach, xOf(to) > xOf(from)));
}

function touchSeveral(triangle: Triangle, tiles: v128, bit: u64, touchedCount: i32): i32 {
  const left = leftOf(tiles);
  const right = rightOf(tiles);
  const a = triangle.a;
  const b = triangle.b;
  const c = triangle.c;
  const abStep = i64(yOf(a) - yOf(b)) * TILE_SUBPIXELS;
  const bcStep = i64(yOf(b) - yOf(c)) * TILE_SUBPIXELS;
  for (let row = topOf(tiles); row <= bottomOf(tiles); row++) {
    let ab = bestInTile(a, b, left, row);
    let bc = bestInTile(b, c, left, row);
    let ca = bestInTile(c, a, left, row);
    for (let column = left; column <= right; column++, ab += abStep, bc += bcStep, ca -= abStep + bcStep) {
      if ((ab | bc | ca) >= 0) touchedCount = touch(column, row, bit, touchedCount);
    }
  }
  return touchedCount;
}

function touchTiles(): i32 {
  let touchedCount = 0;
  for (let index = 0, count = stagedCount; index < count; index++) {
    const triangle = stagedAt(index);
    const box = pixelBox(lowest(triangle.a, triangle.b, triangle.c), highest(triangle.a, triangle.b, triangle.c));
    const tiles = i32x4.shr_s(box, TILE_SHIFT);
    const bit = u64(1) << index;
    const isInOne = i64x2.extract_lane(tiles, 0) === i64x2.extract_lane(tiles, 1);
    if (isInOne) touchedCount = touch(leftOf(tiles), topOf(tiles), bit, touchedCount);
    else touchedCount = touchSeveral(triangle, tiles, bit, touchedCount);
  }
  return touchedCount;
}

/** Adds a run to a tile's bin. Its `count` triangles are to be written from `data` on, before `closeRun`. */
// @inline
export function openRun(column: i32, row: i32, count: i32, queue: i32): Run {
  const run = addRun(ownBin(column, row));
  run.data = allocate(count * bytesOf<Triangle>());
  run.count = u8(count);
  run.queue = u8(queue);
  run.isCustom = false;
  return run;
}

/** `low` and `high` bound its vertices. The costs are those of `binStaged`. */
// @inline
export function closeRun(
  run: Run,
  column: i32,
  row: i32,
  low: v128,
  high: v128,
  triangleCost: i32,
  pixelCost: i32,
): void {
  run.nearest = i32x4.extract_lane(high, 2);
  const box = boxInTile(pixelBox(low, high), column, row);
  v128.store32_lane(addressOf(run), packedBox(box), 0, offsetof<Run>("left"));
  const pixels = (rightOf(box) - leftOf(box) + 1) * (bottomOf(box) - topOf(box) + 1);
  ownBin(column, row).cost += f32(i32(run.count) * triangleCost + pixels * pixelCost);
}

function writeRun(column: i32, row: i32, queue: i32, triangleCost: i32, pixelCost: i32): void {
  const bin = ownBin(column, row);
  const run = openRun(column, row, i32(popcnt(bin.staged)), queue);
  let copy = changetype<Triangle>(run.data);
  let low = splatInt(i32.MAX_VALUE);
  let high = splatInt(i32.MIN_VALUE);
  for (let rest = bin.staged, source = staged; rest; rest &= rest - 1) {
    const triangle = at<Triangle>(source, i32(ctz(rest)));
    const a = triangle.a;
    const b = triangle.b;
    const c = triangle.c;
    copy.a = a;
    copy.b = b;
    copy.c = c;
    copy = after(copy);
    low = i32x4.min_s(low, lowest(a, b, c));
    high = i32x4.max_s(high, highest(a, b, c));
  }
  bin.staged = 0;
  closeRun(run, column, row, low, high, triangleCost, pixelCost);
}

/**
 * Moves the staged triangles to the bins. Costs are rough nanoseconds: for a triangle, and for a pixel of a run's box.
 */
export function binStaged(queue: i32, triangleCost: i32, pixelCost: i32): void {
  for (let index = 0, count = touchTiles(); index < count; index++) {
    const tile = wordAt(touched, index);
    writeRun(tile & 0xffff, tile >> 16, queue, triangleCost, pixelCost);
  }
  stagedCount = 0;
}
