import { checkInteger, orDefault, refuse } from "../check.ts";
import type { Geometry } from "../geometry/geometry.ts";
import { PAGE_SHIFT } from "../kernels/scene/constants.ts";
import type { Box3 } from "../math/box3.ts";
import { type Color, toRgba } from "../math/color.ts";
import { elementsOf, Mat4, type Mat4Like } from "../math/mat4.ts";
import { announceDisposal } from "../memory/disposal.ts";
import { clock, sharedArray, TrackedArray } from "../memory/tracked-array.ts";
import { type Drawable, Mesh } from "./drawables.ts";
import type { Material } from "./material.ts";
import { isShownBy } from "./placement.ts";

const MAX_INSTANCES = 1 << 24;
/** A matrix is kept as its three upper rows, each of four doubles. */
const AFFINE_LENGTH = 12;

/**
 * Many copies of one mesh, each with its own matrix and colour. They start at the mesh's origin, and white.
 *
 * @example
 * const trees = new InstancedMesh(geometry, material, 1000);
 * trees.setMatrixAt(0, new Mat4().compose([4, 0, 2]));
 */
export class InstancedMesh extends Mesh {
  /** How many instances it has room for. */
  readonly capacity: number;
  /** @internal */
  readonly matrices: TrackedArray<Float64Array>;
  /** @internal Linear red, green, blue and alpha; made at the first `setColorAt`. */
  colors: TrackedArray<Float32Array> | undefined;
  #count: number;

  constructor(geometry: Geometry, material: Material, count: number) {
    checkInteger("count", count, 0, MAX_INSTANCES);
    super(geometry, material);
    this.capacity = count;
    this.#count = count;
    const matrices = sharedArray(Float64Array, count * AFFINE_LENGTH);
    for (let start = 0; start < matrices.length; start += AFFINE_LENGTH) {
      matrices[start] = matrices[start + 5] = matrices[start + 10] = 1;
    }
    this.matrices = new TrackedArray(matrices, AFFINE_LENGTH, PAGE_SHIFT);
  }

  /** How many instances are drawn, from the first on. */
  get count(): number {
    return this.#count;
  }
  set count(value: number | undefined) {
    const count = orDefault(value, this.capacity);
    if (checkInteger("count", count, 0, this.capacity) === this.#count) return;
    this.#count = count;
    this.restructure();
  }

  /** Places an instance within the mesh. The matrix's last row is taken to be 0, 0, 0, 1. */
  setMatrixAt(index: number, matrix: Mat4Like): this {
    const start = this.#checkIndex(index) * AFFINE_LENGTH;
    const elements = elementsOf(matrix);
    const { data } = this.matrices;
    for (let column = 0; column < 4; column++) {
      data[start + column] = elements[column * 4];
      data[start + column + 4] = elements[column * 4 + 1];
      data[start + column + 8] = elements[column * 4 + 2];
    }
    this.matrices.touch(index);
    clock.lastEdit = clock.now;
    return this;
  }

  getMatrixAt(index: number): Mat4 {
    return this.readMatrix(this.#checkIndex(index), new Mat4());
  }

  /** @internal Overwrites the three upper rows of `target`. */
  readMatrix(index: number, target: Mat4): Mat4 {
    const { data } = this.matrices;
    const start = index * AFFINE_LENGTH;
    for (let column = 0; column < 4; column++) {
      for (let row = 0; row < 3; row++) target.elements[column * 4 + row] = data[start + row * 4 + column];
    }
    return target;
  }

  /** The alpha of a CSS colour makes that instance translucent. */
  setColorAt(index: number, color: Color): this {
    this.#checkIndex(index);
    const linear = toRgba("color", color);
    const colors = this.#ensureColors();
    colors.data.set(linear, index * 4);
    colors.touch(index);
    clock.lastEdit = clock.now;
    return this;
  }

  /** Linear red, green and blue, without the alpha. */
  getColorAt(index: number): [red: number, green: number, blue: number] {
    const start = this.#checkIndex(index) * 4;
    const [red, green, blue] = this.colors?.data.subarray(start, start + 3) ?? [1, 1, 1];
    return [red, green, blue];
  }

  protected override cloneDrawable(): Drawable {
    const copy = new InstancedMesh(this.geometry, this.material, this.capacity);
    copy.count = this.#count;
    copy.matrices.data.set(this.matrices.data);
    if (this.colors) copy.#ensureColors().data.set(this.colors.data);
    return copy;
  }

  protected override includeContent(bounds: Box3, worldFromNode: Mat4): void {
    const own = this.ownBounds();
    const [nodeFromInstance, worldFromInstance] = [new Mat4(), new Mat4()];
    for (let index = 0; index < this.#count; index++) {
      worldFromInstance.copy(worldFromNode).multiply(this.readMatrix(index, nodeFromInstance));
      if (isShownBy(worldFromInstance)) bounds.include(own.clone().transform(worldFromInstance));
    }
  }

  protected override releaseContent(): void {
    super.releaseContent();
    announceDisposal(this.matrices.id);
    if (this.colors) announceDisposal(this.colors.id);
  }

  #ensureColors(): TrackedArray<Float32Array> {
    if (!this.colors) {
      this.colors = new TrackedArray(sharedArray(Float32Array, this.capacity * 4).fill(1), 4, PAGE_SHIFT);
      this.restructure();
    }
    return this.colors;
  }

  #checkIndex(index: number): number {
    if (index >>> 0 === index && index < this.capacity) return index;
    if (this.capacity === 0) refuse("An instance's index", "in a mesh that has instances", index, "out-of-range");
    return checkInteger("An instance's index", index, 0, this.capacity - 1);
  }
}
