import { nodePlatform } from "./pool/node-platform.ts";
import { createRendererOn } from "./renderer/create.ts";
import type { RendererOptions } from "./renderer/options.ts";
import type { Renderer } from "./renderer/renderer.ts";

export * from "./api.ts";

export function createRenderer(options: RendererOptions): Promise<Renderer> {
  return createRendererOn(nodePlatform, options);
}
