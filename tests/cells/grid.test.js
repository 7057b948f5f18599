import { CellGrid, Group, Material, raycast, Scene, Vec3 } from "rastile";
import { expect, test } from "vitest";
import { expectClose, expectRefusal } from "../support/expectations.js";
import { forAll } from "../support/property.js";
import { Random, times } from "../support/random.js";
import { everyCell, openCells, randomMine, twoRooms } from "./mines.js";

test("a grid is solid at first, and boxes end before their maximum", () => {
  const grid = new CellGrid({ size: [4, 3, 2] });
  expect(openCells(grid)).toEqual([]);
  expect(grid.getBounds().isEmpty).toBe(true);
  const material = new Material();
  grid.carve([1, 1, 0], [4, 2, 1], { material, tint: "gold" }).fill([2, 0, 0], [3, 3, 2]);
  expect(openCells(grid).join(" ")).toBe("1,1,0 3,1,0");
  expect(grid.getCell([1, 1, 0])).toEqual({ state: "open", material, tint: "gold", blocker: null });
  expect(grid.getCell([2, 1, 0]).state).toBe("solid");
  expect(grid.isOpen([4, 1, 0])).toBe(false);
});

test("each change raises the version, and a call that changes nothing does not", () => {
  const grid = new CellGrid({ size: [8, 8, 8] });
  const calls = [
    [() => grid.carve([2, 2, 2], [6, 6, 6]), 1],
    [() => grid.carve([2, 2, 2], [6, 6, 6]), 0],
    [() => grid.carve([2, 2, 2], [3, 3, 3], { tint: "red" }), 1],
    [() => grid.carve([1, 1, 1], [1, 8, 8]), 0],
    [() => grid.seal([3, 3, 3], [4, 5, 5], { tag: "door" }), 1],
    [() => grid.unseal("door"), 1],
    [() => grid.unseal("door"), 0],
    [() => grid.solidify([4, 4, 4]), 1],
    [() => grid.solidify([4, 4, 4]), 0],
    [() => grid.roughen([0, 0, 0], [8, 8, 8]), 1],
  ];
  for (const [call, rise] of calls) {
    const before = grid.version;
    call();
    expect(grid.version - before, String(call)).toBe(rise);
  }
});

test("ranges outside the grid and other bad input throw, and change nothing", () => {
  const grid = twoRooms();
  const before = grid.toBytes();
  for (const method of ["carve", "fill", "roughen", "seal"]) {
    expectRefusal(() => grid[method]([-1, 0, 0], [2, 2, 2]), "out-of-range", "min.x", "-1");
    expectRefusal(() => grid[method]([0, 0, 0], [2, 6, 2]), "out-of-range", "maxExclusive.y", "to 5");
    expectRefusal(() => grid[method]([3, 3, 3], [4, 4, 2]), "out-of-range", "maxExclusive.z");
    expectRefusal(() => grid[method]([0.5, 0, 0], [2, 2, 2]), "invalid-argument", "integer");
    expectRefusal(() => grid[method]([1, 1, 1], [2, 2, 2], { colour: 1 }), "unknown-option", "colour");
  }
  for (const method of ["solidify", "getCell", "centerOf"]) {
    expectRefusal(() => grid[method]([16, 0, 0]), "out-of-range", "cell.x");
  }
  expectRefusal(() => grid.carve([0, 0, 0], [1, 1, 1], { tint: "rock" }), "invalid-argument", "tint");
  expectRefusal(() => grid.carve([0, 0, 0], [1, 1, 1], { material: "rock" }), "invalid-argument", "a Material");
  expectRefusal(() => grid.seal([0, 0, 0], [1, 1, 1]), "invalid-argument", "is open");
  expectRefusal(() => grid.unseal(null), "invalid-argument", "tag");
  expectRefusal(() => grid.cellAt([Number.NaN, 0, 0]), "invalid-argument", "finite");
  expectRefusal(() => grid.raycast([2, 2, 2], [0, 0, 0]), "invalid-argument", "direction");
  expectRefusal(() => grid.collideSphere([2, 2, 2], 1), "invalid-argument", "Vec3");
  expectRefusal(() => grid.collideSphere(new Vec3(2, 2, 2), -1), "out-of-range", "radius");
  expect(grid.toBytes()).toEqual(before);

  expectRefusal(() => new CellGrid({ size: [4, 0, 4] }), "out-of-range", "size.y");
  expectRefusal(() => new CellGrid({ size: [4096, 4096, 4096] }), "out-of-range", "cells in all");
  expectRefusal(() => new CellGrid({ size: [4, 4, 4], cellSize: 0 }), "out-of-range", "cellSize");
  grid.dispose();
  expectRefusal(() => grid.carve([0, 0, 0], [1, 1, 1]), "disposed");
});

