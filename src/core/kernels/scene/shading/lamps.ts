// Point and spot lights: which of them reach a tile, and how they fade.
import { firstRow, lastRow, tileX, tileY } from "../../raster/buffers";
import { SUBPIXELS, TILE_SIZE } from "../../raster/constants";
import { rowAsFloats } from "../../support/affine";
import { at, setWord, wordAt } from "../../support/arrays";
import { reserve } from "../../support/context";
import { power, squared } from "../../support/powers";
import {
  along,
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

/** A frame with more lamps than this tries them all on each batch. */
const MOST_LISTED = 4096;
const listed = reserve(4 * MOST_LISTED);
export let tileLampCount: i32 = 0;

// @inline
export function tileLamp(index: i32): LightRecord {
  return at<LightRecord>(lighting.lamps, lighting.lampCount > MOST_LISTED ? index : wordAt(listed, index));
}

/** The plane in view space on whose positive side the screen coordinate `row` is above that of `pixel`. */
function planeAt(row: i32, pixel: i32): v128 {
  const w = times(rowAsFloats(view.screenFromView, 3), splat(f32(pixel * SUBPIXELS)));
  return minus(rowAsFloats(view.screenFromView, row), w);
}

/** Tests each lamp's sphere against the four sides of the region at once, with a pixel to spare. */
export function listLamps(): void {
  tileLampCount = lighting.lampCount;
  if (tileLampCount === 0 || tileLampCount > MOST_LISTED) return;
  const a = planeAt(0, tileX - 1);
  const b = f32x4.neg(planeAt(0, tileX + TILE_SIZE));
  const c = planeAt(1, tileY + firstRow - 1);
  const d = f32x4.neg(planeAt(1, tileY + lastRow + 1));
  const x = eachX(a, b, c, d);
  const y = eachY(a, b, c, d);
  const z = eachZ(a, b, c, d);
  const scale = inverseLength(x, y, z);
  tileLampCount = 0;
  for (let index = 0; index < lighting.lampCount; index++) {
    const lamp = at<LightRecord>(lighting.lamps, index);
    const distance = times(plus(along(x, y, z, lamp.vector), eachW(a, b, c, d)), scale);
    setWord(listed, tileLampCount, index);
    tileLampCount += i32(!v128.any_true(f32x4.lt(times(distance, splat(lamp.inverseRange)), splat(-1.001))));
  }
}

/** How much of a lamp's light is left at the offsets `x`, `y` and `z` to it, which are `distance` long. */
// @inline
export function fadingOf(lamp: LightRecord, x: v128, y: v128, z: v128, distance: v128): v128 {
  const reach = times(distance, splat(lamp.inverseRange));
  let fading: v128;
  if (lamp.decay === f32(LINEAR_FALLOFF)) {
    fading = greater(splat(0), minus(splat(1), reach));
  } else {
    const spread = lamp.decay === 2 ? squared(distance) : power(distance, splat(lamp.decay));
    fading = over(squared(greater(splat(0), minus(splat(1), squared(squared(reach))))), greater(splat(0.01), spread));
  }
  if (lamp.coneScale === 0) return fading;
  const cosine = over(along(x, y, z, lamp.axis), distance);
  return times(fading, smoothed(times(minus(cosine, splat(lamp.coneEdge)), splat(lamp.coneScale))));
}
