import { checkOptions } from "../../core/check.ts";
import { RastileError } from "../../core/errors.ts";
import { type LoadContext, type LongDecode, type SourceFile, unavailable } from "../../core/formats/format.ts";
import { decodeImage } from "../../core/formats/image/decode-image.ts";
import type { Budget } from "../../core/formats/limits.ts";
import type { Model } from "../../core/formats/model.ts";
import { displayName } from "../../core/formats/references.ts";
import type { FoundModel } from "./archives.ts";
import { droppedLocation, isFileList } from "./dropped-files.ts";
import { formatOf, hasZipExtension, isZip } from "./formats.ts";
import type { ByteStream, FileLocation, Platform } from "./io/platform.ts";
import { checkCallback, LOAD_OPTION_NAMES, Load, type LoadHooks, type LoadOptions } from "./load.ts";
import { isKind, locationOf, type Source } from "./source.ts";

/** One file, or a model's file among those that it refers to, as they are dropped on a page or picked. */
export type ModelSource = Source | FileList | readonly File[];

type Resolved = Source | null | undefined;

export interface LoadModelOptions extends LoadOptions {
  /**
   * Is asked first for each file that the model refers to, by its path from the model's folder. What it returns is
   * read from anywhere, and the path comes from the file: check it. If it returns nothing, the usual search goes on.
   */
  resolve?: ((path: string) => Resolved | Promise<Resolved>) | undefined;
}

const MAX_WARNINGS = 1000;
/** What a text decoder puts in location of bytes that are not UTF-8. */
const UNDECODED = String.fromCharCode(0xfffd);

export async function loadModelOn(
  platform: Platform,
  source: ModelSource,
  options: LoadModelOptions,
  hooks?: LoadHooks,
): Promise<Model> {
  checkOptions("loadModel", options, [...LOAD_OPTION_NAMES, "resolve"]);
  checkCallback("resolve", options.resolve);
  const load = new Load(options, hooks);
  const given = locateModel(source, options, platform);
  return load.run(given.name, async () => {
    const { location, file } = await readModelFile(given, load, platform);
    const format = formatOf(file);
    const readModel = await format.importReader();
    const context = new ModelContext({ platform, load, location, file, resolve: options.resolve });
    if (location.warning) context.warn(location.warning);
    const model = await readModel(file, context);
    await context.checkpoint(file.bytes.length);
    model.format = format.name;
    model.warnings = [...context.warnings];
    return model;
  });
}

async function readModelFile(location: FileLocation, load: Load, platform: Platform): Promise<FoundModel> {
  const file = await load.read(location);
  const isArchive = hasZipExtension(file.name) || (isZip(file.bytes) && !/\.3mf$/i.test(file.name));
  if (!isArchive) return { location, file };
  return (await import("./archives.ts")).findInArchive({ location, file }, load, platform);
}

/** A lone `File` most likely comes from a page's user, whose messages should not speak of `resolve`. */
export function locateModel(source: ModelSource, { resolve }: LoadModelOptions, platform: Platform): FileLocation {
  if (isFileList(source)) return droppedLocation(source, platform);
  return isKind(source, "File") && !resolve
    ? droppedLocation([source], platform)
    : locationOf(source, "The model", platform);
}

interface ContextInputs extends FoundModel, Pick<LoadModelOptions, "resolve"> {
  platform: Platform;
  load: Load;
}

class ModelContext implements LoadContext {
  readonly budget: Budget;
  readonly modelFileName: string | undefined;
  readonly warnings = new Set<string>();
  readonly #inputs: ContextInputs;
  #imageTurn = Promise.resolve();
  #parsedBytes = -1;

  constructor(inputs: ContextInputs) {
    this.budget = inputs.load.budget;
    this.modelFileName = inputs.location.fileName;
    this.#inputs = inputs;
  }

  warn(message: string): void {
    if (this.warnings.size < MAX_WARNINGS) this.warnings.add(message);
  }

  /** If none of the paths can be read, the error is that of the first, which is the one that the model gave. */
  async open(paths: readonly string[]): Promise<SourceFile> {
    const { load, file } = this.#inputs;
    this.budget.files.spend(1, file.name);
    this.refer(paths);
    const failures: RastileError[] = [];
    for (const path of paths) {
      const name = displayName(path);
      const found = await load.read({ name, open: (signal) => this.#openPath(path, signal) }).catch(unavailable);
      if (!(found instanceof RastileError)) return found;
      failures.push(found);
    }
    const [{ code, message, cause }] = failures;
    // The bytes do not say which of Windows's code pages they are in, and a guess could open the wrong file.
    const hint = ". Its name is not written in UTF-8: save the file that names it as UTF-8";
    throw paths[0].includes(UNDECODED) ? new RastileError(code, message + hint, { cause }) : failures[0];
  }

  refer(paths: readonly string[]): void {
    const { location, load } = this.#inputs;
    if (!location.isArchived) load.hooks.onReference?.(paths);
  }

  decodeImage(file: SourceFile): ReturnType<LoadContext["decodeImage"]> {
    const { platform, load } = this.#inputs;
    load.throwIfEnded();
    // Each image is decoded in a task of its own, so that an abort is heard between two.
    const reserve = async (): Promise<void> => {
      this.#imageTurn = this.#imageTurn.then(platform.nextTask);
      await this.#imageTurn;
      await load.reserve();
    };
    const { budget } = this;
    return decodeImage(file, { budget, reserve, offload: (decode) => this.offload(decode) }, platform.decodePixels);
  }

  offload<Result>(decode: LongDecode): Promise<Result | undefined> {
    return this.#inputs.load.offload(this.#inputs.platform, decode);
  }

  async checkpoint(parsedBytes: number): Promise<void> {
    const { platform, load, file } = this.#inputs;
    // A parser counts in UTF-8, which may be longer than the file's UTF-16.
    parsedBytes = Math.min(parsedBytes, file.bytes.length);
    if (parsedBytes > this.#parsedBytes) {
      this.#parsedBytes = parsedBytes;
      load.report({ stage: "parse", file: file.name, loaded: parsedBytes, total: file.bytes.length });
    }
    await load.pause(platform.nextTask);
  }

  async #openPath(path: string, signal: AbortSignal): Promise<ByteStream> {
    const { platform, location, resolve } = this.#inputs;
    // What an archive holds is meant, whatever file of that name `resolve` knows.
    const archived = location.isArchived && (await location.openReference?.(path, signal).catch(() => undefined));
    if (archived) return archived;
    const source = /^data:/i.test(path) ? path : await resolve?.(path);
    if (source !== undefined && source !== null) return locationOf(source, path, platform).open(signal);
    if (location.openReference) return location.openReference(path, signal);
    throw new Error(
      resolve ? "resolve did not supply it" : "a model given as bytes has no folder; the resolve option can supply it",
    );
  }
}
