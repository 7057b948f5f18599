// The edges that show the shape of some cells' walls.
import { type CellMap, SIDE_COUNT, type Triple } from "./cell-map.ts";
import { WALL_CORNERS } from "./wall-chunks.ts";

export interface Edge {
  ends: [Triple, Triple];
  /** The wall that it bounds: its cell, and the cell behind it. */
  index: number;
  behind: number;
}

/** The side of its cell along which each edge of a wall runs: the one, other than the wall's, that holds both ends. */
function sideAlong(wall: number, from: Triple, to: Triple): number {
  const axis = from.findIndex((at, other) => other !== wall >> 1 && at === to[other]);
  return 2 * axis + 1 - from[axis];
}

/** Each edge once, and none where a wall goes on flat. Where a blocker meets rock, the edge is the blocker's. */
export function outline(map: CellMap, cells: Iterable<number>): Edge[] {
  const { flags, steps, seals } = map;
  const edges = new Map<number, Edge>();
  for (const index of cells) {
    for (let side = 0; side < SIDE_COUNT; side++) {
      if (!(flags[index] & (1 << side)) || seals.has(index)) continue;
      const behind = index + steps[side];
      for (let corner = 0; corner < 4; corner++) {
        const [from, to] = [WALL_CORNERS[side][corner], WALL_CORNERS[side][(corner + 1) % 4]];
        const step = steps[sideAlong(side, from, to)];
        const goesOn = flags[index + step] & (1 << side) && !seals.has(index + step);
        if (goesOn && seals.get(behind + step) === seals.get(behind)) continue;
        const cell = map.cellOf(index);
        const ends = [from, to].map((end) => end.map((at, axis) => at + cell[axis])) as Edge["ends"];
        const axis = from.findIndex((at, along) => at !== to[along]);
        const key = 3 * Math.min(map.indexOf(...ends[0]), map.indexOf(...ends[1])) + axis;
        if (!edges.has(key) || seals.has(behind)) edges.set(key, { ends, index, behind });
      }
    }
  }
  return [...edges.values()];
}
