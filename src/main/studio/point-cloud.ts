// What a cloud of points needs to look like the surface that it samples: how far apart they lie, and normals.
import type { Geometry } from "../../core/geometry/geometry.ts";
import type { Box3 } from "../../core/math/box3.ts";
import { Vec3 } from "../../core/math/vec3.ts";
import { gatherInSlices, inRanges, type Work } from "../slices.ts";
import { contains } from "./outliers.ts";

/** A cell should hold enough points to fit a plane to. */
const POINTS_PER_CELL = 6;
const MAX_CELLS_ACROSS = 512;
const SIZING_ROUNDS = 3;
/** Fewer points are separate markers, and not samples of a surface. */
export const MIN_SURFACE_POINTS = 200;

/** A cell's count, the sums of x, y and z, and those of xx, xy, xz, yy, yz and zz. */
const MOMENTS = 10;
const ROW = MAX_CELLS_ACROSS + 3;
const NEIGHBOURS = [-1, 0, 1].flatMap((x) => [-1, 0, 1].flatMap((y) => [-1, 0, 1].map((z) => (x * ROW + y) * ROW + z)));
/** The key of a cell for all outliers, which is no other's neighbour. */
const OUTSIDE = -ROW * ROW * ROW;

/** A cloud's points, sorted into cubic cells. */
export interface PointGrid {
  positions: Readonly<Float32Array>;
  origin: Vec3;
  cellSize: number;
  /** The number of each cell that holds a point, by a key made of its coordinates. */
  cells: Map<number, number>;
  cellOfPoint: Uint32Array;
}

function* gridOf({ positions, vertexCount }: Geometry, bounds: Box3, cellSize: number): Work<PointGrid> {
  const origin = bounds.min;
  const cells = new Map<number, number>();
  const cellOfPoint = new Uint32Array(vertexCount);
  const cellAt = (offset: number): number => (offset / cellSize) | 0;
  yield* inRanges(vertexCount, (start, end) => {
    for (let point = start; point < end; point++) {
      const x = positions[3 * point];
      const y = positions[3 * point + 1];
      const z = positions[3 * point + 2];
      const key = contains(bounds, x, y, z)
        ? (cellAt(x - origin.x) * ROW + cellAt(y - origin.y)) * ROW + cellAt(z - origin.z)
        : OUTSIDE;
      if (!cells.has(key)) cells.set(key, cells.size);
      cellOfPoint[point] = cells.get(key) as number;
    }
  });
  return { positions, origin, cellSize, cells, cellOfPoint };
}

/** A grid over `bounds` with about `POINTS_PER_CELL` in each cell that has any. */
export function* fitGrid(geometry: Geometry, bounds: Box3): Work<PointGrid> {
  const { vertexCount } = geometry;
  const extent = Math.max(...bounds.size) || 1;
  const cellsAcross = Math.min(Math.sqrt(vertexCount / POINTS_PER_CELL), MAX_CELLS_ACROSS);
  let grid = yield* gridOf(geometry, bounds, extent / cellsAcross);
  for (let round = 1; round < SIZING_ROUNDS; round++) {
    const growth = Math.sqrt((POINTS_PER_CELL * grid.cells.size) / vertexCount);
    const cellSize = Math.max(grid.cellSize * growth, extent / MAX_CELLS_ACROSS);
    if (Math.abs(cellSize / grid.cellSize - 1) > 0.2) grid = yield* gridOf(geometry, bounds, cellSize);
  }
  return grid;
}

/** The side of the square of surface that each point stands for. */
export function spacingOf({ cellSize, cells, cellOfPoint }: PointGrid): number {
  return cellSize * Math.sqrt(cells.size / cellOfPoint.length);
}

/** In cells from the grid's corner, so that the cloud's scale and place cost no precision. */
function* momentsOf({ positions, origin, cellSize, cells, cellOfPoint }: PointGrid): Work<Float64Array> {
  const moments = new Float64Array(MOMENTS * cells.size);
  yield* inRanges(cellOfPoint.length, (start, end) => {
    for (let point = start; point < end; point++) {
      const x = (positions[3 * point] - origin.x) / cellSize;
      const y = (positions[3 * point + 1] - origin.y) / cellSize;
      const z = (positions[3 * point + 2] - origin.z) / cellSize;
      const terms = [1, x, y, z, x * x, x * y, x * z, y * y, y * z, z * z];
      for (let part = 0; part < MOMENTS; part++) moments[MOMENTS * cellOfPoint[point] + part] += terms[part];
    }
  });
  return moments;
}

/** The direction in which points vary least: their covariance's adjugate has it as its longest row, nearly. */
function planeNormal([count, x, y, z, ...squares]: Float64Array): number[] {
  const means = [x * x, x * y, x * z, y * y, y * z, z * z];
  const [xx, xy, xz, yy, yz, zz] = squares.map((sum, index) => sum - means[index] / count);
  const rows = [
    new Vec3(yy * zz - yz * yz, xz * yz - xy * zz, xy * yz - xz * yy),
    new Vec3(xz * yz - xy * zz, xx * zz - xz * xz, xy * xz - yz * xx),
    new Vec3(xy * yz - xz * yy, xy * xz - yz * xx, xx * yy - xy * xy),
  ];
  const longest = rows.reduce((best, row) => (row.dot(row) > best.dot(best) ? row : best));
  // One step of power iteration takes out most of what the other two directions add.
  const normal = new Vec3(...rows.map((row) => row.dot(longest)));
  return (normal.length() > 0 ? normal.normalize() : Vec3.Y).toArray();
}

/** Of a plane through the points in and around each one's cell. Which way they face is not known. */
export function* estimateNormals(grid: PointGrid): Work<Float32Array> {
  const { cells, cellOfPoint } = grid;
  const moments = yield* momentsOf(grid);
  const planes = new Float32Array(3 * cells.size);
  const around = new Float64Array(MOMENTS);
  for (const [key, number] of cells) {
    around.fill(0);
    for (const step of NEIGHBOURS) {
      const cell = cells.get(key + step);
      if (cell !== undefined) for (let part = 0; part < MOMENTS; part++) around[part] += moments[MOMENTS * cell + part];
    }
    planes.set(planeNormal(around), 3 * number);
    yield;
  }
  return yield* gatherInSlices(planes, 3, cellOfPoint);
}
