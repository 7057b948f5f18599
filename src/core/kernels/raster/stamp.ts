// A stamp is one triangle over 4x4 pixels. Its rows are evaluated without a branch.

import { after } from "../support/arrays";
import { lesser, mulAdd, plus, splat, splatInt, spread, toFloats } from "../support/simd";
import { DEPTHS, IDS, PITCH, pixelAt } from "./buffers";
import { Setup } from "./setup";
import { Strip } from "./strips";

@unmanaged
export class Stamp {
  /** The address of its first pixel. */
  pixel: usize;
  /** Of that pixel, in the tile. */
  x: i32;
  y: i32;
  setup: Setup;
}

// @inline
export function columnsOf(stamp: Stamp): v128 {
  return i32x4.add(splatInt(stamp.x), i32x4(0, 1, 2, 3));
}

// @inline
export function edgeAt(value: v128, perX: v128, perY: v128, x: v128, y: v128): v128 {
  return i32x4.add(i32x4.add(spread(value), i32x4.mul(spread(perX), x)), i32x4.mul(spread(perY), y));
}

/** The part of the depth that is the same in every row. */
// @inline
export function depthAcross(setup: Setup, x: v128): v128 {
  return mulAdd(spread(setup.depthPerX), toFloats(x), spread(setup.depth));
}

/** Every path takes its depth from here. Pixels that are not covered get a negative one, which fails every test. */
// @inline
export function coveredDepth(a: v128, b: v128, c: v128, across: v128, perY: v128, y: v128, nearest: v128): v128 {
  return v128.or(lesser(nearest, mulAdd(perY, y, across)), i32x4.shr_s(v128.or(v128.or(a, b), c), 31));
}

/** Takes the four pixels where `depth` is nearer than the buffer's, or as near with a greater id. Returns their mask. */
// @inline
export function claimPixels(pixel: usize, depth: v128, id: v128): v128 {
  const oldDepth = v128.load(pixel, DEPTHS);
  const oldId = v128.load(pixel, IDS);
  // A comparison gives -1 for true, so a greater id counts as one step nearer.
  const wins = i32x4.gt_s(i32x4.sub(depth, i32x4.gt_s(id, oldId)), oldDepth);
  v128.store(pixel, i32x4.max_s(depth, oldDepth), DEPTHS);
  v128.store(pixel, v128.bitselect(id, oldId, wins), IDS);
  return wins;
}

/** Draws a stamp if `isStamp`. Otherwise it draws a row and `more` below it, and perhaps one beyond those. */
// @inline
function drawRows(setup: Setup, pixel: usize, left: i32, top: i32, more: i32, isStamp: bool): void {
  const x = i32x4.add(splatInt(left), i32x4(0, 1, 2, 3));
  const row = splatInt(top);
  let a = edgeAt(setup.edgeA, setup.edgeAPerX, setup.edgeAPerY, x, row);
  let b = edgeAt(setup.edgeB, setup.edgeBPerX, setup.edgeBPerY, x, row);
  let c = edgeAt(setup.edgeC, setup.edgeCPerX, setup.edgeCPerY, x, row);
  const across = depthAcross(setup, x);
  const perY = spread(setup.depthPerY);
  const nearest = spread(setup.nearest);
  const id = spread(setup.id);
  const aPerY = spread(setup.edgeAPerY);
  const bPerY = spread(setup.edgeBPerY);
  const cPerY = spread(setup.edgeCPerY);
  let y = toFloats(row);
  do {
    // @unroll
    for (let down = 0; down < 4; down++) {
      if (isStamp || down < 2) {
        claimPixels(pixel + down * PITCH, coveredDepth(a, b, c, across, perY, y, nearest), id);
        a = i32x4.add(a, aPerY);
        b = i32x4.add(b, bPerY);
        c = i32x4.add(c, cPerY);
        y = plus(y, splat(1));
      }
    }
    pixel += 2 * PITCH;
    more -= 2;
  } while (!isStamp && more >= 0);
}

/** Writes the depths and ids of the stamps up to `end`. The greater id wins a tie, so their order does not matter. */
export function drawStamps(stamp: Stamp, end: Stamp): void {
  for (; stamp !== end; stamp = after(stamp)) drawRows(stamp.setup, stamp.pixel, stamp.x, stamp.y, 0, true);
}

/** The same for strips. Returns how many rows they have. */
export function drawStrips(strip: Strip, end: Strip): i32 {
  let total = 0;
  for (; strip !== end; strip = after(strip)) {
    const more = i32(strip.bottom) - i32(strip.top);
    drawRows(strip.setup, pixelAt(strip.x, strip.top), strip.x, strip.top, more, false);
    total += more + 1;
  }
  return total;
}
