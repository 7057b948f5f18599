import { Automap, CellGrid, Group, PerspectiveCamera, Pose } from "rastile";
import { expect, test } from "vitest";
import { expectClose, expectRefusal } from "../support/expectations.js";
import { countColors } from "../support/pictures.js";
import { times } from "../support/random.js";
import { rendererForTest } from "../support/renderers.js";
import { twoRooms } from "./mines.js";

function cameraAt(position, forward = [1, 0, 0]) {
  const camera = new PerspectiveCamera({ fov: 100 });
  new Pose({ position, forward }).applyTo(camera);
  return camera;
}

function lookAround(map, position) {
  for (let side = 0; side < 6; side++)
    map.explore(
      cameraAt(
        position,
        times(3, (axis) => (axis === side >> 1 ? (-1) ** side : 0)),
      ),
    );
  return map;
}

/** Each line as its two ends, in cells, and its colour. */
function edgesOf(map) {
  const { positions, colors } = map.update().lines.geometry;
  return times(positions.length / 6, (line) => ({
    ends: [0, 3].map((at) => [...positions.subarray(6 * line + at, 6 * line + at + 3)]),
    color: [...colors.subarray(6 * line, 6 * line + 3)].join(),
  }));
}

test("a plain room is drawn as its twelve edges, and a cave-in adds those of the rock", () => {
  const grid = new CellGrid({ size: [7, 5, 6] }).carve([1, 1, 1], [6, 4, 5]);
  const map = new Automap(grid);
  expect(edgesOf(map)).toEqual([]);
  lookAround(map, [2.5, 2.5, 2.5]);
  expect(map.seenCount).toBe(60);
  expect(edgesOf(map)).toHaveLength(4 * (5 + 3 + 4));
  expect(new Set(edgesOf(map).map(({ ends }) => `${ends.sort()}`)).size).toBe(48);
  grid.solidify([4, 1, 3]);
  expect(edgesOf(map)).toHaveLength(48 + 12);
  expect(edgesOf(map.clear())).toEqual([]);
});

test("it remembers only what was in sight and in range, and nothing from inside rock", () => {
  const grid = twoRooms();
  const map = new Automap(grid, { range: 2 }).explore(cameraAt([0.5, 0.5, 0.5]));
  expect(map.seenCount).toBe(0);
  const seen = () => times(14, (x) => x).filter((x) => map.hasSeen([x, 2, 2]));
  map.explore(cameraAt([2.5, 2.5, 2.5]));
  expect(seen()).toEqual([2, 3, 4]);
  map.range = Infinity;
  map.explore(cameraAt([2.5, 2.5, 2.5]));
  expect(seen()).toEqual([2, 3, 4, 5, 6]);
  expectRefusal(() => new Automap(grid, { color: "red" }), "invalid-argument", "a function");
});

test("a door is outlined in the colour that the callback gives, until it opens", () => {
  const grid = twoRooms();
  const map = new Automap(grid, { color: ({ blocker }) => (blocker?.tag === "gate" ? "red" : "blue") });
  const doorEdges = () => edgesOf(map).filter(({ color }) => color === "1,0,0");
  lookAround(map, [2.5, 2.5, 2.5]);
  expect(doorEdges().map(({ ends }) => [ends[0][0], ends[1][0]])).toEqual(times(4, () => [7, 7]));
  const countBefore = edgesOf(map).length;
  grid.unseal("gate");
  expect(doorEdges()).toEqual([]);
  expect(edgesOf(map), "the tunnel now goes on flat").toHaveLength(countBefore - 4);
});

test("its lines lie where the grid does and fade with depth, and its markers do not", async () => {
  const renderer = await rendererForTest({ workers: 0 });
  const grid = Object.assign(twoRooms({ cellSize: 3 }), { position: [50, 0, 0] });
  const map = lookAround(new Automap(grid, { color: () => "blue", fade: Infinity }), [57, 7, 7]);
  map.addMarker([57, 7, 7], "red");
  const colors = async () => {
    map.focus(cameraAt([57, 7, 7]), 30);
    return Object.keys(countColors(await renderer.capture(map.scene, map.camera)));
  };
  const blues = async () => (await colors()).filter((color) => /^0,0,[1-9]/.test(color));
  expect(await blues()).toEqual(["0,0,255,255"]);
  expect(map.lines.getBounds().min.toArray()).toEqual([53, 3, 3]);
  map.fade = 15;
  expect((await blues()).length).toBeGreaterThan(20);
  expect(await colors()).toContain("255,0,0,255");
});

test("the outline lies on the walls of a grid that is turned, stretched and mirrored", () => {
  const grid = new CellGrid({ size: [7, 5, 6], cellSize: 2 }).carve([1, 1, 1], [6, 4, 5]);
  Object.assign(grid, { position: [3, 4, 5], scale: [1, 2, 0.5] }).rotate([1, 2, 3], 1);
  new Group().add(grid).scale.set(1, -1, 1);
  const map = lookAround(new Automap(grid, { range: Infinity }), grid.centerOf([3, 2, 2])).update();
  const [lines, walls] = [map.lines, grid].map((node) => node.getBounds());
  for (const corner of ["min", "max"]) expectClose(lines[corner].toArray(), walls[corner].toArray());
  expect(() => map.hasSeen([3.5, 2, 2])).toThrow("cell.x must be an integer");
  expect(() => map.focus(null)).toThrow("The viewer must be a camera");
});
