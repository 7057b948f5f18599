// Percentage-closer filtering of a shadow map, with a tent, for four pixels at a time. Each texel is compared with the
// depth that the receiver's own plane has there, so a wide filter needs no more bias than a narrow one.

import { addressOf, at, bytesOf, nth, setVector, vectorAt, wordAt } from "../../support/arrays";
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
  splatInt,
  times,
  toFloats,
} from "../../support/simd";
import { lighting } from "../context";
import { SHADOW_OPACITY_ONE, SPANS_PER_BATCH } from "../material-constants";
import { LightRecord, ShadowRecord } from "../records/lights";
import { LightSample, Position } from "./light-records";
import { shadowCountOf } from "./shader-key";
import { Batch, reservePerSpan, spanCountOf } from "./span";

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

const probeBuffer = changetype<Probe>(reserve(bytesOf<Probe>()));
const columnsBuffer = reserve(4 * bytesOf<Column>());

/** A plane that is steeper to the light than this cosine counts as that steep. */
const STEEPEST: f32 = 0.2;
/** Where the light grazes a surface, it fades out over this much of the cosine: the map is of no use there. */
const GRAZING: f32 = 0.1;

// @inline
function tent(offsets: v128, radius: v128): v128 {
  return greater(splat(0), minus(radius, f32x4.abs(offsets)));
}

/** A column's weight where the texel is nearer to the light than the receiver, and else 0. Empty texels block nothing. */
// @inline
function blocked(texels: v128, column: Column, rise: v128, isClear: bool): v128 {
  const weight = v128.and(f32x4.gt(texels, greater(splat(0), plus(rise, column.depth))), column.weight);
  return isClear ? times(weight, toFloats(v128.and(texels, splatInt(SHADOW_OPACITY_ONE)))) : weight;
}

/** The share of the filter's weight that nothing blocks. */
// @inline
function filtered(shadow: ShadowRecord, probe: Probe, isClear: bool): v128 {
  const columns = at<Column>(columnsBuffer, 0);
  const radius = splat(shadow.softness);
  const side = i32(ceil(shadow.softness * 2));
  let dark = splat(0);
  let all = splat(0);
  for (let across = 0; across < side; across += 4) {
    let rowSum = splat(0);
    for (let index = 0; index < 4; index++) {
      const x = plus(probe.offsetX, splat(f32(across + index)));
      const column = nth(columns, index);
      column.weight = tent(x, radius);
      column.depth = mulAdd(x, probe.depthPerX, probe.depth);
      rowSum = plus(rowSum, column.weight);
    }
    for (let down = 0; down < side; down++) {
      const y = plus(probe.offsetY, splat(f32(down)));
      const rise = times(y, probe.depthPerY);
      const start = (isClear ? shadow.clearDepths : shadow.depths) + down * shadow.rowBytes + 4 * across;
      const a = v128.load(start + wordAt(addressOf(probe), 0));
      const b = v128.load(start + wordAt(addressOf(probe), 1));
      const c = v128.load(start + wordAt(addressOf(probe), 2));
      const d = v128.load(start + wordAt(addressOf(probe), 3));
      all = mulAdd(rowSum, tent(y, radius), all);
      // Most of a map of clear casters is empty.
      if (isClear && !v128.any_true(v128.or(v128.or(a, b), v128.or(c, d)))) continue;
      let sum = plus(
        blocked(eachX(a, b, c, d), nth(columns, 0), rise, isClear),
        blocked(eachY(a, b, c, d), nth(columns, 1), rise, isClear),
      );
      sum = plus(
        plus(sum, blocked(eachZ(a, b, c, d), nth(columns, 2), rise, isClear)),
        blocked(eachW(a, b, c, d), nth(columns, 3), rise, isClear),
      );
      dark = mulAdd(sum, tent(y, radius), dark);
    }
  }
  return minus(splat(1), over(dark, isClear ? times(all, splat(f32(SHADOW_OPACITY_ONE))) : all));
}

// @optional glass
function filteredClear(shadow: ShadowRecord, probe: Probe): v128 {
  return filtered(shadow, probe, true);
}

