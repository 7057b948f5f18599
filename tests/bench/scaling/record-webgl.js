// A context keeps no timeline, so its jobs are timed where the job board calls its kernels. This changes the process
// for good, and needs one of its own.
import { EventEmitter } from "node:events";
import { syncBuiltinESMExports } from "node:module";
import threads from "node:worker_threads";
import { createCanvas } from "rastile/webgl";
import { Entry } from "../../../dist/core/kernels/gl/constants.js";
import { times } from "../scenes/random.js";
import { warmUp } from "../timing.js";
import { openScene, WEBGL_SCENES } from "../webgl/index.js";
import { toSteps } from "./replay.js";

/** A caller draws alone until its workers have started. With these, it runs all jobs, as they are cut for all threads. */
class AbsentWorker extends EventEmitter {
  postMessage() {}
  ref() {}
  unref() {}
  terminate() {}
}

/** Gives a list, to which each job adds itself. */
function timeJobs() {
  const timeline = [];
  let step = 0;
  const { Instance } = WebAssembly;
  WebAssembly.Instance = class {
    constructor(module, imports) {
      const { exports } = new Instance(module, imports);
      function openStep(record, thread, entry) {
        step++;
        return exports.openStep(record, thread, entry);
      }
      function runJob(record, thread, entry, job) {
        const startMs = performance.now();
        exports.runJob(record, thread, entry, job);
        timeline.push({ stage: Entry[entry].toLowerCase(), step, startMs, endMs: performance.now() });
      }
      this.exports = exports.runJob ? { ...exports, openStep, runJob } : exports;
    }
  };
  return timeline;
}

/** For one thread and then for each of `threadCounts`, the steps of `frameCount` frames. */
export async function record(scene, { size, seed }, threadCounts, frameCount) {
  threads.Worker = AbsentWorker;
  syncBuiltinESMExports();
  const timeline = timeJobs();
  const contexts = [1, ...threadCounts].map((count) => {
    return openScene(WEBGL_SCENES[scene], createCanvas(size.width, size.height, { workers: count - 1 }), seed);
  });
  for (const { draw } of contexts) await warmUp(() => draw(0));
  function recordFrame({ draw }) {
    timeline.length = 0;
    const startMs = performance.now();
    draw(0);
    return toSteps({ timeline, frameMs: performance.now() - startMs }, "script and GL calls");
  }
  // They take turns, so that a slow spell of the machine falls on all alike.
  const rounds = times(frameCount, () => contexts.map(recordFrame));
  return contexts.map((_, index) => rounds.map((round) => round[index]));
}
