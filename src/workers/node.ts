import { type MessagePort, parentPort } from "node:worker_threads";
import { type Endpoint, expose } from "comlink";
import { JobLoop } from "./job-loop.ts";

const port = parentPort as MessagePort;
expose(new JobLoop(() => port.postMessage(null)), port as unknown as Endpoint);
