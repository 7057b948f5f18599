// The camera's frustum in a directional light's space, and its division into cascades. It is that of the whole picture,
// so every part of one, and the backdrop of its glass, get the same maps.
//
// A cascade serves the points up to some distance from the eye. Its texels have a size from a fixed series, and lie on a
// grid that is fixed in the world. So the camera decides only which texels are drawn, and never what is in one.
import { element } from "../../support/affine";
import { bytesOf } from "../../support/arrays";
import { reserve } from "../../support/context";
import {
  along,
  choose,
  dot3,
  eachW,
  eachX,
  eachY,
  eachZ,
  firstFloat,
  greater,
  greatestLane,
  leastLane,
  lengthOf,
  lesser,
  minus,
  mulAdd,
  nextLanes,
  over,
  plus,
  splat,
  times,
} from "../../support/simd";
import { lighting } from "../context";
import { ShadowRecord } from "../records/lights";
import { CASCADE_FADE_START } from "../shadow-map";

/** Each cascade reaches this many times as far as the one before, with texels as many times as large. */
export const CASCADE_RATIO: f32 = 3;
/** Of that series. Only the last few that a scene needs become maps. */
export const MOST_LEVELS = 16;
/** The first reaches at least this many times as far as the near plane. */
const LEAST_REACH: f32 = 32;
/** A larger `shadowMapSize` goes only to the map of all casters, since there may be many cascades. */
const LARGEST_CASCADE = 2048;

/** Each vector has a lane for each side, or for each edge between that side and the next. */
@unmanaged
class Frustum {
  /** Inside is where the sides' planes are positive. */
  sideX: v128;
  sideY: v128;
  sideZ: v128;
  sideW: v128;
  /** The edges: where they are at a depth of 0, and how they move for each unit of it. */
  startX: v128;
  startY: v128;
  startZ: v128;
  stepX: v128;
  stepY: v128;
  stepZ: v128;
  /** The unit vector along which depth grows. */
  forward: v128;
  near: f32;
  far: f32;
  /** Whether the edges meet in the eye. If not, there is one cascade, which has no end. */
  isCentral: bool;
  /** From edge to opposite edge: at a distance of 1 from the eye if it is central, and else anywhere. */
  width: f32;
  /** The most that a point's distance is, over its depth. */
  longestStep: f32;

  /** About how many texels a cascade has from edge to opposite edge. */
  cascadeSize: f32;
  levelCount: i32;
  firstTexelSize: f64;
  firstReach: f32;
}

export const frustum: Frustum = changetype<Frustum>(reserve(bytesOf<Frustum>()));

function clipPlane(row: i32, sign: f64): v128 {
  const matrix = lighting.clipFromView;
  return f32x4(
    f32(element(matrix, 3, 0) + sign * element(matrix, row, 0)),
    f32(element(matrix, 3, 1) + sign * element(matrix, row, 1)),
    f32(element(matrix, 3, 2) + sign * element(matrix, row, 2)),
    f32(element(matrix, 3, 3) + sign * element(matrix, row, 3)),
  );
}

/** The determinant of two columns of the planes of each side and the next. */
function minor(a: v128, b: v128): v128 {
  return minus(times(a, nextLanes(b)), times(nextLanes(a), b));
}

/** The depths at which the edges, still in view space, cross the near (1) or far (-1) plane. */
function depthsAtEnd(sign: f32): v128 {
  const plane = clipPlane(2, sign);
  const atStart = plus(along(frustum.startX, frustum.startY, splat(0), plane), splat(f32x4.extract_lane(plane, 3)));
  const perDepth = along(frustum.stepX, frustum.stepY, splat(-1), plane);
  const crosses = f32x4.gt(times(perDepth, splat(sign)), splat(0));
  return choose(crosses, f32x4.neg(over(atStart, perDepth)), splat(-sign * f32(Infinity)));
}

function longestDiagonal(x: v128, y: v128, z: v128): f32 {
  const across = lengthOf(
    minus(x, nextLanes(nextLanes(x))),
    minus(y, nextLanes(nextLanes(y))),
    minus(z, nextLanes(nextLanes(z))),
  );
  return firstFloat(greatestLane(across));
}

/** The least whole power of `base` that is at least `least`, which is positive and finite. */
function powerAbove(least: f64, base: f64): f64 {
  let power: f64 = 1;
  while (power < least) power *= base;
  while (power / base >= least) power /= base;
  return power;
}

function divideIntoLevels(shadow: ShadowRecord): void {
  frustum.cascadeSize = f32(min(shadow.size, LARGEST_CASCADE));
  const texelPerWidth = frustum.width / frustum.cascadeSize;
  const least = frustum.isCentral ? texelPerWidth * frustum.near * LEAST_REACH : texelPerWidth;
  // A matrix that is like no camera's leaves the map of all casters alone.
  frustum.levelCount = i32(least > 0 && least < Infinity);
  if (frustum.levelCount === 0) return;
  frustum.firstTexelSize = powerAbove(least, frustum.isCentral ? CASCADE_RATIO : 2);
  frustum.firstReach = frustum.isCentral ? f32(frustum.firstTexelSize) / texelPerWidth : Infinity;
  const farthest = frustum.far * frustum.longestStep;
  let reach = frustum.firstReach;
  for (; reach * CASCADE_FADE_START < farthest && frustum.levelCount < MOST_LEVELS; reach *= CASCADE_RATIO) {
    frustum.levelCount++;
  }
}

