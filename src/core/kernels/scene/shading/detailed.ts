// The lighting of a batch whose material has more than a colour map, or a shading beyond Lambert's.

import { addressOf, after, at } from "../../support/arrays";
import { exp2, power, squared } from "../../support/powers";
import {
  allX,
  allY,
  allZ,
  along,
  greater,
  minus,
  mix,
  mulAdd,
  over,
  plus,
  saturated,
  splat,
  times,
} from "../../support/simd";
import { lighting } from "../context";
import { materialOf } from "../draws";
import { MapSlot, Shading } from "../material-constants";
import { LightRecord } from "../records/lights";
import { addDirectLight } from "./direct";
import { DIELECTRIC, Finish, findEyes, findFinishes, findOpenness, firstFinish } from "./finish";
import { firstTexel, readMap } from "./maps";
import { findNormals } from "./normals";
import { Feature, hasMap } from "./program";
import { Batch } from "./quad";
import { keepShadowsOnly } from "./shadow";
import { firstSpot, locate } from "./spots";
import { aimMirrors, mirrorStudio } from "./studio";

/** The share of the light from all around that a surface mirrors, over any number of bounces (Fdez-Agüera). */
// @inline
function mirroredShare(own: Finish, mirror: v128): v128 {
  const once = mulAdd(mirror, minus(own.albedo, own.fresnelAlbedo), own.fresnelAlbedo);
  const average = mulAdd(mirror, splat(20.0 / 21), splat(1.0 / 21));
  return over(once, minus(splat(1), times(minus(splat(1), own.albedo), average)));
}

/** Bright occluders pass on some of the light that they block (the fit of Jimenez and others). */
// @inline
function withBounces(openness: v128, albedo: v128): v128 {
  const cubic = mulAdd(albedo, splat(2.0404), splat(-0.3324));
  const square = mulAdd(albedo, splat(-4.7951), splat(0.6417));
  const linear = mulAdd(albedo, splat(2.7552), splat(0.6903));
  return times(openness, greater(splat(1), mulAdd(mulAdd(cubic, openness, square), openness, linear)));
}

/** Adds ambient, hemisphere and baked light to the spots, and the studio's diffuse light, which counts among them. */
function addIndirectLight(batch: Batch, isPbr: bool): void {
  const isBaked = readMap(batch, MapSlot.Light);
  const bounces = isPbr && hasMap(batch.draw, MapSlot.Occlusion);
  const bakedStrength = splat(materialOf(batch.draw).lightMapIntensity);
  let spot = firstSpot;
  let texel = firstTexel;
  for (let quad = batch.start, own = firstFinish; quad !== batch.end; quad = after(quad), own = after(own)) {
    let red = allX(lighting.ambient);
    let green = allY(lighting.ambient);
    let blue = allZ(lighting.ambient);
    for (let index = lighting.directLightCount; index < lighting.distantLightCount; index++) {
      const light = at<LightRecord>(lighting.distantLights, index);
      const facing = greater(splat(light.floor), along(own.normalX, own.normalY, own.normalZ, light.vector));
      red = mulAdd(facing, allX(light.color), red);
      green = mulAdd(facing, allY(light.color), green);
      blue = mulAdd(facing, allZ(light.color), blue);
    }
    if (isBaked) {
      red = mulAdd(texel.red, bakedStrength, red);
      green = mulAdd(texel.green, bakedStrength, green);
      blue = mulAdd(texel.blue, bakedStrength, blue);
    }
    if (bounces) {
      red = times(red, withBounces(own.openness, quad.red));
      green = times(green, withBounces(own.openness, quad.green));
      blue = times(blue, withBounces(own.openness, quad.blue));
    }
    const share = isPbr ? minus(splat(1), mirroredShare(own, splat(DIELECTRIC))) : own.openness;
    spot.red = mulAdd(red, share, spot.red);
    spot.green = mulAdd(green, share, spot.green);
    spot.blue = mulAdd(blue, share, spot.blue);
    spot = after(spot);
    texel = after(texel);
  }
}

/** From -1 on the ground to 1 in the sky: a sharp horizon, which roughness blurs until it is the cosine. */
// @inline
function blurredHorizon(height: v128, alpha: v128): v128 {
  const width = over(plus(alpha, alpha), plus(alpha, splat(1)));
  return over(height, f32x4.sqrt(mix(squared(width), splat(1), squared(height))));
}

/** A narrow lobe that is seen head on escapes more of the occlusion than diffuse light does (Lagarde). */
// @inline
function opennessToLobe(own: Finish): v128 {
  const exponent = exp2(mulAdd(f32x4.sqrt(own.gloss), splat(-16), splat(-1)));
  return saturated(plus(power(plus(own.facing, own.openness), exponent), minus(own.openness, splat(1))));
}

