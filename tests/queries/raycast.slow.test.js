import {
  boxGeometry,
  CellGrid,
  Geometry,
  Group,
  InstancedMesh,
  Lines,
  Mat4,
  Material,
  Mesh,
  PerspectiveCamera,
  Points,
  planeGeometry,
  raycast,
  Scene,
  Skin,
  Sprite,
  sphereContacts,
  sphereGeometry,
  Vec3,
  VoxelWorld,
} from "rastile";
import { expect, test } from "vitest";
import { expectClose, expectRefusal } from "../support/expectations.js";
import { forAll } from "../support/property.js";
import { Random, times } from "../support/random.js";
import { configured, randomTransform, soup } from "../support/scenes.js";
import { minus, nearestHit, randomScene, worldTriangles } from "./brute-force.js";

const DOWN = [0, -1, 0];
const heightAt = (node, x = 0.1, z = 0.2) => raycast(node, [x, 100, z], DOWN)?.point.y;

function expectSameHit(hit, expected) {
  if (!expected) return expect(hit).toBeNull();
  expect(hit.object).toBe(expected.object);
  expect([hit.instance, hit.triangle]).toEqual([expected.instance, expected.triangle]);
  const numbersOf = ({ distance, point, normal, weights }) => [distance, ...point, ...normal, ...weights];
  expectClose(numbersOf(hit), numbersOf(expected), 1e-8);
  const { uvs } = hit.object.geometry;
  const uvOf = (part) =>
    expected.vertices.reduce((sum, vertex, at) => sum + expected.weights[at] * uvs[2 * vertex + part], 0);
  if (uvs) expectClose(hit.uv, times(2, uvOf), 1e-8);
  else expect(hit.uv).toBeNull();
}

test("rays into random scenes agree with brute force, for every side and range", async () => {
  let hitCount = 0;
  await forAll(
    {},
    (_, random) => {
      const scene = randomScene(random);
      const triangles = [...worldTriangles(scene)];
      times(20, () => {
        const origin = random.vector(4);
        const direction = minus(random.pick(triangles)?.corners[0] ?? Vec3.ZERO, origin)
          .add(random.vector(0.2))
          .normalize();
        const side = random.pick([undefined, "double", "front", "back", "material"]);
        const range = random.pick([undefined, random.between(0, 6)]);
        const isCulled = ({ object, normal }) =>
          (side === "material" ? object.material.side : side) === (normal.dot(direction) < 0 ? "back" : "front");
        const expected = nearestHit(
          triangles.filter((triangle) => !isCulled(triangle)),
          origin,
          direction,
        );
        const hit = raycast(scene, origin, direction.scale(random.between(0.01, 100)), range, { side });
        expectSameHit(hit, expected?.distance > range ? null : expected);
        if (hit) hitCount++;
      });
    },
    40,
  );
  expect(hitCount).toBeGreaterThan(200);
});

test("a node is searched where its parents put it, even if it is hidden, and a filter leaves out subtrees", () => {
  const [upper, lower] = [2, 0].map((y) => configured(new Mesh(boxGeometry()), { position: [0, y, 0] }));
  const group = configured(new Group(), { position: [0, 10, 0] }).add(upper);
  const scene = new Scene().add(group, lower);
  expect(raycast(scene, [0, 20, 0], DOWN, Infinity, { filter: (node) => node !== group }).object).toBe(lower);
  upper.visible = false;
  expect([heightAt(scene), heightAt(upper)]).toEqual([0.5, 12.5]);
});

