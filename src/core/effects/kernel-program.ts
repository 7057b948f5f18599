import { newId } from "../memory/tracked-array.ts";
import { Kernels } from "../pipeline/kernels.ts";
import { loadModule, type Program } from "./programs.ts";

/** The program of one of the modules in `generated`. */
export function kernelProgram(base64: string, memoryFlagsAt: number): Program {
  const kernels = new Kernels(base64, memoryFlagsAt);
  return {
    id: newId(),
    source: async (isShared) => ({ module: await kernels.compile(isShared) }),
    load: async (memory, isShared) => loadModule(await kernels.compile(isShared), memory),
    loadFailure: (cause) => cause,
  };
}
