// Seeded grids for the tests.
import { CellGrid, Material, PerspectiveCamera, Pose, Texture } from "rastile";
import { times } from "../support/random.js";

export function texturedMaterial(random, options = {}) {
  const data = times(4 * 4 * 4, (at) => (at % 4 === 3 ? 255 : random.integer(60, 255)));
  return new Material({ map: new Texture({ width: 4, height: 4, data }), ...options });
}

export function randomBox(random, size, longest) {
  const min = size.map((count) => random.integer(0, count - 1));
  return [min, min.map((start, axis) => Math.min(start + random.integer(1, longest[axis]), size[axis]))];
}

export function everyCell([columns, rows, layers]) {
  return times(columns * rows * layers, (at) => {
    return [at % columns, Math.floor(at / columns) % rows, Math.floor(at / (columns * rows))];
  });
}

export const openCells = (grid) => everyCell(grid.size).filter((cell) => grid.map.isOpen(...cell));

export const justCell = (cell) => [cell, cell.map((at) => at + 1)];

/** One edit of any kind. */
export function editAtRandom(grid, random, materials) {
  const style = { material: random.pick(materials), tint: random.color() | 0x808080 };
  const box = randomBox(random, grid.size, [5, 4, 5]);
  const cell = random.pick(openCells(grid));
  const edits = [
    () => grid.carve(...box, style),
    () => grid.carve(...randomBox(random, grid.size, random.shuffled([16, 1, 2])), style),
    () => grid.fill(...randomBox(random, grid.size, [2, 3, 2]), random.chance() ? style : {}),
    () => grid.solidify(cell),
    () => grid.roughen(...box, { seed: random.integer(0, 99) }),
    () =>
      grid.seal(
        cell,
        cell.map((at, axis) => Math.min(at + 2, grid.size[axis])),
        { tag: random.pick("abc"), material: style.material },
      ),
    () => grid.unseal(random.pick("abc")),
  ];
  (cell ? random.pick(edits) : edits[0])();
}

/** Rooms, tunnels, pillars, a cavern and doors. */
export function randomMine(random, { size = [26, 12, 26], cellSize = 2, materials } = {}) {
  materials ??= times(3, () => texturedMaterial(random));
  const grid = new CellGrid({ size, cellSize });
  const style = () => ({ material: random.pick(materials), tint: random.color() | 0x808080 });
  times(14, () => grid.carve(...randomBox(random, size, [8, 5, 8]), style()));
  times(40, () => grid.carve(...randomBox(random, size, random.shuffled([20, 1, 2])), style()));
  grid.roughen(...randomBox(random, size, size), { seed: random.integer(0, 999) });
  const cells = random.shuffled(openCells(grid));
  times(12, () => grid.solidify(cells.pop(), random.chance() ? style() : {}));
  times(12, (door) => grid.seal(...justCell(cells.pop()), { tag: `door ${door}`, material: random.pick(materials) }));
  return grid;
}

/** At that point, turned any way. */
export function cameraAt(position, random, options = {}) {
  const camera = new PerspectiveCamera({ fov: random.between(40, 120), near: 0.02, ...options });
  new Pose({ position, forward: random.vector(), up: random.vector() }).applyTo(camera);
  return camera;
}

/** A room of 4 x 3 x 4 cells, a tunnel along +x with a door at x = 7, and a second room. */
export function twoRooms(options = {}) {
  const grid = new CellGrid({ size: [16, 5, 8], ...options });
  grid.carve([1, 1, 1], [5, 4, 5]).carve([5, 2, 2], [10, 3, 3]).carve([10, 1, 1], [14, 4, 5]);
  grid.seal([7, 0, 0], [8, 5, 8], { tag: "gate", material: new Material({ color: "red" }) });
  return grid;
}
