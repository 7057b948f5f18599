// Writes STL, PLY and MagicaVoxel files for tests.

const SIZES = { uchar: 1, ushort: 2, int: 4, float: 4, double: 8 };
const WRITERS = { uchar: "setUint8", ushort: "setUint16", int: "setInt32", float: "setFloat32", double: "setFloat64" };

export function pack(type, values, isLittleEndian = true) {
  const view = new DataView(new ArrayBuffer(values.length * SIZES[type]));
  for (const [place, value] of values.entries()) view[WRITERS[type]](place * SIZES[type], value, isLittleEndian);
  return Buffer.from(view.buffer);
}

/** Each triangle is nine numbers. All normals are zero. */
export function binaryStl(triangles, { header = "", words = [], count = triangles.length } = {}) {
  const facets = triangles.flatMap((corners, index) => [
    pack("float", [0, 0, 0, ...corners]),
    pack("ushort", [words[index] ?? 0]),
  ]);
  return Buffer.concat([Buffer.from(header.padEnd(80), "latin1"), pack("int", [count]), ...facets]);
}

export function textStl(triangles, name = "part") {
  const vertices = (corners) => [0, 3, 6].map((at) => `vertex ${corners.slice(at, at + 3).join(" ")}\n`).join("");
  const facets = triangles.map((corners) => `facet normal 0 0 0\nouter loop\n${vertices(corners)}endloop\nendfacet\n`);
  return `solid ${name}\n${facets.join("")}endsolid ${name}\n`;
}

/** `elements` has, by name, `[properties, ...rows]`. Properties are written as in a header, parted by commas. */
export function plyFile(elements, { format = "ascii", newline = "\n", comment = "made for a test" } = {}) {
  const header = ["ply", `format ${format} 1.0`, `comment ${comment}`];
  const body = [];
  for (const [name, [declared, ...rows]] of Object.entries(elements)) {
    const properties = declared.split(", ");
    header.push(`element ${name} ${rows.length}`, ...properties.map((property) => `property ${property}`));
    for (const row of rows) body.push(plyRow(row, properties, format, newline));
  }
  return Buffer.concat([Buffer.from([...header, "end_header", ""].join(newline)), ...body]);
}

function plyRow(row, properties, format, newline) {
  const runs = properties.flatMap((property, index) => {
    const [first, lengthType, type] = property.split(" ");
    return first === "list"
      ? [
          [lengthType, [row[index].length]],
          [type, row[index]],
        ]
      : [[first, [row[index]]]];
  });
  if (format === "ascii") return Buffer.from(runs.flatMap(([, values]) => values).join(" ") + newline);
  return Buffer.concat(runs.map(([type, values]) => pack(type, values, format === "binary_little_endian")));
}

/** A number is 32 bits, an array is bytes, and an object is a dictionary. */
function voxField(field) {
  if (typeof field === "number") return pack("int", [field]);
  if (typeof field === "string") return Buffer.concat([voxField(field.length), Buffer.from(field)]);
  if (Array.isArray(field)) return Buffer.from(field);
  return Buffer.concat([Object.keys(field).length, ...Object.entries(field).flat()].map(voxField));
}

/** Each chunk is `[name, ...fields]`. */
export function voxFile(chunks, version = 200) {
  const children = Buffer.concat(
    chunks.flatMap(([name, ...fields]) => {
      const content = Buffer.concat(fields.map(voxField));
      return [Buffer.from(name), pack("int", [content.length, 0]), content];
    }),
  );
  return Buffer.concat([
    Buffer.from("VOX "),
    voxField(version),
    Buffer.from("MAIN"),
    pack("int", [0, children.length]),
    children,
  ]);
}

export const voxShape = (size, ...voxels) => [
  ["SIZE", ...size],
  ["XYZI", voxels.length, voxels.flat()],
];
export const voxTransform = (id, child, frame = {}, { layer = 0, ...attributes } = {}) => [
  "nTRN",
  id,
  attributes,
  child,
  -1,
  layer,
  1,
  frame,
];
export const voxGroup = (id, ...children) => ["nGRP", id, {}, children.length, ...children];
export const voxInstance = (id, shape) => ["nSHP", id, {}, 1, shape, {}];
