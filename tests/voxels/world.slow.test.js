import { Box3, Texture, VoxelWorld } from "rastile";
import { describe, expect, test } from "vitest";
import { expectClose, expectRefusal } from "../support/expectations.js";
import { Random, times } from "../support/random.js";

function worldOf(kinds) {
  const world = new VoxelWorld();
  for (let color = 0; color < kinds; color++) world.defineBlock({ color });
  return world;
}

const cornersOf = ({ min, max }) => [...min, ...max];
const firstDifference = (a, b) => a.findIndex((value, index) => value !== b[index]);

describe("edits", () => {
  test.each([
    [1, [-24, -24, -24]],
    [5, [-24, -24, -24]],
    [200, [16_360, -24, -16_380]],
    [40_000, [2 ** 40 - 24, -(2 ** 33) - 24, 8]],
  ])("of %i kinds of block at %j match a plain array", (kinds, corner) => {
    const SIDE = 48;
    const random = new Random(kinds);
    const world = worldOf(kinds);
    const plain = new Uint16Array(SIDE ** 3);
    const placed = (point) => point.map((value, axis) => value + corner[axis]);
    const anyId = () => (random.chance(0.3) ? 0 : random.integer(1, kinds));
    for (let round = 0; round < 24; round++) {
      const min = times(3, () => random.integer(0, round % 2 ? 8 : SIDE - 1));
      const size = min.map((start) => random.integer(1, SIDE - start));
      const filler = anyId();
      const ids = times(size[0] * size[1] * size[2], round % 3 ? anyId : () => filler);
      if (round % 3) world.setBlocks(placed(min), size, ids);
      else world.fill(placed(min), placed(min.map((start, axis) => start + size[axis])), filler);
      ids.forEach((id, index) => {
        const [x, y, z] = [
          index % size[0],
          Math.floor(index / size[0]) % size[1],
          Math.floor(index / size[0] / size[1]),
        ];
        plain[min[0] + x + SIDE * (min[1] + y + SIDE * (min[2] + z))] = id;
      });
      for (let edit = 0; edit < 100; edit++) {
        const [[x, y, z], id] = [times(3, () => random.integer(0, SIDE - 1)), anyId()];
        world.setBlock(...placed([x, y, z]), id);
        plain[x + SIDE * (y + SIDE * z)] = id;
        if (edit === 0) expect(world.getBlock(...placed([x, y, z]))).toBe(id);
      }
      expect(firstDifference(plain, world.getBlocks(corner, [SIDE, SIDE, SIDE]))).toBe(-1);
      expect(world.blockCount).toBe(plain.filter(Boolean).length);
    }
  });

  test("keep every block as a chunk's variety grows one block at a time", () => {
    const world = worldOf(1100);
    for (let index = 0; index < 1024; index++) world.setBlock(index & 31, 0, index >> 5, index + 1);
    expect([...world.getBlocks([0, 0, 0], [32, 1, 32])]).toEqual(times(1024, (index) => index + 1));
  });

  test("keep the bounds tight as single blocks come and go, and in a clone", () => {
    const [random, world] = [new Random(1), worldOf(9)];
    const blocks = [];
    for (let edit = 0; edit < 200; edit++) {
      if (blocks.length > 3) world.setBlock(...blocks.splice(random.integer(0, 3), 1)[0], 0);
      blocks.push(times(3, () => random.integer(-5, 30)));
      world.clone().setBlock(31, 31, 31, 1);
      world.setBlock(...blocks.at(-1), random.integer(1, 9));
      const along = (end) => times(3, (axis) => end(...blocks.map((block) => block[axis])));
      expectClose(cornersOf(world.getBounds()), [...along(Math.min), ...along(Math.max).map((last) => last + 1)]);
    }
  });

  test("can clear a box of any size, and refuse to fill one that no memory could hold", () => {
    const world = worldOf(1).fill([-40, 0, 0], [40, 64, 64], 1);
    const everything = [
      [-1e12, -1e12, -1e12],
      [1e12, 1e12, 1e12],
    ];
    expectRefusal(() => world.fill(...everything, 1), "limit-exceeded", "chunks");
    expect(world.fill([5, 5, 5], [5, 9, 0], 0).blockCount).toBe(80 * 64 * 64);
    expect(world.fill(...everything, 0).blockCount).toBe(0);
    expect(world.getBounds().isEmpty).toBe(true);
  });

  test("refuse coordinates that are not integers, and unknown blocks, and then change nothing", () => {
    const world = worldOf(2);
    expectRefusal(() => world.setBlock(0.5, 0, 0, 1), "invalid-argument", "x must be an integer", "0.5");
    expectRefusal(() => world.getBlock(0, Number.NaN, 0), "invalid-argument", "y", "NaN");
    expectRefusal(() => world.getBlock(0, 0, "1"), "invalid-argument", "z");
    expectRefusal(() => world.setBlock(1e300, 0, 0, 1), "out-of-range", "x");
    expectRefusal(() => world.fill([0, 0, 0], [1, 1.5, 1], 1), "invalid-argument", "y of maxExclusive");
    expectRefusal(() => world.setBlock(0, 0, 0, 3), "out-of-range", "defineBlock", "1 to 2");
    expectRefusal(() => world.setBlock(0, 0, 0), "invalid-argument", "undefined");
    expectRefusal(() => world.setBlocks([0, 0, 0], [3, 1, 1], [1, 2, 9]), "out-of-range", "ids[2]");
    expectRefusal(() => world.setBlocks([0, 0, 0], [3, 1, 1], [1, 2]), "invalid-argument", "3 ids");
    expectRefusal(() => world.getBlocks([0, 0, 0], [1e5, 1e5, 1e5]), "out-of-range", "size");
    expect(world.blockCount).toBe(0);
  });
});

