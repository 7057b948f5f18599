import type { Program } from "../../core/effects/programs.ts";
import { WORKSPACE_BYTES } from "../../core/kernels/support/constants.ts";
import { sharedArray } from "../../core/memory/tracked-array.ts";
import { CALLER, createBoard, DESK_COUNT, JobBoard, type Membership } from "../../core/pipeline/job-board.ts";
import { LOG_ROW_LENGTH } from "../../core/pipeline/job-log.ts";
import { Hand } from "./hand.ts";
import type { Platform, WorkerEvents } from "./platform.ts";

export interface PoolSettings {
  platform: Platform;
  /** For a shared memory if there are workers. */
  module: WebAssembly.Module;
  workers: number;
  /** A whole number of pages. */
  memoryLimit: number;
  workerUrl: string | undefined;
}

/** Where a crew works. */
export interface Site {
  memory: WebAssembly.Memory;
  /** The address of the threads' scratch memory, which is zeroed. */
  workspaces: number;
  /** Fewer than the settings ask for, if those could not start. */
  workers: number;
}

/** The threads of a pool, with the job board that they share. If one of them fails, all are dismissed. */
export class Crew {
  /** The calling thread's hold on it. */
  readonly board: JobBoard;
  readonly #settings: PoolSettings;
  readonly #events: WorkerEvents;
  readonly #memberships: Membership[];
  readonly #hands: Hand[] = [];
  readonly #installed = new Set<Program>();
  /** For each worker: its pulse at the last roll call, and how many it has missed in a row. */
  readonly #roll: { pulse: number; missed: number }[] = [];
  #isAtWork = false;

  /** `onError` is called only between the end of `start` and `dismiss`. */
  constructor(settings: PoolSettings, { memory, workspaces, workers }: Site, { onMessage, onError }: WorkerEvents) {
    const { module } = settings;
    const words = createBoard(1 + workers);
    const logs = Array.from({ length: DESK_COUNT }, () => sharedArray(Float64Array, (1 + workers) * LOG_ROW_LENGTH));
    this.#settings = settings;
    this.#events = { onMessage, onError: (cause) => this.#isAtWork && onError(cause) };
    this.#memberships = Array.from({ length: 1 + workers }, (_, thread) => {
      return { module, memory, words, logs, thread, workspace: workspaces + thread * WORKSPACE_BYTES };
    });
    this.board = new JobBoard(this.#memberships[CALLER], onMessage);
  }

  /** Rejects if any worker does not join. */
  async start(): Promise<void> {
    const { platform, workerUrl } = this.#settings;
    const memberships = this.#memberships.slice(1 + CALLER);
    while (this.#hands.length < memberships.length) this.#hands.push(new Hand(platform, workerUrl, this.#events));
    const join = (hand: Hand, index: number): Promise<void> => hand.call((loop) => loop.join(memberships[index]));
    await Promise.all(this.#hands.flatMap((hand, index) => [hand.started, join(hand, index)]));
    this.#isAtWork = true;
    this.#beginShift(this.board.shift);
  }

  knows(program: Program): boolean {
    return this.#installed.has(program);
  }

  /** Loads the program on every thread. No frame may be running, since the workers leave the board meanwhile. */
  async install(program: Program): Promise<void> {
    const host = { isShared: this.#settings.workers > 0, unpack: this.#settings.platform.unpack };
    const source = await program.source(host);
    if (!this.#isAtWork) return;
    const shift = this.board.endShift();
    const outcomes = await Promise.allSettled([
      this.board.programs.install(program.id, (memory) => program.load(memory, host)),
      ...this.#hands.map((hand) => hand.call((loop) => loop.install(program.id, source))),
    ]);
    if (!this.#isAtWork) return;
    this.#beginShift(shift);
    for (const outcome of outcomes) if (outcome.status === "rejected") throw program.loadFailure(outcome.reason);
    this.#installed.add(program);
  }

  /**
   * Wakes the workers, each of which then shows its pulse, unless it is dead or stuck in a job. Returns the most calls
   * in a row that any has missed.
   */
  callRoll(): number {
    if (!this.#isAtWork) return 0;
    for (const index of this.#hands.keys()) {
      const [last, pulse] = [this.#roll[index], this.board.pulseOf(1 + index)];
      this.#roll[index] = { pulse, missed: pulse === last?.pulse ? last.missed + 1 : 0 };
    }
    this.board.announce();
    return Math.max(0, ...this.#roll.map(({ missed }) => missed));
  }

  keepAlive(isNeeded: boolean): void {
    for (const { worker } of this.#hands) worker.keepAlive(isNeeded);
  }

  async dismiss(): Promise<void> {
    this.#isAtWork = false;
    this.board.endShift();
    await Promise.all(this.#hands.map((hand) => hand.dismiss()));
  }

  #beginShift(shift: number): void {
    for (const hand of this.#hands) hand.call((loop) => loop.work(shift)).catch(this.#events.onError);
  }
}
