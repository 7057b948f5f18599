import { Vec3 } from "../math/vec3.ts";

/** Three points, counter-clockwise from the front. */
export type Corners = readonly Readonly<Vec3>[];

/** A unit vector out of the front, or zero if the triangle has no area. */
export function faceNormal(corners: Corners): Vec3 {
  const edgeTo = ({ x, y, z }: Readonly<Vec3>): Vec3 => new Vec3(x - corners[0].x, y - corners[0].y, z - corners[0].z);
  return edgeTo(corners[1]).cross(edgeTo(corners[2])).normalize();
}

function nearestOnEdge(from: Readonly<Vec3>, to: Readonly<Vec3>, point: Readonly<Vec3>): Vec3 {
  const edge = to.clone().subtract(from);
  const share = point.clone().subtract(from).dot(edge) / edge.dot(edge);
  return from.clone().addScaled(edge, Math.min(Math.max(share, 0), 1));
}

/** The point of a triangle that is nearest to `point`: its foot on the plane, unless that lies beyond some edges. */
export function nearestOnTriangle(corners: Corners, normal: Readonly<Vec3>, point: Readonly<Vec3>): Vec3 {
  let nearest: Vec3 | undefined;
  for (let corner = 0; corner < 3; corner++) {
    const [from, to] = [corners[corner], corners[(corner + 1) % 3]];
    const outward = to.clone().subtract(from).cross(normal);
    if (point.clone().subtract(from).dot(outward) <= 0) continue;
    const onEdge = nearestOnEdge(from, to, point);
    if (!nearest || onEdge.distance(point) < nearest.distance(point)) nearest = onEdge;
  }
  return nearest ?? point.clone().addScaled(normal, -point.clone().subtract(corners[0]).dot(normal));
}
