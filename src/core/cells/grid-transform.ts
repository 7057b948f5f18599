import type { Mat4 } from "../math/mat4.ts";
import { Quat } from "../math/quat.ts";
import { Vec3, type Vec3Like } from "../math/vec3.ts";
import type { Triple } from "./cell-map.ts";

/** Converts between world and cell coordinates, for the grid's transform at one moment. */
export class GridTransform {
  readonly #worldFromNode: Mat4;
  readonly #nodeFromWorld: Mat4;
  readonly #cellSize: number;

  constructor(worldFromNode: Mat4, cellSize: number) {
    this.#worldFromNode = worldFromNode;
    this.#nodeFromWorld = worldFromNode.clone().invert();
    this.#cellSize = cellSize;
  }

  /** A cell's side in the world. If the grid is stretched, it is the shortest, so that no sphere is taken as too small. */
  get cellSide(): number {
    const m = this.#worldFromNode.elements;
    return this.#cellSize * Math.min(...[0, 4, 8].map((at) => new Vec3(m[at], m[at + 1], m[at + 2]).length()));
  }

  /** The transform of a node that counts in cells, also where the grid is stretched or mirrored. */
  get placement(): { position: Vec3; quaternion: Quat; scale: number[] } {
    const m = this.#worldFromNode.elements;
    const [x, y, z, position] = [0, 4, 8, 12].map((at) => new Vec3(m[at], m[at + 1], m[at + 2]));
    const quaternion = new Quat().setLookDirection(z.clone().scale(-1), y);
    const lengths = [Math.sign(this.#worldFromNode.determinant()) * x.length(), y.length(), z.length()];
    return { position, quaternion, scale: lengths.map((length) => length * this.#cellSize) };
  }

  /** It divides last, which keeps a point on the border between two cells exactly there. */
  toCells(point: Vec3): Triple {
    return this.#inCells(point.clone().transform(this.#nodeFromWorld).toArray());
  }

  offsetToCells(offset: Vec3): Triple {
    const m = this.#nodeFromWorld.elements;
    return this.#inCells([0, 1, 2].map((row) => offset.dot([m[row], m[row + 4], m[row + 8]])));
  }

  toWorld(point: Vec3Like): Vec3 {
    return new Vec3().copy(point).scale(this.#cellSize).transform(this.#worldFromNode);
  }

  normalToWorld([x, y, z]: readonly number[]): Vec3 {
    const m = this.#nodeFromWorld.elements;
    // Adding to zero turns -0 into 0.
    return new Vec3().add([0, 4, 8].map((at) => m[at] * x + m[at + 1] * y + m[at + 2] * z)).normalize();
  }

  #inCells(lengths: number[]): Triple {
    return lengths.map((length) => length / this.#cellSize) as Triple;
  }
}
