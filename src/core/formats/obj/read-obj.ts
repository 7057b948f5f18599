import { Lines, Mesh, Points } from "../../scene/drawables.ts";
import { Group, type SceneNode } from "../../scene/node.ts";
import type { LoadContext, SourceFile } from "../format.ts";
import { addChildren, Model } from "../model.ts";
import { brokenVertexWarning, flagBrokenVertices } from "../non-finite.ts";
import { recenter } from "../recenter.ts";
import { GeometryBuilder } from "./build-geometry.ts";
import type { LoadedMaterial } from "./build-materials.ts";
import { loadMaterials } from "./load-materials.ts";
import { completeNormals } from "./normals.ts";
import type { ObjFile, Part } from "./obj-file.ts";
import { MtlReader } from "./parse-mtl.ts";
import { parseObj } from "./parse-obj.ts";

const DRAWABLES = { faces: Mesh, lines: Lines, points: Points };

export async function readObj(source: SourceFile, context: LoadContext): Promise<Model> {
  const mtl = new MtlReader(context);
  const file = await parseObj(source, mtl, context);
  dropBrokenElements(file, source.name, context);
  const materials = await loadMaterials(file, mtl, context);
  const origin = recenter(file.positions.view());
  await completeNormals(file, () => context.checkpoint(source.bytes.length));

  await context.checkpoint(source.bytes.length);
  const builder = new GeometryBuilder(file, context);
  const nodes = new Map<Part, SceneNode>();
  for (const part of file.parts) {
    await context.checkpoint(source.bytes.length);
    const { material, uvTransform } = materials.get(part.material.key) as LoadedMaterial;
    const node = new DRAWABLES[part.kind](await builder.build(part, uvTransform), material);
    node.position = origin;
    nodes.set(part, node);
  }

  const nodesOfGroup = (parts: Part[]) => parts.map((part) => nodes.get(part) as SceneNode);
  const nodesOfObject = (parts: Part[]) => nest(parts, "group", nodesOfGroup);
  return addChildren(new Model(), nest(file.parts, "object", nodesOfObject));
}

function dropBrokenElements(file: ObjFile, fileName: string, context: LoadContext): void {
  const isBroken = flagBrokenVertices(file.positions.view(), fileName);
  if (!isBroken) return;
  let leftOut = 0;
  for (const part of file.parts) {
    const dropped = part.dropElementsUsing(isBroken);
    if (part.kind !== "points") leftOut += dropped;
  }
  file.parts = file.parts.filter(({ corners }) => corners.length > 0);
  if (leftOut > 0) context.warn(brokenVertexWarning(fileName, leftOut));
}

/** Makes one node of each name at a level, so that `find` gives all of it. It is a group only if it has to be. */
function nest(parts: Part[], level: "object" | "group", nodesOf: (parts: Part[]) => SceneNode[]): SceneNode[] {
  const byName = new Map<string, Part[]>();
  for (const part of parts) {
    const { key } = part[level];
    if (!byName.get(key)?.push(part)) byName.set(key, [part]);
  }
  return [...byName.values()].flatMap((members) => {
    const name = members[0][level].text;
    const nodes = nodesOf(members);
    if (name === "") return nodes;
    const canTakeName = nodes.length === 1 && (nodes[0].name === "" || nodes[0].name === name);
    return Object.assign(canTakeName ? nodes[0] : addChildren(new Group(), nodes), { name });
  });
}
