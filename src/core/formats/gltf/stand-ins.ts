// What metallic-roughness shading can show of the extensions that it has no terms for.
import { type Draft, toColor } from "./draft.ts";
import type { Entry } from "./entry.ts";

/** Blending fades reflections with the rest, so even the clearest glass keeps this much opacity to be seen by. */
const CLEAR_GLASS = 0.25;
/** Frosted glass would blur what is behind it. This hides some of it instead. */
const FROSTED_GLASS = 0.7;
/** Sheen shows where cloth turns away, which is about this much of it. */
const SHEEN_SHARE = 0.25;
/** The coat's highlight and the base's become one, halfway between them. */
const COAT_SHARE = 0.5;
const [RED, GREEN] = [0, 1];

const STAND_INS: Record<string, (extension: Entry, draft: Draft) => void> = {
  KHR_materials_transmission: blendGlass,
  KHR_materials_volume(volume, { options }) {
    if (!volume.has("attenuationDistance") || volume.number("thicknessFactor", 0) <= 0) return;
    const tint = toColor(volume.numbers("attenuationColor", [1, 1, 1]));
    options.color = toColor(options.color.map((value, channel) => value * tint[channel]));
  },
  KHR_materials_clearcoat(coat, { options }) {
    const gain = Math.max(options.roughness - coat.share("clearcoatRoughnessFactor", 0), 0);
    options.roughness -= gain * coat.share("clearcoatFactor", 0) * COAT_SHARE;
  },
  KHR_materials_sheen(sheen, { options }) {
    if (options.map || sheen.has("sheenColorTexture")) return;
    const glow = toColor(sheen.numbers("sheenColorFactor", [0, 0, 0]));
    options.color = toColor(options.color.map((value, channel) => Math.max(value, glow[channel] * SHEEN_SHARE)));
  },
};

export function applyStandIns(draft: Draft): void {
  for (const [name, apply] of Object.entries(STAND_INS)) {
    const extension = draft.material.extension(name);
    if (extension) apply(extension, draft);
  }
}

function blendGlass(transmission: Entry, draft: Draft): void {
  const { options } = draft;
  // A factor beside a map is only a ceiling, and what transmits is mostly smooth and no metal.
  const roughness = options.roughnessMap ? 0 : options.roughness;
  const dielectric = options.metalnessMap ? 1 : 1 - options.metalness;
  const glass = CLEAR_GLASS + (FROSTED_GLASS - CLEAR_GLASS) * roughness;
  const clearness = transmission.share("transmissionFactor", 0) * dielectric * (1 - glass);
  if (clearness === 0) return;
  options.blending = "alpha";
  const mask = draft.imageOf(transmission, "transmissionTexture");
  if (mask) {
    const alphas = draft.textures.createImage(mask, transmission);
    for (let texel = 0; texel < mask.data.length; texel += 4) {
      alphas.data[texel + GREEN] = Math.round(255 - mask.data[texel + RED] * clearness);
    }
    draft.setMap("alphaMap", transmission, "transmissionTexture", alphas);
  } else {
    options.opacity *= 1 - clearness;
  }
  // The test sees the alpha after this fading.
  if (options.alphaTest) options.alphaTest *= 1 - clearness;
}
