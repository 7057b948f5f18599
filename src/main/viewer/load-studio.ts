import { RastileError } from "../../core/errors.ts";
import { KernelPart } from "../../core/generated/kernel-parts.ts";
import { prefetchParts } from "../../core/scene/prefetch.ts";
import { browserPlatform } from "../loaders/browser/platform.ts";
import { type LoadProgress, loadModel, type Model, type ModelSource } from "../loaders/index.ts";
import type { Renderer } from "../renderer/renderer.ts";
import { runInSlices } from "../slices.ts";
import { cannotDraw } from "../studio/messages.ts";
import type { StudioOptions } from "../studio/options.ts";
import { Studio } from "../studio/studio.ts";

export interface StudioLoad {
  signal: AbortSignal;
  /** It starts its workers while the file is on its way. */
  renderer: Promise<Renderer>;
  /** Waits for the environment, so that the first picture has its light. */
  lighting(): Promise<void>;
  /** Whether the clip will play. */
  plays: boolean;
  /** For the bytes of the model's own file. */
  onRead(loaded: number, total: number | undefined): void;
  optionsFor(model: Model, path: string): StudioOptions;
}

export interface Loaded {
  studio: Studio;
  renderer: Renderer;
  /** The model's URL, or its file's name. */
  path: string;
}

/** Loads a model and sets it up. If that fails, the model is freed and the error names its file. */
export async function loadStudio(source: ModelSource, load: StudioLoad): Promise<Loaded> {
  const { signal } = load;
  let path = "";
  function onProgress({ stage, file, loaded, total }: LoadProgress): void {
    path ||= file;
    if (stage === "read" && file === path) load.onRead(loaded, total);
  }
  load.renderer.catch(() => {});
  prefetchParts(KernelPart.textures | KernelPart.detailed | KernelPart.shadows | KernelPart.tones);
  const model = await loadModel(source, { signal, onProgress });
  try {
    const renderer = await load.renderer;
    await load.lighting();
    signal.throwIfAborted();
    const setUp = Studio.setUp(model, load.optionsFor(model, path), { plays: load.plays });
    return { studio: await runInSlices(setUp, browserPlatform.nextTask, signal), renderer, path };
  } catch (cause) {
    model.dispose();
    throw signal.aborted ? abortedLoad(path) : cannotDraw(path, cause);
  }
}

export function abortedLoad(path: string): RastileError {
  return new RastileError("aborted", `The load of ${path} was aborted`);
}
