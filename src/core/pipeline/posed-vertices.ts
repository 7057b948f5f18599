import type { Geometry } from "../geometry/geometry.ts";
import { UploadKind, VERTICES_PER_JOB } from "../kernels/scene/constants.ts";
import type { Block, Heap } from "../memory/heap.ts";
import type { Uploads } from "./uploads.ts";

/** Room for the vertices of one node's geometry, as its deformer moves them. */
export class PosedVertices {
  readonly block: Block;
  /** The fields of a `Deformation` that point here. */
  readonly fields: { posedPositions: number; posedNormals: number };
  /** Of the pose and geometry that they show; 0 until they are posed. */
  version = 0;
  readonly #count: number;

  constructor(heap: Heap, { positions, normals, vertexCount }: Geometry) {
    this.#count = vertexCount;
    [this.block, this.fields] = heap.allocateParts("a posed geometry", {
      posedPositions: positions.byteLength,
      posedNormals: normals?.byteLength ?? 0,
    });
    if (!normals) this.fields.posedNormals = 0;
  }

  /** `target` is their `Deformation`. */
  plan(uploads: Uploads, target: number): void {
    uploads.addInPieces("deform", { kind: UploadKind.Deform, target, first: 0, count: this.#count }, VERTICES_PER_JOB);
  }
}
