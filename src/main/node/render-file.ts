import type { Source } from "../loaders/index.ts";
import { encodeFrames } from "./animated-png.ts";
import { renderFrames } from "./render-frames.ts";
import { planRender, type RenderFileOptions } from "./render-options.ts";

/**
 * Draws a model as `rastile render` does, and gives the bytes of a PNG file. Any number of calls may run at once:
 * they share the workers, and wait their turn for memory.
 *
 * @example
 * await writeFile("chair.png", await renderFile("chair.glb", { size: 512, background: "transparent" }));
 */
export async function renderFile(source: Source, options: RenderFileOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
  const plan = planRender(options);
  return encodeFrames(renderFrames(source, plan), plan.fps);
}
