// STL lists each triangle's own corners. Its normals are not read: they say no more than the corners, and are often zero.
import { RastileError } from "../../errors.ts";
import { handOver } from "../../geometry/attributes.ts";
import { Geometry } from "../../geometry/geometry.ts";
import type { Box3 } from "../../math/box3.ts";
import { Mesh } from "../../scene/drawables.ts";
import { Material } from "../../scene/material.ts";
import { decodeText, describeContent, type LoadContext, type SourceFile } from "../format.ts";
import { adopt, Model } from "../model.ts";
import { recenter } from "../recenter.ts";
import { fitsBinaryStl } from "./layout.ts";
import { parseBinaryStl } from "./parse-binary.ts";
import { parseTextStl } from "./parse-text.ts";

export interface Solid {
  name: string;
  positions: Float32Array | Float64Array;
  /** Of floats, if they were measured on the way. */
  bounds?: Box3;
  colors?: Float32Array;
}

/** A binary file has a zero byte by then: the highest of its count, or one among its first triangles. */
const SNIFFED_BYTES = 512;

export async function readStl(file: SourceFile, context: LoadContext): Promise<Model> {
  const start = decodeText(file.bytes.subarray(0, SNIFFED_BYTES));
  const isText = !fitsBinaryStl(file.bytes) && (!start.includes("\0") || /^\s*solid.*\s+facet\s+normal/i.test(start));
  if (isText && !/^\s*(solid|facet|#)/i.test(start)) {
    throw new RastileError("invalid-file", `${file.name} is not STL: ${describeContent(file.bytes)}`);
  }
  const solids = isText ? await parseTextStl(file, context) : [await parseBinaryStl(file, context)];
  const filled = solids.filter(({ positions }) => positions.length > 0);
  if (filled.length === 0) throw new RastileError("invalid-file", `${file.name} has no triangles`);

  // Slicers take triangles in any winding, so files have them in any.
  const material = new Material({ side: "double" });
  const meshes = filled.map(({ name, positions, bounds, colors }) => {
    const position = recenter(positions);
    const hasMoved = position.some((offset) => offset !== 0);
    if (bounds && !hasMoved) handOver(positions as Float32Array, bounds);
    return Object.assign(new Mesh(new Geometry({ positions, colors }), material), { name, position });
  });
  return adopt(new Model(), meshes);
}