test("blockers are found by tag and by place, and open as they were", () => {
  const grid = twoRooms({ cellSize: 2 });
  grid.carve([9, 2, 2], [10, 3, 3], { tint: "green" });
  const [gate, hatch] = [grid.findBlocker("gate"), grid.seal([9, 2, 2], [10, 3, 3], { tag: "hatch" })];
  expect(grid.blockers).toEqual([gate, hatch]);
  expect(grid.cellsOf(gate)).toEqual([[7, 2, 2]]);
  expect(grid.findBlocker("none")).toBe(null);
  expect(grid.blockerNear([10, 5, 5])).toBe(gate);
  expect(grid.blockerNear([10, 5, 5], 3.9)).toBe(null);
  expect(grid.blockerNear([17.5, 5, 5], 1)).toBe(hatch);
  expect(grid.getCell([9, 2, 2])).toMatchObject({ state: "sealed", blocker: hatch });

  expect(grid.unseal(hatch)).toBe(true);
  expect(grid.getCell([9, 2, 2])).toMatchObject({ state: "open", tint: "green", blocker: null });
  grid.solidify([7, 2, 2]);
  expect(grid.blockers).toEqual([]);
  expect(grid.unseal(gate), "a buried door does not open").toBe(false);
});

test("points, rays and bounds are in the world, wherever the grid is put", () => {
  const grid = twoRooms({ cellSize: 2 }).carve([1, 1, 1], [2, 2, 2], { tint: "orange" });
  const holder = new Group().add(grid);
  Object.assign(holder, { position: [100, 0, 0], rotation: [0, Math.PI / 2, 0], scale: [3, 3, 3] });
  expectClose(grid.centerOf([1, 1, 1]), [109, 9, -9]);
  expect(grid.cellAt([109, 9, -9])).toEqual([1, 1, 1]);
  expect(grid.cellAt([0, 0, 0])).toBe(null);
  expect([grid.tintAt([109, 9, -9]), grid.tintAt([0, 0, 0])]).toEqual(["orange", 0xffffff]);
  expectClose([...grid.getBounds().min, ...grid.getBounds().max], [106, 6, -84, 130, 24, -6]);

  const hit = grid.raycast(grid.centerOf([2, 2, 2]), [0, 0, -5]);
  expect(hit).toMatchObject({ cell: [6, 2, 2], behind: [7, 2, 2], blocker: { tag: "gate" } });
  expectClose([hit.distance, ...hit.point, ...hit.normal], [27, 115, 15, -42, 0, 0, 1]);
  expect(grid.raycast(grid.centerOf([2, 2, 2]), [0, 0, -5], 26)).toBe(null);
  const found = raycast(new Scene().add(holder), grid.centerOf([2, 2, 2]), [0, 0, -5]);
  expect(found.object).toBe(grid);
  expectClose([found.distance, ...found.normal], [27, 0, 0, 1]);

  const centre = new Vec3(109, 7, -12);
  expectClose(grid.collideSphere(centre, 2), [0, 1, 0]);
  expectClose(centre, [109, 8, -12]);
});

test("rays from rock, from outside, along borders and with zero components find the wall that the eye would", () => {
  const grid = twoRooms();
  expect(grid.raycast([-50, 1.5, 1.5], [1, 0, 0])).toMatchObject({ distance: 55, cell: [4, 1, 1] });
  expect(grid.raycast([0.5, 1.5, 1.5], [1, 0, 0]).distance).toBe(4.5);
  expect(grid.raycast([3, 2, 2], [-1, 0, 0])).toMatchObject({ distance: 2, normal: new Vec3(1, 0, 0) });
  expect(grid.raycast([2, 1, 2], [0, -1, 0]).distance).toBe(0);
  expect(grid.raycast([2, 2, 2], [-1, -1, -1]).distance).toBeCloseTo(Math.sqrt(3), 12);
  expect(grid.raycast([-50, 1.5, 1.5], [-1, 0, 0])).toBe(null);
  expect(grid.raycast([0.5, 0.5, 0.5], [1, 0, 0])).toBe(null);
  expect(new CellGrid({ size: [1, 1, 1] }).carve([0, 0, 0], [1, 1, 1]).raycast([0.5, 0.5, 0.5], Vec3.Y).behind).toBe(
    null,
  );
});

