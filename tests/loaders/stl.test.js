import { loadModel } from "rastile/loaders";
import { describe, expect, test } from "vitest";
import { binaryStl, textStl } from "./binary-files.js";
import { about, areasOf, cornersOf, expectError, loadFiles, loadText } from "./helpers.js";

const TRIANGLES = [
  [0, 0, 0, 1, 0, 0, 0, 0.5, 0],
  [0, 0, 0, 0, 0.5, 0, 0, 0, -0.001],
];
const TEXT = textStl(TRIANGLES);

async function expectTriangles(loading) {
  const model = await loading;
  expect(model).toMatchObject({ format: "stl", warnings: [] });
  expect(model.children.flatMap((mesh) => cornersOf(mesh).flat())).toEqual(TRIANGLES.flat().map(Math.fround));
  expect(model.children[0].geometry).toMatchObject({ normals: undefined, colors: undefined });
  const { min, max } = model.getBounds();
  expect([...min, ...max]).toEqual(about([0, 0, -0.001, 1, 0.5, 0]));
  return model;
}

test("text may be all on one line", () => expectTriangles(loadModel(Buffer.from(TEXT.replace(/\s+/g, " ")))));

test("bytes of a binary file that is cut short are not just of an unknown format", async () => {
  const bytes = Buffer.alloc(84 + 50);
  bytes.writeUInt32LE(2, 80);
  await expectError(loadModel(bytes), "unsupported", /If it is a binary STL file, it is cut short$/);
});

