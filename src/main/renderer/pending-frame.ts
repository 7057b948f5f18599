import { checkInstance } from "../../core/check.ts";
import { RastileError } from "../../core/errors.ts";
import type { Engine } from "./engine.ts";
import { type DrawnFrame, type FrameRequest, releaseDrawn } from "./frame-request.ts";

function abortError(signal: AbortSignal): RastileError {
  return new RastileError("aborted", "The frame was aborted", { cause: signal.reason });
}

/** Throws if it is aborted already. */
export function checkSignal(signal: AbortSignal | undefined): AbortSignal | undefined {
  if (signal !== undefined && checkInstance("signal", signal, AbortSignal, "an AbortSignal").aborted)
    throw abortError(signal);
  return signal;
}

export type Draft = Omit<FrameRequest, "onDrawn" | "onFailed">;

/** What a call asks of an engine: a request for each view. */
export interface Submission {
  drafts: Draft[];
  /** Makes one frame of what they drew. */
  join(views: DrawnFrame[]): DrawnFrame;
}

/** A frame that was submitted to an engine, and the calls that wait for it. */
export class PendingFrame<Result> {
  /** It settles when no thread works on the frame any more, which may be after its calls have been aborted. */
  readonly result: Promise<Result>;
  /** What `result` was rejected with, for a caller that cannot wait. */
  failure: unknown;
  readonly #engine: Engine;
  #settle!: (finish: () => DrawnFrame) => void;
  #requests: FrameRequest[] = [];
  #waiters = 0;

  constructor(engine: Engine, submission: Submission, take: (drawn: DrawnFrame) => Result) {
    this.#engine = engine;
    this.result = new Promise((resolve, reject) => {
      this.#settle = (finish) => {
        try {
          resolve(take(finish()));
        } catch (error) {
          this.failure = error;
          reject(error);
        }
      };
    });
    this.#submit(submission);
  }

  /** If it is still waiting its turn in that engine, it becomes the newer frame. Returns whether it did. */
  replace(engine: Engine, newer: Submission): boolean {
    if (!this.#requests.every((request) => engine.isWaiting(request))) return false;
    this.#submit(newer);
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
        if (--this.#waiters > 0) return;
        for (const request of this.#requests.toReversed()) this.#engine.cancel(request, error);
      };
      signal.addEventListener("abort", onAbort);
      void this.result.then(resolve, reject).then(() => signal.removeEventListener("abort", onAbort));
    });
  }

  #submit({ drafts, join }: Submission): void {
    const views: DrawnFrame[] = [];
    const errors: unknown[] = [];
    let left = drafts.length;
    const finish = (): DrawnFrame => {
      try {
        if (errors.length > 0) throw errors[0];
        return join(views);
      } catch (error) {
        views.forEach(releaseDrawn);
        throw error;
      }
    };
    const replaced = this.#requests;
    this.#requests = drafts.map((draft, index) => ({
      ...replaced[index],
      ...draft,
      onDrawn: (drawn) => {
        views[index] = drawn;
        if (--left === 0) this.#settle(finish);
      },
      onFailed: (error) => {
        errors.push(error);
        if (--left === 0) this.#settle(finish);
      },
    }));
    this.#engine.submit(this.#requests, replaced);
  }
}
