import { expose, transfer } from "comlink";
import type { RastileError } from "rastile";
import { type Inputs, type Result, ShaderCanvas } from "./shader-canvas.ts";

let canvas = new ShaderCanvas();

const api = {
  /** Answers once the worker has loaded. */
  ping(): void {},

  draw(source: string, inputs: Inputs): Result {
    try {
      const result = canvas.draw(source, inputs);
      return transfer(result, result.picture ? [result.picture.data.buffer] : []);
    } catch (error) {
      // The context is lost, or in doubt, so the next shader gets another.
      canvas.dispose();
      canvas = new ShaderCanvas();
      const { code, message } = error as RastileError;
      const reason = code === "disposed" ? "a loop in it does not seem to end" : `of an error: ${message}`;
      return { log: `ERROR: The shader was stopped, because ${reason}` };
    }
  },
};

export type WorkerApi = typeof api;
expose(api);
