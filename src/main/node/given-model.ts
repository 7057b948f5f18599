import { type Budget, createBudget, type Limits } from "../../core/formats/limits.ts";
import type { Model } from "../../core/formats/model.ts";
import { cornerCount } from "../../core/geometry/triangles.ts";
import { Drawable } from "../../core/scene/drawables.ts";

/** What its drawables show, in any variant. */
export function partsOf(model: Model): Pick<Drawable, "geometry" | "material">[] {
  const parts = [...model.variantParts.values()].flatMap((variants) => [...variants.values()]);
  model.traverse((node) => node instanceof Drawable && parts.push(node));
  return parts;
}

/** What loading a model would have spent, for one that is loaded already. It is held to the limits in the same way. */
export function budgetOf(model: Model, name: string, limits: Limits | undefined): Budget {
  const budget = createBudget(limits);
  model.traverse((node) => node !== model && budget.objects.spend(1, name));
  const parts = partsOf(model);
  const geometries = new Set(parts.map(({ geometry }) => geometry));
  const textures = new Set(parts.flatMap(({ material }) => material.textures));
  for (const geometry of geometries) {
    budget.vertices.spend(geometry.vertexCount, name);
    budget.triangles.spend(Math.floor(cornerCount(geometry) / 3), name);
  }
  for (const { width, height } of textures) budget.texels.spend(width * height, name);
  return budget;
}
