import { MeshoptSimplifier } from "meshoptimizer/simplifier";
import type { Geometry } from "../../core/geometry/geometry.ts";

const NONE = -1;
/** Keeps the tip of a cone from taking quadratic time. A twin that is missed only stays a seam. */
const LONGEST_SEARCH = 32;

/**
 * Gives `indices` with each vertex replaced by the first that equals it in every attribute. STL and many exporters give
 * each triangle its own vertices, and the simplifier takes every edge between two of them as a seam to keep.
 */
export function weldIndices(geometry: Geometry, indices: Uint32Array): Uint32Array {
  const attributes = Object.values(geometry.attributes);
  const areEqual = (a: number, b: number) =>
    attributes.every(({ data, stride }) => {
      for (let lane = 0; lane < stride; lane++) if (data[a * stride + lane] !== data[b * stride + lane]) return false;
      return true;
    });

  const firstAtPosition = MeshoptSimplifier.generatePositionRemap(geometry.attributes.positions.data, 3);
  /** Chains the distinct vertices of each position. */
  const next = new Int32Array(geometry.vertexCount).fill(NONE);
  const welded = firstAtPosition.map((first, vertex) => {
    if (first === vertex) return vertex;
    for (let other = first, step = 0; other !== NONE && step < LONGEST_SEARCH; other = next[other], step++) {
      if (areEqual(other, vertex)) return other;
    }
    next[vertex] = next[first];
    next[first] = vertex;
    return vertex;
  });
  return indices.map((vertex) => welded[vertex]);
}
