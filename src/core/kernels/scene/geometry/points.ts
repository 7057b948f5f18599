// Opaque points skip the triangles' path, and are binned as rects. If a point's colour does not depend on its pixels,
// it is encoded here, while the vertex is in cache. Other points become two triangles.
import { SUBPIXELS } from "../../raster/constants";
import { GUARD_BAND } from "../../raster/project";
import { binRect } from "../../raster/rects";
import { target } from "../../raster/target";
import { firstGridLine, GRID_SHIFT, lastGridLine } from "../../raster/triangle";
import { addressOf, setVector, tripleAt, vectorAt, wordAt } from "../../support/arrays";
import { reserve } from "../../support/context";
import {
  allX,
  allY,
  allZ,
  choose,
  dot3,
  eachW,
  eachX,
  eachY,
  eachZ,
  minus,
  over,
  plus,
  rounded,
  splat,
  splatInt,
  times,
} from "../../support/simd";
import { MESHLET_SHIFT, MESHLET_SIZE } from "../constants";
import { Queue } from "../draws";
import { VisibleObject, vertexOf } from "../object";
import { encodeColor } from "../shading/encode";
import { Feature } from "../shading/shader-key";
import { colorAt } from "../shading/vertices";
import { areStandIns, cellCenters, pointSizesAt } from "../stroke-size";
import { isCrossed, isCutAway } from "./clipping";
import { keepExactMatrix, keepObject, object } from "./current-object";
import { binStagedOfObject } from "./queues";
import { stageBand } from "./strokes";

// For each point of the slot: its vertex, its `gridBox`, and its projected centre with half its side as the tag.
const vertexList = reserve(4 * MESHLET_SIZE + 16);
const boxList = reserve(16 * MESHLET_SIZE);
const centerList = reserve(16 * MESHLET_SIZE);

// @inline
function setTransposed(array: usize, first: i32, a: v128, b: v128, c: v128, d: v128): void {
  setVector(array, first, eachX(a, b, c, d));
  setVector(array, first + 1, eachY(a, b, c, d));
  setVector(array, first + 2, eachZ(a, b, c, d));
  setVector(array, first + 3, eachW(a, b, c, d));
}

/** The last vertex fills the lanes beyond it. */
function listVertices(firstId: i32, count: i32): void {
  const indices = object.topology.indices;
  const first = firstId - object.firstId;
  for (let start = 0; start < count; start += 4) {
    const places = i32x4.add(splatInt(first + start), i32x4(0, 1, 2, 3));
    setVector(vertexList, start >> 2, indices ? v128.load(indices + usize(first + start) * 4) : places);
  }
  v128.store(vertexList + 4 * count, splatInt(vertexOf(object, firstId + count - 1, 0)));
}

// @inline
function columnLane(object: VisibleObject, column: usize, lane: i32): v128 {
  return v128.load32_splat(addressOf(object) + column + 4 * lane);
}

/** One coordinate of `toScreen`, for four points. */
// @inline
function screenLane(points: VisibleObject, lane: i32, x: v128, y: v128, z: v128): v128 {
  const perX = columnLane(points, offsetof<VisibleObject>("screenPerX"), lane);
  const perY = columnLane(points, offsetof<VisibleObject>("screenPerY"), lane);
  const perZ = columnLane(points, offsetof<VisibleObject>("screenPerZ"), lane);
  const pivot = points.pivot;
  const sum = dot3(perX, perY, perZ, minus(x, allX(pivot)), minus(y, allY(pivot)), minus(z, allZ(pivot)));
  return plus(sum, columnLane(points, offsetof<VisibleObject>("screenAtPivot"), lane));
}

