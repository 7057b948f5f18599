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
      if ((error as RastileError).code !== "disposed") throw error;
      // The context was lost, and the next shader needs another.
      canvas.dispose();
      canvas = new ShaderCanvas();
      return { log: "ERROR: The shader was stopped, because a loop in it does not seem to end" };
    }
  },
};

export type WorkerApi = typeof api;
expose(api);
