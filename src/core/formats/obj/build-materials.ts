// From MTL's materials to the renderer's.
import { Material, type MaterialOptions } from "../../scene/material.ts";
import { Texture, type TextureOptions } from "../../scene/texture.ts";
import type { Image, LoadContext } from "../format.ts";
import { channelOf, mapAlpha } from "../image/image.ts";
import { displayName } from "../references.ts";
import { MAP_KEYWORDS, type MapKeyword, type MtlMap, type MtlMaterial, type UvTransform } from "./parse-mtl.ts";

const WHITE = 0xffffff;
/** Blender's, where a file gives only metalness. */
const DEFAULT_ROUGHNESS = 0.5;
const SAMPLED_TEXELS = 256;
const [GREEN, ALPHA] = [1, 3];
/** A cut-out has soft edges at most. An alpha channel with more texels in between holds something else, such as gloss. */
const MOST_SOFT_TEXELS = 1 / 3;
/** How far from 0 and 255 a texel of a cut-out may be after filtering or compression. */
const ALPHA_NOISE = 8;

export interface LoadedMaterial {
  material: Material;
  /** That of its first map, which is for the geometry to apply. */
  uvTransform?: UvTransform;
}

type FoundMap = MtlMap & { image: Image };
type FoundMaps = Partial<Record<MapKeyword, FoundMap>>;
type Coverage = Record<"clear" | "solid" | "soft", number> & { isHardEdged: boolean };

/** Materials that use the same images in the same way share a texture. */
export class MaterialBuilder {
  readonly #images: Map<string, Image>;
  readonly #context: LoadContext;
  readonly #textures = new Map<string, Texture>();
  readonly #coverages = new Map<string, Coverage>();
  readonly #imagesInUse = new Set<Image>();

  /** `images` are by the first of each map's paths. */
  constructor(images: Map<string, Image>, context: LoadContext) {
    this.#images = images;
    this.#context = context;
  }

  build(name: string, mtl: MtlMaterial): LoadedMaterial {
    const maps = this.#findMaps(mtl);
    const [leading] = Object.values(maps);
    const { mask, ...colorOptions } = this.#colorOptions(maps);
    const material = new Material({
      name,
      // Maya writes a black Kd beside a map, which would multiply the map to black.
      color: mtl.map_kd ? mtl.kd || WHITE : mtl.kd,
      // If the map failed to load, Ke would make the whole surface glow.
      emissive: mtl.map_ke ? maps.map_ke && (mtl.ke || WHITE) : mtl.ke,
      opacity: opacityOf(mtl),
      ...pbrOptions(mtl, maps),
      ...colorOptions,
      ...this.#detailOptions(maps, mask, leading),
    });
    if (material.opacity < 1) material.alphaTest = 0;
    return { material, uvTransform: leading };
  }

