import type { Topology } from "../geometry/topology.ts";
import { MESHLET_BYTES, MESHLET_SIZE, MESHLETS_PER_JOB, Stage, UploadKind } from "../kernels/scene/constants.ts";
import type { Copy } from "../memory/copy.ts";
import type { Block, Heap } from "../memory/heap.ts";
import type { Uploads } from "./uploads.ts";

/** Room for a topology's meshlets. Only binning reads them. */
export class Meshlets {
  readonly block: Block;
  /** Of the positions that their boxes fit; 0 until they are built. */
  version = 0;
  readonly #count: number;

  constructor(heap: Heap, topology: Topology) {
    this.#count = Math.ceil(topology.primitiveCount / MESHLET_SIZE);
    this.block = heap.allocate("a geometry's meshlets", this.#count * MESHLET_BYTES);
  }

  /** Plans the work that fits them to `positions`. `target` is their `TopologyRecord`. */
  plan(uploads: Uploads, positions: Pick<Copy, "address" | "versionsAddress" | "version">, target: number): void {
    uploads.addInPieces(
      Stage.Unpack,
      {
        kind: this.version === 0 ? UploadKind.BuildMeshlets : UploadKind.FitMeshlets,
        target,
        first: 0,
        count: this.#count,
        positions: positions.address,
        positionVersions: positions.versionsAddress,
        sinceVersion: positions.version > this.version ? this.version : 0,
      },
      MESHLETS_PER_JOB,
    );
  }
}
