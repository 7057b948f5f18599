import { RastileError } from "../../errors.ts";
import { Texture } from "../../scene/texture.ts";
import { type LoadContext, type SourceFile, toUtf8 } from "../format.ts";
import { flipRows } from "../image/image.ts";
import { loadImages } from "../image/load-images.ts";
import { adopt, Model } from "../model.ts";
import { recenter } from "../recenter.ts";
import { likelyPaths } from "../references.ts";
import { usableNormals, withoutNaN } from "../vertex-arrays.ts";
import { colorsOf, interleave } from "./attributes.ts";
import { linesOf, type Maps, meshesOf, pointsOf } from "./drawables.ts";
import { parseHeader } from "./header.ts";
import { parseTables } from "./parse-ply.ts";

export async function readPly({ name, bytes }: SourceFile, context: LoadContext): Promise<Model> {
  const file = { name, bytes: toUtf8(bytes) };
  const header = parseHeader(file);
  const tables = await parseTables(file, header, context);
  const table = tables.get("vertex");
  const positions = table && interleave(table, ["x", "y", "z"], Float64Array);
  if (!table || !positions?.length) throw new RastileError("invalid-file", `${name} has no vertices with x, y and z`);
  const found = findFinitePoints(positions, name);
  const position = recenter(positions);
  const uvs = interleave(table, ["u", "v"], Float32Array);
  const normals = usableNormals(interleave(table, ["nx", "ny", "nz"], Float32Array));
  const vertices = { positions, normals, uvs: uvs && withoutNaN(uvs), colors: colorsOf(table) };
  const maps = await loadMaps(header.textureFiles, context);

  const drawables = [...meshesOf(tables, vertices, maps), ...linesOf(tables.get("edge"), vertices)];
  if (drawables.length === 0) {
    context.budget.triangles.spend(table.count, name);
    drawables.push(pointsOf(vertices, found));
  }
  context.budget.objects.spend(drawables.length, name);
  return adopt(
    new Model(),
    drawables.map((drawable) => Object.assign(drawable, { position })),
  );
}

/** If a cloud has points that are not finite, this moves them onto one that is, and gives the numbers of all that are. */
function findFinitePoints(positions: Float64Array, fileName: string): number[] | undefined {
  const fitsFloat = (value: number) => Number.isFinite(Math.fround(value));
  if (positions.every(fitsFloat)) return undefined;
  const found: number[] = [];
  for (let at = 0; at < positions.length; at += 3) {
    if (fitsFloat(positions[at]) && fitsFloat(positions[at + 1]) && fitsFloat(positions[at + 2])) found.push(at / 3);
    else positions[at] = NaN;
  }
  if (found.length === 0) throw new RastileError("invalid-file", `${fileName} has no point with finite coordinates`);
  const first = found[0] * 3;
  for (let at = 0; at < positions.length; at += 3)
    if (Number.isNaN(positions[at])) positions.copyWithin(at, first, first + 3);
  return found;
}

async function loadMaps(names: string[], context: LoadContext): Promise<Maps> {
  const images = await loadImages(new Set(names), (name) => context.open(likelyPaths(name)), context);
  const textures = new Map([...images].map(([name, image]) => [name, new Texture(flipRows(image))]));
  return names.map((name) => textures.get(name));
}