test.each([
  ["about the origin", 1, 0],
  ["that is tiny", 1e-3, 0],
  ["that is huge", 1e5, 0],
  ["far from the origin", 1, 1e7],
])("no ray leaks through a vertex or an edge of a closed mesh %s", (_, size, offset) => {
  const random = new Random(1);
  const mesh = new Mesh(sphereGeometry({ widthSegments: 24, heightSegments: 12 }));
  configured(mesh, randomTransform(random, { size, reach: offset }));
  const leaks = [...worldTriangles(mesh)].flatMap(({ corners: [a, b, c] }) =>
    [a, b, a.clone().lerp(b, 0.5), b.clone().lerp(c, random.next())].filter((target) => {
      const origin = new Vec3(...random.vector(0.2 * size)).add(mesh.position);
      return !(
        Math.abs(raycast(mesh, origin, minus(target, origin))?.distance - target.distance(origin)) <
        1e-6 * size
      );
    }),
  );
  expect(leaks).toEqual([]);
});

test("no ray leaks between the instances of a tiled floor", () => {
  const random = new Random(2);
  const floor = configured(
    new InstancedMesh(planeGeometry(), new Material(), 4),
    randomTransform(random, { reach: 500 }),
  );
  times(4, (tile) => floor.setMatrixAt(tile, new Mat4().compose([(tile & 1) - 0.5, 0, (tile >> 1) - 0.5])));
  const distances = times(2000, () => {
    const onSeam = new Vec3(random.pick([0, random.between(-0.9, 0.9)]), 0, 0).transform(floor.worldMatrix);
    const origin = new Vec3(...random.vector(5)).add(onSeam);
    return raycast(floor, origin, minus(onSeam, origin))?.distance - origin.distance(onSeam);
  });
  expectClose(
    distances,
    times(2000, () => 0),
    1e-6,
  );
});

test("rays along a box's faces and edges, and with zero components, hit it", () => {
  const box = new Mesh(boxGeometry({ widthSegments: 4, heightSegments: 4, depthSegments: 4 }));
  const places = [-0.5, -0.25, 0, 0.1, 0.5];
  for (const axis of [0, 1, 2]) {
    const along = (numbers) => times(3, (at) => numbers[(at + axis) % 3]);
    for (const [u, v, sign] of places.flatMap((u) =>
      places.flatMap((v) => [
        [u, v, 1],
        [u, v, -1],
      ]),
    )) {
      const { distance, normal } = raycast(box, along([u, v, 3 * sign]), along([-0 * sign, 0 * sign, -sign]));
      expectClose([distance, ...normal], [2.5, ...along([0, 0, sign])]);
    }
  }
  expect(raycast(box, [0.5 + 1e-9, 0, 3], [0, 0, -1])).toBeNull();
  expect(raycast(box, [0, 0, 3], [0, 0, -1], 2.5).distance).toBe(2.5);
  expect(raycast(box, [0, 0, 0.5], [0, 0, -1], 0).distance).toBe(0);
});

test("at one distance the later node, instance and triangle wins, as in a frame", () => {
  const positions = times(40, () => [0, 0, 0, 0, 0, 1, 1, 0, 0]).flat();
  const meshes = times(2, () => new InstancedMesh(new Geometry({ positions }), new Material(), 3));
  const hit = raycast(new Group().add(...meshes), [0.25, 1, 0.25], DOWN);
  expect([meshes.indexOf(hit.object), hit.instance, hit.triangle]).toEqual([1, 2, 39]);
});

test("bounds and tree follow edit after edit, small or large, with no frame between", () => {
  const random = new Random(3);
  const mesh = new Mesh(soup(random, { count: 300, size: 0.2 }));
  for (let edit = 1; edit <= 12; edit++) {
    const count = edit % 4 === 0 ? 300 : 2;
    const first = random.integer(0, 300 - count);
    mesh.geometry.update({ positions: soup(random, { count, size: 0.2, reach: edit }).positions }, 3 * first);
    const triangles = [...worldTriangles(mesh)];
    for (const { corners } of [triangles[first], random.pick(triangles)]) {
      const origin = random.vector(20);
      const direction = minus(corners[0].clone().lerp(corners[1], 0.5).lerp(corners[2], 0.3), origin).normalize();
      expectSameHit(raycast(mesh, origin, direction), nearestHit(triangles, origin, direction));
    }
  }
});

