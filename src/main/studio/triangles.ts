// Reads a geometry by corners, whether or not it has indices.
import type { Geometry } from "../../core/geometry/geometry.ts";
import { Vec3 } from "../../core/math/vec3.ts";

const [first, third] = [new Vec3(), new Vec3()];

export function cornerCount({ indices, vertexCount }: Geometry): number {
  return indices?.length ?? vertexCount;
}

export function readCorner({ positions, indices }: Geometry, corner: number, target: Vec3): Vec3 {
  const at = 3 * (indices ? indices[corner] : corner);
  return target.set(positions[at], positions[at + 1], positions[at + 2]);
}

/** Its length is twice the triangle's area. */
export function triangleNormal(geometry: Geometry, triangle: number, target: Vec3): Vec3 {
  readCorner(geometry, 3 * triangle, first);
  readCorner(geometry, 3 * triangle + 2, third).subtract(first);
  return readCorner(geometry, 3 * triangle + 1, target)
    .subtract(first)
    .cross(third);
}
