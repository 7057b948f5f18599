// The checks that queries share.
import { checkInstance, checkNumber, refuse } from "../check.ts";
import { Box3 } from "../math/box3.ts";
import { toVec3, Vec3, type Vec3Like } from "../math/vec3.ts";

/** A new vector. A NaN would make a query miss in silence. */
export function toPoint(vector: Vec3Like, name: string): Vec3 {
  const { x, y, z } = toVec3(vector, name);
  if (!Number.isFinite(x + y + z)) refuse(name, "three finite numbers", [x, y, z]);
  return new Vec3(x, y, z);
}

export function checkBox(name: string, box: Box3): Box3 {
  return checkInstance(name, box, Box3, "a Box3");
}

export function checkRadius(radius: number): number {
  return checkNumber("A sphere's radius", radius, 0);
}
