// KHR_materials_pbrSpecularGlossiness, turned into the metal and the colour that reflect as much light.
//
// With metalness m and colour c, the diffuse light is d = c (1 - m) (1 - f) and the specular s = f (1 - m) + c m, where
// f is what a dielectric reflects. Putting the first into the second leaves f m^2 + (d' + s - 2 f) m + f - s = 0, with
// d' = d / (1 - f). It is solved for the brightness of d and s, and the colour is then the sum of both terms.
import { fillEncodingTable, LINEAR_FROM_BYTE } from "../../math/srgb.ts";
import type { Image } from "../format.ts";
import type { Entry } from "./entry.ts";
import { type MaterialBuilder, type Rgb, toColor } from "./material-builder.ts";

const DIELECTRIC = 0.04;
const ENCODING_STEPS = 4096;
const [GREEN, BLUE, ALPHA] = [1, 2, 3];
const [DIFFUSE, SPECULAR] = ["diffuseTexture", "specularGlossinessTexture"];

function brightness([red, green, blue]: Rgb): number {
  return Math.sqrt(0.299 * red * red + 0.587 * green * green + 0.114 * blue * blue);
}

/** Gives the metalness, and writes the colour over `diffuse`. */
function toMetallic(diffuse: Rgb, specular: Rgb): number {
  const reflectance = brightness(specular);
  if (reflectance <= DIELECTRIC) return 0;
  const kept = Math.max(1 - Math.max(specular[0], specular[1], specular[2]), 0) / (1 - DIELECTRIC);
  const linear = brightness(diffuse) * kept + reflectance - 2 * DIELECTRIC;
  const root = Math.sqrt(linear * linear + 4 * DIELECTRIC * (reflectance - DIELECTRIC));
  const metalness = Math.min((root - linear) / (2 * DIELECTRIC), 1);
  for (let channel = 0; channel < 3; channel++) {
    const color = diffuse[channel] * kept + specular[channel] - DIELECTRIC * (1 - metalness);
    diffuse[channel] = Math.min(Math.max(color, 0), 1);
  }
  return metalness;
}

export function readSpecularGlossiness(extension: Entry, builder: MaterialBuilder): void {
  const { options } = builder;
  builder.setBaseColor(extension.numbers("diffuseFactor", [1, 1, 1, 1]));
  const specular = toColor(extension.numbers("specularFactor", [1, 1, 1]));
  const glossiness = extension.fraction("glossinessFactor", 1);
  const [diffuseImage, specularImage] = [DIFFUSE, SPECULAR].map((key) => builder.imageOf(extension, key));
  options.roughness = 1 - glossiness;
  // No amount of metal reflects less than a dielectric does.
  if (!specularImage && brightness(specular) < DIELECTRIC) {
    options.specularColor = toColor(specular.map((part) => part / DIELECTRIC));
  }
  if (specularImage) convertMaps(extension, builder, { diffuseImage, specularImage, specular, glossiness });
  // A diffuse map with no specular map is taken as a dielectric: the default specular factor of 1 would make it a mirror.
  else if (diffuseImage) builder.setMap("map", extension, DIFFUSE);
  else if (!extension.has(SPECULAR)) options.metalness = toMetallic(options.color, specular);
}

interface Sources {
  diffuseImage: Image | undefined;
  specularImage: Image;
  specular: Rgb;
  glossiness: number;
}

/** Texel by texel, at the size of the diffuse image. The factors go into the new maps. */
function convertMaps(
  extension: Entry,
  builder: MaterialBuilder,
  { diffuseImage, specularImage, specular, glossiness }: Sources,
): void {
  const { options, textures } = builder;
  const [colors, metallicRoughness] = [0, 1].map(() => textures.createImage(diffuseImage ?? specularImage, extension));
  if (diffuseImage) colors.data.set(diffuseImage.data);
  const encoded = new Uint8Array(ENCODING_STEPS);
  fillEncodingTable(encoded);
  const color: Rgb = [0, 0, 0];
  const specularColor: Rgb = [0, 0, 0];
  for (let y = 0, to = 0; y < colors.height; y++) {
    const row = Math.floor(((y + 0.5) * specularImage.height) / colors.height) * specularImage.width;
    for (let x = 0; x < colors.width; x++, to += 4) {
      const from = (row + Math.floor(((x + 0.5) * specularImage.width) / colors.width)) * 4;
      for (let channel = 0; channel < 3; channel++) {
        color[channel] = Math.min(LINEAR_FROM_BYTE[colors.data[to + channel]] * options.color[channel], 1);
        specularColor[channel] = LINEAR_FROM_BYTE[specularImage.data[from + channel]] * specular[channel];
      }
      metallicRoughness.data[to + BLUE] = Math.round(toMetallic(color, specularColor) * 255);
      metallicRoughness.data[to + GREEN] = Math.round(255 - specularImage.data[from + ALPHA] * glossiness);
      for (let channel = 0; channel < 3; channel++) {
        colors.data[to + channel] = encoded[Math.round(color[channel] * (ENCODING_STEPS - 1))];
      }
    }
  }
  Object.assign(options, { color: [1, 1, 1], metalness: 1, roughness: 1 });
  builder.setMap("map", extension, diffuseImage ? DIFFUSE : SPECULAR, colors);
  builder.setMap("metalnessMap", extension, SPECULAR, metallicRoughness);
  builder.setMap("roughnessMap", extension, SPECULAR, metallicRoughness);
}
