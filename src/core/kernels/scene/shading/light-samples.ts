// The direction and strength of a light at each pixel of a detailed batch.

import { after, nth } from "../../support/arrays";
import { allX, allY, allZ, lengthOf, lesser, minus, over, splat, times } from "../../support/simd";
import { LightRecord } from "../records/lights";
import { LightSample, Position } from "./light-records";
import { attenuationOf, LEAST_DIVISOR } from "./local-lights";
import { sampleShadow } from "./shadow";
import { Batch, spanCountOf } from "./span";

// @inline
function sampleEach(batch: Batch, light: LightRecord, positions: Position, samples: LightSample, isBare: bool): void {
  const lightX = allX(light.vector);
  const lightY = allY(light.vector);
  const lightZ = allZ(light.vector);
  const end = nth(samples, spanCountOf(batch));
  for (let toLight = samples, position = positions; toLight !== end; toLight = after(toLight)) {
    const x = minus(lightX, position.x);
    const y = minus(lightY, position.y);
    const z = minus(lightZ, position.z);
    const distance = lengthOf(x, y, z);
    const scale = over(splat(1), distance);
    toLight.x = times(x, scale);
    toLight.y = times(y, scale);
    toLight.z = times(z, scale);
    toLight.attenuation = isBare
      ? lesser(splat(1 / LEAST_DIVISOR), times(scale, scale))
      : attenuationOf(light, x, y, z, distance);
    position = after(position);
  }
}

export function sampleLocalLight(batch: Batch, light: LightRecord, positions: Position, samples: LightSample): void {
  // The inverse square alone, with no range and no cone, needs no second division.
  if (light.decay === 2 && light.inverseRange === 0 && light.coneScale === 0)
    sampleEach(batch, light, positions, samples, true);
  else sampleEach(batch, light, positions, samples, false);
}

export function sampleShadowedLight(batch: Batch, light: LightRecord, positions: Position, samples: LightSample): void {
  for (let toLight = samples, end = nth(samples, spanCountOf(batch)); toLight !== end; toLight = after(toLight)) {
    toLight.x = allX(light.vector);
    toLight.y = allY(light.vector);
    toLight.z = allZ(light.vector);
  }
  sampleShadow(batch, light, positions, samples);
}
