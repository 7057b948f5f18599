// The shape of the islands. Lengths are metres, and the sea is at height 0.
import { fractalNoise } from "../../content/noise.ts";
import { clamp, lerp, smoothstep } from "../numbers.ts";

export const LAND_SIZE = 5120;
/** Cells along each side of the height field. */
export const CELLS = 1024;
export const CELL_SIZE = LAND_SIZE / CELLS;
/** The ground's mesh has a vertex for every so many cells. Finer relief is only painted on. */
export const MESH_STRIDE = 4;
export const SEA_FLOOR = -40;

const ISLANDS = [
  { x: -750, z: -1050, radius: 1150, peak: 640 },
  { x: 1250, z: -650, radius: 780, peak: 400 },
  { x: -1350, z: 750, radius: 720, peak: 330 },
  { x: 850, z: 1250, radius: 850, peak: 450 },
  { x: 130, z: 200, radius: 300, peak: 120 },
  { x: -350, z: 1650, radius: 300, peak: 110 },
  { x: 750, z: -1850, radius: 330, peak: 170 },
];

/** Where the samples of a column or a row lie, along x or z. */
export const placeOf = (index: number): number => index * CELL_SIZE - LAND_SIZE / 2;

/** A ridged multifractal, from 0 to about 1: crests are sharp and rough, and valleys smooth. */
function ridges(x: number, z: number): number {
  let [sum, weight] = [0, 0.55];
  for (let octave = 0, frequency = 1 / 950; octave < 6; octave++, frequency *= 2.1) {
    const crest = (1 - Math.abs(fractalNoise(x * frequency, z * frequency, 7 * octave))) ** 2;
    sum += weight * crest;
    weight *= 0.27 + 0.22 * crest;
  }
  return sum;
}

function elevation(x: number, z: number): number {
  const distances = ISLANDS.map((island) => island.radius - Math.sqrt((x - island.x) ** 2 + (z - island.z) ** 2));
  const shore = Math.max(...distances);
  if (shore < -480) return SEA_FLOOR;
  const bays = 260 * fractalNoise(x / 800, z / 800, 3, 4);
  const inland = shore + bays;
  if (inland < 0) return SEA_FLOOR * Math.min(inland / -260, 1) ** 1.3;
  let relief = 0;
  for (const [index, { radius, peak }] of ISLANDS.entries()) {
    relief += peak * smoothstep(0.02, 1.1, (distances[index] + bays) / radius) ** 0.8;
  }
  return Math.min(inland / 12, 7) + relief * (0.3 + 0.75 * ridges(x, z));
}

export class Land {
  readonly #heights = new Float32Array((CELLS + 1) ** 2);

  constructor() {
    for (let row = 0, at = 0; row <= CELLS; row++) {
      for (let column = 0; column <= CELLS; column++) this.#heights[at++] = elevation(placeOf(column), placeOf(row));
    }
  }

  /** The height field's edge goes on for ever. */
  sample(column: number, row: number): number {
    return this.#heights[clamp(row, 0, CELLS) * (CELLS + 1) + clamp(column, 0, CELLS)];
  }

  /** Of what an aircraft would hit there: the ground's mesh, or the sea. */
  heightAt(x: number, z: number): number {
    const [u, v] = [x, z].map((place) => (place + LAND_SIZE / 2) / (CELL_SIZE * MESH_STRIDE));
    const [left, top] = [Math.floor(u), Math.floor(v)];
    const corner = (right: number, down: number): number =>
      this.sample((left + right) * MESH_STRIDE, (top + down) * MESH_STRIDE);
    const along = (down: number): number => lerp(corner(0, down), corner(1, down), u - left);
    return Math.max(lerp(along(0), along(1), v - top), 0);
  }
}
