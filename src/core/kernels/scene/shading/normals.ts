// The normals that detailed shading uses: of unit length, and bent by a normal map or a bump map.

import { after, exists, nth } from "../../support/arrays";
import {
  allW,
  allX,
  allY,
  allZ,
  dot3,
  eachW,
  eachX,
  eachY,
  eachZ,
  inverseLength,
  lesser,
  minus,
  mulAdd,
  splat,
  splatInt,
  times,
} from "../../support/simd";
import { materialOf } from "../draws";
import { MapSlot } from "../material-constants";
import { BrdfInputs } from "./light-records";
import { MapReader, readMap, readMapAtOffset } from "./maps";
import { atPixel } from "./plane";
import { Feature, hasMap, mapOf } from "./shader-key";
import { Batch, columnsOfSpan, Rgba, reservePerSpan, rowOfSpan, spanCountOf } from "./span";
import { Attribute, attributeOf, surfaceOf, uvLinesOf } from "./surface";

/** A bump map's heights at a span's pixels, one pixel to the right of them, and one above. */
@unmanaged
class Heights {
  here: v128;
  right: v128;
  above: v128;
}

const heightsBuffer = reservePerSpan<Heights>();

// @inline
function setNormal(inputs: BrdfInputs, x: v128, y: v128, z: v128): void {
  const scale = inverseLength(x, y, z);
  inputs.normalX = times(x, scale);
  inputs.normalY = times(y, scale);
  inputs.normalZ = times(z, scale);
}

/** One coordinate of a cross product, from the other two of each vector: for x, those are y and z. */
// @inline
function crossed(ay: v128, az: v128, by: v128, bz: v128): v128 {
  return minus(times(ay, bz), times(az, by));
}

/** From a texel's 0..1 to -1..1. */
// @inline
function signed(channel: v128): v128 {
  return mulAdd(channel, splat(2), splat(-1));
}

/** As glTF defines it: the bitangent is the cross product of the normal and the tangent, times the tangent's w. */
function applyNormalMapAlongTangents(batch: Batch, texels: Rgba, allInputs: BrdfInputs): void {
  const scaleX = splat(materialOf(batch.draw).normalScaleX);
  const scaleY = splat(materialOf(batch.draw).normalScaleY);
  for (let index = 0, count = spanCountOf(batch); index < count; index++) {
    const span = nth(batch.start, index);
    const texel = nth(texels, index);
    const inputs = nth(allInputs, index);
    const columns = columnsOfSpan(span);
    const a = atPixel(attributeOf(span, 0, Attribute.Tangent), allX(columns), rowOfSpan(span));
    const b = atPixel(attributeOf(span, 1, Attribute.Tangent), allY(columns), rowOfSpan(span));
    const c = atPixel(attributeOf(span, 2, Attribute.Tangent), allZ(columns), rowOfSpan(span));
    const d = atPixel(attributeOf(span, 3, Attribute.Tangent), allW(columns), rowOfSpan(span));
    const tx = eachX(a, b, c, d);
    const ty = eachY(a, b, c, d);
    const tz = eachZ(a, b, c, d);
    const x = inputs.normalX;
    const y = inputs.normalY;
    const z = inputs.normalZ;
    const bx = crossed(y, z, ty, tz);
    const by = crossed(z, x, tz, tx);
    const bz = crossed(x, y, tx, ty);
    const signBit = v128.and(eachW(a, b, c, d), splatInt(i32.MIN_VALUE));
    const ofT = times(times(signed(texel.red), scaleX), inverseLength(tx, ty, tz));
    const ofB = v128.xor(times(times(signed(texel.green), scaleY), inverseLength(bx, by, bz)), signBit);
    const ofN = signed(texel.blue);
    setNormal(inputs, dot3(tx, bx, x, ofT, ofB, ofN), dot3(ty, by, y, ofT, ofB, ofN), dot3(tz, bz, z, ofT, ofB, ofN));
  }
}

/**
 * A surface holds its triangle's lines of equal u and of equal v. Crossed with the pixel's normal, they give the
 * directions in which u and v grow, so the tangents follow a smooth surface with no attribute of their own.
 */
