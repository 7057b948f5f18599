import { MeshoptSimplifier, type SimplifierFlags } from "meshoptimizer/simplifier";
import type { Geometry } from "../../core/geometry/geometry.ts";
import { Topology } from "../../core/geometry/topology.ts";
import { Primitive } from "../../core/kernels/scene/constants.ts";
import { weldIndices } from "./weld.ts";

const FEWEST_TRIANGLES = 16;
/** A level with more than this fraction of the triangles of the one before it is not worth its memory. */
const LARGEST_FRACTION = 0.8;
/** What a difference of 1 in each attribute costs, as a fraction of the geometry's size. */
const ATTRIBUTE_WEIGHTS = { normals: 0.1, uvs: 1, uvs2: 1, colors: 1 };

/** Gives about `indexCount` indices, and their error as a fraction of the geometry's size. */
type Simplifier = (indices: Uint32Array, indexCount: number) => [Uint32Array, number];

/** Each level has half the triangles of the one before it. They all use the geometry's own vertices. */
export function simplify(geometry: Geometry): Topology[] {
  const finest = geometry.topology("triangles");
  if (finest.primitiveCount < 2 * FEWEST_TRIANGLES) return [];
  const indices = weldIndices(geometry, finest.indices.data);
  const size = MeshoptSimplifier.getScale(geometry.attributes.positions.data, 3);
  // Borders stay where they are, so that meshes which meet there show no cracks.
  const flags: SimplifierFlags[] = ["LockBorder"];
  // Or the vertices that welding left unused would still count as seams.
  if (indices.some((vertex, at) => vertex !== finest.indices.data[at])) flags.push("Sparse");
  const levels = buildLevels(indices, size, keepingSeams(geometry, flags));
  return levels.length > 0 ? levels : buildLevels(indices, size, crossingSeams(geometry, flags));
}

function buildLevels(finest: Uint32Array, size: number, simplifier: Simplifier): Topology[] {
  const levels: Topology[] = [];
  for (let finer = finest, error = 0; finer.length >= 3 * 2 * FEWEST_TRIANGLES; ) {
    const [indices, addedError] = simplifier(finer, 3 * ((finer.length / 3) >> 1));
    if (indices.length === 0 || indices.length > LARGEST_FRACTION * finer.length) break;
    error += addedError * size;
    levels.push(new Topology(Primitive.Triangle, indices, error));
    finer = indices;
  }
  return levels;
}

function keepingSeams({ attributes }: Geometry, flags: SimplifierFlags[]): Simplifier {
  return (indices, count) => MeshoptSimplifier.simplify(indices, attributes.positions.data, 3, count, 1, flags);
}

/** With a normal or a colour for each face, every edge is a seam. This crosses them, and counts the change as error. */
function crossingSeams({ attributes, vertexCount }: Geometry, flags: SimplifierFlags[]): Simplifier {
  const lanes = Object.entries(ATTRIBUTE_WEIGHTS).flatMap(([name, weight]) => {
    const attribute = attributes[name as keyof typeof ATTRIBUTE_WEIGHTS];
    return attribute ? Array.from({ length: attribute.stride }, (_, lane) => ({ attribute, lane, weight })) : [];
  });
  const values = new Float32Array(vertexCount * lanes.length).map((_, at) => {
    const { attribute, lane } = lanes[at % lanes.length];
    return attribute.data[Math.floor(at / lanes.length) * attribute.stride + lane];
  });
  const weights = lanes.map(({ weight }) => weight);
  const positions = attributes.positions.data;
  return (indices, count) =>
    lanes.length === 0
      ? [indices, 0]
      : MeshoptSimplifier.simplifyWithAttributes(indices, positions, 3, values, lanes.length, weights, null, count, 1, [
          ...flags,
          "Permissive",
        ]);
}
