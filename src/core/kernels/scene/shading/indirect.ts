// Light from all around on detailed surfaces: ambient, hemisphere, environment and baked light.

import { at, exists, nth } from "../../support/arrays";
import { squared } from "../../support/powers";
import { allX, allY, allZ, along, greater, minus, mix, mulAdd, over, plus, splat, times } from "../../support/simd";
import { lighting } from "../context";
import { materialOf } from "../draws";
import { MapSlot, Shading } from "../material-constants";
import { LightRecord } from "../records/lights";
import { DIELECTRIC_F0, energyCompensation, multibounceOcclusion, multiscatterAlbedo, specularOcclusion } from "./brdf";
import { findReflections, Reflection, sampleEnvironment } from "./environment";
import { BrdfInputs, Radiance } from "./light-records";
import { MapReader, readMap } from "./maps";
import { hasMap } from "./shader-key";
import { Batch, reservePerSpan, spanCountOf } from "./span";

const reflectionsBuffer = reservePerSpan<Reflection>();

/** The environment's diffuse light is among the distant lights, as one light for each softbox and one for the dome. */
export function addIndirectDiffuse(batch: Batch, maps: MapReader, allInputs: BrdfInputs, radiances: Radiance): void {
  const isPbr = materialOf(batch.draw).shading === Shading.Pbr;
  const baked = readMap(batch, maps, MapSlot.Light);
  const bakedIntensity = splat(materialOf(batch.draw).lightMapIntensity);
  const hasBounces = isPbr && hasMap(batch.draw, MapSlot.Occlusion);
  for (let index = 0, count = spanCountOf(batch); index < count; index++) {
    const inputs = nth(allInputs, index);
    let red = allX(lighting.ambient);
    let green = allY(lighting.ambient);
    let blue = allZ(lighting.ambient);
    for (let number = lighting.directLightCount; number < lighting.distantLightCount; number++) {
      const light = at<LightRecord>(lighting.distantLights, number);
      const nDotL = greater(
        splat(light.leastCosine),
        along(inputs.normalX, inputs.normalY, inputs.normalZ, light.vector),
      );
      red = mulAdd(nDotL, allX(light.color), red);
      green = mulAdd(nDotL, allY(light.color), green);
      blue = mulAdd(nDotL, allZ(light.color), blue);
    }
    if (exists(baked)) {
      const texel = nth(baked, index);
      red = mulAdd(texel.red, bakedIntensity, red);
      green = mulAdd(texel.green, bakedIntensity, green);
      blue = mulAdd(texel.blue, bakedIntensity, blue);
    }
    if (hasBounces) {
      const span = nth(batch.start, index);
      red = times(red, multibounceOcclusion(inputs.occlusion, span.red));
      green = times(green, multibounceOcclusion(inputs.occlusion, span.green));
      blue = times(blue, multibounceOcclusion(inputs.occlusion, span.blue));
    }
    const share = isPbr ? minus(splat(1), multiscatterAlbedo(inputs, splat(DIELECTRIC_F0))) : inputs.occlusion;
    const radiance = nth(radiances, index);
    radiance.diffuseRed = mulAdd(red, share, radiance.diffuseRed);
    radiance.diffuseGreen = mulAdd(green, share, radiance.diffuseGreen);
    radiance.diffuseBlue = mulAdd(blue, share, radiance.diffuseBlue);
  }
}

/** From -1 on the ground to 1 in the sky: a sharp horizon, which roughness blurs until it is the cosine. */
// @inline
function blurredHorizon(height: v128, alpha: v128): v128 {
  const width = over(plus(alpha, alpha), plus(alpha, splat(1)));
  return over(height, f32x4.sqrt(mix(squared(width), splat(1), squared(height))));
}

/** One channel of all specular light, from the direct lights' single bounce and the radiance that is reflected. */
// @inline
function totalSpecular(inputs: BrdfInputs, f0: v128, direct: v128, reflected: v128): v128 {
  return mulAdd(direct, energyCompensation(inputs, f0), times(multiscatterAlbedo(inputs, f0), reflected));
}

/** For `"pbr"`. It also puts multiple scattering into the highlights, so all direct light must have been added. */
export function addIndirectSpecular(batch: Batch, allInputs: BrdfInputs, radiances: Radiance): void {
  const environment = lighting.environment;
  const isOccluded = hasMap(batch.draw, MapSlot.Occlusion);
  const reflections = reflectionsBuffer;
  if (exists(environment) || lighting.hemisphereEnd > lighting.directLightCount)
    findReflections(batch, allInputs, reflections);
  if (exists(environment)) sampleEnvironment(batch, environment, allInputs, reflections);
  for (let index = 0, count = spanCountOf(batch); index < count; index++) {
    const inputs = nth(allInputs, index);
    const reflection = nth(reflections, index);
    let red = allX(lighting.specularAmbient);
    let green = allY(lighting.specularAmbient);
    let blue = allZ(lighting.specularAmbient);
    if (exists(environment)) {
      red = mulAdd(reflection.brightness, allX(environment.color), red);
      green = mulAdd(reflection.brightness, allY(environment.color), green);
      blue = mulAdd(reflection.brightness, allZ(environment.color), blue);
    }
    for (let number = lighting.directLightCount; number < lighting.hemisphereEnd; number++) {
      const light = at<LightRecord>(lighting.distantLights, number);
      const side = blurredHorizon(along(reflection.x, reflection.y, reflection.z, light.vector), inputs.alpha);
      red = mulAdd(side, allX(light.color), red);
      green = mulAdd(side, allY(light.color), green);
      blue = mulAdd(side, allZ(light.color), blue);
    }
    if (isOccluded) {
      const occlusion = specularOcclusion(inputs);
      red = times(red, multibounceOcclusion(occlusion, inputs.f0Red));
      green = times(green, multibounceOcclusion(occlusion, inputs.f0Green));
      blue = times(blue, multibounceOcclusion(occlusion, inputs.f0Blue));
    }
    // All three are computed before any is stored, so that they share their loads and their one over the albedo.
    const radiance = nth(radiances, index);
    red = totalSpecular(inputs, inputs.f0Red, radiance.specularRed, red);
    green = totalSpecular(inputs, inputs.f0Green, radiance.specularGreen, green);
    blue = totalSpecular(inputs, inputs.f0Blue, radiance.specularBlue, blue);
    radiance.specularRed = red;
    radiance.specularGreen = green;
    radiance.specularBlue = blue;
  }
}