test("another geometry, a moved instance and a lowered count all show at once", () => {
  const mesh = new InstancedMesh(boxGeometry(), new Material(), 2);
  expect(heightAt(mesh)).toBe(0.5);
  mesh.setMatrixAt(1, new Mat4().compose([0, 3, 0]));
  expect(heightAt(mesh)).toBe(3.5);
  mesh.geometry = boxGeometry({ height: 4 });
  expect(heightAt(mesh)).toBe(5);
  mesh.count = 1;
  expect(heightAt(mesh)).toBe(2);
});

test("queries see each mesh's own morph and skin", () => {
  const { positions, indices } = planeGeometry();
  const forVertices = (numbers) => times(4, () => numbers).flat();
  const geometry = new Geometry({
    positions,
    indices,
    morphTargets: [{ positions: forVertices([0, 8, 0]) }],
    joints: forVertices([0, 0, 0, 0]),
    weights: forVertices([1, 0, 0, 0]),
  });
  const [posed, resting, joint] = [new Mesh(geometry), new Mesh(geometry), new Group()];
  expect(heightAt(posed)).toBe(0);
  posed.morphWeights[0] = 0.5;
  expect([heightAt(posed), heightAt(resting)]).toEqual([4, 0]);
  posed.skin = new Skin({ joints: [joint] });
  for (const x of [10, 20]) {
    joint.position.set(x, 1, 0);
    expect([heightAt(posed), heightAt(posed, x)]).toEqual([undefined, 5]);
    expect(sphereContacts(posed, [x, 5.25, 0], 1)[0].penetration).toBe(0.75);
  }
});

test("a sprite faces the camera that is given, or else the ray", () => {
  const sprite = configured(new Sprite(), { scale: [4, 1, 1], rotation: [1, 2, 3] });
  const hit = raycast(sprite, [5, 0.25, -1], [-1, 0, 0]);
  expectClose([hit.distance, ...hit.normal, ...hit.uv], [5, 1, 0, 0, 0.75, 0.75]);
  const camera = configured(new PerspectiveCamera(), { rotation: [0, 0, Math.PI / 2] });
  expect(raycast(sprite, [0, 1.5, 5], [0, 0, -1])).toBeNull();
  expect(raycast(sprite, [0, 1.5, 5], [0, 0, -1], Infinity, { camera }).distance).toBeCloseTo(5);
});

test("a sprite with no depth is hit, as it is drawn", () => {
  expect(raycast(configured(new Sprite(), { scale: [2, 2, 0] }), [0.9, 0, 5], [0, 0, -1]).distance).toBeCloseTo(5);
});

test("what a turned parent flattens is hidden from queries, as from frames", () =>
  forAll({}, (_, random) => {
    const flattened = configured(new Group(), { scale: [1, 0, 1], rotation: random.vector() });
    flattened.add(configured(new Mesh(boxGeometry()), { rotation: random.vector() }));
    expect(raycast(flattened, flattened.up, flattened.up.scale(-1))).toBeNull();
    expect(sphereContacts(flattened, [0, 0, 0], 2)).toEqual([]);
  }));

test("a disposed node is refused", () => {
  const mesh = new Mesh(boxGeometry());
  mesh.dispose();
  expectRefusal(() => raycast(mesh, [0, 5, 0], DOWN), "disposed", "Mesh");
  expectRefusal(() => sphereContacts(mesh, [0, 0, 0], 1), "disposed", "Mesh");
});

