// From a direction to a face of a cube, and a place on it.
import type { Instructions } from "../ir/instructions.ts";
import type { Value } from "../ir/nodes.ts";

export interface FacePoint {
  /** In GL's order: +x, -x, +y, -y, +z, -z. */
  face: Value;
  coordinates: Value[];
  /** From a change of the direction to the change of those coordinates. */
  project(change: Value[]): Value[];
}

export function projectOnCube(b: Instructions, direction: Value[]): FacePoint {
  const [x, y, z] = direction.map((value) => b.fabs(value));
  const isX = b.and(b.fle(y, x), b.fle(z, x));
  const isY = b.andNot(b.fle(z, y), isX);
  const majorOf = ([x, y, z]: Value[]): Value => b.select(isX, x, b.select(isY, y, z));
  const isNegative = b.flt(majorOf(direction), 0);
  const signed = (value: Value): Value => b.xor(value, b.shl(isNegative, 31));
  const onFace = (vector: Value[]): Value[] => [
    b.select(isX, b.fneg(signed(vector[2])), b.select(isY, vector[0], signed(vector[0]))),
    b.select(isY, signed(vector[2]), b.fneg(vector[1])),
    signed(majorOf(vector)),
  ];
  const [s, t, major] = onFace(direction);
  const scale = b.fdiv(0.5, major);
  const fromCenter = [b.fmul(s, scale), b.fmul(t, scale)];
  return {
    face: b.isub(b.select(isX, 0, b.select(isY, 2, 4)), isNegative),
    coordinates: fromCenter.map((value) => b.fadd(value, 0.5)),
    project(change) {
      const moved = onFace(change);
      return fromCenter.map((value, axis) =>
        b.fmul(b.fsub(moved[axis], b.fmul(b.fadd(value, value), moved[2])), scale),
      );
    },
  };
}
