// Portal culling: a flood fill from the eye's cell, through the open sides between cells.
//
// A ray never turns back along an axis, so the flood takes one octant at a time, and only steps away from the eye.
// Row by row and layer by layer, it then comes to a cell after all three cells that can lead to it. A row is swept only
// where the frustum crosses it, and only as far as the rows before it lead.
//
// Each cell has a beam: the rays that may get there. A ray meets a box if and only if it does so in all three views
// along an axis, so a beam is a range of angles in each of the planes xy, yz and zx. A step narrows the beam to the
// next cell's ranges, and the flood ends where a range is empty. Beams that meet in a cell are widened to hold each
// other, which is conservative. None of this depends on how the camera is turned.
//
// Angles are pseudo-angles. That of (u, v), both at least 0, is v / (u + v), which rises with the true angle from 0 to
// 1. That of (v, u) is 1 minus it, so a range is kept as the minimum of each, and is empty once their sum exceeds 1.
import type { Material } from "../scene/material.ts";
import { type CellMap, type Triple, WALLS } from "./cell-map.ts";
import type { Frustum } from "./frustum.ts";
import type { CellRun } from "./visible-cells.ts";

/** Widens each cell, in cells and in angle, for the snapping of corners to subpixels. */
const MARGIN = 1 / 4096;
const BEAM_LENGTH = 6;
/** A minimum angle that leaves no rays. */
const NO_RAYS = 2;

// The sides through which rays may leave a cell, away from the eye.
const EXIT_X = 1;
const EXIT_Y = 2;
const EXIT_Z = 4;

/** The cells that rays reach in a row along x, in steps from the eye's. Each has its entry at `base` plus its step. */
interface Row {
  first: number;
  end: number;
  base: number;
}

const NO_ROW: Row = { first: 1 << 29, end: 0, base: 0 };
/** An imaginary row behind the eye's cell, which starts the flood with every ray. */
const SOURCE: Row = { first: 0, end: 1, base: 0 };

/** Whether walls of this material hide all that is behind them. */
function isOccluder(material: Material): boolean {
  const { blending, alphaTest, wireframe, side, depthTest, depthWrite } = material;
  return blending === "opaque" && alphaTest === 0 && !wireframe && side !== "back" && depthTest && depthWrite;
}

/** The minimum angle of a cell that begins `u` and `v` from the eye. Either is negative if the cell spans the eye. */
function minAngle(u: number, v: number): number {
  return v > MARGIN ? (v - MARGIN) / (u + v + 1) - MARGIN : 0;
}

// biome-ignore-start lint/complexity/useMathMinMax: Math.min and Math.max spend time on NaN and -0, which cannot occur here
const lesser = (a: number, b: number): number => (a < b ? a : b);
const greater = (a: number, b: number): number => (a > b ? a : b);
// biome-ignore-end lint/complexity/useMathMinMax: as above

/** An entry for each cell that was swept in an octant. Floods run one at a time, and so share these. */
let exits = new Uint8Array(1024);
let beams = new Float64Array(exits.length * BEAM_LENGTH);

function reserveEntries(count: number): void {
  if (count <= exits.length) return;
  const [formerExits, formerBeams] = [exits, beams];
  exits = new Uint8Array(2 * count);
  beams = new Float64Array(exits.length * BEAM_LENGTH);
  exits.set(formerExits);
  beams.set(formerBeams);
}

/**
 * The cells that may be seen. Those in line with the eye's may be in more than one run.
 * Gives `null` if some rays run through rock, which has no portals to follow.
 */
export function floodPortals(map: CellMap, frustum: Frustum): CellRun[] | null {
  if (!frustum.eye || !frustum.startsInTheOpen(map)) return null;
  const flood = new Flood(map, frustum, frustum.eye);
  for (let octant = 0; octant < 8 && !flood.meetsRock; octant++) flood.sweepOctant(octant);
  return flood.meetsRock ? null : flood.runs;
}

class Flood {
  readonly runs: CellRun[] = [];
  meetsRock = false;
  readonly #map: CellMap;
  readonly #frustum: Frustum;
  readonly #eye: Triple;
  readonly #seeThrough: Material[];
  /** It has a bit for each axis along which it runs backward. */
  #octant = 0;
  #entryCount = 0;

  constructor(map: CellMap, frustum: Frustum, eye: Triple) {
    this.#map = map;
    this.#frustum = frustum;
    this.#eye = eye;
    this.#seeThrough = [...map.materials].filter((material) => !isOccluder(material));
  }

