import { RastileError } from "../../errors.ts";
import { Texture } from "../../scene/texture.ts";
import { type LoadContext, type SourceFile, toUtf8 } from "../format.ts";
import { flipRows } from "../image/image.ts";
import { loadImages } from "../image/load-images.ts";
import { addChildren, Model } from "../model.ts";
import { brokenVertexWarning, flagBrokenVertices } from "../non-finite.ts";
import { recenter } from "../recenter.ts";
import { likelyPaths } from "../references.ts";
import { usableNormals, withoutNaN } from "../vertex-arrays.ts";
import { colorReader } from "./colors.ts";
import { DrawableBuilder, type Maps } from "./drawables.ts";
import { parseHeader } from "./header.ts";
import { parseTables } from "./parse-ply.ts";
import { interleave } from "./table.ts";

export async function readPly({ name, bytes }: SourceFile, context: LoadContext): Promise<Model> {
  const file = { name, bytes: toUtf8(bytes) };
  const header = parseHeader(file);
  const tables = await parseTables(file, header, context);
  const table = tables.get("vertex");
  const positions = table && interleave(table, ["x", "y", "z"], Float64Array);
  if (!table || !positions?.length) throw new RastileError("invalid-file", `${name} has no vertices with x, y and z`);
  await context.checkpoint(0);
  const isBroken = flagBrokenVertices(positions, name);
  const position = recenter(positions);
  const uvs = interleave(table, ["u", "v"], Float32Array);
  const normals = usableNormals(interleave(table, ["nx", "ny", "nz"], Float32Array));
  await context.checkpoint(0);
  const colorsOf = colorReader(tables.get("material"), (message) => context.warn(`${name}: ${message}`));
  const vertices = { positions, normals, uvs: uvs && withoutNaN(uvs), colors: colorsOf(table) };
  await context.checkpoint(0);
  const maps = await loadMaps(header.textureFiles, context);

  const builder = new DrawableBuilder(vertices, isBroken, colorsOf, context);
  const drawables = [...(await builder.meshes(tables, maps)), ...(await builder.lines(tables.get("edge")))];
  if (builder.leftOut > 0) context.warn(brokenVertexWarning(name, builder.leftOut));
  if (drawables.length === 0) {
    if (header.elements.some((element) => element.name === "face" && element.count > 0) && builder.leftOut === 0) {
      context.warn(`${name}: no face has three vertex_indices, so its vertices are drawn as points`);
    }
    context.budget.triangles.spend(table.count, name);
    drawables.push(await builder.points());
  }
  context.budget.objects.spend(drawables.length, name);
  return addChildren(
    new Model(),
    drawables.map((drawable) => Object.assign(drawable, { position })),
  );
}

async function loadMaps(names: string[], context: LoadContext): Promise<Maps> {
  const images = await loadImages(new Set(names), (name) => context.open(likelyPaths(name)), context);
  const textures = new Map([...images].map(([name, image]) => [name, new Texture(flipRows(image))]));
  return names.map((name) => textures.get(name));
}
