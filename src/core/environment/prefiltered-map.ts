// An environment's light, convolved with GGX for a few roughnesses. The roughest is also its diffuse light: with the view
// along the normal, the lobe of roughness 1 is the cosine.
import {
  COARSEST_STEPS,
  FilterStep,
  Lobe,
  MAP_VERTEX_BYTES,
  Projection,
  ZENITH_FACTOR,
} from "../kernels/environment/constants.ts";
import type { Convolution } from "./filtering.ts";
import type { Recipe } from "./recipe.ts";

/** How many levels hold a roughness and the next, in a map whose sharpest has that many steps from zenith to horizon. */
export const levelCountOf = (steps: number): number => 32 - Math.clz32(steps / COARSEST_STEPS);

function ggx(roughness: number): Convolution {
  const alpha = roughness * roughness;
  // The lobe falls to half at about 1.3 alpha from its axis. A wide one is cut off at the horizon, which takes small
  // clusters far from the axis.
  const halfWidth = Math.min(1.3 * alpha, 0.2);
  return { lobe: Lobe.Ggx, width: alpha, finest: halfWidth / 2, reach: -halfWidth, reachPerSize: 2.5 + 30 * alpha };
}

/** Roughness r is at level count * r (2 - r). With 256 steps, those are the levels of three.js's PMREM. */
export function prefilteredMap(steps: number): Recipe {
  const count = levelCountOf(steps);
  return {
    name: `a map of ${steps} steps`,
    bytes: MAP_VERTEX_BYTES * (ZENITH_FACTOR * steps * steps + 2 * steps * (steps + 1) + 1),
    plan(filtering, source, { address: map }) {
      const picture = filtering.resampled(source, 2 * steps);
      const tree = filtering.tree(picture);
      const levels = [picture];
      for (let level = 1; level <= count; level++) {
        const side = 2 * Math.max(steps >> level, COARSEST_STEPS) + 1;
        levels.push(filtering.panorama(side, side, Projection.Octahedral));
        filtering.convolve(tree, ggx(1 - Math.sqrt(1 - level / count)), levels[level]);
        const [sharper, rougher] = levels.slice(-2).map(({ address }) => address);
        filtering.add(FilterStep.Pack, { source: sharper, rougher, steps: steps >> (level - 1), map });
      }
    },
  };
}
