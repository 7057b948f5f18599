// The mine demo's rules, played without a page.
import { CellGrid, PerspectiveCamera } from "rastile";
import { expect, test, vi } from "vitest";
import { Game, SHIP_RADIUS } from "../../examples/mine/game.ts";
import { digMine, REACTOR } from "../../examples/mine/level.ts";
import { mineMaterials } from "../../examples/mine/materials.ts";
import { Random } from "../support/random.js";

const STEP = 0.1;
const SPEED = 20;
const materials = mineMaterials();

// biome-ignore format: a route
const TO_THE_CAVERN = [[23, 7, 45], [23, 7, 26]];
// biome-ignore format: a route
const TO_THE_REACTOR = [[23, 7, 16], [19, 7, 15], [19, 7, 4]];
// biome-ignore format: a route
const HOME = [[19, 7, 15], [23, 7, 19], [31, 7, 20], [42, 7, 20], [42, 7, 41], [28, 7, 41], [27, 7, 42], [23, 7, 42], [23, 7, 59]];

/** A pilot who cannot be hurt, and who fires at whatever is in the way. */
function startGame(grid = digMine(materials)) {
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
    expect(game.stage).toBe("escape");
  };
  return { game, wait, fly, destroyReactor };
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
  expect(game.stage).toBe("won");
});
