// What more cores than this machine has might give, from recorded job times.
import { createRenderer } from "rastile";
import { inFreshProcess } from "../fresh-process.js";
import { describeScene, SCENES } from "../scenes/index.js";
import { drawPose, lapOf, toRastile } from "../scenes/to-rastile.js";
import { geometricMean, median, sum } from "../statistics.js";
import { formatNumber, formatTable } from "../table.js";
import { warmUp } from "../timing.js";
import { cutJobs, HAND_OVER_MS, replay, toSteps } from "./replay.js";

/** Two is there to be held against a measured speed-up. */
const THREAD_COUNTS = [2, 4, 8, 16, 32];
const RECORDINGS = { full: 15, quick: 5 };

export function list() {
  return Object.keys(SCENES).map((scene) => ({ name: `scaling/${scene}`, scene }));
}

/**
 * Job times come from one thread, since threads that outnumber the cores interrupt each other. But more threads cut a
 * frame into more jobs, so real frames on those threads say how many.
 */
async function cutFor(threads, recordings, renderer, stage) {
  await renderer.setWorkers(threads - 1);
  const frame = await drawPose(renderer, stage, 0);
  const cutStage = (steps, name) => cutJobs(steps, name, sum(frame.threads.map(({ jobs }) => jobs[name])));
  return recordings.map((steps) => Object.keys(frame.stageMs).reduce(cutStage, steps));
}

function medianReplay(recordings, threads) {
  const replays = recordings.map((steps) => replay(steps, threads)).sort((a, b) => a.speedUp - b.speedUp);
  return replays[replays.length >> 1];
}

export async function model(scene, { size, seed, quick }) {
  const renderer = await createRenderer({ ...size, workers: 0, timeline: true });
  const stage = toRastile(describeScene(scene, seed));
  await warmUp(lapOf(renderer, stage));
  const frames = [];
  while (frames.length < (quick ? RECORDINGS.quick : RECORDINGS.full)) frames.push(await drawPose(renderer, stage, 0));
  const recordings = frames.map(toSteps);
  const replays = [];
  for (const threads of THREAD_COUNTS) {
    const cut = medianReplay(await cutFor(threads, recordings, renderer, stage), threads);
    replays.push({ threads, ...cut, uncutSpeedUp: medianReplay(recordings, threads).speedUp });
  }
  await renderer.dispose();
  return { scene, oneThreadMs: median(frames.map(({ frameMs }) => frameMs)), replays };
}

export async function run(benchmarks, { settings, progress, attempt }) {
  const scenes = [];
  for (const { name, scene } of benchmarks) {
    progress.show(name);
    scenes.push(await attempt(name, () => inFreshProcess(import.meta.url, "model", scene, settings)));
  }
  return { modelled: true, handOverMs: HAND_OVER_MS, scenes: scenes.filter(Boolean) };
}

const asSpeedUp = (value) => `${value.toFixed(1)}x`;

function formatScene({ scene, oneThreadMs, replays }) {
  const { limit, uncutSpeedUp } = replays.at(-1);
  return [
    scene,
    `${formatNumber(oneThreadMs)} ms`,
    ...[...replays.map(({ speedUp }) => speedUp), uncutSpeedUp].map(asSpeedUp),
    `${limit.cause} (${Math.round(100 * limit.share)}% of the frame)`,
  ];
}

export function format({ scenes }) {
  const most = THREAD_COUNTS.at(-1);
  const header = ["scene", "1 thread", ...THREAD_COUNTS.map(String), `${most}, uncut`, `limit on ${most} threads`];
  const means = THREAD_COUNTS.map((_, column) => geometricMean(scenes.map(({ replays }) => replays[column].speedUp)));
  const footer = scenes.length > 1 ? [["geometric mean", "", ...means.map(asSpeedUp)]] : [];
  return [
    'Modelled speed-up by threads: replayed from one thread\'s job times, not measured (raster "shared")',
    ...formatTable(`l${"r".repeat(header.length - 2)}l`, [header, ...scenes.map(formatScene), ...footer]),
    '  The longest jobs are cut, at no cost, into as many as a real frame on those threads has; "uncut" keeps them whole.',
    "  Memory bandwidth and shared caches are left out, so real cores will give less.",
  ];
}
