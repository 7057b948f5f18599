import { expose, transfer } from "comlink";
import { type Inputs, type Result, ShaderCanvas } from "./shader-canvas.ts";

let canvas = new ShaderCanvas();

const api = {
  /** Answers once the worker has loaded. */
  ping(): void {},

  async draw(source: string, inputs: Inputs): Promise<Result> {
    const result = canvas.draw(source, inputs);
    // A context is never lost in the midst of a call, but just after.
    await Promise.resolve();
    if (!canvas.isLost) return transfer(result, result.picture ? [result.picture.data.buffer] : []);
    canvas = new ShaderCanvas();
    return { log: "ERROR: The shader was stopped, because a loop in it does not seem to end" };
  },
};

export type WorkerApi = typeof api;
expose(api);
