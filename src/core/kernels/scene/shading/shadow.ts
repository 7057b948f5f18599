// Which of a light's shadow maps each pixel falls in, and where.

import { addressOf, after, at, bytesOf, nth, wordAt } from "../../support/arrays";
import { reserve } from "../../support/context";
import {
  allW,
  allX,
  allY,
  allZ,
  along,
  choose,
  dot3,
  greater,
  inverseLength,
  lengthOf,
  minus,
  mulAdd,
  over,
  plus,
  saturated,
  splat,
  splatInt,
  times,
} from "../../support/simd";
import { display } from "../context";
import { LightRecord, ShadowRecord } from "../records/lights";
import { CASCADE_FADE_START, LOCAL_NEAR, liftOf, ShadowMap } from "../shadow-map";
import { LightSample, Position } from "./light-records";
import { lookUp, Probe } from "./shadow-filter";
import { Batch, Span, spanCountOf } from "./span";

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
  /** The map that each lies in, for a local light. */
  face: v128;
}

const probe = changetype<Probe>(reserve(bytesOf<Probe>()));
const receiver = changetype<Receiver>(reserve(bytesOf<Receiver>()));

// @inline
function setNormals(span: Span): void {
  const scale = inverseLength(span.normalX, span.normalY, span.normalZ);
  receiver.normalX = times(span.normalX, scale);
  receiver.normalY = times(span.normalY, scale);
  receiver.normalZ = times(span.normalZ, scale);
}

// @inline
function normalsAlong(vector: v128): v128 {
  return along(receiver.normalX, receiver.normalY, receiver.normalZ, vector);
}

// @inline
function setSlopes(map: ShadowMap): void {
  probe.depthPerX = times(normalsAlong(map.slopeAcross), receiver.steepness);
  probe.depthPerY = times(normalsAlong(map.slopeDown), receiver.steepness);
}

// @inline
function inMap(x: v128, y: v128, z: v128, row: v128): v128 {
  return plus(along(x, y, z, row), allW(row));
}

// @inline
function lookUpCascade(shadow: ShadowRecord, map: ShadowMap, position: Position, wanted: v128): v128 {
  const lift = splat(map.texelSize * liftOf(shadow));
  const x = mulAdd(receiver.normalX, lift, position.x);
  const y = mulAdd(receiver.normalY, lift, position.y);
  const z = mulAdd(receiver.normalZ, lift, position.z);
  probe.depth = inMap(x, y, z, map.depthFromView);
  setSlopes(map);
  return lookUp(
    map,
    shadow.softness,
    probe,
    inMap(x, y, z, map.columnFromView),
    inMap(x, y, z, map.rowFromView),
    wanted,
  );
}

/** Sets each sample's attenuation to how much of a directional light arrives. */
// @optional shadows
export function sampleShadow(batch: Batch, light: LightRecord, positions: Position, samples: LightSample): void {
  const shadow = light.shadow;
  const fadeScale = splat(display.followsThree ? f32.MAX_VALUE : 1 / GRAZING);
  const last = at<ShadowMap>(shadow.maps, shadow.mapCount - 1);
  for (let index = 0, count = spanCountOf(batch); index < count; index++) {
    const span = nth(batch.start, index);
    const position = nth(positions, index);
    setNormals(span);
    const nDotL = normalsAlong(light.vector);
    receiver.steepness = over(splat(1), greater(splat(STEEPEST), nDotL));
    const distance = shadow.mapCount > 1 ? lengthOf(position.x, position.y, position.z) : splat(0);
    // Each cascade takes a share of what the nearer ones have left.
    let left = v128.and(v128.and(f32x4.gt(nDotL, splat(0)), span.mask), splat(1));
    let arriving = splat(1);
    for (let map = changetype<ShadowMap>(shadow.maps); v128.any_true(left); map = after(map)) {
      let share = left;
      if (map !== last) {
        if (!v128.any_true(v128.and(f32x4.lt(distance, splat(map.reach)), left))) continue;
        const fade = map.reach * (1 - CASCADE_FADE_START);
        share = times(left, saturated(over(minus(splat(map.reach), distance), splat(fade))));
      }
      left = minus(left, share);
      if (!(map.depths | map.clearDepths)) continue;
      const lit = lookUpCascade(shadow, map, position, f32x4.gt(share, splat(0)));
      arriving = minus(arriving, times(share, minus(splat(1), lit)));
    }
    nth(samples, index).attenuation = times(saturated(times(nDotL, fadeScale)), greater(splat(0), arriving));
  }
}

