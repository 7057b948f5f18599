// Lambert's law, in view space, for batches that are not detailed. Normals are left as interpolation gives them, and
// their length is divided out once, from the sum over all lights.

import { after, at, bytesOf, exists, laneOf, nth } from "../../support/arrays";
import { reserve } from "../../support/context";
import {
  allX,
  allY,
  allZ,
  along,
  dot3,
  greater,
  inverseLength,
  lengthOf,
  minus,
  mulAdd,
  over,
  plus,
  SHORTEST_SQUARE,
  splat,
  spread,
  sum3,
  times,
  withW,
} from "../../support/simd";
import { lighting } from "../context";
import { LightRecord } from "../records/lights";
import { environmentLightOn } from "./environment";
import { LightSample, Position } from "./light-records";
import { sampleLocalLight } from "./light-samples";
import { attenuationOf, LightList, listedLight, reachesBounds } from "./local-lights";
import { findPositions, PositionBounds } from "./positions";
import { isShadowedBy, needsPositions, shadowCountOf } from "./shader-key";
import { applyLocalShadow, sampleShadow } from "./shadow";
import { Batch, reservePerSpan, spanCountOf } from "./span";
import { normalized } from "./vertices";

/** The sum over the lights so far, which has yet to be multiplied by the surface's colour. */
@unmanaged
class Radiance {
  diffuseRed: v128;
  diffuseGreen: v128;
  diffuseBlue: v128;
}

// @inline
function addDiffuse(radiance: Radiance, light: LightRecord, amount: v128): void {
  radiance.diffuseRed = mulAdd(amount, spread(laneOf(light, 0).color), radiance.diffuseRed);
  radiance.diffuseGreen = mulAdd(amount, spread(laneOf(light, 1).color), radiance.diffuseGreen);
  radiance.diffuseBlue = mulAdd(amount, spread(laneOf(light, 2).color), radiance.diffuseBlue);
}

const positionsBuffer = reservePerSpan<Position>();
const boundsBuffer = changetype<PositionBounds>(reserve(bytesOf<PositionBounds>()));
const samplesBuffer = reservePerSpan<LightSample>();
const radiancesBuffer = reservePerSpan<Radiance>();

/** Ambient, environment and distant light on one normal of any length, as red, green, blue and 1. */
export function distantLightOn(normal: v128): v128 {
  const unit = normalized(normal);
  let sum = lighting.ambient;
  if (exists(lighting.environment)) sum = plus(sum, environmentLightOn(unit));
  for (let index = 0; index < lighting.distantLightCount; index++) {
    const light = at<LightRecord>(lighting.distantLights, index);
    sum = mulAdd(greater(splat(light.leastCosine), sum3(times(unit, light.vector))), light.color, sum);
  }
  return withW(sum, 1);
}

function addLocalLight(batch: Batch, light: LightRecord, positions: Position, radiances: Radiance): void {
  let radiance = radiances;
  for (let span = batch.start, end = batch.end, position = positions; span !== end; span = after(span)) {
    const x = minus(spread(laneOf(light, 0).vector), position.x);
    const y = minus(spread(laneOf(light, 1).vector), position.y);
    const z = minus(spread(laneOf(light, 2).vector), position.z);
    const distance = lengthOf(x, y, z);
    const nDotL = over(greater(splat(0), dot3(x, y, z, span.normalX, span.normalY, span.normalZ)), distance);
    addDiffuse(radiance, light, times(nDotL, attenuationOf(light, x, y, z, distance)));
    position = after(position);
    radiance = after(radiance);
  }
}

function addShadowedLight(batch: Batch, light: LightRecord, samples: LightSample, radiances: Radiance): void {
  for (let index = 0, count = spanCountOf(batch); index < count; index++) {
    const span = nth(batch.start, index);
    const nDotL = greater(splat(0), along(span.normalX, span.normalY, span.normalZ, light.vector));
    addDiffuse(nth(radiances, index), light, times(nDotL, nth(samples, index).attenuation));
  }
}

// @optional shadows
function addShadowedLocalLight(batch: Batch, light: LightRecord, samples: LightSample, radiances: Radiance): void {
  sampleLocalLight(batch, light, positionsBuffer, samples);
  applyLocalShadow(batch, light, positionsBuffer, samples);
  for (let index = 0, count = spanCountOf(batch); index < count; index++) {
    const span = nth(batch.start, index);
    const toLight = nth(samples, index);
    const nDotL = greater(splat(0), dot3(span.normalX, span.normalY, span.normalZ, toLight.x, toLight.y, toLight.z));
    addDiffuse(nth(radiances, index), light, times(nDotL, toLight.attenuation));
  }
}

