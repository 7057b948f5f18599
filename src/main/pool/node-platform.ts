import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { Endpoint } from "comlink";
import adapter from "comlink/dist/umd/node-adapter.js";
import { WORKER_SOURCE } from "../../workers/generated/node.ts";
import type { Platform } from "./platform.ts";

const nodeEndpoint = adapter as unknown as (worker: Worker) => Endpoint;

/** Node has no display, so loops keep to that of a common one. */
const REFRESH_MS = 1000 / 60;

export const nodePlatform: Platform = {
  coreCount: availableParallelism(),
  mayBlock: true,
  allowsWorkers: () => true,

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

  defer: setImmediate,

  onNextRefresh(task) {
    const timer = setTimeout(task, Math.ceil(REFRESH_MS - ((performance.now() + 1) % REFRESH_MS) + 1));
    return () => clearTimeout(timer);
  },
};
