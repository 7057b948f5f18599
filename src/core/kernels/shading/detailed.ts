// The lighting of a batch whose material has more than a colour map, or a shading beyond Lambert's.
import { MapSlot, Shading } from "../constants";
import { materialOf } from "../geometry/draws";
import { LightRecord } from "../records";
import { addressOf, after, at } from "../support/arrays";
import { frame } from "../support/context";
import { allX, allY, allZ, along, greater, minus, mulAdd, over, plus, splat, times } from "../support/simd";
import { addDirectLight } from "./direct";
import { DIELECTRIC, Finish, findEyes, findFinishes, findOpenness, firstFinish } from "./finish";
import { firstTexel, readMap } from "./maps";
import { findNormals } from "./normals";
import { Feature } from "./program";
import { Batch } from "./quad";
import { keepShadowsOnly } from "./shadow";
import { firstSpot, locate } from "./spots";
import { mirrorStudio } from "./studio";

/** The share of the light from all around that a surface mirrors, over any number of bounces (Fdez-Agüera). */
// @inline
function mirroredShare(own: Finish, mirror: v128): v128 {
  const once = mulAdd(mirror, minus(own.albedo, own.fresnelAlbedo), own.fresnelAlbedo);
  const average = mulAdd(mirror, splat(20.0 / 21), splat(1.0 / 21));
  return over(once, minus(splat(1), times(minus(splat(1), own.albedo), average)));
}

/** Adds ambient, hemisphere and baked light to the spots, and the studio's diffuse light, which counts among them. */
function addIndirectLight(batch: Batch, isPbr: bool): void {
  const isBaked = readMap(batch, MapSlot.Light);
  const bakedStrength = splat(materialOf(batch.draw).lightMapIntensity);
  let spot = firstSpot;
  let texel = firstTexel;
  for (let quad = batch.start, own = firstFinish; quad !== batch.end; quad = after(quad), own = after(own)) {
    let red = allX(frame.ambient);
    let green = allY(frame.ambient);
    let blue = allZ(frame.ambient);
    for (let index = frame.directLightCount; index < frame.distantLightCount; index++) {
      const light = at<LightRecord>(frame.distantLights, index);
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
    const share = isPbr ? times(own.openness, minus(splat(1), mirroredShare(own, splat(DIELECTRIC)))) : own.openness;
    spot.red = mulAdd(red, share, spot.red);
    spot.green = mulAdd(green, share, spot.green);
    spot.blue = mulAdd(blue, share, spot.blue);
    spot = after(spot);
    texel = after(texel);
  }
}

/** A channel of the highlights, with the energy that one bounce loses put back, plus the studio's reflection. */
// @inline
function fullGlint(own: Finish, glint: v128, mirror: v128, lost: v128, studio: v128): v128 {
  return mulAdd(glint, mulAdd(mirror, lost, splat(1)), times(mirroredShare(own, mirror), studio));
}

function completeGlints(batch: Batch): void {
  const hasStudio = addressOf(frame.studio) !== 0;
  const color = hasStudio ? frame.studio.color : splat(0);
  if (hasStudio) mirrorStudio(batch);
  let spot = firstSpot;
  for (let quad = batch.start, own = firstFinish; quad !== batch.end; quad = after(quad), own = after(own)) {
    const lost = minus(over(splat(1), own.albedo), splat(1));
    const studio = hasStudio ? times(spot.strength, own.openness) : splat(0);
    own.glintRed = fullGlint(own, own.glintRed, own.mirrorRed, lost, times(studio, allX(color)));
    own.glintGreen = fullGlint(own, own.glintGreen, own.mirrorGreen, lost, times(studio, allY(color)));
    own.glintBlue = fullGlint(own, own.glintBlue, own.mirrorBlue, lost, times(studio, allZ(color)));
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
  const shadowCount = batch.program & Feature.Shadowed ? frame.shadowCount : 0;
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
