// From MTL libraries and their images to materials. A file that cannot be had costs one warning, and no more.
import { RastileError } from "../../errors.ts";
import { Material, type MaterialOptions } from "../../scene/material.ts";
import { Texture } from "../../scene/texture.ts";
import { type LoadContext, unavailable } from "../format.ts";
import { flipRows, type Image, withAlphaFrom } from "../image/image.ts";
import { loadImages } from "../image/load-images.ts";
import { likelyPaths } from "../references.ts";
import type { ObjFile } from "./obj-file.ts";
import { type MtlMap, type MtlMaterial, parseMtl, type UvTransform } from "./parse-mtl.ts";

const WHITE = 0xffffff;

export interface Surface {
  material: Material;
  /** If it has a map. */
  uvTransform?: UvTransform;
}

/** Gives a surface for the key of each material that a part uses. */
export async function loadMaterials(file: ObjFile, context: LoadContext): Promise<Map<string, Surface>> {
  const { defined, isComplete } = await loadLibraries(file, context);
  const names = new Map(file.parts.map(({ material }) => [material.key, material.text]));
  const unknown = [...names].filter(([key, name]) => !defined.has(key) && !/^(|\(null\)|None)$/.test(name));
  if (isComplete && unknown.length > 0) {
    const listed = unknown.slice(0, 8).map(([, name]) => JSON.stringify(name));
    context.warn(
      `No library defines these materials, so they are white: ${listed.join(", ")}${unknown.length > 8 ? " and more" : ""}`,
    );
  }
  const maps = [...names.keys()].flatMap((key) =>
    [defined.get(key)?.map_kd ?? [], defined.get(key)?.map_d ?? []].flat(),
  );
  const maker = new SurfaceMaker(await loadMaps(maps, context), context);
  return new Map([...names].map(([key, name]) => [key, maker.make(name, defined.get(key) ?? {})]));
}

async function loadLibraries(file: ObjFile, context: LoadContext) {
  const defined = new Map<string, MtlMaterial>();
  let isComplete = true;
  for (const name of file.libraries) {
    const library = await context.open(likelyPaths(name)).catch(unavailable);
    if (library instanceof RastileError) context.warn(`A material library is left out. ${library.message}`);
    else parseMtl(library, defined, context);
    isComplete &&= !(library instanceof RastileError);
  }
  return { defined, isComplete };
}

/** By the first of each map's paths, and with row 0 at v = 0. */
async function loadMaps(maps: MtlMap[], context: LoadContext): Promise<Map<string, Image>> {
  const wanted = new Map(maps.map(({ paths }) => [paths[0], paths]));
  const images = await loadImages(wanted.keys(), (first) => context.open(wanted.get(first) as string[]), context);
  for (const image of images.values()) flipRows(image);
  return images;
}

/** Materials that use the same images in the same way share a texture. */
class SurfaceMaker {
  readonly #images: Map<string, Image>;
  readonly #context: LoadContext;
  readonly #textured = new Map<string, MaterialOptions>();
  readonly #imagesInUse = new Set<Image>();

  constructor(images: Map<string, Image>, context: LoadContext) {
    this.#images = images;
    this.#context = context;
  }

  make(name: string, mtl: MtlMaterial): Surface {
    const [colors, alphas] = [mtl.map_kd, mtl.map_d].map((map) =>
      map && this.#images.has(map.paths[0]) ? map : undefined,
    );
    const material = new Material({
      name,
      // Maya writes a black Kd beside a map, which would blot the map out.
      color: mtl.map_kd ? mtl.kd || WHITE : mtl.kd,
      // Without the map that says where it glows, all of it would.
      emissive: mtl.map_ke ? undefined : mtl.ke,
      opacity: mtl.d ?? 1 - (mtl.tr ?? 0),
      ...this.#textureOptions(colors, alphas),
    });
    if (material.opacity < 1) material.alphaTest = 0;
    return { material, uvTransform: colors ?? alphas };
  }

  #textureOptions(colors: MtlMap | undefined, alphas: MtlMap | undefined): MaterialOptions {
    const leading = colors ?? alphas;
    if (!leading) return {};
    const key = [colors?.paths[0], alphas?.paths[0], leading.isClamped].join("\n");
    const known = this.#textured.get(key);
    if (known) return known;
    const [base, mask] = [colors, alphas].map((map) => map && this.#images.get(map.paths[0]));
    this.#countCopy((base ?? mask) as Image, leading.paths[0]);
    const image = mask ? withAlphaFrom(mask, base) : (base as Image);
    const map = new Texture({ ...image, wrap: leading.isClamped ? "clamp" : "repeat" });
    const options = { map, ...(mask && transparencyOf(image)) };
    this.#textured.set(key, options);
    return options;
  }

  /** Decoding paid for one texture of an image. Each further one is more memory. */
  #countCopy(image: Image, name: string): void {
    if (this.#imagesInUse.has(image)) this.#context.budget.texels.spend(image.width * image.height, name);
    this.#imagesInUse.add(image);
  }
}

/** A hard-edged cut-out needs no blending, and so no sorting. */
function transparencyOf({ data }: Image): MaterialOptions {
  for (let alpha = 3; alpha < data.length; alpha += 4) if (data[alpha] % 255 !== 0) return { blending: "alpha" };
  return { alphaTest: 0.5 };
}
