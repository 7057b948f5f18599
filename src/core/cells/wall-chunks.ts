// The walls as geometry. They are packed chunk by chunk, when a chunk is first seen, with a part for each material.
import { Geometry } from "../geometry/geometry.ts";
import { toLinear } from "../math/color.ts";
import type { Material } from "../scene/material.ts";
import type { Part } from "../scene/producer.ts";
import { type CellBox, type CellMap, SIDE_COUNT, signOf, type Triple, WALLS, withNeighbours } from "./cell-map.ts";
import type { Frustum } from "./frustum.ts";
import type { CellRun } from "./visible-cells.ts";

const CHUNK_SHIFT = 3;
const CHUNK_SIZE = 1 << CHUNK_SHIFT;

/** For each side, the corners of its wall: counter-clockwise from the texture's lower left, as seen from the cell. */
// biome-ignore format: one side on each line
export const WALL_CORNERS: readonly (readonly Triple[])[] = [
  [[1, 0, 0], [1, 0, 1], [1, 1, 1], [1, 1, 0]],
  [[0, 0, 1], [0, 0, 0], [0, 1, 0], [0, 1, 1]],
  [[0, 1, 0], [1, 1, 0], [1, 1, 1], [0, 1, 1]],
  [[0, 0, 1], [1, 0, 1], [1, 0, 0], [0, 0, 0]],
  [[1, 0, 1], [0, 0, 1], [0, 1, 1], [1, 1, 1]],
  [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]],
];
const WALL_UVS = [0, 0, 1, 0, 1, 1, 0, 1];
const WALL_INDICES = [0, 1, 2, 0, 2, 3];

/** In linear light. Floors are brightest and ceilings darkest, which tells up from down to a pilot who has rolled. */
const SIDE_SHADES = [0.8, 0.8, 0.5, 1, 0.7, 0.7];

type Arrays = Record<"positions" | "tangents" | "uvs" | "colors" | "indices", number[]>;

export class WallChunks {
  readonly #map: CellMap;
  readonly #cellSize: number;
  /** How many chunks there are along each axis. */
  readonly #counts: Triple;
  readonly #packed = new Map<number, Part[]>();

  constructor(map: CellMap, cellSize: number) {
    this.#map = map;
    this.#cellSize = cellSize;
    this.#counts = map.size.map((cells) => Math.ceil(cells / CHUNK_SIZE)) as Triple;
  }