/** For offsets from a light: the face of its cube that each points through. */
// @inline
function facesOf(shadow: ShadowRecord, offsetX: v128, offsetY: v128, offsetZ: v128): v128 {
  const x = along(offsetX, offsetY, offsetZ, shadow.right);
  const y = along(offsetX, offsetY, offsetZ, shadow.up);
  const z = along(offsetX, offsetY, offsetZ, shadow.toward);
  const isX = f32x4.gt(f32x4.abs(x), f32x4.abs(z));
  const isY = f32x4.gt(f32x4.abs(y), greater(f32x4.abs(x), f32x4.abs(z)));
  const isPositive = f32x4.gt(choose(isY, y, choose(isX, x, z)), splat(0));
  return i32x4.sub(choose(isY, splatInt(4), v128.and(isX, splatInt(2))), isPositive);
}

/** A plane's depth is linear in a perspective map too, since depth goes as one over w. */
// @inline
function lookUpFace(
  light: LightRecord,
  map: ShadowMap,
  offsetX: v128,
  offsetY: v128,
  offsetZ: v128,
  wanted: v128,
): v128 {
  const shadow = light.shadow;
  const lift = times(along(offsetX, offsetY, offsetZ, map.depthFromView), splat(map.texelSize * liftOf(shadow)));
  const x = mulAdd(receiver.normalX, lift, offsetX);
  const y = mulAdd(receiver.normalY, lift, offsetY);
  const z = mulAdd(receiver.normalZ, lift, offsetZ);
  const inverseW = over(splat(1), along(x, y, z, map.depthFromView));
  probe.depth = times(minus(inverseW, splat(light.inverseRange)), splat(LOCAL_NEAR));
  setSlopes(map);
  const column = mulAdd(along(x, y, z, map.columnFromView), inverseW, splat(map.middleColumn));
  const row = mulAdd(along(x, y, z, map.rowFromView), inverseW, splat(map.middleRow));
  return lookUp(map, shadow.softness, probe, column, row, wanted);
}

/** Multiplies each sample's attenuation by how much of a point or spot light its shadows leave. */
// @optional shadows
export function applyLocalShadow(batch: Batch, light: LightRecord, positions: Position, samples: LightSample): void {
  const shadow = light.shadow;
  for (let index = 0, count = spanCountOf(batch); index < count; index++) {
    const span = nth(batch.start, index);
    const toLight = nth(samples, index);
    const isReached = v128.and(f32x4.gt(toLight.attenuation, splat(0)), span.mask);
    if (!v128.any_true(isReached)) continue;
    const position = nth(positions, index);
    const x = minus(position.x, allX(light.vector));
    const y = minus(position.y, allY(light.vector));
    const z = minus(position.z, allZ(light.vector));
    setNormals(span);
    const nDotL = dot3(receiver.normalX, receiver.normalY, receiver.normalZ, toLight.x, toLight.y, toLight.z);
    const toward = dot3(x, y, z, toLight.x, toLight.y, toLight.z);
    receiver.steepness = over(splat(-1), times(greater(splat(STEEPEST), nDotL), toward));
    receiver.face = shadow.mapCount > 1 ? facesOf(shadow, x, y, z) : splatInt(0);
    let arriving = saturated(times(nDotL, splat(1 / GRAZING)));
    for (let left = v128.and(isReached, f32x4.gt(nDotL, splat(0))); v128.any_true(left); ) {
      const face = wordAt(addressOf(receiver) + offsetof<Receiver>("face"), ctz(i32x4.bitmask(left)));
      const wanted = v128.and(left, i32x4.eq(receiver.face, splatInt(face)));
      const map = at<ShadowMap>(shadow.maps, face);
      if (map.depths | map.clearDepths) arriving = times(arriving, lookUpFace(light, map, x, y, z, wanted));
      left = v128.andnot(left, wanted);
    }
    toLight.attenuation = times(toLight.attenuation, arriving);
  }
}
