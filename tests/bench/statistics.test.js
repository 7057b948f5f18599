import { describe, expect, test } from "vitest";
import { Random, times } from "./scenes/random.js";
import { chancesOfU, estimateRatio, geometricMean, judgeChange, median, spread, sum } from "./statistics.js";
import { interleave } from "./timing.js";

/** Ten times around `center`, with a few per cent of jitter and now and then a long stall. */
function noisyTimes(random, center) {
  return times(10, () => center * random.between(0.96, 1.04) * (random.between(0, 1) < 0.05 ? 1.5 : 1));
}

test("summaries", () => {
  expect(median([100, 9, 20])).toBe(20);
  expect(median([4, 1, 3, 2])).toBe(2.5);
  expect(geometricMean([2, 8])).toBeCloseTo(4, 12);
  expect(spread([90, 100, 110, 95, 1000])).toBeCloseTo(0.1, 12);
});

test("the chances of U are those found by counting every order", () => {
  const [m, n] = [4, 6];
  const counts = Array(m * n + 1).fill(0);
  for (let mask = 0; mask < 1 << (m + n); mask++) {
    const ranks = times(m + n, (rank) => rank).filter((rank) => (mask >> rank) & 1);
    if (ranks.length === m) counts[sum(ranks.map((rank, index) => rank - index))]++;
  }
  expect(chancesOfU(m, n)).toEqual(counts.map((count) => expect.closeTo(count / sum(counts), 12)));
});

test("ten samples against ten give the 24th ratio from each end, as U's critical value of 23 says", () => {
  const random = new Random(1);
  const [before, after] = [noisyTimes(random, 10), noisyTimes(random, 12)];
  const ratios = after.flatMap((a) => before.map((b) => a / b)).sort((a, b) => a - b);
  expect(estimateRatio(before, after, 0.05)).toEqual({ ratio: median(ratios), interval: [ratios[23], ratios[76]] });
});

test("the interval holds the true ratio as often as it claims", () => {
  const random = new Random(2);
  const intervals = times(1000, () => estimateRatio(noisyTimes(random, 10), noisyTimes(random, 13), 0.05).interval);
  const misses = intervals.filter(([low, high]) => low > 1.3 || high < 1.3).length;
  expect(misses).toBeGreaterThan(20);
  expect(misses).toBeLessThan(65);
});

describe("a change", () => {
  const steady = times(10, (index) => 100 + 0.1 * index);
  const scaled = (factor) => steady.map((time) => time * factor);

  test.each([
    [1.1, "slower"],
    [0.9, "faster"],
    [1, "within noise"],
    [1.015, "within noise"],
  ])("by a factor of %d is %s", (factor, verdict) => {
    expect(judgeChange(steady, scaled(factor), 24)).toMatchObject({ verdict, ratio: expect.closeTo(factor, 3) });
  });

  test("is not made by one stall", () => {
    expect(judgeChange(steady, steady.with(3, 5000), 1).verdict).toBe("within noise");
  });

  test("smaller than the noise is not called", () => {
    const wild = times(10, (index) => 60 + 10 * index);
    const after = wild.map((time) => 1.1 * time);
    expect(judgeChange(wild, after, 1).verdict).toBe("within noise");
  });

  test("needs more rounds as more cases are compared", () => {
    const after = scaled(2).slice(0, 3);
    expect(judgeChange(steady, after, 1).verdict).toBe("slower");
    expect(judgeChange(steady, after, 24)).toMatchObject({ verdict: "too few rounds", interval: null });
  });
});

test("rounds take the subjects in turns, back and forth", async () => {
  const order = [];
  const samples = await interleave(["a", "b", "c"], 3, (subject, round) => order.push(subject) && subject + round);
  expect(order.join("")).toBe("abccbaabc");
  expect(samples[2]).toEqual(["c0", "c1", "c2"]);
});
