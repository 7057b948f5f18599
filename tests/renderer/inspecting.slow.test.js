// Clipping planes, layers, several views, and outlines.
import fc from "fast-check";
import {
  AmbientLight,
  ArrayCamera,
  boxGeometry,
  CellGrid,
  DirectionalLight,
  Group,
  InstancedMesh,
  InstancedSprite,
  Layers,
  Lines,
  Mat4,
  Material,
  Mesh,
  OrthographicCamera,
  PerspectiveCamera,
  Points,
  planeGeometry,
  raycast,
  Scene,
  screenToRay,
  sphereContacts,
  sphereGeometry,
  Texture,
  Vec3,
  VoxelWorld,
} from "rastile";
import { Outline, Vignette } from "rastile/effects";
import { ShaderMaterial } from "rastile/shaders";
import { Layers as ThreeLayers } from "three";
import { describe, expect, test } from "vitest";
import { holdToOracle } from "../oracle/agreement.js";
import { expectClose, expectRefusal, expectRejection } from "../support/expectations.js";
import { countColors, differences, expectDetail, expectSameBytes, pixelAt } from "../support/pictures.js";
import { Random, times } from "../support/random.js";
import { rendererForFile } from "../support/renderers.js";
import {
  configured,
  orbitCamera,
  pixelCamera,
  randomLights,
  randomTransform,
  rectangle,
  soup,
  staged,
  unlit,
} from "../support/scenes.js";
import { medley } from "../support/standard-scenes.js";

const SIZE = { width: 150, height: 100 };
const renderer = await rendererForFile(SIZE);
const alone = await rendererForFile({ ...SIZE, workers: 0, culling: false });
const EVERY_PIXEL = times(150 * 100, (index) => [index % 150, Math.floor(index / 150)]);
const MODES = ["none", "msaa", "ssaa"];

const lookingAt = (target, position, camera = new PerspectiveCamera()) =>
  configured(camera, { position }).lookAt(target);

