/** The chance that a run of unchanged code calls any of its cases faster or slower. */
const FALSE_ALARM_RATE = 0.05;
/** A machine drifts between runs in ways that no run can see in its own rounds, so smaller changes do not count. */
const SMALLEST_CHANGE = 1.02;

export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const geometricMean = (values) => Math.exp(sum(values.map(Math.log)) / values.length);

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** The median distance from the median, as a share of it. */
export function spread(values) {
  const middle = median(values);
  return median(values.map((value) => Math.abs(value - middle))) / middle;
}

/**
 * For samples of sizes m and n from one source, the chance of each value of Mann and Whitney's U: the number of
 * pairs in which the first sample has the larger value. The largest value of all is in the first sample with chance
 * m / (m + n), and then wins n pairs; otherwise it wins none for it. That gives a recurrence over the sizes.
 */
export function chancesOfU(m, n) {
  let row = Array.from({ length: n + 1 }, () => [1]);
  for (let i = 1; i <= m; i++) {
    const next = [[1]];
    for (let j = 1; j <= n; j++) {
      const chance = (_, u) => (i * (row[j][u - j] ?? 0) + j * (next[j - 1][u] ?? 0)) / (i + j);
      next.push(Array.from({ length: i * j + 1 }, chance));
    }
    row = next;
  }
  return row[n];
}

/**
 * How many times longer `after` takes than `before`: Hodges and Lehmann's estimate, the median ratio over all pairs.
 * The interval misses the true ratio with a chance of at most `risk`, whatever the shape of the noise. It is null if
 * the samples are too few for that.
 */
export function estimateRatio(before, after, risk) {
  const ratios = after.flatMap((a) => before.map((b) => a / b)).sort((a, b) => a - b);
  const chances = chancesOfU(before.length, after.length);
  let rank = -1;
  for (let tail = chances[0]; tail <= risk / 2; tail += chances[rank + 1]) rank++;
  return { ratio: median(ratios), interval: rank < 0 ? null : [ratios[rank], ratios.at(-1 - rank)] };
}

/** Tells a change from noise. The `caseCount` cases of a run share one false alarm rate (Bonferroni). */
export function judgeChange(before, after, caseCount) {
  const { ratio, interval } = estimateRatio(before, after, FALSE_ALARM_RATE / caseCount);
  return { ratio, interval, verdict: verdictOn(interval) };
}

function verdictOn(interval) {
  if (!interval) return "too few rounds";
  if (interval[0] > SMALLEST_CHANGE) return "slower";
  return interval[1] < 1 / SMALLEST_CHANGE ? "faster" : "within noise";
}
