// Materials as plain data, for a save.

import { RastileError } from "../errors.ts";
import { toVec3 } from "../math/vec3.ts";
import type { ClippingPlane } from "../scene/clipping.ts";
import { Material, type MaterialOptions } from "../scene/material.ts";
import { RULES } from "../scene/material-options.ts";
import { Texture } from "../scene/texture.ts";
import { MAP_NAMES } from "../scene/uv-transform.ts";

/** The options that are not at their defaults, with each map as the number of a texture. */
export type SavedMaterial = Record<string, unknown>;

function savePlane({ normal, constant }: ClippingPlane): ClippingPlane {
  return { normal: toVec3(normal).toArray(), constant };
}

export function saveMaterial(material: Material, textures: Texture[]): SavedMaterial {
  if (material.shaders)
    throw new RastileError(
      "unsupported",
      "A save cannot hold a ShaderMaterial: give the grid a Material in its place first",
    );
  const saved: SavedMaterial = {};
  for (const [name, value] of Object.entries(material.options)) {
    const [initial] = RULES[name as keyof MaterialOptions];
    if (value instanceof Texture) saved[name] = textures.indexOf(value);
    else if (name === "clippingPlanes" && material.clippingPlanes) saved[name] = material.clippingPlanes.map(savePlane);
    else if (JSON.stringify(value) !== JSON.stringify(initial)) saved[name] = value;
  }
  return saved;
}

export function loadMaterial(saved: SavedMaterial, textureOf: (number: number) => Texture): Material {
  const maps = MAP_NAMES.filter((name) => name in saved).map((name) => [name, textureOf(saved[name] as number)]);
  return new Material({ ...saved, ...Object.fromEntries(maps) });
}
