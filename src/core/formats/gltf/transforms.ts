import { Quat } from "../../math/quat.ts";
import { decompose, type Transform } from "../decompose.ts";
import type { Entry } from "./entry.ts";

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** Rounding leaves a file's rotations a little off unit length, and some exporters write zeros for none. */
export function toRotation([x, y, z, w]: Iterable<number>): Quat {
  return x * x + y * y + z * z + w * w > 0 ? new Quat(x, y, z, w).normalize() : new Quat();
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
