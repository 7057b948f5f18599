import { loadModel } from "rastile/loaders";
import { describe, expect, test } from "vitest";
import { plyFile } from "./binary-files.js";
import { about, areasOf, cornersOf, expectError, loadFiles, loadText, summaryOf } from "./helpers.js";
import { BLUE, RED, rgbaPng } from "./image-files.js";

const XYZ = "float x, float y, float z";
const RGB = "uchar red, uchar green, uchar blue";
const INDICES = "list uchar int vertex_indices";
const vertex = [XYZ, [0, 0, 0], [1, 0, 0], [1, 0.5, 0], [0.001, 0.5, 0]];
const QUAD = { vertex, face: [INDICES, [[0, 1, 2, 3]]] };
const TEXT = plyFile(QUAD).toString();
const FORMATS = ["ascii", "binary_little_endian", "binary_big_endian"];

const firstOf = async (elements, options) => (await loadModel(plyFile(elements, options))).children[0];

test.each([
  ["CRLF", TEXT.replaceAll("\n", "\r\n")],
  ["CR alone", TEXT.replaceAll("\n", "\r")],
  ["tabs and trailing spaces", TEXT.replaceAll(" ", "\t").replaceAll("\n", " \n")],
  ["a BOM", `\ufeff${TEXT}`],
  ["UTF-16", Buffer.from(`\ufeff${TEXT}`, "utf16le").swap16()],
  ["no last newline", TEXT.trimEnd()],
  [".5 and 1e-3", TEXT.replaceAll("0.5", ".5").replace("0.001", "1e-3")],
  ["comments of any kind", TEXT.replace("element v", "comment é end_header C:\\\nCreated by Blender\nelement v")],
  ["a NUL after a name", TEXT.replace("vertex_indices", "vertex_indices\0")],
  ["big-endian", plyFile(QUAD, { format: "binary_big_endian" })],
  ["binary with a CRLF header", plyFile(QUAD, { format: "binary_little_endian", newline: "\r\n" })],
  [
    "int list counts",
    plyFile({ vertex, face: ["list int ushort vertex_index", [[0, 1, 2, 3]]] }, { format: FORMATS[1] }),
  ],
  ["faces first", plyFile({ face: QUAD.face, vertex })],
  ...["\n", "\r\n"].map((newline) => [
    `a first byte of 0x0A after ${JSON.stringify(newline)}, in an unknown element`,
    plyFile({ notes: ["uchar a, list uchar double b", [0x0a, [1, 2]]], ...QUAD }, { format: FORMATS[1], newline }),
  ]),
])("%s gives the same as the clean file", async (_, file) => {
  const clean = await loadText(TEXT);
  expect(areasOf(clean.children[0]).map(({ z }) => z)).toEqual(about([0.25, 0.24975]));
  expect(summaryOf(await loadText(file))).toEqual(summaryOf(clean));
  expect(await loadFiles({ "A.PLY": file })).toMatchObject({ format: "ply" });
});

