import { checkOptions } from "../check.ts";
import { Box3 } from "../math/box3.ts";
import { toPoint, Vec3, type Vec3Like } from "../math/vec3.ts";
import type { Mesh } from "../scene/drawables.ts";
import type { SceneNode } from "../scene/node.ts";
import { checkBox, checkRadius } from "./arguments.ts";
import { broadPhase, type Candidate, type QueryOptions } from "./broad-phase.ts";
import { magnitude } from "./local-ray.ts";
import { faceNormal, nearestOnTriangle } from "./triangle.ts";

/** Moving the first shape by `penetration` along `normal`, a unit vector, is the shortest way to part the two. */
export interface Overlap {
  normal: Vec3;
  penetration: number;
}

export interface Contact extends Overlap {
  object: Mesh;
  instance: number;
  triangle: number;
  /** The point of the triangle that is nearest to the sphere's centre. */
  point: Vec3;
}

/** A centre this near to a triangle, as a share of their coordinates, is on it: rounding hides on which side. */
const ON_SURFACE = 1e-12;

/** `null` if the boxes are apart or only touch. */
export function overlapBoxes(first: Box3, second: Box3): Overlap | null {
  checkBox("The first box", first);
  if (checkBox("The second box", second).isEmpty || first.isEmpty) return null;
  const overlap = { normal: new Vec3(), penetration: Infinity };
  for (const axis of ["x", "y", "z"] as const) {
    const [upward, downward] = [second.max[axis] - first.min[axis], first.max[axis] - second.min[axis]];
    if (Math.min(upward, downward) >= overlap.penetration) continue;
    overlap.penetration = Math.min(upward, downward);
    overlap.normal.set(0, 0, 0)[axis] = upward <= downward ? 1 : -1;
  }
  return overlap.penetration > 0 ? overlap : null;
}

/** `null` if the spheres are apart or only touch. Spheres with one centre part along +Y. */
export function overlapSpheres(
  firstCenter: Vec3Like,
  firstRadius: number,
  secondCenter: Vec3Like,
  secondRadius: number,
): Overlap | null {
  const offset = toPoint(firstCenter, "A sphere's centre").subtract(toPoint(secondCenter, "A sphere's centre"));
  const penetration = checkRadius(firstRadius) + checkRadius(secondRadius) - offset.length();
  return penetration > 0 ? { normal: offset.length() > 0 ? offset.normalize() : Vec3.Y.clone(), penetration } : null;
}

/** The triangles are tested in the world, since in a mesh's own space the sphere may be any ellipsoid. */
function addContacts(contacts: Contact[], candidate: Candidate, center: Vec3, radius: number): void {
  const { mesh: object, instance, collider, worldFromMesh, meshFromWorld } = candidate;
  const isMirrored = worldFromMesh.determinant() < 0;
  const reach = [radius, radius, radius];
  const around = new Box3(center.clone().subtract(reach), center.clone().add(reach)).transform(meshFromWorld);
  for (const triangle of collider.bvh.trianglesNear(around)) {
    const corners = collider.bvh.cornersOf(triangle);
    for (const corner of corners) corner.transform(worldFromMesh);
    // A mirror reverses the winding. As when it is drawn, the outside stays the front.
    if (isMirrored) corners.reverse();
    const front = faceNormal(corners);
    if (front.length() === 0) continue;
    const point = nearestOnTriangle(corners, front, center);
    const gap = center.distance(point);
    if (!(gap < radius)) continue;
    const isOnSurface = gap <= ON_SURFACE * (magnitude(center) + magnitude(corners[0]));
    const normal = isOnSurface ? front : center.clone().subtract(point).normalize();
    contacts.push({ object, instance, triangle, point, normal, penetration: radius - gap });
  }
}

/**
 * A contact for each triangle in a subtree that a sphere cuts, from either side, the deepest first.
 *
 * @example
 * const [deepest] = sphereContacts(level, player.position, 0.5);
 * if (deepest) player.position.addScaled(deepest.normal, deepest.penetration);
 */
export function sphereContacts(
  node: SceneNode,
  center: Vec3Like,
  radius: number,
  options: QueryOptions = {},
): Contact[] {
  const middle = toPoint(center, "A sphere's centre");
  checkRadius(radius);
  const contacts: Contact[] = [];
  const overlapsSphere = (x: number, y: number, z: number, otherRadius: number): boolean =>
    (x - middle.x) ** 2 + (y - middle.y) ** 2 + (z - middle.z) ** 2 <= (radius + otherRadius) ** 2;
  const testMesh = (candidate: Candidate): void => addContacts(contacts, candidate, middle, radius);
  broadPhase(node, { overlapsSphere, testMesh }, checkOptions("sphereContacts", options, ["filter", "layers"]));
  return contacts.sort((a, b) => b.penetration - a.penetration);
}
