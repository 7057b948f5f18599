import { VignetteSettings } from "../generated/pass-records.ts";
import { FilterRoutine } from "../kernels/effects/constants.ts";
import { alphaOf, type Color, packColor } from "../math/color.ts";
import { Effect, type EffectOptions, type OptionTable } from "./effect.ts";
import { between, checkColor, onePass } from "./filters.ts";
import type { EffectSnapshot } from "./pass-list.ts";

export interface VignetteOptions extends EffectOptions {
  /** How much of the colour the corners take, from 0 to 1; 0.5 by default. */
  intensity?: number | undefined;
  /** Where it sets in, from the centre (0) to the corners (1); 0.4 by default. */
  radius?: number | undefined;
  /** Black by default. */
  color?: Color | undefined;
}

/** Fades the picture toward its corners. */
export class Vignette extends Effect {
  declare intensity: number;
  declare radius: number;
  declare color: Color;

  constructor(options: VignetteOptions = {}) {
    super("Vignette", options, {
      intensity: [0.5, between(0, 1)],
      radius: [0.4, between(0, 1)],
      color: [0x000000, checkColor],
    } satisfies OptionTable<VignetteOptions>);
  }

  /** @internal */
  snapshot(): EffectSnapshot {
    const intensity = this.intensity * alphaOf("Vignette's color", this.color);
    const fields = { intensity, radius: this.radius, pixel: packColor("Vignette's color", this.color) };
    return onePass(FilterRoutine.Vignette, (list) => list.record(VignetteSettings, fields));
  }
}
