import { Primitive } from "../kernels/scene/constants.ts";
import { TrackedArray } from "../memory/tracked-array.ts";

const ONE_PAGE = 30;

/** How a geometry's vertices join into primitives of one kind. It never changes. */
export class Topology {
  readonly primitive: Primitive;
  readonly indices: TrackedArray<Uint32Array>;
  /** How far a simplified surface may stray from the full one, in the geometry's units. */
  readonly error: number;

  constructor(primitive: Primitive, indices: Uint32Array, error = 0) {
    this.primitive = primitive;
    this.indices = new TrackedArray(indices, primitive, ONE_PAGE);
    this.error = error;
  }

  get primitiveCount(): number {
    return this.indices.rowCount;
  }
}

/** The ways to read a geometry's list of vertices. */
export type Reading = "triangles" | "edges" | "pairs" | "strip" | "loop" | "points";

export function buildTopology(reading: Reading, list: Uint32Array, vertexCount: number): Topology {
  switch (reading) {
    case "triangles":
      return new Topology(Primitive.Triangle, list);
    case "edges":
      return new Topology(Primitive.Line, uniqueEdges(list, vertexCount));
    case "pairs":
      return new Topology(Primitive.Line, list);
    case "points":
      return new Topology(Primitive.Point, list);
    default:
      return new Topology(Primitive.Line, chainedPairs(list, reading === "loop" && list.length > 2));
  }
}

function chainedPairs(list: Uint32Array, isClosed: boolean): Uint32Array {
  const lineCount = isClosed ? list.length : Math.max(list.length - 1, 0);
  return new Uint32Array(lineCount * 2).map((_, end) => list[((end + 1) >> 1) % list.length]);
}

/** Each edge once, in the order of first use, found through an open-addressed table of edge numbers. */
function uniqueEdges(triangles: Uint32Array, vertexCount: number): Uint32Array {
  const edges = new Uint32Array(triangles.length * 2);
  const tableBits = 33 - Math.clz32(triangles.length | 1);
  const table = new Int32Array(2 ** tableBits).fill(-1);
  let edgeCount = 0;
  for (let corner = 0; corner < triangles.length; corner++) {
    const from = triangles[corner];
    const to = triangles[corner % 3 === 2 ? corner - 2 : corner + 1];
    const low = Math.min(from, to);
    const high = Math.max(from, to);
    let place = Math.imul(Math.imul(low, vertexCount) + high, 0x9e3779b1) >>> (32 - tableBits);
    while (table[place] >= 0 && (edges[table[place] * 2] !== low || edges[table[place] * 2 + 1] !== high)) {
      place = (place + 1) & (table.length - 1);
    }
    if (table[place] >= 0) continue;
    table[place] = edgeCount;
    edges[edgeCount * 2] = low;
    edges[edgeCount++ * 2 + 1] = high;
  }
  return edges.slice(0, edgeCount * 2);
}
