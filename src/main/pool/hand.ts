import { type Remote, releaseProxy, wrap } from "comlink";
import type { JobLoop } from "../../workers/job-loop.ts";
import type { Platform, WorkerEvents, WorkerHandle } from "./platform.ts";

/** A worker that has neither answered nor failed by now is given up. */
const START_TIMEOUT_MS = 30_000;

export function messageOf(cause: unknown): string {
  return cause instanceof Error ? cause.message : String(cause);
}

/** One worker. Calls to it always settle, though comlink's never do once a worker has died. */
export class Hand {
  readonly worker: WorkerHandle;
  /** Resolves when its script runs. */
  readonly started: Promise<void>;
  readonly #loop: Remote<JobLoop>;
  readonly #rejections = new Set<(cause: unknown) => void>();

  /** Throws if the platform refuses at once. */
  constructor(platform: Platform, url: string | undefined, { onMessage, onError }: WorkerEvents) {
    const onDeath = (cause: unknown): void => {
      this.#rejectCalls(cause);
      onError(cause);
    };
    this.worker = platform.startWorker({ onMessage, onError: onDeath }, url);
    this.#loop = wrap<JobLoop>(this.worker.endpoint);
    const cancel = platform.after(START_TIMEOUT_MS, () => onDeath(`it did not answer in ${START_TIMEOUT_MS} ms`));
    this.started = this.call((loop) => loop.greet()).finally(cancel);
    // If another worker fails first, nobody waits for this one.
    this.started.catch(() => {});
  }

  call<Result>(request: (loop: Remote<JobLoop>) => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.#rejections.add(reject);
      request(this.#loop)
        .then(resolve, reject)
        .finally(() => this.#rejections.delete(reject));
    });
  }

  /** Call it once. */
  async dismiss(): Promise<void> {
    this.#rejectCalls("it was dismissed");
    // Or comlink would keep the calls that were never answered, and through them the pool's memory.
    this.#loop[releaseProxy]();
    this.worker.keepAlive(true);
    await this.worker.terminate();
  }

  #rejectCalls(cause: unknown): void {
    for (const reject of this.#rejections) reject(cause);
  }
}
