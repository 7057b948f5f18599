// What the built-in effects share.
import { checkNumber } from "../check.ts";
import { KERNELS_BASE64, MEMORY_FLAGS_AT } from "../generated/filters.ts";
import { importedModule, type LoadableModule } from "../jobs/loadable-module.ts";
import type { FilterRoutine } from "../kernels/effects/constants.ts";
import { type Color, packColor } from "../math/color.ts";
import type { RecordView } from "../memory/record-view.ts";
import type { EffectSnapshot, PassList, PassPlan } from "./pass-list.ts";

export const filters: LoadableModule = /* @__PURE__ */ importedModule("effects", () => ({
  KERNELS_BASE64,
  MEMORY_FLAGS_AT,
}));

/** An effect of one pass. */
export function onePass(
  routine: FilterRoutine,
  settingsIn: (list: PassList) => RecordView,
  jobs: Pick<PassPlan, "rowsTogether" | "cost"> = {},
): EffectSnapshot {
  return {
    module: filters,
    plan: (list, source, target) => list.add({ routine, source, target, settings: settingsIn(list).address, ...jobs }),
  };
}

export function between(least: number, most = Infinity): (name: string, value: number) => number {
  return (name, value) => checkNumber(name, value, least, most);
}

export function checkColor(name: string, color: Color): Color {
  packColor(name, color);
  return color;
}
