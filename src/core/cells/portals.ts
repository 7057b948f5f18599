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
import { type CellMap, signOf } from "./cell-map.ts";
import type { Sight } from "./sight.ts";

/** Widens each cell, in cells and in bearing, for the snapping of corners to subpixels. */
const SLACK = 1 / 4096;

// An entry of the queue has its cell in `spots`, and at the same place its six bearings in `beams`.
const ENTRY_LENGTH = 6;
/** Of a spot: the cell's index, after its x, y and z. */
const INDEX = 3;
/** Of a beam: the highest bearing in each plane, after the lowest. */
const HIGHS = 3;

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
 * Keeps those rays of a beam that meet a cell in one plane, and returns whether there are any. The cell begins `u` and
 * `v` from the eye, which is less than 0 if the eye lies within its span.
 */
function narrow(beams: Float64Array, low: number, u: number, v: number): boolean {
  const uStart = u > SLACK ? u - SLACK : 0;
  const vStart = v > SLACK ? v - SLACK : 0;
  const lowest = vStart / (u + 1 + SLACK + vStart) - SLACK;
  const highest = (v + 1 + SLACK) / (uStart + v + 1 + SLACK) + SLACK;
  if (lowest > beams[low]) beams[low] = lowest;
  if (highest < beams[low + HIGHS]) beams[low + HIGHS] = highest;
  return beams[low] <= beams[low + HIGHS];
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
      this.#beams.set([0, 0, 0, 1, 1, 1]);
      if (!this.#floodOctant(sight, eye, octant, seeThrough)) return null;
    }
    return this.#found.slice(0, this.#foundLength);
  }

  /** An octant has a bit for each axis along which it runs backward. */
  #floodOctant(sight: Sight, eye: Float64Array, octant: number, seeThrough: Material[]): boolean {
    const map = this.#map;
    const { flags, steps } = map;
    for (let entry = 0, end = ENTRY_LENGTH; entry < end; entry += ENTRY_LENGTH) {
      const spots = this.#spots;
      const beams = this.#beams;
      const x = spots[entry];
      const y = spots[entry + 1];
      const z = spots[entry + 2];
      const across = octant & 1 ? eye[0] - x - 1 : x - eye[0];
      const up = octant & 2 ? eye[1] - y - 1 : y - eye[1];
      const along = octant & 4 ? eye[2] - z - 1 : z - eye[2];
      if (!narrow(beams, entry, across, up) || !narrow(beams, entry + 1, up, along)) continue;
      if (!narrow(beams, entry + 2, along, across) || !sight.reaches(x, y, z, 1)) continue;
      this.#keep(x, y, z);
      const index = spots[entry + INDEX];
      for (let axis = 0; axis < 3; axis++) {
        const side = 2 * axis + ((octant >> axis) & 1);
        const next = index + steps[side];
        if (flags[index] & (1 << side)) {
          if (seeThrough.length === 0 || !seeThrough.includes(map.wallMaterial(index, side))) continue;
          if (flags[next] === 0) return false;
        }
        if (this.#join(entry, next, end)) continue;
        this.#append(entry, next, side, end);
        end += ENTRY_LENGTH;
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

  /** If the next cell is in the queue already, widens its beam to hold the entry's, and returns true. */
  #join(entry: number, next: number, end: number): boolean {
    const place = this.#places[next];
    if (place >= end || this.#spots[place + INDEX] !== next) return false;
    const beams = this.#beams;
    for (let low = 0; low < HIGHS; low++) {
      const high = low + HIGHS;
      if (beams[entry + low] < beams[place + low]) beams[place + low] = beams[entry + low];
      if (beams[entry + high] > beams[place + high]) beams[place + high] = beams[entry + high];
    }
    return true;
  }

  /** Puts the next cell at the queue's end, with the entry's beam. */
  #append(entry: number, next: number, side: number, end: number): void {
    if (end === this.#spots.length) {
      this.#spots = doubled(this.#spots);
      this.#beams = doubled(this.#beams);
    }
    const spots = this.#spots;
    const beams = this.#beams;
    for (let field = 0; field < ENTRY_LENGTH; field++) beams[end + field] = beams[entry + field];
    for (let axis = 0; axis < 3; axis++) spots[end + axis] = spots[entry + axis];
    spots[end + (side >> 1)] += signOf(side);
    spots[end + INDEX] = next;
    this.#places[next] = end;
  }
}
