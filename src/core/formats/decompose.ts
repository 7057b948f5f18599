// From a file's matrix to what a node holds.
import { Quat } from "../math/quat.ts";
import { Vec3, type Vec3Like } from "../math/vec3.ts";

export interface Transform {
  position?: Vec3Like;
  quaternion?: Quat;
  scale?: number[];
}

/** Files round their matrices, so axes whose cosine is under this count as square. */
const SQUARE_COSINE = 1e-5;
const MAX_SWEEPS = 12;

const columnsOf = (matrix: number[]): Vec3[] =>
  [0, 4, 8, 12].map((start) => new Vec3().copy(matrix.slice(start, start + 3)));

/** For a matrix without shear, in columns. A mirror becomes a negative scale in x. */
export function decompose(matrix: number[]): Transform {
  const [right, up, back, position] = columnsOf(matrix);
  // An axis of zero length takes its direction from the other two.
  const direction = (axis: Vec3, next: Vec3, last: Vec3, fallback: Vec3) =>
    [axis, next.clone().cross(last)].find((vector) => vector.length() > 0)?.clone() ?? fallback.clone();
  const forward = direction(back, right, up, Vec3.Z).scale(-1);
  const rotation = new Quat().setLookDirection(forward, direction(up, back, right, Vec3.Y));
  const scale = [Vec3.X, Vec3.Y, Vec3.Z].map((axis, index) =>
    axis.clone().rotate(rotation).dot([right, up, back][index]),
  );
  return { position, quaternion: rotation, scale };
}

/**
 * One transform or, for a matrix with shear, an outer and an inner one. One-sided Jacobi rotations V make the columns
 * square to each other, and then M = (M V) transpose(V), where neither factor has shear.
 */
export function decomposeSheared(matrix: number[]): Transform[] {
  const columns = columnsOf(matrix);
  const turned = [Vec3.X, Vec3.Y, Vec3.Z].map((axis) => axis.clone());
  let hasShear = false;
  for (let step = 0; step < 3 * MAX_SWEEPS; step++) {
    const [i, j] = [step % 3, (step + 1) % 3];
    const [a, b, product] = [columns[i].dot(columns[i]), columns[j].dot(columns[j]), columns[i].dot(columns[j])];
    if (!(Math.abs(product) > SQUARE_COSINE * Math.sqrt(a * b))) continue;
    hasShear = true;
    const zeta = (b - a) / (2 * product);
    const tangent = (zeta < 0 ? -1 : 1) / (Math.abs(zeta) + Math.sqrt(1 + zeta * zeta));
    const cosine = 1 / Math.sqrt(1 + tangent * tangent);
    for (const vectors of [columns, turned]) {
      const first = vectors[i].clone();
      vectors[i].addScaled(vectors[j], -tangent).scale(cosine);
      vectors[j].addScaled(first, tangent).scale(cosine);
    }
  }
  if (!hasShear) return [decompose(matrix)];
  const outer = columns.flatMap((column) => [...column.toArray(), 0]);
  const inner = (["x", "y", "z"] as const).flatMap((row) => [...turned.map((axis) => axis[row]), 0]);
  return [decompose(outer), decompose([...inner, 0, 0, 0, 1])];
}
