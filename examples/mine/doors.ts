import { type Blocker, boxGeometry, type CellGrid, Group, Material, Mesh } from "rastile";

const SLIDE_SECONDS = 0.9;

interface Slide {
  slab: Group;
  /** What still blocks each row of the doorway, from the top down. */
  rows: Blocker[][];
  rowCount: number;
  seconds: number;
}

/** Doors that slide up into the rock. Each row of a doorway lets things through once the door has cleared it. */
export class Doors {
  readonly root = new Group();
  readonly #grid: CellGrid;
  readonly #sliding = new Set<Slide>();
  /** A grid's cells cannot move, so boxes show the moving door while blockers of this material stand in the way. */
  readonly #invisible = new Material({ opacity: 0 });

  constructor(grid: CellGrid) {
    this.#grid = grid;
  }

  isOpening({ material }: Blocker): boolean {
    return material === this.#invisible;
  }

  open(door: Blocker): void {
    const grid = this.#grid;
    const cells = grid.cellsOf(door);
    // A little smaller than a cell, so that no side lies in a wall.
    const side = 0.998 * grid.cellSize;
    const block = boxGeometry({ width: side, height: side, depth: side });
    const heights = cells.map(([, y]) => y);
    const top = heights.reduce((a, b) => Math.max(a, b));
    const rowCount = top - heights.reduce((a, b) => Math.min(a, b)) + 1;
    const [slab, rows] = [new Group(), Array.from({ length: rowCount }, (): Blocker[] => [])];
    grid.unseal(door);
    for (const [x, y, z] of cells) {
      slab.add(Object.assign(new Mesh(block, door.material), { position: grid.centerOf([x, y, z]) }));
      rows[top - y].push(grid.seal([x, y, z], [x + 1, y + 1, z + 1], { material: this.#invisible }));
    }
    this.root.add(slab);
    this.#sliding.add({ slab, rows, rowCount, seconds: 0 });
  }

  update(dt: number): void {
    for (const slide of this.#sliding) {
      const { slab, rows, rowCount } = slide;
      slide.seconds += dt;
      const rowsRisen = rowCount * Math.min(slide.seconds / SLIDE_SECONDS, 1) ** 2;
      slab.position.y = rowsRisen * this.#grid.cellSize;
      for (const blocker of rows.splice(rowCount - Math.floor(rowsRisen)).flat()) this.#grid.unseal(blocker);
      if (rows.length === 0 && this.#sliding.delete(slide)) slab.dispose();
    }
  }
}
