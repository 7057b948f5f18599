import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { RastileError } from "../../core/errors.ts";
import { isUrl } from "../../core/formats/references.ts";
import type { LoadModelOptions } from "../loaders/index.ts";
import type { RenderPlan } from "../node/render-options.ts";
import { type PictureFile, renderPictures } from "../node/render-pictures.ts";
import { canonicalPath, ModelFiles } from "./model-files.ts";
import { type Output, picturePath, STANDARD_OUTPUT } from "./output-names.ts";
import { occupantOf, StagedFiles } from "./staged-files.ts";
import { nameOf, print, printError, printWarning, showProgress } from "./terminal.ts";

export interface BatchOptions {
  modelCount: number;
  quiet: boolean;
  /** Lets a name that the command chose replace a file that rastile did not write. */
  force: boolean;
}

interface Picture {
  /** The model's, for messages. */
  name: string;
  output: Output;
  staged: StagedFiles;
}

/** Draws one model after another, and loses no file to a picture. */
export class Batch {
  failures = 0;
  readonly #options: BatchOptions;
  readonly #modelFiles = new ModelFiles();
  /** Those that are not in their places yet. */
  readonly #pending = new Set<Picture>();
  /** The canonical paths of the pictures that are. */
  readonly #written = new Set<string>();
  #done = 0;

  constructor(options: BatchOptions) {
    this.#options = options;
  }

  /** For a file that all the pictures need. */
  protect(file: string): Promise<void> {
    return this.#modelFiles.add(/^file:/i.test(file) ? fileURLToPath(file) : file, [], true);
  }

  async draw(file: string, output: Output, plan: RenderPlan): Promise<void> {
    const staged = new StagedFiles();
    const picture = { name: nameOf(file), output, staged };
    this.#pending.add(picture);
    await this.#attempt(picture, async () => {
      let index = 0;
      for await (const bytes of this.#render(file, plan)) {
        if (output.path === STANDARD_OUTPUT) process.stdout.write(bytes);
        else await staged.add(picturePath(output, index++), bytes);
      }
      // The file that it would replace may turn out to be the texture of a later model.
      if (!staged.replacesAny) await this.#commit(picture);
    });
    this.#done++;
  }

  /** Once all the models have been read, the pictures that had to wait take their places. */
  async finish(): Promise<void> {
    for (const picture of this.#pending) await this.#attempt(picture, () => this.#commit(picture));
  }

  discard(): void {
    for (const { staged } of this.#pending) staged.discard();
  }

  async #attempt(picture: Picture, step: () => Promise<void>): Promise<void> {
    try {
      await step();
    } catch (error) {
      picture.staged.discard();
      this.#pending.delete(picture);
      this.failures++;
      printError(error instanceof RastileError ? error : `${picture.name}: ${(error as Error).message}`);
    }
  }

  async #commit(picture: Picture): Promise<void> {
    const { staged, output } = picture;
    const { paths } = staged;
    for (const path of paths) await this.#modelFiles.checkNotAmong(path);
    if (!output.isNamedByUser) for (const path of paths) await this.#checkReplaceable(path);
    staged.commit();
    this.#pending.delete(picture);
    for (const path of paths) this.#written.add(await canonicalPath(path));
    if (this.#options.quiet || output.path === STANDARD_OUTPUT) return;
    for (const path of output.labels ? paths : [output.path]) print(path);
  }

  async #checkReplaceable(path: string): Promise<void> {
    if ((await occupantOf(path)) !== "other") return;
    if (!this.#options.force) {
      throw new Error(`${path} is there already, and rastile did not write it; use --output, or --force to replace it`);
    }
    const model = await this.#modelFiles.unreadModelAround(path);
    if (model) throw new Error(`${path} is kept, since it may be part of ${model}, which could not be read`);
  }

  async *#render(file: string, plan: RenderPlan): AsyncGenerator<PictureFile> {
    const references = new Map<string, readonly string[]>();
    const onReference = (places: readonly string[]): unknown => references.set(places.join("\0"), places);
    let hasLoaded = false;
    const onLoad = (): unknown => (hasLoaded = true);
    const onWarning = (warning: string): unknown => this.#options.quiet || printWarning(file, warning);
    const loading: LoadModelOptions = {
      ...plan.loading,
      // What is read need not be the first place that exists, which may be out of the model's reach.
      onProgress: (progress) => progress.file === file || onReference([progress.file]),
      resolve: (path) => this.#checkNotWritten(file, path).then(() => plan.loading.resolve?.(path)),
    };
    const onFrame = (share: number): void => this.#showProgress(file, share);
    onFrame(0);
    try {
      yield* renderPictures(file, { ...plan, loading, onWarning }, { onReference, onLoad, onFrame });
    } finally {
      await this.#modelFiles.add(file, references.values(), hasLoaded);
    }
  }

  /** An earlier model's picture must not pass for a texture that this one lacks. */
  async #checkNotWritten(file: string, reference: string): Promise<void> {
    if (isUrl(file) || !this.#written.has(await canonicalPath(resolve(dirname(file), reference)))) return;
    throw new Error("there was no such file before this command wrote a picture there");
  }

  #showProgress(file: string, share: number): void {
    const { modelCount, quiet } = this.#options;
    if (!quiet) showProgress((this.#done + share) / modelCount, `${this.#done + 1}/${modelCount} ${nameOf(file)}`);
  }
}
