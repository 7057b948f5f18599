// Draws strips into the samples. A vector holds the four samples of one pixel.

import { addressOf, after, bytesOf } from "../support/arrays";
import { reserve } from "../support/context";
import {
  allX,
  first,
  firstFloat,
  greater,
  highHalves,
  lesser,
  mulAdd,
  plus,
  splat,
  splatInt,
  spread,
  times,
  toFloats,
  yzx,
} from "../support/simd";
import { pixelAt, STAMP_SHIFT, STAMP_SIZE, STAMPS_ACROSS } from "./buffers";
import { SUBPIXEL_SHIFT } from "./constants";
import { hiZ, raiseStampDepth, stampDepths } from "./hi-z";
import {
  claimSamples,
  DepthPlane,
  inPixels,
  KEY_PITCH,
  keysOf,
  nearestOfStamp,
  openColumns,
  openStamps,
  PIXEL_KEY_BYTES,
  planeOfStamp,
  rowsBetween,
  sampleXs,
  sampleYs,
} from "./samples";
import { Setup } from "./setup";
import { STAGING_CAPACITY } from "./staging";
import { appendStrip, Strip, stripOf } from "./strips";
import { target } from "./target";

/** An edge's values at the samples of a pixel of the tile. They are as exact as its value at the centre. */
// @inline
export function edgeAtSamples(atCorner: v128, remainder: v128, perX: v128, perY: v128, x: i32, y: i32): v128 {
  const steps = i32x4.add(i32x4.mul(spread(perX), sampleXs()), i32x4.mul(spread(perY), sampleYs()));
  const atCenter = splatInt(first(atCorner) + first(perX) * x + first(perY) * y);
  return i32x4.add(atCenter, i32x4.shr_s(i32x4.add(steps, spread(remainder)), SUBPIXEL_SHIFT));
}

// @inline
function depthAtSamples(setup: Setup): v128 {
  const across = times(spread(setup.depthPerX), inPixels(sampleXs()));
  return plus(mulAdd(spread(setup.depthPerY), inPixels(sampleYs()), across), spread(setup.depth));
}

/** The fields of a `DepthPlane` that follow `atSamples`. */
// @inline
function restOfPlane(setup: Setup): v128 {
  const floats = f32x4(firstFloat(setup.depthPerX), firstFloat(setup.depthPerY), firstFloat(setup.nearest), 0);
  return i32x4.replace_lane(floats, 3, first(setup.id));
}

// @inline
function fillPlane(plane: DepthPlane, atSamples: v128, rest: v128): void {
  plane.atSamples = atSamples;
  v128.store(addressOf(plane), rest, offsetof<DepthPlane>("perX"));
}

// @inline
export function setDepthPlane(plane: DepthPlane, setup: Setup): void {
  fillPlane(plane, depthAtSamples(setup), restOfPlane(setup));
}

/** Draws the first `width` columns of strips whose stamps have been opened. Returns how many rows they have. */
// @inline
function drawColumns(strip: Strip, end: Strip, width: i32): i32 {
  let total = 0;
  for (; strip !== end; strip = after(strip)) {
    const setup = strip.setup;
    const left = strip.x;
    const top = i32(strip.top);
    let a = edgeAtSamples(setup.edgeA, setup.remainderA, setup.edgeAPerX, setup.edgeAPerY, left, top);
    let b = edgeAtSamples(setup.edgeB, setup.remainderB, setup.edgeBPerX, setup.edgeBPerY, left, top);
    let c = edgeAtSamples(setup.edgeC, setup.remainderC, setup.edgeCPerX, setup.edgeCPerY, left, top);
    const depths = depthAtSamples(setup);
    const x = toFloats(splatInt(left));
    const perX = spread(setup.depthPerX);
    const across0 = mulAdd(perX, x, depths);
    const across1 = mulAdd(perX, plus(x, splat(1)), depths);
    const across2 = mulAdd(perX, plus(x, splat(2)), depths);
    const across3 = mulAdd(perX, plus(x, splat(3)), depths);
    const nearest = spread(setup.nearest);
    const id = spread(setup.id);
    let y = toFloats(splatInt(top));
    let row = keysOf(pixelAt(left, top));
    let rows = i32(strip.bottom) - top + 1;
    total += rows;
    do {
      const down = times(spread(setup.depthPerY), y);
      const aPerX = spread(setup.edgeAPerX);
      const bPerX = spread(setup.edgeBPerX);
      const cPerX = spread(setup.edgeCPerX);
      let ownA = a;
      let ownB = b;
      let ownC = c;
      a = i32x4.add(a, spread(setup.edgeAPerY));
      b = i32x4.add(b, spread(setup.edgeBPerY));
      c = i32x4.add(c, spread(setup.edgeCPerY));
      y = plus(y, splat(1));
      // @unroll
      for (let column = 0; column < 4; column++) {
        const across = column === 0 ? across0 : column === 1 ? across1 : column === 2 ? across2 : across3;
        const outside = i32x4.shr_s(v128.or(v128.or(ownA, ownB), ownC), 31);
        if (column < width)
          claimSamples(row + column * PIXEL_KEY_BYTES, v128.or(lesser(nearest, plus(down, across)), outside), id);
        ownA = i32x4.add(ownA, aPerX);
        ownB = i32x4.add(ownB, bPerX);
        ownC = i32x4.add(ownC, cPerX);
      }
      row += KEY_PITCH;
    } while (--rows);
  }
  return total;
}

function drawWide(strips: usize, end: usize): i32 {
  return drawColumns(changetype<Strip>(strips), changetype<Strip>(end), STAMP_SIZE);
}

