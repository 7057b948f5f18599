import type { JobBoard, Membership } from "../../core/jobs/board.ts";
import { WORKER_BUILD } from "../../workers/generated/build.ts";
import type { Platform, WorkerEvents } from "./platform.ts";
import { RemoteWorker } from "./remote-worker.ts";

export interface WorkerGroupSettings {
  platform: Platform;
  workerUrl: string | undefined;
  /** The calling thread's view of the board that the workers join. */
  board: JobBoard;
  /** `onError` reports workers that fail after they have begun to take jobs, until `terminate`. */
  events: WorkerEvents;
}

/** The workers of one job board. If one of them fails, all are terminated. */
export class WorkerGroup {
  readonly #settings: WorkerGroupSettings;
  readonly #workers: RemoteWorker[] = [];
  /** For each worker: its pulse at the last check, and how many checks in a row have found it unchanged. */
  readonly #health: { pulse: number; missed: number }[] = [];
  #loadingScripts = 0;
  #isTerminated = false;

  constructor(settings: WorkerGroupSettings) {
    this.#settings = settings;
  }

  /**
   * All messages go out in this call, so the workers join even if the caller never returns to its event loop. If one
   * cannot start, it rejects once the others have left the board, with every job that they took complete.
   */
  async start(membership: Membership, count: number, scripts: [number, string][]): Promise<void> {
    try {
      const joins: Promise<unknown>[] = [];
      for (let thread = 1; thread <= count; thread++) {
        const worker = this.#startWorker(thread);
        const joined = worker.call((loop) => loop.join({ ...membership, thread }, scripts, WORKER_BUILD));
        // The greeting's error says more, so it comes first. After any error, nobody waits for the others.
        joins.push(worker.started.then(() => joined));
        void Promise.allSettled([joined, joins.at(-1)]);
      }
      this.#sendToWork();
      await Promise.all(joins);
    } catch (cause) {
      this.#settings.board.endEpoch();
      await Promise.allSettled(this.#workers.map((worker) => worker.call((loop) => loop.greet())));
      throw cause;
    }
  }

  /** Loads it on every worker. They must have started. */
  async addScript(module: number, url: string): Promise<void> {
    this.#loadingScripts++;
    this.#settings.board.endEpoch();
    const outcomes = await Promise.allSettled(
      this.#workers.map((worker) => worker.call((loop) => loop.addScript(module, url))),
    );
    if (--this.#loadingScripts === 0) this.#sendToWork();
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  }

  /**
   * Wakes the workers, each of which then beats its pulse, unless it is dead or in a job. `pulseInJob` tells whether
   * that job gets on. Returns the most checks in a row that any has missed.
   */
  checkPulses(pulseInJob: (thread: number) => number): number {
    const { board } = this.#settings;
    for (const index of this.#workers.keys()) {
      const [last, beats] = [this.#health[index], board.pulse(1 + index)];
      const pulse = beats + pulseInJob(1 + index);
      this.#health[index] = { pulse, missed: beats !== 0 && pulse === last?.pulse ? last.missed + 1 : 0 };
    }
    board.announce();
    return Math.max(0, ...this.#health.map(({ missed }) => missed));
  }

  keepAlive(isNeeded: boolean): void {
    for (const { handle } of this.#workers) handle.keepAlive(isNeeded);
  }

  async terminate(): Promise<void> {
    this.#isTerminated = true;
    this.#settings.board.endEpoch();
    await Promise.all(this.#workers.splice(0).map((worker) => worker.terminate()));
  }

  #startWorker(thread: number): RemoteWorker {
    const { platform, workerUrl, events } = this.#settings;
    const onError = (cause: unknown): void => this.#report(thread, cause);
    const worker = new RemoteWorker(platform, workerUrl, { onMessage: events.onMessage, onError });
    this.#workers.push(worker);
    return worker;
  }

  #sendToWork(): void {
    const { epoch } = this.#settings.board;
    this.#workers.forEach((worker, index) => {
      worker.call((loop) => loop.work(epoch)).catch((cause) => this.#report(1 + index, cause));
    });
  }

  /** A worker that fails before it has joined is `start`'s to report. */
  #report(thread: number, cause: unknown): void {
    const hasJoined = this.#settings.board.pulse(thread) !== 0;
    if (hasJoined && !this.#isTerminated) this.#settings.events.onError(cause);
  }
}
