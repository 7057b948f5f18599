import { inOrder } from "../../core/geometry/attributes.ts";
import { Geometry } from "../../core/geometry/geometry.ts";
import { cornerCount, triangleNormal } from "../../core/geometry/triangles.ts";
import { Vec3 } from "../../core/math/vec3.ts";
import { gatherInSlices, inRanges, type Work } from "../slices.ts";

/** The cosine of 32 degrees. Faces that meet at a wider angle have a crease between them. */
const CREASE_COSINE = 0.848;
/** A vertex of more faces is the hub of a flat fan, or a mistake. Comparing each with each would take too long. */
const MAX_FACES_AROUND = 512;

/** For each vertex, the first one at the same place. */
function* weld(positions: Readonly<Float32Array>): Work<Uint32Array> {
  const floats = new Float32Array(positions.length);
  const bits = new Int32Array(floats.buffer);
  const firsts = new Uint32Array(positions.length / 3);
  const shift = Math.clz32(firsts.length) - 1;
  const slots = new Int32Array(1 << (32 - shift)).fill(-1);
  yield* inRanges(firsts.length, (start, end) => {
    // Adding zero turns -0 into 0.
    for (let at = 3 * start; at < 3 * end; at++) floats[at] = positions[at] + 0;
    for (let vertex = start; vertex < end; vertex++) {
      const [x, y, z] = [bits[3 * vertex], bits[3 * vertex + 1], bits[3 * vertex + 2]];
      let slot = mix(mix(mix(x) ^ y) ^ z) >>> shift;
      for (; slots[slot] >= 0; slot = (slot + 1) % slots.length) {
        const at = 3 * slots[slot];
        if (bits[at] === x && bits[at + 1] === y && bits[at + 2] === z) break;
      }
      if (slots[slot] < 0) slots[slot] = vertex;
      firsts[vertex] = slots[slot];
    }
  });
  return firsts;
}

/** Fibonacci hashing. Round coordinates differ in their top bits alone, so those are folded down first. */
function mix(word: number): number {
  return Math.imul(word ^ (word >>> 16), 0x9e3779b1);
}

/** For each face, its unit normal and then its area. */
function* measureFaces(geometry: Geometry): Work<Float64Array> {
  const count = cornerCount(geometry) / 3;
  const faces = new Float64Array(4 * count);
  const normal = new Vec3();
  yield* inRanges(count, (start, end) => {
    for (let face = start; face < end; face++) {
      triangleNormal(geometry, face, normal);
      const length = normal.length();
      if (length === 0) continue;
      faces[4 * face] = normal.x / length;
      faces[4 * face + 1] = normal.y / length;
      faces[4 * face + 2] = normal.z / length;
      faces[4 * face + 3] = length / 2;
    }
  });
  return faces;
}

/** Weighted by area, so that a machined part's large flat faces stay flat beside their fillets. */
function* cornerNormals(geometry: Geometry, corners: Uint32Array): Work<Float32Array> {
  const faces = yield* measureFaces(geometry);
  const welded = yield* weld(geometry.positions);
  // The corners at each welded vertex, as linked lists.
  const heads = new Int32Array(welded.length).fill(-1);
  const counts = new Uint32Array(welded.length);
  const nexts = new Int32Array(corners.length);
  yield* inRanges(corners.length, (start, end) => {
    for (let corner = start; corner < end; corner++) {
      const vertex = welded[corners[corner]];
      nexts[corner] = heads[vertex];
      heads[vertex] = corner;
      counts[vertex]++;
    }
  });
  const normals = new Float32Array(3 * corners.length);
  yield* inRanges(corners.length, (start, end) => {
    for (let corner = start; corner < end; corner++) {
      const vertex = welded[corners[corner]];
      const own = 4 * ((corner / 3) | 0);
      let [x, y, z] = [0, 0, 0];
      for (let other = counts[vertex] > MAX_FACES_AROUND ? -1 : heads[vertex]; other >= 0; other = nexts[other]) {
        const at = 4 * ((other / 3) | 0);
        if (faces[at] * faces[own] + faces[at + 1] * faces[own + 1] + faces[at + 2] * faces[own + 2] < CREASE_COSINE)
          continue;
        x += faces[at] * faces[at + 3];
        y += faces[at + 1] * faces[at + 3];
        z += faces[at + 2] * faces[at + 3];
      }
      const length = Math.sqrt(x * x + y * y + z * z);
      normals[3 * corner] = length > 0 ? x / length : faces[own];
      normals[3 * corner + 1] = length > 0 ? y / length : faces[own + 1];
      normals[3 * corner + 2] = length > 0 ? z / length : faces[own + 2];
    }
  });
  return normals;
}

/** The same triangles, with normals that round off facets and keep creases sharp. */
export function* withSmoothNormals(geometry: Geometry): Work<Geometry> {
  const { positions, uvs, colors, indices, vertexCount } = geometry;
  const corners = (indices as Uint32Array) ?? inOrder(vertexCount);
  const atCorners = (values: Readonly<Float32Array>) => gatherInSlices(values, values.length / vertexCount, corners);
  return new Geometry({
    positions: yield* atCorners(positions),
    normals: yield* cornerNormals(geometry, corners),
    uvs: uvs && (yield* atCorners(uvs)),
    colors: colors && (yield* atCorners(colors)),
  });
}
