// A browser composites WebGL after the last callback of an animation frame, but gives scripts no turn there. So whenever
// the app asks for a frame, the clock moves its own callback behind the app's.
import type { Platform } from "../pool/platform.ts";
import { intercept } from "./intercept.ts";
import type { Scope } from "./scope.ts";

interface Frame {
  /** Cancels the clock's callback. */
  cancel?: () => void;
}

export class FrameClock {
  readonly #platform: Platform;
  /** The one that callbacks are now being asked for. */
  #upcoming: Frame | undefined;
  #tasks: (() => void)[] = [];
  #isAsking = false;

  constructor(scope: Scope, platform: Platform) {
    this.#platform = platform;
    intercept(scope, "requestAnimationFrame", {
      apply: (request, receiver, [callback]) => {
        if (this.#isAsking || typeof callback !== "function") return request.call(receiver, callback);
        const id = request.call(receiver, (time: number) => {
          this.#begin(frame);
          callback(time);
        });
        const frame = this.#comeLast();
        return id;
      },
    });
  }

  /** Runs `task` at the end of this frame or, between frames, of the next. */
  atEndOfFrame(task: () => void): void {
    this.#tasks.push(task);
    if (!this.#upcoming) this.#comeLast();
  }

  #comeLast(): Frame {
    const frame = this.#upcoming ?? {};
    this.#upcoming = frame;
    frame.cancel?.();
    this.#isAsking = true;
    frame.cancel = this.#platform.onNextRefresh(() => this.#end(frame));
    this.#isAsking = false;
    return frame;
  }

  #begin(frame: Frame): void {
    if (this.#upcoming === frame) this.#upcoming = undefined;
  }

  #end(frame: Frame): void {
    this.#begin(frame);
    const tasks = this.#tasks;
    if (tasks.length === 0) return;
    this.#tasks = [];
    // An app that kept the browser's own requestAnimationFrame has by now asked for its next frame unseen.
    this.#comeLast();
    for (const task of tasks) task();
  }
}

const clocks = new WeakMap<Scope, FrameClock>();

/** It starts when it is first asked for. */
export function frameClockOf(scope: Scope, platform: Platform): FrameClock {
  const clock = clocks.get(scope) ?? new FrameClock(scope, platform);
  clocks.set(scope, clock);
  return clock;
}
