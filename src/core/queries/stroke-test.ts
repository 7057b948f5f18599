// A ray against lines or points. They have no area, so a ray hits those that it passes within a threshold of. That is
// measured in the world, since in the node's own space the threshold may be any ellipsoid.
import type { Topology } from "../geometry/topology.ts";
import type { Mat4 } from "../math/mat4.ts";
import { Vec3 } from "../math/vec3.ts";
import { MISS } from "./local-ray.ts";
import type { Ray } from "./ray.ts";

interface Strokes {
  topology: Topology;
  positions: Readonly<Float32Array>;
  /** Of points. */
  sizes: Readonly<Float32Array> | undefined;
}

const clamp = (share: number): number => (share > 0 ? Math.min(share, 1) : 0);

export class StrokeTest {
  /** How far the threshold reaches along any of the node's own axes. */
  readonly reach: number;
  /** Of the last line or point that was tested, the place that is nearest to the ray, from the ray's origin. */
  readonly nearest = new Vec3();
  readonly #along = new Vec3();
  readonly #strokes: Strokes;
  readonly #worldFromNode: Mat4;
  readonly #ray: Ray;
  readonly #threshold: number;

  constructor(ray: Ray, threshold: number, strokes: Strokes, worldFromNode: Mat4, { elements: m }: Mat4) {
    this.#ray = ray;
    this.#threshold = threshold;
    this.#strokes = strokes;
    this.#worldFromNode = worldFromNode;
    this.reach = threshold * Math.max(...[0, 1, 2].map((row) => Math.hypot(m[row], m[row + 4], m[row + 8])));
  }

  /** How far along the ray it comes nearest to that line or point, or `MISS`. */
  hit(primitive: number): number {
    const { topology, sizes } = this.#strokes;
    const { direction } = this.#ray;
    const first = topology.indices.data[primitive * topology.primitive];
    const nearest = this.#read(first, this.nearest);
    if (topology.primitive === 1) {
      if (sizes && sizes[first] <= 0) return MISS;
    } else {
      const along = this.#read(topology.indices.data[2 * primitive + 1], this.#along).subtract(nearest);
      nearest.addScaled(along, this.#nearestShare(nearest, along));
    }
    const distance = Math.max(nearest.dot(direction), 0);
    const aside = this.#along.copy(nearest).addScaled(direction, -distance);
    return aside.dot(aside) <= this.#threshold * this.#threshold ? distance : MISS;
  }

  /** How far along a line from `start` it comes nearest to the ray, from 0 to 1. */
  #nearestShare(start: Vec3, along: Vec3): number {
    const { direction } = this.#ray;
    const [depth, slope, squaredLength] = [start.dot(direction), along.dot(direction), along.dot(along)];
    const squaredAcross = squaredLength - slope * slope;
    // All of a parallel line is equally near, and its nearer end is met first.
    const isParallel = squaredAcross <= 1e-14 * squaredLength;
    const share = isParallel ? +(slope < 0) : clamp((depth * slope - start.dot(along)) / squaredAcross);
    // Behind the ray's start, its nearest point is its origin.
    return depth + share * slope >= 0 ? share : clamp(-start.dot(along) / squaredLength);
  }

  #read(vertex: number, target: Vec3): Vec3 {
    const { positions } = this.#strokes;
    target.set(positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2]);
    return target.transform(this.#worldFromNode).subtract(this.#ray.origin);
  }
}
