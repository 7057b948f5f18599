import { AmbientLight, DirectionalLight, PerspectiveCamera, Scene } from "rastile";
import { POSE_COUNT } from "./scenes/poses.js";
import { lapOf } from "./scenes/to-rastile.js";
import { against } from "./table.js";
import { timeInTurns } from "./timing.js";

/** A lit scene of the nodes, seen from the origin along -Z, in which nothing moves. */
export function stageOf(nodes, camera = new PerspectiveCamera({ fov: 60, near: 0.5, far: 1000 })) {
  const scene = new Scene().add(new AmbientLight({ intensity: 0.3 }), new DirectionalLight({ direction: [1, 2, 3] }));
  for (const node of nodes) scene.add(node);
  return { scene, camera, pose: () => {} };
}

/** A point that such a stage's camera sees, at any aspect of 1 or more. */
export function pointInView(random, nearest, farthest) {
  const depth = random.between(nearest, farthest);
  return [random.between(-0.5, 0.5) * depth, random.between(-0.5, 0.5) * depth, -depth];
}

/** Times two stages in turns, and gives the second's frame over the first's. */
export async function compareStages(renderer, stages, rounds) {
  const laps = stages.map((stage) => lapOf(renderer, stage));
  const [lightMs, heavyMs] = (await timeInTurns(laps, rounds)).map((ms) => ms / POSE_COUNT);
  return { value: heavyMs / lightMs, unit: "x", detail: against(heavyMs, lightMs) };
}
