import { refuse } from "../check.ts";
import { componentsOf, elementsOf, type Mat4Like, type QuatLike } from "./operands.ts";

/** What every vector argument takes. */
export type Vec3Like = Readonly<Vec3> | readonly number[] | Float32Array | Float64Array;

// The components are declared apart from the class so that a subclass may keep them in a node's columns.
export interface Vec3 {
  x: number;
  y: number;
  z: number;
}

/**
 * A point or a direction. Methods change the vector and return it.
 *
 * @example
 * const heading = target.clone().subtract(ship.position).normalize();
 */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the constructor sets every merged member
export class Vec3 {
  static readonly ZERO: Readonly<Vec3> = Object.freeze(new Vec3(0, 0, 0));
  static readonly X: Readonly<Vec3> = Object.freeze(new Vec3(1, 0, 0));
  static readonly Y: Readonly<Vec3> = Object.freeze(new Vec3(0, 1, 0));
  static readonly Z: Readonly<Vec3> = Object.freeze(new Vec3(0, 0, 1));

  constructor(x = 0, y = 0, z = 0) {
    this.set(x, y, z);
  }

  set(x: number, y: number, z: number): this {
    this.x = x;
    this.y = y;
    this.z = z;
    return this;
  }

  copy(other: Vec3Like): this {
    const { x, y, z } = toVec3(other);
    return this.set(x, y, z);
  }

  clone(): Vec3 {
    return new Vec3(this.x, this.y, this.z);
  }

  add(other: Vec3Like): this {
    return this.addScaled(other, 1);
  }

  subtract(other: Vec3Like): this {
    return this.addScaled(other, -1);
  }

  /** Adds `other` times `factor`. */
  addScaled(other: Vec3Like, factor: number): this {
    const { x, y, z } = toVec3(other);
    return this.set(this.x + x * factor, this.y + y * factor, this.z + z * factor);
  }

  scale(factor: number): this {
    return this.set(this.x * factor, this.y * factor, this.z * factor);
  }

  dot(other: Vec3Like): number {
    const { x, y, z } = toVec3(other);
    return this.x * x + this.y * y + this.z * z;
  }

  cross(other: Vec3Like): this {
    const { x, y, z } = toVec3(other);
    return this.set(this.y * z - this.z * y, this.z * x - this.x * z, this.x * y - this.y * x);
  }

  length(): number {
    return Math.sqrt(this.dot(this));
  }

  /** The zero vector stays as it is. */
  normalize(): this {
    const length = this.length() || 1;
    return this.set(this.x / length, this.y / length, this.z / length);
  }

  distance(other: Vec3Like): number {
    const { x, y, z } = toVec3(other);
    const dx = this.x - x;
    const dy = this.y - y;
    const dz = this.z - z;
    return Math.sqrt(dx * dx + dy * dy + dz * dz);
  }

  /** Moves the share `t` of the way to `other`. */
  lerp(other: Vec3Like, t: number): this {
    const { x, y, z } = toVec3(other);
    return this.set(this.x + (x - this.x) * t, this.y + (y - this.y) * t, this.z + (z - this.z) * t);
  }

  /** Turns the vector v by a unit quaternion (q, w): with t = 2 q × v, it becomes v + w t + q × t. */
  rotate(rotation: QuatLike): this {
    const { x: qx, y: qy, z: qz, w } = componentsOf(rotation);
    const { x, y, z } = this;
    const tx = 2 * (qy * z - qz * y);
    const ty = 2 * (qz * x - qx * z);
    const tz = 2 * (qx * y - qy * x);
    return this.set(
      x + w * tx + (qy * tz - qz * ty),
      y + w * ty + (qz * tx - qx * tz),
      z + w * tz + (qx * ty - qy * tx),
    );
  }

  /** Transforms the vector as a point, dividing by w. */
  transform(matrix: Mat4Like): this {
    const m = elementsOf(matrix);
    const { x, y, z } = this;
    const w = m[3] * x + m[7] * y + m[11] * z + m[15];
    return this.set(
      (m[0] * x + m[4] * y + m[8] * z + m[12]) / w,
      (m[1] * x + m[5] * y + m[9] * z + m[13]) / w,
      (m[2] * x + m[6] * y + m[10] * z + m[14]) / w,
    );
  }

  toArray(): [x: number, y: number, z: number] {
    return [this.x, this.y, this.z];
  }

  toJSON(): { x: number; y: number; z: number } {
    return { x: this.x, y: this.y, z: this.z };
  }

  [Symbol.iterator](): Iterator<number> {
    return this.toArray().values();
  }
}

/** The argument itself if it is a `Vec3`, else a new one. */
export function toVec3(vector: Vec3Like, name = "A vector"): Readonly<Vec3> {
  if (vector instanceof Vec3) return vector;
  const list = vector as ArrayLike<number>;
  if (list?.length !== 3 || typeof list[0] !== "number" || typeof list[1] !== "number" || typeof list[2] !== "number") {
    refuse(name, "a Vec3 or [x, y, z]", vector);
  }
  return new Vec3(list[0], list[1], list[2]);
}

/** The square of a length beyond this, or under its inverse, comes near the ends of a double's range. */
const LONGEST = 1e150;

/** A new unit vector along the argument, which must have a direction. */
export function toDirection(vector: Vec3Like, name: string): Vec3 {
  const direction = toVec3(vector, name).clone();
  const { x, y, z } = direction;
  const size = Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
  if (!(size > 0 && size < Infinity)) refuse(name, "a finite vector that is not zero", [x, y, z]);
  if (size > LONGEST || size < 1 / LONGEST) direction.set(x / size, y / size, z / size);
  return direction.normalize();
}

/** A new vector, which must be finite: a NaN would make a query miss in silence. */
export function toPoint(vector: Vec3Like, name: string): Vec3 {
  const { x, y, z } = toVec3(vector, name);
  if (!Number.isFinite(x + y + z)) refuse(name, "three finite numbers", [x, y, z]);
  return new Vec3(x, y, z);
}
