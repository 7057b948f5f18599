// A horizon holds the farthest depth in each stamp of a tile. Whatever lies behind it cannot show.
import { addressOf, bytesOf, setVector } from "../support/arrays";
import { frame, reserve } from "../support/context";
import { eachW, eachX, eachY, eachZ, first, highHalves, splatInt, yzx } from "../support/simd";
import { BLOCKED, DEPTHS, firstRow, lastRow, PITCH, pixelAt, STAMP_SHIFT, STAMP_SIZE, STAMPS_ACROSS } from "./buffers";

/** It is followed by the depths of its stamps, row by row. */
@unmanaged
export class Horizon {
  farthest: i32;
}

/** With room to read four depths from the last stamp on. */
export const HORIZON_BYTES: usize = 32 + 4 * STAMPS_ACROSS * STAMPS_ACROSS;

/** Of the tile being drawn. It may lag behind the depth buffer, which only makes it hide less. */
export const horizon: Horizon = changetype<Horizon>(reserve(HORIZON_BYTES));

// @inline
export function horizonOfTile(tile: i32): Horizon {
  return changetype<Horizon>(frame.occluderHorizons + tile * HORIZON_BYTES);
}

// @inline
export function stampDepths(tile: Horizon, column: i32, row: i32): usize {
  return addressOf(tile) + bytesOf<Horizon>() + 4 * (row * STAMPS_ACROSS + column);
}

/** Whether nothing at `nearest` or beyond can show in a box of the tile's pixels. */
export function hides(tile: Horizon, left: i32, top: i32, right: i32, bottom: i32, nearest: i32): bool {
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

export function clearHorizon(): void {
  memory.fill(addressOf(horizon), 0, HORIZON_BYTES);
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

export function refreshHorizon(): void {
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
      setVector(stampDepths(horizon, column, row), 0, four);
      all = farther(all, four);
    }
  }
  all = farther(all, highHalves(all, all));
  horizon.farthest = first(farther(all, yzx(all)));
}
