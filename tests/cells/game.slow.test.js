// The mine demo's rules, played without a page.
import { CellGrid, PerspectiveCamera } from "rastile";
import { expect, test, vi } from "vitest";
import { Editor } from "../../examples/mine/editor.ts";
import { Game } from "../../examples/mine/game.ts";
import { digMine, REACTOR, SHIP_RADIUS } from "../../examples/mine/level.ts";
import { mineMaterials } from "../../examples/mine/materials.ts";
import { Random } from "../support/random.js";

const STEP = 0.1;
const SPEED = 20;
const materials = mineMaterials();
const MINE = digMine(materials);

// biome-ignore format: a route
const TO_THE_CAVERN = [[23, 7, 45], [23, 7, 26]];
// biome-ignore format: a route
const TO_THE_REACTOR = [[23, 7, 16], [19, 7, 15], [19, 7, 4]];
// biome-ignore format: a route
const HOME = [[19, 7, 15], [23, 7, 19], [31, 7, 20], [42, 7, 20], [42, 7, 41], [28, 7, 41], [27, 7, 42], [23, 7, 42], [23, 7, 59]];

/** A pilot who cannot be hurt, and who fires at whatever is in the way. */
function startGame(grid = MINE.clone()) {
  const random = new Random(1);
  vi.spyOn(Math, "random").mockImplementation(() => random.next());
  const ship = new PerspectiveCamera();
  const game = new Game(grid, ship, materials.rubble, { say() {}, shake() {}, hurt: () => (game.shield = 100) });
  const wait = (seconds, isFiring = false) => {
    for (let step = 0; step < seconds / STEP; step++) game.update(STEP, isFiring);
  };
  const flyTo = (cell) => {
    const goal = grid.centerOf(cell);
    for (let step = 0; step < 200 && ship.position.distance(goal) > SPEED * STEP; step++) {
      ship.lookAt(goal);
      const contact = grid.moveSphere(ship.position, SHIP_RADIUS, ship.forward.scale(SPEED * STEP));
      game.update(STEP, contact !== null);
    }
    expect(ship.position.distance(goal), `on the way to ${cell}`).toBeLessThanOrEqual(SPEED * STEP);
  };
  const fly = (route) => route.forEach(flyTo);
  const destroyReactor = () => {
    fly([...TO_THE_CAVERN, ...TO_THE_REACTOR]);
    ship.lookAt(grid.centerOf(REACTOR));
    wait(8, true);
    expect(game.phase).toBe("escape");
  };
  return { game, ship, wait, fly, destroyReactor };
}

test("the mine can be won, by way of both doors and the east tunnel", () => {
  const { game, fly, destroyReactor } = startGame();
  destroyReactor();
  expect(game.grid.blockers).toEqual([]);
  fly(HOME);
  expect(game.objective).toBe("Mine cleared");
});

test("the ship is lost if it is not back in time", () => {
  const { game, wait, destroyReactor } = startGame();
  destroyReactor();
  wait(80);
  expect(game.shield).toBe(100);
  wait(10);
  expect(game.shield).toBe(0);
});

test("a map that was saved after the cave-in can still be won", () => {
  const first = startGame();
  first.fly(TO_THE_CAVERN);
  first.wait(3);
  const grid = CellGrid.fromBytes(first.game.grid.toBytes(), { materials: Object.values(materials) });
  expect(grid.lineOfSight(grid.centerOf([23, 7, 40]), grid.centerOf([23, 7, 26]))).toBe(false);
  const { game, fly, destroyReactor } = startGame(grid);
  destroyReactor();
  fly(HOME);
  expect(game.phase).toBe("won");
});

test.each([[[20, 7, 56]], [[26, 9, 54]], [[20, 6, 61]]])("waiting in the hangar at %j is a win", (cell) => {
  const { game, ship, wait, destroyReactor } = startGame();
  destroyReactor();
  ship.position.copy(game.grid.centerOf([23, 7, 53]));
  wait(1);
  expect(game.phase).toBe("escape");
  ship.position.copy(game.grid.centerOf(cell));
  wait(95);
  expect([game.phase, game.shield > 0, game.isUnderWay]).toEqual(["won", true, false]);
});

test("each row of a doorway blocks until the door that is drawn has risen above it", () => {
  const { game, ship } = startGame();
  const { grid } = game;
  game.update(0, true);
  while (grid.findBlocker("hangar door")) game.update(0.01, false);
  const slabs = [];
  game.scene.traverse((node) => node.material === materials.door && slabs.push(node.parent));
  const openRows = () => [6, 7, 8].filter((y) => grid.isOpen([23, y, 50])).length;
  const seen = new Set([openRows()]);
  expect(grid.visibleCells(ship, 1).has([23, 7, 45]), "what lies behind is drawn").toBe(true);
  for (game.update(0.01, false); openRows() < 3; game.update(0.01, false)) {
    expect(openRows()).toBe(Math.floor(slabs[0].position.y / grid.cellSize));
    seen.add(openRows());
  }
  expect([[...seen], slabs[0].parent]).toEqual([[0, 1, 2], null]);
});

test("the editor changes the map and the game alike, but never blocks the way to the reactor", () => {
  const [map, said] = [MINE.clone(), []];
  const [grid, camera] = [map.clone(), new PerspectiveCamera()];
  const editor = new Editor({ map, grid, camera, rubble: materials.rubble, say: (text) => said.push(text) });
  /** Puts a wall behind the cell, and aims at it from the cell in front. */
  const fill = ([x, y, z]) => {
    grid.solidify([x, y, z - 1]).carve([x, y, z + 1], [x + 1, y + 1, z + 2]);
    camera.position = grid.centerOf([x, y, z + 1]);
    editor.fill(materials.brick);
    expect(grid.isOpen([x, y, z])).toBe(map.isOpen([x, y, z]));
    return !map.isOpen([x, y, z]);
  };
  expect(fill(REACTOR)).toBe(false);
  const corridor = [22, 23, 24].flatMap((x) => [6, 7, 8].map((y) => [x, y, 52]));
  expect(corridor.map(fill)).toEqual([...Array(8).fill(true), false]);
  expect(said).toEqual(Array(2).fill(expect.stringContaining("reactor")));
});

test.each([
  ["its cell is filled", (map) => map.solidify(REACTOR)],
  [
    "it is walled in",
    (map) =>
      map.fill([23, 5, 1], [28, 10, 6]).carve(
        REACTOR,
        REACTOR.map((at) => at + 1),
      ),
  ],
])("on a map where %s, the reactor stands where it can be shot", (_, spoil) => {
  const { game, ship, wait, fly } = startGame(spoil(MINE.clone()));
  const reactor = [...game.enemies].find(({ kind }) => kind.speed === 0);
  fly([...TO_THE_CAVERN, ...TO_THE_REACTOR]);
  ship.position.copy(game.grid.centerOf([19, 7, 6]));
  ship.lookAt(reactor.position);
  wait(10, true);
  fly(HOME);
  expect(game.phase).toBe("won");
});
