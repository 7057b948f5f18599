// Edge functions and depth planes, four triangles at a time, counted from the tile's first pixel.
//
// An edge from a to b has the value (b - a) x (p - a) at a point p, in square subpixels, less 1 unless it is a top or
// a left edge. From pixel to pixel that changes by a multiple of 256, so the low 8 bits can be shifted out without
// changing any sign, and what is left fits 32 bits across a tile. A pixel is covered if no edge's value is negative.

import { addressOf, at, laneOf, wordAt } from "../support/arrays";
import { eachW, eachX, eachY, eachZ, minus, over, plus, splat, splatInt, times, toFloats } from "../support/simd";
import { firstRow, lastColumn, lastRow, STAMP_SIZE, tileX, tileY } from "./buffers";
import { SUBPIXEL_SHIFT, SUBPIXELS } from "./constants";
import { sampleReach } from "./target";
import { areaOf, edgeValue, highest, IGNORES_DEPTH, lowest, Triangle, xOf, yOf } from "./triangle";

/** Of four triangles. `laneOf` picks one. */
@unmanaged
export class Setup {
  /** The pixels of the region that it may cover: the first, and how many more there are across and down. */
  left: v128;
  top: v128;
  moreAcross: v128;
  moreDown: v128;
  edgeA: v128;
  edgeAPerX: v128;
  edgeAPerY: v128;
  edgeB: v128;
  edgeBPerX: v128;
  edgeBPerY: v128;
  edgeC: v128;
  edgeCPerX: v128;
  edgeCPerY: v128;
  depth: v128;
  depthPerX: v128;
  depthPerY: v128;
  /** No pixel's depth goes above this, whatever the rounding, so a bound on the vertices holds for the pixels. */
  nearest: v128;
  id: v128;
  /** All ones, or zero for a triangle that ignores the depth buffer. */
  testsDepth: v128;
  /** Only with multisampling: the low bits that were shifted out of each edge. */
  remainderA: v128;
  remainderB: v128;
  remainderC: v128;
}

/** Up to this many subpixels across, a triangle's edge values fit 32 bits before the shift. */
const SMALL_EXTENT = 96 * SUBPIXELS;

/** An edge changes by less than this across a tile, so clamping its value to it keeps every sign. */
const EDGE_LIMIT: i64 = 1073741823;

// @inline
function edgeAtCorner(perX: v128, perY: v128, fromX: v128, fromY: v128): v128 {
  // Comparisons give -1 for true. The bias is -1 unless perX > 0 (a left edge), or perX = 0 and perY > 0 (a top edge).
  const bias = i32x4.gt_s(splatInt(1), i32x4.sub(perX, i32x4.gt_s(perY, splatInt(0))));
  return i32x4.sub(bias, i32x4.add(i32x4.mul(perX, fromX), i32x4.mul(perY, fromY)));
}

// @inline
function largeEdgeAtCorner(from: v128, to: v128): i32 {
  const isTopLeft = yOf(from) - yOf(to) + i32(xOf(to) > xOf(from)) > 0;
  const value = edgeValue(from, to, tileX * SUBPIXELS, tileY * SUBPIXELS) - i64(!isTopLeft);
  return i32(min(max(value >> SUBPIXEL_SHIFT, -EDGE_LIMIT), EDGE_LIMIT));
}

