import { RastileError } from "../errors.ts";
import { alignUp, type Block, type Heap } from "../memory/heap.ts";
import { sharedArray } from "../memory/tracked-array.ts";
import {
  DIRECTORY_ROWS,
  DROP_COUNT,
  type InstantiateScript,
  LISTING_WORDS,
  Listing,
  rowOf,
} from "./module-instances.ts";

/** Each thread's scratch memory for the modules that have none of their own. It keeps nothing from job to job. */
export const COMMON_WORKSPACE_BYTES = 1 << 18;

/**
 * A WebAssembly module. It may import `env.memory`, which must be shared just if the pool's is, the address
 * `context.workspace`, and the function `modules.call(module, entry, record)`.
 */
export interface ModuleSource {
  bytes: Uint8Array;
  /** Saves the caller from compiling it, and any workers that start later. */
  compiled?: WebAssembly.Module;
  /** Gives it a workspace of its own on each thread, which starts as zeros, and is zeroed again after a fault. */
  workspaceBytes?: number;
}

/** A module in JavaScript. The caller runs `load`, and each worker loads `url` in its own way. */
export interface ScriptSource {
  url: string;
  load(): Promise<InstantiateScript>;
}

/** The calling thread's list of modules, from which every thread makes its `ModuleInstances`. */
export class ModuleDirectory {
  readonly words: Int32Array = sharedArray(Int32Array, DIRECTORY_ROWS * LISTING_WORDS);
  readonly compiled: Map<number, WebAssembly.Module> = new Map();
  readonly #heap: Heap;
  readonly #threadCount: number;
  readonly #commonWorkspace: Block;
  readonly #listed = new Map<number, { source?: ModuleSource; code?: Block; workspace?: Block }>();
  readonly #numbers = new Map<ModuleSource, number>();
  readonly #droppedNumbers: number[] = [];

  constructor(heap: Heap, threadCount: number) {
    this.#heap = heap;
    this.#threadCount = threadCount;
    this.#commonWorkspace = heap.allocate("the threads' scratch memory", threadCount * COMMON_WORKSPACE_BYTES);
  }

  /** Returns its number, which is never 0. A source that is listed already keeps the number that it has. */
  add(source: ModuleSource): number {
    return this.#numbers.get(source) ?? this.#list(source);
  }

  /** A number for a script, which each thread must be given by `ModuleInstances.addScript`. */
  reserve(): number {
    const dropped = this.#droppedNumbers.pop();
    // A row's next number differs from its last, so a thread never takes an old instance for the new module.
    const number = dropped === undefined ? this.#listed.size + 1 : (dropped + DIRECTORY_ROWS) & 0x7fffffff;
    if (rowOf(number) === 0) {
      throw new RastileError("limit-exceeded", `A pool can have no more than ${DIRECTORY_ROWS - 1} modules at once`);
    }
    this.#listed.set(number, {});
    Atomics.store(this.words, rowOf(number) * LISTING_WORDS + Listing.Number, number);
    return number;
  }

  /** Adding its source again now gives a new module. Call it ahead of `drop` if that must wait. */
  retire(number: number): void {
    const source = this.#listed.get(number)?.source;
    if (source && this.#numbers.get(source) === number) this.#numbers.delete(source);
  }

  /** No job may be using it. */
  drop(number: number): void {
    const listed = this.#listed.get(number);
    if (!listed) return;
    this.retire(number);
    listed.code?.release();
    listed.workspace?.release();
    this.#listed.delete(number);
    this.compiled.delete(number);
    this.#droppedNumbers.push(number);
    Atomics.store(this.words, rowOf(number) * LISTING_WORDS + Listing.Number, 0);
    Atomics.add(this.words, DROP_COUNT, 1);
  }

  /** For after jobs were cut short. */
  clearWorkspaces(): void {
    for (const { workspace } of this.#listed.values())
      if (workspace) this.#heap.clear(workspace.address, workspace.bytes);
  }

  #list(source: ModuleSource): number {
    const heap = this.#heap;
    const { bytes, compiled } = source;
    const workspaceBytes = alignUp(source.workspaceBytes ?? 0);
    const number = this.reserve();
    const listed: { source: ModuleSource; code?: Block; workspace?: Block } = { source };
    this.#listed.set(number, listed);
    try {
      // First, so that it fits where a module that this one replaces had its own.
      if (workspaceBytes)
        listed.workspace = heap.allocateZeroed("the threads' scratch memory", this.#threadCount * workspaceBytes);
      listed.code = heap.allocate("compiled code", bytes.length);
    } catch (error) {
      this.drop(number);
      throw error;
    }
    heap.write(listed.code.address, bytes);
    const row = rowOf(number) * LISTING_WORDS;
    this.words[row + Listing.Address] = listed.code.address;
    this.words[row + Listing.ByteLength] = bytes.length;
    this.words[row + Listing.Workspace] = (listed.workspace ?? this.#commonWorkspace).address;
    this.words[row + Listing.WorkspaceBytes] = workspaceBytes || COMMON_WORKSPACE_BYTES;
    if (compiled) this.compiled.set(number, compiled);
    this.#numbers.set(source, number);
    return number;
  }
}
