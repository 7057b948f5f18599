import { type Budget, createBudget, type Limits } from "../../core/formats/limits.ts";
import type { Model } from "../../core/formats/model.ts";
import type { Geometry } from "../../core/geometry/geometry.ts";
import { cornerCount } from "../../core/geometry/triangles.ts";
import { Drawable } from "../../core/scene/drawables.ts";
import type { Texture } from "../../core/scene/texture.ts";

/** What loading a model would have spent, for one that is loaded already. It is held to the limits in the same way. */
export function budgetOf(model: Model, name: string, limits: Limits | undefined): Budget {
  const budget = createBudget(limits);
  const [geometries, textures] = [new Set<Geometry>(), new Set<Texture>()];
  model.traverse((node) => {
    if (node !== model) budget.objects.spend(1, name);
    if (!(node instanceof Drawable)) return;
    geometries.add(node.geometry);
    for (const texture of node.material.textures) textures.add(texture);
  });
  for (const geometry of geometries) {
    budget.vertices.spend(geometry.vertexCount, name);
    budget.triangles.spend(Math.floor(cornerCount(geometry) / 3), name);
  }
  for (const { width, height } of textures) budget.texels.spend(width * height, name);
  return budget;
}
