// The pool and its job board, with modules that only count.
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { QUEUE_COUNT, RING_STEPS } from "../../src/core/jobs/board.ts";
import { ModuleDirectory } from "../../src/core/jobs/module-directory.ts";
import { ModuleInstances, rowOf } from "../../src/core/jobs/module-instances.ts";
import { Takers } from "../../src/core/jobs/step.ts";
import { nodePlatform } from "../../src/main/pool/node-platform.ts";
import { Pool } from "../../src/main/pool/pool.ts";
import { times } from "../support/random.js";
import { counter, multiplier, TRAP, WORDS } from "./modules.js";

function setUp(workers, platform = nodePlatform) {
  const pool = Pool.acquire({ platform, workers, memoryLimit: 2 ** 26 });
  onTestFinished(() => pool.release());
  const module = pool.addModule(counter(pool.isShared));

  /** A step, with an accessor for each word of its record. */
  function step({ takers, entry = 0, ...words }) {
    const record = pool.heap.allocateZeroed("a test", 4 * WORDS.length).address;
    const made = { module, entry, record, takers };
    const view = () => new Int32Array(pool.heap.bytes.buffer, record);
    WORDS.forEach((name, index) => {
      Object.defineProperty(made, name, {
        get: () => Atomics.load(view(), index),
        set: (value) => Atomics.store(view(), index, value),
      });
    });
    return Object.assign(made, words);
  }
  return { pool, queue: pool.createQueue(), step };
}

const taskOf = (steps, more) => ({ steps, stallTimeout: 60_000, onEnd: vi.fn(), ...more });
const endOf = (task) => new Promise((resolve) => task.onEnd.mockImplementation(resolve));
const quietWarnings = () => {
  const spy = vi.spyOn(console, "warn").mockImplementation(() => {});
  onTestFinished(() => spy.mockRestore());
  return spy;
};

/** Waits without giving the event loop a turn. */
function blockUntil(condition) {
  const pause = new Int32Array(new SharedArrayBuffer(4));
  for (let turn = 0; !condition() && turn < 20_000; turn++) Atomics.wait(pause, 0, 0, 1);
  expect(condition()).toBe(true);
}

describe.each([0, 2])("with %i workers", (workers) => {
  test("a new pool finishes tasks at once, each step after all jobs of the one before", () => {
    const { queue, step } = setUp(workers);
    const steps = [];
    for (let index = 0; index < 3 * RING_STEPS; index++)
      steps.push(step({ jobs: index % 5, before: steps.at(-1)?.record }));
    const tasks = [steps.slice(0, 7), [], steps.slice(7)].map((part) => taskOf(part));
    for (const task of tasks) queue.submit(task);
    queue.finish(tasks[2]);
    expect(steps.map(({ runs }) => runs)).toEqual(steps.map(({ jobs }) => jobs));
    expect(steps.slice(1).map(({ runsBefore }) => runsBefore)).toEqual(steps.slice(0, -1).map(({ jobs }) => jobs));
    for (const { onEnd } of tasks) expect(onEnd.mock.calls).toEqual([["done", undefined]]);
  });

  test("more queues than the board has room for all end, from the event loop or by finish", async () => {
    const { pool, step } = setUp(workers);
    const tasks = times(2 * QUEUE_COUNT + 1, () => taskOf([step({ jobs: 3 }), step({ jobs: 1 })]));
    const ends = tasks.map(endOf);
    const queues = tasks.map(() => pool.createQueue());
    for (const [index, task] of tasks.entries()) queues[index].submit(task);
    queues.at(-1).finish();
    expect(tasks.filter(({ onEnd }) => onEnd.mock.calls.length > 0)).toEqual([tasks.at(-1)]);
    expect(new Set(await Promise.all(ends))).toEqual(new Set(["done"]));
    expect(new Set(tasks.map(({ steps }) => `${steps.map(({ runs }) => runs)}`))).toEqual(new Set(["3,1"]));
  });

  test("a step halts its queue until the caller has looked, who may go back, or fail the task", () => {
    const { queue, step } = setUp(workers);
    const [first, halting, behind] = [step({ jobs: 4 }), step({ jobs: -1 }), step({ jobs: 2 })];
    const onHalt = vi.fn(() => {
      expect([first.runs, behind.runs]).toEqual([4, 0]);
      halting.jobs = 3;
      return 0;
    });
    const error = new Error("No room");
    const doomed = taskOf([step({ jobs: -1 })], { onHalt: vi.fn().mockThrow(error) });
    for (const task of [taskOf([first, halting], { onHalt }), doomed, taskOf([behind])]) queue.submit(task);
    queue.finish();
    expect(onHalt.mock.calls).toEqual([[1]]);
    expect(doomed.onEnd.mock.calls).toEqual([["failed", error]]);
    expect([first.runs, halting.runs, behind.runs]).toEqual([8, 3, 2]);
  });

  test("a cancelled task starts no more jobs, and spares those around it", () => {
    const { queue, step } = setUp(workers);
    const tasks = times(4, () => taskOf(times(2, () => step({ jobs: 50, takers: Takers.Caller }))));
    for (const task of tasks) queue.submit(task);
    queue.cancel(tasks[0]);
    queue.cancel(tasks[2]);
    queue.finish();
    expect(tasks.map(({ steps }) => steps[0].runs + steps[1].runs)).toEqual([0, 100, 0, 100]);
    expect(tasks.map(({ onEnd }) => onEnd.mock.lastCall[0])).toEqual(["cancelled", "done", "cancelled", "done"]);
  });

  test("modules call modules, which outlast the tasks before their drop, and whose rows are reused", () => {
    const { pool, queue, step } = setUp(workers);
    const rows = new Set();
    for (let factor = 1; factor <= 20; factor++) {
      const callee = pool.addModule(multiplier(pool.isShared, factor));
      const caller = step({ jobs: 100, callee });
      queue.submit(taskOf([caller]));
      pool.dropModule(callee);
      queue.finish();
      expect(caller.sum).toBe(4950 * factor);
      rows.add(rowOf(callee));
    }
    expect(rows.size).toBe(1);
  });

  test("a trap fails the pending tasks, and the next one runs in the same heap", () => {
    const [{ queue, step }, warn] = [setUp(workers), quietWarnings()];
    const tasks = [taskOf([step({ jobs: 9, entry: TRAP })]), taskOf([step({ jobs: 1 })])];
    const later = step({ jobs: 5 });
    for (const task of tasks) queue.submit(task);
    queue.finish();
    for (const { onEnd } of tasks) expect(onEnd.mock.calls).toMatchObject([["failed", { code: "worker-failed" }]]);
    queue.submit(taskOf([later]));
    queue.finish();
    expect(later.runs).toBe(5);
    expect(warn).toHaveBeenCalledOnce();
  });
});

