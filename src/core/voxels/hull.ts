// A body's box among blocks. It moves along one axis at a time, and looks at each layer of blocks that it would enter.
//
// After rounding, a box that is flush with a wall lies slightly inside it or outside. So overlaps are tested with the
// box shrunk by a skin width, which is more than the rounding error and too little to see.
import { checkNumber } from "../check.ts";
import type { VoxelWorld } from "./voxel-world.ts";

export const X = 0;
export const Y = 1;
export const Z = 2;
export type Axis = typeof X | typeof Y | typeof Z;

const LEAST_SKIN = 1e-9;
/** Beyond this, doubles are too coarse for the smallest body to have a skin. */
const FARTHEST = 1e11;
/** The share of its width that a body keeps on a ledge. */
const FOOTHOLD = 0.02;

export class Hull {
  readonly feet: number[];
  readonly #world: VoxelWorld;
  /** How far it reaches from the feet along each axis, downward and upward. */
  readonly #below: number[];
  readonly #above: number[];

  constructor(world: VoxelWorld, feet: number[], width: number, height: number) {
    for (const coordinate of feet) checkNumber("A coordinate of position", coordinate, -FARTHEST, FARTHEST);
    this.feet = feet;
    this.#world = world;
    this.#below = [width / 2, 0, width / 2];
    this.#above = [width / 2, height, width / 2];
  }

  overlaps(): boolean {
    for (let y = this.#first(Y); y <= this.#last(Y); y++) if (this.#isBlocked(Y, y)) return true;
    return false;
  }

  isSupported(): boolean {
    const level = this.#first(Y);
    return this.feet[Y] - level <= 2 * this.#skin(Y) && this.#isBlocked(Y, level - 1);
  }

  /**
   * Moves up to the first block in the way or, with `keepsFooting`, the first ledge. Returns whether it met neither.
   */
  slide(axis: Axis, offset: number, keepsFooting = false): boolean {
    if (offset === 0) return true;
    const sign = Math.sign(offset);
    const distance = keepsFooting
      ? Math.min(sign * offset, this.#roomOnFloor(axis, sign, sign * offset))
      : sign * offset;
    const reach = sign > 0 ? this.#above[axis] : -this.#below[axis];
    const front = this.feet[axis] + reach;
    for (let layer = sign > 0 ? this.#last(axis) + 1 : this.#first(axis) - 1; ; layer += sign) {
      const face = sign > 0 ? layer : layer + 1;
      if (sign * (face - front) >= distance) break;
      if (!this.#isBlocked(axis, layer)) continue;
      this.feet[axis] = face - reach;
      // Others judge the body's box without a skin, so rounding must not leave it inside.
      if (sign * (this.feet[axis] + reach - face) > 0)
        this.feet[axis] -= sign * Math.abs(this.feet[axis]) * Number.EPSILON;
      return false;
    }
    this.feet[axis] += sign * distance;
    return distance === sign * offset;
  }

  /** How far it can go, looking no farther than `distance`, before its back edge leaves the last block under it. */
  #roomOnFloor(axis: Axis, sign: number, distance: number): number {
    const width = 2 * this.#above[axis];
    const foothold = FOOTHOLD * width;
    const back = this.feet[axis] - (sign * width) / 2;
    const floor = this.#first(Y) - 1;
    let room = 0;
    for (let layer = sign > 0 ? this.#first(axis) : this.#last(axis); room < distance; layer += sign) {
      const toLayer = sign * ((sign > 0 ? layer : layer + 1) - back);
      // The front must be on this layer before the back leaves the last.
      if (toLayer >= room + width - 2 * this.#skin(axis)) break;
      if (this.#isBlocked(axis, layer, floor, floor)) room = Math.max(room, toLayer + 1 - foothold);
    }
    return room;
  }

  /** Whether the hull, slid along the axis into that layer, would meet a solid block between those heights. */
  #isBlocked(axis: Axis, layer: number, lowY = this.#first(Y), highY = this.#last(Y)): boolean {
    const low = [this.#first(X), lowY, this.#first(Z)];
    const high = [this.#last(X), highY, this.#last(Z)];
    low[axis] = high[axis] = layer;
    for (let z = low[Z]; z <= high[Z]; z++) {
      for (let y = low[Y]; y <= high[Y]; y++) {
        for (let x = low[X]; x <= high[X]; x++) if (this.#world.isSolid(x, y, z)) return true;
      }
    }
    return false;
  }

  /** The lowest layer along an axis that it is in. */
  #first(axis: Axis): number {
    return Math.floor(this.feet[axis] - this.#below[axis] + this.#skin(axis));
  }

  #last(axis: Axis): number {
    return Math.floor(this.feet[axis] + this.#above[axis] - this.#skin(axis));
  }

  #skin(axis: Axis): number {
    return LEAST_SKIN + 4 * Number.EPSILON * Math.abs(this.feet[axis]);
  }
}
