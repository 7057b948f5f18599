// The mine's plan, in cells. The way leads along -Z: hangar, door, junction, cavern, reactor, and back by the east.
import { CellGrid, type Color } from "rastile";
import type { MineMaterials } from "./materials.ts";

export type Cell = [x: number, y: number, z: number];

export const SHIP_RADIUS = 1;
/** Its far corner is exclusive, as for `carve`. */
export const HANGAR: { min: Cell; max: Cell } = { min: [20, 6, 54], max: [27, 10, 62] };
export const START: Cell = [23, 7, 59];
export const REACTOR: Cell = [25, 7, 3];
export const FIELD_TAG = "force field";

// biome-ignore format: by room
export const DRONES: Cell[] = [
  [21, 8, 38], [26, 7, 39],
  [8, 8, 40],
  [17, 8, 22], [28, 7, 18], [23, 9, 15], [31, 9, 25],
  [20, 9, 3], [22, 5, 2],
  [41, 7, 30],
];

/** Lamps hang in the middle of their cells. `range` is in cells. */
export const LAMPS: { cell: Cell; color: Color; range: number }[] = [
  { cell: [21, 9, 55], color: 0x9cc8ff, range: 6 },
  { cell: [25, 9, 55], color: 0x9cc8ff, range: 6 },
  { cell: [23, 8, 51], color: 0xffb060, range: 3 },
  { cell: [23, 10, 40], color: 0xffd8a0, range: 8 },
  { cell: [6, 7, 39], color: 0x50ffa0, range: 6 },
  { cell: [10, 9, 42], color: 0x40e0d0, range: 5 },
  { cell: [16, 4, 17], color: 0xff7020, range: 10 },
  { cell: [29, 4, 23], color: 0xff7020, range: 10 },
  { cell: [21, 10, 25], color: 0x6090ff, range: 9 },
  { cell: [19, 8, 10], color: 0xff4060, range: 5 },
  { cell: [41, 7, 21], color: 0x60d0ff, range: 5 },
  { cell: [41, 7, 40], color: 0x60d0ff, range: 6 },
];

/** The gallery into the cavern comes down once the ship is this far along it. */
export const CAVE_IN = {
  triggerZ: 29,
  // biome-ignore format: in the order of their fall
  cells: [[23, 7, 32], [22, 7, 33], [24, 7, 32], [22, 7, 32], [23, 7, 33], [24, 7, 33], [23, 8, 33], [22, 8, 33], [24, 8, 33]] as Cell[],
};

export function digMine({ rock, brick, plating, door, lava, field }: MineMaterials): CellGrid {
  const mine = new CellGrid({ size: [48, 16, 64], cellSize: 4, material: rock });

  mine.carve([13, 4, 14], [33, 11, 28], { tint: 0xffe4cc }).roughen([8, 1, 11], [39, 15, 30], { seed: 4, depth: 3 });
  mine.fill([14, 0, 15], [32, 4, 27]).carve([14, 3, 15], [21, 4, 21]).carve([26, 3, 20], [32, 4, 27]);
  mine.fill([8, 0, 11], [39, 3, 30], { material: lava, tint: "white" });
  for (const [x, z] of [
    [19, 23],
    [27, 16],
    [25, 22],
  ])
    mine.fill([x, 3, z], [x + 1, 16, z + 2]);
  mine.carve([5, 7, 38], [12, 10, 43], { tint: 0xc0ffe0 }).roughen([1, 4, 34], [14, 13, 47], { seed: 9 });
  mine.carve([12, 7, 40], [18, 9, 41]).carve([22, 7, 28], [25, 9, 37]);

  mine.carve(HANGAR.min, HANGAR.max, { material: plating, tint: 0xd8e6ff });
  mine.carve([22, 6, 44], [25, 9, 54], { material: plating });
  mine.carve([18, 5, 37], [29, 11, 44], { material: brick });
  for (const x of [20, 26]) mine.fill([x, 5, 40], [x + 1, 11, 41], { material: plating });
  mine.carve([18, 6, 7], [21, 9, 14], { material: brick });
  mine.carve([18, 4, 1], [29, 12, 7], { material: plating, tint: 0xffb8b0 });
  const service = { material: plating, tint: 0xa8d8e8 };
  mine.carve([33, 6, 20], [43, 8, 22], service).carve([41, 6, 20], [43, 8, 42], service);
  mine.carve([29, 6, 40], [43, 8, 42], service);

  mine.seal([22, 6, 50], [25, 9, 51], { tag: "hangar door", material: door });
  mine.seal([18, 6, 8], [21, 9, 9], { tag: "reactor door", material: door });
  mine.seal([29, 6, 40], [30, 8, 42], { tag: FIELD_TAG, material: field });
  return mine;
}
