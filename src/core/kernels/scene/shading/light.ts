// Lambert's law, in view space.

import { after, at, laneOf } from "../../support/arrays";
import {
  allX,
  allY,
  allZ,
  along,
  dot3,
  greater,
  inverseLength,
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
import { fadingOf, tileLamp, tileLampCount } from "./lamps";
import { Feature, needsSpots } from "./program";
import { Batch } from "./quad";
import { findUnshadowed } from "./shadow";
import { firstSpot, locate, reachesSpots, Spot } from "./spots";

/** The light from afar on one normal of any length, as red, green, blue and 1. */
export function lightOn(normal: v128): v128 {
  const unit = over(normal, f32x4.sqrt(greater(splat(SHORTEST_SQUARE), sum3(times(normal, normal)))));
  let sum = lighting.ambient;
  for (let index = 0; index < lighting.distantLightCount; index++) {
    const light = at<LightRecord>(lighting.distantLights, index);
    sum = mulAdd(greater(splat(light.floor), sum3(times(unit, light.vector))), light.color, sum);
  }
  return withW(sum, 1);
}

// @inline
export function gather(spot: Spot, light: LightRecord, strength: v128): void {
  spot.red = mulAdd(strength, spread(laneOf(light, 0).color), spot.red);
  spot.green = mulAdd(strength, spread(laneOf(light, 1).color), spot.green);
  spot.blue = mulAdd(strength, spread(laneOf(light, 2).color), spot.blue);
}

function castLamp(batch: Batch, lamp: LightRecord): void {
  for (let quad = batch.start, end = batch.end, spot = firstSpot; quad !== end; quad = after(quad)) {
    const x = minus(spread(laneOf(lamp, 0).vector), spot.x);
    const y = minus(spread(laneOf(lamp, 1).vector), spot.y);
    const z = minus(spread(laneOf(lamp, 2).vector), spot.z);
    const distance = f32x4.sqrt(greater(splat(SHORTEST_SQUARE), dot3(x, y, z, x, y, z)));
    const facing = greater(splat(0), dot3(x, y, z, quad.normalX, quad.normalY, quad.normalZ));
    gather(spot, lamp, times(over(facing, distance), fadingOf(lamp, x, y, z, distance)));
    spot = after(spot);
  }
}

function castShadowed(batch: Batch, light: LightRecord): void {
  findUnshadowed(batch, light);
  for (let quad = batch.start, spot = firstSpot; quad !== batch.end; quad = after(quad)) {
    const facing = greater(splat(0), along(quad.normalX, quad.normalY, quad.normalZ, light.vector));
    gather(spot, light, times(facing, spot.strength));
    spot = after(spot);
  }
}

/** The commonest lighting, with all that it reads held in registers. */
function addSunlight(batch: Batch, sun: LightRecord): void {
  const towardX = allX(sun.vector);
  const towardY = allY(sun.vector);
  const towardZ = allZ(sun.vector);
  const red = allX(sun.color);
  const green = allY(sun.color);
  const blue = allZ(sun.color);
  const ambientRed = allX(lighting.ambient);
  const ambientGreen = allY(lighting.ambient);
  const ambientBlue = allZ(lighting.ambient);
  const floor = splat(sun.floor);
  for (let quad = batch.start, end = batch.end; quad !== end; quad = after(quad)) {
    const x = quad.normalX;
    const y = quad.normalY;
    const z = quad.normalZ;
    const length = f32x4.sqrt(plus(dot3(x, y, z, x, y, z), splat(SHORTEST_SQUARE)));
    const facing = over(greater(floor, dot3(x, y, z, towardX, towardY, towardZ)), length);
    quad.red = times(quad.red, mulAdd(facing, red, ambientRed));
    quad.green = times(quad.green, mulAdd(facing, green, ambientGreen));
    quad.blue = times(quad.blue, mulAdd(facing, blue, ambientBlue));
  }
}

/** Multiplies the colour of each pixel by the light on it. The normal's length is divided out once, from the sum. */
export function addLight(batch: Batch): void {
  const hasSpots = needsSpots(batch.program);
  if (!hasSpots && lighting.distantLightCount === 1) {
    addSunlight(batch, at<LightRecord>(lighting.distantLights, 0));
    return;
  }
  if (hasSpots) locate(batch);
  for (let index = 0; index < tileLampCount; index++)
    if (reachesSpots(tileLamp(index))) castLamp(batch, tileLamp(index));
  const shadowCount = batch.program & Feature.Shadowed ? lighting.shadowCount : 0;
  for (let index = 0; index < shadowCount; index++) castShadowed(batch, at<LightRecord>(lighting.distantLights, index));

  const firstLight = at<LightRecord>(lighting.distantLights, shadowCount);
  const lastLight = at<LightRecord>(lighting.distantLights, lighting.distantLightCount);
  const ambient = lighting.ambient;
  for (let quad = batch.start, end = batch.end, spot = firstSpot; quad !== end; quad = after(quad)) {
    const x = quad.normalX;
    const y = quad.normalY;
    const z = quad.normalZ;
    let red = splat(0);
    let green = red;
    let blue = red;
    if (hasSpots) {
      red = spot.red;
      green = spot.green;
      blue = spot.blue;
      spot = after(spot);
    }
    for (let light = firstLight; light !== lastLight; light = after(light)) {
      const ofY = laneOf(light, 1);
      const ofZ = laneOf(light, 2);
      const cosine = dot3(x, y, z, spread(light.vector), spread(ofY.vector), spread(ofZ.vector));
      const facing = greater(splat(light.floor), cosine);
      red = mulAdd(facing, spread(light.color), red);
      green = mulAdd(facing, spread(ofY.color), green);
      blue = mulAdd(facing, spread(ofZ.color), blue);
    }
    const scale = inverseLength(x, y, z);
    quad.red = times(quad.red, mulAdd(red, scale, allX(ambient)));
    quad.green = times(quad.green, mulAdd(green, scale, allY(ambient)));
    quad.blue = times(quad.blue, mulAdd(blue, scale, allZ(ambient)));
  }
}
