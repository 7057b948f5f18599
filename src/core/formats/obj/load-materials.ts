// From MTL libraries and their images to materials. A file that cannot be had costs one warning, and no more.
import { RastileError } from "../../errors.ts";
import { Material } from "../../scene/material.ts";
import { type Image, type LoadContext, unavailable } from "../format.ts";
import { flipRows } from "../image/image.ts";
import { loadImages } from "../image/load-images.ts";
import { placeholders } from "../model.ts";
import { likelyPaths } from "../references.ts";
import type { ObjFile } from "./obj-file.ts";
import { MAP_KEYWORDS, type MtlMap, type MtlMaterial, type MtlReader } from "./parse-mtl.ts";
import { type Surface, SurfaceMaker } from "./surfaces.ts";

/** Gives a surface for the key of each material that a part uses. */
export async function loadMaterials(
  file: ObjFile,
  mtl: MtlReader,
  context: LoadContext,
): Promise<Map<string, Surface>> {
  const isComplete = await loadLibraries(file, mtl, context);
  const defined = mtl.materials;
  const names = new Map(file.parts.map(({ material }) => [material.key, material.text]));
  const unknown = [...names].filter(([key, name]) => !defined.has(key) && !/^(|\(null\)|None)$/.test(name));
  if (isComplete && unknown.length > 0) {
    const listed = unknown.slice(0, 8).map(([, name]) => JSON.stringify(name));
    context.warn(
      `No library defines these materials, so they have no colour: ${listed.join(", ")}${unknown.length > 8 ? " and more" : ""}`,
    );
  }
  const maps = [...names.keys()].flatMap((key) => MAP_KEYWORDS.flatMap((keyword) => defined.get(key)?.[keyword] ?? []));
  const maker = new SurfaceMaker(await loadMaps(maps, context), context);
  return new Map(
    [...names].map(([key, name]) => [
      key,
      defined.has(key) ? maker.make(name, defined.get(key) as MtlMaterial) : placeholder(name),
    ]),
  );
}

function placeholder(name: string): Surface {
  const material = new Material({ name });
  placeholders.add(material);
  return { material };
}

/** Says whether all of them could be read. */
async function loadLibraries(file: ObjFile, mtl: MtlReader, context: LoadContext): Promise<boolean> {
  let isComplete = true;
  for (const name of file.libraries) {
    const library = await context.open(likelyPaths(name)).catch(unavailable);
    if (library instanceof RastileError) context.warn(`A material library is left out. ${library.message}`);
    else mtl.readLibrary(library);
    isComplete &&= !(library instanceof RastileError);
  }
  return isComplete;
}

/** By the first of each map's paths, and with row 0 at v = 0. */
async function loadMaps(maps: MtlMap[], context: LoadContext): Promise<Map<string, Image>> {
  const wanted = new Map(maps.map(({ paths }) => [paths[0], paths]));
  const images = await loadImages(wanted.keys(), (first) => context.open(wanted.get(first) as string[]), context);
  for (const image of images.values()) flipRows(image);
  return images;
}
