import type { Endpoint } from "comlink";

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

/** What differs between a browser and Node. */
export interface Platform {
  coreCount: number;
  /** Returns false, having said why, if threads cannot share memory here. */
  allowsWorkers(): boolean;
  /** Whether the calling thread may sleep in `Atomics.wait`. */
  mayBlock: boolean;
  startWorker(events: WorkerEvents): WorkerHandle;
  /** Runs `task` as soon as the event loop has had a turn. */
  defer(task: () => void): void;
  /** Runs `task` when the display is ready for another frame. Returns a function that cancels it. */
  onNextRefresh(task: () => void): () => void;
}