/** Sums the lights that depend on where a pixel lies: local ones, and distant ones with shadows. */
function sumPositionalLights(batch: Batch, lights: LightList, radiances: Radiance): void {
  findPositions(batch, positionsBuffer, boundsBuffer);
  for (
    let radiance = radiances, end = nth(radiances, spanCountOf(batch));
    radiance !== end;
    radiance = after(radiance)
  ) {
    radiance.diffuseRed = radiance.diffuseGreen = radiance.diffuseBlue = splat(0);
  }
  for (let index = 0; index < lights.count; index++) {
    const light = listedLight(lights, index);
    if (!reachesBounds(light, boundsBuffer)) continue;
    if (isShadowedBy(batch.shaderKey, light)) addShadowedLocalLight(batch, light, samplesBuffer, radiances);
    else addLocalLight(batch, light, positionsBuffer, radiances);
  }
  for (let index = 0; index < shadowCountOf(batch.shaderKey); index++) {
    const light = at<LightRecord>(lighting.distantLights, index);
    sampleShadow(batch, light, positionsBuffer, samplesBuffer);
    addShadowedLight(batch, light, samplesBuffer, radiances);
  }
}

/** The commonest lighting, with all that it reads held in registers. */
function applyOneDistantLight(batch: Batch, light: LightRecord): void {
  const towardX = allX(light.vector);
  const towardY = allY(light.vector);
  const towardZ = allZ(light.vector);
  const red = allX(light.color);
  const green = allY(light.color);
  const blue = allZ(light.color);
  const ambientRed = allX(lighting.ambient);
  const ambientGreen = allY(lighting.ambient);
  const ambientBlue = allZ(lighting.ambient);
  const leastCosine = splat(light.leastCosine);
  for (let span = batch.start, end = batch.end; span !== end; span = after(span)) {
    const x = span.normalX;
    const y = span.normalY;
    const z = span.normalZ;
    const length = f32x4.sqrt(plus(dot3(x, y, z, x, y, z), splat(SHORTEST_SQUARE)));
    const nDotL = over(greater(leastCosine, dot3(x, y, z, towardX, towardY, towardZ)), length);
    span.red = times(span.red, mulAdd(nDotL, red, ambientRed));
    span.green = times(span.green, mulAdd(nDotL, green, ambientGreen));
    span.blue = times(span.blue, mulAdd(nDotL, blue, ambientBlue));
  }
}

/** Multiplies the colour of each pixel by the light on it. */
export function applyLambert(batch: Batch, lights: LightList): void {
  const isPositional = needsPositions(batch.shaderKey);
  if (!isPositional && lighting.distantLightCount === 1) {
    applyOneDistantLight(batch, at<LightRecord>(lighting.distantLights, 0));
    return;
  }
  if (isPositional) sumPositionalLights(batch, lights, radiancesBuffer);
  const firstLight = at<LightRecord>(lighting.distantLights, shadowCountOf(batch.shaderKey));
  const endOfLights = at<LightRecord>(lighting.distantLights, lighting.distantLightCount);
  const ambient = lighting.ambient;
  for (let span = batch.start, end = batch.end, radiance = radiancesBuffer; span !== end; span = after(span)) {
    const x = span.normalX;
    const y = span.normalY;
    const z = span.normalZ;
    let red = splat(0);
    let green = red;
    let blue = red;
    if (isPositional) {
      red = radiance.diffuseRed;
      green = radiance.diffuseGreen;
      blue = radiance.diffuseBlue;
      radiance = after(radiance);
    }
    for (let light = firstLight; light !== endOfLights; light = after(light)) {
      const ofY = laneOf(light, 1);
      const ofZ = laneOf(light, 2);
      const cosine = dot3(x, y, z, spread(light.vector), spread(ofY.vector), spread(ofZ.vector));
      const nDotL = greater(splat(light.leastCosine), cosine);
      red = mulAdd(nDotL, spread(light.color), red);
      green = mulAdd(nDotL, spread(ofY.color), green);
      blue = mulAdd(nDotL, spread(ofZ.color), blue);
    }
    const scale = inverseLength(x, y, z);
    span.red = times(span.red, mulAdd(red, scale, allX(ambient)));
    span.green = times(span.green, mulAdd(green, scale, allY(ambient)));
    span.blue = times(span.blue, mulAdd(blue, scale, allZ(ambient)));
  }
}
