import {
  boxGeometry,
  CellGrid,
  Geometry,
  InstancedMesh,
  Lines,
  Mesh,
  PerspectiveCamera,
  Points,
  raycast,
  Scene,
  Sprite,
  screenToRay,
  sphereGeometry,
  Texture,
  VoxelWorld,
  worldToScreen,
} from "rastile";
import { describe, expect, test } from "vitest";
import { expectClose, expectRefusal } from "../support/expectations.js";
import { pixelAt } from "../support/pictures.js";
import { Random, times } from "../support/random.js";
import { rendererForFile, rendererForTest } from "../support/renderers.js";
import { configured, inPixels, pixelCamera, rectangle, scatter, soup, staged, unlit } from "../support/scenes.js";
import { crowdBehindWalls, RASTER_MODES } from "../support/standard-scenes.js";

const renderer = await rendererForFile({ width: 150, height: 100 });
const camera = pixelCamera(renderer);
const show = (...nodes) => renderer.render(new Scene().add(...nodes), camera);
const EVERY_PIXEL = times(150 * 100, (index) => [index % 150, Math.floor(index / 150)]);

/** Nodes are compared by identity, since a failed comparison of their contents would print whole scenes. */
const isSame = (a, b) => a?.object === b?.object && a?.instance === b?.instance && a?.triangle === b?.triangle;

function expectPick(x, y, object, triangle) {
  const picked = renderer.pick(x, y);
  expect(picked?.object === object, `The object at (${x}, ${y})`).toBe(true);
  if (triangle !== undefined) expect(picked.triangle).toBe(triangle);
}

function litter(random) {
  const nodes = [
    new Mesh(soup(random, { count: 300, size: 0.3 }), unlit()),
    new Mesh(sphereGeometry({ radius: 0.8 }), unlit()),
    scatter(new InstancedMesh(boxGeometry(), unlit(), 3000), random, { reach: 6, size: 0.15 }),
  ];
  return staged(random, nodes);
}

test.each([litter, crowdBehindWalls])(
  "in %o it names the object, instance and triangle that a ray hits",
  async (build) => {
    const view = build(new Random(1));
    const pixels = EVERY_PIXEL.filter((_, index) => index % 7 === 0);
    const hits = pixels.map(([x, y]) => {
      const { origin, direction } = screenToRay(view.camera, x + 0.5, y + 0.5, renderer);
      const hit = raycast(view.scene, origin, direction);
      return hit && { ...hit, instance: hit.instance ?? 0 };
    });
    expect(new Set(hits.map((hit) => hit?.instance)).size).toBeGreaterThan(10);
    for (const raster of RASTER_MODES) {
      await configured(renderer, { raster }).render(view.scene, view.camera);
      const differing = pixels.filter((pixel, index) => !isSame(renderer.pick(...pixel), hits[index]));
      // A frame snaps corners to 1/256 of a pixel, which may move an edge across a centre.
      expect(differing.length).toBeLessThan(0.005 * pixels.length);
    }
  },
);

test("it agrees with the picture at every pixel, for each kind of node", async () => {
  const random = new Random(2);
  const cutout = new Texture({ width: 2, height: 1, data: [255, 255, 255, 255, 255, 255, 255, 0], filter: "nearest" });
  const loose = (corners) => soup(random, { count: 30, corners, size: 0.6, attributes: ["uvs"] });
  const nodes = [
    new Mesh(loose(3), unlit()),
    new Mesh(loose(3), unlit({ map: cutout, alphaTest: 0.5 })),
    new Mesh(loose(3), unlit({ wireframe: true })),
    new Lines(loose(2), unlit({ lineWidth: 2 })),
    new Points(loose(1), unlit({ pointSize: 3 })),
    configured(new Sprite(unlit()), { position: [1, 1, 1] }),
  ];
  for (const [index, { material }] of nodes.entries()) material.color = 30 * (index + 1);
  const view = staged(random, nodes, { background: 0 });
  await renderer.render(view.scene, view.camera);
  const picture = renderer.readPixels();
  const shown = EVERY_PIXEL.map((pixel) => pixelAt(picture, ...pixel)[2] / 30 - 1);
  expect(new Set(shown).size).toBe(1 + nodes.length);
  expect(EVERY_PIXEL.map((pixel) => nodes.indexOf(renderer.pick(...pixel)?.object))).toEqual(shown);
});

test("lines and points have their numbers, and wireframes none", async () => {
  const row = (y) => new Geometry({ positions: inPixels(times(140, (x) => [x + 0.5, y + 0.5])) });
  const [points, strip] = [new Points(row(10), unlit()), new Lines(row(20), unlit(), { mode: "strip" })];
  const wires = rectangle([10.5, 40.5, 50, 50], { wireframe: true });
  await show(points, strip, wires);
  expectPick(130, 10, points, 130);
  expect([129, 130]).toContain(renderer.pick(130, 20).triangle);
  expectPick(30, 40, wires, null);
  expectPick(45, 50, undefined);
});

test("voxels and cell walls give their node", async () => {
  const world = new VoxelWorld();
  world.fill([3, 1, 2], [5, 3, 3], world.defineBlock({ color: "red" }));
  const grid = new CellGrid({ size: [8, 4, 8] }).carve([1, 1, 1], [7, 3, 7]);
  await renderer.render(new Scene().add(world, grid), configured(new PerspectiveCamera(), { position: [4, 2, 6.5] }));
  expectPick(75, 50, world, null);
  expectPick(3, 50, grid, null);
});

