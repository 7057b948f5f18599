import { VoxelWorld } from "rastile";
import { loadModel } from "rastile/loaders";
import { expect, test } from "vitest";
import { voxFile, voxGroup, voxInstance, voxShape, voxTransform } from "./binary-files.js";
import { about, expectError, loadFiles } from "./helpers.js";

/** Its middle is the corner (1, 1, 1). Colour 1 is beside it, and 2, 3 and 4 are a step along x, y and z. */
const AXES = voxShape([3, 3, 3], [1, 1, 1, 1], [2, 1, 1, 2], [1, 2, 1, 3], [1, 1, 2, 4]);
const DOT = voxShape([1, 1, 1], [0, 0, 0, 9]);

const worldOf = async (chunks, options) => (await loadModel(voxFile(chunks), options)).children[0];

/** The place of each block, by its id. */
function blocksOf(world) {
  const { min, max } = world.getBounds();
  const places = {};
  for (let x = min.x; x < max.x; x++) {
    for (let y = min.y; y < max.y; y++) for (let z = min.z; z < max.z; z++) places[world.getBlock(x, y, z)] = [x, y, z];
  }
  const { 0: _air, ...blocks } = places;
  return blocks;
}

test.each([150, 200])("version %d: Z is up, Y is away, and a lone shape stands on the ground", async (version) => {
  const model = await loadModel(voxFile([["rOBJ", { _type: "_bloom" }], ...AXES, ["????", 7]], version));
  expect(model).toMatchObject({ format: "vox", warnings: [], children: [expect.any(VoxelWorld)] });
  expect(blocksOf(model.children[0])).toEqual({ 1: [0, 1, -1], 2: [1, 1, -1], 3: [0, 1, -2], 4: [0, 2, -1] });
});

test("the file's palette starts at colour 1, and without one it is MagicaVoxel's", async () => {
  const colorsOf = ({ blockTypes }, ...ids) => ids.map((id) => blockTypes[id].color);
  const palette = Array.from({ length: 256 }, (_, index) => [index, 2, 3, 255]).flat();
  expect(colorsOf(await worldOf([...DOT, ["RGBA", palette]]), 1, 255)).toEqual([0x000203, 0xfe0203]);
  expect(colorsOf(await worldOf(DOT), 1, 2, 7, 37, 215, 216, 226, 236, 246, 255)).toEqual([
    0xffffff, 0xffffcc, 0xffccff, 0xccffff, 0x000033, 0xee0000, 0x00ee00, 0x0000ee, 0xeeeeee, 0x111111,
  ]);
});

test("glass is see-through, in each version's words", async () => {
  const materials = [
    { _type: "_glass", _weight: "0.5" },
    { _type: "_glass", _alpha: "1" },
    { _type: "_blend", _trans: "0.25" },
    { _type: "_metal", _alpha: "0.5", _weight: "1" },
  ];
  const { blockTypes } = await worldOf([...DOT, ...materials.map((material, index) => ["MATL", index + 1, material])]);
  expect(blockTypes.slice(1, 6).map(({ opacity }) => opacity)).toEqual(about([0.6, 0.2, 0.8, 1, 1]));
});

test("metal reflects and lights glow, in each version's words", async () => {
  const materials = [
    { _type: "_metal", _weight: "1", _rough: "0.3" },
    { _type: "_metal", _metal: "0.25", _emit: "1" },
    { _type: "_emit", _emit: "0.5", _flux: "2", _metal: "1", _rough: "0.1" },
  ];
  const { blockTypes } = await worldOf([...DOT, ...materials.map((material, index) => ["MATL", index + 1, material])]);
  expect(blockTypes.slice(1, 5)).toMatchObject([
    { metalness: 1, roughness: 0.3, emissive: 0 },
    { metalness: 0.25, roughness: 0.1, emissive: 0 },
    { metalness: 0, roughness: 1, emissive: [2, 2, about(0.637, 2)] },
    { metalness: 0, roughness: 1, emissive: 0 },
  ]);
});

