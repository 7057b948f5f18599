// Which of a light's shadow maps each pixel falls in, and where.

import { addressOf, after, at, laneOf, nth } from "../../support/arrays";
import {
  along,
  choose,
  dot,
  dot3,
  firstFloat,
  greater,
  inverseLength,
  leastLane,
  lengthOf,
  lesser,
  minus,
  mulAdd,
  over,
  plus,
  saturated,
  splat,
  splatInt,
  spread,
  times,
} from "../../support/simd";
import { display, lighting } from "../context";
import { castsShadow } from "../draws";
import { toScreen } from "../object";
import { LightRecord, ShadowRecord } from "../records/lights";
import { CASCADE_FADE_START, LOCAL_NEAR, liftOf, ShadowMap } from "../shadow-map";
import { LightSample, Position } from "./light-records";
import { filterProbes, Probe, placeProbe } from "./shadow-filter";
import { Batch, reservePerSpan, Span, spanCountOf } from "./span";
import { surfaceOf } from "./surface";
import { screenToView } from "./vertices";

/** A plane that is steeper to the light than this cosine counts as that steep. */
const STEEPEST: f32 = 0.2;
/** Where the light grazes a surface, it fades out over this much of the cosine: the map is of no use there. */
const GRAZING: f32 = 0.1;

/** Four pixels, as the lookups in each of their maps need them. */
@unmanaged
class Receiver {
  /** Of length 1. */
  normalX: v128;
  normalY: v128;
  normalZ: v128;
  /** One over the cosine to the light, and for a local light over its distance too. */
  steepness: v128;
  /** The share of the light that no map has decided on yet. It starts as 0 for a pixel that needs none. */
  undecided: v128;
  /** What picks the map: the distance from the eye, or the face of a local light's cube. */
  place: v128;
}

const probes = reservePerSpan<Probe>();
const receivers = reservePerSpan<Receiver>();

// @inline
function setNormals(receiver: Receiver, span: Span): void {
  const scale = inverseLength(span.normalX, span.normalY, span.normalZ);
  receiver.normalX = times(span.normalX, scale);
  receiver.normalY = times(span.normalY, scale);
  receiver.normalZ = times(span.normalZ, scale);
}

// @inline
function normalsAlong(receiver: Receiver, vector: v128): v128 {
  return along(receiver.normalX, receiver.normalY, receiver.normalZ, vector);
}

// @inline
function dimByGrazing(nDotL: v128): v128 {
  return saturated(times(nDotL, splat(display.followsThree ? f32.MAX_VALUE : 1 / GRAZING)));
}

function setSlopes(map: ShadowMap, count: i32): void {
  const across = map.slopeAcross;
  const down = map.slopeDown;
  for (let probe = probes, receiver = receivers, end = nth(probes, count); probe !== end; probe = after(probe)) {
    probe.depthPerX = times(normalsAlong(receiver, across), receiver.steepness);
    probe.depthPerY = times(normalsAlong(receiver, down), receiver.steepness);
    receiver = after(receiver);
  }
}

/** The depth in a map of a point in view space, a texel nearer to the light than it is. */
function liftedDepthOf(point: v128, light: LightRecord, map: ShadowMap, isLocal: bool): f32 {
  if (isLocal) {
    const w = dot(map.depthFromView, minus(point, light.vector)) * (1 - map.texelSize);
    return w > 0 ? (1 / w - light.inverseRange) * LOCAL_NEAR : 0;
  }
  const lifted = mulAdd(light.vector, splat(map.texelSize), point);
  return dot(map.depthFromView, lifted) + f32x4.extract_lane(map.depthFromView, 3);
}

/**
 * A sprite faces the light in a shadow map and the camera in the picture, so half of it lies behind its own caster.
 * That caster has one depth, which is its centre's. A sprite's pixels are looked up from no deeper than that.
 */
function clearOfOwnCasters(batch: Batch, light: LightRecord, map: ShadowMap, isLocal: bool): void {
  for (let index = 0; index < 4 * spanCountOf(batch); index++) {
    const probe = addressOf(laneOf(nth(probes, index >> 2), index & 3));
    if (!(load<f32>(probe, offsetof<Probe>("share")) > 0)) continue;
    const object = surfaceOf(nth(batch.start, index >> 2), index & 3).object;
    if (!object.draw.facesCamera || !castsShadow(object.draw)) continue;
    const depth = liftedDepthOf(screenToView(toScreen(object, splat(0))), light, map, isLocal);
    store<f32>(probe, max(depth, load<f32>(probe, offsetof<Probe>("depth"))), offsetof<Probe>("depth"));
    store<f32>(probe, 0, offsetof<Probe>("depthPerX"));
    store<f32>(probe, 0, offsetof<Probe>("depthPerY"));
  }
}

