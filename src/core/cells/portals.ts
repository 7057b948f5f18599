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
// The bearing of (u, v), both at least 0, is v / (u + v): it rises with the angle, from 0 to 1. That of (v, u) is 1
// minus that of (u, v), so a range is kept as the lowest of each, and is empty once the two add up to more than 1.
import type { Material } from "../scene/material.ts";
import { type CellMap, signOf } from "./cell-map.ts";
import type { Sight } from "./sight.ts";

/** Widens each cell, in cells and in bearing, for the snapping of corners to subpixels. */
const SLACK = 1 / 4096;

// An entry of the queue has its cell in `spots`, and at the same place its six bearings in `beams`.
const ENTRY_LENGTH = 6;
/** Of a spot: the cell's index, after its x, y and z. */
const INDEX = 3;

/** Whether walls of this material hide all that is behind them. */
function hides(material: Material): boolean {
  const { blending, alphaTest, wireframe, side, depthTest, depthWrite } = material;
  return blending === "opaque" && alphaTest === 0 && !wireframe && side !== "back" && depthTest && depthWrite;
}

function doubled<Numbers extends Int32Array | Float64Array>(numbers: Numbers): Numbers {
  const larger = new (numbers.constructor as new (length: number) => Numbers)(2 * numbers.length);
  larger.set(numbers);
  return larger;
}

/**
 * Raises a beam's lowest bearing to that of a cell. The cell begins `u` and `v` from the eye, which is less than 0 if
 * the eye lies within its span.
 */
function narrowed(lowest: number, u: number, v: number): number {
  return v > SLACK ? Math.max(lowest, (v - SLACK) / (u + v + 1) - SLACK) : lowest;
}

export class PortalFlood {
  readonly #map: CellMap;
  #spots = new Int32Array(1024 * ENTRY_LENGTH);
  #beams = new Float64Array(1024 * ENTRY_LENGTH);
  /** Where each cell is in the queue. It is never cleared: a place counts only if the entry there names the cell. */
  readonly #places: Int32Array;
  #found = new Int32Array(3 * 1024);
  #foundLength = 0;

  constructor(map: CellMap) {
    this.#map = map;
    this.#places = new Int32Array(map.flags.length);
  }

  /**
   * The cells that may be seen, as x, y and z for each. Those in line with the eye's may come more than once.
   * Gives `null` if some rays run through rock, which has no portals to follow.
   */
  run(sight: Sight): Int32Array | null {
    if (!sight.eye || !sight.startsInTheOpen(this.#map)) return null;
    const seeThrough = [...this.#map.materials].filter((material) => !hides(material));
    const eye = Float64Array.from(sight.eye);
    const home = Int32Array.from(sight.eye, Math.floor);
    this.#foundLength = 0;
    for (let octant = 0; octant < 8; octant++) {
      this.#spots.set([...home, this.#map.indexOf(home[0], home[1], home[2])]);
      this.#beams.fill(0, 0, ENTRY_LENGTH);
      if (!this.#floodOctant(sight, eye, octant, seeThrough)) return null;
    }
    return this.#found.slice(0, this.#foundLength);
  }

  /** An octant has a bit for each axis along which it runs backward. */
  #floodOctant(sight: Sight, eye: Float64Array, octant: number, seeThrough: Material[]): boolean {
    const map = this.#map;
    const { flags, steps } = map;
    const places = this.#places;
    let spots = this.#spots;
    let beams = this.#beams;
    for (let entry = 0, end = ENTRY_LENGTH; entry < end; entry += ENTRY_LENGTH) {
      if (end + 3 * ENTRY_LENGTH > spots.length) {
        spots = this.#spots = doubled(spots);
        beams = this.#beams = doubled(beams);
      }
      const x = spots[entry];
      const y = spots[entry + 1];
      const z = spots[entry + 2];
      const across = octant & 1 ? eye[0] - x - 1 : x - eye[0];
      const up = octant & 2 ? eye[1] - y - 1 : y - eye[1];
      const along = octant & 4 ? eye[2] - z - 1 : z - eye[2];
      const xy = narrowed(beams[entry], across, up);
      const yx = narrowed(beams[entry + 1], up, across);
      const yz = narrowed(beams[entry + 2], up, along);
      const zy = narrowed(beams[entry + 3], along, up);
      const zx = narrowed(beams[entry + 4], along, across);
      const xz = narrowed(beams[entry + 5], across, along);
      if (xy + yx > 1 || yz + zy > 1 || zx + xz > 1 || !sight.reaches(x, y, z, 1)) continue;
      this.#keep(x, y, z);
      const index = spots[entry + INDEX];
      for (let axis = 0; axis < 3; axis++) {
        const side = 2 * axis + ((octant >> axis) & 1);
        const next = index + steps[side];
        if (flags[index] & (1 << side)) {
          if (seeThrough.length === 0 || !seeThrough.includes(map.wallMaterial(index, side))) continue;
          if (flags[next] === 0) return false;
        }
        // The next cell joins the queue with this beam, or if it is there already, has its own widened to hold it.
        let place = places[next];
        const isNew = place >= end || spots[place + INDEX] !== next;
        if (isNew) {
          place = places[next] = end;
          end += ENTRY_LENGTH;
          spots[place] = x;
          spots[place + 1] = y;
          spots[place + 2] = z;
          spots[place + axis] += signOf(side);
          spots[place + INDEX] = next;
        }
        if (isNew || xy < beams[place]) beams[place] = xy;
        if (isNew || yx < beams[place + 1]) beams[place + 1] = yx;
        if (isNew || yz < beams[place + 2]) beams[place + 2] = yz;
        if (isNew || zy < beams[place + 3]) beams[place + 3] = zy;
        if (isNew || zx < beams[place + 4]) beams[place + 4] = zx;
        if (isNew || xz < beams[place + 5]) beams[place + 5] = xz;
      }
    }
    return true;
  }

  #keep(x: number, y: number, z: number): void {
    const at = this.#foundLength;
    if (at === this.#found.length) this.#found = doubled(this.#found);
    this.#found[at] = x;
    this.#found[at + 1] = y;
    this.#found[at + 2] = z;
    this.#foundLength = at + 3;
  }
}
