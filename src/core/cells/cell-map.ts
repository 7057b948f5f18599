// A grid's storage. Lengths here are in cells, and a cell is an index into the arrays.
import { RastileError } from "../errors.ts";
import type { Color } from "../math/color.ts";
import type { Material } from "../scene/material.ts";

export type Triple = [x: number, y: number, z: number];

/** The cells from `min` up to `max`, which is left out. */
export interface CellBox {
  min: Triple;
  max: Triple;
}

// A cell's flags. Rock has none. The six bits below these two each stand for a wall on that side.
export const OPEN = 1 << 6;
export const SEALED = 1 << 7;
export const WALLS = OPEN - 1;

/** Sides go +x, -x, +y, -y, +z, -z: `side >> 1` is the axis, and `side ^ 1` the opposite side. */
export const SIDE_COUNT = 6;
export const sideOf = (axis: number, sign: number): number => 2 * axis + (sign < 0 ? 1 : 0);
export const signOf = (side: number): number => (side & 1 ? -1 : 1);

export const WHITE = 0xffffff;
export const MAX_CELLS = 2 ** 26;
export const MAX_SIDE = 2 ** 14;
const MAX_STYLES = 1 << 16;

/** An open cell has both. Rock may have either, which then wins over that of the open cell that faces it. */
export interface Style {
  material?: Material;
  tint?: Color;
}

/** A door or the like: sealed cells that open together. */
export interface Blocker {
  readonly tag: string;
  readonly material: Material;
}

export class CellMap {
  readonly size: Readonly<Triple>;
  /** From a cell's index to its neighbour's, for each side. A shell of rock gives every cell six neighbours. */
  readonly steps: readonly number[];
  readonly flags: Uint8Array;
  readonly styleNumbers: Uint16Array;
  /** The first is that of plain rock. */
  styles: Style[] = [{}];
  readonly seals = new Map<number, Blocker>();
  /** Every material that a wall may have. They are retained. */
  readonly materials = new Set<Material>();
  readonly #numbersOfStyles = new Map<string, number>();

  constructor(size: Triple) {
    const [row, slice] = [size[0] + 2, (size[0] + 2) * (size[1] + 2)];
    this.size = Object.freeze(size);
    this.steps = [1, -1, row, -row, slice, -slice];
    this.flags = new Uint8Array(slice * (size[2] + 2));
    this.styleNumbers = new Uint16Array(this.flags.length);
  }

  get box(): CellBox {
    return { min: [0, 0, 0], max: [...this.size] };
  }

  indexOf(x: number, y: number, z: number): number {
    return x + 1 + (y + 1) * this.steps[2] + (z + 1) * this.steps[4];
  }

  cellOf(index: number): Triple {
    const [row, slice] = [this.steps[2], this.steps[4]];
    return [(index % row) - 1, Math.floor((index % slice) / row) - 1, Math.floor(index / slice) - 1];
  }

  contains(x: number, y: number, z: number): boolean {
    return x >= 0 && y >= 0 && z >= 0 && x < this.size[0] && y < this.size[1] && z < this.size[2];
  }

  /** All that lies outside the grid is rock. */
  isOpen(x: number, y: number, z: number): boolean {
    return this.contains(x, y, z) && (this.flags[this.indexOf(x, y, z)] & OPEN) !== 0;
  }

  /** Visits those cells of the box that lie in the grid, in the order of their indices. */
  forEach({ min, max }: CellBox, visit: (index: number, x: number, y: number, z: number) => void): void {
    const [left, bottom, back] = min.map((start) => Math.max(start, 0));
    const [right, top, front] = max.map((end, axis) => Math.min(end, this.size[axis]));
    for (let z = back; z < front; z++) {
      for (let y = bottom; y < top; y++) {
        for (let x = left, index = this.indexOf(x, y, z); x < right; x++) visit(index++, x, y, z);
      }
    }
  }

  /** The box around all that is not rock, if there is any. */
  wallBounds(): CellBox | null {
    const { min, max }: CellBox = { min: [...this.size], max: [0, 0, 0] };
    const include = (axis: number, at: number): void => {
      min[axis] = Math.min(min[axis], at);
      max[axis] = Math.max(max[axis], at + 1);
    };
    this.forEach(this.box, (index, x, y, z) => {
      if (!(this.flags[index] & WALLS)) return;
      include(0, x);
      include(1, y);
      include(2, z);
    });
    return max[0] > 0 ? { min, max } : null;
  }

  /** Takes on the cells of a map of the same size, while this one is still all rock. */
  copy(source: CellMap): void {
    for (const style of source.styles) this.numberOf(style);
    for (const [index, blocker] of source.seals) this.seal(index, blocker);
    this.styleNumbers.set(source.styleNumbers);
    this.flags.set(source.flags);
  }

  /** The cells of each blocker, in an order that depends on the grid alone and not on its history. */
  cellsByBlocker(): Map<Blocker, number[]> {
    const cells = new Map<Blocker, number[]>();
    for (const [index, blocker] of [...this.seals].sort(([a], [b]) => a - b)) {
      if (!cells.get(blocker)?.push(index)) cells.set(blocker, [index]);
    }
    return cells;
  }

