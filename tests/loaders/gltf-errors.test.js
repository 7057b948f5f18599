// A bad glTF file is refused with its name, the place in it and the cause.
import { join } from "node:path";
import { loadModel } from "rastile/loaders";
import { expect, test } from "vitest";
import { CORNERS, compressedGlb, gltfOf, richGltf } from "./gltf-files.js";
import { expectError, folderOf, loadFiles, loadText, serve } from "./helpers.js";

function loadEdited(edit, options) {
  const gltf = richGltf();
  edit(gltf.json, gltf);
  return loadModel(new File([gltf.glb()], "bad.glb"), options);
}

const set = (pick, values) => (json) => Object.assign(pick(json), values);
const primitiveOf = (json) => json.meshes[0].primitives[0];

test.each(
  [
    [
      set(primitiveOf, { material: 4 }),
      "meshes[0].primitives[0]: material must be the index of one of the 1 materials, not 4",
    ],
    [set(primitiveOf, { mode: 7 }), "meshes[0].primitives[0]: mode must be one of 0, 1, 2, 3, 4, 5, 6, not 7"],
    [
      set((json) => json.accessors[0], { count: 400 }),
      "accessors[0]: its 400 elements end at byte 4800, but bufferViews[1] has 48",
    ],
    [set((json) => json.accessors[0], { count: 3 }), "meshes[0].primitives[0]: index 5 is 3, past its 3 vertices"],
    [set((json) => json.accessors[0], { type: "VEC2" }), 'accessors[0]: type must be one of VEC3, not "VEC2"'],
    [set((json) => json.accessors[1], { count: 3 }), "meshes[0].primitives[0].attributes: NORMAL has 3 of 4 vertices"],
    [set((json) => json.bufferViews[1], { byteLength: 1e9 }), "bufferViews[1]: it ends at byte"],
    [set((json) => json.nodes[1], { children: [0] }), "nodes[1]: its chain of parents is a cycle"],
    [set((json) => json.nodes[2], { children: [1] }), "nodes[1]: it is a child of both nodes[0] and nodes[2]"],
    [set((json) => json.nodes[1], { scale: [1, "2", 3] }), 'nodes[1]: scale[1] must be a finite number, not "2"'],
    [set((json) => json.skins[0], { joints: [0] }), "nodes[2]: The number of a skin's joints must be at least"],
    [
      (_, gltf) => gltf.animation("", [0, "scale", [1, 0], Array(6).fill(1)]),
      "accessors[9]: keyframe 1 is earlier than the one before it",
    ],
    [
      (_, gltf) => gltf.animation("", [0, "scale", [0, 1], [1, 1, 1]]),
      "animations[1].samplers[0]: its output has 3 numbers, and its 2 keyframes need 6",
    ],
    [
      (json, gltf) =>
        Object.assign(primitiveOf(json).attributes, { POSITION: gltf.accessor("VEC3", [...CORNERS, 0, NaN, 0]) }),
      "meshes[0].primitives[0]: positions[10] must be a finite number",
    ],
  ].map((row) => row.reverse()),
)("%s", (message, edit) => expectError(loadEdited(edit), "invalid-file", `bad.glb, ${message}`));

test("an unknown extension is refused by name if it is required, and is a warning if not", async () => {
  const extensionsUsed = ["EXT_texture_avif", "KHR_mesh_quantization"];
  const required = loadEdited((json) => Object.assign(json, { extensionsRequired: extensionsUsed }));
  await expectError(required, "unsupported", /^bad\.glb: .*not supported: EXT_texture_avif$/);
  const { warnings } = await loadEdited((json) => Object.assign(json, { extensionsUsed }));
  expect(warnings).toEqual(["The extension EXT_texture_avif is left out"]);
});

test("a camera that makes no sense is a warning", async () => {
  const { cameras, warnings } = await loadEdited(set((json) => json.cameras[0].perspective, { yfov: 60 }));
  expect([cameras, warnings]).toEqual([[], [expect.stringContaining("cameras[0]: fov must be under 180 degrees")]]);
});

