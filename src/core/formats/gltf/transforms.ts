import { Quat } from "../../math/quat.ts";
import { Vec3 } from "../../math/vec3.ts";
import type { SceneNode } from "../../scene/node.ts";
import type { Entry } from "./entry.ts";

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** Rounding leaves a file's rotations a little off unit length, and some exporters write zeros for none. */
export function toRotation([x, y, z, w]: Iterable<number>): Quat {
  return x * x + y * y + z * z + w * w > 0 ? new Quat(x, y, z, w).normalize() : new Quat();
}

export function placeNode(node: SceneNode, entry: Entry): void {
  if (entry.has("translation")) node.position = entry.numbers("translation", [0, 0, 0]);
  if (entry.has("rotation")) node.quaternion = toRotation(entry.numbers("rotation", [0, 0, 0, 1]));
  if (entry.has("scale")) node.scale = entry.numbers("scale", [1, 1, 1]);
  const matrix = entry.numbers("matrix", IDENTITY);
  if (matrix.some((value, place) => value !== IDENTITY[place])) decompose(matrix, node);
}

/** glTF allows no shear. A mirror becomes a negative scale in x. */
function decompose(matrix: number[], node: SceneNode): void {
  const [right, up, back, position] = [0, 4, 8, 12].map((start) => new Vec3().copy(matrix.slice(start, start + 3)));
  // An axis that is scaled to nothing has the direction that the others leave it.
  const direction = (axis: Vec3, next: Vec3, last: Vec3, fallback: Vec3) =>
    [axis, next.clone().cross(last)].find((vector) => vector.length() > 0)?.clone() ?? fallback.clone();
  const forward = direction(back, right, up, Vec3.Z).scale(-1);
  const rotation = new Quat().setLookDirection(forward, direction(up, back, right, Vec3.Y));
  node.position = position;
  node.quaternion = rotation;
  node.scale = [Vec3.X, Vec3.Y, Vec3.Z].map((axis, index) =>
    axis.clone().rotate(rotation).dot([right, up, back][index]),
  );
}