  sweepOctant(octant: number): void {
    this.#octant = octant;
    this.#entryCount = 1;
    exits[0] = EXIT_Z;
    beams.fill(0, 0, BEAM_LENGTH);
    const [eyeY, eyeZ] = [Math.floor(this.#eye[1]), Math.floor(this.#eye[2])];
    for (let former = [SOURCE], z = eyeZ; former.length > 0; z += octant & 4 ? -1 : 1) {
      const layer: Row[] = [];
      for (let step = 0, row = NO_ROW; step < former.length || row !== NO_ROW; step++) {
        const behind = step < former.length ? former[step] : NO_ROW;
        if (row !== NO_ROW || behind !== NO_ROW)
          row = this.#sweepRow(eyeY + (octant & 2 ? -step : step), z, row, behind);
        layer.push(row);
      }
      while (layer.at(-1) === NO_ROW) layer.pop();
      former = layer;
    }
  }

  /** `below` and `behind` are the rows that lead to this one, along y and along z. */
  #sweepRow(y: number, z: number, below: Row, behind: Row): Row {
    const eye = this.#eye;
    const octant = this.#octant;
    const { flags, size } = this.#map;
    const eyeX = Math.floor(eye[0]);
    const heading = octant & 1 ? -1 : 1;
    const { left, right } = this.#frustum.spanOfRow(y, z, size[0]);
    const start = Math.max(Math.min(below.first, behind.first), heading > 0 ? left - eyeX : eyeX + 1 - right) | 0;
    const limit = (heading > 0 ? right - eyeX : eyeX + 1 - left) | 0;
    const lastLed = Math.max(below.end, behind.end);
    if (start >= limit) return NO_ROW;
    reserveEntries(this.#entryCount + limit - start);
    const rowExits = exits;
    const rowBeams = beams;
    const base = this.#entryCount - start;
    const eyeIndex = this.#map.indexOf(eyeX, y, z);
    const sideX = octant & 1;
    const sideY = 2 + ((octant >> 1) & 1);
    const sideZ = 4 + (octant >> 2);
    const wallsAhead = (1 << sideX) | (1 << sideY) | (1 << sideZ);
    const eyeAcross = heading > 0 ? eyeX - eye[0] : eye[0] - eyeX - 1;
    const up = octant & 2 ? eye[1] - y - 1 : y - eye[1];
    const along = octant & 4 ? eye[2] - z - 1 : z - eye[2];
    const rowYz = minAngle(up, along);
    const rowZy = minAngle(along, up);
    let xy = NO_RAYS;
    let yx = NO_RAYS;
    let yz = NO_RAYS;
    let zy = NO_RAYS;
    let zx = NO_RAYS;
    let xz = NO_RAYS;
    let first = -1;
    let end = 0;
    let runStart = 0;
    for (let step = start, cellExits = 0; step < limit && (step < lastLed || cellExits & EXIT_X); step++) {
      // The beam goes on from the last cell, and is widened to hold those from the other two.
      if (!(cellExits & EXIT_X)) xy = yx = yz = zy = zx = xz = NO_RAYS;
      for (let exit = EXIT_Y, row = below; exit <= EXIT_Z; exit <<= 1, row = behind) {
        if (step < row.first || step >= row.end || !(rowExits[row.base + step] & exit)) continue;
        const from = (row.base + step) * BEAM_LENGTH;
        xy = lesser(xy, rowBeams[from]);
        yx = lesser(yx, rowBeams[from + 1]);
        yz = lesser(yz, rowBeams[from + 2]);
        zy = lesser(zy, rowBeams[from + 3]);
        zx = lesser(zx, rowBeams[from + 4]);
        xz = lesser(xz, rowBeams[from + 5]);
      }
      rowExits[base + step] = cellExits = 0;
      if (xy === NO_RAYS) continue;
      const across = eyeAcross + step;
      xy = greater(xy, minAngle(across, up));
      yx = greater(yx, minAngle(up, across));
      yz = greater(yz, rowYz);
      zy = greater(zy, rowZy);
      zx = greater(zx, minAngle(along, across));
      xz = greater(xz, minAngle(across, along));
      if (xy + yx > 1 || yz + zy > 1 || zx + xz > 1) continue;

      if (first < 0) first = runStart = step;
      else if (step > end) {
        this.#keep(runStart, end, y, z);
        runStart = step;
      }
      end = step + 1;
      const index = eyeIndex + heading * step;
      const walls = this.#seeThrough.length > 0 ? this.#opaqueWalls(index, wallsAhead) : flags[index];
      cellExits =
        ((~walls >> sideX) & 1) * EXIT_X + ((~walls >> sideY) & 1) * EXIT_Y + ((~walls >> sideZ) & 1) * EXIT_Z;
      rowExits[base + step] = cellExits;
      const to = (base + step) * BEAM_LENGTH;
      rowBeams[to] = xy;
      rowBeams[to + 1] = yx;
      rowBeams[to + 2] = yz;
      rowBeams[to + 3] = zy;
      rowBeams[to + 4] = zx;
      rowBeams[to + 5] = xz;
    }
    if (first < 0) return NO_ROW;
    this.#keep(runStart, end, y, z);
    this.#entryCount = base + end;
    return { first, end, base };
  }

  /** Those of a cell's walls, among the given sides, at which the flood stops. */
  #opaqueWalls(index: number, sides: number): number {
    const map = this.#map;
    let walls = map.flags[index] & WALLS & sides;
    for (let side = 0; walls >> side !== 0; side++) {
      if (!(walls & (1 << side)) || !this.#seeThrough.includes(map.wallMaterial(index, side))) continue;
      if (map.flags[index + map.steps[side]] === 0) this.meetsRock = true;
      else walls ^= 1 << side;
    }
    return walls;
  }

  #keep(first: number, end: number, y: number, z: number): void {
    const eyeX = Math.floor(this.#eye[0]);
    const left = this.#octant & 1 ? eyeX + 1 - end : eyeX + first;
    this.runs.push({ left, right: left + end - first, y, z });
  }
}
