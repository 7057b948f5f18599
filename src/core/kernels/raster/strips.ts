// Coarse coverage by strips: columns four pixels wide, each cut down to the rows that a triangle's edges and hi-Z leave.
// A long, thin triangle then costs little more than its length, however large its box is.
import { addressOf, after, at, bytesOf, laneOf } from "../support/arrays";
import {
  eachW,
  eachX,
  eachY,
  eachZ,
  first,
  greater,
  highHalves,
  lesser,
  mulAdd,
  over,
  plus,
  rounded,
  splat,
  splatInt,
  spread,
  times,
  toFloats,
  yzx,
} from "../support/simd";
import { STAMP_SHIFT, STAMP_SIZE, STAMPS_ACROSS } from "./buffers";
import { SAMPLE_REACH, SUBPIXEL_SHIFT, SUBPIXELS, TILE_SIZE } from "./constants";
import { hiZ, stampDepths } from "./hi-z";
import { Setup } from "./setup";

@unmanaged
export class Strip {
  /** Its first column in the tile. */
  x: i32;
  /** Its first and last row. With multisampling, each is followed by that of the rows whose every sample is covered. */
  top: i16;
  innerTop: i16;
  bottom: i16;
  innerBottom: i16;
  setup: Setup;
}

/** Listing a triangle writes no more strips than this. */
export const MAX_STRIPS_PER_TRIANGLE = STAMPS_ACROSS + 1;

/** It has no inner rows. */
// @inline
export function stripOf(setup: Setup, x: i32, top: i32, bottom: i32): v128 {
  return i32x4(x, top | (TILE_SIZE << 16), bottom, i32(addressOf(setup)));
}

/** Adds a strip to the list if `isWanted` is 1. It is written either way, which is cheaper than a branch. */
// @inline
export function appendStrip(end: usize, strip: v128, isWanted: i32): usize {
  v128.store(end, strip);
  return end + isWanted * bytesOf<Strip>();
}

/** A triangle of up to 8x8 pixels takes its whole box, if it `isWanted`. */
// @inline
export function listSmallStrips(setup: Setup, end: usize, isWanted: i32): usize {
  const strip = stripOf(setup, first(setup.left), first(setup.top), first(setup.top) + first(setup.moreDown));
  end = appendStrip(end, strip, isWanted);
  return appendStrip(
    end,
    i32x4.add(strip, i32x4(STAMP_SIZE, 0, 0, 0)),
    isWanted & (first(setup.moreAcross) >> STAMP_SHIFT),
  );
}

/**
 * How many rows an edge's value in the tile's first row takes to reach 0, in each of four strips. That is the value at
 * the strip's sample farthest inside the edge, or for its `inner` rows at the one farthest outside.
 */
// @inline
function rowsToZero(value: v128, perX: v128, perY: v128, x: v128, inner: bool): v128 {
  const across = spread(perX);
  let extreme = inner ? i32x4.min_s(across, splatInt(0)) : i32x4.max_s(across, splatInt(0));
  extreme = i32x4.add(i32x4.add(extreme, extreme), extreme);
  if (MULTISAMPLED) {
    const slope = i32x4.add(i32x4.abs(across), i32x4.abs(spread(perY)));
    const toSample = i32x4.add(i32x4.shr_s(i32x4.mul(slope, splatInt(SAMPLE_REACH)), SUBPIXEL_SHIFT), splatInt(1));
    extreme = inner ? i32x4.sub(extreme, toSample) : i32x4.add(extreme, toSample);
  }
  // The values are whole, so adding a half changes no sign, and a level edge then gives an infinity and not NaN.
  const atTop = plus(toFloats(i32x4.add(i32x4.add(spread(value), i32x4.mul(across, x)), extreme)), splat(0.5));
  return over(atTop, toFloats(i32x4.abs(spread(perY))));
}

/** An edge whose value grows downward bounds the top. Any other gives NaN, which is ignored. */
// @inline
function topWithin(top: v128, rows: v128, perY: v128): v128 {
  return greater(top, v128.or(f32x4.neg(rows), i32x4.shr_s(spread(perY), 31)));
}