function applyProbes(samples: LightSample, count: i32): void {
  for (let probe = probes, toLight = samples, end = nth(probes, count); probe !== end; probe = after(probe)) {
    toLight.attenuation = times(toLight.attenuation, greater(splat(0), probe.arriving));
    toLight = after(toLight);
  }
}

/** `row` is 0 for the column, 1 for the row and 2 for the depth. This leaves out its fourth element. */
// @inline
function inMap(map: ShadowMap, row: i32, x: v128, y: v128, z: v128): v128 {
  const ofX = laneOf(map, 4 * row);
  const ofY = laneOf(map, 4 * row + 1);
  const ofZ = laneOf(map, 4 * row + 2);
  return dot3(x, y, z, spread(ofX.columnFromView), spread(ofY.columnFromView), spread(ofZ.columnFromView));
}

/** Gives the cascade its share of what the nearer ones have left. Returns whether any is left for farther ones. */
function shareOut(map: ShadowMap, count: i32): bool {
  const reach = splat(map.reach);
  const perDistance = splat(f32(1) / (map.reach * (1 - CASCADE_FADE_START)));
  const hasEnd = map.reach < Infinity;
  let undecided = splat(0);
  for (let probe = probes, receiver = receivers, end = nth(probes, count); probe !== end; probe = after(probe)) {
    let share = receiver.undecided;
    if (hasEnd) share = times(share, saturated(times(minus(reach, receiver.place), perDistance)));
    probe.share = share;
    receiver.undecided = minus(receiver.undecided, share);
    undecided = v128.or(undecided, receiver.undecided);
    receiver = after(receiver);
  }
  return v128.any_true(undecided);
}

function placeInCascade(shadow: ShadowRecord, map: ShadowMap, positions: Position, count: i32): void {
  const lift = splat(map.texelSize * liftOf(shadow));
  const softness = shadow.softness;
  const origin = laneOf(map, 3);
  let position = positions;
  for (let probe = probes, receiver = receivers, end = nth(probes, count); probe !== end; probe = after(probe)) {
    const x = mulAdd(receiver.normalX, lift, position.x);
    const y = mulAdd(receiver.normalY, lift, position.y);
    const z = mulAdd(receiver.normalZ, lift, position.z);
    const column = plus(inMap(map, 0, x, y, z), spread(origin.columnFromView));
    const row = plus(inMap(map, 1, x, y, z), spread(origin.rowFromView));
    probe.depth = plus(inMap(map, 2, x, y, z), spread(origin.depthFromView));
    placeProbe(probe, map, softness, column, row, probe.share);
    receiver = after(receiver);
    position = after(position);
  }
}

/** Returns the least of them. */
function measureDistances(positions: Position, count: i32): f32 {
  let nearest = splat(Infinity);
  for (let index = 0; index < count; index++) {
    const position = nth(positions, index);
    const receiver = nth(receivers, index);
    receiver.place = lengthOf(position.x, position.y, position.z);
    nearest = lesser(nearest, v128.or(receiver.place, f32x4.eq(receiver.undecided, splat(0))));
  }
  return firstFloat(leastLane(nearest));
}

/** Sets each sample's attenuation to how much of a directional light arrives. */
// @optional shadows
export function sampleShadow(batch: Batch, light: LightRecord, positions: Position, samples: LightSample): void {
  const shadow = light.shadow;
  const toward = light.vector;
  const count = spanCountOf(batch);
  let isAnyFacing = splat(0);
  for (let index = 0; index < count; index++) {
    const span = nth(batch.start, index);
    const receiver = nth(receivers, index);
    setNormals(receiver, span);
    const nDotL = normalsAlong(receiver, toward);
    const isFacing = v128.and(f32x4.gt(nDotL, splat(0)), span.mask);
    isAnyFacing = v128.or(isAnyFacing, isFacing);
    receiver.steepness = over(splat(1), greater(splat(STEEPEST), nDotL));
    receiver.undecided = v128.and(isFacing, splat(1));
    nth(probes, index).arriving = splat(1);
    nth(samples, index).attenuation = dimByGrazing(nDotL);
  }
  if (!v128.any_true(isAnyFacing)) return;
  let map = changetype<ShadowMap>(shadow.maps);
  const nearest = shadow.mapCount > 1 ? measureDistances(positions, count) : 0;
  while (map.reach < nearest) map = after(map);
  for (let isUndecided: bool = true; isUndecided; map = after(map)) {
    isUndecided = shareOut(map, count);
    if (!(map.depths | map.clearDepths)) continue;
    placeInCascade(shadow, map, positions, count);
    setSlopes(map, count);
    if (lighting.hasCastingSprites) clearOfOwnCasters(batch, light, map, false);
    filterProbes(map, shadow.softness, probes, count);
  }
  applyProbes(samples, count);
}