test("glTF 1, and what is no glTF", async () => {
  await expectError(loadText('{"asset": {"version": "1.0"}}'), "unsupported", /glTF 1\.0, and only 2/);
  await expectError(loadModel(richGltf().glb().fill(1, 4, 5)), "unsupported", /glTF 1\.0, and only 2/);
  await expectError(
    loadFiles({ "a.glb": "<!doctype html>" }),
    "invalid-file",
    /a\.glb is not .*starts with "<!doctype/,
  );
  await expectError(loadFiles({ "a.gltf": richGltf().text().slice(0, 99) }), "invalid-file", /a\.gltf is not the JSON/);
});

test("cut short anywhere", async () => {
  const [rich, glb] = [richGltf(), richGltf().glb()];
  for (let length = 4; length < glb.length; length += length < 32 ? 1 : 97) {
    await expectError(loadModel(glb.subarray(0, length)), "invalid-file", /cut short/);
  }
  const files = { "a.gltf": rich.text("a.bin"), "a.bin": rich.binary.subarray(0, 150) };
  await expectError(loadFiles(files), "invalid-file", /buffers\[0\] is cut short at 150/);
  await expectError(loadFiles({ "a.gltf": files["a.gltf"] }), "read-failed", /buffers\[0\]: a\.bin .*no such file/);
});

test.each([
  ["vertices", 0, /limits\.vertices/],
  ["indices", 6, /limits\.triangles/],
  ["keyframes", 7, /limits\.unpackedBytes/],
])("billions of %s that take no room in the file are refused", (_, accessor, message) =>
  expectError(
    loadEdited(set((json) => json.accessors[accessor], { count: 4e9, bufferView: undefined })),
    "limit-exceeded",
    message,
  ),
);

test.each(Object.entries({ vertices: 4, triangles: 2, objects: 4, texels: 8, textureSize: 2 }))(
  "limits.%s may be %d, and no less",
  async (name, limit) => {
    await loadEdited(() => {}, { limits: { [name]: limit } });
    await expectError(
      loadEdited(() => {}, { limits: { [name]: limit - 1 } }),
      "limit-exceeded",
      `limits.${name}`,
    );
  },
);

test.each(["draco", "meshopt"])("damaged %s data is refused, and harms no later load", async (method) => {
  const glb = await compressedGlb(method);
  const damaged = Buffer.from(glb).fill(7, glb.indexOf("BIN\0") + 4);
  await expectError(loadModel(damaged), "invalid-file", /_compression: it cannot be decoded/);
  await expectError(loadModel(glb, { limits: { unpackedBytes: 30 } }), "limit-exceeded", /unpackedBytes/);
  expect((await loadModel(glb)).find("square").geometry.vertexCount).toBe(4);
});

test("a buffer or an image outside the folder, or on the network, is not read unless resolve supplies it", async () => {
  const gltf = gltfOf((each) => each.shape());
  const server = await serve({ "secret.bin": gltf.binary });
  const folder = await folderOf({ "secret.bin": gltf.binary });
  for (const uri of ["../secret.bin", "%2e%2e%2fsecret.bin", "..\\secret.bin", `${server.url}secret.bin`]) {
    const files = { "inner/a.gltf": gltf.text(uri), "secret.bin": gltf.binary };
    await expectError(loadFiles(files), "forbidden", /buffers\[0\]: .*resolve option/);
    await expectError(loadText(gltf.text(uri)), "read-failed", /no folder/);
    const { warnings } = await loadFiles({
      ...files,
      "inner/a.gltf": Object.assign(richGltf(), { json: { ...richGltf().json, images: [{ uri }] } }).glb(),
    });
    expect(warnings).toEqual([expect.stringMatching(/A texture is left out.*resolve option/)]);
  }
  expect(server.requests).toEqual([]);
  expect((await loadText(gltf.text("../x.bin"), { resolve: () => join(folder, "secret.bin") })).children).toHaveLength(
    1,
  );
});