describe("clipping planes", () => {
  const planesOf = (random, count) =>
    times(count, () => ({ normal: random.vector(), constant: random.between(0, 0.6) }));

  function cutSoups({ projection }, random, hasOneColor) {
    const nodes = [
      [Mesh, 3],
      [Mesh, 3],
      [Mesh, 3],
      [Lines, 2],
      [Points, 1],
    ].map(([Kind, corners], index) => {
      const material = unlit({
        color: random.color(),
        opacity: index === 1 || random.chance(0.2) ? 0.6 : 1,
        lineWidth: 3,
        pointSize: 4,
        clippingPlanes: index === 0 ? null : planesOf(random, random.integer(1, 3)),
        clipIntersection: random.chance(),
      });
      const geometry = soup(random, { count: corners === 1 ? 40 : 5, corners, attributes: hasOneColor ? [] : ["rgb"] });
      return configured(new Kind(geometry, material), randomTransform(random, { reach: 0.3, mayMirror: true }));
    });
    return staged(random, nodes, { projection, clippingPlanes: planesOf(random, random.integer(0, 2)) });
  }

  test.each(["none", "msaa"])("cut triangles, lines and points as the oracle does, with antialias %j", (antialias) => {
    const build = (values, random) => cutSoups(values, random, antialias === "msaa");
    const projection = fc.constantFrom("perspective", "orthographic");
    return holdToOracle(alone, { projection }, build, { antialias, runs: antialias === "msaa" ? 3 : 8 });
  });

  test.each(MODES)("give the same bytes on any threads, culled or not, with antialias %j", async (antialias) => {
    const { scene, camera } = medley(new Random(3));
    const whole = await renderer.capture(scene, camera, { antialias });
    scene.clippingPlanes = planesOf(new Random(4), 2);
    const cut = await renderer.capture(scene, camera, { antialias });
    expect(differences(cut, whole).length).toBeGreaterThan(200);
    expectSameBytes(await alone.capture(scene, camera, { antialias }), cut);
  });

  test("leave no crack and no overlap where intersected planes meet", async () => {
    const random = new Random(5);
    const veil = new Mesh(planeGeometry({ width: 40, depth: 40 }), unlit({ opacity: 0.5, clipIntersection: true }));
    const camera = lookingAt([0, 0, 0], [0.5, 4, 1]);
    for (let round = 0; round < 20; round++) {
      // No point is behind both of the first two.
      const [{ normal }, ...others] = planesOf(random, 7);
      veil.material.clippingPlanes = [
        { normal, constant: 0.1 },
        { normal: normal.map((axis) => -axis), constant: 0.1 },
        ...others,
      ];
      expect(Object.keys(countColors(await alone.capture(new Scene().add(veil), camera)))).toHaveLength(1);
    }
  });

  test("cut voxels, keep the faces that lie in them, and hide what they cut from pick", async () => {
    const world = new VoxelWorld({ ambientOcclusion: false });
    const stone = world.defineBlock({ color: "gray" });
    world.fill([-40, 0, -40], [40, 3, 40], stone);
    const scene = new Scene().add(world, new AmbientLight());
    const camera = lookingAt([0, 3, 0], [21, 30, 35]);
    const floor = await renderer.capture(scene, camera);
    world.fill([-5, 5, -5], [5, 9, 5], world.defineBlock({ color: "red" }));
    scene.clippingPlanes = [{ normal: [0, -1, 0], constant: 3 }];
    expectSameBytes(await renderer.capture(scene, camera), floor);

    scene.clippingPlanes = [];
    await renderer.render(scene, camera);
    const before = EVERY_PIXEL.map((pixel) => renderer.pick(...pixel)?.point);
    const normal = new Vec3(-1, -0.5, -0.3);
    scene.clippingPlanes.push({ normal, constant: 4 });
    await renderer.render(scene, camera);
    const after = EVERY_PIXEL.map((pixel) => renderer.pick(...pixel)?.point);
    const distanceOf = (point) => (point ? point.dot(normal) + 4 : 0);
    expect(before.filter((point) => distanceOf(point) < -1).length).toBeGreaterThan(1000);
    expect(after.filter((point) => distanceOf(point) < -0.05)).toEqual([]);
    expect(before.filter((point, at) => distanceOf(point) > 0.05 && !(after[at]?.distance(point) < 0.05))).toEqual([]);
  });

  test.each(["scene", "material"])("of a %s cut shadows only with clipShadows", async (kind) => {
    const roof = configured(new Mesh(boxGeometry({ width: 4, height: 0.1, depth: 2 })), { position: [0, 3, 0] });
    const ground = configured(new Mesh(boxGeometry({ width: 3.8, height: 0.1, depth: 8 })), { castsShadows: false });
    const scene = new Scene().add(roof, ground, new DirectionalLight({ direction: [0, 1, 0], castsShadows: true }));
    const camera = lookingAt([0, 0, 0], [0, 2, 0.001], new OrthographicCamera({ height: 4 }));
    const owner = kind === "scene" ? scene : roof.material;
    // It cuts the right half of the roof, and none of the ground.
    owner.clippingPlanes = [{ normal: [-1, -1, 0], constant: 3 }];
    const shadows = async () => {
      const picture = await renderer.capture(scene, camera);
      return [50, 100].map((x) => pixelAt(picture, x, 50)[0] < 100);
    };
    expect(await shadows()).toEqual([true, true]);
    owner.clipShadows = true;
    expect(await shadows()).toEqual([true, false]);
    owner.clippingPlanes[0].constant = 0.5;
    owner.clippingPlanes[0].normal = [0, -1, 0];
    expect(await shadows()).toEqual([false, false]);
  });

  test.each(["scene", "material"])("of a %s show what a cell grid's walls hid", async (kind) => {
    const grid = new CellGrid({ size: [3, 3, 12] }).carve([1, 1, 8], [2, 2, 11]).carve([1, 1, 1], [2, 2, 4]);
    const crate = configured(new Mesh(boxGeometry(), unlit()), { position: [1.5, 1.5, 2.5], scale: [0.5, 0.5, 0.5] });
    const scene = new Scene().add(grid, crate);
    (kind === "scene" ? scene : grid.material).clippingPlanes = [{ normal: new Vec3(0, 0, -1), constant: 6 }];
    await renderer.render(scene, lookingAt([1.5, 1.5, 0], [1.5, 1.5, 10]));
    expect(renderer.pick(75, 50)?.object === crate).toBe(true);
    const saved = CellGrid.fromBytes(grid.toBytes()).material.clippingPlanes;
    expect(saved).toEqual(kind === "scene" ? null : [{ normal: [0, 0, -1], constant: 6 }]);
  });

  test("that are not planes are refused, also after an edit", async () => {
    const plane = { normal: [0, 1, 0], constant: 0 };
    const made = (clippingPlanes) => () => new Material({ clippingPlanes });
    expectRefusal(made(plane), "invalid-argument", "an array");
    expectRefusal(made([plane, { normal: [0, 0, 0], constant: 1 }]), "invalid-argument", "clippingPlanes[1].normal");
    expectRefusal(made(times(9, () => plane)), "out-of-range", "at most 8");
    const scene = configured(new Scene(), { clippingPlanes: [plane] });
    plane.constant = NaN;
    await expectRejection(() => renderer.render(scene, new PerspectiveCamera()), "invalid-argument", "[0].constant");
  });
});

