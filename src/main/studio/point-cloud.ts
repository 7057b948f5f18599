// What a cloud of points needs to look like the surface that it samples: how far apart they lie, and normals.
import type { Geometry } from "../../core/geometry/geometry.ts";

/** A cell should hold enough points to tell a plane from. */
const POINTS_PER_CELL = 6;
const MOST_CELLS_ACROSS = 512;
const SIZING_ROUNDS = 3;
/** Under this many, points are marks of their own and sample nothing. */
export const LEAST_SURFACE_POINTS = 200;

/** A cell's count, the sums of x, y and z, and those of xx, xy, xz, yy, yz and zz. */
const MOMENTS = 10;
const ROW = MOST_CELLS_ACROSS + 3;
const NEIGHBOURS = [-1, 0, 1].flatMap((x) => [-1, 0, 1].flatMap((y) => [-1, 0, 1].map((z) => (x * ROW + y) * ROW + z)));

interface Grid {
  cellSize: number;
  /** The number of each cell that holds a point, by its place. */
  cells: Map<number, number>;
  cellOfPoint: Uint32Array;
}

function gridOf(geometry: Geometry, cellSize: number): Grid {
  const { positions } = geometry;
  const origin = geometry.getBounds().min.toArray();
  const cells = new Map<number, number>();
  const cellOfPoint = new Uint32Array(geometry.vertexCount).map((_, point) => {
    let place = 0;
    for (let axis = 0; axis < 3; axis++)
      place = place * ROW + (((positions[3 * point + axis] - origin[axis]) / cellSize) | 0);
    if (!cells.has(place)) cells.set(place, cells.size);
    return cells.get(place) as number;
  });
  return { cellSize, cells, cellOfPoint };
}

/** The direction in which points vary least: their covariance's adjugate has it as its longest row, nearly. */
function planeNormal([count, x, y, z, ...squares]: Float64Array): number[] {
  const means = [x * x, x * y, x * z, y * y, y * z, z * z];
  const [xx, xy, xz, yy, yz, zz] = squares.map((sum, index) => sum - means[index] / count);
  const rows = [
    [yy * zz - yz * yz, xz * yz - xy * zz, xy * yz - xz * yy],
    [xz * yz - xy * zz, xx * zz - xz * xz, xy * xz - yz * xx],
    [xy * yz - xz * yy, xy * xz - yz * xx, xx * yy - xy * xy],
  ];
  const dot = (left: number[], right: number[]): number => left[0] * right[0] + left[1] * right[1] + left[2] * right[2];
  const longest = rows.reduce((best, row) => (dot(row, row) > dot(best, best) ? row : best));
  // One step of power iteration takes out most of what the other two directions add.
  const normal = rows.map((row) => dot(row, longest));
  const length = Math.sqrt(dot(normal, normal));
  return length > 0 ? normal.map((part) => part / length) : [0, 1, 0];
}

export class PointCloud {
  readonly #geometry: Geometry;
  readonly #grid: Grid;

  constructor(geometry: Geometry) {
    const extent = Math.max(...geometry.getBounds().size) || 1;
    let grid = gridOf(
      geometry,
      extent / Math.min(Math.sqrt(geometry.vertexCount / POINTS_PER_CELL), MOST_CELLS_ACROSS),
    );
    for (let round = 1; round < SIZING_ROUNDS; round++) {
      const growth = Math.sqrt((POINTS_PER_CELL * grid.cells.size) / geometry.vertexCount);
      const cellSize = Math.max(grid.cellSize * growth, extent / MOST_CELLS_ACROSS);
      if (Math.abs(cellSize / grid.cellSize - 1) > 0.2) grid = gridOf(geometry, cellSize);
    }
    this.#geometry = geometry;
    this.#grid = grid;
  }

  /** The side of the square of surface that each point stands for. */
  get spacing(): number {
    return this.#grid.cellSize * Math.sqrt(this.#grid.cells.size / this.#geometry.vertexCount);
  }

  /** Of a plane through the points in and around each one's cell. Which way they face is not known. */
  estimateNormals(): Float32Array {
    const { cells, cellOfPoint } = this.#grid;
    const moments = this.#moments();
    const planes = [...cells.keys()].map((place) => {
      const around = new Float64Array(MOMENTS);
      for (const step of NEIGHBOURS) {
        const cell = cells.get(place + step);
        if (cell !== undefined)
          for (let part = 0; part < MOMENTS; part++) around[part] += moments[MOMENTS * cell + part];
      }
      return planeNormal(around);
    });
    return new Float32Array(3 * cellOfPoint.length).map((_, index) => planes[cellOfPoint[(index / 3) | 0]][index % 3]);
  }

  /** In cells from the cloud's corner, so that its scale and place cost no precision. */
  #moments(): Float64Array {
    const { cells, cellOfPoint, cellSize } = this.#grid;
    const { positions } = this.#geometry;
    const { min } = this.#geometry.getBounds();
    const moments = new Float64Array(MOMENTS * cells.size);
    for (let point = 0; point < cellOfPoint.length; point++) {
      const x = (positions[3 * point] - min.x) / cellSize;
      const y = (positions[3 * point + 1] - min.y) / cellSize;
      const z = (positions[3 * point + 2] - min.z) / cellSize;
      const terms = [1, x, y, z, x * x, x * y, x * z, y * y, y * z, z * z];
      for (let part = 0; part < MOMENTS; part++) moments[MOMENTS * cellOfPoint[point] + part] += terms[part];
    }
    return moments;
  }
}
