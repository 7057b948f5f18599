// KHR_materials_variants.
import { Drawable } from "../../scene/drawables.ts";
import type { Model, VariantParts } from "../model.ts";
import type { Entry } from "./entry.ts";

const VARIANTS = "KHR_materials_variants";

/** The material that each variant gives a primitive, by the variant's name. */
export function variantMaterialsOf(primitive: Entry): Map<string, Entry> {
  const mappings = primitive.extension(VARIANTS)?.list("mappings") ?? [];
  const owner = primitive.root.child("extensions").child(VARIANTS);
  return new Map(
    mappings.flatMap((mapping) =>
      mapping
        .links("variants", "variants", owner)
        .map((variant) => [nameOf(variant), mapping.link("material", "materials")] as const),
    ),
  );
}

/** The name is required, but one that lacks it can still be shown. */
function nameOf(variant: Entry): string {
  return variant.name || variant.path.slice(variant.path.lastIndexOf(".") + 1);
}

/** `parts` are those of the primitives that have variants. The model's nodes must still have the default ones. */
export function addVariants(model: Model, root: Entry, parts: Iterable<VariantParts>): void {
  model.variants = [...new Set(root.extension(VARIANTS)?.list("variants").map(nameOf))];
  const byGeometry = new Map([...parts].map((own) => [own.get(null)?.geometry, own]));
  if (byGeometry.size === 0) return;
  model.traverse((node) => {
    const own = node instanceof Drawable && byGeometry.get(node.geometry);
    if (own) model.variantParts.set(node, own);
  });
}