  /** The walls of the chunks in which one of these cells has a wall. */
  around(runs: readonly CellRun[]): Part[] {
    const map = this.#map;
    const chunks = new Set<number>();
    for (const { left, right, y, z } of runs) {
      for (let x = left, row = map.indexOf(0, y, z); x < right; x++) {
        if (!(map.flags[row + x] & WALLS)) continue;
        chunks.add(this.#chunkOf(x, y, z));
        // The rest of this chunk can add nothing.
        x |= CHUNK_SIZE - 1;
      }
    }
    // In the same order as without culling, since the order settles ties in depth.
    return [...chunks].sort((a, b) => a - b).flatMap((chunk) => this.#partsOf(chunk));
  }

  /** The walls of the chunks that reach into the frustum, or without one, of all. */
  within(frustum?: Frustum): Part[] {
    return this.#boxesWithin(frustum).flatMap(({ min }) => this.#partsOf(this.#chunkOf(...min)));
  }

  /** Every open or sealed cell that reaches into the frustum, whatever hides it. */
  runsWithin(frustum: Frustum): CellRun[] {
    const runs: CellRun[] = [];
    for (const box of this.#boxesWithin(frustum)) {
      this.#map.forEach(box, (index, x, y, z) => {
        if (!this.#map.flags[index] || !frustum.intersectsCube(x, y, z, 1)) return;
        const last = runs.at(-1);
        if (last?.right === x && last.y === y && last.z === z) last.right++;
        else runs.push({ left: x, right: x + 1, y, z });
      });
    }
    return runs;
  }

  #boxesWithin(frustum?: Frustum): CellBox[] {
    const boxes: CellBox[] = [];
    this.#forEachCorner(this.#map.box, (x, y, z) => {
      if (!frustum || frustum.intersectsCube(x, y, z, CHUNK_SIZE)) boxes.push(boxOfChunk([x, y, z]));
    });
    return boxes;
  }

  /** Drops what was packed from the walls of the box's cells and their neighbours. */
  invalidate(box: CellBox): void {
    for (const part of withNeighbours(box)) {
      this.#forEachCorner(part, (x, y, z) => {
        const chunk = this.#chunkOf(x, y, z);
        for (const { geometry } of this.#packed.get(chunk) ?? []) geometry.dispose();
        this.#packed.delete(chunk);
      });
    }
  }

  /** Visits the lowest corner of each chunk that has a cell of the box. */
  #forEachCorner({ min, max }: CellBox, visit: (x: number, y: number, z: number) => void): void {
    const [left, bottom, back] = min.map((start) => Math.max(start, 0));
    const [right, top, front] = max.map((end, axis) => Math.min(end, this.#map.size[axis]));
    if (left >= right || bottom >= top || back >= front) return;
    for (let z = back & -CHUNK_SIZE; z < front; z += CHUNK_SIZE) {
      for (let y = bottom & -CHUNK_SIZE; y < top; y += CHUNK_SIZE) {
        for (let x = left & -CHUNK_SIZE; x < right; x += CHUNK_SIZE) visit(x, y, z);
      }
    }
  }

  #chunkOf(x: number, y: number, z: number): number {
    return (x >> CHUNK_SHIFT) + this.#counts[0] * ((y >> CHUNK_SHIFT) + this.#counts[1] * (z >> CHUNK_SHIFT));
  }

  #partsOf(chunk: number): Part[] {
    let parts = this.#packed.get(chunk);
    if (!parts) {
      const [columns, rows] = this.#counts;
      const place = [chunk % columns, Math.floor(chunk / columns) % rows, Math.floor(chunk / (columns * rows))];
      parts = this.#pack(boxOfChunk(place.map((at) => at * CHUNK_SIZE) as Triple));
      this.#packed.set(chunk, parts);
    }
    return parts;
  }

  /** Walls are not merged: every corner is then a corner of its neighbours too, which leaves no cracks. */
  #pack(box: CellBox): Part[] {
    const [map, size] = [this.#map, this.#cellSize];
    const byMaterial = new Map<Material, Arrays>();
    map.forEach(box, (index, x, y, z) => {
      for (let side = 0, walls = map.flags[index] & WALLS; walls !== 0 && side < SIDE_COUNT; side++) {
        if (!(walls & (1 << side))) continue;
        const material = map.wallMaterial(index, side);
        if (!byMaterial.has(material))
          byMaterial.set(material, { positions: [], tangents: [], uvs: [], colors: [], indices: [] });
        const { positions, tangents, uvs, colors, indices } = byMaterial.get(material) as Arrays;
        const color = toLinear("tint", map.wallTint(index, side));
        const shade = SIDE_SHADES[side];
        // A first frame runs this before it is compiled, when iterators and spreading are slow.
        for (let at = 0; at < WALL_INDICES.length; at++) indices.push(positions.length / 3 + WALL_INDICES[at]);
        for (let corner = 0; corner < 4; corner++) {
          const offset = WALL_CORNERS[side][corner];
          positions.push((x + offset[0]) * size, (y + offset[1]) * size, (z + offset[2]) * size);
          pushInward(tangents, map, index, side, offset);
          colors.push(color[0] * shade, color[1] * shade, color[2] * shade);
          uvs.push(WALL_UVS[2 * corner], WALL_UVS[2 * corner + 1]);
        }
      }
    });
    return [...byMaterial].map(([material, arrays]) => ({ geometry: new Geometry(arrays), material }));
  }
}

/** Adds the way from a wall's corner into the rock. Shadows need it: see kernels/scene/geometry/shell.ts. */
function pushInward(tangents: number[], { flags, steps }: CellMap, index: number, side: number, corner: Triple): void {
  for (let axis = 0; axis < 3; axis++) {
    const toward = 2 * axis + 1 - corner[axis];
    // A wall reaches past a seam, and stops a little short of an edge that juts out.
    const reach = flags[index] & (1 << toward) ? 1 : flags[index + steps[toward]] & (1 << side) ? 0 : -0.1;
    tangents.push(reach * signOf(toward));
  }
  tangents.push(1);
}

function boxOfChunk(min: Triple): CellBox {
  return { min, max: min.map((start) => start + CHUNK_SIZE) as Triple };
}
