// Hierarchical depth (hi-Z): the farthest depth in each stamp of a tile, and in all of it. Whatever lies behind that
// cannot show. Depth is reversed, so greater is nearer.

import { addressOf, bytesOf, setVector } from "../support/arrays";
import { reserve } from "../support/context";
import { eachW, eachX, eachY, eachZ, first, highHalves, splatInt, yzx } from "../support/simd";
import { Run } from "./bins";
import { BLOCKED, DEPTHS, firstRow, lastRow, PITCH, pixelAt, STAMP_SHIFT, STAMP_SIZE, STAMPS_ACROSS } from "./buffers";
import { target } from "./target";

/** It is followed by the depths of its stamps, row by row. */
@unmanaged
export class HiZ {
  farthest: i32;
}

/** With room to read four depths from the last stamp on. */
export const HI_Z_BYTES: usize = 32 + 4 * STAMPS_ACROSS * STAMPS_ACROSS;

/** Of the tile being drawn. It may lag behind the depth buffer, which only makes it hide less. */
export const hiZ: HiZ = changetype<HiZ>(reserve(HI_Z_BYTES));

// @inline
export function stampDepths(tile: HiZ, column: i32, row: i32): usize {
  return addressOf(tile) + bytesOf<HiZ>() + 4 * (row * STAMPS_ACROSS + column);
}

/** Whether nothing at `nearest` or beyond can show in a box of the tile's pixels. */
export function hides(tile: HiZ, left: i32, top: i32, right: i32, bottom: i32, nearest: i32): bool {
  if (nearest < tile.farthest) return true;
  const depth = splatInt(nearest);
  const lastColumn = right >> STAMP_SHIFT;
  for (let column = left >> STAMP_SHIFT; column <= lastColumn; column += 4) {
    const inBox = i32x4.le_s(i32x4(0, 1, 2, 3), splatInt(lastColumn - column));
    for (let row = top >> STAMP_SHIFT; row <= bottom >> STAMP_SHIFT; row++) {
      if (v128.any_true(v128.andnot(inBox, i32x4.gt_s(v128.load(stampDepths(tile, column, row)), depth)))) return false;
    }
  }
  return true;
}

/** Refreshing costs about as much as drawing twenty stamps. */
const STAMPS_PER_REFRESH = 192;
let stampsSinceRefresh = 0;

/** Hi-Z then hides nothing from the far plane on. */
export function clearHiZ(): void {
  stampsSinceRefresh = 0;
  memory.fill(addressOf(hiZ), 0, HI_Z_BYTES);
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

/** Reads the region's depth buffer. */
export function refreshHiZ(): void {
  stampsSinceRefresh = 0;
  let all = splatInt(BLOCKED);
  for (let row = firstRow >> STAMP_SHIFT; row <= lastRow >> STAMP_SHIFT; row++) {
    for (let column = 0; column < STAMPS_ACROSS; column += 4) {
      const stamps = pixelAt(column * STAMP_SIZE, row * STAMP_SIZE);
      const a = farthestByColumn(stamps);
      const b = farthestByColumn(stamps + 16);
      const c = farthestByColumn(stamps + 32);
      const d = farthestByColumn(stamps + 48);
      const four = farther(
        farther(eachX(a, b, c, d), eachY(a, b, c, d)),
        farther(eachZ(a, b, c, d), eachW(a, b, c, d)),
      );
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
