import { createRenderer, Geometry, InstancedMesh, Material } from "rastile";
import { generateLevels } from "rastile/lod";
import { comparePictures } from "../pictures.js";
import { POSE_COUNT, place } from "../scenes/poses.js";
import { Random } from "../scenes/random.js";
import { trefoil } from "../scenes/shapes.js";
import { lapOf } from "../scenes/to-rastile.js";
import { stageOf } from "../stage.js";
import { against, formatNumber } from "../table.js";
import { elapsedMs, timeInTurns } from "../timing.js";

/** 300 knots of 14,400 triangles on a plain, from near to far. */
function fieldOfKnots(seed) {
  const random = new Random(seed);
  const knots = new InstancedMesh(new Geometry(trefoil(300, 24, random)), new Material({ color: "goldenrod" }), 300);
  for (let index = 0; index < knots.count; index++) {
    const depth = random.between(30, 400);
    knots.setMatrixAt(index, place([random.between(-0.9, 0.9) * depth, -16, -depth], { angle: random.angle() }));
  }
  return stageOf([knots]);
}

export async function lod({ size, seed, rounds }) {
  const renderer = await createRenderer(size);
  const stages = [fieldOfKnots(seed), fieldOfKnots(seed)];
  const generatingMs = await elapsedMs(() => generateLevels(stages[1].scene));
  const laps = stages.map((stage) => lapOf(renderer, stage));
  const [fullMs, reducedMs] = await timeInTurns(laps, rounds);
  const pictures = [];
  for (const { scene, camera } of stages) pictures.push(await renderer.capture(scene, camera));
  await renderer.dispose();
  const { meanError, shareOff } = comparePictures(...pictures);
  const timings = against(reducedMs / POSE_COUNT, fullMs / POSE_COUNT);
  return [
    { label: "gain on 300 meshes of 14,400 triangles", value: fullMs / reducedMs, unit: "x", detail: timings },
    {
      label: "pixels far off",
      value: 100 * shareOff,
      unit: "%",
      detail: `mean error ${formatNumber(meanError)} of 255`,
    },
    { label: "generating the levels", value: generatingMs, unit: "ms" },
  ];
}
