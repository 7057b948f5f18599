import { checkChoice } from "../check.ts";
import { FxaaSettings } from "../generated/pass-records.ts";
import { importedModule, type LoadableModule } from "../jobs/loadable-module.ts";
import { AntialiasRoutine, LUMA_MARGIN } from "../kernels/effects/constants.ts";
import { SAMPLE_WORKSPACE_BYTES, WORKSPACE_BYTES } from "../kernels/support/constants.ts";
import type { EffectSnapshot } from "./pass-list.ts";

export type Antialias = "none" | "fxaa" | "msaa" | "ssaa";

const module = /* @__PURE__ */ importedModule("antialiasing", () => import("../generated/antialias.ts"));

/** @internal The scene's kernels with four samples in a pixel, for the steps from `Stage.BinOccluders` on. */
export const MULTISAMPLED_KERNELS: LoadableModule = /* @__PURE__ */ importedModule(
  "multisampling",
  () => import("../generated/multisampled.ts"),
  WORKSPACE_BYTES + SAMPLE_WORKSPACE_BYTES,
);

/** @internal */
export function checkAntialias(mode: Antialias): Antialias {
  return checkChoice("antialias", mode, ["none", "fxaa", "msaa", "ssaa"]);
}

/** @internal From a picture of twice the size to that part of the target. */
export function resolveTo({ left, top, height }: { left: number; top: number; height: number }): EffectSnapshot {
  return {
    module,
    plan(list, source, { address, width }) {
      const target = { address: address + 4 * (top * width + left), width, height };
      list.add({ routine: AntialiasRoutine.Resolve, source, target });
    },
  };
}

/** @internal */
export const FXAA: EffectSnapshot = {
  module,
  plan(list, source, target) {
    const luma = list.allocate((target.width + 2 * LUMA_MARGIN) * target.height);
    const settings = list.record(FxaaSettings, { luma }).address;
    list.add({ routine: AntialiasRoutine.MeasureLuma, source, target, settings });
    list.add({ routine: AntialiasRoutine.SmoothEdges, source, target, settings });
  },
};
