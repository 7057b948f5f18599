import { Geometry } from "../../core/geometry/geometry.ts";

/** The cosine of 32 degrees. Faces that meet at a wider angle have a crease between them. */
const CREASE_COSINE = 0.848;
/** A vertex of more faces is the hub of a flat fan, or a mistake. Comparing each with each would take too long. */
const MAX_FACES_AROUND = 512;

/** For each vertex, the first one at the same place. */
function weld(positions: Readonly<Float32Array>): Uint32Array {
  // Adding zero turns -0 into 0.
  const bits = new Int32Array(positions.map((value) => value + 0).buffer);
  const firsts = new Uint32Array(positions.length / 3);
  const shift = Math.clz32(firsts.length) - 1;
  const slots = new Int32Array(1 << (32 - shift)).fill(-1);
  for (let vertex = 0; vertex < firsts.length; vertex++) {
    const [x, y, z] = [bits[3 * vertex], bits[3 * vertex + 1], bits[3 * vertex + 2]];
    let slot = mix(mix(mix(x) ^ y) ^ z) >>> shift;
    for (; slots[slot] >= 0; slot = (slot + 1) % slots.length) {
      const at = 3 * slots[slot];
      if (bits[at] === x && bits[at + 1] === y && bits[at + 2] === z) break;
    }
    if (slots[slot] < 0) slots[slot] = vertex;
    firsts[vertex] = slots[slot];
  }
  return firsts;
}

/** Fibonacci hashing. Round coordinates differ in their top bits alone, so those are folded down first. */
function mix(word: number): number {
  return Math.imul(word ^ (word >>> 16), 0x9e3779b1);
}

/** For each face, its unit normal and then its area. */
function measureFaces(positions: Readonly<Float32Array>, corners: Uint32Array): Float64Array {
  const faces = new Float64Array((corners.length / 3) * 4);
  for (let face = 0; face < corners.length / 3; face++) {
    const [a, b, c] = [3 * corners[3 * face], 3 * corners[3 * face + 1], 3 * corners[3 * face + 2]];
    const [ux, uy, uz] = [
      positions[b] - positions[a],
      positions[b + 1] - positions[a + 1],
      positions[b + 2] - positions[a + 2],
    ];
    const [vx, vy, vz] = [
      positions[c] - positions[a],
      positions[c + 1] - positions[a + 1],
      positions[c + 2] - positions[a + 2],
    ];
    const [x, y, z] = [uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx];
    const length = Math.sqrt(x * x + y * y + z * z);
    if (length === 0) continue;
    faces[4 * face] = x / length;
    faces[4 * face + 1] = y / length;
    faces[4 * face + 2] = z / length;
    faces[4 * face + 3] = length / 2;
  }
  return faces;
}

/** Weighted by area, so that a machined part's large flat faces stay flat beside their fillets. */
function cornerNormals(positions: Readonly<Float32Array>, corners: Uint32Array): Float32Array {
  const faces = measureFaces(positions, corners);
  const places = weld(positions);
  // The corners at each place, as linked lists.
  const heads = new Int32Array(places.length).fill(-1);
  const counts = new Uint32Array(places.length);
  const nexts = new Int32Array(corners.length);
  for (let corner = 0; corner < corners.length; corner++) {
    const place = places[corners[corner]];
    nexts[corner] = heads[place];
    heads[place] = corner;
    counts[place]++;
  }
  const normals = new Float32Array(3 * corners.length);
  for (let corner = 0; corner < corners.length; corner++) {
    const place = places[corners[corner]];
    const own = 4 * ((corner / 3) | 0);
    let [x, y, z] = [0, 0, 0];
    for (let other = counts[place] > MAX_FACES_AROUND ? -1 : heads[place]; other >= 0; other = nexts[other]) {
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
  return normals;
}

/** The same triangles, with normals that round off facets and keep creases sharp. */
export function withSmoothNormals(geometry: Geometry): Geometry {
  const { positions, uvs, colors, indices, vertexCount } = geometry;
  const corners = (indices as Uint32Array) ?? new Uint32Array(vertexCount).map((_, vertex) => vertex);
  function atCorners(values: Readonly<Float32Array>): Float32Array {
    const size = values.length / vertexCount;
    const spread = new Float32Array(size * corners.length);
    for (let corner = 0; corner < corners.length; corner++) {
      for (let part = 0; part < size; part++) spread[size * corner + part] = values[size * corners[corner] + part];
    }
    return spread;
  }
  return new Geometry({
    positions: atCorners(positions),
    normals: cornerNormals(positions, corners),
    uvs: uvs && atCorners(uvs),
    colors: colors && atCorners(colors),
  });
}