/** For unit vectors toward a light: the face of its cube that each comes through, as a bit. */
// @inline
function facesOf(shadow: ShadowRecord, toLight: LightSample): v128 {
  const x = along(toLight.x, toLight.y, toLight.z, shadow.right);
  const y = along(toLight.x, toLight.y, toLight.z, shadow.up);
  const z = along(toLight.x, toLight.y, toLight.z, shadow.toward);
  const isX = f32x4.gt(f32x4.abs(x), f32x4.abs(z));
  const isY = f32x4.gt(f32x4.abs(y), greater(f32x4.abs(x), f32x4.abs(z)));
  const ofAxis = choose(isY, splatInt(16), choose(isX, splatInt(4), splatInt(1)));
  return i32x4.add(ofAxis, v128.and(ofAxis, f32x4.lt(choose(isY, y, choose(isX, x, z)), splat(0))));
}

/** A plane's depth is linear in a perspective map too, since depth goes as one over w. */
function placeInFace(light: LightRecord, face: i32, positions: Position, count: i32): void {
  const map = at<ShadowMap>(light.shadow.maps, face);
  const liftPerW = splat(map.texelSize * liftOf(light.shadow));
  const softness = light.shadow.softness;
  let position = positions;
  for (let probe = probes, receiver = receivers, end = nth(probes, count); probe !== end; probe = after(probe)) {
    let x = minus(position.x, spread(laneOf(light, 0).vector));
    let y = minus(position.y, spread(laneOf(light, 1).vector));
    let z = minus(position.z, spread(laneOf(light, 2).vector));
    const lift = times(inMap(map, 2, x, y, z), liftPerW);
    x = mulAdd(receiver.normalX, lift, x);
    y = mulAdd(receiver.normalY, lift, y);
    z = mulAdd(receiver.normalZ, lift, z);
    const inverseW = over(splat(1), inMap(map, 2, x, y, z));
    const column = mulAdd(inMap(map, 0, x, y, z), inverseW, splat(map.middleColumn));
    const row = mulAdd(inMap(map, 1, x, y, z), inverseW, splat(map.middleRow));
    probe.depth = times(minus(inverseW, splat(light.inverseRange)), splat(LOCAL_NEAR));
    placeProbe(probe, map, softness, column, row, v128.and(i32x4.eq(receiver.place, splatInt(1 << face)), splat(1)));
    receiver = after(receiver);
    position = after(position);
  }
}

/** Multiplies each sample's attenuation by how much of a point or spot light its shadows leave. */
// @optional shadows
export function applyLocalShadow(batch: Batch, light: LightRecord, positions: Position, samples: LightSample): void {
  const shadow = light.shadow;
  const count = spanCountOf(batch);
  let faces = splatInt(0);
  for (let index = 0; index < count; index++) {
    const span = nth(batch.start, index);
    const toLight = nth(samples, index);
    const position = nth(positions, index);
    const receiver = nth(receivers, index);
    setNormals(receiver, span);
    const nDotL = dot3(receiver.normalX, receiver.normalY, receiver.normalZ, toLight.x, toLight.y, toLight.z);
    const x = minus(spread(laneOf(light, 0).vector), position.x);
    const y = minus(spread(laneOf(light, 1).vector), position.y);
    const z = minus(spread(laneOf(light, 2).vector), position.z);
    const distance = dot3(x, y, z, toLight.x, toLight.y, toLight.z);
    receiver.steepness = over(splat(1), times(greater(splat(STEEPEST), nDotL), distance));
    toLight.attenuation = times(toLight.attenuation, dimByGrazing(nDotL));
    const isReached = v128.and(f32x4.gt(toLight.attenuation, splat(0)), span.mask);
    receiver.place = v128.and(isReached, shadow.mapCount > 1 ? facesOf(shadow, toLight) : splatInt(1));
    faces = v128.or(faces, receiver.place);
    nth(probes, index).arriving = splat(1);
  }
  for (let face = 0; face < shadow.mapCount; face++) {
    const map = at<ShadowMap>(shadow.maps, face);
    if (!(map.depths | map.clearDepths) || !v128.any_true(v128.and(faces, splatInt(1 << face)))) continue;
    placeInFace(light, face, positions, count);
    setSlopes(map, count);
    if (lighting.hasCastingSprites) clearOfOwnCasters(batch, light, map, true);
    filterProbes(map, shadow.softness, probes, count);
  }
  applyProbes(samples, count);
}
