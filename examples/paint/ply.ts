import { type Geometry, type Mesh, Vec3 } from "rastile";
import { toByte } from "../content/colors.ts";

const NORMAL_AND_COLOR_BYTES = 3 * 4 + 3;
const FACE_BYTES = 1 + 3 * 4;
/** A mesh that lies more times its own size from the origin would lose detail in 32-bit coordinates. */
const MAX_FLOAT_DISTANCE = 256;

type CoordinateType = "float" | "double";

function header(faceCount: number, coordinateType: CoordinateType): string {
  const lines = [
    "ply",
    "format binary_little_endian 1.0",
    `element vertex ${3 * faceCount}`,
    ...["x", "y", "z"].map((name) => `property ${coordinateType} ${name}`),
    ...["nx", "ny", "nz"].map((name) => `property float ${name}`),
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

function packVertices({ geometry, position }: Mesh, coordinateType: CoordinateType): ArrayBuffer {
  const { positions, colors = [], vertexCount } = geometry;
  const [setCoordinate, size] =
    coordinateType === "double" ? (["setFloat64", 8] as const) : (["setFloat32", 4] as const);
  const offset = position.toArray();
  const view = new DataView(new ArrayBuffer(vertexCount * (3 * size + NORMAL_AND_COLOR_BYTES)));
  for (let vertex = 0, at = 0; vertex < vertexCount; vertex++) {
    for (let axis = 0; axis < 3; axis++, at += size) {
      view[setCoordinate](at, positions[vertex * 3 + axis] + offset[axis], true);
    }
    for (const value of normalAt(geometry, vertex)) {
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

/** A binary PLY file, with sRGB colours, of meshes that have no indices and no transform but their `position`. */
export function writePly(meshes: readonly Mesh[]): Blob {
  const faceCount = meshes.reduce((sum, { geometry }) => sum + geometry.vertexCount / 3, 0);
  const isFar = ({ geometry, position }: Mesh): boolean =>
    position.length() > MAX_FLOAT_DISTANCE * geometry.getBounds().size.length();
  const coordinateType = meshes.some(isFar) ? "double" : "float";
  const vertices = meshes.map((mesh) => packVertices(mesh, coordinateType));
  return new Blob([header(faceCount, coordinateType), ...vertices, packFaces(faceCount)]);
}
