import { expect, test } from "vitest";
import { cutJobs, HAND_OVER_MS, replay, toSteps } from "./scaling/replay.js";
import { Random, times } from "./scenes/random.js";
import { sum } from "./statistics.js";

const stepOf = (stage, jobs, isSerial = false) => ({ stage, jobs, isSerial });

test("a timeline becomes steps that add up to the frame", () => {
  const timeline = [
    { stage: "snapshot", step: 0, startMs: 0, endMs: 1 },
    { stage: "bin", step: 1, startMs: 2, endMs: 3 },
    { stage: "bin", step: 1, startMs: 3.5, endMs: 5 },
    { stage: "bin", step: 2, startMs: 5, endMs: 6 },
    { stage: "raster", step: 3, startMs: 6, endMs: 9 },
  ];
  expect(toSteps({ timeline, frameMs: 10 })).toEqual([
    stepOf("snapshot", [1], true),
    stepOf("bin", [1.5, 1.5]),
    stepOf("bin", [1]),
    stepOf("raster", [3]),
    stepOf("between steps", [2], true),
  ]);
});

test("serial work limits the speed-up as Amdahl's law says", () => {
  const { frameMs, speedUp, limit } = replay([stepOf("snapshot", [10], true), stepOf("raster", Array(90).fill(1))], 9);
  expect(frameMs).toBeCloseTo(20 + HAND_OVER_MS, 9);
  expect(speedUp).toBeCloseTo(100 / frameMs, 9);
  expect(limit).toEqual({ cause: "snapshot: on the caller alone", share: expect.closeTo((10 - 10 / 9) / frameMs, 9) });
});

test.each([
  [[5, 5], 5, "raster: fewer jobs than threads"],
  [[20, 1, 1, 1, 1], 20, "raster: one long job"],
  [[2, 2, 2, 2, 2], 4, "raster: uneven last jobs"],
  [[2, 2, 2, 2], 2, "hand-overs between steps"],
])("jobs of %j on four threads take %d: %s", (jobs, ms, cause) => {
  const frameMs = expect.closeTo(ms + HAND_OVER_MS, 9);
  expect(replay([stepOf("raster", jobs)], 4)).toMatchObject({ frameMs, limit: { cause } });
});

test("presenting costs its share while the workers have jobs, and is the whole frame once they have none", () => {
  const steps = [stepOf("raster", Array(90).fill(1))];
  expect(replay(steps, 1, 10).frameMs).toBeCloseTo(100, 9);
  expect(replay(steps, 4, 10).frameMs).toBeCloseTo(25 + HAND_OVER_MS, 9);
  const limit = { cause: "present: on the caller alone" };
  expect(replay(steps, 31, 10)).toMatchObject({
    frameMs: expect.closeTo(10, 9),
    speedUp: expect.closeTo(10, 9),
    limit,
  });
});

test("a step waits for all of the one before it", () => {
  expect(replay([stepOf("bin", [4, 1]), stepOf("raster", [1, 4])], 2).frameMs).toBeCloseTo(8 + 2 * HAND_OVER_MS, 9);
});

test("any jobs end within the bounds of list scheduling, and one thread gains nothing", () => {
  const random = new Random(1);
  for (let threads = 2; threads <= 32; threads++) {
    const jobs = times(100, () => random.between(0, 2) ** 4);
    const ms = replay([stepOf("raster", jobs)], threads).frameMs - HAND_OVER_MS;
    expect(ms + 1e-9).toBeGreaterThan(Math.max(sum(jobs) / threads, ...jobs));
    expect(ms).toBeLessThan(sum(jobs) / threads + Math.max(...jobs));
    expect(replay([stepOf("raster", jobs)], 1).speedUp).toBeCloseTo(1, 9);
  }
});

test("cutting splits the longest jobs of one stage, in place, and never joins any", () => {
  const steps = [stepOf("bin", [50]), stepOf("raster", [1, 12, 5])];
  expect(cutJobs(steps, "raster", 6)).toEqual([steps[0], stepOf("raster", [1, 4, 4, 4, 2.5, 2.5])]);
  expect(cutJobs(steps, "raster", 2)).toEqual(steps);
  expect(cutJobs(steps, "sort", 4)).toEqual(steps);
});
