// Triangles that face the wrong way, or whose bounding box holds no sample, go no further.

import { clipPolygon, determinantOf, polygonCorner } from "../../raster/clip";
import { NEEDS_CLIPPING, SUBPIXELS, TILE_SHIFT, Winding } from "../../raster/constants";
import { outcodeOf } from "../../raster/project";
import { closeRun, openRun, STAGING_CAPACITY, stage, stagedCount } from "../../raster/staging";
import { target } from "../../raster/target";
import {
  areaOf,
  bottomOf,
  coversNoPixel,
  firstGridLine,
  GRID_SHIFT,
  gridBox,
  highest,
  lastGridLine,
  leftOf,
  lowest,
  rightOf,
  Triangle,
  tagged,
  topOf,
  windingOf,
} from "../../raster/triangle";
import { after, vectorAt } from "../../support/arrays";
import { reserve } from "../../support/context";
import {
  allX,
  allY,
  firstFloat,
  highHalves,
  lowHalves,
  lowPairs,
  minus,
  splat,
  splatInt,
  times,
  toFloats,
} from "../../support/simd";
import { MESHLET_SIZE, Primitive } from "../constants";
import { frame } from "../context";
import { materialOf, Queue } from "../draws";
import { Meshlet } from "../upload/meshlets";
import { isCrossed, stageKeptPart } from "./clipping";
import { object, windingsShown } from "./current-object";
import { addOutcodes, loadPolygon, projectedBox, projectedCorner, projectMeshlet } from "./project";
import { binStagedOfObject, OPAQUE_PIXEL_COST, OPAQUE_TRIANGLE_COST } from "./queues";

/** The polygon offset of a depth-only triangle, so that it does not hide the lines along its own edges. */
function polygonOffset(a: v128, b: v128, c: v128, area: f64): v128 {
  const toB = toFloats(i32x4.sub(b, a));
  const toC = toFloats(i32x4.sub(c, a));
  const depth = f32x4.extract_lane(a, 2);
  const riseB = splat(f32x4.extract_lane(b, 2) - depth);
  const riseC = splat(f32x4.extract_lane(c, 2) - depth);
  const slopes = f32x4.abs(minus(times(riseB, toC), times(riseC, toB)));
  const slope = (firstFloat(slopes) + f32x4.extract_lane(slopes, 1)) / f32(abs(area));
  const reach = (materialOf(object.draw).lineWidth * frame.strokeScale + 1) * f32(SUBPIXELS / 2);
  return f32x4(0, 0, slope * reach + abs(depth) * 1e-6, 0);
}

// @inline
function withOffset(vertex: v128, offset: v128): v128 {
  const depth = f32x4.extract_lane(vertex, 2);
  return f32x4.replace_lane(vertex, 2, max(depth - f32x4.extract_lane(offset, 2), min<f32>(depth, 0)));
}

/** Stages a triangle if it winds one of the ways that are `shown`. Returns whether it did. */
export function stageIfShown(a: v128, b: v128, c: v128, id: i32, shown: Winding): bool {
  const area = areaOf(a, b, c);
  if (!(windingOf(area) & shown) || coversNoPixel(gridBox(lowest(a, b, c), highest(a, b, c)))) return false;
  if (object.draw.isDepthOnly) {
    const offset = polygonOffset(a, b, c, area);
    a = withOffset(a, offset);
    b = withOffset(b, offset);
    c = withOffset(c, offset);
  }
  if (isCrossed && object.topology.primitive === Primitive.Triangle) {
    return area > 0 ? stageKeptPart(a, b, c, id) : stageKeptPart(a, c, b, id);
  }
  if (stagedCount === STAGING_CAPACITY) binStagedOfObject();
  // The last vertex's tag holds flags from here on, so its outcode is cleared.
  if (area > 0) stage(a, b, tagged(c, 0), id);
  else stage(a, c, tagged(b, 0), id);
  return true;
}

/** Clips and stages the triangle whose corners are the polygon's. */
export function stagePolygon(id: i32, shown: Winding): bool {
  const winding = windingOf(determinantOf(polygonCorner(0), polygonCorner(1), polygonCorner(2))) & shown;
  if (!winding) return false;
  let isStaged = false;
  for (let last = 2, count = clipPolygon(3, false); last < count; last++) {
    const fanCenter = polygonCorner(0).projected;
    if (stageIfShown(fanCenter, polygonCorner(last - 1).projected, polygonCorner(last).projected, id, winding)) {
      isStaged = true;
    }
  }
  return isStaged;
}