test.each([{ opacity: 0.5 }, { blending: "additive" }, { depthWrite: false }, { depthTest: false }])(
  "it sees %j, unless pickAlpha is 1",
  async (options) => {
    const [wall, veil] = [rectangle([0, 0, 50, 100, 2]), rectangle([10, 0, 140, 100, 1], options)];
    await show(wall, veil);
    expectPick(9, 20, wall);
    expectPick(20, 20, veil);
    expectClose(renderer.pick(100, 20).point, [100.5, -20.5, -1], 1e-4);
    renderer.pickAlpha = 1;
    await show(wall, veil);
    renderer.pickAlpha = undefined;
    expectPick(20, 20, wall);
    expectPick(100, 20, undefined);
  },
);

test("it sees through what hardly shows, and not what is behind a wall", async () => {
  const wall = rectangle([0, 0, 150, 100, 5]);
  const faint = [{ opacity: 0.04 }, { blending: "additive", color: "black" }].map((options) =>
    rectangle([0, 0, 150, 100, 1], options),
  );
  await show(wall, ...faint, rectangle([0, 0, 150, 100, 9], { opacity: 0.5 }));
  expectPick(20, 20, wall);
});

test.each(["none", "msaa"])("it outlasts a region that takes several jobs, with antialias %j", async (antialias) => {
  const [wall, veil] = [rectangle([0, 0, 150, 100, 9]), rectangle([0, 0, 150, 50, 8], { opacity: 0.5 })];
  const layers = new InstancedMesh(rectangle([0, 0, 56, 64]).geometry, unlit({ opacity: 0.01 }), 5000);
  await configured(renderer, { antialias }).render(new Scene().add(wall, veil, layers), camera);
  renderer.antialias = "none";
  for (const x of [5, 60, 100]) {
    expectPick(x, 20, veil);
    expectPick(x, 60, wall);
  }
});

test.each([
  ["none", "perspective", 0.5],
  ["none", "orthographic", 0.5],
  ["ssaa", "perspective", 0.75],
  ["msaa", "perspective", undefined],
])(
  "with antialias %j and a camera that is %s, its point is on what it names",
  async (antialias, projection, within) => {
    const far = [1e5, -2e5, 3e5];
    const ball = new Mesh(sphereGeometry({ radius: 1, widthSegments: 64, heightSegments: 32 }), unlit());
    const bubble = configured(new Mesh(ball.geometry, unlit({ opacity: 0.5, side: "front" })), { position: [1, 1, 0] });
    const room = new Mesh(boxGeometry({ width: 9, height: 9, depth: 9 }), unlit({ side: "back" }));
    const view = staged(new Random(3), [ball, bubble, room], { projection, position: far });
    view.camera.position.add(far);
    view.camera.far = 20;
    await configured(renderer, { antialias }).render(view.scene, view.camera);
    renderer.antialias = "none";
    const errors = EVERY_PIXEL.filter((pixel, index) => index % 3 === 0 && renderer.pick(...pixel)).map(([x, y]) => {
      const { object, point } = renderer.pick(x, y);
      const { x: column, y: row } = worldToScreen(view.camera, point, renderer);
      const local = point.subtract(far).subtract(object.position);
      const off = object === room ? Math.max(...local.toArray().map(Math.abs)) - 4.5 : local.length() - 1;
      return [Math.abs(off), Math.hypot(column - x - (within ?? 0.5), row - y - (within ?? 0.5))];
    });
    expect(errors.length).toBeGreaterThan(3000);
    // The balls' faces lie within 0.003 of them. With msaa, a pixel's centre may be beside its surface.
    expect(Math.max(...errors.map(([off]) => off))).toBeLessThan(within ? 0.005 : 0.1);
    expect(Math.max(...errors.map(([, aside]) => aside))).toBeLessThan(0.001);
  },
);

describe("it answers from the last complete frame", () => {
  test("whatever has been edited, captured or begun since", async () => {
    const [first, second] = [rectangle([0, 0, 50, 50]), rectangle([100, 0, 50, 50])];
    const scene = new Scene().add(first);
    await renderer.render(scene, camera);
    await renderer.capture(scene.remove(first).add(second), camera);
    const next = renderer.render(scene, camera);
    expectPick(20, 30, first, 0);
    expectPick(120, 30, undefined);
    await next;
    expectPick(20, 30, undefined);
    expectPick(130, 20, second, 1);
  });

  test("with null before there is one, and outside it", async () => {
    const own = await rendererForTest({ width: 150, height: 100 });
    expect(own.pick(0, 0)).toBeNull();
    await own.render(new Scene().add(rectangle([-9, -9, 200, 200])), camera);
    const isHit = (x, y) => own.pick(x, y) !== null;
    expect([isHit(0, 0), isHit(149.9, 99.9)]).toEqual([true, true]);
    expect([isHit(-0.1, 0), isHit(150, 0), isHit(0, 100)]).toEqual([false, false, false]);
    expectRefusal(() => own.pick(Number.NaN, 0), "invalid-argument", "x");
  });
});
