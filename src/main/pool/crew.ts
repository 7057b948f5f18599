import { wrap } from "comlink";
import { WORKSPACE_BYTES } from "../../core/kernels/constants.ts";
import { Heap } from "../../core/memory/heap.ts";
import { sharedArray } from "../../core/memory/tracked-array.ts";
import {
  BOARD_WORDS,
  CALLER,
  DESK_COUNT,
  JobBoard,
  type Membership,
  resetBoard,
} from "../../core/pipeline/job-board.ts";
import { LOG_ROW_LENGTH } from "../../core/pipeline/job-log.ts";
import { createMemory } from "../../core/pipeline/kernels.ts";
import type { JobLoop } from "../../workers/job-loop.ts";
import type { Platform, WorkerEvents, WorkerHandle } from "./platform.ts";

export interface PoolSettings {
  platform: Platform;
  module: WebAssembly.Module;
  workers: number;
  /** A whole number of pages. */
  memoryLimit: number;
}

/** The threads of a pool, with the memory and the job board that they share. */
export class Crew {
  readonly heap: Heap;
  /** The calling thread's hold on it. */
  readonly board: JobBoard;
  /** Resolves when every worker has joined, or failed to. Jobs may be posted before that. */
  readonly ready: Promise<unknown>;
  readonly #workers: WorkerHandle[] = [];

  constructor({ platform, module, workers, memoryLimit }: PoolSettings, events: WorkerEvents) {
    const memory = createMemory(memoryLimit, workers > 0);
    this.heap = new Heap(memory, memoryLimit);
    const workspaces = this.heap.allocate("the threads' scratch memory", (1 + workers) * WORKSPACE_BYTES);
    const words = resetBoard(sharedArray(Int32Array, BOARD_WORDS));
    const logs = Array.from({ length: DESK_COUNT }, () => sharedArray(Float64Array, (1 + workers) * LOG_ROW_LENGTH));
    const membership = (thread: number): Membership => {
      return { module, memory, words, logs, thread, workspace: workspaces.address + thread * WORKSPACE_BYTES };
    };
    this.board = new JobBoard(membership(CALLER), events.onMessage);

    const enlist = (thread: number): Promise<void> =>
      new Promise<void>((settle, fail) => {
        // comlink never rejects the calls of a worker that died, so its death settles this too.
        const onError = (cause: unknown): void => settle(events.onError(cause));
        const worker = platform.startWorker({ onMessage: events.onMessage, onError });
        this.#workers.push(worker);
        const loop = wrap<JobLoop>(worker.endpoint);
        loop.join(membership(thread)).then(() => settle(void loop.work().catch(onError)), fail);
      }).catch(events.onError);
    this.ready = Promise.all(Array.from({ length: workers }, (_, index) => enlist(1 + index)));
  }

  keepAlive(isNeeded: boolean): void {
    for (const worker of this.#workers) worker.keepAlive(isNeeded);
  }

  async dismiss(): Promise<void> {
    this.board.close();
    this.keepAlive(true);
    await Promise.all(this.#workers.map((worker) => worker.terminate()));
  }
}
