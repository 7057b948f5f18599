// The calling thread's part in running tasks: in slices from its event loop, or at a stretch when it must finish one.
import type { JobBoard } from "../../core/jobs/board.ts";
import { Takers } from "../../core/jobs/step.ts";
import type { QueueHost, TaskQueue } from "../../core/jobs/task-queue.ts";
import { type Heap, PAGE_BYTES } from "../../core/memory/heap.ts";
import type { Platform } from "./platform.ts";

/** The calling thread gives its event loop a turn this often. */
const SLICE_MS = 8;
/** A page's main thread may not sleep. It spins this long for the end of a step, which is about what a message takes. */
const SPIN_MS = 0.25;
/** Waiting is counted in spells of at most this long, so that a machine that slept loses no worker. */
const SPELL_MS = 20;

/** What a dispatcher needs of its pool. */
export interface DispatchHost {
  platform: Platform;
  heap: Heap;
  threadCount: number;
  board(): JobBoard;
  hasWorkers(): boolean;
  /** A task was submitted, or some have ended. */
  onTasksChanged(): void;
  onFault(cause: unknown): void;
}

export class Dispatcher implements QueueHost {
  readonly #host: DispatchHost;
  /** Those that had tasks when it last looked. */
  readonly #queues = new Set<TaskQueue>();
  /** Counts the tasks that were submitted. */
  lastSerial = 0;
  #willWork = false;

  constructor(host: DispatchHost) {
    this.#host = host;
  }

  get board(): JobBoard {
    return this.#host.board();
  }

  /** Of the tasks that have not ended; `Infinity` if there are none. */
  get oldestSerial(): number {
    let oldest = Infinity;
    for (const queue of this.#queues) oldest = Math.min(oldest, queue.oldestSerial);
    return oldest;
  }

  /** The longest of any task, or 0. */
  get stallTimeout(): number {
    let longest = 0;
    for (const queue of this.#queues) longest = Math.max(longest, queue.stallTimeout);
    return longest;
  }

  /** It changes while the thread gets on with a long job of any queue. */
  pulse(thread: number): number {
    let sum = 0;
    for (const queue of this.#queues) sum += queue.pulse(thread);
    return sum;
  }

  enlist(queue: TaskQueue): number {
    this.#queues.add(queue);
    this.#host.onTasksChanged();
    this.workSoon();
    return ++this.lastSerial;
  }

  start(place: number, stepCount: number): void {
    try {
      this.board.append(place, stepCount, this.#host.heap.bytes.length / PAGE_BYTES);
    } catch (cause) {
      this.#host.onFault(cause);
    }
  }

  failTasks(error: unknown): void {
    for (const queue of this.#queues) queue.fail(error);
    this.workSoon();
  }

  workUntil(queue: TaskQueue, isOver: () => boolean): void {
    for (let waitedMs = 0, lastPulses = 0; ; ) {
      const { board } = this;
      const { signal } = board;
      if (isOver()) break;
      if (board !== this.board) continue;
      // If the board is full, updating the other queues frees the place of any whose steps are done.
      if (queue.place < 0) for (const other of this.#queues) other.update();
      if (this.#runJob(queue.place, Takers.Anyone)) waitedMs = 0;
      else if (board.hasFault) this.#host.onFault("a job threw");
      else if (waitedMs > queue.stallTimeout) this.#host.onFault(`it showed no life for ${queue.stallTimeout} ms`);
      else {
        waitedMs += this.#waitForNews(signal);
        let pulses = 0;
        for (let thread = 1; thread < this.#host.threadCount; thread++) pulses += queue.pulse(thread);
        if (pulses !== lastPulses) waitedMs = 0;
        lastPulses = pulses;
      }
    }
    this.#host.onTasksChanged();
  }

  workSoon(): void {
    if (this.#willWork) return;
    this.#willWork = true;
    this.#host.platform.defer(() => {
      this.#willWork = false;
      this.work();
    });
  }

  /** One slice. It ends early when a task does, so that the code that awaits the task runs first. */
  work(): void {
    const deadline = performance.now() + SLICE_MS;
    const role = this.#host.hasWorkers() ? Takers.Caller : Takers.Anyone;
    for (;;) {
      const { board } = this;
      const { signal } = board;
      if (this.#pollQueues() || this.#queues.size === 0) break;
      if (performance.now() >= deadline) {
        this.workSoon();
        break;
      }
      if (this.#runJob(-1, role) || board !== this.board) continue;
      // Waiting for the workers' last jobs of a step is quicker than being called back.
      if (role === Takers.Caller && board.hasSharedStep) {
        if (this.#host.platform.mayBlock ? board.sleep(signal, 1) : board.spin(signal, SPIN_MS)) continue;
      }
      if (board.leave(signal)) break;
    }
    this.#host.onTasksChanged();
  }

  /** Returns whether a task ended. If tasks are left then, or a callback throws, another slice follows. */
  #pollQueues(): boolean {
    let hasEnded = false;
    try {
      // Queues that are done free their places on the board first, so that a waiting queue can take one.
      if (this.#queues.size > 1) for (const queue of this.#queues) queue.update();
      for (const queue of this.#queues) {
        hasEnded = queue.poll() || hasEnded;
        if (queue.isEmpty) this.#queues.delete(queue);
      }
    } catch (error) {
      this.workSoon();
      throw error;
    }
    if (hasEnded && this.#queues.size > 0) this.workSoon();
    return hasEnded;
  }

  /** Of the queue at that place on the board, or with -1 of any. A job that throws counts as run. */
  #runJob(place: number, role: Takers): boolean {
    try {
      return place < 0 ? this.board.runAnyJob(role) : this.board.runJob(place, role);
    } catch (cause) {
      this.#host.onFault(cause);
      return true;
    }
  }

  /** Returns how long it waited. */
  #waitForNews(signal: number): number {
    const { board } = this;
    const start = performance.now();
    if (this.#host.platform.mayBlock && this.#host.hasWorkers()) board.sleep(signal, SPELL_MS);
    else board.spin(signal, SPELL_MS);
    return Math.min(performance.now() - start, SPELL_MS);
  }
}