describe("layers", () => {
  test("have the masks that three.js's have", () => {
    const random = new Random(1);
    const [own, theirs] = [new Layers(), new ThreeLayers()];
    for (let round = 0; round < 200; round++) {
      const method = random.pick(["set", "enable", "disable", "toggle", "enableAll", "disableAll", "isEnabled"]);
      const layer = random.integer(0, 31);
      expect([own[method](layer), own.mask]).toEqual([theirs[method](layer), theirs.mask | 0]);
      expect(own.test(new Layers())).toBe(theirs.test(new ThreeLayers()));
    }
    expectRefusal(() => own.set(32), "out-of-range", "layer");
  });

  test("hide nodes, lights and shadows as if they were not there, but not their children", async () => {
    const random = new Random(2);
    const world = new VoxelWorld();
    world.fill([0, 0, 0], [1, 1, 1], world.defineBlock({ color: "red" }));
    const [child, parent] = [new Mesh(sphereGeometry({ radius: 1 })), new Mesh(soup(random, { count: 30 }))];
    const hidden = [parent, world, ...randomLights(random)];
    const sun = new DirectionalLight({ direction: [1, 1, 1], castsShadows: true });
    parent.receivesShadows = false;
    const scene = new Scene().add(...hidden, sun);
    const camera = lookingAt([0, 0, 0], [1, 2, 4]);
    parent.add(child);
    const all = await renderer.capture(scene, camera);
    for (const node of hidden) node.layers.set(31);
    const some = await renderer.capture(scene, camera);
    camera.layers.enable(31);
    expectSameBytes(await renderer.capture(scene, camera), all);
    expect(parent.clone().layers.isEnabled(31)).toBe(true);
    expectSameBytes(some, await renderer.capture(scene.remove(...hidden).add(child), camera));
    expectDetail(some);
  });

  test("choose what queries find", () => {
    const [near, far] = [0, -5].map((z) => configured(new Mesh(boxGeometry()), { position: [0, 0, z] }));
    const [scene, camera] = [new Scene().add(near.add(far)), new PerspectiveCamera()];
    near.layers.set(3);
    camera.layers.enable(3);
    const distances = [{}, { camera }, { layers: near.layers }].map(
      (options) => raycast(scene, [0, 0, 5], [0, 0, -1], 99, options).distance,
    );
    expect(distances).toEqual([9.5, 4.5, 4.5]);
    expect(
      [{}, { layers: near.layers }].map((options) => sphereContacts(scene, [0, 1, 0], 0.6, options).length > 0),
    ).toEqual([false, true]);
  });
});

