// Where the ship starts on a map, and where it can get to. The map may be any that was edited or opened.
import { type CellGrid, type Material, Vec3 } from "rastile";
import { type Cell, FIELD_TAG, REACTOR, SHIP_RADIUS, START } from "./level.ts";

/** Bounds the search on a huge map. The demo's own has fewer cells than this, rock included. */
const MAX_SEARCHED_CELLS = 65_536;

export function startPosition(map: CellGrid): Vec3 {
  const position = new Vec3(0.5, 0.5, 0.5).add(START).scale(map.cellSize);
  map.collideSphere(position, SHIP_RADIUS);
  return position;
}

/** Shots open doors and clear rubble, but the force field holds as long as the reactor does. */
function isPassable(map: CellGrid, cell: Cell, rubble: Material): boolean {
  if (cell.some((at, axis) => at < 0 || at >= map.size[axis])) return false;
  const { state, blocker, material } = map.getCell(cell);
  return state === "solid" ? material === rubble : blocker?.tag !== FIELD_TAG;
}

/**
 * The reactor's cell: of the open cells that the ship can reach from the start, the nearest to `goal`. The search
 * takes a `blocked` cell for rock.
 */
export function reactorCell(
  map: CellGrid,
  rubble: Material,
  { goal = REACTOR, blocked }: { goal?: Cell; blocked?: Cell } = {},
): Cell | undefined {
  const queue: Cell[] = [];
  const seen = new Set([`${blocked}`]);
  const visit = (cell: Cell | null): void => {
    if (!cell || seen.has(`${cell}`)) return;
    seen.add(`${cell}`);
    if (queue.length < MAX_SEARCHED_CELLS && isPassable(map, cell, rubble)) queue.push(cell);
  };
  let [nearest, leastDistance]: [Cell | undefined, number] = [undefined, Infinity];
  visit(map.cellAt(startPosition(map)));
  for (const cell of queue) {
    const distance = new Vec3(...cell).distance(goal);
    if (distance < leastDistance && map.isOpen(cell)) [nearest, leastDistance] = [cell, distance];
    if (leastDistance === 0) break;
    for (const axis of [0, 1, 2]) for (const step of [-1, 1]) visit(cell.with(axis, cell[axis] + step) as Cell);
  }
  return nearest;
}