test("transforms nest: the outer rotation turns the inner translation", async () => {
  // 17 is a quarter turn about Z, from x to y.
  const graph = [
    voxTransform(0, 1, { _r: "17", _t: "100 0 0" }),
    voxGroup(1, 2),
    voxTransform(2, 3, { _t: "10 0 40" }),
    voxInstance(3, 0),
  ];
  expect(blocksOf(await worldOf([...AXES, ...graph]))).toEqual({
    1: [99, 40, -11],
    2: [99, 40, -12],
    3: [98, 40, -11],
    4: [99, 41, -11],
  });
});

test("a shape of even size fills the same box in all 48 turns and mirrors", async () => {
  const corners = voxShape([4, 4, 4], [0, 0, 0, 1], [3, 3, 3, 1], [1, 0, 2, 2], [1, 2, 0, 3]);
  const seen = new Set();
  for (const rows of [1, 2, 4, 6, 8, 9]) {
    for (let signs = 0; signs < 8; signs++) {
      const world = await worldOf([...corners, voxTransform(0, 1, { _r: `${rows + 16 * signs}` }), voxInstance(1, 0)]);
      expect([...world.getBounds().min, ...world.getBounds().max]).toEqual([-2, -2, -2, 2, 2, 2]);
      seen.add(JSON.stringify(blocksOf(world)));
    }
  }
  expect(seen.size).toBe(48);
});

test("what is hidden, by itself, its group or its layer, is left out", async () => {
  const at = (x) => ({ _t: `${x} 0 0` });
  const world = await worldOf([
    ...DOT,
    voxTransform(0, 1, {}, { layer: -1 }),
    voxGroup(1, 2, 3, 4, 5),
    voxTransform(2, 9, at(1)),
    voxTransform(3, 9, at(2), { _hidden: "1" }),
    voxTransform(4, 9, at(3), { layer: 1 }),
    voxTransform(5, 6, at(4), { _hidden: "1" }),
    voxGroup(6, 2),
    voxInstance(9, 0),
    ["LAYR", 0, { _hidden: "0" }, -1],
    ["LAYR", 1, { _hidden: "1" }, -1],
  ]);
  expect([world.blockCount, world.getBlock(1, 0, -1)]).toEqual([1, 9]);
});

test("an animation gives its first frame, and says so", async () => {
  const { children, warnings } = await loadModel(voxFile([["PACK", 2], ...DOT, ...AXES]));
  expect([children[0].blockCount, warnings]).toEqual([1, [expect.stringMatching(/first frame/)]]);
});

test.each([
  [
    [
      ["SIZE", 1, 1, 1],
      ["XYZI", 2e9],
    ],
    /byte 60: .*cut short.*2000000000 voxels/,
  ],
  [[...DOT, voxTransform(0, 1), voxGroup(1, 0)], /cycle/],
  [[...DOT, voxTransform(0, 5)], /lacks node 5/],
  [[...DOT, voxTransform(0, 1), voxInstance(1, 3)], /shape 3 of 1/],
  [[...DOT, voxTransform(0, 1, { _r: "5" }), voxInstance(1, 0)], /node 0 has a rotation/],
  [[], /no voxels/],
])("a bad file is refused (%#)", (chunks, message) =>
  expectError(loadFiles({ "A.VOX": voxFile(chunks) }), "invalid-file", message),
);

test("cut short anywhere", async () => {
  const file = voxFile(AXES);
  for (let length = 4; length < file.length; length++)
    await expectError(loadModel(file.subarray(0, length)), "invalid-file", /cut short/);
});

test("a small graph with a billion paths, or voxels far apart, meet the limits", async () => {
  const doubling = Array.from({ length: 30 }, (_, id) => voxGroup(id, id + 1, id + 1));
  await expectError(
    worldOf([...DOT, ...doubling, voxInstance(30, 0)], { limits: { objects: 999 } }),
    "limit-exceeded",
    /objects/,
  );
  const scattered = voxShape([256, 1, 1], [0, 0, 0, 1], [100, 0, 0, 1], [200, 0, 0, 1]);
  await expectError(worldOf(scattered, { limits: { unpackedBytes: 70_000 } }), "limit-exceeded", /unpackedBytes/);
});