describe.each(FORMATS)("%s", (format) => {
  test("no faces give points, with their colours, and without those that were missed", async () => {
    const rows = [
      [1, 2, 3, 255, 0, 188],
      [NaN, NaN, NaN, 0, 0, 0],
      [4, 5, 6, 0, 255, 0],
    ];
    const points = await firstOf({ vertex: [`${XYZ}, ${RGB}`, ...rows], face: [INDICES] }, { format });
    expect(points.constructor.name).toBe("Points");
    expect([...points.geometry.positions]).toEqual([1, 2, 3, 4, 5, 6]);
    expect([...points.geometry.colors]).toEqual(about([1, 0, 0.5, 0, 1, 0], 2));
  });

  test("cut short anywhere, or claiming billions", async () => {
    const file = plyFile(QUAD, { format });
    for (let length = 4; length < file.length - 2; length += 3) {
      await expectError(loadModel(file.subarray(0, length)), "invalid-file", /cut short/);
    }
    const boastful = Buffer.from(file.toString("latin1").replace("vertex 4", "vertex 4000000000"), "latin1");
    await expectError(loadModel(boastful), "invalid-file", /cut short.*4000000000 of vertex/);
  });

  const recounted = (elements, from, to) =>
    Buffer.from(plyFile(elements, { format }).toString("latin1").replace(from, to), "latin1");
  const PAIR = { vertex, face: [INDICES, [[0, 1, 2]], [[0, 2, 3]]] };

  test.each([
    [PAIR, "face 2", "face 1", 6, /claims 1 of face but has 2, and all are loaded/],
    [PAIR, "face 2", "face 3", 6, /claims 3 of face but has 2, so it may be cut short/],
    [{ vertex }, "vertex 4", "vertex 0", 4, /claims 0 of vertex but has 4/],
    [{ vertex }, "vertex 4", "vertex 5", 4, /claims 5 of vertex but has 4/],
  ])("the last element's count gives way to the data (%#)", async (elements, from, to, corners, message) => {
    const { children, warnings } = await loadModel(recounted(elements, from, to));
    expect([cornersOf(children[0]).length, warnings]).toEqual([corners, [expect.stringMatching(message)]]);
  });

  test("padding after the data is ignored, and anything else is left out with a warning", async () => {
    const withTrailer = (text) => loadModel(Buffer.concat([plyFile(PAIR, { format }), Buffer.from(text)]));
    const clean = summaryOf(await withTrailer(""));
    expect(summaryOf(await withTrailer("\r\n\0\0"))).toEqual(clean);
    const warnings = [expect.stringMatching(/after the last element is left out/)];
    expect(summaryOf(await withTrailer("saved by me"))).toEqual({ ...clean, warnings });
  });

  test("a face with a NaN corner is left out", async () => {
    const model = await loadModel(plyFile({ ...PAIR, vertex: vertex.with(2, [9, NaN, 9]) }, { format }));
    expect(cornersOf(model.children[0]).flat()).toEqual(about([0, 0, 0, 1, 0.5, 0, 0.001, 0.5, 0]));
    expect([...model.getBounds().max]).toEqual([1, 0.5, 0]);
    expect(model.warnings).toEqual([expect.stringMatching(/1 face or line is left out/)]);
  });

  const asFloat = new Float32Array(Uint32Array.of(0x00ffbc00).buffer)[0];
  test.each([
    ["a splat's harmonics", "float f_dc_0, float f_dc_1, float f_dc_2", [1.8, 0.8345, -1.8], /splats/],
    ["a packed float", "float rgb", [asFloat]],
    ["a packed integer", "int rgba", [format === "ascii" ? 0xffffbc00 : -0x4400]],
    ["a material", "int material_index", [1]],
    ["channels, with labels for alpha", `${RGB}, uchar alpha`, [255, 188, 0, 5], /alpha is at most 5/],
  ])("a colour in %s", async (_, properties, values, warning) => {
    const material = ["uchar diffuse_red, uchar diffuse_green, uchar diffuse_blue", [0, 0, 0], [255, 188, 0]];
    const model = await loadModel(
      plyFile({ vertex: [`${XYZ}, ${properties}`, [0, 0, 0, ...values]], material }, { format }),
    );
    expect([...model.children[0].geometry.colors]).toEqual(about([1, 0.5, 0], 2));
    expect(model.warnings).toEqual(warning ? [expect.stringMatching(warning)] : []);
  });

  test("an index past the end is refused, with its place", () =>
    expectError(
      firstOf({ vertex, face: [INDICES, [[0, 1, 4]]] }, { format }),
      "invalid-file",
      /(line 15|byte \d+): face 0 refers to vertex 4, and there are 4/,
    ));

  test("the limits count vertices and triangles", async () => {
    const load = (limits) => loadModel(plyFile(QUAD, { format }), { limits });
    await load({ vertices: 4, triangles: 2 });
    await expectError(load({ vertices: 3 }), "limit-exceeded", /limits\.vertices/);
    await expectError(load({ triangles: 1 }), "limit-exceeded", /limits\.triangles/);
  });
});

test.each([
  ["float", [1, 0.7354, 0, 1], [1, 0.5, 0]],
  ["float", [255, 188, 0, 255], [1, 0.5, 0]],
  ["ushort", [65535, 48195, 0, 0], [1, 0.5, 0]],
  ["uchar", [255, 188, 0, 51], [1, 0.5, 0, 0.2]],
])("colours of %s %j are sRGB", async (type, color, expected) => {
  const channels = ["red", "green", "blue", "alpha"].map((name) => `${type} ${name}`).join(", ");
  const { geometry, material } = await firstOf({ vertex: [`${XYZ}, ${channels}`, [0, 0, 0, ...color]] });
  expect([...geometry.colors]).toEqual(about(expected, 2));
  expect(material.blending).toBe(expected.length === 4 ? "alpha" : "opaque");
});

