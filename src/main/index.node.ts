import { nodePlatform } from "./pool/node-platform.ts";
import { type ThreadSupport, type ThreadSupportOptions, threadSupportOn } from "./pool/thread-support.ts";
import { createRendererOn } from "./renderer/create.ts";
import type { RendererOptions } from "./renderer/options.ts";
import type { Renderer } from "./renderer/renderer.ts";

export type { Antialias } from "../core/effects/antialias.ts";
export * from "./api.ts";
export type { ThreadSupport, ThreadSupportOptions };

export function createRenderer(options: RendererOptions): Promise<Renderer> {
  return createRendererOn(nodePlatform, options);
}

export function threadSupport(options: ThreadSupportOptions = {}): Promise<ThreadSupport> {
  return threadSupportOn(nodePlatform, options);
}