describe("several views", () => {
  const RECTS = [
    [0, 0, 75, 100],
    [75, 20, 75, 60],
    [60, 10, 30, 30],
  ];
  const { scene } = medley(new Random(2));
  const cameras = RECTS.map(([left, top, width, height], index) =>
    configured(orbitCamera(new Random(index), index === 1 ? "orthographic" : "perspective"), {
      viewport: { left: left / 150, top: top / 100, width: width / 150, height: height / 100 },
    }),
  );
  const viewAt = (x, y) =>
    RECTS.findLastIndex(([left, top, width, height]) => x >= left && y >= top && x < left + width && y < top + height);

  test.each(MODES)("are each what its camera alone draws and picks, with antialias %j", async (antialias) => {
    const settings = { antialias, effects: [new Vignette()] };
    const stats = await configured(renderer, settings).render(scene, new ArrayCamera(cameras));
    const joined = renderer.readPixels();
    let trianglesDrawn = 0;
    for (const [index, [left, top, ...size]] of RECTS.entries()) {
      configured(alone, settings).setSize(...size);
      await configured(alone, { culling: true }).render(scene, configured(cameras[index].clone(), { viewport: null }));
      trianglesDrawn += alone.stats.trianglesDrawn;
      const own = alone.readPixels();
      const describe = (picture, from, x, y) => {
        const { object, triangle, point } = from.pick(x, y) ?? {};
        return `${pixelAt(picture, x, y)} ${object?.id} ${triangle} ${point?.toArray()}`;
      };
      const inside = EVERY_PIXEL.filter((pixel, at) => at % 7 === 0 && viewAt(...pixel) === index);
      expect(inside.map(([x, y]) => describe(joined, renderer, x, y))).toEqual(
        inside.map(([x, y]) => describe(own, alone, x - left, y - top)),
      );
    }
    for (const each of [renderer, alone]) configured(each, { antialias: "none", effects: [] }).setSize(150, 100);
    alone.culling = false;
    expect(stats).toMatchObject({ ...SIZE, trianglesDrawn });
    expect(renderer.pick(140, 5)).toBeNull();
    expect(pixelAt(joined, 140, 5)).toEqual(
      pixelAt(await renderer.capture(configured(new Scene(), { background: scene.background }), cameras[0]), 0, 0),
    );
  });

  test("have rays through their own pixels", async () => {
    await renderer.render(new Scene().add(new Mesh(sphereGeometry({ radius: 1.5 }))), cameras[1]);
    const { origin, direction } = screenToRay(cameras[1], 115.5, 45.5, renderer);
    const { object, point } = renderer.pick(115, 45);
    expectClose(point, raycast(object, origin, direction).point, 1e-3);
  });

  test("replace a waiting frame, are replaced, and stop at a signal", async () => {
    const [several, one] = [new ArrayCamera(cameras), orbitCamera(new Random(9))];
    for (const order of [
      [one, one, several],
      [several, several, one],
    ]) {
      const [, second, third] = await Promise.all(order.map((camera) => renderer.render(scene, camera)));
      expect(second).toBe(third);
      expectSameBytes(renderer.readPixels(), await alone.capture(scene, order[2]));
    }
    const stopper = new AbortController();
    const stopped = renderer.render(scene, several, { signal: stopper.signal });
    stopper.abort();
    await expectRejection(() => stopped, "aborted");
    expectSameBytes(await renderer.capture(scene, several), await alone.capture(scene, several));
  });

  test("are refused in pixels, and without cameras", () => {
    const placed = (viewport) => () => configured(new PerspectiveCamera(), { viewport });
    expectRefusal(placed({ left: 0, top: 0, width: 640, height: 480 }), "out-of-range", "a share of the picture");
    expectRefusal(placed({ left: 0.6, top: 0, width: 0.6, height: 1 }), "out-of-range", "within the picture");
    expectRefusal(() => new ArrayCamera([]), "invalid-argument", "one or more");
  });
});

