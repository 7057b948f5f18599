// STL lists each triangle's own corners. Its normals are not read: they say no more than the corners, and are often zero.
import { RastileError } from "../../errors.ts";
import { Geometry } from "../../geometry/geometry.ts";
import { handOver } from "../../memory/hand-over.ts";
import { Mesh } from "../../scene/drawables.ts";
import { Material } from "../../scene/material.ts";
import { decodeText, describeContent, type LoadContext, type SourceFile } from "../format.ts";
import { addChildren, Model } from "../model.ts";
import { brokenVertexWarning, fitsFloat } from "../non-finite.ts";
import { recenter } from "../recenter.ts";
import { fitsBinaryStl } from "./layout.ts";
import { parseBinaryStl } from "./parse-binary.ts";
import { parseTextStl } from "./parse-text.ts";
import { type Solid, TRIANGLE_LENGTH } from "./solid.ts";

/** A binary file has a zero byte within these: the top byte of its count, or one among its first triangles. */
const SNIFFED_BYTES = 512;

export async function readStl(file: SourceFile, context: LoadContext): Promise<Model> {
  const start = decodeText(file.bytes.subarray(0, SNIFFED_BYTES));
  const isText = !fitsBinaryStl(file.bytes) && (!start.includes("\0") || /^\s*solid.*\s+facet\s+normal/i.test(start));
  if (isText && !/^\s*(solid|facet|#)/i.test(start)) {
    throw new RastileError("invalid-file", `${file.name} is not STL: ${describeContent(file.bytes)}`);
  }
  const solids = isText ? await parseTextStl(file, context) : [await parseBinaryStl(file, context)];
  const leftOut = solids.reduce((sum, solid) => sum + dropBrokenTriangles(solid), 0);
  if (leftOut > 0) context.warn(brokenVertexWarning(file.name, leftOut));
  const filled = solids.filter(({ positions }) => positions.length > 0);
  if (filled.length === 0)
    throw new RastileError("invalid-file", `${file.name} has no triangles${leftOut > 0 ? " with finite corners" : ""}`);

  // Slicers accept either winding, so files mix them.
  const material = new Material({ side: "double" });
  const meshes = filled.map(({ name, positions, bounds, colors }) => {
    const position = recenter(positions);
    const hasMoved = position.some((offset) => offset !== 0);
    if (bounds && !hasMoved) handOver(positions as Float32Array, { bounds });
    return Object.assign(new Mesh(new Geometry({ positions, colors }), material), { name, position });
  });
  return addChildren(new Model(), meshes);
}

/** Removes the triangles with a corner that is not finite, and says how many there were. */
function dropBrokenTriangles(solid: Solid): number {
  const { positions, colors, bounds } = solid;
  if (bounds) return 0;
  let keptLength = 0;
  for (let start = 0, end = TRIANGLE_LENGTH; start < positions.length; start = end, end += TRIANGLE_LENGTH) {
    let isSound = true;
    for (let at = start; at < end; at++) isSound &&= fitsFloat(positions[at]);
    if (!isSound) continue;
    if (keptLength < start) for (const values of [positions, colors]) values?.copyWithin(keptLength, start, end);
    keptLength += TRIANGLE_LENGTH;
  }
  Object.assign(solid, { positions: positions.subarray(0, keptLength), colors: colors?.subarray(0, keptLength) });
  return (positions.length - keptLength) / TRIANGLE_LENGTH;
}
