import { browserPlatform } from "./pool/browser-platform.ts";
import { createRendererOn } from "./renderer/create.ts";
import type { RendererOptions } from "./renderer/options.ts";
import type { Renderer } from "./renderer/renderer.ts";

export * from "./api.ts";

/**
 * Makes a renderer for a canvas, or for pictures of a given size.
 *
 * @example
 * const renderer = await createRenderer({ width: 640, height: 480 });
 * await renderer.render(scene, camera);
 * const { data } = renderer.readPixels();
 */
export function createRenderer(options: RendererOptions): Promise<Renderer> {
  return createRendererOn(browserPlatform, options);
}