// @inline
function inMap(x: v128, y: v128, z: v128, row: v128): v128 {
  return plus(along(x, y, z, row), allW(row));
}

/** Sets each sample's attenuation to how much of a light with a shadow map arrives. */
// @optional shadows
export function sampleShadow(batch: Batch, light: LightRecord, positions: Position, samples: LightSample): void {
  const shadow = light.shadow;
  const probe = probeBuffer;
  const radius = splat(shadow.softness);
  // Smooth normals stray from their triangles, so the point is lifted along its normal, by more for a wider filter.
  const normalOffset = splat(shadow.texelSize * (0.75 + 0.25 * shadow.softness));
  for (let index = 0, count = spanCountOf(batch); index < count; index++) {
    const span = nth(batch.start, index);
    const position = nth(positions, index);
    const toLight = nth(samples, index);
    const scale = inverseLength(span.normalX, span.normalY, span.normalZ);
    const normalX = times(span.normalX, scale);
    const normalY = times(span.normalY, scale);
    const normalZ = times(span.normalZ, scale);
    const nDotL = along(normalX, normalY, normalZ, light.vector);
    toLight.attenuation = saturated(times(nDotL, splat(1 / GRAZING)));
    if (!shadow.depths) continue;
    const x = mulAdd(normalX, normalOffset, position.x);
    const y = mulAdd(normalY, normalOffset, position.y);
    const z = mulAdd(normalZ, normalOffset, position.z);
    const column = inMap(x, y, z, shadow.columnFromView);
    const row = inMap(x, y, z, shadow.rowFromView);
    const middle = splat(f32(shadow.size - 1) / 2);
    const offCenter = greater(f32x4.abs(minus(column, middle)), f32x4.abs(minus(row, middle)));
    const isCovered = v128.and(f32x4.lt(offCenter, plus(middle, radius)), f32x4.eq(row, row));
    const isWanted = v128.and(isCovered, f32x4.gt(nDotL, splat(0)));
    if (!v128.any_true(isWanted)) continue;

    const left = plus(f32x4.floor(minus(column, radius)), splat(1));
    const top = plus(f32x4.floor(minus(row, radius)), splat(1));
    const offset = i32x4.add(i32x4.mul(rounded(top), i32x4.splat(shadow.rowBytes)), i32x4.shl(rounded(left), 2));
    const steepness = over(splat(1), greater(splat(STEEPEST), nDotL));
    probe.bytes = v128.and(offset, isWanted);
    probe.offsetX = minus(left, column);
    probe.offsetY = minus(top, row);
    probe.depth = inMap(x, y, z, shadow.depthFromView);
    probe.depthPerX = times(along(normalX, normalY, normalZ, shadow.slopeAcross), steepness);
    probe.depthPerY = times(along(normalX, normalY, normalZ, shadow.slopeDown), steepness);
    let arriving = filtered(shadow, probe, false);
    if (shadow.clearDepths) arriving = times(arriving, filteredClear(shadow, probe));
    toLight.attenuation = times(toLight.attenuation, choose(isWanted, arriving, splat(1)));
  }
}

const samplesBuffer = reservePerSpan<LightSample>();
/** A vector for each span: the share of all the lights so far that arrives. */
const litShares = reserve(16 * SPANS_PER_BATCH);

/** For a surface that shows only the shadows on it: its alpha is multiplied by how dark they are together. */
export function keepShadowsOnly(batch: Batch, positions: Position): void {
  const count = spanCountOf(batch);
  for (let index = 0; index < count; index++) setVector(litShares, index, splat(1));
  for (let number = 0; number < shadowCountOf(batch.shaderKey); number++) {
    sampleShadow(batch, at<LightRecord>(lighting.distantLights, number), positions, samplesBuffer);
    for (let index = 0; index < count; index++) {
      setVector(litShares, index, times(vectorAt(litShares, index), nth(samplesBuffer, index).attenuation));
    }
  }
  for (let index = 0; index < count; index++) {
    const span = nth(batch.start, index);
    span.alpha = times(span.alpha, minus(splat(1), vectorAt(litShares, index)));
  }
}