describe("an outline", () => {
  const camera = pixelCamera(SIZE);
  const [RED, BLUE] = ["255,0,0,255", "0,0,255,255"];
  const outlined = (scene, options, antialias = "none", by = renderer) => {
    const effects = [new Outline({ visibleEdgeColor: "red", hiddenEdgeColor: "blue", ...options })];
    return by.capture(scene, camera, { antialias, effects });
  };

  test.each(MODES)("covers the pixels within its thickness of the silhouette, with antialias %j", async (antialias) => {
    const [chosen, cover] = [rectangle([20, 20, 100, 50, 5], { color: "lime" }), rectangle([70, 0, 80, 100, 2])];
    const scene = new Scene().add(new Group().add(chosen), cover);
    const options = { selectedObjects: [chosen.parent], edgeThickness: 5 };
    const [picture, plain] = [
      await outlined(scene, options, antialias),
      await renderer.capture(scene, camera, { antialias }),
    ];
    const wrong = EVERY_PIXEL.filter(([x, y]) => {
      const distance = Math.hypot(Math.max(20 - x, x - 119, 0), Math.max(20 - y, y - 69, 0));
      const found = pixelAt(picture, x, y).join();
      if (distance === 0 || distance >= 6) return found !== pixelAt(plain, x, y).join();
      return distance <= 5 && ((x < 70 && found !== RED) || (x > 77 && found !== BLUE));
    });
    expect(wrong).toEqual([]);
    expectSameBytes(await outlined(scene, options, antialias, alone), picture);
    expect(pixelAt(await outlined(scene, { ...options, hiddenEdgeColor: null }), 122, 40)).toEqual([
      255, 255, 255, 255,
    ]);
  });

  test("takes one instance as pick gives it, and blended objects, on a transparent background", async () => {
    const tiles = new InstancedMesh(rectangle([0, 0, 20, 20]).geometry, unlit({ opacity: 0.5 }), 3);
    for (const index of [0, 1, 2]) tiles.setMatrixAt(index, new Mat4().compose([10 + 40 * index, -40, 0]));
    const scene = configured(new Scene(), { background: null }).add(tiles);
    await renderer.render(scene, camera);
    const edges = async (selectedObjects) => {
      const picture = await outlined(scene, { selectedObjects });
      return [9, 49, 89].map((x) => pixelAt(picture, x, 50).join() === RED);
    };
    expect(await edges([renderer.pick(60, 50)])).toEqual([false, true, false]);
    expect(await edges([0, 2].map((instance) => ({ object: tiles, instance })))).toEqual([true, false, true]);
    expect(await edges([tiles])).toEqual([true, true, true]);
    expect(await edges([])).toEqual([false, false, false]);
    expectRefusal(() => new Outline({ selectedObjects: [null] }), "invalid-argument", "selectedObjects");
  });

  const LEFT_HALF = new Texture({ width: 2, height: 1, data: [0, 255, 0, 255, 0, 0, 0, 0], filter: "nearest" });
  const SHADED = { shading: "unlit", surface: "void surface(inout Surface s) { s.alpha *= step(s.uv.x, 0.5); }" };
  test.each([
    ["a map", () => unlit({ map: LEFT_HALF, blending: "alpha", depthWrite: false }), true],
    ["an additive map", () => unlit({ map: LEFT_HALF, blending: "additive" }), true],
    ["an alpha map", () => unlit({ alphaMap: LEFT_HALF, blending: "alpha" }), true],
    ["a shader", () => new ShaderMaterial({ ...SHADED, blending: "alpha" }), true],
    ["an opaque map", () => unlit({ map: LEFT_HALF }), false],
    ["no map", () => unlit(), false],
  ])("goes around what shows of particles with %s", async (_, material, isHalved) => {
    const sprites = new InstancedSprite(material(), 2).setPositions([40, -50, 0, 110, -50, 0]).setSizes([40, 40]);
    const scene = new Scene().add(sprites.setOpacityAt(1, 0));
    const picture = await outlined(scene, { selectedObjects: [sprites] });
    const edges = times(150, (x) => x).filter((x) => pixelAt(picture, x, 50).join() === RED);
    expect(edges).toEqual(isHalved ? [18, 19, 40, 41] : [18, 19, 60, 61]);
    expectSameBytes(await outlined(scene, { selectedObjects: [sprites] }, "none", alone), picture);
  });

  test.each(MODES)("is not hidden by its own object, with antialias %j", async (antialias) => {
    const { scene, camera: own } = medley(new Random(2));
    const effects = (hiddenEdgeColor) => [new Outline({ selectedObjects: [scene], hiddenEdgeColor })];
    const picture = await renderer.capture(scene, own, { antialias, effects: effects("blue") });
    expectSameBytes(await alone.capture(scene, own, { antialias, effects: effects(null) }), picture);
    expect(countColors(picture)["255,255,255,255"]).toBeGreaterThan(200);
  });
});
