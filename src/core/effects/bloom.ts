import { GlowSettings } from "../generated/pass-records.ts";
import { FilterRoutine, GLOW_BYTES, GLOW_SCALE } from "../kernels/effects/constants.ts";
import { Effect, type EffectOptions, type OptionTable } from "./effect.ts";
import { between, filters } from "./filters.ts";
import type { EffectSnapshot, Image, PassList } from "./pass-list.ts";

export interface BloomOptions extends EffectOptions {
  /** How bright a pixel's brightest channel must be to glow at all, from 0 to 1 of its bytes' range; 0.7 by default. */
  threshold?: number | undefined;
  /** 1 by default, at which the glow has as much light as what glows. */
  intensity?: number | undefined;
  /** How far the glow reaches, as a share of the picture's height; 0.1 by default. */
  radius?: number | undefined;
}

/** A level's blur reaches about this many of its texels. */
const REACH_IN_TEXELS = 2;

/** What each level counts for, finest first. The last one fades in as the radius grows, so that no radius is a jump. */
function weighLevels(radiusPixels: number): number[] {
  const weights = [1];
  for (let reach = REACH_IN_TEXELS * GLOW_SCALE; reach < radiusPixels; reach *= 2) {
    weights.push(Math.min(radiusPixels / reach - 1, 1));
  }
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}

function levelFor(list: PassList, picture: Image, scale: number): Image {
  const [width, height] = [Math.ceil(picture.width / scale), Math.ceil(picture.height / scale)];
  return { address: list.allocate(width * height * GLOW_BYTES), width, height };
}

/** Makes what is bright glow. */
export class Bloom extends Effect {
  declare threshold: number;
  declare intensity: number;
  declare radius: number;

  constructor(options: BloomOptions = {}) {
    super("Bloom", options, {
      threshold: [0.7, between(0, 1)],
      intensity: [1, between(0, 100)],
      radius: [0.1, between(0, 1)],
    } satisfies OptionTable<BloomOptions>);
  }

  /** @internal */
  snapshot(): EffectSnapshot {
    const { threshold, intensity, radius } = this;
    const plan: EffectSnapshot["plan"] = (list, source, target) => {
      const add = (routine: FilterRoutine, from: Image, to: Image, fields: Partial<GlowSettings>, cost = 1): void =>
        list.add({ routine, source: from, target: to, settings: list.record(GlowSettings, fields).address, cost });
      const weights = weighLevels(radius * source.height).map((weight) => weight * intensity);
      const levels = weights.map((_, level) => levelFor(list, source, GLOW_SCALE << level));
      const [finest] = levels;
      const last = levels.length - 1;

      add(FilterRoutine.GatherGlow, source, finest, { threshold: threshold * threshold }, GLOW_SCALE * GLOW_SCALE);
      for (let level = 1; level <= last; level++)
        add(FilterRoutine.ShrinkGlow, levels[level - 1], levels[level], {}, 4);
      // A level is weighed when it is first mixed.
      const unweighed = (level: number): number => (level === last ? weights[last] : 1);
      for (let level = last; level > 0; level--) {
        const shares = { ofTarget: weights[level - 1], ofSource: unweighed(level) };
        add(FilterRoutine.SpreadGlow, levels[level], levels[level - 1], shares, 4);
      }
      const glow = { glow: finest.address, glowWidth: finest.width, glowHeight: finest.height, ofSource: unweighed(0) };
      add(FilterRoutine.AddGlow, source, target, glow);
    };
    return { module: filters, plan };
  }
}
