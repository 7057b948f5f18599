// How each pixel of a detailed batch takes light: what its material and maps say, before any light is looked at.

import { after, bytesOf } from "../../support/arrays";
import { reserve } from "../../support/context";
import { fifthPower, squared } from "../../support/powers";
import {
  allX,
  allY,
  allZ,
  dot3,
  eachX,
  greater,
  inverseLength,
  lesser,
  minus,
  mix,
  mulAdd,
  plus,
  saturated,
  splat,
  times,
} from "../../support/simd";
import { view } from "../context";
import { materialOf } from "../draws";
import { MapSlot, Shading } from "../material-constants";
import { MaterialRecord } from "../records/materials";
import { attributeOf } from "./interpolate";
import { firstTexel, readMap } from "./maps";
import { Batch, QUADS_PER_BATCH } from "./quad";
import { firstSpot } from "./spots";
import { Attribute } from "./surface";

/** One for each quad of the batch. */
@unmanaged
export class Finish {
  /** Unit vectors: the normal, and the directions to the eye and to the light at hand. */
  normalX: v128;
  normalY: v128;
  normalZ: v128;
  eyeX: v128;
  eyeY: v128;
  eyeZ: v128;
  lightX: v128;
  lightY: v128;
  lightZ: v128;
  /** The cosine between the normal and the eye. */
  facing: v128;
  /** What it reflects head on. */
  mirrorRed: v128;
  mirrorGreen: v128;
  mirrorBlue: v128;
  /** Of `"pbr"`: GGX's alpha. Of `"phong"`: the strength of the highlights. */
  gloss: v128;
  /** The share of light that a white mirror this rough reflects in one bounce, and the part of it that is Fresnel's. */
  albedo: v128;
  fresnelAlbedo: v128;
  /** How much of the indirect light reaches it. */
  openness: v128;
  /** The highlights so far. */
  glintRed: v128;
  glintGreen: v128;
  glintBlue: v128;
}

export const firstFinish: Finish = changetype<Finish>(reserve(QUADS_PER_BATCH * bytesOf<Finish>()));

/** What all that is not metal reflects head on. */
export const DIELECTRIC: f32 = 0.04;
/** Smoother highlights fall between pixels. */
const LEAST_ROUGHNESS: f32 = 0.045;

export function findEyes(batch: Batch): void {
  let spot = firstSpot;
  for (let quad = batch.start, own = firstFinish; quad !== batch.end; quad = after(quad), own = after(own)) {
    const scale = f32x4.neg(inverseLength(spot.x, spot.y, spot.z));
    own.eyeX = view.isPerspective ? times(spot.x, scale) : splat(0);
    own.eyeY = view.isPerspective ? times(spot.y, scale) : splat(0);
    own.eyeZ = view.isPerspective ? times(spot.z, scale) : splat(1);
    spot = after(spot);
  }
}

// @inline
function quadratic(x: v128, constant: f32, linear: f32, square: f32): v128 {
  return mulAdd(mulAdd(x, splat(square), splat(linear)), x, splat(constant));
}

/** Least-squares fits to the integrals of GGX over the hemisphere, off by 0.01 in the root mean square. */
// @inline
function setAlbedos(own: Finish, roughness: v128, alpha: v128): void {
  const slant = minus(splat(1), own.facing);
  const headOn = quadratic(alpha, -0.117, 2.1036, -1.3026);
  const slanted = mulAdd(quadratic(alpha, 1.179, -3.1144, 1.6925), slant, headOn);
  const loss = mulAdd(quadratic(alpha, -0.2192, -1.1825, 1.0827), squared(squared(slant)), slanted);
  own.albedo = lesser(splat(1), minus(splat(1), times(loss, alpha)));
  const grazing = mulAdd(quadratic(roughness, -3.5744, 3.5713, -1.1174), roughness, splat(1.1749));
  const broad = times(times(quadratic(roughness, 0.7117, -1.4673, 0.7636), roughness), squared(slant));
  own.fresnelAlbedo = lesser(own.albedo, greater(splat(0), mulAdd(grazing, fifthPower(slant), broad)));
}

function findRoughness(batch: Batch, material: MaterialRecord): void {
  const isMapped = readMap(batch, MapSlot.Roughness);
  let texel = firstTexel;
  for (let quad = batch.start, own = firstFinish; quad !== batch.end; quad = after(quad), own = after(own)) {
    const given = times(splat(material.roughness), isMapped ? texel.green : splat(1));
    // A pixel averages all the normals under it, so a curved surface is that much rougher.
    const curvature = eachX(
      attributeOf(quad, 0, Attribute.Tangents).origin,
      attributeOf(quad, 1, Attribute.Tangents).origin,
      attributeOf(quad, 2, Attribute.Tangents).origin,
      attributeOf(quad, 3, Attribute.Tangents).origin,
    );
    const roughness = lesser(splat(1), plus(greater(splat(LEAST_ROUGHNESS), given), curvature));
    own.gloss = squared(roughness);
    setAlbedos(own, roughness, squared(roughness));
    texel = after(texel);
  }
}

/** Metal reflects in its own colour, and scatters nothing. */
function findMetal(batch: Batch, material: MaterialRecord): void {
  const isMapped = readMap(batch, MapSlot.Metalness);
  let texel = firstTexel;
  for (let quad = batch.start, own = firstFinish; quad !== batch.end; quad = after(quad), own = after(own)) {
    const metal = times(splat(material.metalness), isMapped ? texel.blue : splat(1));
    own.mirrorRed = mix(splat(DIELECTRIC), quad.red, metal);
    own.mirrorGreen = mix(splat(DIELECTRIC), quad.green, metal);
    own.mirrorBlue = mix(splat(DIELECTRIC), quad.blue, metal);
    quad.red = times(quad.red, minus(splat(1), metal));
    quad.green = times(quad.green, minus(splat(1), metal));
    quad.blue = times(quad.blue, minus(splat(1), metal));
    texel = after(texel);
  }
}

function findHighlights(batch: Batch, material: MaterialRecord): void {
  const isMapped = readMap(batch, MapSlot.Specular);
  let texel = firstTexel;
  for (let quad = batch.start, own = firstFinish; quad !== batch.end; quad = after(quad), own = after(own)) {
    own.mirrorRed = allX(material.specular);
    own.mirrorGreen = allY(material.specular);
    own.mirrorBlue = allZ(material.specular);
    own.gloss = isMapped ? texel.red : splat(1);
    texel = after(texel);
  }
}

export function findOpenness(batch: Batch): void {
  const isMapped = readMap(batch, MapSlot.Occlusion);
  const strength = splat(materialOf(batch.draw).occlusionStrength);
  let texel = firstTexel;
  for (let quad = batch.start, own = firstFinish; quad !== batch.end; quad = after(quad), own = after(own)) {
    own.openness = isMapped ? mix(splat(1), texel.red, strength) : splat(1);
    texel = after(texel);
  }
}

/** The normals must be set. */
export function findFinishes(batch: Batch): void {
  const material = materialOf(batch.draw);
  for (let quad = batch.start, own = firstFinish; quad !== batch.end; quad = after(quad), own = after(own)) {
    own.facing = saturated(dot3(own.normalX, own.normalY, own.normalZ, own.eyeX, own.eyeY, own.eyeZ));
    own.glintRed = own.glintGreen = own.glintBlue = splat(0);
  }
  if (material.shading === Shading.Phong) findHighlights(batch, material);
  if (material.shading === Shading.Pbr) {
    findRoughness(batch, material);
    findMetal(batch, material);
  }
  findOpenness(batch);
}
