import { fileURLToPath } from "node:url";
import { loadTexture } from "../loaders/index.node.ts";
import { planRender, type RenderFileOptions } from "../node/render-options.ts";
import type { View } from "../node/views.ts";
import { Batch } from "./batch.ts";
import { type LoadingFlags, loadingOptions } from "./loading.ts";
import { formatFor, outputsFor, STANDARD_OUTPUT } from "./output-names.ts";
import { hideProgress, printError } from "./terminal.ts";

interface RenderFlags extends RenderFileOptions, LoadingFlags {
  environment?: string;
  views?: View[];
  output?: string;
  quiet?: boolean;
  force?: boolean;
}

/** `rastile render` */
export async function render(sources: string[], flags: RenderFlags): Promise<void> {
  const files = sources.map((source) => (/^file:/i.test(source) ? fileURLToPath(source) : source));
  const { output, quiet = false, force = false, allowRead, limit, ...options } = flags;
  options.format ??= formatFor(output, files.length);
  const outputs = outputsFor(files, output, options);
  const plan = planRender(options, outputs[0].isNumbered);
  const loadingFor = await loadingOptions({ allowRead, limit });
  if (output === STANDARD_OUTPUT && process.stdout.isTTY)
    throw new Error("A terminal cannot show a picture; redirect the output");
  const batch = new Batch({ modelCount: files.length, quiet, force });
  if (options.environment !== undefined) {
    plan.environment = await loadTexture(options.environment, { limits: limit });
    await batch.protect(options.environment);
  }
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
