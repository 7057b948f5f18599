// The normals that detailed shading uses: of unit length, and bent by a normal map or a bump map.

import { after } from "../../support/arrays";
import { dot3, eachX, eachY, eachZ, inverseLength, lesser, minus, mulAdd, splat, times } from "../../support/simd";
import { materialOf } from "../draws";
import { MapSlot } from "../material-constants";
import { Finish, firstFinish } from "./finish";
import { attributeOf } from "./interpolate";
import { firstTexel, readMap, readShifted } from "./maps";
import { hasMap, mapOf } from "./program";
import { Batch } from "./quad";
import { Attribute } from "./surface";

// @inline
function setNormal(finish: Finish, x: v128, y: v128, z: v128): void {
  const scale = inverseLength(x, y, z);
  finish.normalX = times(x, scale);
  finish.normalY = times(y, scale);
  finish.normalZ = times(z, scale);
}

/** One coordinate of a cross product: y of the first times z of the second, less z times y. */
// @inline
function crossed(ay: v128, az: v128, by: v128, bz: v128): v128 {
  return minus(times(ay, bz), times(az, by));
}

/**
 * A surface holds its triangle's lines of equal u and of equal v. Crossed with the pixel's normal, they give the
 * directions in which u and v grow, so the tangents follow a smooth surface with no attribute of their own.
 */
function applyNormalMap(batch: Batch): void {
  const scaleX = splat(materialOf(batch.draw).normalScaleX);
  const scaleY = splat(materialOf(batch.draw).normalScaleY);
  const isUnit = materialOf(batch.draw).hasUnitTangents;
  let texel = firstTexel;
  for (let quad = batch.start, own = firstFinish; quad !== batch.end; quad = after(quad), own = after(own)) {
    const p0 = attributeOf(quad, 0, Attribute.Tangents);
    const p1 = attributeOf(quad, 1, Attribute.Tangents);
    const p2 = attributeOf(quad, 2, Attribute.Tangents);
    const p3 = attributeOf(quad, 3, Attribute.Tangents);
    const x = own.normalX;
    const y = own.normalY;
    const z = own.normalZ;
    let lineX = eachX(p0.perX, p1.perX, p2.perX, p3.perX);
    let lineY = eachY(p0.perX, p1.perX, p2.perX, p3.perX);
    let lineZ = eachZ(p0.perX, p1.perX, p2.perX, p3.perX);
    const ux = crossed(lineY, lineZ, y, z);
    const uy = crossed(lineZ, lineX, z, x);
    const uz = crossed(lineX, lineY, x, y);
    lineX = eachX(p0.perY, p1.perY, p2.perY, p3.perY);
    lineY = eachY(p0.perY, p1.perY, p2.perY, p3.perY);
    lineZ = eachZ(p0.perY, p1.perY, p2.perY, p3.perY);
    const vx = crossed(lineY, lineZ, y, z);
    const vy = crossed(lineZ, lineX, z, x);
    const vz = crossed(lineX, lineY, x, y);
    const perU = inverseLength(ux, uy, uz);
    const perV = inverseLength(vx, vy, vz);
    const perLongest = lesser(perU, perV);
    const ofU = times(times(mulAdd(texel.red, splat(2), splat(-1)), scaleX), isUnit ? perU : perLongest);
    const ofV = times(times(mulAdd(texel.green, splat(2), splat(-1)), scaleY), isUnit ? perV : perLongest);
    const up = mulAdd(texel.blue, splat(2), splat(-1));
    setNormal(own, dot3(ux, vx, x, ofU, ofV, up), dot3(uy, vy, y, ofU, ofV, up), dot3(uz, vz, z, ofU, ofV, up));
    texel = after(texel);
  }
}

/** Tilts the normal by how the height changes from one pixel to the next (Mikkelsen), as three.js measures it. */
function applyBumpMap(batch: Batch): void {
  const map = mapOf(batch.draw, MapSlot.Bump);
  const strength = splat(materialOf(batch.draw).bumpScale);
  // The slopes wait in fields that are set later.
  for (let read = 0; read < 3; read++) {
    readShifted(batch, map, f32(read === 0), -f32(read === 1));
    let texel = firstTexel;
    for (let quad = batch.start, own = firstFinish; quad !== batch.end; quad = after(quad), own = after(own)) {
      if (read === 0) own.glintRed = texel.red;
      if (read === 1) own.glintGreen = texel.red;
      if (read === 2) own.glintBlue = texel.red;
      texel = after(texel);
    }
  }
  for (let quad = batch.start, own = firstFinish; quad !== batch.end; quad = after(quad), own = after(own)) {
    const x = own.normalX;
    const y = own.normalY;
    const z = own.normalZ;
    // A step across or up the screen, slid along the line of sight into the tangent plane.
    const facing = dot3(x, y, z, own.eyeX, own.eyeY, own.eyeZ);
    const acrossX = minus(facing, times(x, own.eyeX));
    const acrossY = f32x4.neg(times(x, own.eyeY));
    const acrossZ = f32x4.neg(times(x, own.eyeZ));
    const upX = f32x4.neg(times(y, own.eyeX));
    const upY = minus(facing, times(y, own.eyeY));
    const upZ = f32x4.neg(times(y, own.eyeZ));
    const ofAcross = inverseLength(acrossX, acrossY, acrossZ);
    const ofUp = inverseLength(upX, upY, upZ);
    const riseAcross = times(times(minus(own.glintRed, own.glintBlue), strength), ofUp);
    const riseUp = times(times(minus(own.glintGreen, own.glintBlue), strength), ofAcross);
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
    const up = f32x4.abs(times(area, times(ofAcross, ofUp)));
    setNormal(
      own,
      minus(times(x, up), crossed(lineY, lineZ, y, z)),
      minus(times(y, up), crossed(lineZ, lineX, z, x)),
      minus(times(z, up), crossed(lineX, lineY, x, y)),
    );
  }
}

/** Sets each finish's normal. Its direction to the eye must be set. */
export function findNormals(batch: Batch): void {
  for (let quad = batch.start, own = firstFinish; quad !== batch.end; quad = after(quad), own = after(own)) {
    setNormal(own, quad.normalX, quad.normalY, quad.normalZ);
  }
  if (readMap(batch, MapSlot.Normal)) applyNormalMap(batch);
  else if (hasMap(batch.draw, MapSlot.Bump)) applyBumpMap(batch);
}
