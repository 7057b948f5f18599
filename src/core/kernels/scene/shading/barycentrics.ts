// Barycentric coordinates: how much each corner of a primitive counts at a pixel of the tile. A corner's weight over w
// is linear on the screen, so any attribute over w is too, and dividing by the sum of the weights corrects perspective.
import { tileX, tileY } from "../../raster/buffers";
import { ClipVertex, determinantOf, transformExactly } from "../../raster/clip";
import { SUBPIXELS } from "../../raster/constants";
import { GUARD_BAND } from "../../raster/project";
import { addressOf, at, bytesOf, laneOf } from "../../support/arrays";
import { reserve } from "../../support/context";
import {
  eachW,
  eachX,
  eachY,
  eachZ,
  first,
  firstFloat,
  greater,
  minus,
  over,
  plus,
  ROUNDER,
  splat,
  splatInt,
  times,
  yzx,
  zxy,
} from "../../support/simd";
import { Primitive } from "../constants";
import { materialOf } from "../draws";
import { toScreen, VisibleObject } from "../object";
import { areStandIns, cellCenters, isThin, pointSizesAt } from "../stroke-size";
import { Plane } from "./plane";

/** With multisampling, the w of the corners that were last weighed. */
export let cornerWs: v128 = splat(0);

const corners = reserve(3 * bytesOf<ClipVertex>());

function setWeight(weights: Plane, corner: i32, next: ClipVertex, last: ClipVertex, scale: f64): void {
  const perX = (next.y * last.w - next.w * last.y) * scale * SUBPIXELS;
  const perY = (next.w * last.x - next.x * last.w) * scale * SUBPIXELS;
  const origin = (next.x * last.y - next.y * last.x) * scale + perX * tileX + perY * tileY;
  const address = addressOf(laneOf(weights, corner));
  store<f32>(address, f32(origin), offsetof<Plane>("origin"));
  store<f32>(address, f32(perX), offsetof<Plane>("perX"));
  store<f32>(address, f32(perY), offsetof<Plane>("perY"));
}

/** A line's third corner lies infinitely far off, in the direction across it, along which nothing changes. */
function setCrossing(crossing: ClipVertex, from: ClipVertex, to: ClipVertex, seen: VisibleObject): void {
  const x = to.x * from.w - from.x * to.w;
  const y = to.y * from.w - from.y * to.w;
  const isMeasuredOnAxis = isThin(materialOf(seen.draw));
  crossing.x = isMeasuredOnAxis && abs(x) >= abs(y) ? 0 : -y;
  crossing.y = isMeasuredOnAxis && abs(x) < abs(y) ? 0 : x;
  crossing.w = 0;
}

/** In homogeneous coordinates and doubles, which holds for corners behind the camera too (Olano and Greer). */
function findExactWeights(
  weights: Plane,
  seen: VisibleObject,
  positionA: v128,
  positionB: v128,
  positionC: v128,
): bool {
  const a = at<ClipVertex>(corners, 0);
  const b = at<ClipVertex>(corners, 1);
  const c = at<ClipVertex>(corners, 2);
  const primitive = seen.topology.primitive;
  transformExactly(a, seen.exactMatrix, positionA);
  weights.origin = f32x4(f32(1 / a.w), 0, 0, 0);
  weights.perX = splat(0);
  weights.perY = splat(0);
  if (primitive === Primitive.Point) return false;

  transformExactly(b, seen.exactMatrix, positionB);
  if (primitive === Primitive.Line) setCrossing(c, a, b, seen);
  else transformExactly(c, seen.exactMatrix, positionC);
  const determinant = determinantOf(a, b, c);
  if (determinant === 0) return false;
  setWeight(weights, 0, b, c, 1 / determinant);
  setWeight(weights, 1, c, a, 1 / determinant);
  if (primitive === Primitive.Line) return false;
  setWeight(weights, 2, a, b, 1 / determinant);
  return determinant > 0 !== seen.isMirrored;
}

/** In pixels from `corner`, snapped as binning snapped them, so that no covered pixel has a negative weight. */
// @inline
function snapped(subpixels: v128, corner: i32): v128 {
  const whole = minus(plus(subpixels, splat(ROUNDER)), splat(ROUNDER));
  return minus(times(whole, splat(1.0 / f32(SUBPIXELS))), splat(f32(corner)));
}

/** Sets `weights`, with a lane for each of these corners, and returns whether its back is seen. */
// @inline
export function findWeights(
  weights: Plane,
  seen: VisibleObject,
  positionA: v128,
  positionB: v128,
  positionC: v128,
): bool {
  const a = toScreen(seen, positionA);
  const b = toScreen(seen, positionB);
  const c = toScreen(seen, positionC);
  const w = eachW(a, b, c, c);
  if (MULTISAMPLED) cornerWs = w;
  const screenPerX = eachX(a, b, c, c);
  const screenPerY = eachY(a, b, c, c);
  if (seen.exactMatrix) {
    const fitsGuard = f32x4.lt(greater(f32x4.abs(screenPerX), f32x4.abs(screenPerY)), times(w, splat(GUARD_BAND)));
    const isUnclipped = i32x4.all_true(v128.and(fitsGuard, f32x4.lt(f32x4.abs(eachZ(a, b, c, c)), w)));
    if (!isUnclipped || seen.topology.primitive !== Primitive.Triangle) {
      return findExactWeights(weights, seen, positionA, positionB, positionC);
    }
  }
  const x = snapped(over(screenPerX, w), tileX);
  const y = snapped(over(screenPerY, w), tileY);
  const perX = minus(yzx(y), zxy(y));
  const perY = minus(zxy(x), yzx(x));
  const rounded = firstFloat(minus(times(yzx(perX), zxy(perY)), times(zxy(perX), yzx(perY))));
  const area = rounded !== 0 ? rounded : exactArea(perX, perY);
  const scale = over(splat(1), times(w, splat(area)));
  weights.perX = times(perX, scale);
  weights.perY = times(perY, scale);
  weights.origin = times(f32x4.neg(plus(times(perX, yzx(x)), times(perY, yzx(y)))), scale);
  return area > 0 !== seen.isMirrored;
}

/** For a point, whose corners are then those of its square: the lower left, the lower right and the upper left. */
// @optional strokes
export function findSquareWeights(weights: Plane, seen: VisibleObject, vertex: i32, position: v128): void {
  const standsIn = seen.shape.mergeLevels !== 0 && seen.cellSize > 0 && first(areStandIns(seen, vertex)) !== 0;
  const screen = toScreen(seen, standsIn ? cellCenters(seen, position) : position);
  const w = f32x4.extract_lane(screen, 3);
  const size = firstFloat(pointSizesAt(seen, splatInt(vertex), splat(w)));
  const left = firstFloat(screen) / (w * f32(SUBPIXELS)) - f32(tileX) - size / 2;
  const bottom = f32x4.extract_lane(screen, 1) / (w * f32(SUBPIXELS)) - f32(tileY) + size / 2;
  const step = splat(1 / (size * w));
  weights.perX = times(f32x4(-1, 1, 0, 0), step);
  weights.perY = times(f32x4(1, 0, -1, 0), step);
  weights.origin = times(f32x4(size + left - bottom, -left, bottom, 0), step);
}

/** For a sliver whose area vanishes in single precision. */
function exactArea(perX: v128, perY: v128): f32 {
  const along = f64(f32x4.extract_lane(perX, 1)) * f32x4.extract_lane(perY, 2);
  return f32(along - f64(f32x4.extract_lane(perX, 2)) * f32x4.extract_lane(perY, 1));
}
