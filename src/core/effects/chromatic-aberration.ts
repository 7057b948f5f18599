import { FringeSettings } from "../generated/pass-records.ts";
import { FilterRoutine } from "../kernels/effects/constants.ts";
import { Effect, type EffectOptions, type OptionTable } from "./effect.ts";
import { between, onePass } from "./filters.ts";
import type { EffectSnapshot } from "./pass-list.ts";

export interface ChromaticAberrationOptions extends EffectOptions {
  /** How far red moves out and blue in, as a share of the distance from the centre, up to 0.05; 0.004 by default. */
  amount?: number | undefined;
}

/** Gives edges coloured fringes that widen away from the centre, as a cheap lens does. */
export class ChromaticAberration extends Effect {
  declare amount: number;

  constructor(options: ChromaticAberrationOptions = {}) {
    super("ChromaticAberration", options, {
      amount: [0.004, between(0, 0.05)],
    } satisfies OptionTable<ChromaticAberrationOptions>);
  }

  /** @internal */
  snapshot(): EffectSnapshot {
    const { amount } = this;
    return onePass(FilterRoutine.Fringe, (list) => list.record(FringeSettings, { amount }));
  }
}
