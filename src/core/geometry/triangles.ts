// Reads a geometry by corners, whether or not it has indices.
import { Vec3 } from "../math/vec3.ts";

interface Triangles {
  readonly positions: Readonly<Float32Array>;
  readonly indices: Readonly<Uint32Array> | undefined;
  readonly vertexCount: number;
}

const first = /* @__PURE__ */ new Vec3();
const third = /* @__PURE__ */ new Vec3();

export function cornerCount({ indices, vertexCount }: Triangles): number {
  return indices?.length ?? vertexCount;
}

export function readCorner({ positions, indices }: Triangles, corner: number, target: Vec3): Vec3 {
  const at = 3 * (indices ? indices[corner] : corner);
  return target.set(positions[at], positions[at + 1], positions[at + 2]);
}

/** Its length is twice the triangle's area. */
export function triangleNormal(geometry: Triangles, triangle: number, target: Vec3): Vec3 {
  readCorner(geometry, 3 * triangle, first);
  readCorner(geometry, 3 * triangle + 2, third).subtract(first);
  return readCorner(geometry, 3 * triangle + 1, target)
    .subtract(first)
    .cross(third);
}

/** The mean of the normals of each vertex's triangles, weighted by their areas. It is zero where they cancel out. */
export function vertexNormals(geometry: Triangles): Float64Array {
  const { indices, vertexCount } = geometry;
  const sums = new Float64Array(3 * vertexCount);
  const normal = new Vec3();
  for (let corner = 0, count = cornerCount(geometry); corner < count; corner++) {
    if (corner % 3 === 0) triangleNormal(geometry, corner / 3, normal);
    const at = 3 * (indices ? indices[corner] : corner);
    sums[at] += normal.x;
    sums[at + 1] += normal.y;
    sums[at + 2] += normal.z;
  }
  for (let at = 0; at < sums.length; at += 3) {
    const length = normal.set(sums[at], sums[at + 1], sums[at + 2]).length() || 1;
    for (let axis = 0; axis < 3; axis++) sums[at + axis] /= length;
  }
  return sums;
}
