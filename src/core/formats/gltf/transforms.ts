import { Quat } from "../../math/quat.ts";
import { Vec3, type Vec3Like } from "../../math/vec3.ts";
import type { Entry } from "./entry.ts";

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** Rounding leaves a file's rotations a little off unit length, and some exporters write zeros for none. */
export function toRotation([x, y, z, w]: Iterable<number>): Quat {
  return x * x + y * y + z * z + w * w > 0 ? new Quat(x, y, z, w).normalize() : new Quat();
}

export interface Transform {
  position?: Vec3Like;
  quaternion?: Quat;
  scale?: number[];
}

/** Has only the parts that the node gives. */
export function readTransform(node: Entry): Transform {
  const transform: Transform = {};
  if (node.has("translation")) transform.position = node.numbers("translation", [0, 0, 0]);
  if (node.has("rotation")) transform.quaternion = toRotation(node.numbers("rotation", [0, 0, 0, 1]));
  if (node.has("scale")) transform.scale = node.numbers("scale", [1, 1, 1]);
  const matrix = node.numbers("matrix", IDENTITY);
  return matrix.some((value, at) => value !== IDENTITY[at]) ? decompose(matrix) : transform;
}

/** Whether the scale is positive and, rounding aside, the same on all axes. */
export function scalesEvenly({ scale = [1, 1, 1] }: Transform): boolean {
  return Math.min(...scale) > 0.999 * Math.max(...scale);
}

/** glTF allows no shear. A mirror becomes a negative scale in x. */
function decompose(matrix: number[]): Transform {
  const [right, up, back, position] = [0, 4, 8, 12].map((start) => new Vec3().copy(matrix.slice(start, start + 3)));
  // An axis of zero length takes its direction from the other two.
  const direction = (axis: Vec3, next: Vec3, last: Vec3, fallback: Vec3) =>
    [axis, next.clone().cross(last)].find((vector) => vector.length() > 0)?.clone() ?? fallback.clone();
  const forward = direction(back, right, up, Vec3.Z).scale(-1);
  const rotation = new Quat().setLookDirection(forward, direction(up, back, right, Vec3.Y));
  const scale = [Vec3.X, Vec3.Y, Vec3.Z].map((axis, index) =>
    axis.clone().rotate(rotation).dot([right, up, back][index]),
  );
  return { position, quaternion: rotation, scale };
}
