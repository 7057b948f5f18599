// The options of a texture that a save holds.
import { type Sampler, toSampler } from "../scene/sampler.ts";
import type { Texture } from "../scene/texture.ts";

export const SEPARATE_FILTERS = ["magFilter", "minFilter", "mipmapFilter"] as const;

type SeparateFilter = (typeof SEPARATE_FILTERS)[number];

export type SavedTexture = Record<"width" | "height", number> &
  Omit<Sampler, SeparateFilter> &
  Partial<Pick<Sampler, SeparateFilter>>;

/** Whether its `filter` alone would not make it again. */
export function hasSeparateFilters(texture: Texture): boolean {
  const implied = toSampler({ filter: texture.filter });
  return SEPARATE_FILTERS.some((name) => texture[name] !== implied[name]);
}

export function saveTexture(texture: Texture): SavedTexture {
  const { width, height, filter, wrap, colorSpace, mipmaps, magFilter, minFilter, mipmapFilter } = texture;
  const separate = hasSeparateFilters(texture) && { magFilter, minFilter, mipmapFilter };
  return { width, height, filter, wrap, colorSpace, mipmaps, ...separate };
}

/** Version 2 of both formats adds separate filters. A save that has none stays version 1, which every release reads. */
export function versionFor(textures: readonly Texture[]): 1 | 2 {
  return textures.some(hasSeparateFilters) ? 2 : 1;
}