test("the blocks of a moved, turned and stretched world are hit where boxes in their place would be", () =>
  forAll(
    {},
    (_, random) => {
      const transform = randomTransform(random, { mayMirror: true });
      const [world, boxes] = [configured(new VoxelWorld(), transform), configured(new Group(), transform)];
      const stone = world.defineBlock();
      for (const cell of new Set(times(25, () => times(3, () => random.integer(-2, 1)).join()))) {
        const place = cell.split(",").map(Number);
        world.setBlock(...place, stone);
        boxes.add(configured(new Mesh(boxGeometry()), { name: cell, position: place.map((low) => low + 0.5) }));
      }
      const ball = new Mesh(sphereGeometry());
      times(10, () => {
        const origin = new Vec3(...random.vector()).normalize().scale(8);
        const ray = [origin, minus(random.vector(2), origin), random.between(5, 12)];
        const [hit, expected] = [world, boxes].map((node) => raycast(new Group().add(ball, node), ...ray));
        if (!expected || expected.object === ball) return expect(hit?.object).toBe(expected?.object);
        expect([hit.object === world, hit.triangle, hit.cell.join()]).toEqual([true, -1, expected.object.name]);
        expectClose(
          [hit.distance, ...hit.point, ...hit.normal],
          [expected.distance, ...expected.point, ...expected.normal],
          1e-9,
        );
      });
    },
    20,
  ));

test("the walls of a cell grid are hit, unless a mesh is nearer", () => {
  const grid = configured(new CellGrid({ size: [4, 4, 4], cellSize: 2 }), { position: [10, 0, 0] });
  grid.carve([0, 1, 1], [3, 2, 2], { material: new Material() });
  const crate = configured(new Mesh(boxGeometry()), { position: [14, 3, 3] });
  const scene = new Scene().add(crate, grid);
  expect(raycast(scene, [11, 3, 3], [1, 0, 0]).object).toBe(crate);
  const hit = raycast(scene, [11, 3.75, 3], [1, 0, 0]);
  expect([hit.object === grid, hit.triangle, hit.cell]).toEqual([true, -1, [2, 1, 1]]);
  expectClose([hit.distance, ...hit.point, ...hit.normal], [5, 16, 3.75, 3, -1, 0, 0]);
  expect(raycast(scene, [11, 3.75, 3], [1, 0, 0], 4)).toBeNull();
});

test("what has no surface, or is hidden by its transform, is missed", () => {
  const world = new VoxelWorld();
  world.setBlock(0, 0, 0, world.defineBlock());
  const solids = () => [new Mesh(boxGeometry()), world.clone()];
  const scene = new Scene().add(
    new Mesh(new Geometry({ positions: [] })),
    new Mesh(new Geometry({ positions: [0, 0, 0, 1, 0, 2, 2, 0, 4] })),
    new Lines(boxGeometry()),
    new Points(boxGeometry()),
    configured(new Group(), { scale: [1, 0, 1] }).add(...solids()),
    configured(new Group(), { position: [Number.NaN, 0, 0] }).add(...solids()),
  );
  expect(heightAt(scene)).toBeUndefined();
  expect(sphereContacts(scene, [0, 0, 0], 5)).toEqual([]);
});

test("bad arguments are refused by name", () => {
  const scene = new Scene();
  for (const direction of [
    [0, 0, 0],
    [0, Number.NaN, 1],
    [Infinity, 0, 0],
  ]) {
    expectRefusal(() => raycast(scene, [0, 0, 0], direction), "invalid-argument", "direction", "not zero");
  }
  expectRefusal(() => raycast(scene, [Number.NaN, 0, 0], DOWN), "invalid-argument", "origin", "NaN");
  expectRefusal(() => raycast(boxGeometry(), [0, 0, 0], DOWN), "invalid-argument", "node", "Geometry");
  expectRefusal(() => raycast(scene, [0, 0, 0], DOWN, -1), "out-of-range", "maxDistance");
  expectRefusal(() => raycast(scene, [0, 0, 0], DOWN, Number.NaN), "invalid-argument", "maxDistance");
  expectRefusal(() => raycast(scene, [0, 0, 0], DOWN, 1, { side: "both" }), "invalid-argument", "side", '"double"');
  expectRefusal(() => raycast(scene, [0, 0, 0], DOWN, 1, { filter: true }), "invalid-argument", "filter");
  expectRefusal(() => raycast(scene, [0, 0, 0], DOWN, 1, { cull: true }), "unknown-option", "cull");
});
