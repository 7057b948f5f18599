// From MTL's materials to the renderer's.
import { Material, type MaterialOptions } from "../../scene/material.ts";
import { Texture, type TextureOptions } from "../../scene/texture.ts";
import type { Image, LoadContext } from "../format.ts";
import { withAlphaFrom } from "../image/image.ts";
import { MAP_KEYWORDS, type MtlMap, type MtlMaterial, type UvTransform } from "./parse-mtl.ts";

const WHITE = 0xffffff;
/** Blender's, where a file gives only metalness. */
const DEFAULT_ROUGHNESS = 0.5;
const SAMPLED_TEXELS = 256;

export interface Surface {
  material: Material;
  /** That of its first map, which is for the geometry to apply. */
  uvTransform?: UvTransform;
}

type FoundMap = MtlMap & { image: Image };
type FoundMaps = Partial<Record<(typeof MAP_KEYWORDS)[number], FoundMap>>;

/** Materials that use the same images in the same way share a texture. */
export class SurfaceMaker {
  readonly #images: Map<string, Image>;
  readonly #context: LoadContext;
  readonly #textures = new Map<string, Texture>();
  readonly #transparencies = new Map<Texture, MaterialOptions>();
  readonly #imagesInUse = new Set<Image>();

  /** `images` are by the first of each map's paths. */
  constructor(images: Map<string, Image>, context: LoadContext) {
    this.#images = images;
    this.#context = context;
  }

  make(name: string, mtl: MtlMaterial): Surface {
    const maps = this.#findMaps(mtl);
    const [leading] = Object.values(maps);
    const material = new Material({
      name,
      // Maya writes a black Kd beside a map, which would blot the map out.
      color: mtl.map_kd ? mtl.kd || WHITE : mtl.kd,
      // Without the map that says where it glows, all of it would.
      emissive: mtl.map_ke ? maps.map_ke && (mtl.ke || WHITE) : mtl.ke,
      opacity: mtl.d ?? 1 - (mtl.tr ?? 0),
      ...finishOf(mtl, maps),
      ...this.#colorOptions(maps),
      ...this.#detailOptions(maps, leading),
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

  #colorOptions({ map_kd: colors, map_d: mask }: FoundMaps): MaterialOptions {
    if (!mask) return { map: colors && this.#texture(colors, "srgb") };
    const joinImages = () => withAlphaFrom(mask.image, colors?.image);
    const map = this.#texture(colors ?? mask, "srgb", { key: `${colors?.paths[0]}\n${mask.paths[0]}`, joinImages });
    if (!this.#transparencies.has(map)) this.#transparencies.set(map, transparencyOf(map.data));
    return { map, ...this.#transparencies.get(map) };
  }

  #detailOptions(maps: FoundMaps, leading: UvTransform): MaterialOptions {
    // Blender writes its normal maps as bump maps.
    const normalMap = maps.norm ?? (maps.bump && holdsNormals(maps.bump.image) ? maps.bump : undefined);
    const bumpMap = normalMap ? undefined : maps.bump;
    const details = {
      emissiveMap: maps.map_ke,
      roughnessMap: maps.map_pr,
      metalnessMap: maps.map_pm,
      normalMap,
      bumpMap,
    };
    const options: MaterialOptions = { normalScale: normalMap?.strength, bumpScale: bumpMap?.strength };
    for (const [name, map] of Object.entries(details)) {
      if (!map) continue;
      Object.assign(options, { [name]: this.#texture(map, name === "emissiveMap" ? "srgb" : "linear") });
      const transform = transformFrom(leading, map);
      if (transform) options.uvTransforms = { ...options.uvTransforms, [name]: transform };
    }
    return options;
  }

  #texture(
    map: FoundMap,
    colorSpace: TextureOptions["colorSpace"],
    masked?: { key: string; joinImages(): Image },
  ): Texture {
    const wrap = map.isClamped ? "clamp" : "repeat";
    const key = [wrap, colorSpace, masked?.key ?? map.paths[0]].join("\n");
    const known = this.#textures.get(key);
    if (known) return known;
    const { image } = map;
    // Decoding paid for one texture of an image. Each further one is more memory.
    if (this.#imagesInUse.has(image)) this.#context.budget.texels.spend(image.width * image.height, map.paths[0]);
    this.#imagesInUse.add(image);
    const texture = new Texture({ ...(masked?.joinImages() ?? image), wrap, colorSpace });
    this.#textures.set(key, texture);
    return texture;
  }
}

/** A map takes the place of its factor. */
function finishOf({ pr, pm }: MtlMaterial, { map_pr, map_pm }: FoundMaps): MaterialOptions {
  if ((pr ?? pm ?? map_pr ?? map_pm) === undefined) return {};
  return { shading: "pbr", roughness: map_pr ? 1 : (pr ?? DEFAULT_ROUGHNESS), metalness: map_pm ? 1 : (pm ?? 0) };
}

/** What takes UVs that `applied` has moved to where `wanted` would have, if that is elsewhere. */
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

/** A hard-edged cut-out needs no blending, and so no sorting. */
function transparencyOf(data: Uint8Array): MaterialOptions {
  for (let alpha = 3; alpha < data.length; alpha += 4) if (data[alpha] % 255 !== 0) return { blending: "alpha" };
  return { alphaTest: 0.5 };
}
