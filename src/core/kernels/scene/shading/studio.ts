// What a metallic-roughness surface mirrors of the studio. The studio is a formula and not an image: a dome that is
// brighter above its horizon, and rectangular softboxes. A rectangle blurred by a box is a trapezoid along each axis,
// so roughness only widens the edges, until the reflection fades into the diffuse light from the same direction.

import { after, at } from "../../support/arrays";
import { squared } from "../../support/powers";
import {
  along,
  dot3,
  greater,
  inverseLength,
  lesser,
  minus,
  mix,
  mulAdd,
  over,
  plus,
  saturated,
  smoothed,
  splat,
  times,
} from "../../support/simd";
import { lighting } from "../context";
import { SOFTBOX_COUNT } from "../material-constants";
import { Softbox } from "../records/lights";
import { firstFinish } from "./finish";
import { Batch } from "./quad";
import { firstSpot } from "./spots";

/** Half the width of the blur, as a sine: that of a perfect mirror, and what each unit of GGX's alpha adds. */
const LEAST_BLUR: f32 = 0.03;
const BLUR_PER_ALPHA: f32 = 1.6;
/** From this alpha on, the reflection is as blurred as diffuse light. */
const DIFFUSE_ALPHA: f32 = 0.6;

// @inline
function trapezoid(offset: v128, half: f32, blur: v128, sharpness: v128): v128 {
  const reach = minus(plus(splat(half), blur), f32x4.abs(offset));
  const top = times(lesser(splat(half), blur), splat(2));
  return times(smoothed(over(reach, top)), times(top, sharpness));
}

/** Points each finish's light where its pixel mirrors. A rough lobe leans toward the normal. */
export function aimMirrors(batch: Batch): void {
  for (let quad = batch.start, own = firstFinish; quad !== batch.end; quad = after(quad), own = after(own)) {
    const lean = squared(own.gloss);
    const twice = times(dot3(own.normalX, own.normalY, own.normalZ, own.eyeX, own.eyeY, own.eyeZ), splat(2));
    const x = mix(minus(times(own.normalX, twice), own.eyeX), own.normalX, lean);
    const y = mix(minus(times(own.normalY, twice), own.eyeY), own.normalY, lean);
    const z = mix(minus(times(own.normalZ, twice), own.eyeZ), own.normalZ, lean);
    const scale = inverseLength(x, y, z);
    own.lightX = times(x, scale);
    own.lightY = times(y, scale);
    own.lightZ = times(z, scale);
  }
}

/** Sets each spot's `strength` to the brightness that its pixel mirrors. The mirrors must be aimed. */
export function mirrorStudio(batch: Batch): void {
  const studio = lighting.studio;
  let spot = firstSpot;
  for (let quad = batch.start, own = firstFinish; quad !== batch.end; quad = after(quad), own = after(own)) {
    const x = own.lightX;
    const y = own.lightY;
    const z = own.lightZ;
    const blur = mulAdd(own.gloss, splat(BLUR_PER_ALPHA), splat(LEAST_BLUR));
    const sharpness = over(splat(0.5), blur);
    const height = along(x, y, z, studio.up);
    const side = mulAdd(smoothed(mulAdd(height, times(sharpness, splat(0.5)), splat(0.5))), splat(2), splat(-1));
    let sharp = mulAdd(side, splat(studio.horizonStep), times(height, splat(studio.slope)));
    let diffuse = times(height, splat(studio.horizonStep + (studio.slope * 2) / 3));
    const isSharp = v128.any_true(f32x4.lt(own.gloss, splat(DIFFUSE_ALPHA)));
    for (let index = 0; index < SOFTBOX_COUNT; index++) {
      const box = at<Softbox>(studio.softboxes, index);
      const ahead = greater(splat(0), along(x, y, z, box.toward));
      diffuse = mulAdd(ahead, splat(box.irradiance), diffuse);
      if (!isSharp) continue;
      const across = trapezoid(along(x, y, z, box.across), box.halfWidth, blur, sharpness);
      const up = trapezoid(along(x, y, z, box.up), box.halfHeight, blur, sharpness);
      sharp = mulAdd(times(times(across, up), saturated(times(ahead, splat(2)))), splat(box.radiance), sharp);
    }
    const sharpShare = minus(splat(1), smoothed(times(own.gloss, splat(1 / DIFFUSE_ALPHA))));
    spot.strength = plus(mix(diffuse, sharp, sharpShare), splat(studio.base));
    spot = after(spot);
  }
}
