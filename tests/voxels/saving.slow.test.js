import { readFileSync } from "node:fs";
import { Texture, VoxelWorld } from "rastile";
import { expect, test } from "vitest";
import { expectRefusal } from "../support/expectations.js";
import { Random } from "../support/random.js";
import { fixtureWorld } from "./fixture-world.js";
import { colorKinds, roughWorld } from "./plain-blocks.js";

const VERSION_1 = readFileSync(new URL("version-1.rvox", import.meta.url));

function describeTypes({ blockTypes }) {
  const describe = (map) =>
    map && [map.width, map.height, map.filter, map.wrap, map.colorSpace, map.mipmaps, [...map.data]];
  return blockTypes.map((type) => ({ ...type, texture: Object.values(type.texture).map(describe) }));
}

function expectSameWorld(actual, expected) {
  const blocksOf = (world) => Buffer.from(world.getBlocks([-40, -40, -40], [80, 80, 80]).buffer);
  expect(blocksOf(actual).equals(blocksOf(expected))).toBe(true);
  expect([actual.blockCount, actual.ambientOcclusion]).toEqual([expected.blockCount, expected.ambientOcclusion]);
  expect(actual.getBounds()).toEqual(expected.getBounds());
  expect(describeTypes(actual)).toEqual(describeTypes(expected));
}

test("a version 1 file loads whole", () => {
  const world = VoxelWorld.load(VERSION_1);
  expectSameWorld(world, fixtureWorld());
  expect([world.getBlock(2 ** 40, -70, 5), world.blockTypes[1].name]).toEqual([2, "gräs 🌱"]);
});

test("what version 1 can hold is saved in its bytes, and separate filters in version 2", () => {
  expect(Buffer.from(fixtureWorld().save()).equals(VERSION_1)).toBe(true);
  const sampler = { magFilter: "nearest", minFilter: "linear", mipmapFilter: "linear", wrap: "clamp", mipmaps: true };
  const world = new VoxelWorld();
  const id = world.defineBlock({ texture: new Texture({ width: 1, height: 1, data: [1, 2, 3, 4], ...sampler }) });
  const bytes = world.save();
  expect(bytes[4]).toBe(2);
  expect(VoxelWorld.load(bytes).blockTypes[id].texture.side).toMatchObject(sampler);
});

test.each([0, 1, 300, 20_000])("a world with %i kinds of block loads as it was saved", (count) => {
  const random = new Random(count);
  const world = count ? roughWorld(random, colorKinds(random, count), { reach: 20 }) : new VoxelWorld();
  const bytes = world.save();
  const loaded = VoxelWorld.load(bytes.buffer);
  expectSameWorld(loaded, world);
  expect(Buffer.from(loaded.save()).equals(bytes)).toBe(true);
  loaded.setBlock(0, 30, 0, loaded.defineBlock());
  expect(loaded.blockCount).toBe(world.blockCount + 1);
});

test("a plain of a million blocks takes under a kilobyte", () => {
  const world = new VoxelWorld();
  world.fill([0, 0, 0], [256, 16, 256], world.defineBlock());
  expect(world.save().length).toBeLessThan(1000);
});

test("bytes that are cut short, changed, newer or something else are refused", () => {
  const changed = (place, byte) => Uint8Array.from(VERSION_1).fill(byte, place, place + 1);
  expectRefusal(() => VoxelWorld.load(changed(4, 3)), "unsupported", "newer", "version 3");
  expectRefusal(() => VoxelWorld.load(changed(0, 0)), "invalid-file", "RVOX");
  expectRefusal(() => VoxelWorld.load("RVOX"), "invalid-argument", "Uint8Array");
  for (const length of [4, 15, 16, 200, VERSION_1.length - 1]) {
    expectRefusal(() => VoxelWorld.load(VERSION_1.subarray(0, length)), "invalid-file", "damaged");
  }
  for (let place = 8; place < VERSION_1.length; place += 37) {
    expectRefusal(() => VoxelWorld.load(changed(place, VERSION_1[place] ^ 16)), "invalid-file", "damaged");
  }
});