test("rays and lines of sight agree with testing every closed cell as a box", () =>
  forAll(
    {},
    (_, random) => {
      const grid = randomMine(random, { size: [14, 8, 14], cellSize: 1 });
      const [open, closed] = [openCells(grid), everyCell([16, 10, 16]).map((cell) => cell.map((at) => at - 1))];
      const rock = closed.filter((cell) => !grid.isOpen(cell));
      for (let ray = 0; ray < 20; ray++) {
        const [a, b] = times(2, () => new Vec3(...random.numbers(3, 0, 1)).add(random.pick(open)));
        const [from, heading] = [a.toArray(), b.clone().subtract(a).normalize().toArray()];
        const entries = rock.map((cell) => {
          const spans = cell.map((low, axis) => [low, low + 1].map((side) => (side - from[axis]) / heading[axis]));
          const entry = Math.max(...spans.map((span) => Math.min(...span)));
          return entry > 0 && entry < Math.min(...spans.map((span) => Math.max(...span))) ? entry : Infinity;
        });
        const nearest = Math.min(...entries);
        expect(grid.raycast(a, heading).distance).toBeCloseTo(nearest, 9);
        expect([grid.lineOfSight(a, b), grid.lineOfSight(b, a)]).toEqual(times(2, () => nearest > a.distance(b)));
      }
    },
    4,
  ));

test("a door, rock and a gap that is only an edge all cut the line of sight", () => {
  const grid = twoRooms();
  const ends = [grid.centerOf([2, 2, 2]), grid.centerOf([12, 2, 2])];
  expect(grid.lineOfSight(...ends)).toBe(false);
  grid.unseal("gate");
  expect(grid.lineOfSight(...ends)).toBe(true);
  expect(grid.lineOfSight(ends[0], ends[0])).toBe(true);
  expect(grid.lineOfSight([0.2, 0.2, 0.2], [0.4, 0.4, 0.4])).toBe(false);
  grid.carve([5, 1, 5], [6, 2, 6]);
  expect(grid.lineOfSight([4.5, 1.5, 4.5], [5.5, 1.5, 5.5])).toBe(false);
});

test("roughening follows its seed, stays within its box and depth, and spares the frame of a door", () => {
  const roughened = (seed) => {
    const grid = new CellGrid({ size: [20, 14, 14] }).carve([5, 5, 5], [19, 9, 9], { tint: "teal" });
    grid.seal([12, 5, 5], [13, 9, 9]);
    return grid.roughen([0, 0, 0], [16, 14, 14], { seed, depth: 3 });
  };
  expect(roughened(5).toBytes()).toEqual(roughened(5).toBytes());
  expect(roughened(5).toBytes()).not.toEqual(roughened(6).toBytes());
  for (let seed = 0; seed < 5; seed++) {
    const grid = roughened(seed);
    const added = openCells(grid)
      .map(([x, y, z]) => ({ x, cell: [x, y, z], depths: [5 - x, Math.abs(y - 6.5) - 1.5, Math.abs(z - 6.5) - 1.5] }))
      .filter(({ depths }) => Math.max(...depths) > 0);
    expect(added.length).toBeGreaterThan(40);
    for (const { x, cell, depths } of added) {
      expect(x).toBeLessThan(16);
      expect(depths.reduce((sum, depth) => sum + Math.max(depth, 0), 0)).toBeLessThanOrEqual(3);
      expect(Math.abs(x - 12) > 1 || Math.max(...depths) > 1, `${cell} touches the door`).toBe(true);
      expect(grid.getCell(cell).tint).toBe("teal");
    }
  }
});

test("tints that come and go never fill the grid's table of styles", () => {
  const grid = twoRooms().carve([1, 1, 1], [2, 2, 2], { tint: "gold" });
  for (let tint = 0; tint < 66_000; tint++) grid.map.numberOf({ material: grid.material, tint });
  grid.carve([2, 2, 2], [3, 3, 3], { tint: "red" });
  expect([grid.tintAt([1.5, 1.5, 1.5]), grid.tintAt([2.5, 2.5, 2.5])]).toEqual(["gold", "red"]);
});

test("a clone has the same cells, and its own from then on", () => {
  const grid = randomMine(new Random(2));
  const [copy, bytes] = [grid.clone(), grid.toBytes()];
  expect(copy.toBytes()).toEqual(bytes);
  copy.fill([0, 0, 0], copy.size);
  expect(grid.toBytes()).toEqual(bytes);
});
