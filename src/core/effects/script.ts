// Users' effects, on the threads that run them.
import { EffectPass, ScriptSettings } from "../generated/pass-records.ts";
import type { InstantiateScript } from "../jobs/module-instances.ts";
import { MESSAGE_BYTES } from "../kernels/effects/constants.ts";
import { type EffectPixel, PixelCursor, type Unprojection } from "./pixel.ts";

/** It is called for each pixel, on any thread and in any order, so it must keep nothing between calls. */
export type EffectFunction<Parameters = Record<string, unknown>> = (pixel: EffectPixel, parameters: Parameters) => void;

/** @internal What a frame tells a script. */
export interface ScriptInput extends Unprojection {
  parameters: Record<string, unknown>;
}

/** A script is bundled apart, with its own copy of this file, so only a global reaches from there to here. */
const DEFINED = Symbol.for("rastile.effect");
const globals = globalThis as { [DEFINED]?: EffectFunction };

/**
 * Marks the function that a module gives a `CustomEffect`. Bundlers drop the exports of a module that they build as a
 * worker, and this call is how it is found all the same.
 *
 * @example
 * export default defineEffect<{ reach: number }>((pixel, { reach }) => {
 *   if (pixel.depthAt() > reach) pixel.red = pixel.green = pixel.blue = 0;
 * });
 */
export function defineEffect<Parameters = Record<string, unknown>>(
  effect: EffectFunction<Parameters>,
): EffectFunction<Parameters> {
  globals[DEFINED] = effect as EffectFunction;
  return effect;
}

/** A module runs only once in a thread, whichever pools ask for it. */
const effects = new Map<string, EffectFunction>();
/** One at a time, so that it is known which module called `defineEffect`. */
let lastImport: Promise<unknown> = Promise.resolve();

async function importEffect(url: string): Promise<EffectFunction> {
  globals[DEFINED] = undefined;
  const effect =
    effects.get(url) ?? (await import(/* @vite-ignore */ /* webpackIgnore: true */ url)).default ?? globals[DEFINED];
  if (typeof effect !== "function")
    throw new Error("it neither calls defineEffect nor has a function as its default export");
  effects.set(url, effect);
  return effect;
}

function countBands(buffer: ArrayBufferLike, address: number): number {
  const { height, rowsPerJob } = new EffectPass({ view: new DataView(buffer) }, address);
  return Math.ceil(height / rowsPerJob);
}

function runBand(effect: EffectFunction, buffer: ArrayBufferLike, address: number, band: number): void {
  const memory = { view: new DataView(buffer) };
  const pass = new EffectPass(memory, address);
  const settings = new ScriptSettings(memory, pass.settings);
  const messageLength = new Int32Array(buffer, settings.messageLength, 1);
  if (Atomics.load(messageLength, 0) > 0) return;
  // Each job has its own copy of the parameters, so that a script that writes to them draws alike on any threads.
  const json = new TextDecoder().decode(new Uint8Array(buffer, settings.input, settings.inputLength).slice());
  const input: ScriptInput = JSON.parse(json);
  const pixel = new PixelCursor(buffer, pass, settings, input);
  const end = Math.min((band + 1) * pass.rowsPerJob, pass.height);
  try {
    for (let y = band * pass.rowsPerJob; y < end; y++) runRow(effect, pixel, input.parameters, y);
  } catch (error) {
    const message = new TextEncoder().encode(`at pixel (${pixel.x}, ${pixel.y}): ${error}`).subarray(0, MESSAGE_BYTES);
    const isFirst = Atomics.compareExchange(messageLength, 0, 0, message.length) === 0;
    if (isFirst) new Uint8Array(buffer).set(message, settings.message);
  }
}

function runRow(effect: EffectFunction, pixel: PixelCursor, parameters: Record<string, unknown>, y: number): void {
  for (let x = 0, { width } = pixel; x < width; x++) {
    pixel.enter(x, y);
    effect(pixel, parameters);
    pixel.leave(x, y);
  }
}

/** @internal */
export async function loadScript(url: string): Promise<InstantiateScript> {
  const imported = lastImport.then(() => importEffect(url));
  lastImport = imported.catch(() => {});
  const effect = await imported;
  return (memory) => ({
    openStep: (pass) => countBands(memory.buffer, pass),
    runJob: (pass, _thread, _entry, band) => runBand(effect, memory.buffer, pass, band),
  });
}
