import { Mat4 } from "./mat4.ts";
import { axesOf, type QuatLike, type RotationOrder } from "./quat.ts";
import { atan2 } from "./trig.ts";
import { Vec3 } from "./vec3.ts";

/** The angles about x, y and z that give `rotation`. The middle axis of `order` stays within a quarter turn. */
export function eulerFromQuat(rotation: QuatLike, order: RotationOrder): number[] {
  const [i, j, k, parity] = axesOf(order);
  const { elements } = new Mat4().compose(Vec3.ZERO, rotation);
  const at = (row: number, column: number): number => elements[column * 4 + row];
  const middleCosine = Math.sqrt(at(i, i) * at(i, i) + at(i, j) * at(i, j));
  // In gimbal lock the outer axes coincide, and the first takes the whole turn.
  const isLocked = middleCosine < 1e-9;
  const angles = [0, 0, 0];
  angles[i] = isLocked ? atan2(parity * at(k, j), at(j, j)) : atan2(-parity * at(j, k), at(k, k));
  angles[j] = atan2(parity * at(i, k), middleCosine);
  angles[k] = isLocked ? 0 : atan2(-parity * at(i, j), at(i, i));
  return angles;
}
