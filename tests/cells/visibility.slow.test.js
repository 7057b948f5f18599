import {
  AmbientLight,
  boxGeometry,
  CellGrid,
  Glow,
  Headlight,
  Material,
  Mesh,
  OrthographicCamera,
  PerspectiveCamera,
  PointLight,
  Scene,
  Vec3,
} from "rastile";
import { expect, test } from "vitest";
import { countColors, expectDetail, expectSameBytes } from "../support/pictures.js";
import { forAll } from "../support/property.js";
import { Random, times } from "../support/random.js";
import { rendererForFile } from "../support/renderers.js";
import { cameraAt, editAtRandom, openCells, randomMine, texturedMaterial, twoRooms } from "./mines.js";

const renderer = await rendererForFile({ width: 96, height: 64, workers: 0 });

const pointIn = (grid, cell, random) => grid.centerOf(cell).add(random.vector(0.45 * grid.cellSize));

async function draw(scene, camera, culling = true) {
  renderer.culling = culling;
  const stats = await renderer.render(scene, camera);
  return { ...renderer.readPixels(), stats };
}

/** Gives the frames with and without culling, which must be the same. */
async function expectCullingUnseen(scene, camera) {
  const frames = [await draw(scene, camera), await draw(scene, camera, false)];
  expectSameBytes(...frames, `From [${camera.position.toArray()}]`);
  return frames;
}

/** A scene of the grid, with boxes, lamps and glows strewn over its open cells. */
function furnish(grid, random) {
  const scene = new Scene().add(grid, new AmbientLight({ intensity: 0.4 }));
  const cells = openCells(grid);
  const makers = [
    () => new Mesh(boxGeometry(), new Material({ color: random.color() })),
    () => new PointLight({ color: random.color(), range: random.between(1, 9) }),
    () => new Glow({ color: random.color(), size: random.between(1, 6) }),
  ];
  for (const make of makers) {
    times(15, () => scene.add(Object.assign(make(), { position: pointIn(grid, random.pick(cells), random) })));
  }
  scene.background = 0xff00ff;
  return { scene, cells };
}

function lookAlongX(position) {
  const camera = Object.assign(new PerspectiveCamera({ fov: 70 }), { position });
  return camera.lookAt(new Vec3(1, 0, 0).add(position));
}

test("frames with and without portal culling are identical, and the walls have no cracks", async () => {
  const drawn = [0, 0];
  await forAll(
    {},
    async (_, random) => {
      const grid = randomMine(random);
      if (random.chance()) Object.assign(grid, { position: random.vector(900), rotation: random.vector(3) });
      const { scene, cells } = furnish(grid, random);
      for (let view = 0; view < 12; view++) {
        const position = grid.centerOf(random.pick(cells)).add(random.vector(view % 3 === 0 ? 0 : 0.55));
        const camera = cameraAt(position, random, { far: view % 4 === 0 ? random.between(4, 20) : Infinity });
        const frames = await expectCullingUnseen(scene, camera);
        if (camera.far === Infinity) expect(countColors(frames[0])["255,0,255,255"]).toBe(undefined);
        for (const side of [0, 1]) drawn[side] += frames[side].stats.trianglesIn;
      }
      scene.dispose();
    },
    8,
  );
  expect(drawn[0], "most walls should be left out").toBeLessThan(drawn[1] / 3);
});

