import { element, formatNumber } from "../gallery/dom.ts";

/** Leaves out the tasks that build a scene and draw its first frames. */
const WARM_UP_MS = 1000;

/** The longest task on the main thread. Only Chromium reports them, and only those over 50 ms. */
export class LongTasks {
  readonly element = element("small", { className: "long-tasks" });
  readonly #observer: PerformanceObserver | undefined;
  #sinceMs = 0;
  #durations: number[] = [];

  constructor() {
    if (PerformanceObserver.supportedEntryTypes.includes("longtask")) {
      this.#observer = new PerformanceObserver((tasks) => {
        for (const { startTime, duration } of tasks.getEntries()) {
          if (startTime >= this.#sinceMs) this.#durations.push(duration);
        }
        this.#show();
      });
      this.#observer.observe({ type: "longtask" });
    }
    this.reset();
  }

  reset(): void {
    this.#sinceMs = performance.now() + WARM_UP_MS;
    this.#durations = [];
    this.#show();
  }

  dispose(): void {
    this.#observer?.disconnect();
  }

  #show(): void {
    const { length } = this.#durations;
    const longest = length > 0 ? `${formatNumber(Math.max(...this.#durations))} ms (${length} over 50)` : "under 50 ms";
    this.element.textContent = `Longest main-thread task: ${this.#observer ? longest : "n/a"}`;
  }
}