/** Redoes in 64 bits what overflowed or lost precision in one lane. */
function setUpLarge(setup: Setup, triangle: Triangle): void {
  const a = triangle.a;
  const b = triangle.b;
  const c = triangle.c;
  store<i32>(addressOf(setup), largeEdgeAtCorner(a, b), offsetof<Setup>("edgeA"));
  store<i32>(addressOf(setup), largeEdgeAtCorner(b, c), offsetof<Setup>("edgeB"));
  store<i32>(addressOf(setup), largeEdgeAtCorner(c, a), offsetof<Setup>("edgeC"));
  const depth = f64(f32x4.extract_lane(a, 2));
  const area = areaOf(a, b, c);
  const riseB = (f32x4.extract_lane(b, 2) - depth) / area;
  const riseC = (f32x4.extract_lane(c, 2) - depth) / area;
  const perX = riseB * (yOf(c) - yOf(a)) - riseC * (yOf(b) - yOf(a));
  const perY = riseC * (xOf(b) - xOf(a)) - riseB * (xOf(c) - xOf(a));
  const atCorner = depth + perX * (tileX * SUBPIXELS - xOf(a)) + perY * (tileY * SUBPIXELS - yOf(a));
  store<f32>(addressOf(setup), f32(atCorner), offsetof<Setup>("depth"));
  store<f32>(addressOf(setup), f32(perX * SUBPIXELS), offsetof<Setup>("depthPerX"));
  store<f32>(addressOf(setup), f32(perY * SUBPIXELS), offsetof<Setup>("depthPerY"));
}

// @inline
function triangleAt(list: usize, index: i32): Triangle {
  return changetype<Triangle>(wordAt(list, index));
}

// @inline
function firstPixel(low: v128, limit: i32): v128 {
  return i32x4.max_s(
    i32x4.shr_s(i32x4.add(low, splatInt(SUBPIXELS - 1 - sampleReach)), SUBPIXEL_SHIFT),
    splatInt(limit),
  );
}

// @inline
function lastPixel(high: v128, limit: i32): v128 {
  return i32x4.min_s(
    i32x4.shr_s(sampleReach ? i32x4.add(high, splatInt(sampleReach)) : high, SUBPIXEL_SHIFT),
    splatInt(limit),
  );
}

