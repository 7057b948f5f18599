import { checkInteger } from "../check.ts";
import { ScanlineSettings } from "../generated/pass-records.ts";
import { FilterRoutine } from "../kernels/effects/constants.ts";
import { MAX_TARGET_SIZE } from "../kernels/raster/constants.ts";
import { Effect, type EffectOptions, type OptionTable } from "./effect.ts";
import { between, onePass } from "./filters.ts";
import type { EffectSnapshot } from "./pass-list.ts";

export interface ScanlinesOptions extends EffectOptions {
  /** How dark the lines are, from 0 to 1; 0.3 by default. */
  intensity?: number | undefined;
  /** Pixels from one line to the next; 3 by default. A line is half of them, rounded down. */
  spacing?: number | undefined;
}

/** Lays dark lines across the picture, as on a picture tube. */
export class Scanlines extends Effect {
  declare intensity: number;
  declare spacing: number;

  constructor(options: ScanlinesOptions = {}) {
    super("Scanlines", options, {
      intensity: [0.3, between(0, 1)],
      spacing: [3, (name, pixels) => checkInteger(name, pixels, 2, MAX_TARGET_SIZE)],
    } satisfies OptionTable<ScanlinesOptions>);
  }

  /** @internal */
  snapshot(): EffectSnapshot {
    const { intensity, spacing } = this;
    return onePass(FilterRoutine.Scanlines, (list) => list.record(ScanlineSettings, { intensity, spacing }));
  }
}
