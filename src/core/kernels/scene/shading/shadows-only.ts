// A surface that shows only the shadows on it.

import { at, nth, setVector, vectorAt } from "../../support/arrays";
import { reserve } from "../../support/context";
import { greatestLane, minus, plus, saturated, splat, times, withW } from "../../support/simd";
import { lighting } from "../context";
import { SPANS_PER_BATCH } from "../material-constants";
import { LightRecord } from "../records/lights";
import { LightSample, Position } from "./light-records";
import { sampleLocalLight } from "./light-samples";
import { LightList, listedLight } from "./local-lights";
import { isShadowedBy, shadowCountOf } from "./shader-key";
import { applyLocalShadow, sampleShadow } from "./shadow";
import { Batch, reservePerSpan, spanCountOf } from "./span";

const samples = reservePerSpan<LightSample>();
/** A vector for each span: the share of all the lights so far that arrives. */
const litShares = reserve(16 * SPANS_PER_BATCH);
const strengths = reserve(16 * SPANS_PER_BATCH);

/** A point or spot light's shadow is only as dark as the light is strong there, so it ends where the light does. */
function sampleLocalShadow(batch: Batch, light: LightRecord, positions: Position): void {
  const count = spanCountOf(batch);
  const brightest = greatestLane(withW(light.color, 0));
  sampleLocalLight(batch, light, positions, samples);
  for (let index = 0; index < count; index++) {
    const sample = nth(samples, index);
    sample.attenuation = saturated(times(sample.attenuation, brightest));
    setVector(strengths, index, sample.attenuation);
  }
  applyLocalShadow(batch, light, positions, samples);
  for (let index = 0; index < count; index++) {
    const sample = nth(samples, index);
    sample.attenuation = plus(minus(sample.attenuation, vectorAt(strengths, index)), splat(1));
  }
}

function dimBySamples(count: i32): void {
  for (let index = 0; index < count; index++) {
    setVector(litShares, index, times(vectorAt(litShares, index), nth(samples, index).attenuation));
  }
}

/** Multiplies each pixel's alpha by how dark the shadows are together. */
export function keepShadowsOnly(batch: Batch, positions: Position, lights: LightList): void {
  const count = spanCountOf(batch);
  for (let index = 0; index < count; index++) setVector(litShares, index, splat(1));
  for (let number = 0; number < shadowCountOf(batch.shaderKey); number++) {
    sampleShadow(batch, at<LightRecord>(lighting.distantLights, number), positions, samples);
    dimBySamples(count);
  }
  for (let number = 0; number < lights.count; number++) {
    if (!isShadowedBy(batch.shaderKey, listedLight(lights, number))) continue;
    sampleLocalShadow(batch, listedLight(lights, number), positions);
    dimBySamples(count);
  }
  for (let index = 0; index < count; index++) {
    const span = nth(batch.start, index);
    span.alpha = times(span.alpha, minus(splat(1), vectorAt(litShares, index)));
  }
}
