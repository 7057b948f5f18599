import { realpath } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { RastileError } from "../../core/errors.ts";
import { encodeFrames } from "../node/animated-png.ts";
import { encodePNG } from "../node/encode-png.ts";
import { type NumberedFrame, renderFrames } from "../node/render-frames.ts";
import { planRender, type RenderFileOptions, type RenderPlan } from "../node/render-options.ts";
import { type LoadingFlags, loadingOptions } from "./loading.ts";
import { framePath, type Output, outputsFor, STANDARD_OUTPUT } from "./output-names.ts";
import { StagedFiles } from "./staged-files.ts";
import { hideProgress, print, printError, printWarning, showProgress } from "./terminal.ts";

interface RenderFlags extends RenderFileOptions, LoadingFlags {
  output?: string;
  quiet?: boolean;
}

/** The same for every way to spell a file's path. Letter case is left out, since the loader overlooks it. */
async function identityOf(path: string): Promise<string> {
  return (await realpath(path).catch(() => resolve(path))).toLowerCase();
}

/** Draws one model after another, and sees to it that no picture takes the place of a file that a model needs. */
class Batch {
  readonly staged = new StagedFiles();
  readonly #files: string[];
  readonly #isQuiet: boolean;
  readonly #inputs = new Set<string>();
  #done = 0;

  constructor(files: string[], isQuiet: boolean) {
    this.#files = files;
    this.#isQuiet = isQuiet;
  }

  /** Says whether it went well. */
  async draw(file: string, output: Output, plan: RenderPlan): Promise<boolean> {
    try {
      const frames = this.#frames(file, plan);
      if (output.isNumbered) {
        for await (const frame of frames) await this.#write(framePath(output, frame.index), await encodePNG(frame));
      } else await this.#write(output.path, await encodeFrames(frames, plan.fps));
      this.staged.commit();
      if (!this.#isQuiet && output.path !== STANDARD_OUTPUT) print(output.path);
      return true;
    } catch (error) {
      this.staged.discard();
      printError(error instanceof RastileError ? error : `${file}: ${(error as Error).message}`);
      return false;
    } finally {
      this.#done++;
    }
  }

  async *#frames(file: string, plan: RenderPlan): AsyncGenerator<NumberedFrame> {
    const read = new Set<string>();
    const loading = { ...plan.loading, onProgress: (progress: { file: string }) => read.add(progress.file) };
    const onWarning = (warning: string): unknown => this.#isQuiet || printWarning(file, warning);
    this.#showProgress(file, 0);
    for await (const frame of renderFrames(file, { ...plan, loading, onWarning })) {
      for (const name of read) this.#inputs.add(await identityOf(name === file ? file : resolve(dirname(file), name)));
      read.clear();
      this.#showProgress(file, (frame.index + 1) / frame.count);
      yield frame;
    }
  }

  #showProgress(file: string, share: number): void {
    const { length } = this.#files;
    if (!this.#isQuiet) showProgress((this.#done + share) / length, `${this.#done + 1}/${length} ${file}`);
  }

  async #write(path: string, png: Uint8Array): Promise<void> {
    if (path === STANDARD_OUTPUT) return void process.stdout.write(png);
    if (this.#inputs.has(await identityOf(path))) {
      throw new Error(`${path} is part of a model, and would be lost; choose another place with --output`);
    }
    await this.staged.add(path, png);
  }
}

/** `rastile render` */
export async function render(files: string[], flags: RenderFlags): Promise<void> {
  const { output, quiet = false, allowRead, limit, ...options } = flags;
  const plan = planRender(options);
  const loadingFor = await loadingOptions({ allowRead, limit });
  const outputs = outputsFor(files, output);
  if (output === STANDARD_OUTPUT && process.stdout.isTTY)
    throw new Error("A terminal cannot show a PNG; redirect the output");
  const batch = new Batch(files, quiet);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.once(signal, () => {
      batch.staged.discard();
      hideProgress();
      // With this handler gone, the signal ends the process as a shell expects it to.
      process.kill(process.pid, signal);
    });
  }
  let failures = 0;
  for (const [index, file] of files.entries()) {
    if (!(await batch.draw(file, outputs[index], { ...plan, loading: loadingFor(file) }))) failures++;
  }
  if (failures > 0 && files.length > 1) printError(`${failures} of ${files.length} models could not be drawn`);
}
