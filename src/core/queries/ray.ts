import { checkBoolean, checkNumber, checkOptions } from "../check.ts";
import type { Box3 } from "../math/box3.ts";
import { toDirection, toPoint, Vec3, type Vec3Like } from "../math/vec3.ts";
import { checkBox, checkRadius } from "./arguments.ts";
import { LocalRay, MISS, magnitude, ROUNDING } from "./local-ray.ts";
import { faceNormal } from "./triangle.ts";

export interface RayHit {
  distance: number;
  point: Vec3;
  /** A unit vector out of the surface's front, from whichever side the ray came. */
  normal: Vec3;
}

export interface TriangleHit extends RayHit {
  /** The barycentric weights of the three corners. */
  weights: [a: number, b: number, c: number];
}

const AXES = ["x", "y", "z"] as const;

/**
 * A half-line. Each test gives the first point at which it meets a surface, or `null`; from within a sphere or a box,
 * that is where it leaves.
 *
 * @example
 * const onFloor = screenToRay(camera, x, y, canvas).intersectPlane([0, 0, 0], Vec3.Y)?.point;
 */
export class Ray {
  readonly origin: Readonly<Vec3>;
  /** Of unit length. */
  readonly direction: Readonly<Vec3>;

  constructor(origin: Vec3Like, direction: Vec3Like) {
    this.origin = toPoint(origin, "A ray's origin");
    this.direction = toDirection(direction, "A ray's direction");
  }

  /** The point at that distance, as a new vector. */
  at(distance: number): Vec3 {
    return this.origin.clone().addScaled(this.direction, checkNumber("distance", distance));
  }

  /** The plane through `point` that faces along `normal`. */
  intersectPlane(point: Vec3Like, normal: Vec3Like): RayHit | null {
    const unit = toDirection(normal, "A plane's normal");
    const gap = toPoint(point, "A plane's point").subtract(this.origin).dot(unit);
    return this.#hitAt(gap === 0 ? 0 : gap / this.direction.dot(unit), unit);
  }

  intersectSphere(center: Vec3Like, radius: number): RayHit | null {
    const offset = toPoint(center, "A sphere's centre").subtract(this.origin);
    const along = offset.dot(this.direction);
    // From the nearest point of the line. The usual quadratic loses a small, far sphere to cancellation.
    const aside = offset.addScaled(this.direction, -along);
    const squaredHalfChord = checkRadius(radius) * radius - aside.dot(aside);
    if (squaredHalfChord < 0) return null;
    const halfChord = Math.sqrt(squaredHalfChord);
    const step = along >= halfChord ? -halfChord : halfChord;
    const outward = radius > 0 ? aside.scale(-1).addScaled(this.direction, step) : this.direction.clone().scale(-1);
    return this.#hitAt(along + step, outward.normalize());
  }

  intersectBox(box: Box3): RayHit | null {
    if (checkBox("The box", box).isEmpty) return null;
    const { origin, direction } = this;
    const [entry, exit] = [-Infinity, Infinity].map((distance) => ({ distance, normal: new Vec3() }));
    for (const axis of AXES) {
      const [low, high] = [box.min[axis] - origin[axis], box.max[axis] - origin[axis]];
      if (direction[axis] === 0) {
        if (low > 0 || high < 0) return null;
        continue;
      }
      const sign = Math.sign(direction[axis]);
      const [near, far] = (sign > 0 ? [low, high] : [high, low]).map((gap) => gap / direction[axis]);
      if (near > entry.distance) entry.normal.set(0, 0, 0)[axis] = -sign;
      if (far < exit.distance) exit.normal.set(0, 0, 0)[axis] = sign;
      entry.distance = Math.max(entry.distance, near);
      exit.distance = Math.min(exit.distance, far);
    }
    // At an edge the two are equal, but for rounding.
    if (entry.distance > exit.distance * (1 + ROUNDING)) return null;
    const { distance, normal } = entry.distance >= 0 ? entry : exit;
    return this.#hitAt(distance, normal);
  }

  /** No ray slips between triangles that share an edge. `cullBack` misses one whose corners run clockwise. */
  intersectTriangle(
    a: Vec3Like,
    b: Vec3Like,
    c: Vec3Like,
    options: { cullBack?: boolean | undefined } = {},
  ): TriangleHit | null {
    const { cullBack = false } = checkOptions("intersectTriangle", options, ["cullBack"]);
    const corners = [a, b, c].map((corner) => toPoint(corner, "A triangle's corner"));
    const localRay = new LocalRay(
      this.origin,
      this.direction,
      magnitude(this.origin) + Math.max(...corners.map(magnitude)),
    );
    const positions = corners.flatMap((corner) => corner.toArray());
    const distance = localRay.hitTriangle(positions, 0, 3, 6, checkBoolean("cullBack", cullBack) ? 1 : 0);
    if (distance === MISS) return null;
    return { distance, point: this.at(distance), normal: faceNormal(corners), weights: localRay.weights };
  }

  #hitAt(distance: number, normal: Vec3): RayHit | null {
    if (!(distance >= 0 && distance < Infinity)) return null;
    return { distance: Math.abs(distance), point: this.at(distance), normal };
  }
}