/** A channel of the highlights, with the energy that one bounce loses put back, plus what it mirrors all around. */
// @inline
function fullGlint(own: Finish, glint: v128, mirror: v128, lost: v128, around: v128): v128 {
  return mulAdd(glint, mulAdd(mirror, lost, splat(1)), times(mirroredShare(own, mirror), around));
}

function completeGlints(batch: Batch): void {
  const hasStudio = addressOf(lighting.studio) !== 0;
  const isOccluded = hasMap(batch.draw, MapSlot.Occlusion);
  if (hasStudio || lighting.hemisphereEnd > lighting.directLightCount) aimMirrors(batch);
  if (hasStudio) mirrorStudio(batch);
  let spot = firstSpot;
  for (let quad = batch.start, own = firstFinish; quad !== batch.end; quad = after(quad), own = after(own)) {
    let red = allX(lighting.mirroredAmbient);
    let green = allY(lighting.mirroredAmbient);
    let blue = allZ(lighting.mirroredAmbient);
    if (hasStudio) {
      red = mulAdd(spot.strength, allX(lighting.studio.color), red);
      green = mulAdd(spot.strength, allY(lighting.studio.color), green);
      blue = mulAdd(spot.strength, allZ(lighting.studio.color), blue);
    }
    for (let index = lighting.directLightCount; index < lighting.hemisphereEnd; index++) {
      const light = at<LightRecord>(lighting.distantLights, index);
      const side = blurredHorizon(along(own.lightX, own.lightY, own.lightZ, light.vector), own.gloss);
      red = mulAdd(side, allX(light.color), red);
      green = mulAdd(side, allY(light.color), green);
      blue = mulAdd(side, allZ(light.color), blue);
    }
    if (isOccluded) {
      const openness = opennessToLobe(own);
      red = times(red, withBounces(openness, own.mirrorRed));
      green = times(green, withBounces(openness, own.mirrorGreen));
      blue = times(blue, withBounces(openness, own.mirrorBlue));
    }
    const lost = minus(over(splat(1), own.albedo), splat(1));
    own.glintRed = fullGlint(own, own.glintRed, own.mirrorRed, lost, red);
    own.glintGreen = fullGlint(own, own.glintGreen, own.mirrorGreen, lost, green);
    own.glintBlue = fullGlint(own, own.glintBlue, own.mirrorBlue, lost, blue);
    spot = after(spot);
  }
}

function applyLight(batch: Batch): void {
  let spot = firstSpot;
  for (let quad = batch.start, own = firstFinish; quad !== batch.end; quad = after(quad), own = after(own)) {
    quad.red = mulAdd(quad.red, spot.red, own.glintRed);
    quad.green = mulAdd(quad.green, spot.green, own.glintGreen);
    quad.blue = mulAdd(quad.blue, spot.blue, own.glintBlue);
    spot = after(spot);
  }
}

function showNormals(batch: Batch): void {
  for (let quad = batch.start, own = firstFinish; quad !== batch.end; quad = after(quad), own = after(own)) {
    quad.red = times(plus(own.normalX, splat(1)), splat(0.5));
    quad.green = times(plus(own.normalY, splat(1)), splat(0.5));
    quad.blue = times(plus(own.normalZ, splat(1)), splat(0.5));
  }
}

/** An unlit surface still shows its baked light and its occlusion. */
function applyBakedLight(batch: Batch): void {
  findOpenness(batch);
  const isBaked = readMap(batch, MapSlot.Light);
  let texel = firstTexel;
  for (let quad = batch.start, own = firstFinish; quad !== batch.end; quad = after(quad), own = after(own)) {
    const strength = isBaked ? times(own.openness, splat(materialOf(batch.draw).lightMapIntensity)) : own.openness;
    quad.red = times(quad.red, isBaked ? times(texel.red, strength) : strength);
    quad.green = times(quad.green, isBaked ? times(texel.green, strength) : strength);
    quad.blue = times(quad.blue, isBaked ? times(texel.blue, strength) : strength);
    texel = after(texel);
  }
}

export function addDetailedLight(batch: Batch): void {
  const shading = materialOf(batch.draw).shading;
  const shadowCount = batch.program & Feature.Shadowed ? lighting.shadowCount : 0;
  if (batch.program & Feature.Lit) locate(batch);
  if (shading === Shading.Shadow) {
    keepShadowsOnly(batch, shadowCount);
  } else if (!(batch.program & Feature.Lit)) {
    applyBakedLight(batch);
  } else {
    findEyes(batch);
    findNormals(batch);
    if (shading === Shading.Normal) {
      showNormals(batch);
      return;
    }
    findFinishes(batch);
    addDirectLight(batch, shadowCount);
    addIndirectLight(batch, shading === Shading.Pbr);
    if (shading === Shading.Pbr) completeGlints(batch);
    applyLight(batch);
  }
}
