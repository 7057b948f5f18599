// Which cells the eye may see: a flood from its own cell, through the open sides between cells.
//
// A ray never turns back along an axis, so the flood takes one octant at a time, and only steps away from the eye.
// Breadth first, it then reaches a cell after all three cells that can lead to it, and visits each cell once.
//
// With each cell goes a beam: the rays that may get there. A ray meets a box if and only if it does so in all three
// views along an axis, so a beam is a range of bearings in each of the planes xy, yz and zx. A step narrows the beam
// to the next cell's ranges, and the flood ends where a range is empty. Beams that meet in a cell are widened to hold
// each other, which errs only toward seeing more. None of this depends on how the camera is turned.
//
// The bearing of (u, v), both at least 0, is v / (u + v): it rises with the angle, from 0 to 1.
import type { Material } from "../scene/material.ts";
import { type CellMap, sideOf, type Triple } from "./cell-map.ts";
import type { Sight } from "./sight.ts";

/** Widens each cell, in cells and in bearing, for the snapping of corners to subpixels. */
const SLACK = 1 / 4096;

// An entry of the queue: the cell, how many steps it lies from the eye's along each axis, and its beam.
const CELL = 0;
const STEPS = 1;
const LOWS = 4;
const HIGHS = 7;
const ENTRY_LENGTH = 10;

/** Whether walls of this material hide all that is behind them. */
function hides(material: Material): boolean {
  const { blending, alphaTest, wireframe, side, depthTest, depthWrite } = material;
  return blending === "opaque" && alphaTest === 0 && !wireframe && side !== "back" && depthTest && depthWrite;
}

/** Along one axis: how far from the eye the cell begins that lies so many steps away. The eye's own ends at `room`. */
const startOf = (steps: number, room: number): number => Math.max(steps + room - 1 - SLACK, 0);
const endOf = (steps: number, room: number): number => steps + room + SLACK;

export class PortalFlood {
  readonly #map: CellMap;
  #queue = new Float64Array(1024 * ENTRY_LENGTH);
  #end = 0;
  /** Where each cell is in the queue. It is never cleared: a place counts only if the entry there names the cell. */
  readonly #places: Int32Array;
  #seeThrough: Material[] = [];

  constructor(map: CellMap) {
    this.#map = map;
    this.#places = new Int32Array(map.flags.length);
  }

  /**
   * The cells that may be seen, as x, y and z for each. Those in line with the eye's may come more than once.
   * Gives `null` if some rays run through rock, which has no portals to follow.
   */
  run(sight: Sight): number[] | null {
    if (!sight.eye || !sight.startsInTheOpen(this.#map)) return null;
    this.#seeThrough = [...this.#map.materials].filter((material) => !hides(material));
    const cells: number[] = [];
    for (let octant = 0; octant < 8; octant++) {
      const signs = [1, 2, 4].map((bit) => (octant & bit ? -1 : 1));
      if (!this.#floodOctant(sight, sight.eye, signs, cells)) return null;
    }
    return cells;
  }

  #floodOctant(sight: Sight, eye: Triple, signs: number[], cells: number[]): boolean {
    const map = this.#map;
    const home = eye.map(Math.floor) as Triple;
    const rooms = eye.map((at, axis) => (signs[axis] > 0 ? home[axis] + 1 - at : at - home[axis]));
    const sides = signs.map((sign, axis) => sideOf(axis, sign));
    this.#queue.set([map.indexOf(...home), 0, 0, 0, 0, 0, 0, 1, 1, 1]);
    this.#end = ENTRY_LENGTH;
    for (let entry = 0; entry < this.#end; entry += ENTRY_LENGTH) {
      const x = home[0] + signs[0] * this.#queue[entry + STEPS];
      const y = home[1] + signs[1] * this.#queue[entry + STEPS + 1];
      const z = home[2] + signs[2] * this.#queue[entry + STEPS + 2];
      if (!this.#narrow(entry, rooms) || !sight.reaches(x, y, z, 1)) continue;
      cells.push(x, y, z);
      const index = this.#queue[entry + CELL] | 0;
      for (let axis = 0; axis < 3; axis++) {
        const side = sides[axis];
        const next = index + map.steps[side];
        if (map.flags[index] & (1 << side)) {
          if (this.#seeThrough.length === 0 || !this.#seeThrough.includes(map.wallMaterial(index, side))) continue;
          if (map.flags[next] === 0) return false;
        }
        this.#pass(entry, axis, next);
      }
    }
    return true;
  }

  /** Keeps the rays of an entry's beam that meet its cell. Returns whether there are any. */
  #narrow(entry: number, rooms: number[]): boolean {
    const queue = this.#queue;
    for (let u = 0; u < 3; u++) {
      const v = u === 2 ? 0 : u + 1;
      const uSteps = queue[entry + STEPS + u];
      const vSteps = queue[entry + STEPS + v];
      const vStart = startOf(vSteps, rooms[v]);
      const vEnd = endOf(vSteps, rooms[v]);
      const low = Math.max(queue[entry + LOWS + u], vStart / (endOf(uSteps, rooms[u]) + vStart) - SLACK);
      const high = Math.min(queue[entry + HIGHS + u], vEnd / (startOf(uSteps, rooms[u]) + vEnd) + SLACK);
      if (low > high) return false;
      queue[entry + LOWS + u] = low;
      queue[entry + HIGHS + u] = high;
    }
    return true;
  }

  /** Hands an entry's beam on to the next cell along an axis. */
  #pass(entry: number, axis: number, next: number): void {
    let queue = this.#queue;
    const place = this.#places[next];
    if (place < this.#end && queue[place + CELL] === next) {
      for (let plane = 0; plane < 3; plane++) {
        queue[place + LOWS + plane] = Math.min(queue[place + LOWS + plane], queue[entry + LOWS + plane]);
        queue[place + HIGHS + plane] = Math.max(queue[place + HIGHS + plane], queue[entry + HIGHS + plane]);
      }
      return;
    }
    const end = this.#end;
    if (end === queue.length) {
      queue = new Float64Array(2 * end);
      queue.set(this.#queue);
      this.#queue = queue;
    }
    for (let field = STEPS; field < ENTRY_LENGTH; field++) queue[end + field] = queue[entry + field];
    queue[end + CELL] = next;
    queue[end + STEPS + axis]++;
    this.#places[next] = end;
    this.#end += ENTRY_LENGTH;
  }
}
