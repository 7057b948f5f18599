// How a texture is sampled.
import { checkBoolean, checkChoice, type Filled } from "../check.ts";

const PRESETS = {
  nearest: { texels: "nearest", mipmaps: "nearest" },
  bilinear: { texels: "linear", mipmaps: "nearest" },
  trilinear: { texels: "linear", mipmaps: "linear" },
} as const;

/** The voxel worlds' format numbers these three lists' entries in this order. */
export const FILTERS = ["nearest", "bilinear", "trilinear"] as const;
/** Also the order of the kernels' enum. */
export const WRAPS = ["repeat", "clamp", "mirror"] as const;
export const FILTER_MODES = ["nearest", "linear"] as const;

export type TextureFilter = (typeof FILTERS)[number];
export type TextureWrap = (typeof WRAPS)[number];
export type FilterMode = (typeof FILTER_MODES)[number];

export interface SamplerOptions {
  /** `"nearest"` and `"bilinear"` (the default) read the nearest mip; `"trilinear"` blends two. */
  filter?: TextureFilter | undefined;
  /** Between texels that are larger than pixels. By default as `filter` says, like the next two. */
  magFilter?: FilterMode | undefined;
  /** Between texels that are smaller than pixels. */
  minFilter?: FilterMode | undefined;
  /** Between mip levels. */
  mipmapFilter?: FilterMode | undefined;
  /** One mode for both axes, or `[u, v]`; `"repeat"` by default. */
  wrap?: TextureWrap | readonly [u: TextureWrap, v: TextureWrap] | undefined;
  /** `"srgb"` (the default) for colours, `"linear"` for data. */
  colorSpace?: "srgb" | "linear" | undefined;
  /** True by default. Without mipmaps, the full-size image is read at any distance. */
  mipmaps?: boolean | undefined;
}

export type Sampler = Readonly<Filled<SamplerOptions>>;

export const SAMPLER_OPTIONS = [
  "filter",
  "magFilter",
  "minFilter",
  "mipmapFilter",
  "wrap",
  "colorSpace",
  "mipmaps",
] as const;

/** Fills in the defaults. Where the three separate filters are given, `filter` becomes the nearest of its choices. */
export function toSampler(options: SamplerOptions): Sampler {
  const { filter = "bilinear", wrap = "repeat", colorSpace = "srgb", mipmaps = true } = options;
  const preset = PRESETS[checkChoice("filter", filter, FILTERS)];
  const { magFilter = preset.texels, minFilter = preset.texels, mipmapFilter = preset.mipmaps } = options;
  return {
    filter: magFilter === "nearest" ? "nearest" : mipmapFilter === "linear" ? "trilinear" : "bilinear",
    magFilter: checkChoice("magFilter", magFilter, FILTER_MODES),
    minFilter: checkChoice("minFilter", minFilter, FILTER_MODES),
    mipmapFilter: checkChoice("mipmapFilter", mipmapFilter, FILTER_MODES),
    wrap:
      Array.isArray(wrap) && wrap.length === 2
        ? [checkChoice("wrap[0]", wrap[0], WRAPS), checkChoice("wrap[1]", wrap[1], WRAPS)]
        : checkChoice("wrap", wrap as TextureWrap, WRAPS),
    colorSpace: checkChoice("colorSpace", colorSpace, ["srgb", "linear"]),
    mipmaps: checkBoolean("mipmaps", mipmaps),
  };
}
