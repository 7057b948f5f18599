// What the lighting stages hand to each other. Each is an array with one record for each span of the batch, and holds
// four pixels' values in each field. Vectors are in view space.

import { laneOf } from "../../support/arrays";
import { dot3, mulAdd, spread } from "../../support/simd";
import { LightRecord } from "../records/lights";

@unmanaged
export class Position {
  x: v128;
  y: v128;
  z: v128;
}

/** One light as the pixels see it. */
@unmanaged
export class LightSample {
  /** The unit vector toward it. */
  x: v128;
  y: v128;
  z: v128;
  /** The share of it that arrives, after falloff and shadows. */
  attenuation: v128;
}

/** The sum over the lights so far. The diffuse part has yet to be multiplied by the surface's colour. */
@unmanaged
export class Radiance {
  diffuseRed: v128;
  diffuseGreen: v128;
  diffuseBlue: v128;
  specularRed: v128;
  specularGreen: v128;
  specularBlue: v128;
}

/** What the material and its maps say about the pixels of a detailed batch, before any light is looked at. */
@unmanaged
export class BrdfInputs {
  /** The unit normal, after normal and bump maps. */
  normalX: v128;
  normalY: v128;
  normalZ: v128;
  /** The unit vector toward the camera. */
  viewX: v128;
  viewY: v128;
  viewZ: v128;
  nDotV: v128;
  /** The reflectance at normal incidence. */
  f0Red: v128;
  f0Green: v128;
  f0Blue: v128;
  /** Of `"phong"`: its specular map. */
  specularStrength: v128;
  /** Of `"pbr"`: GGX's alpha, the square of the roughness. */
  alpha: v128;
  /** Of `"pbr"`: the directional albedo of one bounce, where F0 is 1 and where it is 0. */
  albedoAtOne: v128;
  albedoAtZero: v128;
  /** Ambient occlusion: the share of indirect light that arrives. */
  occlusion: v128;
}

// @inline
export function addDiffuse(radiance: Radiance, light: LightRecord, amount: v128): void {
  radiance.diffuseRed = mulAdd(amount, spread(laneOf(light, 0).color), radiance.diffuseRed);
  radiance.diffuseGreen = mulAdd(amount, spread(laneOf(light, 1).color), radiance.diffuseGreen);
  radiance.diffuseBlue = mulAdd(amount, spread(laneOf(light, 2).color), radiance.diffuseBlue);
}

// @inline
export function dotNormal(inputs: BrdfInputs, x: v128, y: v128, z: v128): v128 {
  return dot3(inputs.normalX, inputs.normalY, inputs.normalZ, x, y, z);
}
