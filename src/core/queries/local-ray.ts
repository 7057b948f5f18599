// A ray against a triangle, by Möller and Trumbore's method, made watertight.
//
// Where a ray passes through an edge or a vertex, rounding could put it outside of all the triangles that meet there.
// So each test widens the triangle by a `tolerance` that bounds the rounding error: a few last bits of the largest
// coordinate involved.
import type { Vec3 } from "../math/vec3.ts";

/** The tolerance for each unit of the largest coordinate. */
export const ROUNDING = 16 * Number.EPSILON;
/** A triangle must look this many tolerances wide. Otherwise it is edge-on, and a hit's position is noise. */
const MIN_WIDTH = 16;

/** Which side of a triangle a ray may hit, as the sign that the determinant must have; 0 for either. */
export type Facing = 1 | -1 | 0;

export const MISS = -1;

/** The L1 norm, which is a cheap upper bound of the length. */
export function magnitude({ x, y, z }: Readonly<Vec3>): number {
  return Math.abs(x) + Math.abs(y) + Math.abs(z);
}

/** A ray in the space of what it is tested against. Distances count in lengths of its direction. */
export class LocalRay {
  // Plain fields that start as floats: V8 reads those much faster than private or boxed ones.
  readonly x = Number.NaN;
  readonly y = Number.NaN;
  readonly z = Number.NaN;
  readonly dx = Number.NaN;
  readonly dy = Number.NaN;
  readonly dz = Number.NaN;
  readonly tolerance = Number.NaN;
  private readonly tolerancePerEdge = Number.NaN;
  /** The weights of the second and third corners at the last hit. */
  private u = Number.NaN;
  private v = Number.NaN;

  /** `extent` bounds the coordinates that the origin came from, and those that it will be tested against. */
  constructor(origin: Readonly<Vec3>, direction: Readonly<Vec3>, extent: number) {
    this.x = origin.x;
    this.y = origin.y;
    this.z = origin.z;
    this.dx = direction.x;
    this.dy = direction.y;
    this.dz = direction.z;
    this.tolerance = ROUNDING * extent;
    this.tolerancePerEdge = this.tolerance * magnitude(direction);
  }

  /**
   * The distance to the triangle whose corners start at `a`, `b` and `c` in `positions`, or `MISS`.
   *
   * Cramer's rule solves origin + t d = a + u e + v f, where e and f are the edges from a. With s = origin - a,
   * p = d × f and q = s × e, it gives (t, u, v) = (f·q, s·p, d·q) / (e·p). The division waits for a hit.
   */
  hitTriangle(positions: ArrayLike<number>, a: number, b: number, c: number, facing: Facing): number {
    const ex = positions[b] - positions[a];
    const ey = positions[b + 1] - positions[a + 1];
    const ez = positions[b + 2] - positions[a + 2];
    const fx = positions[c] - positions[a];
    const fy = positions[c + 1] - positions[a + 1];
    const fz = positions[c + 2] - positions[a + 2];
    const px = this.dy * fz - this.dz * fy;
    const py = this.dz * fx - this.dx * fz;
    const pz = this.dx * fy - this.dy * fx;
    const determinant = ex * px + ey * py + ez * pz;
    if (determinant * facing < 0) return MISS;

    const sign = determinant < 0 ? -1 : 1;
    const absDeterminant = determinant * sign;
    const edges = Math.abs(ex) + Math.abs(ey) + Math.abs(ez) + Math.abs(fx) + Math.abs(fy) + Math.abs(fz);
    const margin = this.tolerancePerEdge * edges;
    const sx = this.x - positions[a];
    const sy = this.y - positions[a + 1];
    const sz = this.z - positions[a + 2];
    const u = (sx * px + sy * py + sz * pz) * sign;
    if (u < -margin || u > absDeterminant + margin) return MISS;
    const qx = sy * ez - sz * ey;
    const qy = sz * ex - sx * ez;
    const qz = sx * ey - sy * ex;
    const v = (this.dx * qx + this.dy * qy + this.dz * qz) * sign;
    if (v < -margin || u + v > absDeterminant + margin || !(absDeterminant > MIN_WIDTH * margin)) return MISS;
    const distance = (fx * qx + fy * qy + fz * qz) / determinant;
    if (distance < 0) return MISS;

    this.u = u / absDeterminant;
    this.v = v / absDeterminant;
    return Math.abs(distance);
  }

  /** The barycentric weights of the last hit. The tolerance may have put it just outside, but none of them is negative. */
  get weights(): [a: number, b: number, c: number] {
    const u = Math.min(Math.max(this.u, 0), 1);
    const v = Math.min(Math.max(this.v, 0), 1 - u);
    return [1 - u - v, u, v];
  }
}
