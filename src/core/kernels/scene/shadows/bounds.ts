// For each directional light, the box around all that casts shadows, and for each level of its cascades the box around
// what receives them there. They are in the light's space, whose origin is the eye and whose z points at the light.
import { tryAllocate } from "../../raster/arena";
import { multiply, rowAsFloats, rowTimesPoint } from "../../support/affine";
import { at, bytesOf, nth, wordAt } from "../../support/arrays";
import { AFFINE_BYTES } from "../../support/constants";
import { reserve } from "../../support/context";
import {
  along,
  choose,
  cross,
  dot,
  eachX,
  eachY,
  eachZ,
  firstFloat,
  greater,
  greatestLane,
  leastLane,
  lesser,
  minus,
  over,
  plus,
  splat,
  times,
  withW,
} from "../../support/simd";
import { Primitive } from "../constants";
import { frame, lighting, scene } from "../context";
import { castsShadow, drawAt, instanceMatrixOf, levelOf, materialOf, shapeOf } from "../draws";
import { worldMatrixOf } from "../geometry/place";
import { boundingRadius, ROUNDING_SLACK } from "../geometry/spheres";
import { Shading } from "../material-constants";
import { Draw, Segment } from "../records/geometry";
import { LightRecord, ShadowRecord } from "../records/lights";
import { CASCADE_FADE_START } from "../shadow-map";
import { CASCADE_RATIO, cornerBetweenDepths, enterFrustum, frustum, MOST_LEVELS } from "./frustum";

/** For receivers, the fourth lanes hold the least and the greatest distance from the eye. */
@unmanaged
export class Bounds {
  low: v128;
  high: v128;
}

/** The places of a light's boxes: one for each level, one for what lies beyond them, and the casters'. */
export const CASTERS = MOST_LEVELS + 1;

/** A box that reaches more than this share of the view's width is cut to the part that is in view. */
const LARGE: f32 = 0.125;
/** Lines and points are taken to be no wider than this share of it. */
const STROKE_REACH: f32 = 0.05;

const lightFromObject = reserve(AFFINE_BYTES);

/** The depths at which the present object is in view. */
let nearDepth: f32 = 0;
let farDepth: f32 = 0;

// @inline
export function shadowAt(index: i32): ShadowRecord {
  return at<LightRecord>(lighting.distantLights, index).shadow;
}

// @inline
function boundsOf(shadow: i32, job: i32): Bounds {
  return at<Bounds>(frame.shadowBounds, (shadow * scene.cullJobCount + job) * (CASTERS + 1));
}

export function beginBounding(): void {
  frame.shadowBounds = tryAllocate(u64(lighting.shadowCount * scene.cullJobCount) * (CASTERS + 1) * bytesOf<Bounds>());
}

// @inline
function include(bounds: Bounds, low: v128, high: v128): void {
  bounds.low = lesser(bounds.low, low);
  bounds.high = greater(bounds.high, high);
}

function reachAlong(row: i32, extent: v128): f32 {
  return dot(f32x4.abs(rowAsFloats(lightFromObject, row)), extent);
}

function transformed(point: v128): v128 {
  const x = f32(rowTimesPoint(lightFromObject, 0, point));
  const y = f32(rowTimesPoint(lightFromObject, 1, point));
  return f32x4(x, y, f32(rowTimesPoint(lightFromObject, 2, point)), 0);
}

/** Narrows the depths to those at which some edge of the frustum has a product with `normal` of at most `limit`. */
function narrowToPlane(normal: v128, limit: f32): void {
  const room = minus(splat(limit), along(frustum.startX, frustum.startY, frustum.startZ, normal));
  const rate = along(frustum.stepX, frustum.stepY, frustum.stepZ, normal);
  const near = splat(nearDepth);
  const far = splat(farDepth);
  const isInAtNear = f32x4.le(times(rate, near), room);
  const isInAtFar = f32x4.le(times(rate, far), room);
  const crosses = v128.xor(isInAtNear, isInAtFar);
  const crossing = over(room, rate);
  nearDepth = firstFloat(leastLane(choose(isInAtNear, near, choose(crosses, crossing, splat(Infinity)))));
  farDepth = firstFloat(greatestLane(choose(isInAtFar, far, choose(crosses, crossing, splat(-Infinity)))));
}

/** The same for the two faces of the object's box that lie across `axis`. */
function narrowToSlab(axis: v128, normal: v128, extent: f32, center: v128, slack: v128): void {
  const half = abs(dot(normal, axis)) * extent + dot(f32x4.abs(normal), slack);
  narrowToPlane(normal, half + dot(normal, center));
  narrowToPlane(f32x4.neg(normal), half - dot(normal, center));
}

/** A box that is square to the light says little of where a huge floor is in view. Its own faces do. */
function narrowToBox(draw: Draw, center: v128, reach: v128): void {
  const a = rowAsFloats(lightFromObject, 0);
  const b = rowAsFloats(lightFromObject, 1);
  const c = rowAsFloats(lightFromObject, 2);
  const x = eachX(a, b, c, c);
  const y = eachY(a, b, c, c);
  const z = eachZ(a, b, c, c);
  const extent = shapeOf(draw).extent;
  const slack = times(plus(f32x4.abs(center), reach), splat(ROUNDING_SLACK));
  narrowToSlab(x, cross(y, z), f32x4.extract_lane(extent, 0), center, slack);
  narrowToSlab(y, cross(z, x), f32x4.extract_lane(extent, 1), center, slack);
  narrowToSlab(z, cross(x, y), f32x4.extract_lane(extent, 2), center, slack);
}