/** `list` holds the addresses of four triangles. */
export function setUpFour(setup: Setup, list: usize): void {
  const t0 = triangleAt(list, 0);
  const t1 = triangleAt(list, 1);
  const t2 = triangleAt(list, 2);
  const t3 = triangleAt(list, 3);
  const cornerX = splatInt(tileX * SUBPIXELS);
  const cornerY = splatInt(tileY * SUBPIXELS);
  let v0 = t0.a;
  let v1 = t1.a;
  let v2 = t2.a;
  let v3 = t3.a;
  const ax = i32x4.sub(eachX(v0, v1, v2, v3), cornerX);
  const ay = i32x4.sub(eachY(v0, v1, v2, v3), cornerY);
  const az = eachZ(v0, v1, v2, v3);
  setup.id = eachW(v0, v1, v2, v3);
  v0 = t0.b;
  v1 = t1.b;
  v2 = t2.b;
  v3 = t3.b;
  const bx = i32x4.sub(eachX(v0, v1, v2, v3), cornerX);
  const by = i32x4.sub(eachY(v0, v1, v2, v3), cornerY);
  const bz = eachZ(v0, v1, v2, v3);
  v0 = t0.c;
  v1 = t1.c;
  v2 = t2.c;
  v3 = t3.c;
  const cx = i32x4.sub(eachX(v0, v1, v2, v3), cornerX);
  const cy = i32x4.sub(eachY(v0, v1, v2, v3), cornerY);
  const cz = eachZ(v0, v1, v2, v3);
  setup.testsDepth = i32x4.eq(v128.and(eachW(v0, v1, v2, v3), splatInt(IGNORES_DEPTH)), splatInt(0));
  setup.nearest = highest(az, bz, cz);

  const left = firstPixel(lowest(ax, bx, cx), 0);
  const top = firstPixel(lowest(ay, by, cy), firstRow);
  setup.left = left;
  setup.top = top;
  setup.moreAcross = i32x4.sub(lastPixel(highest(ax, bx, cx), lastColumn), left);
  setup.moreDown = i32x4.sub(lastPixel(highest(ay, by, cy), lastRow), top);
  const width = i32x4.sub(highest(ax, bx, cx), lowest(ax, bx, cx));
  const height = i32x4.sub(highest(ay, by, cy), lowest(ay, by, cy));
  let large = i32x4.bitmask(i32x4.gt_s(i32x4.max_s(width, height), splatInt(SMALL_EXTENT)));

  const aPerX = i32x4.sub(ay, by);
  const aPerY = i32x4.sub(bx, ax);
  setup.edgeAPerX = aPerX;
  setup.edgeAPerY = aPerY;
  const edgeA = edgeAtCorner(aPerX, aPerY, ax, ay);
  setup.edgeA = i32x4.shr_s(edgeA, SUBPIXEL_SHIFT);
  if (sampleReach) setup.remainderA = v128.and(edgeA, splatInt(SUBPIXELS - 1));
  const bPerX = i32x4.sub(by, cy);
  const bPerY = i32x4.sub(cx, bx);
  setup.edgeBPerX = bPerX;
  setup.edgeBPerY = bPerY;
  const edgeB = edgeAtCorner(bPerX, bPerY, bx, by);
  setup.edgeB = i32x4.shr_s(edgeB, SUBPIXEL_SHIFT);
  if (sampleReach) setup.remainderB = v128.and(edgeB, splatInt(SUBPIXELS - 1));
  const cPerX = i32x4.sub(cy, ay);
  const cPerY = i32x4.sub(ax, cx);
  setup.edgeCPerX = cPerX;
  setup.edgeCPerY = cPerY;
  const edgeC = edgeAtCorner(cPerX, cPerY, cx, cy);
  setup.edgeC = i32x4.shr_s(edgeC, SUBPIXEL_SHIFT);
  if (sampleReach) setup.remainderC = v128.and(edgeC, splatInt(SUBPIXELS - 1));

  // The weight of b is edge C's value over the area, and that of c is edge A's.
  const area = toFloats(i32x4.sub(i32x4.mul(aPerY, cPerX), i32x4.mul(aPerX, cPerY)));
  const riseB = over(minus(bz, az), area);
  const riseC = over(minus(cz, az), area);
  const perX = plus(times(riseB, toFloats(cPerX)), times(riseC, toFloats(aPerX)));
  const perY = plus(times(riseB, toFloats(cPerY)), times(riseC, toFloats(aPerY)));
  setup.depth = minus(az, plus(times(perX, toFloats(ax)), times(perY, toFloats(ay))));
  setup.depthPerX = times(perX, splat(f32(SUBPIXELS)));
  setup.depthPerY = times(perY, splat(f32(SUBPIXELS)));

  for (; large; large &= large - 1) setUpLarge(laneOf(setup, ctz(large)), triangleAt(list, ctz(large)));
}

/**
 * Fills a `Setup` for every four of the `count` triangles whose addresses are in `list`, which needs room for 4 more.
 */
// @inline
export function setUpTriangles(setups: usize, list: usize, count: i32): void {
  v128.store(list + 4 * count, splatInt(wordAt(list, 0)));
  for (let index = 0; index < count; index += 4) setUpFour(at<Setup>(setups, index >> 2), list + 4 * index);
}

/** One of those triangles. Read its fields with `first` or `spread`. */
// @inline
export function setupAt(setups: usize, index: i32): Setup {
  return laneOf(at<Setup>(setups, index >> 2), index & 3);
}

/** Moves the left sides of the boxes of `count` triangles out to the tile's grid of stamps. */
export function alignToStamps(setups: usize, count: i32): void {
  const within = splatInt(STAMP_SIZE - 1);
  for (let index = 0; index < count; index += 4) {
    const setup = at<Setup>(setups, index >> 2);
    const isEmpty = i32x4.shr_s(setup.moreAcross, 31);
    setup.moreAcross = v128.or(i32x4.add(setup.moreAcross, v128.and(setup.left, within)), isEmpty);
    setup.left = v128.andnot(setup.left, within);
  }
}
