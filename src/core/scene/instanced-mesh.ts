import type { Geometry } from "../geometry/geometry.ts";
import type { Box3 } from "../math/box3.ts";
import { elementsOf, Mat4, type Mat4Like } from "../math/mat4.ts";
import type { TrackedArray } from "../memory/tracked-array.ts";
import type { Drawable } from "./drawables.ts";
import { Instanced } from "./instanced.ts";
import type { Material } from "./material.ts";
import { isShownBy } from "./placement.ts";

/** A matrix is kept as its three upper rows, each of four doubles. */
export const AFFINE_LENGTH = 12;

function writeMatrix(data: TrackedArray["data"], index: number, elements: ArrayLike<number>, from: number): void {
  for (let column = 0, to = index * AFFINE_LENGTH; column < 4; column++, to++, from += 4) {
    data[to] = elements[from];
    data[to + 4] = elements[from + 1];
    data[to + 8] = elements[from + 2];
  }
}

/**
 * Many copies of one mesh, each with its own matrix, colour, opacity and visibility. They start at the mesh's origin.
 *
 * @example
 * const trees = new InstancedMesh(geometry, material, 1000);
 * trees.setMatrixAt(0, new Mat4().compose([4, 0, 2]));
 */
export class InstancedMesh extends Instanced {
  /** @internal */
  readonly matrices: TrackedArray["data"];

  constructor(geometry: Geometry, material: Material, count: number) {
    super(geometry, material, count);
    this.matrices = this.edit("matrices", 0, 0);
  }

  /** Places an instance within the mesh. The matrix's last row is taken to be 0, 0, 0, 1. */
  setMatrixAt(index: number, matrix: Mat4Like): this {
    const elements = elementsOf(matrix);
    writeMatrix(this.edit("matrices", this.checkIndex(index), 1), index, elements, 0);
    return this;
  }

  getMatrixAt(index: number): Mat4 {
    return this.readMatrix(this.checkIndex(index), new Mat4());
  }

  /** 16 numbers for each instance, column by column. */
  setMatrices(matrices: ArrayLike<number>, first = 0): this {
    const count = this.countRows("matrices", matrices, 16, first);
    const data = this.edit("matrices", first, count);
    for (let at = 0; at < count; at++) writeMatrix(data, first + at, matrices, 16 * at);
    return this;
  }

  /** @internal Overwrites the three upper rows of `target`. */
  readMatrix(index: number, target: Mat4): Mat4 {
    const start = index * AFFINE_LENGTH;
    for (let column = 0; column < 4; column++) {
      for (let row = 0; row < 3; row++) target.elements[column * 4 + row] = this.matrices[start + row * 4 + column];
    }
    return target;
  }

  protected override cloneDrawable(): Drawable {
    return this.copyInstancesTo(new InstancedMesh(this.geometry, this.material, this.capacity));
  }

  protected override includeContent(bounds: Box3, worldFromNode: Mat4): void {
    const own = this.ownBounds();
    const [nodeFromInstance, worldFromInstance] = [new Mat4(), new Mat4()];
    for (let index = 0; index < this.count; index++) {
      if (!this.getVisibleAt(index)) continue;
      worldFromInstance.copy(worldFromNode).multiply(this.readMatrix(index, nodeFromInstance));
      if (isShownBy(worldFromInstance)) bounds.include(own.clone().transform(worldFromInstance));
    }
  }
}