test("workers join, and go from task to task in memory that has grown, while the caller never yields", () => {
  const { pool, queue, step } = setUp(2);
  const tasks = times(3, () => {
    pool.heap.allocate("a test", 2 ** 23);
    const task = taskOf([step({ jobs: 20, takers: Takers.Workers }), step({ jobs: 1, takers: Takers.Workers })]);
    queue.submit(task);
    return task;
  });
  blockUntil(() => tasks[2].steps[1].runs === 1);
  blockUntil(() => queue.progress(tasks[2]) === 2);
  expect(tasks[0].onEnd).not.toHaveBeenCalled();
  expect(queue.poll()).toBe(true);
  expect(queue.isEmpty).toBe(true);
});

test.each([true, false])("finish gives up on a worker that hangs in a job, where mayBlock is %s", (mayBlock) => {
  const [{ queue, step }, warn] = [setUp(1, { ...nodePlatform, mayBlock }), quietWarnings()];
  const task = taskOf([step({ jobs: 1, gate: 1, takers: Takers.Workers })], { stallTimeout: 50 });
  queue.submit(task);
  blockUntil(() => task.steps[0].threads !== 0);
  queue.finish();
  expect(task.onEnd.mock.calls).toMatchObject([["failed", { code: "worker-failed" }]]);
  expect(warn.mock.lastCall[0]).toContain("no life");
});

test("a task that was submitted before its workers were refused is not lost", async () => {
  quietWarnings();
  const startWorker = vi
    .fn(nodePlatform.startWorker)
    .mockImplementationOnce(nodePlatform.startWorker)
    .mockThrow(new Error("No"));
  const { pool, queue, step } = setUp(2, { ...nodePlatform, startWorker });
  const task = taskOf([step({ jobs: 30, takers: Takers.Workers })]);
  const end = endOf(task);
  queue.submit(task);
  expect([await end, task.steps[0].runs]).toEqual(["done", 30]);
  await pool.ready();
  expect(pool.workers).toBe(0);
});

test("a thread lets go of a dropped module, and its number calls nothing again", () => {
  const { heap } = setUp(0).pool;
  const directory = new ModuleDirectory(heap, 1);
  const instances = new ModuleInstances(heap.memory, 0, directory.words, new Map());
  const dropped = directory.add(multiplier(false, 2));
  expect(instances.exportsOf(dropped).second(4)).toBe(8);
  directory.drop(dropped);
  instances.evictDropped();
  expect(instances.size).toBe(0);
  expect(instances.exportsOf(directory.add(multiplier(false, 3))).second(4)).toBe(12);
  expect(() => instances.exportsOf(dropped)).toThrow("no module");
});
