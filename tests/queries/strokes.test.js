// Rays at lines and points, against three.js's Raycaster.
import { Geometry, Lines, Points, raycast } from "rastile";
import * as three from "three";
import { expect, onTestFinished, test, vi } from "vitest";
import { StrokeTest } from "../../src/core/queries/stroke-test.ts";
import { expectClose, expectRefusal } from "../support/expectations.js";
import { Random, times } from "../support/random.js";

const KINDS = {
  points: [(geometry) => new Points(geometry), three.Points, 1],
  pairs: [(geometry) => new Lines(geometry), three.LineSegments, 2],
  strip: [(geometry) => new Lines(geometry, undefined, { mode: "strip" }), three.Line, 1],
  loop: [(geometry) => new Lines(geometry, undefined, { mode: "loop" }), three.LineLoop, 1],
};

test.each(Object.keys(KINDS))("%s are hit as in three.js", (kind) => {
  const [make, Theirs, step] = KINDS[kind];
  const random = new Random(1);
  const positions = Float32Array.from(random.numbers(kind === "points" ? 3000 : 180, -1, 1));
  const ours = Object.assign(make(new Geometry({ positions })), { position: [1, 2, 3], scale: [2, 2, 2] });
  const theirs = new Theirs(
    new three.BufferGeometry().setAttribute("position", new three.BufferAttribute(positions, 3)),
  );
  ours.rotation.y = 1;
  theirs.matrixWorld.fromArray(ours.worldMatrix.elements);
  const hits = times(150, () => {
    const [origin, direction] = [
      new three.Vector3(...random.vector(2.5)).add(ours.position),
      new three.Vector3(...random.vector()).normalize(),
    ];
    const caster = new three.Raycaster(origin, direction);
    caster.params.Points.threshold = caster.params.Line.threshold = 0.1;
    const expected = caster.intersectObject(theirs);
    const hit = raycast(ours, origin.toArray(), direction.toArray(), Infinity, {
      pointThreshold: 0.1,
      lineThreshold: 0.1,
    });
    expect(hit === null).toBe(expected.length === 0);
    if (!hit) return null;
    expect(hit.distance).toBeCloseTo(expected[0].distance, 9);
    // Several may tie, at a shared end or behind the origin.
    const same = expected.find(({ index }) => index === step * hit.triangle);
    expect(same.distance).toBeCloseTo(hit.distance, 9);
    if (kind !== "points") expectClose(hit.point, same.point, 1e-9);
    return hit;
  });
  expect(hits.filter(Boolean).length).toBeGreaterThan(20);
});

test("a threshold is needed, and is in the world's units under any scale", () => {
  const points = new Points(new Geometry({ positions: [0, 0, 0, 0, 0, 1], sizes: [1, 0] }));
  points.scale.set(0.01, 50, 1);
  const cast = (x, y, options) => raycast(points, [x, y, 5], [0, 0, -1], Infinity, options);
  expect(cast(0, 0, { lineThreshold: 1 })).toBeNull();
  for (const [x, y] of [
    [1, 0],
    [0, 1],
  ]) {
    expect(cast(x, y, { pointThreshold: 0.99 })).toBeNull();
    expect(cast(x, y, { pointThreshold: 1.01 })).toMatchObject({
      triangle: 0,
      distance: 5,
      point: { x: 0, y: 0, z: 0 },
    });
  }
  points.geometry.update({ positions: [0, 0, 2] });
  expect(cast(0, 0, { pointThreshold: 0 }).distance).toBe(3);
  expectRefusal(() => cast(0, 0, { pointThreshold: -1 }), "out-of-range", "pointThreshold");
});

test("a ray tests few of a cloud's points", () => {
  const points = new Points(new Geometry({ positions: new Random(2).numbers(150_000, -1, 1) }));
  const tests = vi.spyOn(StrokeTest.prototype, "hit");
  onTestFinished(() => tests.mockRestore());
  expect(raycast(points, [0, 0, 5], [0.01, 0.02, -1], Infinity, { pointThreshold: 0.02 })).not.toBeNull();
  expect(tests.mock.calls.length).toBeLessThan(500);
});