// @inline
function viewWidthAt(distance: f32): f32 {
  return frustum.isCentral ? frustum.width * distance : frustum.width;
}

function includeReceiver(levels: Bounds, draw: Draw, center: v128, reach: v128): void {
  const isSurface = levelOf(shapeOf(draw), 0).primitive === Primitive.Triangle;
  const forward = frustum.forward;
  const depth = dot(forward, center);
  if (!isSurface) {
    reach = plus(reach, splat(STROKE_REACH * viewWidthAt(abs(depth) + dot(f32x4.abs(forward), reach))));
  }
  const inside = plus(along(frustum.sideX, frustum.sideY, frustum.sideZ, center), frustum.sideW);
  const margin = along(f32x4.abs(frustum.sideX), f32x4.abs(frustum.sideY), f32x4.abs(frustum.sideZ), reach);
  if (v128.any_true(f32x4.lt(plus(inside, margin), splat(0)))) return;
  nearDepth = max(depth - dot(f32x4.abs(forward), reach), frustum.near);
  farDepth = min(depth + dot(f32x4.abs(forward), reach), frustum.far);
  if (!(nearDepth <= farDepth)) return;

  let low = minus(center, reach);
  let high = plus(center, reach);
  if (firstFloat(greatestLane(reach)) > LARGE * viewWidthAt(nearDepth)) {
    if (isSurface && !draw.facesCamera) narrowToBox(draw, center, reach);
    if (nearDepth > farDepth) return;
    low = greater(low, cornerBetweenDepths(nearDepth, farDepth, -1));
    high = lesser(high, cornerBetweenDepths(nearDepth, farDepth, 1));
  }
  const gap = greater(splat(0), greater(low, f32x4.neg(high)));
  const corner = greater(f32x4.neg(low), high);
  const nearest = max(sqrt(dot(gap, gap)), nearDepth);
  const farthest = frustum.isCentral ? min(sqrt(dot(corner, corner)), farDepth * frustum.longestStep) : 0;
  let end = frustum.firstReach;
  for (let level = 0; level <= frustum.levelCount; level++, end *= CASCADE_RATIO) {
    if (nearest > end && level < frustum.levelCount) continue;
    include(nth(levels, level), withW(low, nearest), withW(high, farthest));
    if (farthest < end * CASCADE_FADE_START) break;
  }
}

function includeSegment(bounds: Bounds, segment: Segment, shadow: ShadowRecord): void {
  const isInstanced = segment.firstInstance >= 0;
  const hasLevels = !shadow.isBounded && frustum.levelCount > 0;
  for (let index = 0; index < segment.count; index++) {
    const draw = drawAt(segment.firstDraw + (isInstanced ? 0 : index));
    const receives = hasLevels && draw.receivesShadows && materialOf(draw).shading !== Shading.Unlit;
    if (!receives && !castsShadow(draw)) continue;
    multiply(lightFromObject, shadow.lightFromWorld, 3, worldMatrixOf(draw.node));
    if (isInstanced)
      multiply(lightFromObject, lightFromObject, 3, instanceMatrixOf(draw, segment.firstInstance + index));
    const shape = shapeOf(draw);
    const center = transformed(draw.facesCamera ? splat(0) : shape.center);
    const reach = draw.facesCamera
      ? withW(splat(boundingRadius(lightFromObject, plus(shape.extent, f32x4.abs(shape.center)))), 0)
      : f32x4(reachAlong(0, shape.extent), reachAlong(1, shape.extent), reachAlong(2, shape.extent), 0);
    // What a zero scale or a number that is not finite hides must not stretch the map.
    if (!i32x4.all_true(f32x4.lt(plus(f32x4.abs(center), reach), splat(Infinity)))) continue;
    if (castsShadow(draw) && v128.any_true(reach))
      include(nth(bounds, CASTERS), minus(center, reach), plus(center, reach));
    if (receives) includeReceiver(bounds, draw, center, reach);
  }
}

/** Takes the objects of one culling job. */
// @optional shadows
export function boundObjects(job: i32): void {
  for (let shadow = 0; shadow < lighting.shadowCount; shadow++) {
    const bounds = boundsOf(shadow, job);
    for (let place = 0; place <= CASTERS; place++) {
      nth(bounds, place).low = splat(Infinity);
      nth(bounds, place).high = splat(-Infinity);
    }
    enterFrustum(shadowAt(shadow));
    for (let index = wordAt(scene.cullJobStarts, job); index < wordAt(scene.cullJobStarts, job + 1); index++) {
      includeSegment(bounds, at<Segment>(scene.segments, index), shadowAt(shadow));
    }
  }
}

/** Joins what all jobs have found for a light, in the places from `first` to `last`. */
export function joinBounds(joined: Bounds, shadow: i32, first: i32, last: i32): void {
  joined.low = splat(Infinity);
  joined.high = splat(-Infinity);
  for (let job = 0; job < scene.cullJobCount; job++) {
    for (let place = first; place <= last; place++) {
      const bounds = nth(boundsOf(shadow, job), place);
      include(joined, bounds.low, bounds.high);
    }
  }
}
