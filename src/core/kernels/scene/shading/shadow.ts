// Percentage-closer filtering of a shadow map, with a tent, for four pixels at a time. Each texel is compared with the
// depth that the receiver's own plane has there, so a wide filter needs no more bias than a narrow one.

import { addressOf, after, at, bytesOf, wordAt } from "../../support/arrays";
import { reserve } from "../../support/context";
import {
  allW,
  along,
  choose,
  eachW,
  eachX,
  eachY,
  eachZ,
  greater,
  inverseLength,
  minus,
  mulAdd,
  over,
  plus,
  rounded,
  saturated,
  splat,
  times,
} from "../../support/simd";
import { lighting } from "../context";
import { LightRecord, ShadowRecord } from "../records/lights";
import { Batch } from "./quad";
import { firstSpot } from "./spots";

/** Of four pixels. Offsets are from the pixel's place in the map to the first texel under its filter. */
@unmanaged
class Probe {
  /** Of that texel, from the start of the map. */
  bytes: v128;
  offsetX: v128;
  offsetY: v128;
  depth: v128;
  depthPerX: v128;
  depthPerY: v128;
}

/** One column of texels under each of four pixels' filters. */
@unmanaged
class Column {
  weight: v128;
  /** The receiver's, in the pixel's own row. */
  depth: v128;
}

const probe = changetype<Probe>(reserve(bytesOf<Probe>()));
const columns = reserve(4 * bytesOf<Column>());

/** A plane that is steeper to the light than this cosine counts as that steep. */
const STEEPEST: f32 = 0.2;
/** Where the light grazes a surface, it fades out over this much of the cosine: the map is of no use there. */
const GRAZING: f32 = 0.1;

// @inline
function tent(offsets: v128, radius: v128): v128 {
  return greater(splat(0), minus(radius, f32x4.abs(offsets)));
}

/** A column's weight, where the texel lies nearer to the light than the receiver. An empty texel is 0, and never does. */
// @inline
function blocked(texels: v128, index: i32, rise: v128): v128 {
  const column = at<Column>(columns, index);
  return v128.and(f32x4.gt(texels, greater(splat(0), plus(rise, column.depth))), column.weight);
}

/** The share of the filter that sees the light. */
// @inline
function filtered(shadow: ShadowRecord): v128 {
  const radius = splat(shadow.softness);
  const span = i32(ceil(shadow.softness * 2));
  let dark = splat(0);
  let all = splat(0);
  for (let across = 0; across < span; across += 4) {
    let rowSum = splat(0);
    for (let index = 0; index < 4; index++) {
      const x = plus(probe.offsetX, splat(f32(across + index)));
      const column = at<Column>(columns, index);
      column.weight = tent(x, radius);
      column.depth = mulAdd(x, probe.depthPerX, probe.depth);
      rowSum = plus(rowSum, column.weight);
    }
    for (let down = 0; down < span; down++) {
      const y = plus(probe.offsetY, splat(f32(down)));
      const rise = times(y, probe.depthPerY);
      const start = shadow.depths + down * shadow.rowBytes + 4 * across;
      const a = v128.load(start + wordAt(addressOf(probe), 0));
      const b = v128.load(start + wordAt(addressOf(probe), 1));
      const c = v128.load(start + wordAt(addressOf(probe), 2));
      const d = v128.load(start + wordAt(addressOf(probe), 3));
      let sum = plus(blocked(eachX(a, b, c, d), 0, rise), blocked(eachY(a, b, c, d), 1, rise));
      sum = plus(plus(sum, blocked(eachZ(a, b, c, d), 2, rise)), blocked(eachW(a, b, c, d), 3, rise));
      dark = mulAdd(sum, tent(y, radius), dark);
      all = mulAdd(rowSum, tent(y, radius), all);
    }
  }
  return minus(splat(1), over(dark, all));
}

// @inline
function inMap(x: v128, y: v128, z: v128, row: v128): v128 {
  return plus(along(x, y, z, row), allW(row));
}

/** Sets each spot's `strength` to how much of a light with a shadow map reaches it. */
export function findUnshadowed(batch: Batch, light: LightRecord): void {
  const shadow = light.shadow;
  const radius = splat(shadow.softness);
  // Smooth normals stray from their triangles, by more the wider the filter is.
  const lift = splat(shadow.texelSize * (0.75 + 0.25 * shadow.softness));
  for (let quad = batch.start, spot = firstSpot; quad !== batch.end; quad = after(quad), spot = after(spot)) {
    const scale = inverseLength(quad.normalX, quad.normalY, quad.normalZ);
    const normalX = times(quad.normalX, scale);
    const normalY = times(quad.normalY, scale);
    const normalZ = times(quad.normalZ, scale);
    const facing = along(normalX, normalY, normalZ, light.vector);
    spot.strength = saturated(times(facing, splat(1 / GRAZING)));
    if (!shadow.depths) continue;
    const x = mulAdd(normalX, lift, spot.x);
    const y = mulAdd(normalY, lift, spot.y);
    const z = mulAdd(normalZ, lift, spot.z);
    const column = inMap(x, y, z, shadow.columnFromView);
    const row = inMap(x, y, z, shadow.rowFromView);
    const middle = splat(f32(shadow.size - 1) / 2);
    const offCenter = greater(f32x4.abs(minus(column, middle)), f32x4.abs(minus(row, middle)));
    const isCovered = v128.and(f32x4.lt(offCenter, plus(middle, radius)), f32x4.eq(row, row));
    const isWanted = v128.and(isCovered, f32x4.gt(facing, splat(0)));
    if (!v128.any_true(isWanted)) continue;

    const left = plus(f32x4.floor(minus(column, radius)), splat(1));
    const top = plus(f32x4.floor(minus(row, radius)), splat(1));
    const offset = i32x4.add(i32x4.mul(rounded(top), i32x4.splat(shadow.rowBytes)), i32x4.shl(rounded(left), 2));
    const steepness = over(splat(1), greater(splat(STEEPEST), facing));
    probe.bytes = v128.and(offset, isWanted);
    probe.offsetX = minus(left, column);
    probe.offsetY = minus(top, row);
    probe.depth = inMap(x, y, z, shadow.depthFromView);
    probe.depthPerX = times(along(normalX, normalY, normalZ, shadow.slopeAcross), steepness);
    probe.depthPerY = times(along(normalX, normalY, normalZ, shadow.slopeDown), steepness);
    spot.strength = times(spot.strength, choose(isWanted, filtered(shadow), splat(1)));
  }
}

/** For a surface that shows only the shadows on it: its alpha is multiplied by how dark they are together. */
export function keepShadowsOnly(batch: Batch, shadowCount: i32): void {
  for (let quad = batch.start, spot = firstSpot; quad !== batch.end; quad = after(quad), spot = after(spot)) {
    spot.red = splat(1);
  }
  for (let index = 0; index < shadowCount; index++) {
    findUnshadowed(batch, at<LightRecord>(lighting.distantLights, index));
    for (let quad = batch.start, spot = firstSpot; quad !== batch.end; quad = after(quad), spot = after(spot)) {
      spot.red = times(spot.red, spot.strength);
    }
  }
  for (let quad = batch.start, spot = firstSpot; quad !== batch.end; quad = after(quad), spot = after(spot)) {
    quad.alpha = times(quad.alpha, minus(splat(1), spot.red));
  }
}
