// Direct light on detailed surfaces, one light at a time: it is sampled for the whole batch, and then reflected.

import { after, at, laneOf, nth } from "../../support/arrays";
import {
  allX,
  allY,
  allZ,
  dot3,
  inverseLength,
  lengthOf,
  minus,
  mulAdd,
  over,
  plus,
  saturated,
  splat,
  spread,
  times,
} from "../../support/simd";
import { lighting } from "../context";
import { materialOf } from "../draws";
import { Shading } from "../material-constants";
import { LightRecord } from "../records/lights";
import { blinnPhong, DIELECTRIC_F0, fresnelSchlick, ggxSmith, schlickWeight } from "./brdf";
import { addDiffuse, BrdfInputs, dotNormal, LightSample, Position, Radiance } from "./light-records";
import { attenuationOf, LightList, listedLight, reachesBounds } from "./local-lights";
import { PositionBounds } from "./positions";
import { shadowCountOf } from "./shader-key";
import { sampleShadow } from "./shadow";
import { Batch, reservePerSpan, spanCountOf } from "./span";

const samplesBuffer = reservePerSpan<LightSample>();

function sampleLocalLight(batch: Batch, light: LightRecord, positions: Position, samples: LightSample): void {
  for (let index = 0, count = spanCountOf(batch); index < count; index++) {
    const position = nth(positions, index);
    const toLight = nth(samples, index);
    const x = minus(allX(light.vector), position.x);
    const y = minus(allY(light.vector), position.y);
    const z = minus(allZ(light.vector), position.z);
    const distance = lengthOf(x, y, z);
    const scale = over(splat(1), distance);
    toLight.x = times(x, scale);
    toLight.y = times(y, scale);
    toLight.z = times(z, scale);
    toLight.attenuation = attenuationOf(light, x, y, z, distance);
  }
}

function sampleDistantLight(batch: Batch, light: LightRecord, samples: LightSample): void {
  for (let index = 0, count = spanCountOf(batch); index < count; index++) {
    const toLight = nth(samples, index);
    toLight.x = allX(light.vector);
    toLight.y = allY(light.vector);
    toLight.z = allZ(light.vector);
    toLight.attenuation = splat(1);
  }
}

function reflect(
  batch: Batch,
  light: LightRecord,
  samples: LightSample,
  allInputs: BrdfInputs,
  radiances: Radiance,
): void {
  const shading = materialOf(batch.draw).shading;
  const shininess = materialOf(batch.draw).shininess;
  const end = nth(samples, spanCountOf(batch));
  for (let toLight = samples, inputs = allInputs, radiance = radiances; toLight !== end; toLight = after(toLight)) {
    const nDotL = saturated(dotNormal(inputs, toLight.x, toLight.y, toLight.z));
    const irradiance = times(nDotL, toLight.attenuation);
    let diffuse = irradiance;
    if (shading >= Shading.Phong && v128.any_true(irradiance)) {
      const halfX = plus(toLight.x, inputs.viewX);
      const halfY = plus(toLight.y, inputs.viewY);
      const halfZ = plus(toLight.z, inputs.viewZ);
      const scale = inverseLength(halfX, halfY, halfZ);
      const nDotH = saturated(times(dotNormal(inputs, halfX, halfY, halfZ), scale));
      const vDotH = saturated(times(dot3(halfX, halfY, halfZ, inputs.viewX, inputs.viewY, inputs.viewZ), scale));
      const weight = schlickWeight(vDotH);
      let specular: v128;
      if (shading === Shading.Pbr) {
        specular = times(irradiance, ggxSmith(inputs.alpha, inputs.nDotV, nDotL, nDotH));
        // Only what the dielectric's surface does not reflect is scattered: 1 - F.
        diffuse = times(irradiance, times(minus(splat(1), weight), splat(1 - DIELECTRIC_F0)));
      } else {
        specular = times(times(irradiance, inputs.specularStrength), blinnPhong(nDotH, shininess));
      }
      const red = times(fresnelSchlick(inputs.f0Red, weight), spread(laneOf(light, 0).color));
      const green = times(fresnelSchlick(inputs.f0Green, weight), spread(laneOf(light, 1).color));
      const blue = times(fresnelSchlick(inputs.f0Blue, weight), spread(laneOf(light, 2).color));
      radiance.specularRed = mulAdd(red, specular, radiance.specularRed);
      radiance.specularGreen = mulAdd(green, specular, radiance.specularGreen);
      radiance.specularBlue = mulAdd(blue, specular, radiance.specularBlue);
    }
    addDiffuse(radiance, light, diffuse);
    inputs = after(inputs);
    radiance = after(radiance);
  }
}

/** Adds the directional lights, with their shadows. */
export function addDirectionalLights(batch: Batch, positions: Position, inputs: BrdfInputs, radiances: Radiance): void {
  for (let index = 0; index < lighting.directLightCount; index++) {
    const light = at<LightRecord>(lighting.distantLights, index);
    sampleDistantLight(batch, light, samplesBuffer);
    if (index < shadowCountOf(batch.shaderKey)) sampleShadow(batch, light, positions, samplesBuffer);
    reflect(batch, light, samplesBuffer, inputs, radiances);
  }
}

export function addLocalLights(
  batch: Batch,
  lights: LightList,
  positions: Position,
  bounds: PositionBounds,
  inputs: BrdfInputs,
  radiances: Radiance,
): void {
  for (let index = 0; index < lights.count; index++) {
    const light = listedLight(lights, index);
    if (!reachesBounds(light, bounds)) continue;
    sampleLocalLight(batch, light, positions, samplesBuffer);
    reflect(batch, light, samplesBuffer, inputs, radiances);
  }
}
