import { checkNumber, refuse } from "../check.ts";
import { MAX_CLIPPING_PLANES } from "../kernels/scene/constants.ts";
import { toDirection, toVec3, type Vec3Like } from "../math/vec3.ts";

/** In the world, as three.js's `Plane`. It cuts away the points for which `normal · point + constant` is negative. */
export interface ClippingPlane {
  normal: Vec3Like;
  constant: number;
}

/** Checks them, and gives four numbers for each. Run for each frame too, since they may be edited in place. */
export function equationsOf(name: string, planes: readonly ClippingPlane[]): number[][] {
  if (!Array.isArray(planes)) refuse(name, "an array of { normal, constant }", planes);
  if (planes.length > MAX_CLIPPING_PLANES) {
    refuse(`The number of ${name}`, `at most ${MAX_CLIPPING_PLANES}`, planes.length, "out-of-range");
  }
  return planes.map((plane, index) => {
    toDirection(plane?.normal, `${name}[${index}].normal`);
    return [...toVec3(plane.normal).toArray(), checkNumber(`${name}[${index}].constant`, plane.constant)];
  });
}

/** The list stays the caller's own. */
export function checkPlanes(name: string, planes: ClippingPlane[]): ClippingPlane[] {
  equationsOf(name, planes);
  return planes;
}
