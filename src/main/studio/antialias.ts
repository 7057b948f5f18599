import type { Model } from "../../core/formats/model.ts";
import { Drawable } from "../../core/scene/drawables.ts";
import type { Material } from "../../core/scene/material.ts";
import type { SceneNode } from "../../core/scene/node.ts";
import { search } from "../../core/scene/tree.ts";

/** Highlights that are sharper than these may be as narrow as a pixel. */
const LEAST_ROUGHNESS = 0.35;
const MOST_SHININESS = 100;

function hasFineDetail({ textures, layers, shading, roughness, shininess }: Material): boolean {
  if (textures.length > 0) return true;
  if (shading === "pbr") return layers !== 0 || roughness < LEAST_ROUGHNESS;
  return shading === "phong" && shininess > MOST_SHININESS;
}

/**
 * For a still picture. Multisampling smooths edges as well as supersampling does, with a quarter of the shading. Only
 * supersampling also sharpens textures and smooths small highlights.
 */
export function antialiasFor(model: Model): "msaa" | "ssaa" {
  return search<SceneNode>(model, (node) => node instanceof Drawable && hasFineDetail(node.material)) ? "ssaa" : "msaa";
}