test("so they are from rock, from outside, on borders, through a wall, orthographically and through glass", () =>
  forAll(
    {},
    async (_, random) => {
      const seeThrough = random.pick([{ opacity: 0.5 }, { wireframe: true }, { side: "back" }]);
      const grid = randomMine(random);
      const { scene, cells } = furnish(grid, random);
      const inside = () => pointIn(grid, random.pick(cells), random);
      const cameras = [
        cameraAt(random.numbers(3, 0, 24), random),
        cameraAt([-30, 40, -20], random).lookAt([26, 12, 26]),
        cameraAt(grid.centerOf(random.pick(cells)).add([1, -1, 0]), random),
        cameraAt(inside(), random, { near: 2.5 }),
        Object.assign(new OrthographicCamera({ height: 6 }), { position: inside() }).lookAt(inside()),
      ];
      for (const camera of cameras) await expectCullingUnseen(scene, camera);
      expectDetail(await draw(scene, cameras[1]));
      Object.assign(grid.blockers[0].material, seeThrough);
      for (let view = 0; view < 3; view++) await expectCullingUnseen(scene, cameraAt(inside(), random));
      scene.dispose();
    },
    6,
  ));

test("every cell that a ray from the eye crosses is in the visible set, and few others are", () =>
  forAll(
    {},
    (_, random) => {
      const grid = randomMine(random, { cellSize: 1 });
      const cells = openCells(grid);
      let [crossedCount, visibleCount] = [0, 0];
      for (let view = 0; view < 4; view++) {
        const camera = cameraAt(pointIn(grid, random.pick(cells), random), random, { fov: 90 });
        const [visible, crossed] = [grid.visibleCells(camera, 1), new Map()];
        const { forward, right, up, position } = camera;
        for (let ray = 0; ray < 300; ray++) {
          const heading = forward.clone().addScaled(right, random.between(-1, 1)).addScaled(up, random.between(-1, 1));
          const { point, cell } = grid.raycast(position, heading);
          const along = times(4, () => position.clone().lerp(point, random.next()).toArray().map(Math.floor));
          for (const found of [cell, ...along]) crossed.set(`${found}`, found);
        }
        expect([...crossed.values()].filter((cell) => !visible.has(cell))).toEqual([]);
        expect(new Set(Array.from(visible, String)).size).toBe(visible.count);
        crossedCount += crossed.size;
        visibleCount += visible.count;
      }
      expect(visibleCount).toBeLessThan(2.5 * crossedCount);
    },
    8,
  ));

test("the visible set ends at a door, at the view distance and at the frustum, and goes on through glass", () => {
  const [grid, camera] = [twoRooms(), lookAlongX([2.5, 2.5, 2.5])];
  const farthest = () => Math.max(...Array.from(grid.visibleCells(camera), ([x]) => x));
  expect(farthest()).toBe(6);
  expect(grid.visibleCells(camera).has([1, 2, 2])).toBe(false);
  grid.findBlocker("gate").material.opacity = 0.5;
  expect(farthest()).toBe(13);
  grid.unseal("gate");
  expect([[13, 2, 2], [10, 1, 4], [99, 2, 2], null].map((cell) => grid.visibleCells(camera).has(cell))).toEqual([
    true,
    false,
    false,
    false,
  ]);
  camera.far = 6;
  expect(farthest()).toBe(8);
  expect(grid.visibleCells(lookAlongX([-20, 2, 2])).count).toBe(openCells(grid).length);
});

test("what is visible and drawn does not grow with tunnels that lie round a bend", async () => {
  const results = [];
  for (const side of [24, 96]) {
    const grid = new CellGrid({ size: [side, 8, side] }).carve([1, 1, 1], [7, 7, 7]);
    grid.carve([7, 2, 2], [13, 3, 3]).carve([12, 2, 2], [13, 3, 17]);
    for (let at = 16; at < side; at += 2)
      grid.carve([0, 2, at], [side, 3, at + 1]).carve([at, 2, 16], [at + 1, 3, side]);
    const camera = lookAlongX([1.5, 2.4, 2.3]).lookAt([20, 2, 12]);
    const { stats } = await draw(new Scene().add(grid), camera);
    results.push([[...grid.visibleCells(camera)], stats.trianglesIn]);
  }
  expect(results[1]).toEqual(results[0]);
});

