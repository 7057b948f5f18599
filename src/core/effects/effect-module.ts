import { EmbeddedModule, type Unpack } from "../jobs/embedded-module.ts";
import type { ModuleSource, ScriptSource } from "../jobs/module-directory.ts";

/** Where modules are loaded to. */
export interface ModuleHost {
  isShared: boolean;
  unpack: Unpack;
  addModule(source: ModuleSource): number;
  addScript(source: ScriptSource): Promise<number>;
}

/**
 * What runs an effect's passes: kernels, or a user's script. It loads itself, so that a page bundles only the kinds
 * that it uses, and gives its number on the job board.
 */
export type EffectModule = (host: ModuleHost) => Promise<number>;

/** For one of the modules in `generated`. */
export function kernelModule(base64: string, memoryFlagsAt: number): EffectModule {
  const module = new EmbeddedModule(base64, memoryFlagsAt);
  return async (host) => host.addModule(await module.compile(host.isShared, host.unpack));
}
