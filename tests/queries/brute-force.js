// Queries the slow way, by other formulas than the library's: every triangle is moved into the world and tried.
import { Group, InstancedMesh, Mesh, Scene, sphereGeometry, Vec3 } from "rastile";
import { times } from "../support/random.js";
import { configured, randomTransform, scatter, soup, unlit } from "../support/scenes.js";

export const minus = (a, b) => new Vec3().copy(a).subtract(b);

/** Nested, mirrored and unevenly scaled meshes and instances, some of them hidden. */
export function randomScene(random) {
  const placed = (node) => configured(node, randomTransform(random, { reach: 1.5, mayMirror: true }));
  const geometries = [
    soup(random, { count: 150, size: 0.25, attributes: ["uvs"] }),
    soup(random, { count: 3 }),
    sphereGeometry({ widthSegments: 9, heightSegments: 6 }),
  ];
  const material = () => unlit({ side: random.pick(["front", "back", "double"]) });
  const nodes = [placed(new Scene())];
  times(7, () => {
    const node = random.pick([
      () => new Group(),
      () => new Mesh(random.pick(geometries), material()),
      () => new Mesh(random.pick(geometries), material()),
      () => scatter(new InstancedMesh(random.pick(geometries), material(), 3), random, { mayMirror: true }),
    ])();
    random.pick(nodes).add(configured(placed(node), { visible: random.chance(0.9) }));
    nodes.push(node);
  });
  return nodes[0];
}

/** Each visible triangle, with its corners and its normal in the world. */
export function* worldTriangles(node) {
  for (let instance = 0; node instanceof Mesh && instance < (node.count ?? 1); instance++) {
    const matrix =
      node instanceof InstancedMesh ? node.worldMatrix.multiply(node.getMatrixAt(instance)) : node.worldMatrix;
    const { positions, vertexCount, indices = times(vertexCount, (vertex) => vertex) } = node.geometry;
    for (let triangle = 0; triangle < indices.length / 3; triangle++) {
      const vertices = [...indices.slice(triangle * 3, triangle * 3 + 3)];
      const corners = vertices.map((vertex) =>
        new Vec3(...positions.slice(vertex * 3, vertex * 3 + 3)).transform(matrix),
      );
      const normal = minus(corners[1], corners[0]).cross(minus(corners[2], corners[0]));
      if (normal.length() === 0) continue;
      normal.normalize().scale(Math.sign(matrix.determinant()));
      // No point of it is farther than this from its first corner, which spares most triangles the exact tests.
      const reach = 1.001 * Math.max(corners[0].distance(corners[1]), corners[0].distance(corners[2]));
      yield { object: node, instance, triangle, vertices, corners, normal, reach };
    }
  }
  for (const child of node.children) if (child.visible) yield* worldTriangles(child);
}

/** Of a point in the triangle's plane, as shares of its area. */
function weightsOf({ corners, normal }, point) {
  const areas = times(3, (at) =>
    minus(corners[(at + 1) % 3], point)
      .cross(minus(corners[(at + 2) % 3], point))
      .dot(normal),
  );
  return areas.map((area) => area / (areas[0] + areas[1] + areas[2]));
}

/** Meets the plane, and then asks whether that point is inside. The direction is of unit length. */
export function hitTriangle(triangle, origin, direction) {
  const distance = minus(triangle.corners[0], origin).dot(triangle.normal) / triangle.normal.dot(direction);
  if (!(distance >= 0)) return null;
  const point = new Vec3().copy(origin).addScaled(direction, distance);
  if (point.distance(triangle.corners[0]) > triangle.reach) return null;
  const weights = weightsOf(triangle, point);
  return weights.every((weight) => weight >= 0) ? { ...triangle, distance, point, weights } : null;
}

export function nearestHit(triangles, origin, direction) {
  const hits = triangles.flatMap((triangle) => hitTriangle(triangle, origin, direction) ?? []);
  return hits.sort((a, b) => a.distance - b.distance)[0] ?? null;
}

/** The best of the foot on the plane, the feet on the edges and the corners. */
export function nearestPoint(triangle, point) {
  const { corners, normal } = triangle;
  const candidates = [...corners];
  const foot = new Vec3().copy(point).addScaled(normal, minus(corners[0], point).dot(normal));
  if (weightsOf(triangle, foot).every((weight) => weight >= 0)) candidates.push(foot);
  corners.forEach((from, at) => {
    const to = corners[(at + 1) % 3];
    const share = minus(point, from).dot(minus(to, from)) / from.distance(to) ** 2;
    if (share > 0 && share < 1) candidates.push(from.clone().lerp(to, share));
  });
  return candidates.sort((a, b) => a.distance(point) - b.distance(point))[0];
}
