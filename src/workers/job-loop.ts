import { loadModule, type ProgramSource } from "../core/effects/programs.ts";
import { loadScript } from "../core/effects/script.ts";
import { DESK_COUNT, JobBoard, type Membership } from "../core/pipeline/job-board.ts";

/** Between the stages of a frame, a worker stays awake this long, which is about what waking it would take. */
const LINGER_MS = 0.1;
/** How often a worker that waits for a download shows that it is alive. */
const BEAT_MS = 10;

/** What a worker exposes through comlink. */
export class JobLoop {
  readonly #callCaller: () => void;
  #board!: JobBoard;

  constructor(callCaller: () => void) {
    this.#callCaller = callCaller;
  }

  /** Answers, to show that the script runs. */
  greet(): void {}

  join(membership: Membership): void {
    this.#board = new JobBoard(membership, this.#callCaller);
  }

  async install(program: number, source: ProgramSource): Promise<void> {
    const timer = setInterval(() => this.#board.beat(), BEAT_MS);
    const load = (memory: WebAssembly.Memory) =>
      "url" in source ? loadScript(source.url, memory) : loadModule(source.module, memory);
    await this.#board.programs.install(program, load).finally(() => clearInterval(timer));
  }

  /** Takes jobs, and sleeps when there are none, until the shift ends. A trap in a kernel rejects the call. */
  work(shift: number): void {
    const board = this.#board;
    for (let signal = board.signal; board.shift === shift; signal = board.signal) {
      board.beat();
      let hasWorked = false;
      for (let desk = 0; desk < DESK_COUNT && !hasWorked; desk++) hasWorked = board.runJob(desk);
      if (hasWorked) continue;
      const bedtime = performance.now() + LINGER_MS;
      while (board.signal === signal && board.expectsStages && performance.now() < bedtime);
      board.sleep(signal);
    }
  }
}
