// rastile against software WebGL, in turns, in Chromium: its engine against three.js, and its WebGL with the same calls.
import { REVISION } from "three";
import { BenchError } from "../errors.js";
import { comparePictures, writePicture } from "../pictures.js";
import { SCENES } from "../scenes/index.js";
import { geometricMean, median } from "../statistics.js";
import { formatNumber, formatTable } from "../table.js";
import { interleave } from "../timing.js";
import { WEBGL_SCENES } from "../webgl/index.js";
import { withContenders } from "./browsers.js";

const ROUNDS = { full: 5, quick: 1 };

export function list() {
  return Object.keys({ ...SCENES, ...WEBGL_SCENES }).map((scene) => ({ name: `peers/${scene}`, scene }));
}

async function takePicture({ name, call }, scene, { size, pictures }) {
  const data = Buffer.from((await call("picture")).split(",")[1], "base64");
  if (pictures) await writePicture(pictures, `${scene}-${name.toLowerCase()}`, { ...size, data });
  return { data };
}

async function race(contenders, scene, { settings, progress }) {
  const rounds = settings.quick ? ROUNDS.quick : ROUNDS.full;
  const entries = [];
  for (const contender of contenders) {
    const { name, library, call } = contender;
    progress.show(`peers/${scene}: warming up ${name}`);
    const device = await call("open", library, scene, settings);
    entries.push({ name, device, picture: await takePicture(contender, scene, settings) });
  }
  const samples = await interleave(contenders, rounds, ({ name, call }, round) => {
    progress.show(`peers/${scene}: round ${round + 1} of ${rounds}, ${name}`);
    return call("sampleFrameMs");
  });
  return entries.map((entry, index) => ({ ...entry, medianMs: median(samples[index]), samples: samples[index] }));
}

/** A peer whose picture differs from rastile's drew something else, and so gets no ratio. */
function judge(scene, entries, fail) {
  const { picture: ownPicture, ...rastile } = entries.at(-1);
  const peers = entries.slice(0, -1).map(({ picture, ...peer }) => {
    const agreement = comparePictures(ownPicture, picture);
    if (!agreement.agrees) fail(`peers/${scene}`, `The pictures of rastile and ${peer.name} differ; see --pictures`);
    return { ...peer, ...agreement, ratio: agreement.agrees ? peer.medianMs / rastile.medianMs : null };
  });
  return { scene, rastile, peers };
}

/** The engine's, and WebGL's. */
const byKind = (scenes) => [SCENES, WEBGL_SCENES].map((kind) => scenes.filter(({ scene }) => scene in kind));

function summarize(scenes) {
  return (scenes[0]?.peers ?? []).map(({ name, device }, column) => {
    const ratios = scenes.map(({ peers }) => peers[column].ratio);
    if (ratios.includes(null)) return { name, device, geometricMean: null, worst: null };
    return { name, device, geometricMean: geometricMean(ratios), worst: Math.min(...ratios) };
  });
}

export function run(benchmarks, context) {
  context.progress.show("peers: starting Chromium");
  return withContenders(context.attempt, async (contenders) => {
    if (contenders.length < 2 || contenders.at(-1).name !== "rastile") throw new BenchError("Nothing to compare");
    const scenes = [];
    for (const { name, scene } of benchmarks) {
      const entries = await context.attempt(name, () => race(contenders, scene, context));
      if (entries) scenes.push(judge(scene, entries, context.fail));
    }
    const [summary, webglSummary] = byKind(scenes).map(summarize);
    return { chromium: contenders[0].version, three: REVISION, scenes, summary, webglSummary };
  });
}

const asTime = (ms) => `${formatNumber(ms)} ms`;
const asRatio = (ratio) => (ratio === null ? "DIFFERS" : `${ratio.toFixed(2)}x`);

function formatScene({ scene, rastile, peers }) {
  const cellsOf = ({ medianMs, ratio, meanError, shareOff }) => {
    return [asTime(medianMs), asRatio(ratio), `${meanError.toFixed(2)}, ${(100 * shareOff).toFixed(2)}%`];
  };
  return [scene, asTime(rastile.medianMs), ...peers.flatMap(cellsOf)];
}

function formatKind(title, scenes, summary) {
  if (scenes.length === 0) return [];
  const header = ["scene", "rastile", ...summary.flatMap(({ name }) => [name, "ratio", "error, off"])];
  const footer = (label, field) => [label, "", ...summary.flatMap((peer) => ["", asRatio(peer[field]), ""])];
  const rows = [
    header,
    ...scenes.map(formatScene),
    footer("geometric mean", "geometricMean"),
    footer("worst", "worst"),
  ];
  return [
    title,
    ...formatTable(`l${"r".repeat(header.length - 1)}`, rows),
    ...scenes.slice(0, 1).flatMap(({ rastile }) => [rastile, ...summary].map((one) => `  ${one.name}: ${one.device}`)),
  ];
}

export function format({ chromium, three, scenes, summary, webglSummary }) {
  const [engine, webgl] = byKind(scenes);
  return [
    ...formatKind(`The engine against three.js r${three} on software WebGL, in Chromium ${chromium}`, engine, summary),
    ...formatKind(`rastile's WebGL against software WebGL, in Chromium ${chromium}`, webgl, webglSummary),
  ];
}
