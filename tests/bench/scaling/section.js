// What more cores than this machine has might give, from recorded job times.
import { inFreshProcess } from "../fresh-process.js";
import { measurePresenting } from "../presenting/measure.js";
import { SCENES } from "../scenes/index.js";
import { geometricMean, median } from "../statistics.js";
import { formatNumber, formatTable } from "../table.js";
import { WEBGL_SCENES } from "../webgl/index.js";
import { HAND_OVER_MS, replay } from "./replay.js";

/** Two is there to be held against a measured speed-up. */
const THREAD_COUNTS = [2, 4, 8, 16, 32];
const RECORDINGS = { engine: { full: 15, quick: 5 }, webgl: { full: 7, quick: 3 } };
const TITLES = { engine: "the engine", webgl: "WebGL" };

export function list() {
  const listOf = (kind, scenes) => Object.keys(scenes).map((scene) => ({ name: `scaling/${scene}`, scene, kind }));
  return [...listOf("engine", SCENES), ...listOf("webgl", WEBGL_SCENES)];
}

/** A `loop` presents a frame while the workers draw the next. WebGL must show each before the app's script goes on. */
function replayShown(kind, steps, threads, presentMs) {
  if (kind === "engine") return replay(steps, threads, presentMs);
  return replay([...steps, { stage: "present", jobs: [presentMs], isSerial: true }], threads);
}

function model({ scene, kind }, [whole, ...cut], presentMs) {
  function medianReplay(frames, threads, ms) {
    const replays = frames.map((steps) => replayShown(kind, steps, threads, ms)).sort((a, b) => a.frameMs - b.frameMs);
    const { frameMs, limit } = replays[replays.length >> 1];
    const aloneMs = median(whole.map((steps) => replayShown(kind, steps, 1, ms).frameMs));
    return { frameMs, speedUp: aloneMs / frameMs, limit };
  }
  const replays = THREAD_COUNTS.map((threads, index) => ({
    threads,
    ...medianReplay(cut[index], threads, presentMs),
    uncutSpeedUp: medianReplay(whole, threads, presentMs).speedUp,
    unpresentedSpeedUp: medianReplay(cut[index], threads, 0).speedUp,
  }));
  return { scene, kind, oneThreadMs: medianReplay(whole, 1, presentMs).frameMs, replays };
}

export async function run(benchmarks, { settings, progress, attempt }) {
  progress.show("scaling: presenting");
  const presentMs = await measurePresenting(settings);
  const scenes = [];
  for (const benchmark of benchmarks) {
    const { name, scene, kind } = benchmark;
    progress.show(name);
    const recorder = new URL(`record-${kind}.js`, import.meta.url).href;
    const frameCount = RECORDINGS[kind][settings.quick ? "quick" : "full"];
    const record = () => inFreshProcess(recorder, "record", scene, settings, THREAD_COUNTS, frameCount);
    const recordings = await attempt(name, record);
    if (recordings) scenes.push(model(benchmark, recordings, presentMs[kind]));
  }
  return { modelled: true, handOverMs: HAND_OVER_MS, presentMs, scenes };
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

function formatKind(kind, scenes, presentMs) {
  const most = THREAD_COUNTS.at(-1);
  const header = ["scene", "1 thread", ...THREAD_COUNTS.map(String), `${most}, uncut`, `limit on ${most} threads`];
  const meanAt = (field, column) => geometricMean(scenes.map(({ replays }) => replays[column][field]));
  const footer = (label, field) => [label, "", ...THREAD_COUNTS.map((_, column) => asSpeedUp(meanAt(field, column)))];
  const rows = [
    header,
    ...scenes.map(formatScene),
    footer("geometric mean", "speedUp"),
    footer("without presenting", "unpresentedSpeedUp"),
  ];
  return [
    `Modelled speed-up of ${TITLES[kind]} by threads, with ${formatNumber(presentMs)} ms of presenting: not measured`,
    ...formatTable(`l${"r".repeat(header.length - 2)}l`, rows),
  ];
}

export function format({ scenes, presentMs }) {
  const tables = [...new Set(scenes.map(({ kind }) => kind))].flatMap((kind) => {
    return formatKind(
      kind,
      scenes.filter((scene) => scene.kind === kind),
      presentMs[kind],
    );
  });
  return [
    ...tables,
    '  Jobs are timed on one thread, and cut as for that many threads; "uncut" keeps them as they are on one.',
    "  Memory bandwidth and shared caches are left out, so real cores will give less.",
  ];
}