/** Sets `frustum`. */
export function enterFrustum(shadow: ShadowRecord): void {
  const left = clipPlane(0, 1);
  const bottom = clipPlane(1, 1);
  const right = clipPlane(0, -1);
  const top = clipPlane(1, -1);
  const x = eachX(left, bottom, right, top);
  const y = eachY(left, bottom, right, top);
  const z = eachZ(left, bottom, right, top);
  const w = eachW(left, bottom, right, top);
  const startX = over(minor(y, w), minor(x, y));
  const startY = over(minor(w, x), minor(x, y));
  const stepX = over(minor(z, y), minor(x, y));
  const stepY = over(minor(x, z), minor(x, y));
  const stepZ = splat(-1);
  frustum.startX = startX;
  frustum.startY = startY;
  frustum.stepX = stepX;
  frustum.stepY = stepY;
  frustum.near = firstFloat(leastLane(depthsAtEnd(1)));
  frustum.far = firstFloat(greatestLane(depthsAtEnd(-1)));
  frustum.isCentral = i32x4.all_true(f32x4.eq(w, splat(0)));
  const length = lengthOf(stepX, stepY, stepZ);
  frustum.longestStep = firstFloat(greatestLane(length));
  frustum.width = frustum.isCentral
    ? longestDiagonal(over(stepX, length), over(stepY, length), over(stepZ, length))
    : longestDiagonal(startX, startY, splat(0));
  divideIntoLevels(shadow);

  frustum.sideX = along(x, y, z, shadow.right);
  frustum.sideY = along(x, y, z, shadow.up);
  frustum.sideZ = along(x, y, z, shadow.toward);
  frustum.sideW = w;
  frustum.startX = along(startX, startY, splat(0), shadow.right);
  frustum.startY = along(startX, startY, splat(0), shadow.up);
  frustum.startZ = along(startX, startY, splat(0), shadow.toward);
  frustum.stepX = along(stepX, stepY, stepZ, shadow.right);
  frustum.stepY = along(stepX, stepY, stepZ, shadow.up);
  frustum.stepZ = along(stepX, stepY, stepZ, shadow.toward);
  frustum.forward = f32x4.neg(eachZ(shadow.right, shadow.up, shadow.toward, splat(0)));
}

/** Of one coordinate times `sign`, the most that the edges have at two depths. */
function farthestOnEdges(start: v128, step: v128, near: f32, far: f32, sign: f32): f32 {
  const atNear = times(mulAdd(step, splat(near), start), splat(sign));
  return sign * firstFloat(greatestLane(greater(atNear, times(mulAdd(step, splat(far), start), splat(sign)))));
}

/** The low (-1) or high (1) corner of the box around the frustum between two depths. */
export function cornerBetweenDepths(near: f32, far: f32, sign: f32): v128 {
  const x = farthestOnEdges(frustum.startX, frustum.stepX, near, far, sign);
  const y = farthestOnEdges(frustum.startY, frustum.stepY, near, far, sign);
  return f32x4(x, y, farthestOnEdges(frustum.startZ, frustum.stepZ, near, far, sign), 0);
}

/** The greatest cosine between an axis times `sign` and a direction in a central frustum. */
function greatestCosine(side: v128, step: v128, sign: f32): f32 {
  if (i32x4.all_true(f32x4.ge(times(side, splat(sign)), splat(0)))) return 1;
  const x = frustum.stepX;
  const y = frustum.stepY;
  const z = frustum.stepZ;
  const length = lengthOf(x, y, z);
  const between = over(dot3(x, y, z, nextLanes(x), nextLanes(y), nextLanes(z)), times(length, nextLanes(length)));
  const here = over(times(step, splat(sign)), length);
  const next = nextLanes(here);
  // On the arc from each edge to the next, the cosine peaks if it rises from both ends.
  const fromHere = minus(next, times(between, here));
  const peaks = v128.and(f32x4.gt(fromHere, splat(0)), f32x4.gt(here, times(between, next)));
  const rise = over(times(fromHere, fromHere), minus(splat(1), times(between, between)));
  const peak = lesser(splat(1), f32x4.sqrt(mulAdd(here, here, rise)));
  return firstFloat(greatestLane(choose(peaks, peak, here)));
}

/** The same for a central frustum between two distances from the eye. */
export function cornerBetweenDistances(near: f32, far: f32, sign: f32): v128 {
  const x = greatestCosine(frustum.sideX, frustum.stepX, sign);
  const y = greatestCosine(frustum.sideY, frustum.stepY, sign);
  const cosines = f32x4(x, y, greatestCosine(frustum.sideZ, frustum.stepZ, sign), 0);
  return times(greater(times(cosines, splat(near)), times(cosines, splat(far))), splat(sign));
}
