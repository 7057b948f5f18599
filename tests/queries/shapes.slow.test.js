import {
  Box3,
  boxGeometry,
  Mesh,
  overlapBoxes,
  overlapSpheres,
  planeGeometry,
  Ray,
  sphereContacts,
  Vec3,
} from "rastile";
import { expect, test } from "vitest";
import { expectClose, expectRefusal } from "../support/expectations.js";
import { forAll } from "../support/property.js";
import { times } from "../support/random.js";
import { configured, soup } from "../support/scenes.js";
import { hitTriangle, minus, nearestHit, nearestPoint, randomScene, worldTriangles } from "./brute-force.js";

const ORIGIN = [0, 0, 0];
const UNIT_BOX = new Box3(ORIGIN, [1, 1, 1]);
const randomBox = (random) => new Box3().include(random.vector(2)).include(random.vector(2));
const numbersOf = (hit) => (hit ? [hit.distance, ...hit.point, ...hit.normal] : [-1]);

function randomRay(random) {
  const origin = random.vector(2);
  return new Ray(origin, minus(random.vector(), origin));
}

/** Marches along a ray to where `signedDistance` first changes sign, and bisects there. */
function march(ray, signedDistance, range = 8) {
  const hasCrossed = (distance) => signedDistance(ray.at(distance)) > 0 !== signedDistance(ray.origin) > 0;
  let high = times(100 * range, (step) => step / 100).find(hasCrossed);
  for (let width = 0.005; width > 1e-12 && high; width /= 2) if (hasCrossed(high - width)) high -= width;
  return high;
}

test("a ray meets planes and spheres where marching along it does", () =>
  forAll({}, (_, random) => {
    const ray = randomRay(random);
    const [center, radius, normal] = [random.vector(), random.between(0.5, 2), new Vec3(...random.vector())];
    const onSphere = march(ray, (point) => point.distance(center) - radius);
    const sphereHit = onSphere && {
      distance: onSphere,
      point: ray.at(onSphere),
      normal: minus(ray.at(onSphere), center).normalize(),
    };
    expectClose(numbersOf(ray.intersectSphere(center, radius)), numbersOf(sphereHit), 1e-9);
    const onPlane = march(ray, (point) => minus(point, center).dot(normal));
    const hit = ray.intersectPlane(center, normal);
    if (onPlane) expectClose(numbersOf(hit), [onPlane, ...ray.at(onPlane), ...normal.normalize()], 1e-9);
    else expect(hit?.distance ?? Infinity).toBeGreaterThan(7.98);
  }));

test("a ray meets a box where it meets its twelve triangles, from outside or inside", () =>
  forAll(
    {},
    (_, random) => {
      const [ray, box] = [randomRay(random), randomBox(random)];
      const mesh = configured(new Mesh(boxGeometry()), { position: box.center, scale: box.size });
      const expected = nearestHit([...worldTriangles(mesh)], ray.origin, ray.direction);
      expectClose(numbersOf(ray.intersectBox(box)), numbersOf(expected), 1e-9);
    },
    400,
  ));

test("a ray meets a triangle with the right weights, and may miss its back", () =>
  forAll(
    {},
    (_, random) => {
      const [triangle] = worldTriangles(new Mesh(soup(random, { count: 1, reach: 0, size: 2 })));
      const ray = randomRay(random);
      const expected = hitTriangle(triangle, ray.origin, ray.direction);
      const hit = ray.intersectTriangle(...triangle.corners);
      expectClose(
        [...numbersOf(hit), ...(hit?.weights ?? [])],
        [...numbersOf(expected), ...(expected?.weights ?? [])],
        1e-9,
      );
      const isFacing = triangle.normal.dot(ray.direction) < 0;
      expect(ray.intersectTriangle(...triangle.corners, { cullBack: true })).toEqual(isFacing ? hit : null);
    },
    400,
  ));

test("a ray at an edge or a corner hits the triangle, and a ray at a box's corner hits the box", () =>
  forAll(
    {},
    (_, random) => {
      const [a, b, c, origin] = times(4, () => new Vec3(...random.vector(50)));
      for (const target of [a, b, c, a.clone().lerp(b, random.next()), b.clone().lerp(c, random.next())]) {
        const { point, weights } = new Ray(origin, minus(target, origin)).intersectTriangle(a, b, c);
        expectClose(point, target, 1e-8);
        expect(Math.min(...weights)).toBeGreaterThanOrEqual(0);
      }
      expect(new Ray(origin, minus([1, 0, 1], origin)).intersectBox(UNIT_BOX)).not.toBeNull();
    },
    300,
  ));

test("rays that graze, run parallel or come from far away", () => {
  const alongTop = new Ray([-2, 1, 0], [5, 0, -0]);
  expect(numbersOf(alongTop.intersectBox(UNIT_BOX))).toEqual([2, 0, 1, 0, -1, 0, 0]);
  expect(alongTop.intersectBox(new Box3())).toBeNull();
  expect(alongTop.intersectBox(new Box3([0, 2, 0], [1, 3, 1]))).toBeNull();
  expect(alongTop.intersectPlane(ORIGIN, Vec3.Y)).toBeNull();
  expect(alongTop.intersectPlane([0, 1, 0], Vec3.Y).distance).toBe(0);
  expectClose(numbersOf(alongTop.intersectSphere(ORIGIN, 1)), [2, 0, 1, 0, 0, 1, 0]);
  expect(alongTop.intersectTriangle([0, 1, -1], [0, 1, 1], [1, 1, 0])).toBeNull();
  const { distance, normal } = new Ray([0.6, 0, 1e9], [0, 0, -1]).intersectSphere(ORIGIN, 1);
  expectClose([1e9 - distance, ...normal], [0.8, 0.6, 0, 0.8], 1e-6);
});