function applyNormalMapAlongUvs(batch: Batch, texels: Rgba, allInputs: BrdfInputs): void {
  const scaleX = splat(materialOf(batch.draw).normalScaleX);
  const scaleY = splat(materialOf(batch.draw).normalScaleY);
  const isUnit = materialOf(batch.draw).hasUnitTangents;
  for (let index = 0, count = spanCountOf(batch); index < count; index++) {
    const span = nth(batch.start, index);
    const texel = nth(texels, index);
    const inputs = nth(allInputs, index);
    const a = uvLinesOf(surfaceOf(span, 0));
    const b = uvLinesOf(surfaceOf(span, 1));
    const c = uvLinesOf(surfaceOf(span, 2));
    const d = uvLinesOf(surfaceOf(span, 3));
    const x = inputs.normalX;
    const y = inputs.normalY;
    const z = inputs.normalZ;
    let lineX = eachX(a.ofEqualU, b.ofEqualU, c.ofEqualU, d.ofEqualU);
    let lineY = eachY(a.ofEqualU, b.ofEqualU, c.ofEqualU, d.ofEqualU);
    let lineZ = eachZ(a.ofEqualU, b.ofEqualU, c.ofEqualU, d.ofEqualU);
    const tx = crossed(lineY, lineZ, y, z);
    const ty = crossed(lineZ, lineX, z, x);
    const tz = crossed(lineX, lineY, x, y);
    lineX = eachX(a.ofEqualV, b.ofEqualV, c.ofEqualV, d.ofEqualV);
    lineY = eachY(a.ofEqualV, b.ofEqualV, c.ofEqualV, d.ofEqualV);
    lineZ = eachZ(a.ofEqualV, b.ofEqualV, c.ofEqualV, d.ofEqualV);
    const bx = crossed(lineY, lineZ, y, z);
    const by = crossed(lineZ, lineX, z, x);
    const bz = crossed(lineX, lineY, x, y);
    const perT = inverseLength(tx, ty, tz);
    const perB = inverseLength(bx, by, bz);
    const perLongest = lesser(perT, perB);
    const ofT = times(times(signed(texel.red), scaleX), isUnit ? perT : perLongest);
    const ofB = times(times(signed(texel.green), scaleY), isUnit ? perB : perLongest);
    const ofN = signed(texel.blue);
    setNormal(inputs, dot3(tx, bx, x, ofT, ofB, ofN), dot3(ty, by, y, ofT, ofB, ofN), dot3(tz, bz, z, ofT, ofB, ofN));
  }
}

function readHeights(batch: Batch, maps: MapReader, heights: Heights): void {
  const map = mapOf(batch.draw, MapSlot.Bump);
  const count = spanCountOf(batch);
  const right = readMapAtOffset(batch, maps, map, 1, 0);
  for (let index = 0; index < count; index++) nth(heights, index).right = nth(right, index).red;
  const above = readMapAtOffset(batch, maps, map, 0, -1);
  for (let index = 0; index < count; index++) nth(heights, index).above = nth(above, index).red;
  const here = readMapAtOffset(batch, maps, map, 0, 0);
  for (let index = 0; index < count; index++) nth(heights, index).here = nth(here, index).red;
}

/** Tilts the normal by how the height changes from one pixel to the next (Mikkelsen), as three.js measures it. */
function applyBumpMap(batch: Batch, allHeights: Heights, allInputs: BrdfInputs): void {
  const strength = splat(materialOf(batch.draw).bumpScale);
  for (let index = 0, count = spanCountOf(batch); index < count; index++) {
    const heights = nth(allHeights, index);
    const inputs = nth(allInputs, index);
    const x = inputs.normalX;
    const y = inputs.normalY;
    const z = inputs.normalZ;
    // A step across or up the screen, slid along the line of sight into the tangent plane.
    const nDotV = dot3(x, y, z, inputs.viewX, inputs.viewY, inputs.viewZ);
    const acrossX = minus(nDotV, times(x, inputs.viewX));
    const acrossY = f32x4.neg(times(x, inputs.viewY));
    const acrossZ = f32x4.neg(times(x, inputs.viewZ));
    const upX = f32x4.neg(times(y, inputs.viewX));
    const upY = minus(nDotV, times(y, inputs.viewY));
    const upZ = f32x4.neg(times(y, inputs.viewZ));
    const ofAcross = inverseLength(acrossX, acrossY, acrossZ);
    const ofUp = inverseLength(upX, upY, upZ);
    const riseAcross = times(times(minus(heights.right, heights.here), strength), ofUp);
    const riseUp = times(times(minus(heights.above, heights.here), strength), ofAcross);
    const lineX = minus(times(riseAcross, upX), times(riseUp, acrossX));
    const lineY = minus(times(riseAcross, upY), times(riseUp, acrossY));
    const lineZ = minus(times(riseAcross, upZ), times(riseUp, acrossZ));
    const area = dot3(
      acrossX,
      acrossY,
      acrossZ,
      crossed(upY, upZ, y, z),
      crossed(upZ, upX, z, x),
      crossed(upX, upY, x, y),
    );
    const ofN = f32x4.abs(times(area, times(ofAcross, ofUp)));
    setNormal(
      inputs,
      minus(times(x, ofN), crossed(lineY, lineZ, y, z)),
      minus(times(y, ofN), crossed(lineZ, lineX, z, x)),
      minus(times(z, ofN), crossed(lineX, lineY, x, y)),
    );
  }
}

/** Sets the normals of inputs whose view vectors are set. */
export function findNormals(batch: Batch, maps: MapReader, allInputs: BrdfInputs): void {
  for (let span = batch.start, end = batch.end, inputs = allInputs; span !== end; span = after(span)) {
    setNormal(inputs, span.normalX, span.normalY, span.normalZ);
    inputs = after(inputs);
  }
  const texels = readMap(batch, maps, MapSlot.Normal);
  if (batch.shaderKey & Feature.StoredTangents) {
    applyNormalMapAlongTangents(batch, texels, allInputs);
  } else if (exists(texels)) {
    applyNormalMapAlongUvs(batch, texels, allInputs);
  } else if (hasMap(batch.draw, MapSlot.Bump)) {
    readHeights(batch, maps, heightsBuffer);
    applyBumpMap(batch, heightsBuffer, allInputs);
  }
}
