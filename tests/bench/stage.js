import { AmbientLight, DirectionalLight, PerspectiveCamera, Scene } from "rastile";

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
