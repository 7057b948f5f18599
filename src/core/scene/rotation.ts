import { eulerFromQuat } from "../math/euler.ts";
import { axesOf, type RotationOrder } from "../math/quat.ts";
import { toVec3, type Vec3Like } from "../math/vec3.ts";
import { type ColumnQuat, INSPECT } from "./column-views.ts";

/** A node's orientation as three angles in radians. It and the node's quaternion follow each other. */
export class Rotation {
  readonly #quaternion: ColumnQuat;
  #angles = [0, 0, 0];
  #order: RotationOrder = "XYZ";
  #knownWriteCount = 0;

  /** @internal */
  constructor(quaternion: ColumnQuat) {
    this.#quaternion = quaternion;
  }

  get x(): number {
    return this.#current()[0];
  }
  set x(angle: number) {
    this.set(angle, this.y, this.z);
  }
  get y(): number {
    return this.#current()[1];
  }
  set y(angle: number) {
    this.set(this.x, angle, this.z);
  }
  get z(): number {
    return this.#current()[2];
  }
  set z(angle: number) {
    this.set(this.x, this.y, angle);
  }

  /** Setting it keeps the three angles, and so may turn the node. */
  get order(): RotationOrder {
    return this.#order;
  }
  set order(order: RotationOrder) {
    this.set(this.x, this.y, this.z, order);
  }

  set(x: number, y: number, z: number, order: RotationOrder = this.#order): this {
    axesOf(order);
    this.#angles[0] = x;
    this.#angles[1] = y;
    this.#angles[2] = z;
    this.#order = order;
    this.#knownWriteCount = this.#quaternion.setEuler(x, y, z, order).writeCount;
    return this;
  }

  copy(other: Rotation | Vec3Like): this {
    if (other instanceof Rotation) return this.set(other.x, other.y, other.z, other.order);
    return this.set(...toVec3(other, "rotation").toArray());
  }

  toArray(): [x: number, y: number, z: number] {
    return [this.x, this.y, this.z];
  }

  toJSON(): { x: number; y: number; z: number; order: RotationOrder } {
    return { x: this.x, y: this.y, z: this.z, order: this.order };
  }

  [Symbol.iterator](): Iterator<number> {
    return this.toArray().values();
  }

  /** @internal */
  [INSPECT](): object {
    return this.toJSON();
  }

  #current(): number[] {
    if (this.#knownWriteCount !== this.#quaternion.writeCount) {
      this.#angles = eulerFromQuat(this.#quaternion, this.#order);
      this.#knownWriteCount = this.#quaternion.writeCount;
    }
    return this.#angles;
  }
}
