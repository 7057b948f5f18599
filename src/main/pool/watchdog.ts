import type { Platform } from "./platform.ts";

/**
 * A worker is lost when it has missed this many checks of its pulse. Counting checks, and not time, means that a machine that
 * slept or a tab that was frozen loses none.
 */
const MOST_MISSED = 4;
/** Timers take no more. */
const LONGEST_DELAY_MS = 2 ** 31 - 1;

export interface Watched {
  /** Returns the most checks in a row that a worker has missed. */
  checkPulses(): number;
  /** The `stallTimeout` of the pending work, or 0 if there is none. */
  timeout(): number;
  onStall(reason: string): void;
}

/** Notices workers that hang, or die unreported, as they do in browsers. It has no timer while the pool is idle. */
export class Watchdog {
  readonly #platform: Platform;
  readonly #watched: Watched;
  #cancel: (() => void) | undefined;
  #timeout = 0;

  constructor(platform: Platform, watched: Watched) {
    this.#platform = platform;
    this.#watched = watched;
  }

  /** Call when the pending work may have changed. */
  watch(): void {
    const timeout = this.#watched.timeout();
    if (timeout === 0 || (this.#cancel && timeout === this.#timeout)) return;
    this.stop();
    this.#timeout = timeout;
    this.#cancel = this.#platform.after(Math.min(timeout / MOST_MISSED, LONGEST_DELAY_MS), () => {
      this.#cancel = undefined;
      if (this.#watched.checkPulses() >= MOST_MISSED) this.#watched.onStall(`it showed no life for ${timeout} ms`);
      this.watch();
    });
  }

  stop(): void {
    this.#cancel?.();
    this.#cancel = undefined;
  }
}
