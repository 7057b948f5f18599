// KHR_materials_pbrSpecularGlossiness. Its specular colour is F0, and its diffuse light is dimmed by the strongest channel
// of that. So is a dielectric's with a `specularColor`, which therefore stands for it exactly, metals included.
import type { Image } from "../format.ts";
import type { Entry } from "./entry.ts";
import { type MaterialBuilder, toColor } from "./material-builder.ts";

/** What `specularColor` multiplies, at the default index of refraction. */
const DIELECTRIC_F0 = 0.04;
const [GREEN, ALPHA] = [1, 3];
const SPECULAR = "specularGlossinessTexture";

function fillRoughness(roughness: Image, { data }: Image, glossiness: number): void {
  for (let at = 0; at < data.length; at += 4) roughness.data[at + GREEN] = 255.5 - data[at + ALPHA] * glossiness;
}

export function readSpecularGlossiness(extension: Entry, builder: MaterialBuilder): void {
  const { options, textures } = builder;
  builder.setBaseColor(extension.numbers("diffuseFactor", [1, 1, 1, 1]));
  const hasDiffuseMap = builder.setMap("map", extension, "diffuseTexture");
  const specular = toColor(extension.numbers("specularFactor", [1, 1, 1]));
  const glossiness = extension.fraction("glossinessFactor", 1);
  const image = builder.imageOf(extension, SPECULAR);
  if (image) {
    const roughness = textures.createImage(image, extension);
    fillRoughness(roughness, image, glossiness);
    builder.setMap("specularColorMap", extension, SPECULAR);
    builder.setMap("roughnessMap", extension, SPECULAR, roughness);
  } else {
    options.roughness = 1 - glossiness;
    // A factor is not meant to stand alone if its map failed to load, or if it would hide the diffuse map behind a mirror.
    if (extension.has(SPECULAR) || (hasDiffuseMap && Math.max(...specular) >= 1)) return;
  }
  options.specularColor = toColor(specular.map((part) => Math.min(part, 1) / DIELECTRIC_F0));
}
