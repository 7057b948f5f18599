// `rastile/lod`. It is an entry of its own, so that only those who use it download the simplifier.
import { MeshoptSimplifier } from "meshoptimizer/simplifier";
import { refuse } from "../../core/check.ts";
import { Geometry } from "../../core/geometry/geometry.ts";
import { Topology } from "../../core/geometry/topology.ts";
import { Primitive } from "../../core/kernels/scene/constants.ts";
import { announceDisposal } from "../../core/memory/disposal.ts";
import { clock } from "../../core/memory/tracked-array.ts";
import { Mesh } from "../../core/scene/drawables.ts";
import { SceneNode } from "../../core/scene/node.ts";

const FEWEST_TRIANGLES = 16;
/** A level must have no more than this share of the triangles of the one before it, or it is not worth its memory. */
const LEAST_GAIN = 0.8;

/** Each level has half the triangles of the one before it. They all use the geometry's own vertices. */
function simplify(geometry: Geometry): Topology[] {
  const positions = geometry.attributes.positions.data;
  const levels: Topology[] = [];
  let finer = geometry.topology("triangles");
  while (finer.primitiveCount >= 2 * FEWEST_TRIANGLES) {
    const indexCount = 3 * (finer.primitiveCount >> 1);
    // Borders stay where they are, so that meshes which meet there show no cracks.
    const [indices, error] = MeshoptSimplifier.simplify(finer.indices.data, positions, 3, indexCount, 1, [
      "LockBorder",
    ]);
    if (indices.length === 0 || indices.length > LEAST_GAIN * finer.indices.data.length) break;
    finer = new Topology(Primitive.Triangle, indices, finer.error + error * MeshoptSimplifier.getScale(positions, 3));
    levels.push(finer);
  }
  return levels;
}

/**
 * Gives a geometry, or those of all meshes under a node, levels of detail. Each mesh and instance is then drawn with
 * the fewest triangles that stay within the renderer's `lodError`. Call it again after moving vertices far.
 *
 * @example
 * await generateLevels(model);
 * renderer.lodError = 2;
 */
export async function generateLevels(target: Geometry | SceneNode): Promise<void> {
  const geometries = new Set<Geometry>();
  if (target instanceof Geometry) geometries.add(target);
  else if (target instanceof SceneNode)
    target.traverse((node) => node instanceof Mesh && geometries.add(node.geometry));
  else refuse("The target of generateLevels", "a Geometry or a node", target);
  await MeshoptSimplifier.ready;
  for (const geometry of geometries) {
    const levels = simplify(geometry);
    for (const { indices } of geometry.levels) announceDisposal(indices.id);
    geometry.levels = levels;
    clock.lastEdit = clock.now;
  }
}
