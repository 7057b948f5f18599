// Measures of the convex hull of a list of points.
import { Box3 } from "../../core/math/box3.ts";
import { cos, sin } from "../../core/math/trig.ts";
import { Vec3 } from "../../core/math/vec3.ts";

const RING_HEIGHTS = 64;
const RING_POINTS = 48;

/** The support function: how far the points go in a direction. */
export function support(points: readonly Vec3[], direction: Readonly<Vec3>): number {
  let most = -Infinity;
  const { x, y, z } = direction;
  for (let index = 0; index < points.length; index++) {
    const point = points[index];
    most = Math.max(most, point.x * x + point.y * y + point.z * z);
  }
  return most;
}

export function boxAround(points: readonly Vec3[]): Box3 {
  return points.reduce((box, point) => box.include(point), new Box3());
}

/** Level unit vectors that share a turn evenly. */
export function levelDirections(count: number): Vec3[] {
  const angles = Array.from({ length: count }, (_, step) => (2 * Math.PI * step) / count);
  return angles.map((angle) => new Vec3(sin(angle), 0, cos(angle)));
}

/** Points around all that these sweep as they turn about the vertical through the middle of `bounds`. */
export function sweep(points: readonly Vec3[], { center, min, size }: Box3): Vec3[] {
  const spacing = (size.y || 1) / RING_HEIGHTS;
  const radii = new Map<number, number>();
  for (const { x, y, z } of points) {
    const ring = Math.round((y - min.y) / spacing);
    const [dx, dz] = [x - center.x, z - center.z];
    radii.set(ring, Math.max(radii.get(ring) ?? 0, Math.sqrt(dx * dx + dz * dz)));
  }
  const directions = levelDirections(RING_POINTS);
  return [...radii].flatMap(([ring, radius]) =>
    directions.map((direction) => new Vec3(center.x, min.y + ring * spacing, center.z).addScaled(direction, radius)),
  );
}
