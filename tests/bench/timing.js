// Runs in Node and in pages.
import { median } from "./statistics.js";

/** Long enough for V8 to have optimized the hot kernels. */
const WARM_UP_MS = 500;
const SAMPLE_MS = 300;

export async function elapsedMs(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** The median time of a lap, over as many whole laps as fill the duration. */
export async function sampleMs(lap, durationMs = SAMPLE_MS) {
  const times = [];
  const end = performance.now() + durationMs;
  do times.push(await elapsedMs(lap));
  while (performance.now() < end);
  return median(times);
}

export async function warmUp(lap, durationMs = WARM_UP_MS) {
  await sampleMs(lap, durationMs);
}

/**
 * Measures every subject once in each round, so that a slow spell of the machine falls on all alike, and not on all
 * the samples of one. Odd rounds run backward, which cancels a steady drift. Gives each subject's samples.
 */
export async function interleave(subjects, rounds, measure) {
  const samples = subjects.map(() => []);
  for (let round = 0; round < rounds; round++) {
    const order = [...subjects.keys()];
    for (const index of round % 2 ? order.reverse() : order) samples[index].push(await measure(subjects[index], round));
  }
  return samples;
}

/** The median time of each lap, once warm. They take turns lap by lap, since a shared machine's speed drifts within a second. */
export async function timeInTurns(laps, rounds) {
  for (const lap of laps) await warmUp(lap);
  const samples = laps.map(() => []);
  const end = performance.now() + rounds * laps.length * SAMPLE_MS;
  while (samples[0].length < rounds || performance.now() < end) {
    for (const [index, times] of (await interleave(laps, 2, elapsedMs)).entries()) samples[index].push(...times);
  }
  return samples.map(median);
}
