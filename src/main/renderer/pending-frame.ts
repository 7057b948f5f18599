import { checkInstance } from "../../core/check.ts";
import { RastileError } from "../../core/errors.ts";
import type { Engine } from "./engine.ts";
import type { DrawnFrame, FrameRequest } from "./frame-request.ts";

function abortError(signal: AbortSignal): RastileError {
  return new RastileError("aborted", "The frame was aborted", { cause: signal.reason });
}

/** Throws if it is aborted already. */
export function checkSignal(signal: AbortSignal | undefined): AbortSignal | undefined {
  if (signal !== undefined && checkInstance("signal", signal, AbortSignal, "an AbortSignal").aborted)
    throw abortError(signal);
  return signal;
}

/** A frame that was submitted to an engine, and the calls that wait for it. */
export class PendingFrame<Result> {
  /** It settles when no thread works on the frame any more, which may be after its calls have been aborted. */
  readonly result: Promise<Result>;
  /** What `result` was rejected with, for a caller that cannot wait. */
  failure: unknown;
  readonly #engine: Engine;
  #request!: FrameRequest;
  #waiters = 0;

  constructor(
    engine: Engine,
    request: Omit<FrameRequest, "onDrawn" | "onFailed">,
    take: (drawn: DrawnFrame) => Result,
  ) {
    this.#engine = engine;
    this.result = new Promise((resolve, reject) => {
      const onFailed = (error: unknown): void => {
        this.failure = error;
        reject(error);
      };
      const onDrawn = (drawn: DrawnFrame): void => {
        try {
          resolve(take(drawn));
        } catch (error) {
          onFailed(error);
        }
      };
      this.#request = { ...request, onDrawn, onFailed };
    });
    engine.submit(this.#request);
  }

  /** If it is still waiting its turn in that engine, it becomes the newer frame. Returns whether it did. */
  replace(engine: Engine, newer: Partial<FrameRequest>): boolean {
    const replaced = this.#request;
    if (!engine.isWaiting(replaced)) return false;
    this.#request = { ...replaced, ...newer };
    engine.submit(this.#request, replaced);
    return true;
  }

  /** The frame is cancelled once every call that waits for it is aborted. */
  wait(signal?: AbortSignal): Promise<Result> {
    this.#waiters++;
    if (!signal) return this.result;
    return new Promise((resolve, reject) => {
      const onAbort = (): void => {
        const error = abortError(signal);
        reject(error);
        if (--this.#waiters === 0) this.#engine.cancel(this.#request, error);
      };
      signal.addEventListener("abort", onAbort);
      void this.result.then(resolve, reject).then(() => signal.removeEventListener("abort", onAbort));
    });
  }
}