function drawNarrow(strips: usize, end: usize): i32 {
  return drawColumns(changetype<Strip>(strips), changetype<Strip>(end), STAMP_SIZE >> 1);
}

/** How many small triangles may be queued. Each takes two strips at most, of which one may be narrow. */
const MOST_SMALLS = 2 * STAGING_CAPACITY;
const wides = MULTISAMPLED ? reserve(2 * MOST_SMALLS * bytesOf<Strip>()) : 0;
const narrows = MULTISAMPLED ? reserve(MOST_SMALLS * bytesOf<Strip>()) : 0;
let endOfWides: usize = wides;
let endOfNarrows: usize = narrows;

/** A triangle of up to 8x8 pixels takes its box, from its own corner on, if it `isWanted`. */
// @inline
export function queueSmall(setup: Setup, isWanted: i32): void {
  const left = first(setup.left);
  const more = first(setup.moreAcross);
  const bottom = first(setup.top) + first(setup.moreDown);
  const rows = rowsBetween(first(setup.top), bottom) & -isWanted;
  openColumns(left >> STAMP_SHIFT, (left + more) >> STAMP_SHIFT, rows);
  const strip = stripOf(setup, left, first(setup.top), bottom);
  const last = i32x4.add(strip, i32x4(more & STAMP_SIZE, 0, 0, 0));
  const endsWide = (more >> 1) & 1;
  endOfWides = appendStrip(appendStrip(endOfWides, strip, isWanted & (more >> STAMP_SHIFT)), last, isWanted & endsWide);
  endOfNarrows = appendStrip(endOfNarrows, last, isWanted & ~endsWide);
}

/** Returns how many rows they have. */
export function drawQueuedSmalls(): i32 {
  const rows = drawWide(wides, endOfWides) + drawNarrow(narrows, endOfNarrows);
  endOfWides = wides;
  endOfNarrows = narrows;
  return rows;
}

/** The parts of strips that need their samples. One strip leaves fewer than `STAMPS_ACROSS`. */
const PART_BATCH = 64;
const parts = MULTISAMPLED ? reserve((PART_BATCH + STAMPS_ACROSS) * bytesOf<Strip>()) : 0;

/**
 * A stamp that a strip covers whole takes its plane if it is clearly behind it, and is skipped if it is clearly in
 * front. Appends the rows around those to the parts. Returns the parts' new end.
 */
// @inline
function drawWholeStamps(strip: Strip, end: usize, startRow: i32, endRow: i32): usize {
  const setup = strip.setup;
  const column = strip.x >> STAMP_SHIFT;
  const atSamples = depthAtSamples(setup);
  const rest = restOfPlane(setup);
  const lows = lesser(atSamples, highHalves(atSamples, atSamples));
  const highs = greater(atSamples, highHalves(atSamples, atSamples));
  const left = times(spread(setup.depthPerX), toFloats(splatInt(strip.x)));
  const right = times(spread(setup.depthPerX), toFloats(splatInt(strip.x + 3)));
  // The farthest depth in the first lane, and the nearest in the others.
  const farAcross = plus(lesser(left, right), lesser(lows, yzx(lows)));
  const across = v128.shuffle<f32>(farAcross, allX(plus(greater(left, right), greater(highs, yzx(highs)))), 0, 5, 6, 7);
  const perY = spread(setup.depthPerY);
  const nearest = spread(setup.nearest);
  const toRow = v128.and(v128.xor(f32x4.gt(perY, splat(0)), i32x4(-1, 0, 0, 0)), splatInt(STAMP_SIZE - 1));
  const usesHiZ = target.usesHiZ;
  let y = toFloats(i32x4.add(splatInt(startRow * STAMP_SIZE), toRow));
  let top = i32(strip.top);
  let opened = rowsBetween(top, strip.bottom);
  for (let row = startRow; row < endRow; row++, y = plus(y, splat(f32(STAMP_SIZE)))) {
    const bounds = lesser(nearest, mulAdd(perY, y, across));
    if (first(bounds) > load<i32>(nearestOfStamp(column, row))) {
      fillPlane(planeOfStamp(column, row), atSamples, rest);
      v128.store32_lane(nearestOfStamp(column, row), bounds, 1);
      if (usesHiZ) raiseStampDepth(column, row, first(bounds));
    } else if (i32x4.extract_lane(bounds, 1) >= load<i32>(stampDepths(hiZ, column, row))) continue;
    if (top < row * STAMP_SIZE) end = appendStrip(end, stripOf(setup, strip.x, top, row * STAMP_SIZE - 1), 1);
    top = (row + 1) * STAMP_SIZE;
    opened ^= 1 << row;
  }
  openStamps(column, opened);
  return appendStrip(end, stripOf(setup, strip.x, top, strip.bottom), i32(top <= i32(strip.bottom)));
}

/** For strips on the grid of stamps. Returns how many rows took their samples, and one for each whole stamp. */
export function drawLargeStrips(strip: Strip, last: Strip): i32 {
  let total = 0;
  while (strip !== last) {
    let end = parts;
    for (; strip !== last && end < parts + PART_BATCH * bytesOf<Strip>(); strip = after(strip)) {
      const startRow = (i32(strip.innerTop) + STAMP_SIZE - 1) >> STAMP_SHIFT;
      const endRow = (i32(strip.innerBottom) + 1) >> STAMP_SHIFT;
      if (startRow < endRow) {
        total += endRow - startRow;
        end = drawWholeStamps(strip, end, startRow, endRow);
      } else {
        end = appendStrip(end, v128.load(addressOf(strip)), 1);
        openStamps(strip.x >> STAMP_SHIFT, rowsBetween(strip.top, strip.bottom));
      }
    }
    total += drawWide(parts, end);
  }
  return total;
}
