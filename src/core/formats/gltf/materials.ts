// From glTF's materials to the renderer's.
import { Material } from "../../scene/material.ts";
import type { LoadContext } from "../format.ts";
import type { Entry } from "./entry.ts";
import { layerTextureUsesOf, readLayers } from "./layers.ts";
import { MaterialBuilder, toColor } from "./material-builder.ts";
import { readSpecularGlossiness } from "./specular-glossiness.ts";
import type { Textures } from "./textures.ts";

export interface LoadedMaterial {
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
    ...layerTextureUsesOf(material),
  ];
}

export function readMaterial(material: Entry, textures: Textures, context: LoadContext): LoadedMaterial {
  const builder = new MaterialBuilder(material, textures);
  const specular = material.extension(SPECULAR_GLOSSINESS);
  const isUnlit = material.extension("KHR_materials_unlit") !== undefined;
  if (isUnlit) readBaseColor(builder);
  else if (specular) readSpecularGlossiness(specular, builder);
  else readMetallicRoughness(builder);
  readAlphaMode(builder);
  if (!isUnlit) {
    readDetail(builder);
    readLayers(builder);
  }
  const { uvSets, uvTransforms } = builder.placeMaps(context);
  const side = material.flag("doubleSided") ? "double" : "front";
  const shading = isUnlit ? "unlit" : "pbr";
  return {
    uvSets,
    material: material.build(
      () => new Material({ ...builder.options, name: material.name, shading, side, uvTransforms }),
    ),
  };
}

function readBaseColor(builder: MaterialBuilder): void {
  const metallic = builder.material.child("pbrMetallicRoughness");
  builder.setBaseColor(metallic.numbers("baseColorFactor", [1, 1, 1, 1]));
  builder.setMap("map", metallic, "baseColorTexture");
}

function readMetallicRoughness(builder: MaterialBuilder): void {
  const metallic = builder.material.child("pbrMetallicRoughness");
  readBaseColor(builder);
  builder.options.metalness = metallic.fraction("metallicFactor", 1);
  builder.options.roughness = metallic.fraction("roughnessFactor", 1);
  builder.setMap("metalnessMap", metallic, "metallicRoughnessTexture");
  builder.setMap("roughnessMap", metallic, "metallicRoughnessTexture");
  // If the map failed to load, its factor of 1 would make the whole surface metal.
  if (metallic.has("metallicRoughnessTexture") && !builder.options.metalnessMap) builder.options.metalness = 0;
}

function readDetail(builder: MaterialBuilder): void {
  const { material, options } = builder;
  if (builder.setMap("normalMap", material, "normalTexture")) {
    const scale = material.child("normalTexture").number("scale", 1);
    // The map's +y is up the image, and v runs down it.
    options.normalScale = [scale, -scale];
  }
  if (builder.setMap("occlusionMap", material, "occlusionTexture")) {
    options.occlusionStrength = material.child("occlusionTexture").fraction("strength", 1);
  }
  // If the map failed to load, its factor would make the whole surface glow.
  if (material.has("emissiveTexture") && !builder.setMap("emissiveMap", material, "emissiveTexture")) return;
  options.emissive = toColor(material.numbers("emissiveFactor", [0, 0, 0]));
  options.emissiveIntensity = material.extension("KHR_materials_emissive_strength")?.number("emissiveStrength", 1);
}

function readAlphaMode({ material, options }: MaterialBuilder): void {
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
