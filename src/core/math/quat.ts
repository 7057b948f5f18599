import { quat } from "gl-matrix";
import { checkChoice } from "../check.ts";
import { componentsOf, type QuatLike } from "./operands.ts";
import { atan2, cos, sin } from "./trig.ts";
import { toDirection, Vec3, type Vec3Like } from "./vec3.ts";

export type { QuatLike };

/** The order in which a rotation's matrices are multiplied: `"XYZ"` turns a vector about Z first, then Y, then X. */
export type RotationOrder = "XYZ" | "XZY" | "YXZ" | "YZX" | "ZXY" | "ZYX";

const ROTATION_AXES: Record<RotationOrder, readonly [first: number, second: number, third: number, parity: number]> = {
  XYZ: [0, 1, 2, 1],
  YZX: [1, 2, 0, 1],
  ZXY: [2, 0, 1, 1],
  XZY: [0, 2, 1, -1],
  YXZ: [1, 0, 2, -1],
  ZYX: [2, 1, 0, -1],
};

/** The three axes of an order as indices, and 1 if they run cyclically as x, y, z do, else -1. */
export function axesOf(order: RotationOrder): (typeof ROTATION_AXES)[RotationOrder] {
  if (!Object.hasOwn(ROTATION_AXES, order)) checkChoice("A rotation's order", order, Object.keys(ROTATION_AXES));
  return ROTATION_AXES[order];
}

// Reused, so that turning a node in every frame leaves no garbage.
const halfSines = new Float64Array(3);
const halfCosines = new Float64Array(3);
const vectorPart = new Float64Array(3);

// The components are declared apart from the class so that a subclass may keep them in a node's columns.
export interface Quat {
  x: number;
  y: number;
  z: number;
  w: number;
}

/**
 * A rotation, as a unit quaternion. Methods change it and return it.
 *
 * @example
 * mesh.quaternion.setAxisAngle(Vec3.Y, Math.PI / 4);
 */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the constructor sets every merged member
export class Quat {
  constructor(x = 0, y = 0, z = 0, w = 1) {
    this.set(x, y, z, w);
  }

  set(x: number, y: number, z: number, w: number): this {
    this.x = x;
    this.y = y;
    this.z = z;
    this.w = w;
    return this;
  }

  copy(other: QuatLike): this {
    const { x, y, z, w } = componentsOf(other);
    return this.set(x, y, z, w);
  }

  clone(): Quat {
    return new Quat(this.x, this.y, this.z, this.w);
  }

  setAxisAngle(axis: Vec3Like, angle: number): this {
    const { x, y, z } = toDirection(axis, "A rotation's axis").scale(sin(angle / 2));
    return this.set(x, y, z, cos(angle / 2));
  }

  /** From angles about the three axes, in radians. */
  setEuler(x: number, y: number, z: number, order: RotationOrder = "XYZ"): this {
    const axes = axesOf(order);
    const i = axes[0];
    const j = axes[1];
    const k = axes[2];
    const parity = axes[3];
    const s = halfSines;
    const c = halfCosines;
    for (let axis = 0; axis < 3; axis++) {
      const half = (axis === 0 ? x : axis === 1 ? y : z) / 2;
      s[axis] = half === 0 ? 0 : sin(half);
      c[axis] = half === 0 ? 1 : cos(half);
    }
    vectorPart[i] = s[i] * c[j] * c[k] + parity * c[i] * s[j] * s[k];
    vectorPart[j] = c[i] * s[j] * c[k] - parity * s[i] * c[j] * s[k];
    vectorPart[k] = c[i] * c[j] * s[k] + parity * s[i] * s[j] * c[k];
    return this.set(vectorPart[0], vectorPart[1], vectorPart[2], c[i] * c[j] * c[k] - parity * s[i] * s[j] * s[k]);
  }

  /** The rotation that points -Z along `direction` and keeps +Y as near to `up` as it can. */
  setLookDirection(direction: Vec3Like, up: Vec3Like = Vec3.Y): this {
    const back = toDirection(direction, "The direction to look in").scale(-1);
    const right = toDirection(up, "The up direction").cross(back);
    // Looking straight along `up`, any right will do. This is the one reached by pitching from the default view.
    if (right.length() < 1e-12) right.copy(Math.abs(back.x) < 0.9 ? Vec3.X : Vec3.Z);
    right.addScaled(back, -right.dot(back)).normalize();
    const top = back.clone().cross(right);
    return this.copy(quat.fromMat3([], [...right, ...top, ...back]) as number[]).normalize();
  }

  /** Becomes the rotation that turns by `other` first and then by this. */
  multiply(other: QuatLike): this {
    const { x: ax, y: ay, z: az, w: aw } = this;
    const { x: bx, y: by, z: bz, w: bw } = componentsOf(other);
    return this.set(
      ax * bw + aw * bx + ay * bz - az * by,
      ay * bw + aw * by + az * bx - ax * bz,
      az * bw + aw * bz + ax * by - ay * bx,
      aw * bw - ax * bx - ay * by - az * bz,
    );
  }

  invert(): this {
    const { x, y, z, w } = this;
    const scale = 1 / (x * x + y * y + z * z + w * w || 1);
    return this.set(-x * scale, -y * scale, -z * scale, w * scale);
  }

  normalize(): this {
    const { x, y, z, w } = this;
    const scale = 1 / Math.sqrt(x * x + y * y + z * z + w * w || 1);
    return this.set(x * scale, y * scale, z * scale, w * scale);
  }

  /** Turns the share `t` of the shorter way to `other`, at a steady rate. */
  slerp(other: QuatLike, t: number): this {
    const { x, y, z, w } = turn.copy(this).invert().multiply(other);
    const length = Math.sqrt(x * x + y * y + z * z);
    if (!(length > 0)) return this;
    const halfAngle = atan2(length, Math.abs(w)) * (w < 0 ? -t : t);
    const sine = sin(halfAngle);
    return this.multiply(turn.set((x / length) * sine, (y / length) * sine, (z / length) * sine, cos(halfAngle)));
  }

  toArray(): [x: number, y: number, z: number, w: number] {
    return [this.x, this.y, this.z, this.w];
  }

  toJSON(): { x: number; y: number; z: number; w: number } {
    return { x: this.x, y: this.y, z: this.z, w: this.w };
  }

  [Symbol.iterator](): Iterator<number> {
    return this.toArray().values();
  }
}

/** Reused by `slerp`, which animation calls for every joint in every frame. */
const turn = /* @__PURE__ */ new Quat();
