import { VoxelBody, VoxelWorld } from "rastile";
import { expect, test } from "vitest";
import { expectClose, expectRefusal } from "../support/expectations.js";
import { forAll } from "../support/property.js";
import { times } from "../support/random.js";
import { configured } from "../support/scenes.js";

const STONE = 1;
const WATER = 2;
const FRAME = 1 / 60;
const AXES = ["x", "y", "z"];

/** Each box is `[min, maxExclusive, id]`. */
function worldOf(...boxes) {
  const world = new VoxelWorld();
  world.defineBlock();
  world.defineBlock({ solid: false });
  for (const [min, max, id = STONE] of boxes) world.fill(min, max, id);
  return world;
}

const FLOOR = [
  [-20, -1, -20],
  [20, 0, 20],
];

/** Holds the level velocity, as a player does. */
function walk(body, world, [x, z], seconds, options) {
  times(Math.round(seconds / FRAME), () => {
    body.velocity.set(x, body.velocity.y, z);
    body.move(world, FRAME, options);
  });
  return body;
}

/** Blocks strewn about a point, and a body somewhere free among them. */
function randomRoom(random, options) {
  const center = random.pick([
    [0, 0, 0],
    [-1_000_001, 77, 31],
  ]);
  const world = worldOf();
  const blocks = times(70, () => center.map((middle) => middle + random.integer(-3, 2)));
  for (const block of blocks) world.setBlock(...block, STONE);
  const isInside = ({ min: { x: left, y: bottom, z: back }, max: { x: right, y: top, z: front } }) =>
    blocks.some(([x, y, z]) => left < x + 1 && right > x && bottom < y + 1 && top > y && back < z + 1 && front > z);
  const body = new VoxelBody({ width: random.between(0.2, 1.3), height: random.between(0.2, 2), ...options });
  do {
    body.position = center.map((middle) => middle + random.between(-4, 4));
    expect(body.overlaps(world)).toBe(isInside(body.box));
  } while (isInside(body.box));
  return { world, body, isInside };
}

test("a move along an axis ends where creeping up to the first block does", () =>
  forAll(
    {},
    (_, random) => {
      const { world, body, isInside } = randomRoom(random, { gravity: 0, terminalVelocity: Infinity });
      const [axis, offset, dt] = [random.pick(AXES), random.between(-5, 5), random.pick([1e-3, FRAME, 3])];
      const ghost = new VoxelBody({ position: body.position, width: body.width, height: body.height });
      for (let step = 0; step < 200 && !isInside(ghost.box); step++) ghost.position[axis] += offset / 200;
      body.velocity[axis] = offset / dt;
      body.move(world, dt);
      expectClose(body.position, ghost.position, 0.0251);
      expect(body.velocity[axis]).toBe(isInside(ghost.box) ? 0 : offset / dt);
    },
    150,
  ));

test("a body thrown about never ends in a block, and is on the ground just when a block is under it", () =>
  forAll({}, (_, random) => {
    const { world, body, isInside } = randomRoom(random);
    times(40, () => {
      if (random.chance(0.3)) body.velocity = random.vector(8);
      body.move(world, random.pick([0, 1e-4, FRAME, 0.1]), { preventFalling: random.chance() });
      const { box } = body;
      expect([isInside(box), body.overlaps(world), world.overlaps(box)]).toEqual([false, false, false]);
      box.min.y -= 1e-8;
      expect(body.onGround).toBe(body.velocity.y <= 0 && isInside(box));
    });
  }));

test("it has a player's size, lands exactly, and falls through what is not solid", () => {
  const world = worldOf(FLOOR, [[-2, 0, -2], [2, 3, 2], WATER]);
  const body = new VoxelBody({ position: [0.5, 5, 0.5] });
  expect([body.width, body.height, body.gravity, body.terminalVelocity, body.onGround]).toEqual([
    0.6,
    1.8,
    32,
    78,
    false,
  ]);
  walk(body, world, [0, 0], 1);
  expect([...body.position, ...body.velocity, body.onGround]).toEqual([0.5, 0, 0.5, 0, 0, 0, true]);
  expectClose([...body.box.min, ...body.box.max], [0.2, 0, 0.2, 0.8, 1.8, 0.8]);
});

test.each([1, 7, 240])("a jump and a long fall are the same in %i moves", (moves) => {
  const world = worldOf(FLOOR);
  const jumper = configured(new VoxelBody(), { velocity: [2, 8, 0] });
  const faller = new VoxelBody({ position: [50, 0, 0] });
  times(moves, () => [jumper.move(world, 0.25 / moves), faller.move(world, 10 / moves)]);
  expectClose([...jumper.position, jumper.velocity.y], [0.5, 1, 0, 0], 1e-9);
  expectClose([faller.position.y, faller.velocity.y], [78 ** 2 / 64 - 780, -78], 1e-9);
  expect([jumper.onGround, jumper.move(world, 0.3).onGround]).toEqual([false, true]);
});

