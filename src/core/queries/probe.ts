// The two tests that a ray repeats: against a box by slabs, and against a triangle by Möller and Trumbore's method.
//
// Neither lets a ray leak. Where it passes through an edge or a vertex, rounding could put it outside of all the
// triangles that meet there. So the ray has a thickness, its `slack`, which bounds what rounding can do to it: a few
// last bits of the largest coordinate in play. Both tests give it the benefit of that doubt.
import type { Vec3 } from "../math/vec3.ts";

/** Slack for each unit of the largest coordinate. */
export const ROUNDING = 16 * Number.EPSILON;
/** A triangle must look this many slacks wide. Else it is edge-on, and the place of a hit would be noise. */
const LEAST_WIDTH = 16;

/** Which side of a triangle a ray may hit, as the sign that the determinant must have; 0 for either. */
export type Facing = 1 | -1 | 0;

export const MISS = -1;

/** At least the vector's length. */
export function magnitude({ x, y, z }: Readonly<Vec3>): number {
  return Math.abs(x) + Math.abs(y) + Math.abs(z);
}

/** A ray in the space of what it is tested against. Distances count in lengths of its direction. */
export class Probe {
  /** Of the last hit: the weights of the second and third corners, and whether the triangle faced away. */
  u = 0.5;
  v = 0.5;
  isBehind = false;
  readonly #x: number;
  readonly #y: number;
  readonly #z: number;
  readonly #dx: number;
  readonly #dy: number;
  readonly #dz: number;
  readonly #inverseX: number;
  readonly #inverseY: number;
  readonly #inverseZ: number;
  readonly #slack: number;
  readonly #slackPerEdge: number;

  /** `reach` bounds the coordinates that the origin came from, and those that it will be tested against. */
  constructor(origin: Readonly<Vec3>, direction: Readonly<Vec3>, reach: number) {
    this.#x = origin.x;
    this.#y = origin.y;
    this.#z = origin.z;
    this.#dx = direction.x;
    this.#dy = direction.y;
    this.#dz = direction.z;
    this.#inverseX = 1 / direction.x;
    this.#inverseY = 1 / direction.y;
    this.#inverseZ = 1 / direction.z;
    this.#slack = ROUNDING * reach;
    this.#slackPerEdge = this.#slack * magnitude(direction);
  }

  /**
   * Where the ray enters the box whose least and greatest corners are the six numbers from `at` on: 0 if it starts
   * inside, or `MISS`. A ray that runs along a slab's plane gives a NaN there, which no comparison lets through.
   */
  enterBox(boxes: Float32Array, at: number, limit: number): number {
    const slack = this.#slack;
    const lowX = (boxes[at] - this.#x - slack) * this.#inverseX;
    const lowY = (boxes[at + 1] - this.#y - slack) * this.#inverseY;
    const lowZ = (boxes[at + 2] - this.#z - slack) * this.#inverseZ;
    const highX = (boxes[at + 3] - this.#x + slack) * this.#inverseX;
    const highY = (boxes[at + 4] - this.#y + slack) * this.#inverseY;
    const highZ = (boxes[at + 5] - this.#z + slack) * this.#inverseZ;
    let entry = 0;
    let exit = limit;
    const nearX = this.#inverseX > 0 ? lowX : highX;
    const farX = this.#inverseX > 0 ? highX : lowX;
    if (nearX > entry) entry = nearX;
    if (farX < exit) exit = farX;
    const nearY = this.#inverseY > 0 ? lowY : highY;
    const farY = this.#inverseY > 0 ? highY : lowY;
    if (nearY > entry) entry = nearY;
    if (farY < exit) exit = farY;
    const nearZ = this.#inverseZ > 0 ? lowZ : highZ;
    const farZ = this.#inverseZ > 0 ? highZ : lowZ;
    if (nearZ > entry) entry = nearZ;
    if (farZ < exit) exit = farZ;
    return entry <= exit ? entry : MISS;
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
    const px = this.#dy * fz - this.#dz * fy;
    const py = this.#dz * fx - this.#dx * fz;
    const pz = this.#dx * fy - this.#dy * fx;
    const determinant = ex * px + ey * py + ez * pz;
    if (determinant * facing < 0) return MISS;

    const sign = determinant < 0 ? -1 : 1;
    const whole = determinant * sign;
    const edges = Math.abs(ex) + Math.abs(ey) + Math.abs(ez) + Math.abs(fx) + Math.abs(fy) + Math.abs(fz);
    const doubt = this.#slackPerEdge * edges;
    const sx = this.#x - positions[a];
    const sy = this.#y - positions[a + 1];
    const sz = this.#z - positions[a + 2];
    const u = (sx * px + sy * py + sz * pz) * sign;
    if (u < -doubt || u > whole + doubt) return MISS;
    const qx = sy * ez - sz * ey;
    const qy = sz * ex - sx * ez;
    const qz = sx * ey - sy * ex;
    const v = (this.#dx * qx + this.#dy * qy + this.#dz * qz) * sign;
    if (v < -doubt || u + v > whole + doubt || !(whole > LEAST_WIDTH * doubt)) return MISS;
    const distance = (fx * qx + fy * qy + fz * qz) / determinant;
    if (distance < 0) return MISS;

    this.u = u / whole;
    this.v = v / whole;
    this.isBehind = determinant < 0;
    return Math.abs(distance);
  }

  /** The barycentric weights of the last hit. Slack may have put it just outside, but none of them is negative. */
  get weights(): [a: number, b: number, c: number] {
    const u = Math.min(Math.max(this.u, 0), 1);
    const v = Math.min(Math.max(this.v, 0), 1 - u);
    return [1 - u - v, u, v];
  }
}
