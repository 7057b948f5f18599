// A user's routine as a module that pools load.
import { RastileError } from "../errors.ts";
import { compileModule, onceFor } from "../jobs/embedded-module.ts";
import type { LoadableModule } from "../jobs/loadable-module.ts";
import type { ModuleSource } from "../jobs/module-directory.ts";
import { TooLarge } from "../shader/ir/instructions.ts";
import type { Routine } from "../shader/ir/nodes.ts";
import { compileRoutine } from "../shader/wasm/compile.ts";
import { memoryFlagsAt } from "../shader/wasm/encoding.ts";

export interface UserModule {
  module: LoadableModule;
  /** What each thread needs to run it. */
  invariantBytes: number;
  privateBytes: number;
}

/** Its records are numbers. */
export function userModuleOf(routine: Routine): UserModule {
  const { bytes, invariantBytes } = compileRoutine(routine, { recordBytes: 1, vectors: 2, isShared: true });
  const sources = new Map<boolean, Promise<ModuleSource>>();
  const load: LoadableModule = async ({ isShared, addModule }) =>
    addModule(await onceFor(sources, isShared, () => compileModule(bytes.slice(), memoryFlagsAt(bytes), isShared)));
  return { module: Object.assign(load, { isTransient: true }), invariantBytes, privateBytes: 2 * routine.privateBytes };
}

/** Runs `build`, and says whose shader it was that grew too large. */
function withinLimits<Result>(name: string, build: () => Result): Result {
  try {
    return build();
  } catch (error) {
    if (!(error instanceof TooLarge)) throw error;
    throw new RastileError("invalid-shader", `${name} is too large: ${error.message}`, { cause: error });
  }
}

const programs = new Map<string, WeakRef<object>>();
const collected = new FinalizationRegistry<string>((key) => programs.get(key)?.deref() ?? programs.delete(key));

/** The same sources are compiled once, for as long as anything has their program. */
export function sharedProgram<Result extends object>(
  name: string,
  sources: (string | null)[],
  build: () => Result,
): Result {
  const key = JSON.stringify(sources);
  const known = programs.get(key)?.deref();
  if (known) return known as Result;
  const program = withinLimits(name, build);
  programs.set(key, new WeakRef(program));
  collected.register(program, key);
  return program;
}

export function endlessLoop(name: string): RastileError {
  return new RastileError("invalid-shader", `${name} has a loop that ran for about a second, and was given up`);
}