function stageOneByOne(meshlet: Meshlet, firstId: i32, shown: Winding): i32 {
  if (addOutcodes(meshlet, 0)) return 0;
  let count = 0;
  for (let primitive = 0; primitive < meshlet.primitiveCount; primitive++) {
    const a = projectedCorner(meshlet, primitive, 0);
    const b = projectedCorner(meshlet, primitive, 1);
    const c = projectedCorner(meshlet, primitive, 2);
    if (outcodeOf(a) & outcodeOf(b) & outcodeOf(c) & ~NEEDS_CLIPPING) continue;
    const id = firstId + primitive;
    const isCut = (outcodeOf(a) | outcodeOf(b) | outcodeOf(c)) & NEEDS_CLIPPING;
    if (isCut) loadPolygon(meshlet, primitive, id);
    count += i32(isCut ? stagePolygon(id, shown) : stageIfShown(a, b, c, id, shown));
  }
  return count;
}

/** One corner of two triangles, as x, x, y, y. */
// @inline
function cornerPair(meshlet: Meshlet, primitive: i32, corner: i32): v128 {
  return lowPairs(projectedCorner(meshlet, primitive, corner), projectedCorner(meshlet, primitive + 1, corner));
}

/** Writes the triangles that have a bit in `chosen` straight to a tile's bin. Those in `reversed` are turned over. */
function binInTile(meshlet: Meshlet, firstId: i32, chosen: u64, reversed: u64, column: i32, row: i32): void {
  const run = openRun(column, row, i32(popcnt(chosen)), Queue.Opaque);
  let triangle = changetype<Triangle>(run.data);
  let low = splatInt(i32.MAX_VALUE);
  let high = splatInt(i32.MIN_VALUE);
  do {
    const primitive = i32(ctz(chosen));
    const swap = i32(reversed >> primitive) & 1;
    const a = projectedCorner(meshlet, primitive, 0);
    const b = projectedCorner(meshlet, primitive, 1 + swap);
    const c = projectedCorner(meshlet, primitive, 2 - swap);
    triangle.a = tagged(a, firstId + primitive);
    triangle.b = b;
    triangle.c = c;
    triangle = after(triangle);
    low = i32x4.min_s(low, lowest(a, b, c));
    high = i32x4.max_s(high, highest(a, b, c));
    chosen &= chosen - 1;
  } while (chosen);
  closeRun(run, column, row, low, high, OPAQUE_TRIANGLE_COST, OPAQUE_PIXEL_COST);
}

/** What `stageFourByFour` finds out about a triangle, as bits. */
enum Finding {
  CounterClockwise,
  Clockwise,
  /** Its box holds no sample of the target. */
  Misses,
  /** Its box starts in the first of the meshlet's columns of tiles, ends beyond it, and the same for rows. */
  InLeft,
  InRight,
  InUpper,
  InLower,
}

const findings = reserve(4 * MESHLET_SIZE);

// @inline
function noted(isTrue: v128, finding: Finding): v128 {
  return v128.and(isTrue, splatInt(1 << finding));
}

/** A bit for each of the sixteen triangles from `start` on, whose findings are these bytes. */
// @inline
function trianglesThat(finding: Finding, bytes: v128, start: i32): u64 {
  return u64(i8x16.bitmask(i16x8.shl(bytes, 7 - finding))) << start;
}

/** Of the three coordinates along one axis. The grid's lines go up to `last`, and the first tile's up to `split`. */
// @inline
function findSpan(a: v128, b: v128, c: v128, last: v128, split: v128, inFirst: Finding): v128 {
  const low = i32x4.max_s(firstGridLine(lowest(a, b, c)), splatInt(0));
  const high = i32x4.min_s(lastGridLine(highest(a, b, c)), last);
  const tiles = v128.or(
    noted(i32x4.gt_s(split, low), inFirst),
    v128.andnot(splatInt(2 << inFirst), i32x4.gt_s(split, high)),
  );
  return v128.or(tiles, noted(i32x4.gt_s(low, high), Finding.Misses));
}

