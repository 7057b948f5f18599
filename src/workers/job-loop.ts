import { loadScript } from "../core/effects/script.ts";
import { JobBoard, type Membership } from "../core/jobs/board.ts";
import { Takers } from "../core/jobs/step.ts";

/** Between the steps of a task, a worker stays awake this long, which is about what waking it would take. */
const LINGER_MS = 0.1;
/** A worker that is loading a script needs its event loop, so it takes jobs in slices of this length. */
const SLICE_MS = 4;

/** scripts/generate.js puts the hash here. */
const BUILD = "WORKER_BUILD_HASH";

/** What a worker exposes through comlink. */
export class JobLoop {
  readonly #wakeCaller: () => void;
  #board!: JobBoard;
  #joined: Promise<unknown> | undefined;
  #slices: ReturnType<typeof setInterval> | undefined;

  constructor(wakeCaller: () => void) {
    this.#wakeCaller = wakeCaller;
  }

  /** Answers with its build, to show that the script runs and that no job does. */
  greet(): string {
    return BUILD;
  }

  /** `scripts` are the URLs, by module number, that it must load before it takes any job. */
  async join(membership: Membership, scripts: [number, string][], build: string): Promise<void> {
    // Jobs follow without waiting for the greeting, and another build may lay the board out differently.
    if (build !== BUILD) throw new Error("The worker is of another build");
    this.#board = new JobBoard(membership, this.#wakeCaller);
    this.#joined = Promise.all(scripts.map(([module, url]) => this.#load(module, url)));
    await this.#joined;
    // From its first beat on, the pool watches it, and takes its death for a fault and not for a refusal to start.
    this.#board.beat();
  }

  async addScript(module: number, url: string): Promise<void> {
    this.#slices ??= setInterval(() => {
      const end = performance.now() + SLICE_MS;
      while (this.#runJob() && performance.now() < end);
    });
    await this.#load(module, url);
  }

  /** Takes jobs, and sleeps when there are none, until the epoch ends. A trap in a kernel rejects the call. */
  async work(epoch: number): Promise<void> {
    await this.#joined;
    const board = this.#board;
    if (board.epoch !== epoch) return;
    clearInterval(this.#slices);
    this.#slices = undefined;
    for (let signal = board.signal; board.epoch === epoch; signal = board.signal) {
      if (this.#runJob()) continue;
      if (board.expectsSteps) board.spin(signal, LINGER_MS);
      board.sleep(signal);
    }
  }

  async #load(module: number, url: string): Promise<void> {
    this.#board.modules.addScript(module, await loadScript(url));
  }

  #runJob(): boolean {
    const board = this.#board;
    board.beat();
    board.modules.evictDropped();
    try {
      return board.runAnyJob(Takers.Workers);
    } catch (error) {
      board.reportFault();
      throw error;
    }
  }
}
