// Gives a normal to every corner that needs one. A part that has none, and no smoothing, is left to flat shading.
import { NumberList } from "../number-list.ts";
import { Polygon } from "../polygon.ts";
import { CornerTable } from "./corner-table.ts";
import { ABSENT, CORNER_SIZE, NO_SMOOTHING, NORMAL, type ObjFile, type Part } from "./obj-file.ts";

/** A face turned further than this cosine (120 degrees) from its neighbours is the back of the surface, not a crease. */
const BACK_COSINE = -0.5;
/** A sum of normals has cancelled out if it is shorter than this fraction of the sum with the back ones turned round. */
const CANCELLED = 1e-3;
const FACES_PER_SLICE = 1 << 14;

export async function completeNormals(file: ObjFile, checkpoint: () => Promise<void>): Promise<void> {
  const parts = file.parts.filter((part) => {
    const missing = dropUnusableNormals(part, file.normals.data);
    const hasSome = missing * CORNER_SIZE < part.corners.length;
    return missing > 0 && (hasSome || part.smoothingGroups.view().some((group) => group !== NO_SMOOTHING));
  });
  if (parts.length === 0) return;
  const generator = new NormalGenerator(file);
  for (const _ of generator.accumulate(parts)) await checkpoint();
  for (const _ of generator.separateBackFaces(parts)) await checkpoint();
}

/** Exporters write zeros or NaN where they fail to find a normal. Returns how many corners are then without one. */
function dropUnusableNormals({ corners: { data, length } }: Part, normals: Float64Array): number {
  let missing = 0;
  for (let place = NORMAL; place < length; place += CORNER_SIZE) {
    const at = data[place] * 3;
    if (at >= 0 && Math.abs(normals[at]) + Math.abs(normals[at + 1]) + Math.abs(normals[at + 2]) > 0) continue;
    data[place] = ABSENT;
    missing++;
  }
  return missing;
}

function dot(a: ArrayLike<number>, aAt: number, b: ArrayLike<number>, bAt: number): number {
  return a[aAt] * b[bAt] + a[aAt + 1] * b[bAt + 1] + a[aAt + 2] * b[bAt + 2];
}

function isOpposed(faceNormal: ArrayLike<number>, sums: Float64Array, at: number): boolean {
  const product = dot(faceNormal, 0, sums, at);
  return product < 0 && product < BACK_COSINE * Math.sqrt(dot(faceNormal, 0, faceNormal, 0) * dot(sums, at, sums, at));
}

type FaceVisitor = (corners: Int32Array, first: number, faceNormal: Readonly<Float64Array>, group: number) => void;

/**
 * The faces of a smoothing group share a normal at each position, across parts too, weighted by their areas.
 *
 * SketchUp stores each face twice, once in each winding, and the plain sum of such twins is zero. So each position also
 * has an axis, which is the same sum with back faces turned round. A face that the plain sum does not serve takes the
 * axis, or its opposite.
 */
class NormalGenerator {
  readonly #normals: NumberList<Float64Array>;
  /** The normals before this one are the file's own. */
  readonly #firstGenerated: number;
  /** One for each generated normal. */
  readonly #axes = new NumberList<Float64Array>(Float64Array);
  readonly #polygon: Polygon;
  readonly #smoothed: CornerTable;
  /** The normal of each entry of that table. */
  readonly #smoothedNormals = new NumberList<Int32Array>(Int32Array);
  #hasBackFaces = false;

  constructor({ positions, normals }: ObjFile) {
    this.#normals = normals;
    this.#firstGenerated = normals.length / 3;
    this.#polygon = new Polygon(positions.data);
    this.#smoothed = new CornerTable(positions.length / 3);
  }

  accumulate(parts: Part[]): Iterable<void> {
    const polygon = this.#polygon;
    return this.#visitFaces(parts, (corners, first, faceNormal, group) => {
      let flat = ABSENT;
      for (let corner = 0; corner < polygon.cornerCount; corner++) {
        const place = first + corner * CORNER_SIZE + NORMAL;
        if (corners[place] !== ABSENT) continue;
        if (group === NO_SMOOTHING && flat === ABSENT) flat = this.#addNormal();
        corners[place] = group === NO_SMOOTHING ? flat : this.#smoothedNormal(polygon.corners[corner], group);
        this.#addFace(corners[place], faceNormal);
      }
    });
  }

  separateBackFaces(parts: Part[]): Iterable<void> {
    if (!this.#hasBackFaces) return [];
    /** For each generated normal, the two that point along its axis and against it. */
    const sides = new Int32Array((2 * this.#axes.length) / 3).fill(ABSENT);
    const axes = this.#axes.data;
    return this.#visitFaces(parts, (corners, first, faceNormal) => {
      for (let corner = 0; corner < this.#polygon.cornerCount; corner++) {
        const place = first + corner * CORNER_SIZE + NORMAL;
        const generated = corners[place] - this.#firstGenerated;
        if (generated < 0) continue;
        const [sums, sum, axis] = [this.#normals.data, 3 * corners[place], 3 * generated];
        const hasCancelled = dot(sums, sum, sums, sum) < CANCELLED * CANCELLED * dot(axes, axis, axes, axis);
        if (!hasCancelled && !isOpposed(faceNormal, sums, sum)) continue;
        const sign = dot(faceNormal, 0, axes, axis) < 0 ? -1 : 1;
        const side = 2 * generated + (sign < 0 ? 1 : 0);
        if (sides[side] === ABSENT) {
          sides[side] = this.#normals.length / 3;
          this.#normals.push3(sign * axes[axis], sign * axes[axis + 1], sign * axes[axis + 2]);
        }
        corners[place] = sides[side];
      }
    });
  }

  /** Yields after each slice of faces. */
  *#visitFaces(parts: Part[], visit: FaceVisitor): Iterable<void> {
    const polygon = this.#polygon;
    let visited = 0;
    for (const { corners, faceSizes, smoothingGroups } of parts) {
      for (let face = 0, first = 0; face < faceSizes.length; first += faceSizes.data[face++] * CORNER_SIZE) {
        polygon.cornerCount = faceSizes.data[face];
        for (let corner = 0; corner < polygon.cornerCount; corner++) {
          polygon.corners[corner] = corners.data[first + corner * CORNER_SIZE];
        }
        visit(corners.data, first, polygon.areaNormal(), smoothingGroups.data[face]);
        if (++visited % FACES_PER_SLICE === 0) yield;
      }
    }
  }

  #addFace(normal: number, faceNormal: Readonly<Float64Array>): void {
    const axis = 3 * (normal - this.#firstGenerated);
    const isBack = isOpposed(faceNormal, this.#axes.data, axis);
    this.#hasBackFaces ||= isBack;
    for (let lane = 0; lane < 3; lane++) {
      this.#normals.data[3 * normal + lane] += faceNormal[lane];
      this.#axes.data[axis + lane] += isBack ? -faceNormal[lane] : faceNormal[lane];
    }
  }

  #smoothedNormal(position: number, group: number): number {
    const entry = this.#smoothed.numberOf(position, group, 0);
    if (entry === this.#smoothedNormals.length) this.#smoothedNormals.push(this.#addNormal());
    return this.#smoothedNormals.data[entry];
  }

  #addNormal(): number {
    this.#normals.push3(0, 0, 0);
    this.#axes.push3(0, 0, 0);
    return this.#normals.length / 3 - 1;
  }
}
