// `rastile/lod`. It is an entry of its own, so that only those who use it download the simplifier.
import { MeshoptSimplifier } from "meshoptimizer/simplifier";
import { refuse } from "../../core/check.ts";
import { Geometry } from "../../core/geometry/geometry.ts";
import { announceDisposal } from "../../core/memory/disposal.ts";
import { clock } from "../../core/memory/tracked-array.ts";
import { Mesh } from "../../core/scene/drawables.ts";
import { SceneNode } from "../../core/scene/node.ts";
import { simplify } from "./simplify.ts";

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
