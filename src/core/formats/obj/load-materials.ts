// From MTL libraries and their images to materials. A file that cannot be read is left out, with one warning.
import { RastileError } from "../../errors.ts";
import { Material } from "../../scene/material.ts";
import { type Image, type LoadContext, unavailable } from "../format.ts";
import { flipRows } from "../image/image.ts";
import { loadImages } from "../image/load-images.ts";
import { placeholders } from "../model.ts";
import { likelyPaths, withExtension } from "../references.ts";
import { type LoadedMaterial, MaterialBuilder } from "./build-materials.ts";
import type { ObjFile } from "./obj-file.ts";
import { MAP_KEYWORDS, type MtlMap, type MtlMaterial, type MtlReader } from "./parse-mtl.ts";

/** What exporters write for no material. */
const NO_MATERIAL = /^(|\(null\)|None)$/;
const MAX_NAMED_MATERIALS = 8;

/** By the key of each material that a part uses. */
export async function loadMaterials(
  file: ObjFile,
  mtl: MtlReader,
  context: LoadContext,
): Promise<Map<string, LoadedMaterial>> {
  const names = new Map(file.parts.map(({ material }) => [material.key, material.text]));
  await loadLibraries(file.libraries, names, mtl, context);
  const used = [...names.keys()].map((key) => mtl.materials.get(key));
  revealIfInvisible(used, context);
  const maps = used.flatMap((material) => MAP_KEYWORDS.flatMap((keyword) => material?.[keyword] ?? []));
  const builder = new MaterialBuilder(await loadMaps(maps, context), context);
  const materials = new Map<string, LoadedMaterial>();
  for (const [key, name] of names) {
    await context.checkpoint(0);
    const defined = mtl.materials.get(key);
    materials.set(key, defined ? builder.build(name, defined) : placeholder(name));
  }
  return materials;
}

function placeholder(name: string): LoadedMaterial {
  const material = new Material({ name });
  placeholders.add(material);
  return { material };
}

/** `names` are those of the materials in use, by their keys. */
async function loadLibraries(
  libraries: Set<string>,
  names: Map<string, string>,
  mtl: MtlReader,
  context: LoadContext,
): Promise<void> {
  const findUndefined = () => [...names].filter(([key, name]) => !mtl.materials.has(key) && !NO_MATERIAL.test(name));
  const tried = new Set<string>();
  const failures: RastileError[] = [];
  for (const name of libraries) {
    const paths = likelyPaths(name);
    for (const path of paths) tried.add(path);
    const library = await context.open(paths).catch(unavailable);
    if (library instanceof RastileError) failures.push(library);
    else mtl.readLibrary(library);
  }

  // People rename a model and its library together, which leaves the old name in `mtllib`.
  const ownName = context.modelFileName && withExtension(context.modelFileName, ".mtl");
  if (ownName && !tried.has(ownName) && (failures.length > 0 || libraries.size === 0) && findUndefined().length > 0) {
    const library = await context.open([ownName]).catch(unavailable);
    if (!(library instanceof RastileError)) mtl.readLibrary(library);
    if (findUndefined().length === 0) return;
  }

  for (const { message } of failures) context.warn(`A material library is left out. ${message}`);
  const unknown = findUndefined();
  if (failures.length > 0 || unknown.length === 0) return;
  const listed = unknown.slice(0, MAX_NAMED_MATERIALS).map(([, name]) => JSON.stringify(name));
  const more = unknown.length > MAX_NAMED_MATERIALS ? " and more" : "";
  context.warn(`No library defines these materials, so they have no colour: ${listed.join(", ")}${more}`);
}

/** Some exporters take `d` for transparency. One invisible material may be meant, but a wholly invisible model is not. */
function revealIfInvisible(used: (MtlMaterial | undefined)[], context: LoadContext): void {
  if (used.length === 0 || !used.every((material) => material?.d === 0 && !material.map_d)) return;
  for (const material of used as MtlMaterial[]) material.d = 1;
  context.warn("Every material has d 0, which would hide the whole model, so they are taken as opaque");
}

/** By the first of each map's paths, and with row 0 at v = 0. */
async function loadMaps(maps: MtlMap[], context: LoadContext): Promise<Map<string, Image>> {
  const wanted = new Map(maps.map(({ paths }) => [paths[0], paths]));
  const images = await loadImages(wanted.keys(), (first) => context.open(wanted.get(first) as string[]), context);
  for (const image of images.values()) flipRows(image);
  return images;
}
