import { type Remote, wrap } from "comlink";
import type { Inputs, Result } from "./shader-canvas.ts";
import type { WorkerApi } from "./worker.ts";

const FRAME_LIMIT_SECONDS = 10;

/**
 * Draws in a worker, so that typing never waits for a shader. rastile stops a loop that never ends, but one that is
 * merely long may take hours over all the pixels, and only ending its thread stops that.
 */
export class Runner {
  #worker: Worker | undefined;
  #started: Promise<{ api: Remote<WorkerApi> }> | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** One call at a time. */
  async draw(source: string, inputs: Inputs): Promise<Result> {
    this.#started ??= this.#start();
    const { api } = await this.#started;
    const tooSlow = new Promise<Result>((resolve) => {
      this.#timer = setTimeout(() => {
        this.dispose();
        resolve({ log: `ERROR: The shader was stopped, because a frame took over ${FRAME_LIMIT_SECONDS} seconds` });
      }, 1000 * FRAME_LIMIT_SECONDS);
    });
    return Promise.race([api.draw(source, inputs), tooSlow]).finally(() => clearTimeout(this.#timer));
  }

  /** Ends the worker, and with it the context and its threads. The next `draw` starts another. */
  dispose(): void {
    clearTimeout(this.#timer);
    this.#worker?.terminate();
    this.#worker = this.#started = undefined;
  }

  #start(): Promise<{ api: Remote<WorkerApi> }> {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    const api = wrap<WorkerApi>(worker);
    this.#worker = worker;
    return new Promise((resolve, reject) => {
      worker.addEventListener("error", () => reject(new Error("The worker that draws the shader could not start")));
      void api.ping().then(() => resolve({ api }));
    });
  }
}
