// Direct light on detailed surfaces, one light at a time: first it is aimed, and then it is reflected.
// Highlights are pi times their usual formulas, as a light of intensity 1 is pi times a unit of irradiance.

import { after, at, laneOf } from "../../support/arrays";
import { fifthPower, power, squared } from "../../support/powers";
import {
  allX,
  allY,
  allZ,
  dot3,
  greater,
  inverseLength,
  minus,
  mix,
  mulAdd,
  over,
  plus,
  SHORTEST_SQUARE,
  saturated,
  splat,
  spread,
  times,
} from "../../support/simd";
import { lighting } from "../context";
import { materialOf } from "../draws";
import { Shading } from "../material-constants";
import { LightRecord } from "../records/lights";
import { DIELECTRIC, Finish, firstFinish } from "./finish";
import { fadingOf, tileLamp, tileLampCount } from "./lamps";
import { gather } from "./light";
import { Batch } from "./quad";
import { findUnshadowed } from "./shadow";
import { firstSpot, reachesSpots } from "./spots";

function aimLamp(batch: Batch, lamp: LightRecord): void {
  let spot = firstSpot;
  for (let quad = batch.start, own = firstFinish; quad !== batch.end; quad = after(quad), own = after(own)) {
    const x = minus(allX(lamp.vector), spot.x);
    const y = minus(allY(lamp.vector), spot.y);
    const z = minus(allZ(lamp.vector), spot.z);
    const distance = f32x4.sqrt(greater(splat(SHORTEST_SQUARE), dot3(x, y, z, x, y, z)));
    const scale = over(splat(1), distance);
    own.lightX = times(x, scale);
    own.lightY = times(y, scale);
    own.lightZ = times(z, scale);
    spot.strength = fadingOf(lamp, x, y, z, distance);
    spot = after(spot);
  }
}

function aimDistant(batch: Batch, light: LightRecord, isShadowed: bool): void {
  let spot = firstSpot;
  for (let quad = batch.start, own = firstFinish; quad !== batch.end; quad = after(quad), own = after(own)) {
    own.lightX = allX(light.vector);
    own.lightY = allY(light.vector);
    own.lightZ = allZ(light.vector);
    spot.strength = splat(1);
    spot = after(spot);
  }
  if (isShadowed) findUnshadowed(batch, light);
}

/** GGX's distribution times Smith's height-correlated visibility. */
// @inline
function microfacets(own: Finish, toLight: v128, toHalf: v128): v128 {
  const square = squared(own.gloss);
  const rest = minus(splat(1), square);
  const seen = times(toLight, f32x4.sqrt(mulAdd(squared(own.facing), rest, square)));
  const lit = times(own.facing, f32x4.sqrt(mulAdd(squared(toLight), rest, square)));
  const spread = squared(minus(splat(1), times(squared(toHalf), rest)));
  return over(times(square, splat(0.5)), times(spread, greater(splat(1e-6), plus(seen, lit))));
}

function reflect(batch: Batch, light: LightRecord): void {
  const shading = materialOf(batch.draw).shading;
  const shininess = materialOf(batch.draw).shininess;
  let spot = firstSpot;
  for (let quad = batch.start, own = firstFinish; quad !== batch.end; quad = after(quad), own = after(own)) {
    const toLight = saturated(dot3(own.normalX, own.normalY, own.normalZ, own.lightX, own.lightY, own.lightZ));
    let strength = times(toLight, spot.strength);
    if (shading >= Shading.Phong && v128.any_true(strength)) {
      const x = plus(own.lightX, own.eyeX);
      const y = plus(own.lightY, own.eyeY);
      const z = plus(own.lightZ, own.eyeZ);
      const scale = inverseLength(x, y, z);
      const toHalf = saturated(times(dot3(x, y, z, own.normalX, own.normalY, own.normalZ), scale));
      const fresnel = fifthPower(minus(splat(1), saturated(times(dot3(x, y, z, own.eyeX, own.eyeY, own.eyeZ), scale))));
      let glint = strength;
      if (shading === Shading.Pbr) {
        glint = times(glint, microfacets(own, toLight, toHalf));
        strength = times(strength, times(minus(splat(1), fresnel), splat(1 - DIELECTRIC)));
      } else {
        glint = times(times(glint, own.gloss), times(power(toHalf, splat(shininess)), splat(shininess / 8 + 0.25)));
      }
      const red = times(mix(own.mirrorRed, splat(1), fresnel), spread(laneOf(light, 0).color));
      const green = times(mix(own.mirrorGreen, splat(1), fresnel), spread(laneOf(light, 1).color));
      const blue = times(mix(own.mirrorBlue, splat(1), fresnel), spread(laneOf(light, 2).color));
      own.glintRed = mulAdd(red, glint, own.glintRed);
      own.glintGreen = mulAdd(green, glint, own.glintGreen);
      own.glintBlue = mulAdd(blue, glint, own.glintBlue);
    }
    gather(spot, light, strength);
    spot = after(spot);
  }
}

/** Gathers the diffuse light in the spots, and the highlights in the finishes. */
export function addDirectLight(batch: Batch, shadowCount: i32): void {
  for (let index = 0; index < lighting.directLightCount; index++) {
    const light = at<LightRecord>(lighting.distantLights, index);
    aimDistant(batch, light, index < shadowCount);
    reflect(batch, light);
  }
  for (let index = 0; index < tileLampCount; index++) {
    if (!reachesSpots(tileLamp(index))) continue;
    aimLamp(batch, tileLamp(index));
    reflect(batch, tileLamp(index));
  }
}