/** Fills the lists of boxes and centres, four points at a time. Returns a bit for each that covers a sample. */
function projectPoints(count: i32): u64 {
  const points = object;
  const positions = points.shape.positions;
  const lastColumn = splatInt((target.width << GRID_SHIFT) - 1);
  const lastRow = splatInt((target.height << GRID_SHIFT) - 1);
  const hasStandIns = points.shape.mergeLevels !== 0 && points.cellSize > 0;
  let shown: u64 = 0;
  for (let start = 0; start < count; start += 4) {
    const a = tripleAt(positions, wordAt(vertexList, start));
    const b = tripleAt(positions, wordAt(vertexList, start + 1));
    const c = tripleAt(positions, wordAt(vertexList, start + 2));
    const d = tripleAt(positions, wordAt(vertexList, start + 3));
    let ownX = eachX(a, b, c, d);
    let ownY = eachY(a, b, c, d);
    let ownZ = eachZ(a, b, c, d);
    let w = screenLane(points, 3, ownX, ownY, ownZ);
    const depth = screenLane(points, 2, ownX, ownY, ownZ);
    const isInRange = v128.and(f32x4.ge(depth, splat(0)), f32x4.lt(depth, w));
    const projectedDepth = f32x4.abs(over(depth, w));
    // A stand-in keeps its own depth, so that it stays on its side of any surface near by.
    if (hasStandIns) {
      const moves = areStandIns(points, wordAt(vertexList, start));
      ownX = choose(moves, cellCenters(points, ownX), ownX);
      ownY = choose(moves, cellCenters(points, ownY), ownY);
      ownZ = choose(moves, cellCenters(points, ownZ), ownZ);
      w = screenLane(points, 3, ownX, ownY, ownZ);
    }
    const x = screenLane(points, 0, ownX, ownY, ownZ);
    const y = screenLane(points, 1, ownX, ownY, ownZ);
    const guard = times(w, splat(GUARD_BAND));
    const isInGuard = v128.and(f32x4.lt(f32x4.abs(x), guard), f32x4.lt(f32x4.abs(y), guard));
    const column = rounded(over(x, w));
    const row = rounded(over(y, w));
    const half = rounded(times(pointSizesAt(points, vectorAt(vertexList, start >> 2), w), splat(f32(SUBPIXELS / 2))));
    setTransposed(centerList, start, column, row, projectedDepth, half);
    // By the top-left rule, the right and bottom edges are outside.
    const reach = i32x4.sub(half, splatInt(1));
    const left = i32x4.max_s(firstGridLine(i32x4.sub(column, half)), splatInt(0));
    const top = i32x4.max_s(firstGridLine(i32x4.sub(row, half)), splatInt(0));
    const right = i32x4.min_s(lastGridLine(i32x4.add(column, reach)), lastColumn);
    const bottom = i32x4.min_s(lastGridLine(i32x4.add(row, reach)), lastRow);
    setTransposed(boxList, start, left, top, right, bottom);
    const isEmpty = v128.or(i32x4.gt_s(left, right), i32x4.gt_s(top, bottom));
    shown |= u64(i32x4.bitmask(v128.andnot(v128.and(isInGuard, isInRange), isEmpty))) << start;
  }
  return shown & (u64.MAX_VALUE >> (64 - count));
}

function binRects(shown: u64, firstId: i32): void {
  const points = object;
  const isPainted = (points.shaderKey & ~(Feature.VertexColors | Feature.Emissive)) === 0;
  const hasColors = isPainted && (points.shaderKey & Feature.VertexColors) !== 0;
  let pixel = isPainted ? encodeColor(plus(points.color, points.emissive)) : 0;
  for (; shown; shown &= shown - 1) {
    const point = i32(ctz(shown));
    if (hasColors) pixel = encodeColor(plus(colorAt(points, wordAt(vertexList, point)), points.emissive));
    const rect = i32x4.replace_lane(i32x4.replace_lane(vectorAt(centerList, point), 1, pixel), 3, firstId + point);
    binRect(vectorAt(boxList, point), rect);
  }
}

function binSquares(shown: u64, firstId: i32): void {
  for (; shown; shown &= shown - 1) {
    const point = i32(ctz(shown));
    const half = i32x4.extract_lane(vectorAt(centerList, point), 3);
    const center = i32x4.replace_lane(vectorAt(centerList, point), 3, 0);
    const along = i32x4(half, 0, 0, 0);
    stageBand(i32x4.sub(center, along), i32x4.add(center, along), i32x4(0, half, 0, 0), firstId + point);
  }
  binStagedOfObject();
}

/** Projects the first `count` points of one of `object`'s slots. Returns a bit for each that may show. */
export function projectSlot(slot: i32, count: i32): u64 {
  listVertices(slot << MESHLET_SHIFT, count);
  let shown = projectPoints(count);
  for (let rest = shown; isCrossed && rest; rest &= rest - 1) {
    if (isCutAway(vectorAt(centerList, i32(ctz(rest))))) shown ^= rest & -rest;
  }
  return shown;
}

/** The centre of one of those. */
// @inline
export function projectedPoint(point: i32): v128 {
  return vectorAt(centerList, point);
}

// @optional strokes
export function binPoints(slot: i32, count: i32, instance: i32): void {
  const firstId = slot << MESHLET_SHIFT;
  const shown = projectSlot(slot, count);
  if (!shown) return;
  keepExactMatrix();
  keepObject(slot, instance);
  if (object.queue === Queue.Opaque) binRects(shown, firstId);
  else binSquares(shown, firstId);
}
