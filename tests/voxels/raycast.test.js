import { Vec3, VoxelWorld } from "rastile";
import { expect, test } from "vitest";
import { expectRefusal } from "../support/expectations.js";
import { Random, times } from "../support/random.js";

function worldWith(...blocks) {
  const world = new VoxelWorld();
  const stone = world.defineBlock();
  for (const block of blocks) world.setBlock(...block, stone);
  return world;
}

const brief = (hit) => hit && [[hit.x, hit.y, hit.z], hit.normal.toArray(), hit.distance];

/** Where a ray enters a block, from the three slabs of its box. */
function enter(block, origin, direction) {
  const slabs = block.map((low, axis) => [low, low + 1].map((plane) => (plane - origin[axis]) / direction[axis]));
  const nears = slabs.map((ends) => Math.min(...ends));
  const distance = Math.max(...nears, 0);
  if (distance >= Math.min(...slabs.map((ends) => Math.max(...ends)))) return [];
  return [[block, nears.map((near, axis) => (near === distance ? -Math.sign(direction[axis]) : 0)), distance]];
}

test.each([3, 40, 3000])("rays among blocks within %i of the origin match brute force", (reach) => {
  const random = new Random(reach);
  const blocks = times(120, () => times(3, () => random.integer(-reach, reach)));
  const world = worldWith(...blocks);
  let hits = 0;
  for (let ray = 0; ray < 400; ray++) {
    const origin = random.vector(1.5 * reach);
    const aim = new Vec3(...random.pick(blocks)).add(random.numbers(3, -0.3, 1.3)).subtract(origin);
    const limit = random.chance() ? Infinity : random.between(0, 3 * reach);
    const direction = aim.clone().normalize().toArray();
    const [nearest] = blocks.flatMap((block) => enter(block, origin, direction)).sort((a, b) => a[2] - b[2]);
    expect(brief(world.raycast(origin, aim, limit))).toEqual(nearest?.[2] <= limit ? nearest : null);
    if (nearest?.[2] <= limit) hits++;
  }
  expect(hits).toBeGreaterThan(100);
});

test("a ray from a boundary meets the block that it goes into", () => {
  const world = worldWith([-1, 0, 0], [31, 0, 0]);
  expect(brief(world.raycast([0, 0.5, 0.5], [-1, 0, 0]))).toEqual([[-1, 0, 0], [1, 0, 0], 0]);
  expect(brief(world.raycast([0, 0.5, 0.5], [5, 0, 0]))).toEqual([[31, 0, 0], [-1, 0, 0], 31]);
  expect(brief(world.raycast([31, 0, 0], [-1, -0, 0]))).toEqual([[-1, 0, 0], [1, 0, 0], 31]);
  expect(world.raycast([32, 0.5, 0.5], [1, 0, 0])).toBeNull();
});

test("a ray from inside a block hits it at once, on no face", () => {
  expect(brief(worldWith([-5, -5, -5]).raycast([-4.5, -4.5, -4.5], [0, -1, 0]))).toEqual([[-5, -5, -5], [0, 0, 0], 0]);
});

test("a ray through an edge or a corner does not slip between blocks", () => {
  const wall = worldWith([32, 31, 0], [31, 32, 0]);
  expect(wall.raycast([0.5, 0.5, 0.5], [1, 1, 0]).distance).toBeCloseTo(31.5 * Math.SQRT2, 9);
  expect(worldWith([-65, -65, -65]).raycast([0, 0, 0], [-1, -1, -1])).toMatchObject({ x: -65, y: -65, z: -65 });
});

test("a ray without end ends, however far apart the blocks are", () => {
  const world = worldWith([0, 0, 0], [1e12, 0, 0], [-1e12, 1e12, 5]);
  expect(world.raycast([0.5, 2, 0.5], [1, 0.001, 0])).toBeNull();
  expect(brief(world.raycast([2, 0.5, 0.5], [1, 0, 0]))).toEqual([[1e12, 0, 0], [-1, 0, 0], 1e12 - 2]);
  expect(world.raycast([1e300, 9, 0], [-1, 0, 0])).toBeNull();
  expect(worldWith().raycast([0, 0, 0], [1, 2, 3])).toBeNull();
});

test("rays pass through what is not solid, reach exactly maxDistance, and follow edits", () => {
  const world = worldWith([0, 0, 0]);
  world.setBlock(0, 2, 0, world.defineBlock({ solid: false }));
  expect(world.raycast([0.5, 5, 0.5], [0, -1, 0], 4).y).toBe(0);
  expect(world.raycast([0.5, 5, 0.5], [0, -1, 0], 3.99)).toBeNull();
  expect(world.setBlock(0, 1, 0, 1).raycast([0.5, 5, 0.5], [0, -1, 0]).y).toBe(1);
});

test("bad rays are refused", () => {
  expectRefusal(() => worldWith().raycast([0, 0, 0], [0, 0, 0]), "invalid-argument", "direction");
  expectRefusal(() => worldWith().raycast([Number.NaN, 0, 0], [1, 0, 0]), "invalid-argument", "origin");
  expectRefusal(() => worldWith().raycast([0, 0, 0], [1, 0, 0], -1), "out-of-range", "maxDistance");
});
