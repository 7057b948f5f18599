import { type Remote, releaseProxy, wrap } from "comlink";
import { WORKER_BUILD } from "../../workers/generated/build.ts";
import type { JobLoop } from "../../workers/job-loop.ts";
import type { Platform, WorkerEvents, WorkerHandle } from "./platform.ts";

/** A worker that has neither answered nor failed by now is given up. */
const START_TIMEOUT_MS = 30_000;

export function messageOf(cause: unknown): string {
  return cause instanceof Error ? cause.message : String(cause);
}

async function checkBuild(loop: Remote<JobLoop>): Promise<void> {
  if ((await loop.greet()) === WORKER_BUILD) return;
  throw new Error("its script is from another release of rastile, so copy rastile/worker.js again");
}

/** One worker. Calls to it always settle, though comlink's never do once a worker has died. */
export class RemoteWorker {
  readonly handle: WorkerHandle;
  /** Resolves when its script runs, if that is the right one. */
  readonly started: Promise<void>;
  readonly #loop: Remote<JobLoop>;
  readonly #rejections = new Set<(cause: unknown) => void>();
  #death: { cause: unknown } | undefined;

  /** Throws if the platform refuses at once. */
  constructor(platform: Platform, url: string | undefined, { onMessage, onError }: WorkerEvents) {
    const onDeath = (cause: unknown): void => {
      this.#rejectCalls(cause);
      onError(cause);
    };
    this.handle = platform.startWorker({ onMessage, onError: onDeath }, url);
    this.#loop = wrap<JobLoop>(this.handle.endpoint);
    const cancel = platform.after(START_TIMEOUT_MS, () => onDeath(`it did not answer in ${START_TIMEOUT_MS} ms`));
    this.started = this.call(checkBuild).finally(cancel);
    // If another worker fails first, nobody waits for this one.
    this.started.catch(() => {});
  }

  call<Result>(request: (loop: Remote<JobLoop>) => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.#death) return reject(this.#death.cause);
      this.#rejections.add(reject);
      request(this.#loop)
        .then(resolve, reject)
        .finally(() => this.#rejections.delete(reject));
    });
  }

  /** Call it once. */
  async terminate(): Promise<void> {
    this.#rejectCalls("it was terminated");
    // Or comlink would keep the calls that were never answered, and through them the pool's memory.
    this.#loop[releaseProxy]();
    this.handle.keepAlive(true);
    await this.handle.terminate();
  }

  #rejectCalls(cause: unknown): void {
    this.#death ??= { cause };
    for (const reject of this.#rejections) reject(cause);
  }
}
