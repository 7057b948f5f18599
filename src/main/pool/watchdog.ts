import type { Platform } from "./platform.ts";

/**
 * A worker is lost when it has missed this many roll calls. Counting calls, and not time, means that a machine that
 * slept or a tab that was frozen loses none.
 */
const MOST_MISSED = 4;
/** Timers take no more. */
const LONGEST_DELAY_MS = 2 ** 31 - 1;

export interface Watched {
  /** Returns the most calls in a row that a worker has missed. */
  callRoll(): number;
  /** The `stallTimeout` of the frame in hand, if there is one. */
  patience(): number | undefined;
  onStall(reason: string): void;
}

/** Notices workers that hang, or die unreported, as they do in browsers. It has no timer while the pool is idle. */
export class Watchdog {
  readonly #platform: Platform;
  readonly #watched: Watched;
  #cancel: (() => void) | undefined;
  #patience = 0;

  constructor(platform: Platform, watched: Watched) {
    this.#platform = platform;
    this.#watched = watched;
  }

  /** Call when the frame in hand may have changed. */
  watch(): void {
    const patience = this.#watched.patience();
    if (patience === undefined || (this.#cancel && patience === this.#patience)) return;
    this.stop();
    this.#patience = patience;
    this.#cancel = this.#platform.after(Math.min(patience / MOST_MISSED, LONGEST_DELAY_MS), () => {
      this.#cancel = undefined;
      if (this.#watched.callRoll() >= MOST_MISSED) this.#watched.onStall(`it showed no life for ${patience} ms`);
      this.watch();
    });
  }

  stop(): void {
    this.#cancel?.();
    this.#cancel = undefined;
  }
}
