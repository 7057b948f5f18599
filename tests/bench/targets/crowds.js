// Scenes of very many separate meshes.
import { createRenderer, Geometry, Material, Mesh } from "rastile";
import * as THREE from "three";
import { drift, movingCubes } from "../drift.js";
import { POSE_COUNT } from "../scenes/poses.js";
import { Random, times } from "../scenes/random.js";
import { ball, rectangle } from "../scenes/shapes.js";
import { drawPose, lapOf } from "../scenes/to-rastile.js";
import { pointInView, stageOf } from "../stage.js";
import { median } from "../statistics.js";
import { against } from "../table.js";
import { elapsedMs, interleave, timeInTurns, warmUp } from "../timing.js";

const FEW = 10_000;
const MANY = 100_000;

function threeUpdate(count, seed) {
  const [geometry, material] = [new THREE.BoxGeometry(), new THREE.MeshLambertMaterial()];
  const scene = new THREE.Scene();
  for (let index = 0; index < count; index++) scene.add(new THREE.Mesh(geometry, material));
  const pose = drift(scene.children, seed);
  return (index) => {
    pose(index % POSE_COUNT);
    return elapsedMs(() => scene.updateMatrixWorld());
  };
}

export async function snapshot({ size, seed, rounds }) {
  const renderer = await createRenderer(size);
  const stage = movingCubes(MANY, seed);
  const costs = [async (index) => (await drawPose(renderer, stage, index)).stageMs.snapshot, threeUpdate(MANY, seed)];
  for (const costOf of costs) await warmUp(() => costOf(POSE_COUNT - 1));
  const [ours, theirs] = (await interleave(costs, rounds * POSE_COUNT, (costOf, round) => costOf(round))).map(median);
  await renderer.dispose();
  const label = "100,000 moving meshes, of three's updateMatrixWorld";
  return [{ label, value: (100 * ours) / theirs, unit: "%", atMost: 25, detail: against(ours, theirs) }];
}

/** A wall that fills the view, 200 balls before it, and `count` more that `conceal` keeps from showing. */
function concealedCrowd(count, conceal, seed) {
  const random = new Random(seed);
  const [geometry, material] = [new Geometry(ball(12, 8)), new Material({ color: "tomato" })];
  const wall = new Mesh(new Geometry(rectangle([0, 0, -60], [400, 0, 0], [0, 80, 0])));
  const balls = times(200 + count, (index) => {
    const mesh = new Mesh(geometry, material);
    mesh.position = pointInView(random, 25, 55);
    if (index >= 200) conceal(mesh, random);
    return mesh;
  });
  const stage = stageOf([wall, ...balls]);
  return { ...stage, pose: (index) => stage.camera.position.set(0.5 * index, 0, 0) };
}

async function tenfoldCost(where, conceal, { size, seed, rounds }) {
  const renderer = await createRenderer(size);
  const laps = [FEW, MANY].map((count) => lapOf(renderer, concealedCrowd(count, conceal, seed)));
  const [few, many] = await timeInTurns(laps, rounds);
  await renderer.dispose();
  const detail = against(many / POSE_COUNT, few / POSE_COUNT);
  return { label: `100,000 meshes ${where}, over 10,000`, value: many / few, unit: "x", atMost: 2, detail };
}

export async function hidden(settings) {
  const behindWall = (mesh, random) => mesh.position.copy(pointInView(random, 70, 400));
  const invisible = (mesh) => Object.assign(mesh, { visible: false });
  return [
    await tenfoldCost("behind a wall", behindWall, settings),
    await tenfoldCost("invisible", invisible, settings),
  ];
}

export async function offScreen(settings) {
  const behindCamera = (mesh, random) => mesh.position.copy(pointInView(random, 10, 400)).scale(-1);
  return [await tenfoldCost("out of view", behindCamera, settings)];
}
