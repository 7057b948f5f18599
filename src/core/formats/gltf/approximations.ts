// Approximations of the material extensions that metallic-roughness shading has no terms for.

import type { Entry } from "./entry.ts";
import { type MaterialBuilder, toColor } from "./material-builder.ts";

/** Blending fades reflections with the rest, so even the clearest glass keeps this much opacity to be seen by. */
const CLEAR_GLASS = 0.25;
/** Frosted glass would blur what is behind it. This hides some of it instead. */
const FROSTED_GLASS = 0.7;
/** Sheen shows at grazing angles, which cover about this fraction of a surface. */
const SHEEN_SHARE = 0.25;
/** The coat's highlight and the base's become one, halfway between them. */
const COAT_SHARE = 0.5;
const [RED, GREEN] = [0, 1];

const APPROXIMATIONS: Record<string, (extension: Entry, builder: MaterialBuilder) => void> = {
  KHR_materials_transmission: blendGlass,
  KHR_materials_volume(volume, { options }) {
    if (!volume.has("attenuationDistance") || volume.number("thicknessFactor", 0) <= 0) return;
    const tint = toColor(volume.numbers("attenuationColor", [1, 1, 1]));
    options.color = toColor(options.color.map((value, channel) => value * tint[channel]));
  },
  KHR_materials_clearcoat(coat, { options }) {
    const gain = Math.max(options.roughness - coat.fraction("clearcoatRoughnessFactor", 0), 0);
    options.roughness -= gain * coat.fraction("clearcoatFactor", 0) * COAT_SHARE;
  },
  KHR_materials_sheen(sheen, { options }) {
    if (options.map || sheen.has("sheenColorTexture")) return;
    const glow = toColor(sheen.numbers("sheenColorFactor", [0, 0, 0]));
    options.color = toColor(options.color.map((value, channel) => Math.max(value, glow[channel] * SHEEN_SHARE)));
  },
};

export function approximateExtensions(builder: MaterialBuilder): void {
  for (const [name, apply] of Object.entries(APPROXIMATIONS)) {
    const extension = builder.material.extension(name);
    if (extension) apply(extension, builder);
  }
}

function blendGlass(transmission: Entry, builder: MaterialBuilder): void {
  const { options } = builder;
  // A factor beside a map is only a ceiling, and what transmits is mostly smooth and no metal.
  const roughness = options.roughnessMap ? 0 : options.roughness;
  const dielectric = options.metalnessMap ? 1 : 1 - options.metalness;
  const glass = CLEAR_GLASS + (FROSTED_GLASS - CLEAR_GLASS) * roughness;
  const clearness = transmission.fraction("transmissionFactor", 0) * dielectric * (1 - glass);
  if (clearness === 0) return;
  if (options.blending !== "alpha") {
    // Blending would read the base colour's alpha, which OPAQUE ignores and MASK rounds to 0 or 1.
    builder.roundBaseAlpha(options.alphaTest ?? 0);
  }
  options.blending = "alpha";
  const mask = builder.imageOf(transmission, "transmissionTexture");
  if (mask) {
    const alphas = builder.textures.createImage(mask, transmission);
    for (let texel = 0; texel < mask.data.length; texel += 4) {
      alphas.data[texel + GREEN] = Math.round(255 - mask.data[texel + RED] * clearness);
    }
    builder.setMap("alphaMap", transmission, "transmissionTexture", alphas);
  } else {
    options.opacity *= 1 - clearness;
  }
  // The alpha test runs after the fade, so its threshold fades too.
  if (options.alphaTest) options.alphaTest *= 1 - clearness;
}
