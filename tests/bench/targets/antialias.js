import { createRenderer } from "rastile";
import { describeScene } from "../scenes/index.js";
import { POSE_COUNT } from "../scenes/poses.js";
import { lapOf, toRastile } from "../scenes/to-rastile.js";
import { against } from "../table.js";
import { timeInTurns } from "../timing.js";

const SCENES = ["knot", "swarm", "slabs", "hall", "city", "smoke"];

export async function multisampling({ size, seed, rounds }) {
  const renderers = await Promise.all(["none", "msaa"].map((antialias) => createRenderer({ ...size, antialias })));
  const figures = [];
  for (const name of SCENES) {
    const stage = toRastile(describeScene(name, seed));
    const [plainMs, smoothMs] = await timeInTurns(
      renderers.map((renderer) => lapOf(renderer, stage)),
      rounds,
    );
    const detail = against(smoothMs / POSE_COUNT, plainMs / POSE_COUNT);
    figures.push({ label: `${name}, over no antialiasing`, value: smoothMs / plainMs, unit: "x", atMost: 1.4, detail });
  }
  await Promise.all(renderers.map((renderer) => renderer.dispose()));
  return figures;
}