// @inline
function bottomWithin(bottom: v128, rows: v128, perY: v128): v128 {
  return lesser(bottom, v128.or(rows, i32x4.gt_s(spread(perY), splatInt(-1))));
}

/** In rows. It is far more than the rounding of those that lie within a tile. */
const ROW_SLACK: f32 = 1.0 / 1024;

// @inline
function topOf(setup: Setup, a: v128, b: v128, c: v128, slack: f32): v128 {
  const top = topWithin(topWithin(topWithin(splat(-1), a, setup.edgeAPerY), b, setup.edgeBPerY), c, setup.edgeCPerY);
  return rounded(plus(lesser(splat(f32(TILE_SIZE)), top), splat(0.5 - slack)));
}

// @inline
function bottomOf(setup: Setup, a: v128, b: v128, c: v128, slack: f32): v128 {
  const withinA = bottomWithin(splat(f32(TILE_SIZE)), a, setup.edgeAPerY);
  const bottom = bottomWithin(bottomWithin(withinA, b, setup.edgeBPerY), c, setup.edgeCPerY);
  return rounded(plus(greater(splat(-1), bottom), splat(slack - 0.5)));
}

/** The part of the depth that is the same in every row, at the nearest sample of each strip. */
// @inline
function nearestAcross(setup: Setup, x: v128): v128 {
  const perX = spread(setup.depthPerX);
  const left = toFloats(x);
  let depth = spread(setup.depth);
  if (MULTISAMPLED) {
    const reach = splat(f32(SAMPLE_REACH) / f32(SUBPIXELS));
    depth = plus(mulAdd(f32x4.abs(spread(setup.depthPerY)), reach, times(f32x4.abs(perX), reach)), depth);
  }
  return plus(greater(times(perX, left), times(perX, plus(left, splat(3)))), depth);
}

// @inline
function leastOf(lanes: v128): i32 {
  const pairs = i32x4.min_s(lanes, highHalves(lanes, lanes));
  return first(i32x4.min_s(pairs, yzx(pairs)));
}

/** Four strips side by side, as the edges leave them. */
@unmanaged
export class StripGroup {
  top: v128;
  bottom: v128;
  /** Only with multisampling. */
  innerTop: v128;
  innerBottom: v128;
  left: i32;
  /** The first and the last row of stamps that any of them touches. */
  startRow: i32;
  endRow: i32;
  setup: Setup;
}

export const MAX_GROUPS_PER_TRIANGLE = STAMPS_ACROSS / 4;

// @inline
function columnsFrom(left: i32): v128 {
  return i32x4.add(splatInt(left), i32x4(0, 4, 8, 12));
}

// @inline
function fitGroup(group: StripGroup, setup: Setup, left: i32, right: i32): void {
  const x = columnsFrom(left);
  let a = rowsToZero(setup.edgeA, setup.edgeAPerX, setup.edgeAPerY, x, false);
  let b = rowsToZero(setup.edgeB, setup.edgeBPerX, setup.edgeBPerY, x, false);
  let c = rowsToZero(setup.edgeC, setup.edgeCPerX, setup.edgeCPerY, x, false);
  let top = i32x4.max_s(topOf(setup, a, b, c, ROW_SLACK), spread(setup.top));
  let bottom = i32x4.min_s(bottomOf(setup, a, b, c, ROW_SLACK), i32x4.add(spread(setup.top), spread(setup.moreDown)));
  if (MULTISAMPLED) {
    a = rowsToZero(setup.edgeA, setup.edgeAPerX, setup.edgeAPerY, x, true);
    b = rowsToZero(setup.edgeB, setup.edgeBPerX, setup.edgeBPerY, x, true);
    c = rowsToZero(setup.edgeC, setup.edgeCPerX, setup.edgeCPerY, x, true);
    const innerBottom = bottomOf(setup, a, b, c, -ROW_SLACK);
    group.innerTop = topOf(setup, a, b, c, -ROW_SLACK);
    group.innerBottom = innerBottom;
  }
  const isEmpty = v128.or(i32x4.gt_s(top, bottom), i32x4.gt_s(x, splatInt(right)));
  top = v128.or(top, v128.and(isEmpty, splatInt(TILE_SIZE)));
  bottom = v128.or(bottom, isEmpty);
  group.top = top;
  group.bottom = bottom;
  group.left = left;
  group.startRow = leastOf(top) >> STAMP_SHIFT;
  group.endRow = -leastOf(i32x4.neg(bottom)) >> STAMP_SHIFT;
  group.setup = setup;
}

