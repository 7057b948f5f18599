import { newId } from "../memory/tracked-array.ts";
import { Kernels } from "../pipeline/kernels.ts";
import { loadModule, type Program } from "./programs.ts";

/** The program of one of the modules in `generated`. */
export function kernelProgram(base64: string, memoryFlagsAt: number): Program {
  const kernels = new Kernels(base64, memoryFlagsAt);
  return {
    id: newId(),
    source: async (host) => ({ module: await kernels.compile(host) }),
    load: async (memory, host) => loadModule(await kernels.compile(host), memory),
    loadFailure: (cause) => cause,
  };
}
