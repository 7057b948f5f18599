import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { inflateSync } from "node:zlib";
import type { Endpoint } from "comlink";
import adapter from "comlink/dist/umd/node-adapter.js";
import { WORKER_SOURCE } from "../../workers/generated/node.ts";
import type { Platform } from "./platform.ts";
import { onNextTick } from "./refresh.ts";

const nodeEndpoint = adapter as unknown as (worker: Worker) => Endpoint;

export const nodePlatform: Platform = {
  coreCount: availableParallelism(),
  mayBlock: true,
  hasLocalCode: true,
  findObstacle: () => undefined,
  fixForWorkers:
    "Let the process start threads (--allow-worker, under Node's permission model), or ask for fewer workers.",

  // Node takes longer to load the web's streams than to draw a frame.
  unpack: async (base64) => inflateSync(Buffer.from(base64, "base64")) as Uint8Array<ArrayBuffer>,

  startWorker({ onMessage, onError }) {
    // The program's own flags, such as --input-type=module or a loader, are not meant for this script.
    const worker = new Worker(WORKER_SOURCE, { eval: true, execArgv: [], name: "rastile" });
    worker.on("message", onMessage).on("error", onError);
    worker.on("exit", (code) => onError(`it exited with code ${code}`));
    return {
      endpoint: nodeEndpoint(worker),
      keepAlive: (isNeeded) => (isNeeded ? worker.ref() : worker.unref()),
      terminate: () => worker.terminate(),
    };
  },

  after(milliseconds, task) {
    const timer = setTimeout(task, milliseconds).unref();
    return () => clearTimeout(timer);
  },

  defer: setImmediate,

  onNextRefresh: onNextTick,
};