  styleAt(index: number): Style {
    return this.styles[this.styleNumbers[index]];
  }

  numberOf(style: Style): number {
    if (style.material === undefined && style.tint === undefined) return 0;
    const key = `${style.material?.slot.row} ${style.tint}`;
    const known = this.#numbersOfStyles.get(key);
    if (known !== undefined) return known;
    if (this.styles.length === MAX_STYLES) this.#dropUnusedStyles();
    if (this.styles.length === MAX_STYLES) {
      throw new RastileError("limit-exceeded", `A grid holds at most ${MAX_STYLES - 1} pairs of material and tint`);
    }
    if (style.material) this.#use(style.material);
    this.#numbersOfStyles.set(key, this.styles.length);
    return this.styles.push(style) - 1;
  }

  /** Makes a cell `OPEN` or, with 0, rock. Returns whether that changed it. Its walls must then be rebuilt. */
  set(index: number, kind: number, styleNumber: number): boolean {
    if ((this.flags[index] & ~WALLS) === kind && this.styleNumbers[index] === styleNumber) return false;
    if (this.flags[index] & SEALED) this.seals.delete(index);
    this.flags[index] = kind;
    this.styleNumbers[index] = styleNumber;
    return true;
  }

  /** A sealed cell keeps its style, for its own walls and for when it opens again. */
  seal(index: number, blocker: Blocker): void {
    this.flags[index] = SEALED;
    this.seals.set(index, blocker);
    this.#use(blocker.material);
  }

  /** Finds the walls of the box's cells, and of those that share a side with it. No others can have changed. */
  rebuildWalls(box: CellBox): void {
    for (const part of withNeighbours(box)) this.forEach(part, (index) => this.#rebuildCell(index));
  }

  wallMaterial(index: number, side: number): Material {
    const behind = index + this.steps[side];
    if (this.flags[behind] & SEALED) return (this.seals.get(behind) as Blocker).material;
    return this.styleAt(behind).material ?? (this.styleAt(index).material as Material);
  }

  wallTint(index: number, side: number): Color {
    const behind = index + this.steps[side];
    return (this.flags[behind] === 0 ? this.styleAt(behind).tint : undefined) ?? (this.styleAt(index).tint as Color);
  }

  #use(material: Material): void {
    if (!this.materials.has(material)) material.retain();
    this.materials.add(material);
  }

  /** A sealed cell has walls as well, which show if its blocker is of glass. */
  #rebuildCell(index: number): void {
    const { flags, seals, steps } = this;
    let own = flags[index] & ~WALLS;
    if (own === 0) return;
    for (let side = 0; side < SIDE_COUNT; side++) {
      const behind = index + steps[side];
      const meetsBlocker = flags[behind] & SEALED && seals.get(behind)?.material !== seals.get(index)?.material;
      if (flags[behind] === 0 || meetsBlocker) own |= 1 << side;
    }
    flags[index] = own;
  }

  /** A tint that changes in every frame would otherwise fill the table with styles that no cell has. */
  #dropUnusedStyles(): void {
    const [former, renumbered] = [this.styles, new Int32Array(MAX_STYLES).fill(-1)];
    this.styles = [{}];
    this.#numbersOfStyles.clear();
    this.styleNumbers.forEach((number, index, numbers) => {
      if (renumbered[number] < 0) renumbered[number] = this.numberOf(former[number]);
      numbers[index] = renumbered[number];
    });
  }
}

/** The box, and the layer of cells against each of its sides. */
export function withNeighbours(box: CellBox): CellBox[] {
  const layers = Array.from({ length: SIDE_COUNT }, (_, side): CellBox => {
    const [axis, min, max] = [side >> 1, [...box.min] as Triple, [...box.max] as Triple];
    min[axis] = signOf(side) > 0 ? box.max[axis] : box.min[axis] - 1;
    max[axis] = min[axis] + 1;
    return { min, max };
  });
  return [box, ...layers];
}

export function boxOfCell([x, y, z]: Triple): CellBox {
  return { min: [x, y, z], max: [x + 1, y + 1, z + 1] };
}

/** The cells that lie within `reach` of a point along every axis. */
export function boxAround(point: Readonly<Triple>, reach: number): CellBox {
  return {
    min: point.map((middle) => Math.floor(middle - reach)) as Triple,
    max: point.map((middle) => Math.floor(middle + reach) + 1) as Triple,
  };
}

/** From a point to the nearest point of a cell. */
export function offsetToCell(point: Readonly<Triple>, cell: Readonly<Triple>): Triple {
  return point.map((value, axis) => Math.min(Math.max(value, cell[axis]), cell[axis] + 1) - value) as Triple;
}

export const lengthOf = ([x, y, z]: Readonly<Triple>): number => Math.sqrt(x * x + y * y + z * z);
