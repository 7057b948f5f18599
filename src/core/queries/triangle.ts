import { Vec3 } from "../math/vec3.ts";

/** Three points, counter-clockwise from the front. */
export type Corners = readonly Readonly<Vec3>[];

// Reused, since a sphere may be near thousands of triangles.
const edge = /* @__PURE__ */ new Vec3();
const offset = /* @__PURE__ */ new Vec3();
const outward = /* @__PURE__ */ new Vec3();
const onEdge = /* @__PURE__ */ new Vec3();

/** A new unit vector out of the front, or zero if the triangle has no area. */
export function faceNormal(corners: Corners): Vec3 {
  edge.copy(corners[2]).subtract(corners[0]);
  return corners[1].clone().subtract(corners[0]).cross(edge).normalize();
}

/** The point of a triangle that is nearest to `point`: its foot on the plane, unless that lies beyond some edges. */
export function nearestOnTriangle(corners: Corners, normal: Readonly<Vec3>, point: Readonly<Vec3>): Vec3 {
  const nearest = point.clone().addScaled(normal, -offset.copy(point).subtract(corners[0]).dot(normal));
  let leastGap = Infinity;
  for (let corner = 0; corner < 3; corner++) {
    const from = corners[corner];
    edge.copy(corners[(corner + 1) % 3]).subtract(from);
    offset.copy(point).subtract(from);
    if (offset.dot(outward.copy(edge).cross(normal)) <= 0) continue;
    const share = Math.min(Math.max(offset.dot(edge) / edge.dot(edge), 0), 1);
    const gap = onEdge.copy(from).addScaled(edge, share).distance(point);
    if (gap >= leastGap) continue;
    leastGap = gap;
    nearest.copy(onEdge);
  }
  return nearest;
}
