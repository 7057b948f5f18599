import { mat4 } from "gl-matrix";
import { RastileError } from "../errors.ts";
import { componentsOf, elementsOf, type Mat4Like, type QuatLike } from "./operands.ts";
import { toVec3, type Vec3Like } from "./vec3.ts";

export { elementsOf, type Mat4Like };

/**
 * A 4x4 matrix of doubles, column-major. Methods change it and return it.
 *
 * @example
 * forest.setMatrixAt(0, new Mat4().compose([4, 0, 2], new Quat(), [1, 3, 1]));
 */
export class Mat4 {
  readonly elements: number[] = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

  /** The identity, or a copy of `source`. */
  constructor(source?: Mat4Like) {
    if (source !== undefined) this.copy(source);
  }

  copy(source: Mat4Like): this {
    mat4.copy(this.elements, elementsOf(source));
    return this;
  }

  clone(): Mat4 {
    return new Mat4(this);
  }

  identity(): this {
    mat4.identity(this.elements);
    return this;
  }

  /** Becomes the matrix that scales, then rotates, then moves. */
  compose(position: Vec3Like, rotation: QuatLike = [0, 0, 0, 1], scale: Vec3Like = [1, 1, 1]): this {
    const { x, y, z, w } = componentsOf(rotation);
    mat4.fromRotationTranslationScale(
      this.elements,
      [x, y, z, w],
      toVec3(position, "position").toArray(),
      toVec3(scale, "scale").toArray(),
    );
    return this;
  }

  /** Becomes this times `other`, which applies `other` first. */
  multiply(other: Mat4Like): this {
    mat4.multiply(this.elements, this.elements, elementsOf(other));
    return this;
  }

  /** Throws, and changes nothing, if there is no inverse. */
  invert(): this {
    if (!mat4.invert(this.elements, this.elements)) {
      throw new RastileError("invalid-argument", `A matrix with determinant ${this.determinant()} has no inverse`);
    }
    return this;
  }

  transpose(): this {
    mat4.transpose(this.elements, this.elements);
    return this;
  }

  determinant(): number {
    return mat4.determinant(this.elements);
  }

  toArray(): number[] {
    return [...this.elements];
  }
}
