// Percentage-closer filtering of a shadow map, with a tent over 4x4 texels at a time. Each texel is compared with the
// depth that the receiver's own plane has there, so a wide filter needs no more bias than a narrow one.
import { LightRecord, ShadowRecord } from "../records";
import { addressOf, after, at, bytesOf, laneOf } from "../support/arrays";
import { frame, reserve } from "../support/context";
import {
  allW,
  allX,
  allY,
  allZ,
  along,
  first,
  firstFloat,
  greater,
  inverseLength,
  minus,
  mulAdd,
  over,
  plus,
  rounded,
  saturated,
  splat,
  spread,
  sum3,
  times,
} from "../support/simd";
import { Batch } from "./quad";
import { firstSpot, Spot } from "./spots";

/** Of four pixels. Offsets are from the pixel's place in the map to the first texel under its filter. */
@unmanaged
class Probe {
  address: v128;
  offsetX: v128;
  offsetY: v128;
  depth: v128;
  depthPerX: v128;
  depthPerY: v128;
}

const probe = changetype<Probe>(reserve(bytesOf<Probe>()));

/** A plane that is steeper to the light than this cosine counts as that steep. */
const STEEPEST: f32 = 0.2;
/** Where the light grazes a surface, it fades out over this much of the cosine: the map is of no use there. */
const GRAZING: f32 = 0.1;

// @inline
function tent(offsets: v128, radius: v128): v128 {
  return greater(splat(0), minus(radius, f32x4.abs(offsets)));
}

/** The weight, if the texel lies nearer to the light than the receiver. An empty texel is 0, and never does. */
// @inline
function blocked(address: usize, depth: v128, weight: v128): v128 {
  return v128.and(f32x4.gt(v128.load(address), greater(splat(0), depth)), weight);
}

/** The share of the filter that sees the light, for the first lane of `one`. */
// @inline
function filtered(one: Probe, shadow: ShadowRecord, span: i32): f32 {
  const radius = splat(shadow.softness);
  const rowBytes = shadow.rowBytes;
  const perY = spread(one.depthPerY);
  let dark = splat(0);
  let all = splat(0);
  for (let down = 0; down < span; down += 4) {
    const y = plus(plus(spread(one.offsetY), splat(f32(down))), f32x4(0, 1, 2, 3));
    const rows = tent(y, radius);
    const rowSum = plus(plus(plus(allX(rows), allY(rows)), allZ(rows)), allW(rows));
    for (let across = 0; across < span; across += 4) {
      const x = plus(plus(spread(one.offsetX), splat(f32(across))), f32x4(0, 1, 2, 3));
      const address = usize(first(one.address)) + down * rowBytes + 4 * across;
      const depth = mulAdd(x, spread(one.depthPerX), spread(one.depth));
      let sum = blocked(address, mulAdd(allX(y), perY, depth), allX(rows));
      sum = plus(sum, blocked(address + rowBytes, mulAdd(allY(y), perY, depth), allY(rows)));
      sum = plus(sum, blocked(address + 2 * rowBytes, mulAdd(allZ(y), perY, depth), allZ(rows)));
      sum = plus(sum, blocked(address + 3 * rowBytes, mulAdd(allW(y), perY, depth), allW(rows)));
      dark = mulAdd(sum, tent(x, radius), dark);
      all = mulAdd(rowSum, tent(x, radius), all);
    }
  }
  if (!v128.any_true(dark)) return 1;
  return 1 - firstFloat(plus(sum3(dark), allW(dark))) / firstFloat(plus(sum3(all), allW(all)));
}

// @inline
function inMap(x: v128, y: v128, z: v128, row: v128): v128 {
  return plus(along(x, y, z, row), allW(row));
}

/** Sets each spot's `strength` to how much of a light with a shadow map reaches it. */
export function findUnshadowed(batch: Batch, light: LightRecord): void {
  const shadow = light.shadow;
  const radius = splat(shadow.softness);
  const span = i32(ceil(shadow.softness * 2));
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
    let wanted = i32x4.bitmask(v128.and(isCovered, f32x4.gt(facing, splat(0))));
    if (!wanted) continue;

    const left = plus(f32x4.floor(minus(column, radius)), splat(1));
    const top = plus(f32x4.floor(minus(row, radius)), splat(1));
    const offset = i32x4.add(i32x4.mul(rounded(top), i32x4.splat(shadow.rowBytes)), i32x4.shl(rounded(left), 2));
    const steepness = over(splat(1), greater(splat(STEEPEST), facing));
    probe.address = i32x4.add(offset, i32x4.splat(i32(shadow.depths)));
    probe.offsetX = minus(left, column);
    probe.offsetY = minus(top, row);
    probe.depth = inMap(x, y, z, shadow.depthFromView);
    probe.depthPerX = times(along(normalX, normalY, normalZ, shadow.slopeAcross), steepness);
    probe.depthPerY = times(along(normalX, normalY, normalZ, shadow.slopeDown), steepness);
    for (; wanted; wanted &= wanted - 1) {
      const strength = addressOf(laneOf(spot, ctz(wanted))) + offsetof<Spot>("strength");
      store<f32>(strength, load<f32>(strength) * filtered(laneOf(probe, ctz(wanted)), shadow, span));
    }
  }
}

/** For a surface that shows only the shadows on it: its alpha is multiplied by how dark they are together. */
export function keepShadowsOnly(batch: Batch, shadowCount: i32): void {
  for (let quad = batch.start, spot = firstSpot; quad !== batch.end; quad = after(quad), spot = after(spot)) {
    spot.red = splat(1);
  }
  for (let index = 0; index < shadowCount; index++) {
    findUnshadowed(batch, at<LightRecord>(frame.distantLights, index));
    for (let quad = batch.start, spot = firstSpot; quad !== batch.end; quad = after(quad), spot = after(spot)) {
      spot.red = times(spot.red, spot.strength);
    }
  }
  for (let quad = batch.start, spot = firstSpot; quad !== batch.end; quad = after(quad), spot = after(spot)) {
    quad.alpha = times(quad.alpha, minus(splat(1), spot.red));
  }
}
