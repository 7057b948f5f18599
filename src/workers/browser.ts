import { expose } from "comlink";
import { JobLoop } from "./job-loop.ts";

expose(new JobLoop(() => postMessage(null)));
