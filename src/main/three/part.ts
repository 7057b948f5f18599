import { Geometry } from "../../core/geometry/geometry.ts";

const SHARED = [
  "vertexCount",
  "attributes",
  "bonds",
  "morphCount",
  "morphPositions",
  "morphNormals",
  "cullingBounds",
  "editCount",
] as const;

/** A geometry with indices of its own, which shares the vertices of another and follows their edits. */
export function partOf(whole: Geometry, indices: Uint32Array): Geometry {
  const part = new Geometry({ positions: whole.positions, indices });
  for (const name of SHARED) Object.defineProperty(part, name, { get: () => whole[name] });
  return Object.assign(part, { getBounds: () => whole.getBounds() });
}
