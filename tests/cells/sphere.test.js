import { CellGrid, Vec3 } from "rastile";
import { expect, test } from "vitest";
import { expectClose } from "../support/expectations.js";
import { forAll } from "../support/property.js";
import { everyCell, openCells, randomMine, twoRooms } from "./mines.js";

const room = () => new CellGrid({ size: [10, 10, 10] }).carve([1, 1, 1], [9, 9, 9]);

/** The open cells that can be reached from one, side by side, as text. */
function reachableFrom(grid, start) {
  const reached = new Map([[`${start}`, start]]);
  for (const cell of reached.values()) {
    for (let side = 0; side < 6; side++) {
      const next = cell.map((at, axis) => (axis === side >> 1 ? at + (side & 1 ? -1 : 1) : at));
      if (grid.isOpen(next)) reached.set(`${next}`, next);
    }
  }
  return reached;
}

const AROUND = everyCell([3, 3, 3]);

/** From a point to the nearest closed cell among the 27 around it. */
function clearance(grid, point) {
  const [home, inCells] = [grid.cellAt(point), point.toArray().map((at) => at / grid.cellSize)];
  const gapTo = (cell) => Math.hypot(...inCells.map((at, axis) => Math.max(cell[axis] - at, 0, at - cell[axis] - 1)));
  const cells = AROUND.map((step) => step.map((at, axis) => home[axis] + at - 1));
  return grid.cellSize * Math.min(...cells.filter((cell) => !grid.map.isOpen(...cell)).map(gapTo));
}

test("a sphere is pushed out of a wall, an inner corner and an outer edge, and then rests", () => {
  const grid = room().fill([5, 0, 5], [10, 10, 10]);
  const third = Math.sqrt(1 / 3);
  const cases = [
    { from: [3, 1.1, 3], to: [3, 1.5, 3], normal: [0, 1, 0] },
    { from: [3, 1, 3], to: [3, 1.5, 3], normal: [0, 1, 0] },
    { from: [1.2, 1.2, 1.2], to: [1.5, 1.5, 1.5], normal: [third, third, third] },
    { from: [4.85, 3, 4.8], to: [4.7, 3, 4.6], normal: [-0.6, 0, -0.8] },
    { from: [3, 0.3, 3], to: [3, 1.5, 3], normal: [0, 1, 0] },
    { from: [3, -400, 3], to: [3, 1.5, 3], normal: [0, 1, 0] },
  ];
  for (const { from, to, normal } of cases) {
    const centre = new Vec3(...from);
    expectClose(grid.collideSphere(centre, 0.5), normal, 1e-5);
    expectClose(centre, to, 1e-5);
    expect(grid.collideSphere(centre, 0.5)).toBe(null);
  }
  const buried = new Vec3(1, 1, 1);
  expect(new CellGrid({ size: [3, 3, 3] }).collideSphere(buried, 0.5), "there is nowhere to go").toBe(null);
  expect(buried).toEqual(new Vec3(1, 1, 1));
});

test("it slides along a wall without catching on seams, and round a corner", () => {
  const centre = new Vec3(2, 1.4, 2);
  expectClose(room().moveSphere(centre, 0.4, [6, -3, 4]), [0, 1, 0], 1e-9);
  expectClose(centre, [8, 1.4, 6], 1e-9);

  const glancing = new Vec3(2, 3, 4.9);
  room().fill([4, 0, 5], [5, 10, 6]).moveSphere(glancing, 0.4, [6, 0, 0]);
  expect(glancing.x).toBeGreaterThan(7);
  expect(glancing.z).toBeLessThanOrEqual(4.6);

  const free = new Vec3(3, 3, 3);
  expect(room().moveSphere(free, 0.4, [0.1, 0.2, 0.3])).toBe(null);
  expect(free).toEqual(new Vec3(3.1, 3.2, 3.3));
});

test("a door stops it at any speed, until it is unsealed", () => {
  const grid = twoRooms();
  const centre = new Vec3(2.5, 2.5, 2.5);
  expectClose(grid.moveSphere(centre, 0.25, [1e12, 0, 0]), [-1, 0, 0]);
  expectClose(centre, [6.75, 2.5, 2.5], 1e-9);
  grid.unseal("gate");
  grid.moveSphere(centre, 0.25, [1e12, 0, 0]);
  expectClose(centre, [13.75, 2.5, 2.5], 1e-9);
});

test("a fast sphere of any size never leaves the open cells that it can reach, and one that fits touches no rock", () =>
  forAll(
    {},
    (_, random) => {
      const grid = randomMine(random, { size: [16, 10, 16], cellSize: random.pick([0.3, 1, 4]) });
      const start = random.pick(openCells(grid));
      const reachable = reachableFrom(grid, start);
      for (const share of [1e-6, 0.2, 0.49, 0.9]) {
        const [centre, radius] = [grid.centerOf(start), share * grid.cellSize];
        for (let move = 0; move < 25; move++) {
          const offset = random.vector(random.pick([0.5, 5, 1e4]) * grid.cellSize);
          if (random.chance(0.3)) offset[random.integer(0, 2)] = 0;
          grid.moveSphere(centre, radius, offset);
          expect(reachable.has(`${grid.cellAt(centre)}`), `${centre.toArray()}`).toBe(true);
          if (share < 0.5) expect(clearance(grid, centre)).toBeGreaterThan(radius - 1e-6 * grid.cellSize);
        }
      }
    },
    10,
  ));

test("an offset too vast to be squared still ends at the wall", () => {
  const centre = new Vec3(5, 5, 5);
  expectClose(room().moveSphere(centre, 0.5, [1e300, 0, 0]).toArray(), [-1, 0, 0]);
  expectClose(centre.toArray(), [8.5, 5, 5]);
});