describe("text", () => {
  test.each([
    ["the clean file", TEXT],
    ["CRLF", TEXT.replaceAll("\n", "\r\n")],
    ["CR alone", TEXT.replaceAll("\n", "\r")],
    ["tabs, indents and trailing spaces", TEXT.replaceAll(" ", "\t").replaceAll("\n", "  \n\n  ")],
    ["a BOM", `\ufeff${TEXT}`],
    ["UTF-16", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
    ["no last newline", TEXT.trimEnd()],
    [".5 and 1e-3", TEXT.replaceAll("0.5", ".5").replace("0.001", "1.0E-003")],
    ["upper case", TEXT.toUpperCase()],
    ["facets on one line", TEXT.replace(/\n(?!facet|endsolid)/g, " ")],
    ["normals that are not numbers", TEXT.replaceAll("normal 0 0 0", "normal -1.#IND00 nan -nan(ind)")],
    ["a name that ends in a backslash", TEXT.replace("part", "C:\\parts\\")],
    ["zero bytes after its end", `${TEXT}\0\0\0`],
  ])("%s", async (_, text) => {
    await expectTriangles(loadText(text));
    await expectTriangles(loadFiles({ "PART.STL": text }));
  });

  test("each solid is a mesh of its name", async () => {
    const text = textStl([TRIANGLES[0]], "left wing") + textStl([], "empty") + textStl([TRIANGLES[1]], "#2");
    expect((await expectTriangles(loadText(text))).children.map(({ name }) => name)).toEqual(["left wing", "#2"]);
  });

  test("without endsolid, it loads and says that it may be cut short", async () => {
    const { children, warnings } = await loadText(TEXT.slice(0, TEXT.indexOf("endsolid")));
    expect(cornersOf(children[0]).flat()).toEqual(about(TRIANGLES.flat()));
    expect(warnings).toEqual([expect.stringMatching(/without endsolid, so it may be cut short/)]);
  });

  test("color statements colour what follows", async () => {
    const text = TEXT.replace("\n", "\ncolor 1 0 0\n").replace("endfacet\n", "endfacet\ncolor 0 0 1\n");
    const colors = cornersOf((await loadText(text)).children[0], "colors");
    expect([...colors[2], ...colors[3]]).toEqual([1, 0, 0, 0, 0, 1]);
  });

  test("a facet of four corners is two triangles", async () => {
    const model = await loadText(textStl([[0, 0, 0, 1, 0, 0, 1, 1, 0]]).replace("endloop", "vertex 0 1 0\nendloop"));
    expect(areasOf(model.children[0]).map(({ z }) => z)).toEqual([0.5, 0.5]);
  });

  test.each([
    ["a missing vertex", TEXT.replace("vertex 1 0 0\n", ""), /line 7: the facet of line 2 has 2 of its 3 vertices/],
    ["a missing number", TEXT.replace("1 0 0", "1 0"), /line 5: expected a number, but the line ends/],
    ["a decimal comma", TEXT.replace("0.5", "0,5"), /line 6: .*point, not a comma/],
    ["a strange word", TEXT.replace("endloop", "endlop"), /line 7: .*"endlop"/],
    ["no triangles", textStl([]), /has no triangles/],
    ["a web page", "<html>", /is not STL: it starts with "<html>"/],
    ["nothing", "", /is not STL: it is empty/],
  ])("%s is refused", (_, text, message) => expectError(loadFiles({ "a.stl": text }), "invalid-file", message));

  test("cut short anywhere within a facet", async () => {
    for (let length = 5; length < TEXT.lastIndexOf("endfacet"); length++) {
      if (/endfacet\s*$/.test(TEXT.slice(0, length))) continue;
      await expectError(
        loadText(TEXT.slice(0, length)),
        "invalid-file",
        /cut short|no triangles|expected a number|vertices/,
      );
    }
  });
});

describe("binary", () => {
  test.each(["", "solid part", "solid part\nfacet normal 0 0 0", "\xff\xfe", "ply "])("with the header %j", (header) =>
    expectTriangles(loadModel(binaryStl(TRIANGLES, { header }))),
  );

  test.each([
    ["bytes after its end", Buffer.concat([binaryStl(TRIANGLES, { header: "solid" }), Buffer.from("\r\n")])],
    ["a count that was never filled in", binaryStl(TRIANGLES, { count: 0 })],
    ["padding as long as a triangle", Buffer.concat([binaryStl(TRIANGLES), Buffer.alloc(50)])],
    ["spaces for colours", binaryStl(TRIANGLES, { words: [0x2020, 0x2020] })],
  ])("with %s", (_, bytes) => expectTriangles(loadFiles({ "a.stl": bytes })));

  test.each([
    [1, /claims 1 triangles but has 2, and all are loaded/],
    [3, /claims 3 triangles but has 2, so it may be cut short/],
  ])("a count of %d gives way to the data", async (count, message) => {
    const { children, warnings } = await loadFiles({ "a.stl": binaryStl(TRIANGLES, { count }) });
    expect([children[0].geometry.vertexCount, warnings]).toEqual([6, [expect.stringMatching(message)]]);
  });

  test("far from the origin, it stays in place", async () => {
    const far = TRIANGLES.map((corners) => corners.map((value, at) => (at % 3 === 0 ? value + 4096 : value)));
    const { min, max } = (await loadModel(binaryStl(far))).getBounds();
    expect([min.x, max.x]).toEqual([4096, 4097]);
  });

  test.each([
    ["VisCAM", { words: [0x8000 | (31 << 10), 0] }, [1, 0, 0, 1, 1, 1]],
    ["Materialise", { header: "COLOR=\0\xff\0\xff", words: [31 << 10, 0x8000] }, [0, 0, 1, 0, 1, 0]],
    ["Materialise, left blank", { header: "COLOR=\0\xff\0\xff" }, [0, 1, 0, 0, 1, 0]],
  ])("the colours of %s", async (_, options, expected) => {
    const colors = cornersOf((await loadModel(binaryStl(TRIANGLES, options))).children[0], "colors");
    expect([...colors[2], ...colors[3]]).toEqual(about(expected));
  });

  test.each([
    ["cut short", binaryStl(TRIANGLES, { header: "solid" }).subarray(0, -9), /byte 84: .*cut short.*2 triangles/],
    ["billions of triangles", binaryStl(TRIANGLES, { count: 4e9 }), /cut short.*4000000000 triangles/],
    ["only NaN", binaryStl([Array(9).fill(NaN)]), /no triangles with finite corners/],
  ])("%s is refused", (_, bytes, message) => expectError(loadFiles({ "a.stl": bytes }), "invalid-file", message));
});

test.each([TEXT, binaryStl(TRIANGLES)])("the limits count triangles and their corners (%#)", async (file) => {
  await loadText(file, { limits: { triangles: 2, vertices: 6 } });
  await expectError(loadText(file, { limits: { triangles: 1 } }), "limit-exceeded", /limits\.triangles/);
  await expectError(loadText(file, { limits: { vertices: 5 } }), "limit-exceeded", /limits\.vertices/);
});

test.each([textStl, binaryStl])("a triangle with a NaN is left out (%#)", async (write) => {
  const model = await loadText(write([TRIANGLES[0], [9, 9, 9, 0, NaN, 0, 0, 0, 0], TRIANGLES[1]]));
  expect(cornersOf(model.children[0]).flat()).toEqual(about(TRIANGLES.flat()));
  expect([...model.getBounds().max]).toEqual([1, 0.5, 0]);
  expect(model.warnings).toEqual([expect.stringMatching(/1 face or line is left out/)]);
});
