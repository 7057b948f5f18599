import { compileModule, type EmbeddedModule, onceFor, type Unpack } from "./embedded-module.ts";
import { importCode } from "./import-code.ts";
import type { ModuleSource, ScriptSource } from "./module-directory.ts";

/** Where modules are loaded to. */
export interface ModuleHost {
  isShared: boolean;
  unpack: Unpack;
  addModule(source: ModuleSource): number;
  addScript(source: ScriptSource): Promise<number>;
}

/**
 * Code that only some frames need: kernels, or a user's script. It loads itself, so that a page downloads only what
 * it uses, and gives its number on the job board.
 */
export interface LoadableModule {
  (host: ModuleHost): Promise<number>;
  /** A program may make any number of these, so a pool drops those that it has not used for long. */
  isTransient?: boolean;
}

/**
 * For one of the modules in `generated`. `importFile` may run an `import()`, or give a file that is imported already.
 * It is compiled once for a memory that is shared, and once for one that is not.
 */
export function importedModule(
  subject: string,
  importFile: () => EmbeddedModule | Promise<EmbeddedModule>,
  workspaceBytes = 0,
): LoadableModule {
  const sources = new Map<boolean, Promise<ModuleSource>>();
  async function compile({ isShared, unpack }: ModuleHost): Promise<ModuleSource> {
    const { KERNELS_BASE64, MEMORY_FLAGS_AT } = await importCode(subject, importFile);
    return { ...(await compileModule(await unpack(KERNELS_BASE64), MEMORY_FLAGS_AT, isShared)), workspaceBytes };
  }
  return async (host) => host.addModule(await onceFor(sources, host.isShared, () => compile(host)));
}
