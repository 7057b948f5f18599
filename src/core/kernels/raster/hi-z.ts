// Hierarchical depth (hi-Z): the farthest depth in each stamp of a tile, and in all of it. Whatever lies behind that
// cannot show. Depth is reversed, so greater is nearer.

import { addressOf, bytesOf, setVector, vectorAt } from "../support/arrays";
import { reserve } from "../support/context";
import { allW, allY, eachW, eachX, eachY, eachZ, first, highHalves, splatInt, spread, yzx } from "../support/simd";
import { Run } from "./bins";
import {
  BLOCKED,
  DEPTHS,
  firstRow,
  lastColumn,
  lastRow,
  PITCH,
  pixelAt,
  STAMP_SHIFT,
  STAMP_SIZE,
  STAMPS_ACROSS,
} from "./buffers";
import { boundOfKeys, takeDrawn } from "./samples";
import { Setup } from "./setup";
import { target } from "./target";

/** It is followed by the depths of its stamps, row by row. */
@unmanaged
export class HiZ {
  farthest: i32;
}

/** With room to read four depths from the last stamp on. */
export const HI_Z_BYTES: usize = 32 + 4 * STAMPS_ACROSS * STAMPS_ACROSS;

/** Of the tile being drawn. It bounds the finished depth buffer, and only ever comes nearer. */
export const hiZ: HiZ = changetype<HiZ>(reserve(HI_Z_BYTES));

// @inline
export function stampDepths(tile: HiZ, column: i32, row: i32): usize {
  return addressOf(tile) + bytesOf<HiZ>() + 4 * (row * STAMPS_ACROSS + column);
}

/** Whether nothing at `nearest` or beyond can show in a box of the tile's pixels. */
export function hides(tile: HiZ, left: i32, top: i32, right: i32, bottom: i32, nearest: i32): bool {
  if (nearest < tile.farthest) return true;
  const depth = splatInt(nearest);
  const rightColumn = right >> STAMP_SHIFT;
  for (let column = left >> STAMP_SHIFT; column <= rightColumn; column += 4) {
    const inBox = i32x4.le_s(i32x4(0, 1, 2, 3), splatInt(rightColumn - column));
    for (let row = top >> STAMP_SHIFT; row <= bottom >> STAMP_SHIFT; row++) {
      if (v128.any_true(v128.andnot(inBox, i32x4.gt_s(v128.load(stampDepths(tile, column, row)), depth)))) return false;
    }
  }
  return true;
}

/** 1 if a triangle of up to 8x8 pixels may show, and otherwise 0. Its box touches three stamps each way at most. */
// @inline
export function maySmallShow(setup: Setup): i32 {
  const column = first(setup.left) >> STAMP_SHIFT;
  const upper = first(setup.top) >> STAMP_SHIFT;
  const lower = (first(setup.top) + first(setup.moreDown)) >> STAMP_SHIFT;
  const ends = farther(v128.load(stampDepths(hiZ, column, upper)), v128.load(stampDepths(hiZ, column, lower)));
  const farthest = farther(ends, v128.load(stampDepths(hiZ, column, (upper + lower) >> 1)));
  const hidden = i32x4.bitmask(i32x4.gt_s(v128.and(farthest, spread(setup.testsDepth)), spread(setup.nearest)));
  return i32(ctz(~hidden) + column <= (first(setup.left) + first(setup.moreAcross)) >> STAMP_SHIFT);
}

/** Refreshing costs about as much as drawing twenty stamps. */
const STAMPS_PER_REFRESH = 192;
let stampsSinceRefresh = 0;

/** Hi-Z then hides nothing from the far plane on. */
export function clearHiZ(): void {
  stampsSinceRefresh = 0;
  memory.fill(addressOf(hiZ), 0, HI_Z_BYTES);
}

/** Takes the hi-Z of triangles that will all be drawn, in place of a clear one. */
export function startHiZFrom(known: HiZ): void {
  stampsSinceRefresh = 0;
  memory.copy(addressOf(hiZ), addressOf(known), HI_Z_BYTES);
}

// @inline
function farther(a: v128, b: v128): v128 {
  return i32x4.min_s(a, b);
}

// @inline
function farthestByColumn(stamp: usize): v128 {
  const upper = farther(v128.load(stamp, DEPTHS), v128.load(stamp, DEPTHS + PITCH));
  return farther(upper, farther(v128.load(stamp, DEPTHS + 2 * PITCH), v128.load(stamp, DEPTHS + 3 * PITCH)));
}

// @inline
export function raiseStampDepth(column: i32, row: i32, depth: i32): void {
  store<i32>(stampDepths(hiZ, column, row), max(depth, load<i32>(stampDepths(hiZ, column, row))));
}

/** Reads the samples of the stamps that have changed. */
function measureSamples(): void {
  for (let column = 0; column < STAMPS_ACROSS; column++) {
    for (let rest = takeDrawn(column); rest; rest &= rest - 1) {
      const depths = boundOfKeys(column, ctz(rest), false);
      raiseStampDepth(column, ctz(rest), first(farther(allY(depths), allW(depths))));
    }
  }
}

/** With multisampling, the stamps within the target have been measured already. */
// @inline
function farthestOfFour(column: i32, row: i32): v128 {
  if (MULTISAMPLED) {
    const isOutside = i32x4.gt_s(i32x4(0, 4, 8, 12), splatInt(lastColumn - column * STAMP_SIZE));
    return v128.and(isOutside, splatInt(BLOCKED));
  }
  const stamps = pixelAt(column * STAMP_SIZE, row * STAMP_SIZE);
  const a = farthestByColumn(stamps);
  const b = farthestByColumn(stamps + 16);
  const c = farthestByColumn(stamps + 32);
  const d = farthestByColumn(stamps + 48);
  return farther(farther(eachX(a, b, c, d), eachY(a, b, c, d)), farther(eachZ(a, b, c, d), eachW(a, b, c, d)));
}

/** Reads the region's depth buffer. */
export function refreshHiZ(): void {
  stampsSinceRefresh = 0;
  if (MULTISAMPLED) measureSamples();
  let all = splatInt(BLOCKED);
  for (let row = firstRow >> STAMP_SHIFT; row <= lastRow >> STAMP_SHIFT; row++) {
    for (let column = 0; column < STAMPS_ACROSS; column += 4) {
      const four = i32x4.max_s(farthestOfFour(column, row), vectorAt(stampDepths(hiZ, column, row), 0));
      setVector(stampDepths(hiZ, column, row), 0, four);
      all = farther(all, four);
    }
  }
  all = farther(all, highHalves(all, all));
  hiZ.farthest = first(farther(all, yzx(all)));
}

/** Tells hi-Z that so many stamps have written depth. */
// @inline
export function countDrawnStamps(count: i32): void {
  stampsSinceRefresh += count;
}

export function refreshHiZIfStale(): void {
  if (stampsSinceRefresh >= STAMPS_PER_REFRESH && target.usesHiZ) refreshHiZ();
}

export function refreshHiZIfChanged(): void {
  if (stampsSinceRefresh > 0 && target.usesHiZ) refreshHiZ();
}

/** Whether nothing of a run can show in the region. */
// @inline
export function hidesRun(run: Run): bool {
  return hides(hiZ, run.left, max(i32(run.top), firstRow), run.right, min(i32(run.bottom), lastRow), run.nearest);
}
