// Gives a normal to every corner that needs one. A part that has none, and no smoothing, is left to flat shading.
import { NumberList } from "../number-list.ts";
import { Polygon } from "../polygon.ts";
import { CornerTable } from "./corner-table.ts";
import { ABSENT, CORNER_SIZE, NO_SMOOTHING, NORMAL, type ObjFile, type Part } from "./obj-file.ts";

export function completeNormals(file: ObjFile): void {
  const maker = new NormalMaker(file);
  for (const part of file.parts) {
    const missing = dropUnusableNormals(part, file.normals.data);
    if (missing === 0) continue;
    const hasSome = missing * CORNER_SIZE < part.corners.length;
    if (hasSome || part.smoothingGroups.view().some((group) => group !== NO_SMOOTHING)) maker.fill(part);
  }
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

/** The faces of a smoothing group share a normal at each position, across parts too, weighted by their areas. */
class NormalMaker {
  readonly #normals: NumberList<Float64Array>;
  readonly #polygon: Polygon;
  readonly #smoothed: CornerTable;
  /** The normal of each entry of that table. */
  readonly #smoothedNormals = new NumberList<Int32Array>(Int32Array);

  constructor({ positions, normals }: ObjFile) {
    this.#normals = normals;
    this.#polygon = new Polygon(positions.data);
    this.#smoothed = new CornerTable(positions.length / 3);
  }

  fill({ corners, faceSizes, smoothingGroups }: Part): void {
    const polygon = this.#polygon;
    for (let face = 0, first = 0; face < faceSizes.length; first += faceSizes.data[face++] * CORNER_SIZE) {
      polygon.cornerCount = faceSizes.data[face];
      for (let corner = 0; corner < polygon.cornerCount; corner++) {
        polygon.corners[corner] = corners.data[first + corner * CORNER_SIZE];
      }
      this.#fillFace(corners.data, first, smoothingGroups.data[face]);
    }
  }

  #fillFace(corners: Int32Array, first: number, group: number): void {
    const polygon = this.#polygon;
    const faceNormal = polygon.areaNormal();
    let flat = ABSENT;
    for (let corner = 0; corner < polygon.cornerCount; corner++) {
      const place = first + corner * CORNER_SIZE + NORMAL;
      if (corners[place] !== ABSENT) continue;
      if (group === NO_SMOOTHING && flat === ABSENT) flat = this.#addNormal();
      const normal = group === NO_SMOOTHING ? flat : this.#smoothedNormal(polygon.corners[corner], group);
      for (let axis = 0; axis < 3; axis++) this.#normals.data[normal * 3 + axis] += faceNormal[axis];
      corners[place] = normal;
    }
  }

  #smoothedNormal(position: number, group: number): number {
    const entry = this.#smoothed.numberOf(position, group, 0);
    if (entry === this.#smoothedNormals.length) this.#smoothedNormals.push(this.#addNormal());
    return this.#smoothedNormals.data[entry];
  }

  #addNormal(): number {
    this.#normals.push3(0, 0, 0);
    return this.#normals.length / 3 - 1;
  }
}
