import { createRenderer } from "rastile";
import { describeScene } from "../scenes/index.js";
import { drawPose, lapOf, toRastile } from "../scenes/to-rastile.js";
import { sum } from "../statistics.js";
import { warmUp } from "../timing.js";
import { cutJobs, toSteps } from "./replay.js";

/**
 * For one thread and then for each of `threadCounts`, the steps of `frameCount` frames. Job times come from one
 * thread, since threads that outnumber the cores interrupt each other. But more threads cut a frame into more jobs, so
 * real frames on those threads say how many.
 */
export async function record(scene, { size, seed }, threadCounts, frameCount) {
  const renderer = await createRenderer({ ...size, workers: 0, timeline: true });
  const stage = toRastile(describeScene(scene, seed));
  await warmUp(lapOf(renderer, stage));
  const whole = [];
  while (whole.length < frameCount) whole.push(toSteps(await drawPose(renderer, stage, 0)));
  const recordings = [whole];
  for (const threads of threadCounts) {
    await renderer.setWorkers(threads - 1);
    const frame = await drawPose(renderer, stage, 0);
    const cutStage = (steps, name) => cutJobs(steps, name, sum(frame.threads.map(({ jobs }) => jobs[name])));
    recordings.push(whole.map((steps) => Object.keys(frame.stageMs).reduce(cutStage, steps)));
  }
  await renderer.dispose();
  return recordings;
}
