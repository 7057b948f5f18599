import type { Renderer } from "rastile";
import type { BindingParams, FolderApi } from "tweakpane";
import type { DemoContext } from "./demo.ts";

/** The most threads worth using. Without isolation there is no shared memory, and so no workers. */
export const CORES = crossOriginIsolated ? navigator.hardwareConcurrency : 1;

export const RASTER_MODES = ["main", "shared", "workers"] as const;

export interface Switch<Value> {
  /** Shows a value that was set elsewhere, without calling `onChange`. */
  show(value: Value): void;
}

/** A row of the panel: a checkbox for a boolean, a list if it has `options`, a slider if it has `min` and `max`. */
export function addSwitch<Value>(
  folder: FolderApi,
  label: string,
  value: Value,
  onChange: (value: Value) => unknown,
  parameters: BindingParams = {},
): Switch<Value> {
  const state = { value };
  let isShowing = false;
  const binding = folder.addBinding(state, "value", { label, ...parameters });
  binding.on("change", () => isShowing || onChange(state.value));
  const field = binding.element.querySelector("input, select");
  // Tweakpane neither ties its labels to its fields nor marks those that take numbers.
  field?.setAttribute("aria-label", label);
  if ("min" in parameters) field?.setAttribute("inputmode", "decimal");
  return {
    show(shown) {
      isShowing = true;
      state.value = shown;
      binding.refresh();
      isShowing = false;
    },
  };
}

export function choices<Value>(values: readonly Value[]): { options: { text: string; value: Value }[] } {
  return { options: values.map((value) => ({ text: String(value), value })) };
}

/** The switches that every demo has: workers, raster mode and the thread view. */
export function addRendererSwitches(folder: FolderApi, renderer: Renderer, { attempt }: DemoContext): void {
  const counts = Array.from({ length: crossOriginIsolated ? CORES + 1 : 1 }, (_, count) => count);
  const setWorkers = (count: number): Promise<void> =>
    attempt(() =>
      renderer.setWorkers(count).catch((error) => {
        workers.show(renderer.workers);
        throw error;
      }),
    );
  const workers = addSwitch(folder, "Workers", renderer.workers, setWorkers, choices(counts));
  addSwitch(folder, "Raster mode", renderer.raster, (mode) => (renderer.raster = mode), choices(RASTER_MODES));
  addSwitch(folder, "Tiles by thread", false, (isOn) => (renderer.debugView = isOn ? "threads" : "none"));
}
