import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { RastileError } from "../../core/errors.ts";
import { encodeFrames } from "../node/animated-png.ts";
import { encodePNG } from "../node/encode-png.ts";
import { type NumberedFrame, renderFrames } from "../node/render-frames.ts";
import { planRender, type RenderFileOptions, type RenderPlan } from "../node/render-options.ts";
import { Inputs } from "./inputs.ts";
import { type LoadingFlags, loadingOptions } from "./loading.ts";
import { framePath, type Output, outputsFor, STANDARD_OUTPUT } from "./output-names.ts";
import { StagedFiles } from "./staged-files.ts";
import { hideProgress, print, printError, printWarning, showProgress } from "./terminal.ts";

interface RenderFlags extends RenderFileOptions, LoadingFlags {
  output?: string;
  quiet?: boolean;
}

interface Picture {
  file: string;
  output: Output;
  staged: StagedFiles;
}

/** Draws one model after another, and sees to it that no picture takes the place of a file that a model needs. */
class Batch {
  failures = 0;
  readonly #files: string[];
  readonly #isQuiet: boolean;
  readonly #inputs: Inputs;
  /** Those that are not in their places yet. */
  readonly #pending = new Set<Picture>();
  #done = 0;

  constructor(files: string[], inputs: Inputs, isQuiet: boolean) {
    this.#files = files;
    this.#inputs = inputs;
    this.#isQuiet = isQuiet;
  }

  async draw(file: string, output: Output, plan: RenderPlan): Promise<void> {
    const staged = new StagedFiles();
    const picture = { file, output, staged };
    this.#pending.add(picture);
    await this.#attempt(picture, async () => {
      const frames = this.#frames(file, plan);
      if (output.isNumbered) {
        for await (const frame of frames) await staged.add(framePath(output, frame.index), await encodePNG(frame));
      } else {
        const png = await encodeFrames(frames, plan.fps);
        if (output.path === STANDARD_OUTPUT) process.stdout.write(png);
        else await staged.add(output.path, png);
      }
      // The file that it would replace may turn out to be the texture of a later model.
      const mustWait = staged.replaced.length > 0 && (await this.#inputs.isWithinReach(output.path));
      if (!mustWait) await this.#commit(picture);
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
      printError(error instanceof RastileError ? error : `${picture.file}: ${(error as Error).message}`);
    }
  }

  async #commit(picture: Picture): Promise<void> {
    const { staged, output } = picture;
    await this.#inputs.checkNoneOf(staged.replaced);
    staged.commit();
    this.#pending.delete(picture);
    if (!this.#isQuiet && output.path !== STANDARD_OUTPUT) print(output.path);
  }

  async *#frames(file: string, plan: RenderPlan): AsyncGenerator<NumberedFrame> {
    const read = new Set<string>();
    const loading = { ...plan.loading, onProgress: (progress: { file: string }) => read.add(progress.file) };
    const onWarning = (warning: string): unknown => this.#isQuiet || printWarning(file, warning);
    this.#showProgress(file, 0);
    try {
      for await (const frame of renderFrames(file, { ...plan, loading, onWarning })) {
        this.#showProgress(file, (frame.index + 1) / frame.count);
        yield frame;
      }
    } finally {
      await this.#inputs.add(file, read);
    }
  }

  #showProgress(file: string, share: number): void {
    const { length } = this.#files;
    if (!this.#isQuiet) showProgress((this.#done + share) / length, `${this.#done + 1}/${length} ${file}`);
  }
}

/** `rastile render` */
export async function render(sources: string[], flags: RenderFlags): Promise<void> {
  const files = sources.map((source) => (/^file:/i.test(source) ? fileURLToPath(source) : source));
  const { output, quiet = false, allowRead, limit, ...options } = flags;
  const plan = planRender(options);
  const loadingFor = await loadingOptions({ allowRead, limit });
  const outputs = outputsFor(files, output);
  if (output === STANDARD_OUTPUT && process.stdout.isTTY)
    throw new Error("A terminal cannot show a PNG; redirect the output");
  const inputs = new Inputs(files.map((file) => dirname(file)).concat(allowRead ?? []));
  const batch = new Batch(files, inputs, quiet);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.once(signal, () => {
      batch.discard();
      hideProgress();
      // With this handler gone, the signal ends the process as a shell expects it to.
      process.kill(process.pid, signal);
    });
  }
  for (const [index, file] of files.entries()) {
    await batch.draw(file, outputs[index], { ...plan, loading: loadingFor(file) });
  }
  await batch.finish();
  const { failures } = batch;
  if (failures > 0 && files.length > 1) printError(`${failures} of ${files.length} models could not be drawn`);
}
