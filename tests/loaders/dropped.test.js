import { loadModel, modelFiles } from "rastile/loaders";
import { expect, test } from "vitest";
import { gltfOf } from "./gltf-files.js";
import { expectError, TRIANGLE } from "./helpers.js";

const using = (library) => `mtllib ${library}\nusemtl a\n${TRIANGLE}f 1 2 3`;
const [RED, BLUE] = ["newmtl a\nKd 1 0 0", "newmtl a\nKd 0 0 1"];
const APPLE_DOUBLE = "\0\x05\x16\x07";

function picked(files) {
  return Object.entries(files).map(([path, content]) =>
    Object.assign(new File([content], path.split("/").at(-1)), { webkitRelativePath: path }),
  );
}

test.each([
  ["at its path, in any letter case", "paint.mtl", { "all/b/paint.mtl": BLUE, "all/a/Paint.mtl": RED }],
  ["in its own letter case first", "paint.mtl", { "all/a/PAINT.mtl": BLUE, "all/a/paint.mtl": RED }],
  ["by the end of its path", "C:\\art\\red\\p.mtl", { "all/red/p.mtl": RED, "all/blue/p.mtl": BLUE }],
  ["nearest to the model", "p.mtl", { "all/a/maps/p.mtl": RED, "all/b/maps/p.mtl": BLUE }],
  ["by its name alone", "p.mtl", { "all/maps/p.mtl": RED, "__MACOSX/all/a/p.mtl": BLUE }],
])("a file is found %s", async (_, reference, files) => {
  const { children, warnings } = await loadModel(picked({ ...files, "all/a/a.obj": using(reference) }));
  expect([children[0].material.color, warnings]).toEqual([0xff0000, []]);
});

test("of two files that fit as well, neither is guessed", async () => {
  const files = [new File([using("red/p.mtl")], "a.obj"), new File([RED], "p.mtl"), new File([BLUE], "p.mtl")];
  expect((await loadModel(files)).warnings).toEqual([expect.stringMatching(/2 of the files have that name/)]);
});

test("a README and the files that macOS adds are no models", async () => {
  const junk = { "README.txt": "v 1", "m/._a.obj": APPLE_DOUBLE, "__MACOSX/m/a.obj": APPLE_DOUBLE };
  const files = picked({ ...junk, "m/a.obj": using("a.mtl"), "m/a.mtl": RED });
  expect(modelFiles(files)).toEqual([files[3]]);
  expect((await loadModel(files)).warnings).toEqual([]);
});

test("of two models the first is loaded, and a warning names the other", async () => {
  const { format, warnings } = await loadModel(picked({ "m/b.obj": `${TRIANGLE}f 1 2 3`, "m/a.stl": "" }));
  expect([format, warnings]).toEqual(["obj", [expect.stringMatching(/m\/b\.obj is loaded, and not m\/a\.stl/)]]);
});

test("what is missing is said in words that a page's user can act on", async () => {
  const gltf = new File([gltfOf((each) => each.shape()).text("data.bin")], "a.gltf");
  const errors = [
    await expectError(loadModel(gltf), "read-failed", /data\.bin .*open it together with the model/),
    await expectError(loadModel([gltf]), "read-failed", /data\.bin .*not among the files/),
    await expectError(loadModel(picked({ "a.fbx": "Kaydara\0" })), "unsupported", /a\.fbx is in no format/),
    await expectError(loadModel(picked({ "a.mtl": RED, "b.mtl": RED })), "unsupported", /None of the 2 files/),
    await expectError(loadModel([]), "unsupported", /no file to load/),
  ];
  expect(errors.join()).not.toMatch(/resolve|loadModel/);
  await expectError(loadModel(["a.obj"]), "invalid-argument", /must be a File/);
});
