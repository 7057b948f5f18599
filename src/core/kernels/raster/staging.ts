// A meshlet's triangles wait here, and then go to the bins together: first each tile collects a bit for every triangle
// that touches it, then each tile gets one run with copies of its triangles.

import { Pass, passOf } from "../scene/draws";
import { item } from "../scene/geometry/item";
import { addOrderKeys } from "../scene/geometry/order";
import { allocate } from "../support/arena";
import { addressOf, after, at, bytesOf, setWord, wordAt } from "../support/arrays";
import { frame, lane, reserve } from "../support/context";
import { splatInt } from "../support/simd";
import { addRun, Bin, Run } from "./bins";
import { MAX_TARGET_SIZE, SUBPIXEL_SHIFT, SUBPIXELS, TILE_SHIFT, TILE_SIZE } from "./constants";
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

const CAPACITY = 64;
const staged = reserve(CAPACITY * bytesOf<Triangle>());
let stagedCount = 0;

/** The tiles that staged triangles touch, each as its row << 16 | its column. */
const touched = reserve((4 * MAX_TARGET_SIZE * MAX_TARGET_SIZE) / (TILE_SIZE * TILE_SIZE) + 4);

/** The vertices must enclose a positive area, and their box must hold a pixel. */
// @inline
export function stage(a: v128, b: v128, c: v128, id: i32): void {
  if (stagedCount === CAPACITY) binStaged();
  const triangle = at<Triangle>(staged, stagedCount++);
  triangle.a = tagged(a, id);
  triangle.b = b;
  triangle.c = c;
}

/** Returns the new number of touched tiles. */
// @inline
function touch(column: i32, row: i32, bit: u64, touchedCount: i32): i32 {
  const bin = at<Bin>(lane.bins, row * frame.tilesAcross + column);
  const before = bin.staged;
  bin.staged = before | bit;
  setWord(touched, touchedCount, (row << 16) | column);
  return touchedCount + i32(before === 0);
}

/** Tests the tile's pixel that lies farthest inside the edge. */
// @inline
function isOutside(from: v128, to: v128, column: i32, row: i32): bool {
  const span = (TILE_SIZE - 1) * SUBPIXELS;
  const x = (column << (TILE_SHIFT + SUBPIXEL_SHIFT)) + (yOf(to) < yOf(from) ? span : 0);
  const y = (row << (TILE_SHIFT + SUBPIXEL_SHIFT)) + (xOf(to) > xOf(from) ? span : 0);
  return edgeValue(from, to, x, y) < 0;
}

function touchSeveral(triangle: Triangle, tiles: v128, bit: u64, touchedCount: i32): i32 {
  const a = triangle.a;
  const b = triangle.b;
  const c = triangle.c;
  const mayMiss = rightOf(tiles) > leftOf(tiles) && bottomOf(tiles) > topOf(tiles);
  for (let row = topOf(tiles); row <= bottomOf(tiles); row++) {
    for (let column = leftOf(tiles); column <= rightOf(tiles); column++) {
      if (mayMiss && (isOutside(a, b, column, row) || isOutside(b, c, column, row) || isOutside(c, a, column, row))) {
        continue;
      }
      touchedCount = touch(column, row, bit, touchedCount);
    }
  }
  return touchedCount;
}

function touchTiles(): i32 {
  let touchedCount = 0;
  for (let index = 0, count = stagedCount; index < count; index++) {
    const triangle = at<Triangle>(staged, index);
    const box = pixelBox(lowest(triangle.a, triangle.b, triangle.c), highest(triangle.a, triangle.b, triangle.c));
    const tiles = i32x4.shr_s(box, TILE_SHIFT);
    const bit = u64(1) << index;
    const isInOne = i64x2.extract_lane(tiles, 0) === i64x2.extract_lane(tiles, 1);
    if (isInOne) touchedCount = touch(leftOf(tiles), topOf(tiles), bit, touchedCount);
    else touchedCount = touchSeveral(triangle, tiles, bit, touchedCount);
  }
  return touchedCount;
}

function writeRun(column: i32, row: i32, pass: Pass): void {
  const bin = at<Bin>(lane.bins, row * frame.tilesAcross + column);
  const count = i32(popcnt(bin.staged));
  const run = addRun(bin);
  let copy = changetype<Triangle>(allocate(count * bytesOf<Triangle>()));
  run.triangles = addressOf(copy);
  run.count = u8(count);
  run.pass = u8(pass);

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
  run.nearest = i32x4.extract_lane(high, 2);
  const box = boxInTile(pixelBox(low, high), column, row);
  v128.store32_lane(addressOf(run), packedBox(box), 0, offsetof<Run>("left"));

  const pixels = (rightOf(box) - leftOf(box) + 1) * (bottomOf(box) - topOf(box) + 1);
  bin.staged = 0;
  bin.cost += f32(pass === Pass.Opaque ? count * 30 + pixels : count * 100 + pixels * 4);
  if (pass === Pass.Ordered) bin.orderedCount += count;
}

/** Moves the staged triangles, which are all of `item`, to the bins. */
export function binStaged(): void {
  const pass = passOf(item.draw);
  if (pass === Pass.Ordered)
    for (let index = 0; index < stagedCount; index++) addOrderKeys(at<Triangle>(staged, index));
  for (let index = 0, count = touchTiles(); index < count; index++) {
    const tile = wordAt(touched, index);
    writeRun(tile & 0xffff, tile >> 16, pass);
  }
  stagedCount = 0;
}
