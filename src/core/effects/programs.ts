// Passes are run by programs: modules of kernels, and users' scripts. Each thread loads those that its pool has needed.
import { Pass } from "../generated/pass-records.ts";
import type { Host } from "../pipeline/kernels.ts";

/** It can be posted to a worker. */
export type ProgramSource = { module: WebAssembly.Module } | { url: string };

/** A program, as the calling thread knows it. */
export interface Program {
  id: number;
  source(host: Host): Promise<ProgramSource>;
  /** Loads it on the calling thread. Each kind brings its own, so that a page bundles only those that it uses. */
  load(memory: WebAssembly.Memory, host: Host): Promise<RunRows>;
  /** The error for frames that need it, if a thread could not load it. */
  loadFailure(cause: unknown): unknown;
}

/** Writes the rows from `top` up to `end` of the target of the pass at an address. */
export type RunRows = (pass: number, top: number, end: number) => void;

export async function loadModule(module: WebAssembly.Module, memory: WebAssembly.Memory): Promise<RunRows> {
  return (await WebAssembly.instantiate(module, { env: { memory } })).exports.runRows as RunRows;
}

/** One thread's programs. */
export class Programs {
  readonly #memory: WebAssembly.Memory;
  readonly #loaded = new Map<number, RunRows>();

  constructor(memory: WebAssembly.Memory) {
    this.#memory = memory;
  }

  async install(id: number, load: (memory: WebAssembly.Memory) => Promise<RunRows>): Promise<void> {
    this.#loaded.set(id, await load(this.#memory));
  }

  jobCountOf(address: number): number {
    const { height, rowsPerJob } = this.#passAt(address);
    return Math.ceil(height / rowsPerJob);
  }

  passAfter(address: number): number {
    return this.#passAt(address).next;
  }

  runJob(address: number, job: number): void {
    const { program, height, rowsPerJob } = this.#passAt(address);
    (this.#loaded.get(program) as RunRows)(address, job * rowsPerJob, Math.min((job + 1) * rowsPerJob, height));
  }

  #passAt(address: number): Pass {
    return new Pass({ view: new DataView(this.#memory.buffer) }, address);
  }
}
