import { browserPlatform } from "./pool/browser-platform.ts";
import { type ThreadSupport, type ThreadSupportOptions, threadSupportOn } from "./pool/thread-support.ts";
import { createRendererOn } from "./renderer/create.ts";
import type { RendererOptions } from "./renderer/options.ts";
import type { Renderer } from "./renderer/renderer.ts";

export type { Antialias } from "../core/effects/antialias.ts";
export * from "./api.ts";
export type { ThreadSupport, ThreadSupportOptions };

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

/**
 * Says whether renderers can use workers here, and if not, why and how to fix it. It starts one, to be sure.
 *
 * @example
 * const support = await threadSupport();
 * if (!support.available) console.log(support.reason, support.fix);
 */
export function threadSupport(options: ThreadSupportOptions = {}): Promise<ThreadSupport> {
  return threadSupportOn(browserPlatform, options);
}