/** Nothing is staged yet, and no triangle is cut in two, so all of them fit. */
function stageFourByFour(meshlet: Meshlet, firstId: i32, shown: Winding): i32 {
  const lastColumn = splatInt((target.width << GRID_SHIFT) - 1);
  const lastRow = splatInt((target.height << GRID_SHIFT) - 1);
  const tiles = i32x4.shr_s(projectedBox, TILE_SHIFT);
  const splits = i32x4.shl(i32x4.add(tiles, splatInt(1)), TILE_SHIFT + GRID_SHIFT);
  const splitX = allX(splits);
  const splitY = allY(splits);
  for (let start = 0; start < meshlet.primitiveCount; start += 4) {
    const a01 = cornerPair(meshlet, start, 0);
    const a23 = cornerPair(meshlet, start + 2, 0);
    const b01 = cornerPair(meshlet, start, 1);
    const b23 = cornerPair(meshlet, start + 2, 1);
    const c01 = cornerPair(meshlet, start, 2);
    const c23 = cornerPair(meshlet, start + 2, 2);
    const ax = lowHalves(a01, a23);
    const ay = highHalves(a01, a23);
    const bx = lowHalves(b01, b23);
    const by = highHalves(b01, b23);
    const cx = lowHalves(c01, c23);
    const cy = highHalves(c01, c23);
    // Rounding keeps the order of the two products, so only a tie leaves the sign of the area in doubt.
    const along = times(toFloats(i32x4.sub(bx, ax)), toFloats(i32x4.sub(cy, ay)));
    const against = times(toFloats(i32x4.sub(cx, ax)), toFloats(i32x4.sub(by, ay)));
    const winding = v128.or(
      noted(f32x4.lt(along, against), Finding.CounterClockwise),
      noted(f32x4.gt(along, against), Finding.Clockwise),
    );
    const columns = findSpan(ax, bx, cx, lastColumn, splitX, Finding.InLeft);
    const words = v128.or(v128.or(winding, columns), findSpan(ay, by, cy, lastRow, splitY, Finding.InUpper));
    v128.store(findings + 4 * start, words);
  }

  // A bit for each triangle.
  let counterClockwise: u64 = 0;
  let clockwise: u64 = 0;
  let misses: u64 = 0;
  let inLeft: u64 = 0;
  let inRight: u64 = 0;
  let inUpper: u64 = 0;
  let inLower: u64 = 0;
  for (let start = 0; start < meshlet.primitiveCount; start += 16) {
    const lower = i16x8.narrow_i32x4_s(vectorAt(findings + 4 * start, 0), vectorAt(findings + 4 * start, 1));
    const bytes = i8x16.narrow_i16x8_s(
      lower,
      i16x8.narrow_i32x4_s(vectorAt(findings + 4 * start, 2), vectorAt(findings + 4 * start, 3)),
    );
    counterClockwise |= trianglesThat(Finding.CounterClockwise, bytes, start);
    clockwise |= trianglesThat(Finding.Clockwise, bytes, start);
    misses |= trianglesThat(Finding.Misses, bytes, start);
    inLeft |= trianglesThat(Finding.InLeft, bytes, start);
    inRight |= trianglesThat(Finding.InRight, bytes, start);
    inUpper |= trianglesThat(Finding.InUpper, bytes, start);
    inLower |= trianglesThat(Finding.InLower, bytes, start);
  }

  const hits = ~misses & (u64.MAX_VALUE >> (64 - meshlet.primitiveCount));
  const survivors =
    hits & ((shown & Winding.CounterClockwise ? counterClockwise : 0) | (shown & Winding.Clockwise ? clockwise : 0));
  // Most meshlets lie within two tiles each way, and need no staging to tell which triangles go to which.
  const isDirect =
    object.queue === Queue.Opaque && ((rightOf(tiles) - leftOf(tiles)) | (bottomOf(tiles) - topOf(tiles))) <= 1;
  if (isDirect && survivors) {
    // @unroll
    for (let tile = 0; tile < 4; tile++) {
      const chosen = survivors & (tile & 1 ? inRight : inLeft) & (tile >> 1 ? inLower : inUpper);
      if (chosen)
        binInTile(meshlet, firstId, chosen, counterClockwise, leftOf(tiles) + (tile & 1), topOf(tiles) + (tile >> 1));
    }
  }
  for (let rest: u64 = isDirect ? 0 : survivors; rest; rest &= rest - 1) {
    const primitive = i32(ctz(rest));
    const swap = i32(counterClockwise >> primitive) & 1;
    const b = projectedCorner(meshlet, primitive, 1 + swap);
    const c = projectedCorner(meshlet, primitive, 2 - swap);
    stage(projectedCorner(meshlet, primitive, 0), b, c, firstId + primitive);
  }
  let count = i32(popcnt(survivors));
  for (let ties = hits & ~(counterClockwise | clockwise); ties; ties &= ties - 1) {
    const primitive = i32(ctz(ties));
    const b = projectedCorner(meshlet, primitive, 1);
    const c = projectedCorner(meshlet, primitive, 2);
    count += i32(stageIfShown(projectedCorner(meshlet, primitive, 0), b, c, firstId + primitive, shown));
  }
  return count;
}

/** Stages what may show of a meshlet of `object`. Returns how many of its triangles that is. */
export function stageTriangles(meshlet: Meshlet, firstId: i32): i32 {
  const isPlain = projectMeshlet(meshlet) && !object.draw.isDepthOnly && !isCrossed;
  const shown = windingsShown();
  return isPlain ? stageFourByFour(meshlet, firstId, shown) : stageOneByOne(meshlet, firstId, shown);
}
