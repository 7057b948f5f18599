// Each sample needs a process that has not yet loaded rastile, so this module imports it only when it is timed.
import { inFreshProcess } from "../fresh-process.js";
import { describeScene, SCENES } from "../scenes/index.js";
import { median } from "../statistics.js";
import { against, formatNumber } from "../table.js";
import { elapsedMs, interleave, sampleMs, warmUp } from "../timing.js";

export async function sampleStartUp(size) {
  const start = performance.now();
  const { createRenderer } = await import("rastile");
  const importMs = performance.now() - start;
  const renderer = await createRenderer(size);
  const totalMs = performance.now() - start;
  await renderer.dispose();
  return { importMs, totalMs };
}

export async function startUp({ size, rounds }) {
  const samples = [];
  while (samples.length < 3 * rounds) samples.push(await inFreshProcess(import.meta.url, "sampleStartUp", size));
  const detail = `${formatNumber(median(samples.map(({ importMs }) => importMs)))} ms of it importing`;
  const value = median(samples.map(({ totalMs }) => totalMs));
  return [{ label: "import and createRenderer", value, unit: "ms", atMost: 200, detail }];
}

/** The scene is built first, so that the workers get no time to start that a user's program would not give them. */
export async function sampleFirstFrame(name, { size, seed }) {
  const { createRenderer } = await import("rastile");
  const { drawPose, toRastile } = await import("../scenes/to-rastile.js");
  const stage = toRastile(describeScene(name, seed));
  const renderer = await createRenderer(size);
  const draw = () => drawPose(renderer, stage, 0);
  const firstMs = await elapsedMs(draw);
  await warmUp(draw);
  const steadyMs = await sampleMs(draw);
  await renderer.dispose();
  return { firstMs, steadyMs };
}

export async function firstFrame(settings) {
  const names = Object.keys(SCENES);
  const sample = (name) => inFreshProcess(import.meta.url, "sampleFirstFrame", name, settings);
  return (await interleave(names, settings.rounds, sample)).map((samples, index) => {
    const [first, steady] = ["firstMs", "steadyMs"].map((field) => median(samples.map((one) => one[field])));
    const label = `${names[index]}: after start-up, over a steady frame`;
    return { label, value: first / steady, unit: "x", atMost: 3, detail: against(first, steady) };
  });
}
