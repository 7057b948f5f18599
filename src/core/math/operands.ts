// Matrices and quaternions as arguments. They are known by their shape, since their classes build on `Vec3`, which takes them.
import { refuse } from "../check.ts";

/** A `Mat4`, or sixteen numbers in column-major order. */
export type Mat4Like = { readonly elements: readonly number[] } | ArrayLike<number>;

export interface QuatComponents {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly w: number;
}

/** A `Quat`, or `[x, y, z, w]`. */
export type QuatLike = QuatComponents | readonly number[] | Float32Array | Float64Array;

/** The sixteen numbers of a matrix argument, not copied. */
export function elementsOf(matrix: Mat4Like): readonly number[] {
  const elements = (matrix as { elements?: readonly number[] })?.elements ?? (matrix as readonly number[]);
  return elements?.length === 16 ? elements : refuse("A matrix", "a Mat4 or 16 numbers", matrix);
}

/** The argument itself, unless it is a list. */
export function componentsOf(rotation: QuatLike): QuatComponents {
  if (typeof (rotation as QuatComponents)?.w === "number") return rotation as QuatComponents;
  const list = rotation as ArrayLike<number>;
  if (list?.length !== 4 || Array.prototype.some.call(list, (component) => typeof component !== "number")) {
    refuse("A quaternion", "a Quat or [x, y, z, w]", rotation);
  }
  return { x: list[0], y: list[1], z: list[2], w: list[3] };
}
