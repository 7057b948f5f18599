// Turns loose polygons so that their fronts face outward.
import { Vec3 } from "../math/vec3.ts";

type Polygon = Vec3[];

/** A surface whose volume is under this share of the cube on its size is flat, and has no inside. */
const FLATNESS = 1e-9;

function meanOf(points: Vec3[]): Vec3 {
  return points.reduce((sum, point) => sum.add(point), new Vec3()).scale(1 / points.length);
}

/** Six times the volume between the polygons and a point. It is positive if they face away from the point. */
function volumeFrom(apex: Vec3, polygons: Polygon[]): number {
  let volume = 0;
  for (const polygon of polygons) {
    const [first, ...rest] = polygon.map((corner) => corner.clone().subtract(apex));
    for (let at = 1; at < rest.length; at++) volume += first.dot(rest[at - 1].clone().cross(rest[at]));
  }
  return volume;
}

const edgesOf = (polygon: Polygon): [from: string, to: string][] =>
  polygon.map((corner, at) => [`${corner.toArray()}`, `${polygon[(at + 1) % polygon.length].toArray()}`]);

/** Groups polygons that are joined by edges, and reverses some, so that two always run along an edge opposite ways. */
function surfacesOf(polygons: Polygon[]): Polygon[][] {
  const polygonsByEdge = new Map<string, Polygon[]>();
  const polygonsAt = (edge: string[]): Polygon[] => {
    const key = [...edge].sort().join(" ");
    return polygonsByEdge.get(key) ?? (polygonsByEdge.set(key, []).get(key) as Polygon[]);
  };
  for (const polygon of polygons) for (const edge of edgesOf(polygon)) polygonsAt(edge).push(polygon);

  const loose = new Set(polygons);
  const surfaces: Polygon[][] = [];
  for (const first of loose) {
    const surface = [first];
    loose.delete(first);
    for (const polygon of surface) {
      for (const [from, to] of edgesOf(polygon)) {
        const pair = polygonsAt([from, to]);
        // Where three or more meet, as at the root of a fin, the edge says nothing about their sides.
        for (const neighbour of pair.length === 2 ? pair : []) {
          if (!loose.delete(neighbour)) continue;
          if (edgesOf(neighbour).some((edge) => edge[0] === from && edge[1] === to)) reverse(neighbour);
          surface.push(neighbour);
        }
      }
    }
    surfaces.push(surface);
  }
  return surfaces;
}

/** The first corner stays first, so that a bent quad keeps its diagonal. */
function reverse(polygon: Polygon): void {
  polygon.push(...polygon.splice(1).reverse());
}

/**
 * Reverses polygons in place. A surface with an inside, convex or not, faces away from that. A flat one faces away
 * from the middle of the whole model, or if it runs through that, the way its first polygon was given.
 */
export function windOutward(polygons: Polygon[], model: Vec3[]): void {
  const middle = meanOf(model);
  for (const surface of surfacesOf(polygons)) {
    const corners = surface.flat();
    const center = meanOf(corners);
    const size = corners.reduce((most, corner) => Math.max(most, corner.distance(center)), 0);
    const volumes = [center, middle].map((apex) => volumeFrom(apex, surface));
    const volume = volumes.find((found) => Math.abs(found) > FLATNESS * size * size * size) ?? 0;
    if (volume < 0) surface.forEach(reverse);
  }
}