test("a ceiling ends a jump, even in the middle of one long move", () => {
  const body = configured(new VoxelBody(), { velocity: [0, 20, 0] });
  body.move(
    worldOf(FLOOR, [
      [-1, 2, -1],
      [1, 3, 1],
    ]),
    0.3,
  );
  expect([body.position.y, body.onGround]).toEqual([0, true]);
});

test.each([1, -1])("flush with a wall toward %i, it slides, jumps and leaves", (sign) => {
  for (const wall of [1, 3, 5, 7, 17]) {
    const low = sign > 0 ? wall : -wall - 1;
    const world = worldOf(FLOOR, [
      [low, 0, -20],
      [low + 1, 9, 20],
    ]);
    const body = walk(new VoxelBody({ position: [sign * (wall - 0.3), 0, 0] }), world, [4 * sign, 3], 2);
    expectClose([...body.position, ...body.velocity], [sign * (wall - 0.3), 0, 6, 0, 0, 3], 1e-9);
    body.velocity.y = 8;
    expect(walk(body, world, [4 * sign, 0], 0.25).position.y).toBeCloseTo(1, 9);
    expect(walk(body, world, [-sign, 0], 1).position.x).toBeCloseTo(sign * (wall - 1.3), 9);
  }
});

test("a body as wide and as high as a tunnel goes through it", () => {
  const world = worldOf(
    [
      [-1, -1, 0],
      [2, 3, 9],
    ],
    [[0, 0, 0], [1, 2, 9], 0],
  );
  const body = new VoxelBody({ position: [0.5, 0, 0.5], width: 1, height: 2 });
  expectClose(walk(body, world, [1, 4], 2).position, [0.5, 0, 8.5], 1e-9);
});

test.each([0.1, 5, 3600])("a step of %d seconds at top speed does not tunnel", (dt) => {
  const world = worldOf(FLOOR, [
    [5, 0, -20],
    [6, 9, 20],
  ]);
  const body = configured(new VoxelBody({ position: [0, 6, 0] }), { velocity: [200, -78, 0] }).move(world, dt);
  expectClose([...body.position, ...body.velocity], [4.7, 0, 0, 0, 0, 0]);
  expect(body.onGround).toBe(true);
});

test("preventFalling holds it on any platform, at any speed, and lets it reach the edge", () =>
  forAll(
    {},
    (_, random) => {
      // A ring of floor lies beyond a gap of one block.
      const world = worldOf(
        FLOOR,
        [[-3, -1, -3], [3, 0, 3], 0],
        [
          [-2, -1, -2],
          [2, 0, 2],
        ],
      );
      const body = new VoxelBody();
      times(5, () => {
        const heading = times(2, () => random.pick([-1, 1]));
        body.velocity.set(heading[0] * random.between(5, 90), 0, heading[1] * random.between(5, 90));
        body.move(world, 1, { preventFalling: true });
        expect(body.onGround).toBe(true);
        expectClose(body.position, [2.29 * heading[0], 0, 2.29 * heading[1]], 0.01);
      });
    },
    20,
  ));

test("preventFalling lets a wide body over a narrow gap, and does not hold a jump", () => {
  const world = worldOf(FLOOR, [[2, -1, -20], [3, 0, 20], 0]);
  const sneaking = { preventFalling: true };
  expectClose(walk(new VoxelBody({ width: 1.2 }), world, [5, 0], 1, sneaking).position, [5, 0, 0], 1e-9);
  expect(walk(new VoxelBody(), world, [2, 0], 2).position.y).toBeLessThan(-1);
  const body = walk(new VoxelBody(), world, [5, 0], 1, sneaking);
  body.velocity.y = 8;
  expect(walk(body, world, [5, 0], 1, sneaking).position.x).toBeGreaterThan(7);
});

test("it can walk out of a block that was put in it, and falls when the floor goes", () => {
  const world = worldOf(FLOOR, [
    [0, 0, 0],
    [1, 1, 1],
  ]);
  const body = new VoxelBody({ position: [0.5, 0, 0.5] });
  expect([body.overlaps(world), walk(body, world, [2, 0], 1).overlaps(world)]).toEqual([true, false]);
  expect(body.move(world.fill(...FLOOR, 0), FRAME).onGround).toBe(false);
});

test("bad arguments are refused by name, and leave it as it was", () => {
  const [world, body] = [worldOf(), new VoxelBody({ position: [1, 2, 3] })];
  expectRefusal(() => new VoxelBody({ width: 0 }), "out-of-range", "width");
  expectRefusal(() => new VoxelBody({ mass: 1 }), "unknown-option", "mass");
  expectRefusal(() => body.move(FRAME), "invalid-argument", "VoxelWorld");
  expectRefusal(() => body.move(world, -1), "out-of-range", "dt");
  expectRefusal(() => body.move(world, 1e12), "out-of-range", "speed times dt");
  expectRefusal(() => new VoxelBody({ position: [1e300, 0, 0] }).move(world, 1), "out-of-range", "position");
  body.velocity.x = Number.NaN;
  expectRefusal(() => body.move(world, FRAME), "invalid-argument", "velocity", "NaN");
  expect([...body.position]).toEqual([1, 2, 3]);
});
