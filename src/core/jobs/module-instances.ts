// A worker that sleeps in `Atomics.wait` gets no messages. So modules are listed in shared memory, with their bytes in
// the heap, and each thread compiles one when it first needs it.
import type { StepExports } from "./step.ts";

/** A module's number is its row in the directory, under a count of the modules that have had that row. */
export const DIRECTORY_ROWS = 1 << 14;

/** The words of each row. Row 0 is no module's: its first word counts the modules that were dropped. */
export enum Listing {
  Number,
  Address,
  ByteLength,
  /** The caller's. The other threads' follow. */
  Workspace,
  WorkspaceBytes,
}
export const LISTING_WORDS = 5;
export const DROP_COUNT = 0;

export const rowOf = (module: number): number => module & (DIRECTORY_ROWS - 1);

/** Makes one thread's instance of a module that is written in JavaScript. */
export type InstantiateScript = (memory: WebAssembly.Memory) => StepExports;

interface Instance {
  number: number;
  exports: StepExports;
  /** In the order in which it exports them. */
  functions: ((record: number) => number)[];
}

/** One thread's instances. */
export class ModuleInstances {
  readonly #memory: WebAssembly.Memory;
  readonly #thread: number;
  readonly #directory: Int32Array;
  readonly #compiled: Map<number, WebAssembly.Module>;
  /** By row. */
  readonly #instances: (Instance | undefined)[] = [];
  #dropCount = 0;

  /** What a module imports as `modules.call`: it runs the `entry`th function that another module exports. */
  readonly #call = (module: number, entry: number, record: number): number =>
    this.#instanceOf(module).functions[entry](record);

  constructor(
    memory: WebAssembly.Memory,
    thread: number,
    directory: Int32Array,
    compiled: Map<number, WebAssembly.Module>,
  ) {
    this.#memory = memory;
    this.#thread = thread;
    this.#directory = directory;
    this.#compiled = compiled;
  }

  /** How many this thread holds. */
  get size(): number {
    return this.#instances.filter(Boolean).length;
  }

  exportsOf(module: number): StepExports {
    return this.#instanceOf(module).exports;
  }

  addScript(number: number, instantiate: InstantiateScript): void {
    this.#instances[rowOf(number)] = { number, exports: instantiate(this.#memory), functions: [] };
  }

  /** Lets go of the modules that were dropped. It costs one read if there are none. */
  evictDropped(): void {
    const dropCount = Atomics.load(this.#directory, DROP_COUNT);
    if (dropCount === this.#dropCount) return;
    this.#dropCount = dropCount;
    for (const number of this.#compiled.keys()) if (!this.#isListed(number)) this.#compiled.delete(number);
    this.#instances.forEach((instance, row) => {
      if (instance && !this.#isListed(instance.number)) this.#instances[row] = undefined;
    });
  }

  #isListed(module: number): boolean {
    return (
      rowOf(module) > 0 && Atomics.load(this.#directory, rowOf(module) * LISTING_WORDS + Listing.Number) === module
    );
  }

  #instanceOf(module: number): Instance {
    const instance = this.#instances[rowOf(module)];
    return instance?.number === module ? instance : this.#instantiate(module);
  }

  #instantiate(number: number): Instance {
    if (!this.#isListed(number)) throw new Error(`There is no module ${number}`);
    const read = (word: Listing): number => this.#directory[rowOf(number) * LISTING_WORDS + word] >>> 0;
    const module =
      this.#compiled.get(number) ??
      new WebAssembly.Module(
        new Uint8Array(this.#memory.buffer, read(Listing.Address), read(Listing.ByteLength)).slice(),
      );
    const { exports } = new WebAssembly.Instance(module, {
      env: { memory: this.#memory },
      context: { workspace: (read(Listing.Workspace) + this.#thread * read(Listing.WorkspaceBytes)) | 0 },
      modules: { call: this.#call },
    });
    const functions = Object.values(exports).filter((value) => typeof value === "function");
    const instance = { number, exports, functions } as unknown as Instance;
    this.#instances[rowOf(number)] = instance;
    return instance;
  }
}
