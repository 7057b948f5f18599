import { ATTRIBUTE_NAMES, type AttributeName } from "../geometry/attributes.ts";
import type { Geometry } from "../geometry/geometry.ts";
import { Stage, UploadKind, VERTICES_PER_JOB } from "../kernels/scene/constants.ts";
import type { Block, Heap } from "../memory/heap.ts";
import type { Uploads } from "./uploads.ts";

const SKINNED: readonly AttributeName[] = ["positions", "normals", "tangents"];

/** Room for the vertices of one node's geometry, as its deformer moves them. */
export class PosedVertices {
  readonly block: Block;
  /** Of the attributes that move. The others are read from the geometry. */
  readonly addresses: { [Name in AttributeName]?: number };
  /** Of the pose and geometry that they show; 0 until they are posed. */
  version = 0;
  readonly #count: number;

  constructor(heap: Heap, geometry: Geometry) {
    const { attributes, morphs, vertexCount } = geometry;
    this.#count = vertexCount;
    const moving = ATTRIBUTE_NAMES.filter((name) => attributes[name] && (morphs[name] || SKINNED.includes(name)));
    const sizes = moving.map((name) => [name, attributes[name]?.data.byteLength as number] as const);
    [this.block, this.addresses] = heap.allocateParts("a posed geometry", Object.fromEntries(sizes));
  }

  /** `target` is their `Deformation`. */
  plan(uploads: Uploads, target: number): void {
    uploads.addInPieces(
      Stage.Deform,
      { kind: UploadKind.Deform, target, first: 0, count: this.#count },
      VERTICES_PER_JOB,
    );
  }
}
