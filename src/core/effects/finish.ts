import { MAX_TARGET_SIZE } from "../kernels/raster/constants.ts";
import type { Scene } from "../scene/scene.ts";
import { type Antialias, FXAA, RESOLVE } from "./antialias.ts";
import type { Effect } from "./effect.ts";
import type { Finish, Step } from "./pass-list.ts";

const SSAA_SAMPLES = 2;

/** The tiles cannot have no pixels. For a picture that has none, they get a few of their own, and this drops them. */
const DISCARD: Step = { plan() {} };

/** The steps of a frame of that size, with the settings that its effects have now. */
export function planFinish(
  scene: Scene,
  [width, height]: readonly [number, number],
  antialias: Antialias,
  effects: readonly Effect[],
): Finish {
  const isLinear = scene.colorSpace === "linear";
  if (width * height === 0) return { samples: 1, steps: [DISCARD], isLinear };
  const supersamples = antialias === "ssaa" && SSAA_SAMPLES * Math.max(width, height) <= MAX_TARGET_SIZE;
  const steps = effects.filter(({ enabled }) => enabled).map((effect) => effect.snapshot());
  if (antialias !== "none") steps.unshift(supersamples ? RESOLVE : FXAA);
  return { samples: supersamples ? SSAA_SAMPLES : 1, steps, isLinear };
}