/**
 * Writes the groups of those of `count` triangles that are larger than 8x8 pixels, in order, and then one of no
 * triangle. This is a loop of its own so that no branch waits for the divisions.
 */
export function fitStrips(setups: usize, count: i32, group: StripGroup): void {
  for (let index = 0; index < count; index += 4) {
    const four = at<Setup>(setups, index >> 2);
    const isLarge = i32x4.gt_s(v128.or(four.moreAcross, four.moreDown), splatInt(2 * STAMP_SIZE - 1));
    for (let rest = i32x4.bitmask(isLarge) & ((1 << min(count - index, 4)) - 1); rest; rest &= rest - 1) {
      const setup = laneOf(four, ctz(rest));
      const right = first(setup.left) + first(setup.moreAcross);
      let left = first(setup.left) & -STAMP_SIZE;
      do {
        fitGroup(group, setup, left, right);
        group = after(group);
        left += 4 * STAMP_SIZE;
      } while (left <= right);
    }
  }
  group.setup = changetype<Setup>(0);
}

/** Appends what hi-Z leaves of a group's strips, and returns the new end of the list. */
// @inline
export function listStrips(group: StripGroup, end: usize): usize {
  const setup = group.setup;
  const x = columnsFrom(group.left);
  const stampTop = v128.andnot(group.top, splatInt(STAMP_SIZE - 1));
  const across = nearestAcross(setup, x);
  const perY = spread(setup.depthPerY);
  const toNearRow = v128.and(f32x4.gt(perY, splat(0)), splatInt(STAMP_SIZE - 1));
  const nearest = spread(setup.nearest);
  const testsDepth = spread(setup.testsDepth);
  let bottom = group.bottom;
  // The first and the last of each strip's stamps that may show.
  let firstShown = splatInt(TILE_SIZE);
  let lastShown = splatInt(-1);
  let y = splatInt(group.startRow * STAMP_SIZE);
  let farthest = stampDepths(hiZ, group.left >> STAMP_SHIFT, group.startRow);
  for (let more = group.endRow - group.startRow; more >= 0; more--) {
    const depth = lesser(nearest, mulAdd(perY, toFloats(v128.or(y, toNearRow)), across));
    const isBeyond = v128.or(i32x4.gt_s(stampTop, y), i32x4.gt_s(y, bottom));
    const own = v128.or(v128.or(isBeyond, i32x4.gt_s(v128.and(v128.load(farthest), testsDepth), depth)), y);
    firstShown = i32x4.min_u(firstShown, own);
    lastShown = i32x4.max_s(lastShown, own);
    y = i32x4.add(y, splatInt(STAMP_SIZE));
    farthest += 4 * STAMPS_ACROSS;
  }
  const shown = i32x4.bitmask(lastShown) ^ 15;
  let top = i32x4.max_s(group.top, firstShown);
  bottom = i32x4.min_s(bottom, v128.or(lastShown, splatInt(STAMP_SIZE - 1)));
  if (MULTISAMPLED) {
    top = v128.or(top, i32x4.shl(i32x4.max_s(group.innerTop, top), 16));
    bottom = v128.or(bottom, i32x4.shl(i32x4.min_s(group.innerBottom, bottom), 16));
  }
  const owner = splatInt(i32(addressOf(setup)));
  end = appendStrip(end, eachX(x, top, bottom, owner), shown & 1);
  end = appendStrip(end, eachY(x, top, bottom, owner), (shown >> 1) & 1);
  end = appendStrip(end, eachZ(x, top, bottom, owner), (shown >> 2) & 1);
  return appendStrip(end, eachW(x, top, bottom, owner), shown >> 3);
}