test("a mesh behind a closed door is culled, but a lamp there still lights what its range reaches", async () => {
  const [grid, camera] = [twoRooms(), lookAlongX([2.5, 2.5, 2.5])];
  const scene = new Scene().add(grid);
  const dark = await draw(scene, camera);
  const glass = new Material({ opacity: 0.5 });
  scene.add(Object.assign(new Mesh(boxGeometry(), glass), { position: [12, 2.5, 2.5] }));
  expect((await draw(scene, camera)).stats.trianglesDrawn).toBe(dark.stats.trianglesDrawn);
  scene.add(Object.assign(new PointLight({ range: 12 }), { position: [11, 2.5, 2.5] }));
  expectDetail((await expectCullingUnseen(scene, camera))[0], 5);
});

test("local rebuilds equal a full one", () =>
  forAll(
    {},
    async (_, random) => {
      const materials = times(3, () => texturedMaterial(random));
      const grid = new CellGrid({ size: [18, 10, 18] });
      const camera = cameraAt([-8, 20, -8], random, { fov: 50 }).lookAt([9, 5, 9]);
      const sceneOf = (node) => new Scene().add(node, new AmbientLight(), new Headlight(camera));
      const scene = sceneOf(grid);
      const wallsOf = (node) =>
        node.produce({ culls: false }).parts.map(({ geometry }) => `${geometry.positions} ${geometry.colors}`);
      for (let edit = 1; edit <= 60; edit++) {
        editAtRandom(grid, random, materials);
        // Every chunk is packed after every edit, so one that should have been dropped stays wrong.
        grid.produce({ culls: false });
        if (edit % 20 !== 0) continue;
        const rebuilt = CellGrid.fromBytes(grid.toBytes());
        expect(Buffer.compare(grid.map.flags, rebuilt.map.flags)).toBe(0);
        expect(wallsOf(grid)).toEqual(wallsOf(rebuilt));
        expectSameBytes(await draw(scene, camera), await draw(sceneOf(rebuilt), camera));
      }
      expectDetail(await draw(scene, camera));
    },
    4,
  ));

test("a change looks at its cell and six neighbours alone, and keeps the geometry of other chunks", () => {
  const grid = randomMine(new Random(5)).carve([10, 2, 10], [15, 7, 15]);
  const before = grid.produce({ culls: false }).parts;
  const [visited, { forEach }] = [new Set(), grid.map];
  grid.map.forEach = (box, visit) => forEach.call(grid.map, box, (...cell) => visited.add(cell[0]) && visit(...cell));
  grid.solidify([12, 4, 12]);
  expect(visited.size).toBe(7);
  const fresh = grid.produce({ culls: false }).parts.filter((part) => !before.includes(part));
  expect(fresh.length).toBeGreaterThan(0);
  for (const { geometry } of fresh) expect(geometry.getBounds().center.distance([24, 8, 24])).toBeLessThan(14);
});

test("a mesh that shows through walls keeps the light of a lamp behind them", async () => {
  const position = [12, 2.5, 2.5];
  const mesh = Object.assign(new Mesh(boxGeometry(), new Material()), { position, renderOrder: 1 });
  const lamp = Object.assign(new PointLight({ color: "lime", range: 2 }), { position: [11, 2.5, 2.5] });
  const [scene, camera] = [new Scene().add(twoRooms(), mesh, lamp), lookAlongX([2.5, 2.5, 2.5])];
  const greenOf = ([{ data }]) => data[4 * (32 * 96 + 48) + 1];
  expect(greenOf(await expectCullingUnseen(scene, camera))).toBe(0);
  mesh.material.depthTest = false;
  expect(greenOf(await expectCullingUnseen(scene, camera))).toBeGreaterThan(100);
});

test("the visible set refuses a point in place of a cell", () => {
  const visible = twoRooms().visibleCells(lookAlongX([2.5, 2.5, 2.5]));
  expect(visible.has([3, 2, 2])).toBe(true);
  expect(() => visible.has([3, 2.5, 2])).toThrow("cell.y must be an integer");
});
