import { checkBoolean, checkInstance, checkOptions, refuse } from "../check.ts";
import type { EffectFrame, EffectSnapshot } from "./pass-list.ts";

export interface EffectOptions {
  /** True by default. An effect that is not enabled costs nothing. */
  enabled?: boolean | undefined;
}

/** For each option: its default, and a check that returns the value to keep. */
export type OptionTable<Options> = {
  [Name in Exclude<keyof Options, "enabled">]-?: [
    initial: Options[Name],
    check: (name: string, value: Exclude<Options[Name], undefined>) => unknown,
  ];
};

/** A post effect. Each of its options is also a writable property, and applies from the next frame. */
export abstract class Effect {
  declare enabled: boolean;

  /** @internal Makes a checked property of each option. */
  constructor(
    owner: string,
    options: object,
    table: Record<string, [unknown, (name: string, value: never) => unknown]>,
  ) {
    const rows: typeof table = { ...table, enabled: [true, checkBoolean] };
    const given = checkOptions(owner, options as Record<string, unknown>, Object.keys(rows));
    for (const [name, [initial, check]] of Object.entries(rows)) {
      let value: unknown;
      const set = (wanted: unknown): void => {
        value = check(`${owner}'s ${name}`, (wanted === undefined ? initial : wanted) as never);
      };
      set(given[name]);
      Object.defineProperty(this, name, { get: () => value, set, enumerable: true });
    }
  }

  /** @internal The effect as it is now, for one frame; nothing if it would change nothing. */
  abstract snapshot(frame: EffectFrame): EffectSnapshot | undefined;
}

/** @internal */
export function checkEffects(effects: readonly Effect[]): readonly Effect[] {
  if (!Array.isArray(effects)) refuse("effects", "an array of effects from rastile/effects", effects);
  for (const effect of effects) checkInstance("Each of effects", effect, Effect, "an effect from rastile/effects");
  return effects;
}
