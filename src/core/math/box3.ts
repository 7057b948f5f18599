import { elementsOf, type Mat4Like } from "./mat4.ts";
import { toVec3, Vec3, type Vec3Like } from "./vec3.ts";

/** A box along the axes. A new one is empty: it holds no point. */
export class Box3 {
  readonly min: Vec3 = new Vec3(Infinity, Infinity, Infinity);
  readonly max: Vec3 = new Vec3(-Infinity, -Infinity, -Infinity);

  constructor(min?: Vec3Like, max?: Vec3Like) {
    if (min) this.min.copy(min);
    if (max) this.max.copy(max);
  }

  get isEmpty(): boolean {
    return !(this.min.x <= this.max.x && this.min.y <= this.max.y && this.min.z <= this.max.z);
  }

  get center(): Vec3 {
    return this.isEmpty ? new Vec3() : this.min.clone().lerp(this.max, 0.5);
  }

  get size(): Vec3 {
    return this.isEmpty ? new Vec3() : this.max.clone().subtract(this.min);
  }

  clone(): Box3 {
    return new Box3(this.min, this.max);
  }

  /** Grows to hold a point or another box. */
  include(other: Vec3Like | Box3): this {
    if (other instanceof Box3) return other.isEmpty ? this : this.include(other.min).include(other.max);
    const { x, y, z } = toVec3(other);
    const { min, max } = this;
    min.set(Math.min(min.x, x), Math.min(min.y, y), Math.min(min.z, z));
    max.set(Math.max(max.x, x), Math.max(max.y, y), Math.max(max.z, z));
    return this;
  }

  /** Becomes the box around its own corners, moved by an affine matrix. */
  transform(matrix: Mat4Like): this {
    const m = elementsOf(matrix);
    if (this.isEmpty) return this;
    const { x, y, z } = this.size.scale(0.5);
    const reach = (row: number): number => Math.abs(m[row]) * x + Math.abs(m[row + 4]) * y + Math.abs(m[row + 8]) * z;
    const extent = [reach(0), reach(1), reach(2)];
    const center = this.center.transform(matrix);
    this.min.copy(center).subtract(extent);
    this.max.copy(center).add(extent);
    return this;
  }
}
