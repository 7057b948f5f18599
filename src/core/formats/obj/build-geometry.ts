// OBJ indexes positions, UVs and normals apart. A geometry has one vertex for each combination that is in use.
import { Geometry } from "../../geometry/geometry.ts";
import { handOver } from "../../memory/hand-over.ts";
import { fillInSlices, type LoadContext, visitInSlices } from "../format.ts";
import { NumberList } from "../number-list.ts";
import { MAX_POLYGON_CORNERS, Polygon } from "../polygon.ts";
import { CornerTable } from "./corner-table.ts";
import { ABSENT, CORNER_SIZE, NORMAL, type ObjFile, type Part, POSITION, UV } from "./obj-file.ts";
import type { UvTransform } from "./parse-mtl.ts";

export class GeometryBuilder {
  readonly #file: ObjFile;
  readonly #context: LoadContext;
  readonly #linearColors: Float32Array | undefined;
  readonly #vertices: CornerTable;
  readonly #polygon: Polygon;
  readonly #faceVertices = new Int32Array(MAX_POLYGON_CORNERS);

  constructor(file: ObjFile, context: LoadContext) {
    const { positions, colors } = file;
    this.#file = file;
    this.#context = context;
    this.#linearColors = colors.toLinear(positions.length / 3);
    this.#vertices = new CornerTable(positions.length / 3);
    this.#polygon = new Polygon(positions.data);
  }

  /** `uvTransform` is that of the material's map, if it has one. */
  async build(part: Part, uvTransform: UvTransform | undefined): Promise<Geometry> {
    const file = this.#file;
    this.#vertices.clear();
    const { buffer, length } = part.kind === "faces" ? await this.#indexFaces(part) : this.#indexCorners(part);
    const vertices = this.#vertices.corners.view();
    const gatherAll = (width: number, gather: (some: Int32Array) => Float32Array): Promise<Float32Array> =>
      fillInSlices(this.#context, vertices.length / CORNER_SIZE, width, (start, end) =>
        gather(vertices.subarray(CORNER_SIZE * start, CORNER_SIZE * end)),
      );
    const colors = this.#linearColors;
    const hasUvs = uvTransform || part.has(UV);
    return new Geometry({
      indices: handOver(new Uint32Array(buffer.slice(0, 4 * length))),
      positions: await gatherAll(3, (some) => gatherTriples(some, file.positions.data)),
      colors: colors && (await gatherAll(3, (some) => gatherTriples(some, colors))),
      normals: part.has(NORMAL) ? await gatherAll(3, (some) => gatherNormals(some, file.normals.data)) : undefined,
      uvs: hasUvs ? await gatherAll(2, (some) => gatherUvs(some, file.uvs.data, uvTransform)) : undefined,
    });
  }

  #vertexAt(corners: Int32Array, place: number): number {
    return this.#vertices.numberOf(corners[place + POSITION], corners[place + UV], corners[place + NORMAL]);
  }

  #indexCorners({ corners }: Part): Int32Array {
    return new Int32Array(corners.length / CORNER_SIZE).map((_, corner) =>
      this.#vertexAt(corners.data, corner * CORNER_SIZE),
    );
  }

  async #indexFaces({ corners, faceSizes }: Part): Promise<Int32Array> {
    const polygon = this.#polygon;
    const triangles = new NumberList<Int32Array>(Int32Array);
    let place = 0;
    await visitInSlices(this.#context, faceSizes.length, (start, end) => {
      for (let face = start; face < end; face++) {
        polygon.cornerCount = faceSizes.data[face];
        for (let corner = 0; corner < polygon.cornerCount; corner++, place += CORNER_SIZE) {
          polygon.corners[corner] = corners.data[place + POSITION];
          this.#faceVertices[corner] = this.#vertexAt(corners.data, place);
        }
        polygon.triangulate(this.#faceVertices, triangles);
      }
    });
    return triangles.view();
  }
}

function gatherTriples(vertices: Int32Array, byPosition: Float32Array | Float64Array): Float32Array {
  const triples = new Float32Array((vertices.length / CORNER_SIZE) * 3);
  for (let place = POSITION, to = 0; place < vertices.length; place += CORNER_SIZE) {
    for (let axis = 0; axis < 3; axis++) triples[to++] = byPosition[vertices[place] * 3 + axis];
  }
  return triples;
}

function gatherNormals(vertices: Int32Array, normals: Float64Array): Float32Array {
  const units = new Float32Array((vertices.length / CORNER_SIZE) * 3);
  for (let place = NORMAL, to = 0; place < vertices.length; place += CORNER_SIZE, to += 3) {
    const from = vertices[place] * 3;
    const length = from < 0 ? 0 : Math.sqrt(normals[from] ** 2 + normals[from + 1] ** 2 + normals[from + 2] ** 2);
    // A face with no area has no normal. Any unit vector will do, to keep NaN out of the geometry.
    if (length === 0) units[to + 1] = 1;
    else for (let axis = 0; axis < 3; axis++) units[to + axis] = normals[from + axis] / length;
  }
  return units;
}

function gatherUvs(vertices: Int32Array, uvs: Float32Array, transform: UvTransform | undefined): Float32Array {
  const { scale, offset } = transform ?? { scale: [1, 1], offset: [0, 0] };
  const pairs = new Float32Array((vertices.length / CORNER_SIZE) * 2);
  for (let place = UV, to = 0; place < vertices.length; place += CORNER_SIZE, to += 2) {
    const uv = vertices[place];
    for (let axis = 0; axis < 2; axis++) {
      pairs[to + axis] = (uv === ABSENT ? 0 : uvs[uv * 2 + axis]) * scale[axis] + offset[axis];
      if (!Number.isFinite(pairs[to + axis])) pairs[to + axis] = 0;
    }
  }
  return pairs;
}