test("normals and UVs", async () => {
  const { geometry } = await firstOf({
    vertex: [`float s, float t, ${XYZ}, float nx, float ny, float nz`, [7, 8, 0, 0, 0, 0, 1, 0]],
  });
  expect([...geometry.uvs, ...geometry.normals]).toEqual([7, 8, 0, 1, 0]);
});

test("a concave face is covered exactly", async () => {
  const arrow = [XYZ, [0, 0, 0], [2, 1, 0], [4, 0, 0], [2, 3, 0]];
  expect(areasOf(await firstOf({ ...QUAD, vertex: arrow })).map(({ z }) => z)).toEqual([2, 2]);
});

test("faces with their own colours, UVs and textures", async () => {
  const face = [
    `${INDICES}, list uchar float texcoord, int texnumber, ${RGB}`,
    [[0, 1, 2], [1, 2, 3, 4, 5, 6], 1, 255, 0, 0],
    [[0, 2, 3], [0, 0, 0, 0, 0, 0], 0, 0, 0, 255],
  ];
  const comment = "TextureFile gone.png\ncomment TextureFile My Scan.png";
  const model = await loadFiles({
    "a.ply": plyFile({ vertex, face }, { comment }),
    "my scan.png": rgbaPng([[RED], [BLUE]]),
  });
  const [textured, plain] = model.children;
  expect([...textured.geometry.uvs]).toEqual([1, 2, 3, 4, 5, 6]);
  expect([...textured.material.map.data]).toEqual([...BLUE, ...RED]);
  expect(cornersOf(plain, "colors")[2]).toEqual([0, 0, 1]);
  expect(model.warnings).toEqual([expect.stringMatching(/gone\.png/)]);
});

test("faces' colours show beside vertices that are all of one colour", async () => {
  const white = [`${XYZ}, ${RGB}`, ...vertex.slice(1).map((row) => [...row, 255, 255, 255])];
  const face = [`${INDICES}, ${RGB}`, [[0, 1, 2], 255, 0, 0], [[0, 2, 3], 0, 0, 255]];
  const colors = cornersOf(await firstOf({ vertex: white, face }), "colors");
  expect([...colors[2], ...colors[3]]).toEqual([1, 0, 0, 0, 0, 1]);
});

test("a face without UVs leaves those of the others", async () => {
  const face = [
    `${INDICES}, list uchar float texcoord`,
    [[0, 1, 2], []],
    [
      [0, 2, 3],
      [1, 2, 3, 4, 5, 6],
    ],
  ];
  expect([...(await firstOf({ vertex, face })).geometry.uvs]).toEqual([0, 0, 0, 0, 0, 0, 1, 2, 3, 4, 5, 6]);
});

test("faces under a name that is not known leave points, and a warning", async () => {
  const { children, warnings } = await loadText(TEXT.replace("vertex_indices", "corners"));
  expect([children[0].constructor.name, warnings]).toEqual(["Points", [expect.stringMatching(/drawn as points/)]]);
});

test("strips and edges", async () => {
  const tristrips = ["list int int vertex_indices", [[0, 1, 3, 2, -1, 1, 2, 3]]];
  const model = await loadModel(
    plyFile({ vertex, tristrips, edge: [`int vertex1, int vertex2, ${RGB}`, [2, 1, 0, 255, 0]] }),
  );
  const [mesh, lines] = model.children;
  expect(areasOf(mesh).map(({ z }) => z)).toEqual(about([0.25, 0.25, 0.25], 3));
  expect([...lines.geometry.positions, ...lines.geometry.colors]).toEqual([1, 0.5, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0]);
});

test.each([
  ["1 0 0\n", "1 0\n", /line 12: expected a number, but the line ends/],
  ["1 0.5", "1 0,5", /line 13: .*point, not a comma/],
  ["vertex 4", "vertex 5", /line 15: vertex 4 has more numbers than the others.*count of 5/],
  ["float y", "real y", /line 6: expected a type .*"property real y"/],
  ["property float z", "proprety float z", /line 7: expected an element, a property or a comment/],
  ["ascii", "zip", /line 2: expected one of ascii/],
  ["float x", "float w", /no vertices with x, y and z/],
  ["ply", "obj", /is not PLY/],
])("%j written as %j is refused", (right, wrong, message) =>
  expectError(loadFiles({ "a.ply": TEXT.replace(right, wrong) }), "invalid-file", message),
);
