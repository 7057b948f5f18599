// Point and spot lights: which of them reach a tile and a batch, and how they fade.
import { firstRow, lastRow, tileX, tileY } from "../../raster/buffers";
import { SUBPIXELS, TILE_SIZE } from "../../raster/constants";
import { rowAsFloats } from "../../support/affine";
import { at, bytesOf, setWord, wordAt } from "../../support/arrays";
import { reserve } from "../../support/context";
import { power, squared } from "../../support/powers";
import {
  along,
  dot,
  eachW,
  eachX,
  eachY,
  eachZ,
  greater,
  inverseLength,
  minus,
  over,
  plus,
  smoothed,
  splat,
  times,
} from "../../support/simd";
import { lighting, view } from "../context";
import { LINEAR_FALLOFF } from "../material-constants";
import { LightRecord } from "../records/lights";
import { PositionBounds } from "./positions";

/** A frame with more local lights than this tries them all on each batch. */
const MOST_LISTED = 4096;

/** Some of the frame's local lights. */
@unmanaged
export class LightList {
  count: i32;
  /** Their numbers, as words. */
  indices: usize;
}

export function reserveLightList(): LightList {
  const list = changetype<LightList>(reserve(bytesOf<LightList>()));
  list.count = 0;
  list.indices = reserve(4 * MOST_LISTED);
  return list;
}

// @inline
export function listedLight(list: LightList, index: i32): LightRecord {
  return at<LightRecord>(
    lighting.localLights,
    lighting.localLightCount > MOST_LISTED ? index : wordAt(list.indices, index),
  );
}

/** The plane in view space on whose positive side the screen coordinate `row` is above that of `pixel`. */
function planeAt(row: i32, pixel: i32): v128 {
  const w = times(rowAsFloats(view.screenFromView, 3), splat(f32(pixel * SUBPIXELS)));
  return minus(rowAsFloats(view.screenFromView, row), w);
}

/** Tests each light's sphere against the four sides of the current region at once, with a pixel to spare. */
export function listLightsInRegion(list: LightList): void {
  list.count = lighting.localLightCount;
  if (list.count === 0 || list.count > MOST_LISTED) return;
  const a = planeAt(0, tileX - 1);
  const b = f32x4.neg(planeAt(0, tileX + TILE_SIZE));
  const c = planeAt(1, tileY + firstRow - 1);
  const d = f32x4.neg(planeAt(1, tileY + lastRow + 1));
  const x = eachX(a, b, c, d);
  const y = eachY(a, b, c, d);
  const z = eachZ(a, b, c, d);
  const scale = inverseLength(x, y, z);
  let count = 0;
  for (let index = 0; index < lighting.localLightCount; index++) {
    const light = at<LightRecord>(lighting.localLights, index);
    const distance = times(plus(along(x, y, z, light.vector), eachW(a, b, c, d)), scale);
    setWord(list.indices, count, index);
    count += i32(!v128.any_true(f32x4.lt(times(distance, splat(light.inverseRange)), splat(-1.001))));
  }
  list.count = count;
}

/** A light that is out of range adds exactly nothing, so leaving it out changes no pixel. */
// @inline
export function reachesBounds(light: LightRecord, bounds: PositionBounds): bool {
  const gap = greater(splat(0), greater(minus(bounds.low, light.vector), minus(light.vector, bounds.high)));
  return !(dot(gap, gap) * light.inverseRange * light.inverseRange > 1.001);
}

/** So that a light has a finite strength where it stands. */
export const LEAST_DIVISOR: f32 = 0.01;

/** How much of a light is left at the offsets `x`, `y` and `z` to it, which are `distance` long. */
// @inline
export function attenuationOf(light: LightRecord, x: v128, y: v128, z: v128, distance: v128): v128 {
  const shareOfRange = times(distance, splat(light.inverseRange));
  let attenuation: v128;
  if (light.decay === f32(LINEAR_FALLOFF)) {
    attenuation = greater(splat(0), minus(splat(1), shareOfRange));
  } else {
    // A power of the distance, times Karis's window, which ends it smoothly at the range.
    const divisor = light.decay === 2 ? squared(distance) : power(distance, splat(light.decay));
    const window = squared(greater(splat(0), minus(splat(1), squared(squared(shareOfRange)))));
    attenuation = over(window, greater(splat(LEAST_DIVISOR), divisor));
  }
  if (light.coneScale === 0) return attenuation;
  const cosine = over(along(x, y, z, light.axis), distance);
  return times(attenuation, smoothed(times(minus(cosine, splat(light.coneEdge)), splat(light.coneScale))));
}
