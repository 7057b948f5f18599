import { join } from "node:path";
import { loadModel, modelFiles } from "rastile/loaders";
import { expect, test } from "vitest";
import { packageOf, partXml, squareXml, zipOf } from "./archive-files.js";
import { gltfOf } from "./gltf-files.js";
import { expectError, folderOf, serve, TRIANGLE } from "./helpers.js";

const using = (library) => `mtllib ${library}\nusemtl a\n${TRIANGLE}f 1 2 3`;
const [OBJ, RED, BLUE] = [using("a.mtl"), "newmtl a\nKd 1 0 0", "newmtl a\nKd 0 0 1"];
const PLAIN = { "a.obj": OBJ, "a.mtl": RED };
const APPLE_DOUBLE = "\0\x05\x16\x07";
const load = (bytes, options) => loadModel(new File([bytes], "m.zip"), options);
const lookOf = ({ children, warnings }) => [children[0].material.color, warnings];

test.each([
  ["stored", zipOf(PLAIN, { method: 0 })],
  ["as Zip64", zipOf(PLAIN, { isZip64: true })],
  ["with a comment, and a stub before it", Buffer.concat([Buffer.from("MZ stub"), zipOf(PLAIN, { comment: "hi" })])],
  ["in a top folder, after a README", zipOf({ "README.txt": "v 1 2 3", "m/": "", "m/a.obj": OBJ, "m/A.MTL": RED })],
  ["by macOS", zipOf({ "__MACOSX/._a.obj": APPLE_DOUBLE, "._a.obj": APPLE_DOUBLE, ".DS_Store": "", ...PLAIN })],
  ["with backslashes", zipOf({ "m\\a.obj": using("b/a.mtl"), "m\\c\\a.mtl": BLUE, "m\\b\\a.mtl": RED })],
  ["with names in UTF-8", zipOf({ "a.obj": using("\xe9.mtl"), "e\u0301.mtl": RED })],
  [
    "with names in code page 437",
    zipOf({ "a.obj": using("\xe9.mtl"), x: { content: RED, name: Buffer.from("\x82.mtl", "latin1") } }),
  ],
  ["in another zip", zipOf({ "fbx.zip": zipOf({ "a.fbx": "" }), "obj.zip": zipOf(PLAIN) })],
  ["in another zip, which has its other files", zipOf({ "source/a.zip": zipOf({ "a.obj": OBJ }), "maps/a.mtl": RED })],
])("a model zipped %s loads", async (_, zip) => {
  expect(lookOf(await load(zip))).toEqual([0xff0000, []]);
});

test("a zip is known by its content, and may be a 3MF or hold one", async () => {
  const package3mf = packageOf(partXml(`<object id="1">${squareXml()}</object>`));
  const zips = [zipOf(PLAIN), package3mf, zipOf({ "a.3mf": package3mf })];
  const models = await Promise.all([...zips.map((zip) => loadModel(zip)), load(package3mf)]);
  expect(models.map(({ format }) => format)).toEqual(["obj", "3mf", "3mf", "3mf"]);
});

test("of several models, the least nested and richest is loaded, and a warning names the rest", async () => {
  const { format, warnings } = await load(zipOf({ "parts/0.glb": "", "0.stl": "", ...PLAIN }));
  expect(format).toBe("obj");
  expect(warnings).toEqual([expect.stringContaining("m.zip/a.obj is loaded, and not m.zip/0.stl, m.zip/parts/0.glb")]);
});

test("a dropped zip counts if no model comes with it, and reaches the other dropped files", async () => {
  const files = [new File([RED], "a.mtl"), new File([zipOf({ "a.obj": OBJ })], "m.zip")];
  expect(modelFiles(files)).toEqual([files[1]]);
  expect(lookOf(await loadModel(files))).toEqual([0xff0000, []]);
  const obj = new File([OBJ], "b.obj");
  expect(modelFiles([...files, obj])).toEqual([obj]);
});

