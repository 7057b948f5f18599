import { createRenderer } from "rastile";
import { describeScene, SCENES } from "../scenes/index.js";
import { POSE_COUNT } from "../scenes/poses.js";
import { toRastile } from "../scenes/to-rastile.js";
import { geometricMean, median } from "../statistics.js";
import { against } from "../table.js";
import { interleave } from "../timing.js";

const WARM_UP_FRAMES = 2 * POSE_COUNT;
const TIMED_FRAMES = 3 * POSE_COUNT;

/** The time from one finished frame to the next, in a loop that is already running. */
async function loopFrameMs(renderer, { scene, camera, pose }) {
  const finishTimes = [];
  let ticks = 0;
  let lastStats = renderer.stats;
  await new Promise((resolve) => {
    const stop = renderer.loop(scene, camera, (_, stats) => {
      pose(ticks++ % POSE_COUNT);
      if (stats && stats !== lastStats) finishTimes.push(performance.now());
      lastStats = stats;
      if (finishTimes.length > WARM_UP_FRAMES + TIMED_FRAMES) resolve(stop());
    });
  });
  // Frames still under way must not run into the next sample.
  await renderer.render(scene, camera);
  return (finishTimes[WARM_UP_FRAMES + TIMED_FRAMES] - finishTimes[WARM_UP_FRAMES]) / TIMED_FRAMES;
}

export async function mainLoop({ size, seed, rounds }) {
  const renderers = [await createRenderer({ ...size, workers: 0 }), await createRenderer({ ...size, raster: "main" })];
  const figures = [];
  for (const name of Object.keys(SCENES)) {
    const stage = toRastile(describeScene(name, seed));
    const [alone, helped] = (await interleave(renderers, rounds, (one) => loopFrameMs(one, stage))).map(median);
    figures.push({ label: name, value: alone / helped, unit: "x", detail: against(helped, alone) });
  }
  for (const renderer of renderers) await renderer.dispose();
  const value = geometricMean(figures.map((figure) => figure.value));
  return [{ label: 'raster "main" over workers: 0, geometric mean', value, unit: "x" }, ...figures];
}
