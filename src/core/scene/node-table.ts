import { PAGE_SHIFT } from "../kernels/scene/constants.ts";
import { Table } from "../memory/table.ts";
import { sharedArray, TrackedArray } from "../memory/tracked-array.ts";

const FIRST_CAPACITY = 1 << PAGE_SHIFT;

function column<Data extends Float64Array | Float32Array>(data: Data): TrackedArray<Data> {
  return new TrackedArray(data, data.length / FIRST_CAPACITY, PAGE_SHIFT);
}

/** Every node of every scene has one row in each of these. A snapshot copies the pages that changed. */
export const nodeColumns = {
  positions: column(sharedArray(Float64Array, 3 * FIRST_CAPACITY)),
  quaternions: column(sharedArray(Float64Array, 4 * FIRST_CAPACITY)),
  scales: column(sharedArray(Float64Array, 3 * FIRST_CAPACITY)),
  /** Linear red, green, blue and alpha. */
  tints: column(sharedArray(Float32Array, 4 * FIRST_CAPACITY)),
  /** Linear red, green and blue. */
  flashes: column(sharedArray(Float32Array, 3 * FIRST_CAPACITY)),
};

export const nodeTable: Table = new Table(Object.values(nodeColumns));

export function writeTriple(
  target: TrackedArray<Float64Array | Float32Array>,
  row: number,
  x: number,
  y: number,
  z: number,
): void {
  const { data } = target;
  data[row * 3] = x;
  data[row * 3 + 1] = y;
  data[row * 3 + 2] = z;
  target.touch(row);
}

export function writeQuadruple(
  target: TrackedArray<Float64Array | Float32Array>,
  row: number,
  x: number,
  y: number,
  z: number,
  w: number,
): void {
  const { data } = target;
  data[row * 4] = x;
  data[row * 4 + 1] = y;
  data[row * 4 + 2] = z;
  data[row * 4 + 3] = w;
  target.touch(row);
}

export function resetRow(row: number): void {
  writeTriple(nodeColumns.positions, row, 0, 0, 0);
  writeQuadruple(nodeColumns.quaternions, row, 0, 0, 0, 1);
  writeTriple(nodeColumns.scales, row, 1, 1, 1);
  writeQuadruple(nodeColumns.tints, row, 1, 1, 1, 1);
  writeTriple(nodeColumns.flashes, row, 0, 0, 0);
}
