// How each mode makes primitives of a sequence of vertices.
import { Mode } from "../../kernels/gl/constants.ts";

type Indices = Uint8Array | Uint16Array | Uint32Array;

export function primitiveCountOf(mode: Mode, vertexCount: number): number {
  if (mode === Mode.Points) return vertexCount;
  if (mode === Mode.Lines) return Math.floor(vertexCount / 2);
  if (mode === Mode.Triangles) return Math.floor(vertexCount / 3);
  if (mode === Mode.LineLoop) return vertexCount < 2 ? 0 : vertexCount;
  return Math.max(vertexCount - (mode === Mode.LineStrip ? 1 : 2), 0);
}

/** The mode in which the same primitives are a plain list. */
export function listModeOf(mode: Mode): Mode {
  return mode === Mode.Points ? mode : mode < Mode.Triangles ? Mode.Lines : Mode.Triangles;
}

export function cornerCountOf(mode: Mode): number {
  return mode === Mode.Points ? 1 : mode < Mode.Triangles ? 2 : 3;
}

/** Where in its strip a corner of a primitive is. */
function elementOf(mode: Mode, primitive: number, corner: number, length: number): number {
  if (mode === listModeOf(mode)) return cornerCountOf(mode) * primitive + corner;
  if (mode === Mode.TriangleFan && corner === 0) return 0;
  if (mode === Mode.TriangleStrip && primitive & 1 && corner < 2) return primitive + 1 - corner;
  return (primitive + corner) % length;
}

/** The corners of each primitive, in the mode that `listModeOf` gives. */
export function toList(mode: Mode, indices: Indices, restart: number): Uint32Array {
  const corners = cornerCountOf(mode);
  const list = new Uint32Array(corners * indices.length);
  let count = 0;
  for (let start = 0; start < indices.length; ) {
    const found = indices.indexOf(restart, start);
    const length = (found < 0 ? indices.length : found) - start;
    for (let primitive = 0; primitive < primitiveCountOf(mode, length); primitive++) {
      for (let corner = 0; corner < corners; corner++)
        list[count++] = indices[start + elementOf(mode, primitive, corner, length)];
    }
    start += length + 1;
  }
  return list.subarray(0, count);
}
