// From glTF's materials to the renderer's.
import { Material } from "../../scene/material.ts";
import type { LoadContext } from "../format.ts";
import { Draft, toColor } from "./draft.ts";
import type { Entry } from "./entry.ts";
import { readSpecularGlossiness } from "./specular-glossiness.ts";
import { applyStandIns } from "./stand-ins.ts";
import type { Textures } from "./textures.ts";

export interface Surface {
  material: Material;
  /** The file's numbers for the geometry's `uvs` and `uvs2`. */
  uvSets: readonly number[];
}

const SPECULAR_GLOSSINESS = "KHR_materials_pbrSpecularGlossiness";
const ALPHA_MODES = { OPAQUE: "opaque", MASK: "mask", BLEND: "blend" } as const;

/** The textures that `readMaterial` may ask for, so that their images can be fetched side by side beforehand. */
export function textureUsesOf(material: Entry): Entry[] {
  const uses = (owner: Entry | undefined, ...keys: string[]) =>
    keys.flatMap((key) => (owner?.has(key) ? owner.child(key) : []));
  const [metallic, specular] = [material.child("pbrMetallicRoughness"), material.extension(SPECULAR_GLOSSINESS)];
  if (material.extension("KHR_materials_unlit")) return uses(metallic, "baseColorTexture");
  return [
    ...(specular
      ? uses(specular, "diffuseTexture", "specularGlossinessTexture")
      : uses(metallic, "baseColorTexture", "metallicRoughnessTexture")),
    ...uses(material, "normalTexture", "occlusionTexture", "emissiveTexture"),
    ...uses(material.extension("KHR_materials_transmission"), "transmissionTexture"),
  ];
}

export function readMaterial(material: Entry, textures: Textures, context: LoadContext): Surface {
  const draft = new Draft(material, textures);
  const specular = material.extension(SPECULAR_GLOSSINESS);
  const isUnlit = material.extension("KHR_materials_unlit") !== undefined;
  if (isUnlit) readBaseColor(draft);
  else if (specular) readSpecularGlossiness(specular, draft);
  else readMetallicRoughness(draft);
  readAlphaMode(draft);
  if (!isUnlit) {
    readDetail(draft);
    applyStandIns(draft);
  }
  const { uvSets, uvTransforms } = draft.placeMaps(context);
  const side = material.flag("doubleSided") ? "double" : "front";
  const shading = isUnlit ? "unlit" : "pbr";
  return {
    uvSets,
    material: material.build(
      () => new Material({ ...draft.options, name: material.name, shading, side, uvTransforms }),
    ),
  };
}

function readBaseColor(draft: Draft): void {
  const metallic = draft.material.child("pbrMetallicRoughness");
  draft.setBaseColor(metallic.numbers("baseColorFactor", [1, 1, 1, 1]));
  draft.setMap("map", metallic, "baseColorTexture");
}

function readMetallicRoughness(draft: Draft): void {
  const metallic = draft.material.child("pbrMetallicRoughness");
  readBaseColor(draft);
  draft.options.metalness = metallic.share("metallicFactor", 1);
  draft.options.roughness = metallic.share("roughnessFactor", 1);
  draft.setMap("metalnessMap", metallic, "metallicRoughnessTexture");
  draft.setMap("roughnessMap", metallic, "metallicRoughnessTexture");
  // Its map would have said where it is metal, and most things are mostly not.
  if (metallic.has("metallicRoughnessTexture") && !draft.options.metalnessMap) draft.options.metalness = 0;
}

function readDetail(draft: Draft): void {
  const { material, options } = draft;
  if (draft.setMap("normalMap", material, "normalTexture")) {
    const scale = material.child("normalTexture").number("scale", 1);
    // The map's +y is up the image, and v runs down it.
    options.normalScale = [scale, -scale];
  }
  if (draft.setMap("occlusionMap", material, "occlusionTexture")) {
    options.occlusionStrength = material.child("occlusionTexture").share("strength", 1);
  }
  // Without the map that says where it glows, all of it would.
  if (material.has("emissiveTexture") && !draft.setMap("emissiveMap", material, "emissiveTexture")) return;
  options.emissive = toColor(material.numbers("emissiveFactor", [0, 0, 0]));
  options.emissiveIntensity = material.extension("KHR_materials_emissive_strength")?.number("emissiveStrength", 1);
}

function readAlphaMode({ material, options }: Draft): void {
  const mode = material.choice("alphaMode", ALPHA_MODES, "OPAQUE");
  if (mode === "blend") {
    options.blending = "alpha";
    return;
  }
  // An opacity under 1 would blend, so a mask's factor goes into its threshold. Above 1, nothing passes.
  const cutoff = mode === "mask" ? material.number("alphaCutoff", 0.5) : 0;
  const threshold = cutoff > 0 ? cutoff / options.opacity : 0;
  options.opacity = threshold > 1 ? 0 : 1;
  options.alphaTest = Math.min(threshold, 1);
}
