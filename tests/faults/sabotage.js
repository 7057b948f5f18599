// Faults for workers to suffer. Importing this puts `saboteur` before the workers' script, and a test sets its plan.
import { syncBuiltinESMExports } from "node:module";
import threads, { setEnvironmentData } from "node:worker_threads";
import { onTestFinished } from "vitest";
import { WORKER_BUILD } from "../../src/workers/generated/build.ts";

export const FAULTS = ["throws", "exits", "spins", "sleeps", "cannot start", "never answers", "is stale"];
export const ANY_STAGE = -1;
/** The jobs of antialiasing and built-in effects. */
export const PASSES = -2;

/** The fault, its stage, and how many more times it is to happen. */
const plan = new Int32Array(new SharedArrayBuffer(12));
setEnvironmentData("sabotage", plan);

/** Runs in the worker, so it may use nothing of this file. */
function saboteur(plan, FAULTS, ANY_STAGE, PASSES) {
  const isDue = (...faults) => faults.includes(FAULTS[plan[0]]) && plan[2] > 0 && Atomics.sub(plan, 2, 1) > 0;
  const sleep = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  if (isDue("cannot start")) throw new Error("No threads today");
  if (isDue("never answers")) sleep();
  if (isDue("is stale")) globalThis.staleBuild = "older";

  const before =
    (run, stageOf) =>
    (...parameters) => {
      if (plan[1] === ANY_STAGE || plan[1] === stageOf(parameters)) {
        if (isDue("throws")) throw new WebAssembly.RuntimeError("unreachable");
        if (isDue("exits")) process.exit(9);
        if (isDue("spins")) for (;;);
        if (isDue("sleeps")) sleep();
      }
      return run(...parameters);
    };
  const { Instance, Module } = WebAssembly;
  WebAssembly.Instance = class {
    constructor(module, imports) {
      const { exports } = new Instance(module, imports);
      const isEffect = !Module.imports(module).some(({ name }) => name === "workspace");
      this.exports = { ...exports, runJob: before(exports.runJob, ([, , stage]) => (isEffect ? PASSES : stage)) };
    }
  };
}

function withSaboteur(source) {
  const plan = 'require("node:worker_threads").getEnvironmentData("sabotage")';
  const script = source.replaceAll(new RegExp(`.${WORKER_BUILD}.`, "g"), "(globalThis.staleBuild ?? $&)");
  return `(${saboteur})(${plan}, ${JSON.stringify(FAULTS)}, ${ANY_STAGE}, ${PASSES});\n${script}`;
}

threads.Worker = class extends threads.Worker {
  constructor(source, options) {
    super(withSaboteur(source), options);
  }
};
syncBuiltinESMExports();

/** Until the test ends. Returns a function that says whether the fault has happened that often. */
export function sabotage(fault, { stage = ANY_STAGE, count = 1 } = {}) {
  plan.set([FAULTS.indexOf(fault), stage, count]);
  onTestFinished(() => void plan.fill(0));
  return () => Atomics.load(plan, 2) <= 0;
}
