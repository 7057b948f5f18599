import { checkOptions } from "../../core/check.ts";
import { RastileError } from "../../core/errors.ts";
import { type LoadContext, type SourceFile, unavailable } from "../../core/formats/format.ts";
import { decodeImage } from "../../core/formats/image/decode-image.ts";
import type { Budget } from "../../core/formats/limits.ts";
import type { Model } from "../../core/formats/model.ts";
import { droppedPlace, isFileList } from "./dropped-files.ts";
import { formatOf } from "./formats.ts";
import { checkCallback, LOAD_OPTION_NAMES, Load, type LoadHooks, type LoadOptions } from "./load.ts";
import type { ByteStream, Place, Platform } from "./platform.ts";
import { placeOf, type Source } from "./source.ts";

/** One file, or a model's file among those that it refers to, as they are dropped on a page or picked. */
export type ModelSource = Source | FileList | readonly File[];

type Resolved = Source | null | undefined;

export interface LoadModelOptions extends LoadOptions {
  /**
   * Is asked first for each file that the model refers to, by its path from the model's folder. What it returns is
   * read from anywhere, and the path is the model's word: check it. If it returns nothing, the usual search goes on.
   */
  resolve?: (path: string) => Resolved | Promise<Resolved>;
}

/** How long parsing keeps the thread before other tasks get a turn. */
const SLICE_MS = 12;
const MAX_WARNINGS = 1000;

export async function loadModelOn(
  platform: Platform,
  source: ModelSource,
  options: LoadModelOptions,
  hooks?: LoadHooks,
): Promise<Model> {
  checkOptions("loadModel", options, [...LOAD_OPTION_NAMES, "resolve"]);
  checkCallback("resolve", options.resolve);
  const load = new Load(options, hooks);
  const place = isFileList(source) ? droppedPlace([...source], platform) : placeOf(source, "The model", platform);
  return load.run(place.name, async () => {
    const file = await load.read(place);
    const format = formatOf(file);
    const readModel = await format.importReader();
    const context = new ModelContext({ platform, load, place, file, resolve: options.resolve });
    const model = await readModel(file, context);
    await context.checkpoint(file.bytes.length);
    model.format = format.name;
    model.warnings = [...context.warnings];
    return model;
  });
}

interface ModelSetting extends Pick<LoadModelOptions, "resolve"> {
  platform: Platform;
  load: Load;
  place: Place;
  file: SourceFile;
}

class ModelContext implements LoadContext {
  readonly budget: Budget;
  readonly warnings = new Set<string>();
  readonly #setting: ModelSetting;
  #parsedBytes = -1;
  #sliceStart = performance.now();

  constructor(setting: ModelSetting) {
    this.budget = setting.load.budget;
    this.#setting = setting;
  }

  warn(message: string): void {
    if (this.warnings.size < MAX_WARNINGS) this.warnings.add(message);
  }

  /** If none of the paths can be read, the error is that of the first, which is the one that the model gave. */
  async open(paths: readonly string[]): Promise<SourceFile> {
    const { load, file } = this.#setting;
    this.budget.files.spend(1, file.name);
    this.refer(paths);
    const failures: RastileError[] = [];
    for (const path of paths) {
      const name = /^data:/i.test(path) ? "A data URL" : path;
      const found = await load.read({ name, open: (signal) => this.#openPath(path, signal) }).catch(unavailable);
      if (!(found instanceof RastileError)) return found;
      failures.push(found);
    }
    throw failures[0];
  }

  refer(paths: readonly string[]): void {
    this.#setting.load.hooks.onReference?.(paths);
  }

  decodeImage(file: SourceFile): ReturnType<LoadContext["decodeImage"]> {
    const { platform, load } = this.#setting;
    load.throwIfEnded();
    return decodeImage(file, this.budget, (image) => load.reserve().then(() => platform.decodePixels(image)));
  }

  async checkpoint(parsedBytes: number): Promise<void> {
    const { platform, load, file } = this.#setting;
    // A parser counts in UTF-8, which may be longer than the file's UTF-16.
    parsedBytes = Math.min(parsedBytes, file.bytes.length);
    if (parsedBytes > this.#parsedBytes) {
      this.#parsedBytes = parsedBytes;
      load.report({ stage: "parse", file: file.name, loaded: parsedBytes, total: file.bytes.length });
    }
    if (performance.now() - this.#sliceStart > SLICE_MS) {
      await platform.nextTask();
      this.#sliceStart = performance.now();
    }
    await load.reserve();
  }

  async #openPath(path: string, signal: AbortSignal): Promise<ByteStream> {
    const { platform, place, resolve } = this.#setting;
    const source = /^data:/i.test(path) ? path : await resolve?.(path);
    if (source !== undefined && source !== null) return placeOf(source, path, platform).open(signal);
    if (place.openNeighbour) return place.openNeighbour(path, signal);
    throw new Error(
      resolve ? "resolve did not supply it" : "a model given as bytes has no folder; the resolve option can supply it",
    );
  }
}
