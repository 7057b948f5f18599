import { DESK_COUNT, JobBoard, type Membership } from "../core/pipeline/job-board.ts";

/** Between the stages of a frame, a worker stays awake this long, which is about what waking it would take. */
const LINGER_MS = 0.1;

/** What a worker exposes through comlink. */
export class JobLoop {
  readonly #callCaller: () => void;
  #board!: JobBoard;

  constructor(callCaller: () => void) {
    this.#callCaller = callCaller;
  }

  join(membership: Membership): void {
    this.#board = new JobBoard(membership, this.#callCaller);
  }

  /** Takes jobs, and sleeps when there are none, until the board is closed. A trap in a kernel rejects the call. */
  work(): void {
    const board = this.#board;
    for (let signal = board.signal; !board.isClosed; signal = board.signal) {
      let hasWorked = false;
      for (let desk = 0; desk < DESK_COUNT && !hasWorked; desk++) hasWorked = board.runJob(desk);
      if (hasWorked) continue;
      const bedtime = performance.now() + LINGER_MS;
      while (board.signal === signal && board.expectsStages && performance.now() < bedtime);
      board.sleep(signal);
    }
  }
}
