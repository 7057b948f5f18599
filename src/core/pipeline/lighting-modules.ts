// The modules that light detailed materials. Each is downloaded when a frame first needs it.
import type { LightingRecord } from "../generated/records.ts";
import { importedModule, type LoadableModule } from "../jobs/loadable-module.ts";
import type { LightingModule } from "../kernels/scene/material-constants.ts";
import type { Heap } from "../memory/heap.ts";

/** A module that a frame's kernels call. The frame waits for it, and `link` is given its number. */
export interface ModuleLink {
  module: LoadableModule;
  link(number: number): void;
}

/** In the order of `LightingModule`. */
const MODULES: LoadableModule[] = [
  importedModule("lighting", () => import("../generated/lighting/classic.ts")),
  importedModule("physically based lighting", () => import("../generated/lighting/dielectric.ts")),
  importedModule("physically based lighting", () => import("../generated/lighting/pbr.ts")),
  importedModule("physical materials", () => import("../generated/lighting/physical.ts")),
];

export const LIGHTING_MODULES_BYTES: number = 4 * MODULES.length;

export function linkLightingModules(
  heap: Heap,
  lighting: LightingRecord,
  used: Iterable<LightingModule>,
): ModuleLink[] {
  return Array.from(used, (index) => ({
    module: MODULES[index],
    link: (number) => heap.view.setInt32(lighting.modules + 4 * index, number, true),
  }));
}