describe("defineBlock", () => {
  test("counts ids from 1 and fills in defaults", () => {
    const world = new VoxelWorld();
    const [top, side] = times(2, () => new Texture({ width: 1, height: 1, data: [0, 0, 0, 255] }));
    expect([world.defineBlock(), world.defineBlock({ texture: { top, side }, solid: false })]).toEqual([1, 2]);
    expect(world.blockTypes[1]).toMatchObject({ color: 0xffffff, opacity: 1, alphaTest: 0, solid: true });
    expect(world.blockTypes[2].texture.bottom).toBe(top);
    expect(world.blockTypes[world.defineBlock(world.blockTypes[2])]).toEqual(world.blockTypes[2]);
  });

  test("refuses bad options, and the 65,536th kind", () => {
    const world = worldOf(65_535);
    expectRefusal(() => world.defineBlock(), "limit-exceeded", "65535");
    expect(world.setBlock(0, 0, 0, 65_535).getBlock(0, 0, 0)).toBe(65_535);
    expectRefusal(() => worldOf(0).defineBlock({ colour: 1 }), "unknown-option", "colour");
    expectRefusal(() => worldOf(0).defineBlock({ color: "grassy" }), "invalid-argument", "grassy");
    expectRefusal(() => worldOf(0).defineBlock({ opacity: 2 }), "out-of-range", "opacity");
    expectRefusal(() => worldOf(0).defineBlock({ texture: { top: "a.png" } }), "invalid-argument", "texture.top");
  });
});

describe("as a node", () => {
  test("its bounds hug its blocks and follow edits and its transform", () => {
    const world = worldOf(1).setBlock(-3, 40, 0, 1).setBlock(31, 2, -33, 1).setBlock(5, 5, 5, 1);
    expectClose(cornersOf(world.getBounds()), [-3, 2, -33, 32, 41, 6]);
    world.setBlock(5, 5, 5, 0).scale.set(2, 2, 2);
    expectClose(cornersOf(world.getBounds()), [-6, 4, -66, 64, 82, 2]);
  });

  test("a clone has blocks of its own", () => {
    const world = worldOf(2).fill([0, 0, 0], [4, 1, 1], 1);
    const copy = world.clone().setBlock(0, 0, 0, 0);
    world.setBlock(1, 0, 0, 0).defineBlock();
    expect([...world.getBlocks([0, 0, 0], [3, 1, 1])]).toEqual([1, 0, 1]);
    expect([...copy.getBlocks([0, 0, 0], [3, 1, 1])]).toEqual([0, 1, 1]);
    expect([copy.blockCount, copy.blockTypes.length]).toEqual([3, 3]);
  });

  test("a disposed world refuses edits", () => {
    const world = worldOf(1).setBlock(0, 0, 0, 1);
    world.dispose();
    expect(world.blockCount).toBe(0);
    expectRefusal(() => world.setBlock(0, 0, 0, 1), "disposed");
  });
});

test("overlaps counts solid blocks that reach into a box, and not those that touch it", () => {
  const world = worldOf(1).setBlock(-1, 0, 31, 1);
  world.setBlock(5, 0, 0, world.defineBlock({ solid: false }));
  expect(world.overlaps(new Box3([-0.01, 0.99, 31.99], [2, 2, 40]))).toBe(true);
  expect(world.overlaps(new Box3([0, 0, 0], [9, 9, 40]))).toBe(false);
  expect(world.overlaps(new Box3([-5, -5, 0], [5, 0, 40]))).toBe(false);
  expect(world.overlaps(new Box3([-Infinity, -Infinity, -Infinity], [Infinity, Infinity, Infinity]))).toBe(true);
  expect(world.overlaps(new Box3())).toBe(false);
});

test("the list of kinds cannot be changed from outside, and follows new kinds", () => {
  const world = new VoxelWorld();
  world.setBlock(0, 0, 0, world.defineBlock({ name: "stone" }));
  expect(() => world.blockTypes.shift()).toThrow(TypeError);
  expect(() => world.blockTypes.reverse()).toThrow(TypeError);
  const sand = world.defineBlock({ name: "sand" });
  expect(world.blockTypes[sand].name).toBe("sand");
  expect(VoxelWorld.load(world.save()).blockTypes[1].name).toBe("stone");
});
