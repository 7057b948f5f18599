// Coarse coverage: lists the stamps of the region that a triangle may cover, and that hi-Z does not hide.

import { addressOf, bytesOf, setVector, vectorAt } from "../support/arrays";
import { reserve } from "../support/context";
import { first, firstFloat, lesser, mulAdd, splat, splatInt, spread } from "../support/simd";
import { PITCH, pixelAt, STAMP_SHIFT, STAMP_SIZE, STAMPS_ACROSS } from "./buffers";
import { hiZ, maySmallShow, refreshHiZIfStale, stampDepths } from "./hi-z";
import { Setup } from "./setup";
import { depthAcross, Stamp } from "./stamp";

/** Listing a triangle writes no more stamps than this. */
export const MAX_STAMPS_PER_TRIANGLE = STAMPS_ACROSS * STAMPS_ACROSS + 4;

/** Adds a stamp to the list if `isWanted` is 1. It is written either way, which is cheaper than a branch. */
// @inline
function append(end: usize, stamp: v128, isWanted: i32): usize {
  v128.store(end, stamp);
  return end + isWanted * bytesOf<Stamp>();
}

// @inline
function stampAt(setup: Setup, x: i32, y: i32): v128 {
  return i32x4(i32(pixelAt(x, y)), x, y, i32(addressOf(setup)));
}

/** A triangle of up to 8x8 pixels takes up to four stamps from its own corner on, if it `isWanted`. */
// @inline
export function listSmall(setup: Setup, end: usize, isWanted: i32): usize {
  const stamp = stampAt(setup, first(setup.left), first(setup.top));
  const isWide = isWanted & (first(setup.moreAcross) >> STAMP_SHIFT);
  const isTall = isWanted & (first(setup.moreDown) >> STAMP_SHIFT);
  end = append(end, stamp, isWanted);
  end = append(end, i32x4.add(stamp, i32x4(16, STAMP_SIZE, 0, 0)), isWide);
  end = append(end, i32x4.add(stamp, i32x4(STAMP_SIZE * i32(PITCH), 0, STAMP_SIZE, 0)), isTall);
  return append(end, i32x4.add(stamp, i32x4(STAMP_SIZE * i32(PITCH) + 16, STAMP_SIZE, STAMP_SIZE, 0)), isWide & isTall);
}

/** An edge's highest value in each of four stamps. */
// @inline
function edgeAtBest(value: v128, perX: v128, perY: v128, x: v128, top: i32): v128 {
  const best = first(value) + first(perY) * top + 3 * (max(first(perX), 0) + max(first(perY), 0));
  return i32x4.add(splatInt(best), i32x4.mul(spread(perX), x));
}

/** A bit for the first stamp in each row of a strip. */
const EACH_ROW: u64 = u64.MAX_VALUE / 15;
/** Each stamp of a strip four stamps wide, row by row, less the strip's first. */
const stripStamps = reserve(4 * STAMPS_ACROSS * bytesOf<Stamp>());
for (let index = 0; index < 4 * STAMPS_ACROSS; index++) {
  const x = (index & 3) * STAMP_SIZE;
  const y = (index >> 2) * STAMP_SIZE;
  setVector(stripStamps, index, i32x4(y * i32(PITCH) + 4 * x, x, y, 0));
}

/** A larger one takes the stamps of the tile's grid that its edges and hi-Z do not rule out. */
function listLarge(setup: Setup, end: usize): usize {
  const topRow = first(setup.top) >> STAMP_SHIFT;
  const rowCount = ((first(setup.top) + first(setup.moreDown)) >> STAMP_SHIFT) - topRow + 1;
  const rightColumn = (first(setup.left) + first(setup.moreAcross)) >> STAMP_SHIFT;
  const top = topRow * STAMP_SIZE;
  const nearSide = splatInt(firstFloat(setup.depthPerX) > 0 ? 3 : 0);
  const nearRow = splat(f32(top + (firstFloat(setup.depthPerY) > 0 ? 3 : 0)));
  const aPerRow = i32x4.shl(spread(setup.edgeAPerY), STAMP_SHIFT);
  const bPerRow = i32x4.shl(spread(setup.edgeBPerY), STAMP_SHIFT);
  const cPerRow = i32x4.shl(spread(setup.edgeCPerY), STAMP_SHIFT);
  const depthPerY = spread(setup.depthPerY);
  const limit = spread(setup.nearest);
  const testsDepth = spread(setup.testsDepth);
  const strip = stripStamps;
  for (let column = first(setup.left) >> STAMP_SHIFT; column <= rightColumn; column += 4) {
    const x = i32x4.add(splatInt(column * STAMP_SIZE), i32x4(0, 4, 8, 12));
    let a = edgeAtBest(setup.edgeA, setup.edgeAPerX, setup.edgeAPerY, x, top);
    let b = edgeAtBest(setup.edgeB, setup.edgeBPerX, setup.edgeBPerY, x, top);
    let c = edgeAtBest(setup.edgeC, setup.edgeCPerX, setup.edgeCPerY, x, top);
    const across = depthAcross(setup, i32x4.add(x, nearSide));
    let y = nearRow;
    let farthest = stampDepths(hiZ, column, topRow);
    let ruledOut: u64 = 0;
    for (let bit: u64 = 0; bit < u64(4 * rowCount); bit += 4) {
      const isHidden = i32x4.gt_s(
        v128.and(v128.load(farthest), testsDepth),
        lesser(limit, mulAdd(depthPerY, y, across)),
      );
      ruledOut |= u64(i32x4.bitmask(v128.or(v128.or(a, b), v128.or(c, isHidden)))) << bit;
      farthest += 4 * STAMPS_ACROSS;
      a = i32x4.add(a, aPerRow);
      b = i32x4.add(b, bPerRow);
      c = i32x4.add(c, cPerRow);
      y = f32x4.add(y, splat(f32(STAMP_SIZE)));
    }
    const inBox = (u64((2 << min(rightColumn - column, 3)) - 1) * EACH_ROW) >> (64 - 4 * rowCount);
    const corner = stampAt(setup, column * STAMP_SIZE, top);
    for (let wanted = inBox & ~ruledOut; wanted; wanted &= wanted - 1) {
      end = append(end, i32x4.add(corner, vectorAt(strip, i32(ctz(wanted)))), 1);
    }
  }
  return end;
}

/**
 * Appends a triangle's `Stamp`s to the list that ends at `end`, and returns the new end. A small triangle is tested
 * against hi-Z only if `testsSmall`, which pays when its stamps cost more than a depth test.
 */
// @inline
export function listStamps(setup: Setup, end: usize, testsSmall: bool): usize {
  const size = first(setup.moreAcross) | first(setup.moreDown);
  if (u32(size) < 2 * STAMP_SIZE) {
    end = listSmall(setup, end, testsSmall ? maySmallShow(setup) : 1);
  } else if (size > 0) {
    refreshHiZIfStale();
    end = listLarge(setup, end);
  }
  return end;
}