  #findMaps(mtl: MtlMaterial): FoundMaps {
    const maps: FoundMaps = {};
    for (const keyword of MAP_KEYWORDS) {
      const map = mtl[keyword];
      const image = map && this.#images.get(map.paths[0]);
      if (image) maps[keyword] = { ...map, image };
    }
    return maps;
  }

  /** `mask` is the `alphaMap`, if the colour map's own alpha does not serve. */
  #colorOptions({ map_kd: colors, map_d: given }: FoundMaps): MaterialOptions & { mask?: FoundMap } {
    if (!given) {
      // MTL gives this alpha no meaning, but leaves and fences commonly rely on it.
      const isCutOut = colors && looksCutOut(this.#coverageOf(colors, ALPHA));
      return { map: colors && this.#texture(colors, "srgb"), alphaTest: isCutOut ? 0.5 : 0 };
    }
    const isColorImage = given.image === colors?.image;
    const channel = given.channel ?? (isColorImage || !this.#isOpaque(given) ? ALPHA : GREEN);
    // A hard-edged mask needs no blending, and so no sorting.
    const options: MaterialOptions = this.#coverageOf(given, channel).isHardEdged
      ? { alphaTest: 0.5 }
      : { blending: "alpha" };
    if (isColorImage && channel === ALPHA && given.isClamped === colors.isClamped && !transformFrom(colors, given)) {
      return { ...options, map: this.#texture(colors, "srgb") };
    }
    const map = colors && this.#texture(colors, "srgb", this.#isOpaque(colors) ? undefined : "opaque");
    return { ...options, map, mask: { ...given, channel: channel === GREEN ? undefined : channel } };
  }

  #detailOptions(maps: FoundMaps, alphaMap: FoundMap | undefined, leading: UvTransform): MaterialOptions {
    // Blender writes its normal maps as bump maps.
    const normalMap = maps.norm ?? (maps.bump && holdsNormals(maps.bump.image) ? maps.bump : undefined);
    const bumpMap = normalMap ? undefined : maps.bump;
    const details = {
      alphaMap,
      emissiveMap: maps.map_ke,
      roughnessMap: maps.map_pr,
      metalnessMap: maps.map_pm,
      normalMap,
      bumpMap,
    };
    const options: MaterialOptions = { normalScale: normalMap?.strength, bumpScale: bumpMap?.strength };
    for (const [name, map] of Object.entries(details)) {
      if (!map) continue;
      const channel = name === "emissiveMap" || name === "normalMap" ? undefined : map.channel;
      Object.assign(options, { [name]: this.#texture(map, name === "emissiveMap" ? "srgb" : "linear", channel) });
      const transform = transformFrom(leading, map);
      if (transform) options.uvTransforms = { ...options.uvTransforms, [name]: transform };
    }
    return options;
  }

  #isOpaque(map: FoundMap): boolean {
    const { clear, isHardEdged } = this.#coverageOf(map, ALPHA);
    return clear === 0 && isHardEdged;
  }

  #coverageOf({ paths, image }: FoundMap, channel: number): Coverage {
    const key = `${channel}\n${paths[0]}`;
    const coverage = this.#coverages.get(key) ?? measureCoverage(image, channel);
    this.#coverages.set(key, coverage);
    return coverage;
  }

  /** `part` is one channel to take as grey, or the colours without their alpha. */
  #texture(map: FoundMap, colorSpace: TextureOptions["colorSpace"], part?: number | "opaque"): Texture {
    const wrap = map.isClamped ? "clamp" : "repeat";
    const key = [wrap, colorSpace, part, map.paths[0]].join("\n");
    const known = this.#textures.get(key);
    if (known) return known;
    const { image } = map;
    // Decoding already counted the texels of an image's first texture.
    if (this.#imagesInUse.has(image)) {
      this.#context.budget.texels.spend(image.width * image.height, displayName(map.paths[0]));
    }
    this.#imagesInUse.add(image);
    const texels = part === undefined ? image : part === "opaque" ? mapAlpha(image, () => 255) : channelOf(image, part);
    const texture = new Texture({ ...texels, wrap, colorSpace });
    this.#textures.set(key, texture);
    return texture;
  }
}

function opacityOf({ d, tr = 0, map_d }: MtlMaterial): number {
  // Old MeshLab and openMVS write `Tr 1` for opaque, and a `d 0` beside a mask would hide the mask too.
  const opacity = d ?? (tr === 1 ? 1 : 1 - tr);
  return opacity === 0 && map_d ? 1 : opacity;
}

function measureCoverage({ data }: Image, channel: number): Coverage {
  const counts = new Uint32Array(256);
  for (let at = channel; at < data.length; at += 4) counts[data[at]]++;
  const between = (low: number, high: number) => counts.subarray(low, high + 1).reduce((sum, count) => sum + count);
  return {
    clear: between(0, ALPHA_NOISE),
    soft: between(ALPHA_NOISE + 1, 254 - ALPHA_NOISE),
    solid: between(255 - ALPHA_NOISE, 255),
    isHardEdged: between(1, 254) === 0,
  };
}

function looksCutOut({ clear, soft, solid }: Coverage): boolean {
  return clear > 0 && solid > 0 && soft <= MOST_SOFT_TEXELS * (clear + soft + solid);
}

/** A map takes the place of its factor. */
function pbrOptions({ pr, pm }: MtlMaterial, { map_pr, map_pm }: FoundMaps): MaterialOptions {
  if ((pr ?? pm ?? map_pr ?? map_pm) === undefined) return {};
  return { shading: "pbr", roughness: map_pr ? 1 : (pr ?? DEFAULT_ROUGHNESS), metalness: map_pm ? 1 : (pm ?? 0) };
}

/** The geometry's UVs already have `applied`. Gives the transform from there to `wanted`, unless they are the same. */
function transformFrom(applied: UvTransform, wanted: UvTransform): UvTransform | undefined {
  const scale = [0, 1].map((axis) => wanted.scale[axis] / applied.scale[axis]);
  const offset = [0, 1].map((axis) => wanted.offset[axis] - applied.offset[axis] * scale[axis]);
  const isSame = scale.every((factor) => factor === 1) && offset.every((shift) => shift === 0);
  return isSame || ![...scale, ...offset].every(Number.isFinite) ? undefined : { scale, offset };
}

/** Normals point out of their surface, so their blue is far above their red. Heights are grey. */
function holdsNormals({ width, height, data }: Image): boolean {
  let excess = 0;
  for (let sample = 0; sample < SAMPLED_TEXELS; sample++) {
    const texel = 4 * Math.floor((sample * (width * height - 1)) / (SAMPLED_TEXELS - 1));
    excess += data[texel + 2] - data[texel];
  }
  return excess / SAMPLED_TEXELS > 255 / 8;
}
