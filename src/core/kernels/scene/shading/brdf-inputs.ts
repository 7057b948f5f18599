// Fills a detailed batch's `BrdfInputs` from its material and maps.

import { exists, nth } from "../../support/arrays";
import { squared } from "../../support/powers";
import {
  allX,
  allY,
  allZ,
  eachX,
  greater,
  inverseLength,
  lesser,
  minus,
  mix,
  plus,
  saturated,
  splat,
  times,
} from "../../support/simd";
import { view } from "../context";
import { materialOf } from "../draws";
import { MapSlot, Shading } from "../material-constants";
import { DIELECTRIC_F0, ggxAlbedo, ggxFresnelAlbedo } from "./brdf";
import { BrdfInputs, dotNormal, Position } from "./light-records";
import { MapReader, readMap } from "./maps";
import { Batch, Span, spanCountOf } from "./span";
import { curvatureOf, surfaceOf } from "./surface";

/** Smoother highlights fall between pixels. */
const LEAST_ROUGHNESS: f32 = 0.045;

export function findViewVectors(batch: Batch, positions: Position, allInputs: BrdfInputs): void {
  for (let index = 0, count = spanCountOf(batch); index < count; index++) {
    const position = nth(positions, index);
    const inputs = nth(allInputs, index);
    const scale = f32x4.neg(inverseLength(position.x, position.y, position.z));
    inputs.viewX = view.isPerspective ? times(position.x, scale) : splat(0);
    inputs.viewY = view.isPerspective ? times(position.y, scale) : splat(0);
    inputs.viewZ = view.isPerspective ? times(position.z, scale) : splat(1);
  }
}

// @inline
function curvatureAt(span: Span, pixel: i32): v128 {
  return curvatureOf(surfaceOf(span, pixel)).perPixel;
}

function findRoughness(batch: Batch, maps: MapReader, allInputs: BrdfInputs): void {
  const factor = splat(materialOf(batch.draw).roughness);
  const texels = readMap(batch, maps, MapSlot.Roughness);
  for (let index = 0, count = spanCountOf(batch); index < count; index++) {
    const span = nth(batch.start, index);
    const inputs = nth(allInputs, index);
    const given = times(factor, exists(texels) ? nth(texels, index).green : splat(1));
    // Specular antialiasing: a pixel averages all the normals under it, so a curved surface is that much rougher.
    const curvature = eachX(curvatureAt(span, 0), curvatureAt(span, 1), curvatureAt(span, 2), curvatureAt(span, 3));
    const roughness = lesser(splat(1), plus(greater(splat(LEAST_ROUGHNESS), given), curvature));
    const nDotV = inputs.nDotV;
    const albedo = ggxAlbedo(nDotV, squared(roughness));
    inputs.alpha = squared(roughness);
    inputs.albedoAtOne = albedo;
    inputs.albedoAtZero = lesser(albedo, ggxFresnelAlbedo(nDotV, roughness));
  }
}

/** Metal reflects in its own colour and scatters nothing, so this moves colour from the spans to F0. */
function applyMetalness(batch: Batch, maps: MapReader, allInputs: BrdfInputs): void {
  const factor = splat(materialOf(batch.draw).metalness);
  const texels = readMap(batch, maps, MapSlot.Metalness);
  for (let index = 0, count = spanCountOf(batch); index < count; index++) {
    const span = nth(batch.start, index);
    const inputs = nth(allInputs, index);
    const metalness = times(factor, exists(texels) ? nth(texels, index).blue : splat(1));
    inputs.f0Red = mix(splat(DIELECTRIC_F0), span.red, metalness);
    inputs.f0Green = mix(splat(DIELECTRIC_F0), span.green, metalness);
    inputs.f0Blue = mix(splat(DIELECTRIC_F0), span.blue, metalness);
    span.red = times(span.red, minus(splat(1), metalness));
    span.green = times(span.green, minus(splat(1), metalness));
    span.blue = times(span.blue, minus(splat(1), metalness));
  }
}

function findPhongSpecular(batch: Batch, maps: MapReader, allInputs: BrdfInputs): void {
  const specular = materialOf(batch.draw).specular;
  const texels = readMap(batch, maps, MapSlot.Specular);
  for (let index = 0, count = spanCountOf(batch); index < count; index++) {
    const inputs = nth(allInputs, index);
    inputs.f0Red = allX(specular);
    inputs.f0Green = allY(specular);
    inputs.f0Blue = allZ(specular);
    inputs.specularStrength = exists(texels) ? nth(texels, index).red : splat(1);
  }
}

export function findOcclusion(batch: Batch, maps: MapReader, allInputs: BrdfInputs): void {
  const strength = splat(materialOf(batch.draw).occlusionStrength);
  const texels = readMap(batch, maps, MapSlot.Occlusion);
  for (let index = 0, count = spanCountOf(batch); index < count; index++) {
    nth(allInputs, index).occlusion = exists(texels) ? mix(splat(1), nth(texels, index).red, strength) : splat(1);
  }
}

/** Sets the rest of the inputs, whose normals and view vectors must be set. */
export function findReflectance(batch: Batch, maps: MapReader, allInputs: BrdfInputs): void {
  for (let index = 0, count = spanCountOf(batch); index < count; index++) {
    const inputs = nth(allInputs, index);
    inputs.nDotV = saturated(dotNormal(inputs, inputs.viewX, inputs.viewY, inputs.viewZ));
  }
  const shading = materialOf(batch.draw).shading;
  if (shading === Shading.Phong) findPhongSpecular(batch, maps, allInputs);
  if (shading === Shading.Pbr) {
    findRoughness(batch, maps, allInputs);
    applyMetalness(batch, maps, allInputs);
  }
  findOcclusion(batch, maps, allInputs);
}
