import type { Endpoint } from "comlink";
import type { Unpack } from "../../core/jobs/embedded-module.ts";

export interface WorkerEvents {
  /** The worker posted something. It does so to call the calling thread back to work. */
  onMessage(): void;
  onError(cause: unknown): void;
}

export interface WorkerHandle {
  endpoint: Endpoint;
  /** Whether the worker keeps the process alive. */
  keepAlive(isNeeded: boolean): void;
  terminate(): unknown;
}

/** Why workers cannot be used, and what to do about it. */
export interface Obstacle {
  code: "insecure-context" | "not-isolated" | "frame-not-isolated" | "workers-refused";
  reason: string;
  fix: string;
}

/** What differs between a browser and Node. */
export interface Platform {
  unpack: Unpack;
  /** Whether `import()` reads a disk, so that nothing is gained by leaving code for later. */
  hasLocalCode: boolean;
  coreCount: number;
  /** What keeps threads from sharing memory here, if anything does. */
  findObstacle(): Obstacle | undefined;
  /** What to try if workers do not start. */
  fixForWorkers: string;
  /** Whether the calling thread may sleep in `Atomics.wait`. */
  mayBlock: boolean;
  /** `url` is a browser's `workerUrl`. */
  startWorker(events: WorkerEvents, url: string | undefined): WorkerHandle;
  /** A timer that does not keep the process alive. Returns a function that cancels it. */
  after(milliseconds: number, task: () => void): () => void;
  /** Runs `task` as soon as the event loop has had a turn. */
  defer(task: () => void): void;
  /** Runs `task` when the display is ready for another frame. Returns a function that cancels it. */
  onNextRefresh(task: () => void): () => void;
}
