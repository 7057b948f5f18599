import { planRender, type RenderFileOptions } from "./render-options.ts";
import { type RenderSource, renderPictures } from "./render-pictures.ts";
import type { View } from "./views.ts";

/**
 * Draws a model as `rastile render` does, and gives the bytes of a PNG, JPEG or WebP file, or with `views` a list of
 * them. Any number of calls may run at once: they share the workers, and wait their turn for memory.
 *
 * @example
 * await writeFile("chair.png", await renderFile("chair.glb", { size: 512, background: "transparent" }));
 * const [front, side] = await renderFile("chair.glb", { format: "webp", views: ["front", "right"] });
 */
export function renderFile(
  source: RenderSource,
  options: RenderFileOptions & { views: readonly View[] },
): Promise<Uint8Array<ArrayBuffer>[]>;
export function renderFile(source: RenderSource, options?: RenderFileOptions): Promise<Uint8Array<ArrayBuffer>>;
export async function renderFile(
  source: RenderSource,
  options: RenderFileOptions & { views?: readonly View[] } = {},
): Promise<Uint8Array<ArrayBuffer> | Uint8Array<ArrayBuffer>[]> {
  const files: Uint8Array<ArrayBuffer>[] = [];
  for await (const bytes of renderPictures(source, planRender(options))) files.push(bytes);
  return options.views ? files : files[0];
}
