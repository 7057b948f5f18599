// The lighting of a batch whose material has more than a colour map, or a shading beyond Lambert's.

import { after, bytesOf, exists, nth } from "../../support/arrays";
import { reserve } from "../../support/context";
import { mulAdd, plus, splat, times } from "../../support/simd";
import { materialOf } from "../draws";
import { MapSlot, Shading } from "../material-constants";
import { findOcclusion, findReflectance, findViewVectors } from "./brdf-inputs";
import { addDirectionalLights, addLocalLights } from "./direct";
import { addIndirectDiffuse, addIndirectSpecular } from "./indirect";
import { BrdfInputs, Position, Radiance } from "./light-records";
import { LightList } from "./local-lights";
import { MapReader, readMap } from "./maps";
import { findNormals } from "./normals";
import { findPositions, PositionBounds } from "./positions";
import { Feature } from "./shader-key";
import { keepShadowsOnly } from "./shadow";
import { Batch, reservePerSpan, spanCountOf } from "./span";

const positionsBuffer = reservePerSpan<Position>();
const boundsBuffer = changetype<PositionBounds>(reserve(bytesOf<PositionBounds>()));
const inputsBuffer = reservePerSpan<BrdfInputs>();
const radiancesBuffer = reservePerSpan<Radiance>();

function clearRadiances(batch: Batch, radiances: Radiance): void {
  for (let index = 0, count = spanCountOf(batch); index < count; index++) {
    const radiance = nth(radiances, index);
    radiance.diffuseRed = radiance.diffuseGreen = radiance.diffuseBlue = splat(0);
    radiance.specularRed = radiance.specularGreen = radiance.specularBlue = splat(0);
  }
}

function applyRadiances(batch: Batch, radiances: Radiance): void {
  for (let span = batch.start, end = batch.end, radiance = radiances; span !== end; span = after(span)) {
    span.red = mulAdd(span.red, radiance.diffuseRed, radiance.specularRed);
    span.green = mulAdd(span.green, radiance.diffuseGreen, radiance.specularGreen);
    span.blue = mulAdd(span.blue, radiance.diffuseBlue, radiance.specularBlue);
    radiance = after(radiance);
  }
}

function showNormals(batch: Batch, allInputs: BrdfInputs): void {
  for (let index = 0, count = spanCountOf(batch); index < count; index++) {
    const span = nth(batch.start, index);
    const inputs = nth(allInputs, index);
    span.red = times(plus(inputs.normalX, splat(1)), splat(0.5));
    span.green = times(plus(inputs.normalY, splat(1)), splat(0.5));
    span.blue = times(plus(inputs.normalZ, splat(1)), splat(0.5));
  }
}

/** An unlit surface still shows its baked light and its occlusion. */
function applyBakedLight(batch: Batch, maps: MapReader, allInputs: BrdfInputs): void {
  findOcclusion(batch, maps, allInputs);
  const baked = readMap(batch, maps, MapSlot.Light);
  const intensity = splat(materialOf(batch.draw).lightMapIntensity);
  for (let index = 0, count = spanCountOf(batch); index < count; index++) {
    const span = nth(batch.start, index);
    const texel = nth(baked, index);
    const occlusion = nth(allInputs, index).occlusion;
    const strength = times(occlusion, intensity);
    span.red = times(span.red, exists(baked) ? times(texel.red, strength) : occlusion);
    span.green = times(span.green, exists(baked) ? times(texel.green, strength) : occlusion);
    span.blue = times(span.blue, exists(baked) ? times(texel.blue, strength) : occlusion);
  }
}

/** Replaces each pixel's colour by the light that leaves it. */
// @optional detailed
export function applyDetailedLight(batch: Batch, maps: MapReader, lights: LightList): void {
  const shading = materialOf(batch.draw).shading;
  const isLit = (batch.shaderKey & Feature.Lit) !== 0;
  const positions = positionsBuffer;
  const inputs = inputsBuffer;
  const radiances = radiancesBuffer;
  if (isLit) findPositions(batch, positions, boundsBuffer);
  if (shading === Shading.Shadow) {
    keepShadowsOnly(batch, positions);
    return;
  }
  if (!isLit) {
    applyBakedLight(batch, maps, inputs);
    return;
  }
  findViewVectors(batch, positions, inputs);
  findNormals(batch, maps, inputs);
  if (shading === Shading.Normal) {
    showNormals(batch, inputs);
    return;
  }
  findReflectance(batch, maps, inputs);
  clearRadiances(batch, radiances);
  addDirectionalLights(batch, positions, inputs, radiances);
  addLocalLights(batch, lights, positions, boundsBuffer, inputs, radiances);
  addIndirectDiffuse(batch, maps, inputs, radiances);
  if (shading === Shading.Pbr) addIndirectSpecular(batch, inputs, radiances);
  applyRadiances(batch, radiances);
}
