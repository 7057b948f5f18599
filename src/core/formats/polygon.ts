import earcut from "earcut";
import type { NumberList } from "./number-list.ts";

/** Ear clipping is quadratic in the number of corners, at worst. */
export const MAX_POLYGON_CORNERS = 1 << 15;

/** One face at a time: fill `corners` with vertex indices, then ask for its normal or its triangles. */
export class Polygon {
  readonly corners = new Int32Array(MAX_POLYGON_CORNERS);
  cornerCount = 0;
  readonly #positions: Float64Array;
  readonly #normal = new Float64Array(3);
  /** The corners as x, y in a plane, where they run counter-clockwise. */
  readonly #flat = new Float64Array(MAX_POLYGON_CORNERS * 2);

  constructor(positions: Float64Array) {
    this.#positions = positions;
  }

  /** Its length is twice the area: the sum of the cross products of a fan, which holds for concave faces too. */
  areaNormal(): Readonly<Float64Array> {
    const positions = this.#positions;
    const normal = this.#normal;
    const apex = this.corners[0] * 3;
    normal[0] = normal[1] = normal[2] = 0;
    for (let corner = 2; corner < this.cornerCount; corner++) {
      const from = this.corners[corner - 1] * 3;
      const to = this.corners[corner] * 3;
      const ax = positions[from] - positions[apex];
      const ay = positions[from + 1] - positions[apex + 1];
      const az = positions[from + 2] - positions[apex + 2];
      const bx = positions[to] - positions[apex];
      const by = positions[to + 1] - positions[apex + 1];
      const bz = positions[to + 2] - positions[apex + 2];
      normal[0] += ay * bz - az * by;
      normal[1] += az * bx - ax * bz;
      normal[2] += ax * by - ay * bx;
    }
    return normal;
  }

  /** Adds triangles that cover it and wind as it does, writing `labels[i]` for corner i. */
  triangulate(labels: Int32Array, triangles: NumberList<Int32Array>): void {
    const count = this.cornerCount;
    if (count > 3) this.#flatten();
    if (count === 3 || this.#isConvex()) {
      for (let corner = 2; corner < count; corner++) triangles.push3(labels[0], labels[corner - 1], labels[corner]);
    } else {
      for (const corner of earcut(this.#flat.subarray(0, count * 2))) triangles.push(labels[corner]);
    }
  }

  /** Projects it onto a plane, by dropping its normal's largest axis. */
  #flatten(): void {
    const normal = this.areaNormal();
    let axis = Math.abs(normal[0]) > Math.abs(normal[1]) ? 0 : 1;
    if (Math.abs(normal[2]) > Math.abs(normal[axis])) axis = 2;
    const xAxis = (axis + (normal[axis] > 0 ? 1 : 2)) % 3;
    const yAxis = 3 - axis - xAxis;
    for (let corner = 0; corner < this.cornerCount; corner++) {
      this.#flat[corner * 2] = this.#positions[this.corners[corner] * 3 + xAxis];
      this.#flat[corner * 2 + 1] = this.#positions[this.corners[corner] * 3 + yAxis];
    }
  }

  /** Strictly convex: a corner that is listed twice has no turn, and could hide a concave one. */
  #isConvex(): boolean {
    const flat = this.#flat;
    const end = this.cornerCount * 2;
    for (let a = end - 4, b = end - 2, c = 0; c < end; a = b, b = c, c += 2) {
      const turn =
        (flat[b] - flat[a]) * (flat[c + 1] - flat[b + 1]) - (flat[b + 1] - flat[a + 1]) * (flat[c] - flat[b]);
      if (turn <= 0) return false;
    }
    return true;
  }
}