test("a zipped model reaches nothing outside its zip, by a path, a link or a URL", async () => {
  const server = await serve({ "a.mtl": BLUE });
  const folder = await folderOf({ "a.mtl": BLUE });
  for (const reference of ["a.mtl", "../a.mtl", join(folder, "a.mtl"), `${server.url}a.mtl`, "link.mtl"]) {
    const link = { content: join(folder, "a.mtl"), mode: 0o120777 };
    const zip = zipOf({ "b.obj": using(reference), "link.mtl": link });
    const inner = await folderOf({ "in/m.zip": zip, "in/a.mtl": BLUE, "a.mtl": BLUE });
    const [color, warnings] = lookOf(await loadModel(join(inner, "in/m.zip")));
    expect([color, warnings[0]]).toEqual([0xffffff, expect.stringMatching(/it is not in .*m\.zip/)]);
  }
  expect(server.requests).toEqual([]);
});

test("resolve supplies only what the zip lacks, and progress names files by the zip", async () => {
  const files = new Set();
  const options = { resolve: () => Buffer.from(BLUE), onProgress: ({ file }) => files.add(file) };
  expect(lookOf(await load(zipOf(PLAIN), options))).toEqual([0xff0000, []]);
  expect([...files]).toEqual(["m.zip", "m.zip/a.obj", "m.zip/a.mtl"]);
  expect(lookOf(await load(zipOf({ "a.obj": OBJ }), options))).toEqual([0x0000ff, []]);
});

const claiming = (claims, options) => zipOf({ "a.obj": { content: OBJ, ...claims } }, options);
const nested = (depth) => zipOf(depth > 0 ? { "a.zip": nested(depth - 1) } : PLAIN);

test.each([
  ["invalid-file", "m.zip is cut short", zipOf(PLAIN).subarray(0, 90)],
  ["invalid-file", 'm.zip is not a zip file: it starts with "<html>"', "<html>"],
  ["invalid-file", "m.zip/a.obj cannot be unpacked: its checksum is wrong", claiming({ checksum: 1 })],
  ["invalid-file", "m.zip/a.obj cannot be unpacked: it holds more than the 9 bytes it claims", claiming({ size: 9 })],
  ["invalid-file", "bytes cannot hold the 1000000000 that it claims", claiming({ size: 1e9 })],
  ["invalid-file", "m.zip/a.obj, line 1: ", zipOf({ "a.obj": "v 1 x 3" })],
  [
    "read-failed",
    "data.bin cannot be read: it is not in m.zip",
    zipOf({ "a.gltf": gltfOf((file) => file.shape()).text("data.bin") }),
  ],
  ["unsupported", "m.zip/a.obj is protected by a password", claiming({ flags: 1 })],
  ["unsupported", "m.zip/a.obj is compressed with LZMA", claiming({ method: 14 })],
  ["unsupported", /m\.zip has no model .*: it holds a\.fbx, b\.png$/, zipOf({ "b.png": "", "a.fbx": "" })],
  ["unsupported", /m\.zip has no model .*: it is empty$/, zipOf({})],
  ["limit-exceeded", "m.zip/a.obj needs limits.bytes", claiming({ size: 2 ** 50 }, { isZip64: true })],
  ["limit-exceeded", "m.zip has no model in its first 16 zips", nested(20)],
])("a bad zip is refused: %s, %s", (code, message, zip) => expectError(load(zip), code, message));

test("the limits hold for what zips unpack to, and for their entries, together", async () => {
  const bomb = zipOf({ "a.obj": OBJ, "a.mtl": " ".repeat(1e6) });
  await expectError(load(bomb, { limits: { bytes: 1e5 } }), "limit-exceeded", "m.zip/a.mtl needs limits.bytes");
  await expectError(load(zipOf(PLAIN), { limits: { files: 1 } }), "limit-exceeded", "m.zip needs limits.files");
  await expectError(load(nested(2), { limits: { files: 3 } }), "limit-exceeded", "limits.files to be at least 4");
  await expectError(load(zipOf(PLAIN), { limits: { vertices: 2 } }), "limit-exceeded", "m.zip/a.obj needs");
});
