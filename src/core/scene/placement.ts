import { FLATTEST } from "../kernels/scene/constants.ts";
import type { Mat4 } from "../math/mat4.ts";

/** Whether what a world matrix places can show. A flat or broken one hides it from frames, bounds and queries alike. */
export function isShownBy(matrix: Mat4): boolean {
  const m = matrix.elements;
  let span = 1;
  for (let at = 0; at < 12; at += 4) span *= Math.abs(m[at]) + Math.abs(m[at + 1]) + Math.abs(m[at + 2]);
  return Math.abs(matrix.determinant()) > FLATTEST * span && Number.isFinite(m[12] + m[13] + m[14]);
}
