// The calling thread's side of a queue. It keeps the tasks, and the board's ring holds a window of their steps.
import { type JobBoard, RING_STEPS } from "./board.ts";
import type { JobLog } from "./log.ts";
import type { Step } from "./step.ts";

/** After `"failed"`, jobs may have stopped half way. A task that can be redone is then simply submitted again. */
export type Outcome = "done" | "cancelled" | "failed";

export interface Task {
  readonly steps: readonly Step[];
  /** A worker is taken for dead when it has spent this many milliseconds on one job, with no change of its `pulse`. */
  readonly stallTimeout: number;
  /** For jobs that may rightly take long: a number that changes while the thread gets on with one. */
  pulse?(thread: number): number;
  readonly log?: JobLog;
  /**
   * The step of this index has halted the queue, and no thread is working on it. Returns the index to go on from:
   * the same, an earlier one, or `steps.length` to end the task. If it throws, the task fails. It must not poll the queue.
   */
  onHalt?(index: number): number;
  /** Called once, when no thread works on it any more: from the event loop, or from this queue's `poll` or `finish`. */
  onEnd?(outcome: Outcome, error?: unknown): void;
}

/** What a queue needs of its pool. */
export interface QueueHost {
  readonly board: JobBoard;
  /** Lets the steps that were written to the board's queue run. */
  start(place: number, stepCount: number): void;
  /** The queue has a new task. */
  enlist(queue: TaskQueue): number;
  /** Calls `isOver` until it returns true, and meanwhile runs the queue's jobs or waits for those in flight. */
  workUntil(queue: TaskQueue, isOver: () => boolean): void;
}

interface Entry {
  task: Task;
  /** Counts the pool's tasks. */
  serial: number;
  /** How many of its steps have gone to the board, and how many of those are known to be done. */
  written: number;
  done: number;
  outcome: Outcome;
  error?: unknown;
}

/** Runs tasks one after another. Queues share the threads in turns. */
export class TaskQueue {
  /** Which of the board's queues it has, or -1 while it has no steps there. */
  place = -1;
  readonly #host: QueueHost;
  readonly #entries: Entry[] = [];
  /** The board's number for the first step that is not known to be done, and how many steps there are from it on. */
  #firstOnBoard = 0;
  #countOnBoard = 0;
  #isHalted = false;

  constructor(host: QueueHost) {
    this.#host = host;
  }

  /** Whether every task has been told of its end. */
  get isEmpty(): boolean {
    return this.#entries.length === 0;
  }

  get oldestSerial(): number {
    return this.#entries[0]?.serial ?? Infinity;
  }

  /** The longest of its tasks', or 0. */
  get stallTimeout(): number {
    return this.#entries.reduce((longest, { task }) => Math.max(longest, task.stallTimeout), 0);
  }

  pulse(thread: number): number {
    return this.#entries[0]?.task.pulse?.(thread) ?? 0;
  }

  /** The workers start on it at once, or as soon as they have done the tasks before it. */
  submit(task: Task): void {
    const entry: Entry = { task, serial: 0, written: 0, done: 0, outcome: "done" };
    this.#entries.push(entry);
    entry.serial = this.#host.enlist(this);
    this.update();
  }

  /** How many of its steps are done by now. It calls nothing back. */
  progress(task: Task): number {
    this.update();
    return this.#entryOf(task)?.done ?? task.steps.length;
  }

  /** Calls back the tasks that have ended or halted. Returns whether any ended. */
  poll(): boolean {
    let hasEnded = false;
    for (this.update(); this.#entries.length > 0; ) {
      const [entry] = this.#entries;
      if (entry.done === entry.task.steps.length) {
        hasEnded = true;
        this.#entries.shift();
        entry.task.onEnd?.(entry.outcome, entry.error);
      } else if (this.#isHalted) this.#resume(entry);
      else break;
    }
    return hasEnded;
  }

  /** Returns when the task, by default the last, has ended and been told. Meanwhile this thread takes any of the jobs. */
  finish(task: Task | undefined = this.#entries.at(-1)?.task): void {
    this.#host.workUntil(this, () => {
      this.poll();
      return !this.#entryOf(task);
    });
  }

  /** No more of its jobs start. It ends in its turn, once those that are running have. */
  cancel(task: Task): void {
    const entry = this.#entryOf(task);
    if (entry?.outcome !== "done") return;
    entry.outcome = "cancelled";
    let first = this.#firstOnBoard;
    for (const { written, done } of this.#entries.slice(0, this.#entries.indexOf(entry))) first += written - done;
    // Last first, so that no step opens after one that was cut short.
    for (let step = entry.written - entry.done - 1; step >= 0; step--)
      this.#host.board.cancelStep(this.place, first + step);
  }

  /** Notes what the threads have done, and gives them more steps. */
  update(): void {
    const { board } = this.#host;
    if (this.place >= 0) this.#readProgress(board);
    if (!this.#isHalted) this.#writeSteps(board);
  }

  /** The board is lost. The tasks that were not known to be done fail at the next `poll`. */
  fail(error: unknown): void {
    this.place = -1;
    this.#countOnBoard = 0;
    this.#isHalted = false;
    for (const entry of this.#entries) if (entry.done < entry.task.steps.length) abandon(entry, error);
  }

  #entryOf(task: Task | undefined): Entry | undefined {
    return this.#entries.find((entry) => entry.task === task);
  }

  #readProgress(board: JobBoard): void {
    // Read first, since the count of a halted queue is final.
    this.#isHalted = board.isHalted(this.place);
    let fresh = (board.doneSteps(this.place) - this.#firstOnBoard) | 0;
    this.#firstOnBoard += fresh;
    this.#countOnBoard = this.#isHalted ? 0 : this.#countOnBoard - fresh;
    for (const entry of this.#entries) {
      const share = Math.min(fresh, entry.written - entry.done);
      entry.done += share;
      fresh -= share;
      if (this.#isHalted) entry.written = entry.done;
    }
    if (this.#countOnBoard > 0) return;
    board.freeQueue(this.place);
    this.place = -1;
  }

  #writeSteps(board: JobBoard): void {
    const countBefore = this.#countOnBoard;
    for (const entry of this.#entries) {
      const { steps, log } = entry.task;
      while (entry.written < steps.length && this.#countOnBoard < RING_STEPS) {
        if (this.place < 0 && !this.#takePlace(board)) return;
        const number = this.#firstOnBoard + this.#countOnBoard++;
        const step = steps[entry.written++];
        board.writeStep(this.place, number, step, log?.block.address ?? 0, entry.written === steps.length);
        if (entry.outcome === "cancelled") board.cancelStep(this.place, number);
      }
    }
    if (this.#countOnBoard > countBefore) this.#host.start(this.place, this.#countOnBoard - countBefore);
  }

  #takePlace(board: JobBoard): boolean {
    this.place = board.takeQueue();
    if (this.place >= 0) this.#firstOnBoard = board.doneSteps(this.place);
    return this.place >= 0;
  }

  #resume(entry: Entry): void {
    const { task } = entry;
    try {
      const index = entry.outcome === "done" ? task.onHalt?.(entry.done) : undefined;
      entry.written = entry.done = index ?? task.steps.length;
    } catch (error) {
      abandon(entry, error);
    }
    this.#isHalted = false;
    this.update();
  }
}

function abandon(entry: Entry, error: unknown): void {
  entry.written = entry.done = entry.task.steps.length;
  entry.outcome = "failed";
  entry.error = error;
}
