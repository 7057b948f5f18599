import { Geometry, Material, Mesh } from "rastile";
import { Random, times } from "./scenes/random.js";
import { cube } from "./scenes/shapes.js";
import { pointInView, stageOf } from "./stage.js";

/** A `pose` that moves every node, of rastile or of three.js. */
export function drift(nodes, seed) {
  const random = new Random(seed);
  const homes = new Float64Array(nodes.flatMap(() => pointInView(random, 100, 400)));
  return (pose) => {
    for (let index = 0; index < nodes.length; index++) {
      nodes[index].position.set(homes[3 * index] + pose, homes[3 * index + 1], homes[3 * index + 2]);
    }
  };
}

export function movingCubes(count, seed) {
  const [geometry, material] = [new Geometry(cube()), new Material()];
  const meshes = times(count, () => new Mesh(geometry, material));
  return { ...stageOf(meshes), pose: drift(meshes, seed) };
}
