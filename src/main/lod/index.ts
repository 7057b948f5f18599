// `rastile/lod`. It is an entry of its own, so that only those who use it download the simplifier.
import { MeshoptSimplifier } from "meshoptimizer/simplifier";
import { refuse } from "../../core/check.ts";
import { Geometry } from "../../core/geometry/geometry.ts";
import { announceDisposal } from "../../core/memory/disposal.ts";
import { clock } from "../../core/memory/tracked-array.ts";
import { Mesh, Points } from "../../core/scene/drawables.ts";
import { SceneNode } from "../../core/scene/node.ts";
import { runAtOnce } from "../slices.ts";
import { addPointLevels } from "./point-levels.ts";
import { simplify } from "./simplify.ts";

function addMeshLevels(geometry: Geometry): void {
  const levels = simplify(geometry);
  for (const { indices } of geometry.levels) announceDisposal(indices.id);
  geometry.levels = levels;
  clock.lastEdit = clock.now;
}

/** One that no node has used yet is taken for a cloud if it has no indices, and no triangles that simplify. */
function addLevels(geometry: Geometry): void {
  const { readings, indices, vertexCount } = geometry;
  const isUnused = readings.size === 0;
  if (readings.has("triangles") || (isUnused && (indices || vertexCount % 3 === 0))) addMeshLevels(geometry);
  if (readings.has("points") || (isUnused && !indices && geometry.levels.length === 0))
    runAtOnce(addPointLevels(geometry));
}

/**
 * Gives a geometry, or those of all meshes and point clouds under a node, levels of detail. Each is then drawn with the
 * fewest triangles or points that stay within the renderer's `lodError`. Call it again after moving a mesh's vertices
 * far, and after any change to a cloud's positions or sizes.
 *
 * @example
 * await generateLevels(model);
 * renderer.lodError = 2;
 */
export async function generateLevels(target: Geometry | SceneNode): Promise<void> {
  const geometries = new Set<Geometry>();
  if (target instanceof Geometry) geometries.add(target);
  else if (target instanceof SceneNode)
    target.traverse((node) => (node instanceof Mesh || node instanceof Points) && geometries.add(node.geometry));
  else refuse("The target of generateLevels", "a Geometry or a node", target);
  await MeshoptSimplifier.ready;
  for (const geometry of geometries) addLevels(geometry);
}
