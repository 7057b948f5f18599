// What a metallic-roughness surface reflects of the built-in environment. That is a formula and not an image: a dome
// that is brighter above its horizon, and rectangular softboxes. A rectangle blurred by a box is a trapezoid along each
// axis, so roughness only widens the edges, until the reflection fades into the diffuse light from the same direction.

import { at, nth } from "../../support/arrays";
import { squared } from "../../support/powers";
import {
  along,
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
import { SOFTBOX_COUNT } from "../material-constants";
import { Environment, Softbox } from "../records/lights";
import { BrdfInputs, dotNormal } from "./light-records";
import { Batch, spanCountOf } from "./span";

/** One for each span. */
@unmanaged
export class Reflection {
  /** The unit vector along the middle of the specular lobe. */
  x: v128;
  y: v128;
  z: v128;
  /** Of the environment within the lobe. */
  brightness: v128;
}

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

/** Sets the directions: the view vector mirrored about the normal. A rough lobe leans toward the normal. */
export function findReflections(batch: Batch, allInputs: BrdfInputs, reflections: Reflection): void {
  for (let index = 0, count = spanCountOf(batch); index < count; index++) {
    const inputs = nth(allInputs, index);
    const reflection = nth(reflections, index);
    const lean = squared(inputs.alpha);
    const twice = times(dotNormal(inputs, inputs.viewX, inputs.viewY, inputs.viewZ), splat(2));
    const x = mix(minus(times(inputs.normalX, twice), inputs.viewX), inputs.normalX, lean);
    const y = mix(minus(times(inputs.normalY, twice), inputs.viewY), inputs.normalY, lean);
    const z = mix(minus(times(inputs.normalZ, twice), inputs.viewZ), inputs.normalZ, lean);
    const scale = inverseLength(x, y, z);
    reflection.x = times(x, scale);
    reflection.y = times(y, scale);
    reflection.z = times(z, scale);
  }
}

/** Sets the brightness of reflections whose directions are set. */
export function sampleEnvironment(
  batch: Batch,
  environment: Environment,
  allInputs: BrdfInputs,
  reflections: Reflection,
): void {
  for (let index = 0, count = spanCountOf(batch); index < count; index++) {
    const alpha = nth(allInputs, index).alpha;
    const reflection = nth(reflections, index);
    const x = reflection.x;
    const y = reflection.y;
    const z = reflection.z;
    const blur = mulAdd(alpha, splat(BLUR_PER_ALPHA), splat(LEAST_BLUR));
    const sharpness = over(splat(0.5), blur);
    const height = along(x, y, z, environment.up);
    const side = mulAdd(smoothed(mulAdd(height, times(sharpness, splat(0.5)), splat(0.5))), splat(2), splat(-1));
    let sharp = mulAdd(side, splat(environment.horizonStep), times(height, splat(environment.slope)));
    let diffuse = times(height, splat(environment.horizonStep + (environment.slope * 2) / 3));
    const isSharp = v128.any_true(f32x4.lt(alpha, splat(DIFFUSE_ALPHA)));
    for (let number = 0; number < SOFTBOX_COUNT; number++) {
      const box = at<Softbox>(environment.softboxes, number);
      const ahead = greater(splat(0), along(x, y, z, box.toward));
      diffuse = mulAdd(ahead, splat(box.irradiance), diffuse);
      if (!isSharp) continue;
      const across = trapezoid(along(x, y, z, box.across), box.halfWidth, blur, sharpness);
      const up = trapezoid(along(x, y, z, box.up), box.halfHeight, blur, sharpness);
      sharp = mulAdd(times(times(across, up), saturated(times(ahead, splat(2)))), splat(box.radiance), sharp);
    }
    const sharpShare = minus(splat(1), smoothed(times(alpha, splat(1 / DIFFUSE_ALPHA))));
    reflection.brightness = plus(mix(diffuse, sharp, sharpShare), splat(environment.base));
  }
}