test("a sphere's contacts in random scenes agree with brute force, the deepest first", async () => {
  let contactCount = 0;
  await forAll(
    {},
    (_, random) => {
      const scene = randomScene(random);
      const triangles = [...worldTriangles(scene)];
      const nameOf = ({ object, instance, triangle }) =>
        [triangles.findIndex((other) => other.object === object), instance, triangle].join();
      times(4, () => {
        const [center, radius] = [random.vector(2), random.between(0.05, 1.2)];
        const expected = new Map();
        for (const triangle of triangles) {
          if (triangle.corners[0].distance(center) > radius + triangle.reach) continue;
          const point = nearestPoint(triangle, center);
          const penetration = radius - point.distance(center);
          if (penetration > 0)
            expected.set(nameOf(triangle), [penetration, ...point, ...minus(center, point).normalize()]);
        }
        const contacts = sphereContacts(scene, center, radius);
        expect(contacts.map(nameOf).sort()).toEqual([...expected.keys()].sort());
        contacts.forEach((contact, at) => {
          expectClose([contact.penetration, ...contact.point, ...contact.normal], expected.get(nameOf(contact)), 1e-8);
          expect(contact.penetration).toBeLessThanOrEqual(contacts[at - 1]?.penetration ?? radius);
        });
        contactCount += contacts.length;
      });
    },
    25,
  );
  expect(contactCount).toBeGreaterThan(500);
});

test("a sphere centred on a surface is pushed out of its front, even under a mirror; one that touches is left", () => {
  const floor = configured(new Mesh(planeGeometry()), { scale: [-3, 1, 1] });
  const [{ normal, penetration }] = sphereContacts(floor, [0.3, 0, 0.2], 0.1);
  expectClose([penetration, ...normal], [0.1, 0, 1, 0]);
  expect(sphereContacts(floor, [0, 0.5, 0], 0.5)).toEqual([]);
  expect(sphereContacts(floor, ORIGIN, 1, { filter: () => false })).toEqual([]);
});

test("an overlap gives the shortest move that parts two boxes, or two spheres", () =>
  forAll(
    {},
    (_, random) => {
      const [box, other] = times(2, () => randomBox(random));
      const [center, otherCenter] = times(2, () => new Vec3(...random.vector()));
      const [radius, otherRadius] = random.numbers(2, 0, 1.2);
      const boxesMeet = (move) =>
        ["x", "y", "z"].every(
          (axis) => box.min[axis] + move[axis] < other.max[axis] && box.max[axis] + move[axis] > other.min[axis],
        );
      const spheresMeet = (move) => center.clone().add(move).distance(otherCenter) < radius + otherRadius;
      for (const [overlap, meet] of [
        [overlapBoxes(box, other), boxesMeet],
        [overlapSpheres(center, radius, otherCenter, otherRadius), spheresMeet],
      ]) {
        expect(overlap !== null).toBe(meet(Vec3.ZERO));
        if (!overlap) continue;
        expect(meet(overlap.normal.clone().scale(overlap.penetration + 1e-9))).toBe(false);
        const directions = [
          Vec3.X,
          Vec3.Y,
          Vec3.Z,
          overlap.normal,
          ...times(10, () => new Vec3(...random.vector()).normalize()),
        ];
        const shorter = directions.flatMap((unit) =>
          [1, -1].map((sign) => unit.clone().scale(sign * 0.999 * overlap.penetration)),
        );
        expect(shorter.every(meet)).toBe(true);
      }
    },
    300,
  ));

test("shapes that only touch do not overlap, and spheres with one centre part upward", () => {
  expect(overlapBoxes(UNIT_BOX, new Box3([1, 0, 0], [2, 1, 1]))).toBeNull();
  expect(overlapBoxes(UNIT_BOX, new Box3())).toBeNull();
  expect(overlapSpheres(ORIGIN, 1, [3, 0, 0], 2)).toBeNull();
  expect(overlapSpheres(ORIGIN, 1, ORIGIN, 2)).toEqual({ normal: Vec3.Y, penetration: 3 });
});

test("bad arguments are refused by name", () => {
  const ray = new Ray(ORIGIN, Vec3.X);
  expectRefusal(() => new Ray(ORIGIN, ORIGIN), "invalid-argument", "direction", "not zero");
  expectRefusal(() => new Ray(ORIGIN, [1, Number.NaN, 0]), "invalid-argument", "direction", "NaN");
  expectRefusal(() => ray.intersectPlane(ORIGIN, ORIGIN), "invalid-argument", "normal");
  expectRefusal(() => ray.intersectSphere(ORIGIN, -1), "out-of-range", "radius");
  expectRefusal(() => ray.intersectBox([ORIGIN, ORIGIN]), "invalid-argument", "Box3");
  expectRefusal(() => ray.intersectTriangle(ORIGIN, ORIGIN), "invalid-argument", "corner");
  expectRefusal(() => sphereContacts(new Mesh(boxGeometry()), [0, Infinity, 0], 1), "invalid-argument", "centre");
  expectRefusal(() => overlapBoxes(UNIT_BOX, null), "invalid-argument", "second box");
});
