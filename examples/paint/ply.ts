import { type Geometry, Vec3 } from "rastile";
import { toByte } from "../content/colors.ts";

const VERTEX_BYTES = 6 * 4 + 3;
const FACE_BYTES = 1 + 3 * 4;

function header(faceCount: number): string {
  const lines = [
    "ply",
    "format binary_little_endian 1.0",
    `element vertex ${3 * faceCount}`,
    ...["x", "y", "z", "nx", "ny", "nz"].map((name) => `property float ${name}`),
    ...["red", "green", "blue"].map((name) => `property uchar ${name}`),
    `element face ${faceCount}`,
    "property list uchar int vertex_indices",
    "end_header",
  ];
  return `${lines.join("\n")}\n`;
}

/** A file has normals for all of its vertices or for none, so a flat-shaded mesh gives those of its faces. */
function normalAt({ positions, normals }: Geometry, vertex: number): Iterable<number> {
  if (normals) return normals.subarray(vertex * 3, vertex * 3 + 3);
  const first = vertex - (vertex % 3);
  const [a, b, c] = [first, first + 1, first + 2].map(
    (corner) => new Vec3(...positions.subarray(corner * 3, corner * 3 + 3)),
  );
  return b.subtract(a).cross(c.subtract(a)).normalize();
}

function packVertices(geometry: Geometry): ArrayBuffer {
  const { positions, colors = [], vertexCount } = geometry;
  const view = new DataView(new ArrayBuffer(vertexCount * VERTEX_BYTES));
  for (let vertex = 0, at = 0; vertex < vertexCount; vertex++) {
    for (const value of [...positions.subarray(vertex * 3, vertex * 3 + 3), ...normalAt(geometry, vertex)]) {
      view.setFloat32(at, value, true);
      at += 4;
    }
    for (let channel = 0; channel < 3; channel++) view.setUint8(at++, toByte(colors[vertex * 3 + channel]));
  }
  return view.buffer;
}

function packFaces(faceCount: number): ArrayBuffer {
  const view = new DataView(new ArrayBuffer(faceCount * FACE_BYTES));
  for (let face = 0; face < faceCount; face++) {
    view.setUint8(face * FACE_BYTES, 3);
    for (let corner = 0; corner < 3; corner++)
      view.setInt32(face * FACE_BYTES + 1 + 4 * corner, 3 * face + corner, true);
  }
  return view.buffer;
}

/** A binary PLY file, with sRGB colours, of geometries that have no indices. */
export function writePly(geometries: Geometry[]): Blob {
  const faceCount = geometries.reduce((sum, { vertexCount }) => sum + vertexCount / 3, 0);
  return new Blob([header(faceCount), ...geometries.map(packVertices), packFaces(faceCount)]);
}
