import {
  AmbientLight,
  boxGeometry,
  DirectionalLight,
  Material,
  Mesh,
  OrthographicCamera,
  PerspectiveCamera,
  PointLight,
  Scene,
  sphereGeometry,
  Texture,
  Vec3,
  VoxelWorld,
} from "rastile";
import { describe, expect, test } from "vitest";
import { countColors, expectDetail, expectSameBytes, pixelAt } from "../support/pictures.js";
import { Random, times } from "../support/random.js";
import { rendererForFile, rendererForTest } from "../support/renderers.js";
import { configured, noiseTexture } from "../support/scenes.js";
import { asMeshes, colorKinds, roughWorld, SIDES } from "./plain-blocks.js";

const SIZE = { width: 300, height: 200 };
const renderer = await rendererForFile({ ...SIZE, workers: 0 });

const GLASS = [0x60c0ff, 0xff8060].map((color) => ({ color, opacity: 0.5 }));

function litScene(...nodes) {
  const sun = new DirectionalLight({ direction: [2, 3, 1], intensity: 0.7 });
  return configured(new Scene(), { background: 0x203040 }).add(sun, new AmbientLight({ intensity: 0.3 }), ...nodes);
}

const plainScene = (...nodes) => configured(new Scene(), { background: 0 }).add(new AmbientLight(), ...nodes);

function cameraAt(position, target = [0, 0, 0], camera = new PerspectiveCamera({ fov: 50, near: 0.1, far: 2000 })) {
  camera.position = position;
  camera.lookAt(target);
  return camera;
}

/** From near enough for clipping to so far that a block is under a pixel, from below, and without perspective. */
const VIEWS = {
  "from among them": () => cameraAt([0.3, 6.2, 0.4], [9, 0, 7]),
  near: () => cameraAt([13.1, 14.3, 17.2]),
  below: () => cameraAt([-21, -26, 30]),
  far: () => cameraAt([-150, 110, -170]),
  orthographic: () => cameraAt([-30, 25, 41], [0, 0, 0], new OrthographicCamera({ height: 41, near: 1, far: 200 })),
};

/** The two differ by rounding, and in pixels whose centres lie within a hundredth of a pixel of an edge. */
function expectAlike(actual, expected, mostShare = 0.012) {
  const background = pixelAt(expected, 0, 0);
  let [off, drawn] = [0, 0];
  for (let start = 0; start < actual.data.length; start += 4) {
    const wanted = expected.data.subarray(start, start + 4);
    if (wanted.some((byte, channel) => byte !== background[channel])) drawn++;
    if (wanted.some((byte, channel) => Math.abs(byte - actual.data[start + channel]) > 3)) off++;
  }
  expectDetail(expected, 10);
  expect(off / drawn).toBeLessThanOrEqual(mostShare);
}

/** `arrange` gets the world and then its meshes, and gives a scene for each. */
async function expectLikeMeshes(world, camera, { arrange = litScene, meshes = asMeshes(world), mostShare } = {}) {
  const expected = await renderer.capture(arrange(meshes), camera);
  expectAlike(await renderer.capture(arrange(world), camera), expected, mostShare);
}

describe("a world looks like its blocks as plain meshes", () => {
  const random = new Random(1);
  const texture = () =>
    noiseTexture(random, { width: 4, height: 4, filter: "nearest", hasAlpha: true, mipmaps: false });
  const worlds = {
    coloured: colorKinds(random, 40),
    textured: [
      { texture: { top: texture(), side: texture(), bottom: texture() } },
      { texture: texture(), color: "gold" },
    ],
    "cut out": [{ color: "gray" }, { texture: texture(), alphaTest: 0.5 }],
    glassy: [...colorKinds(random, 6), ...GLASS],
  };
  describe.each(Object.keys(worlds))("%s", (name) => {
    const world = roughWorld(random, worlds[name]);
    const meshes = asMeshes(world);
    test.each(Object.keys(VIEWS))("%s", async (view) => {
      // Far away, nearly every pixel is near some edge. Blended triangles are sorted one by one, and faces whole.
      await expectLikeMeshes(world, VIEWS[view](), { meshes, mostShare: view === "far" ? 0.05 : 0.012 });
    });
  });

  const world = (name = "coloured") => roughWorld(new Random(2), worlds[name]);

  test("turned, stretched and mirrored", async () => {
    const pose = { position: [1, 2, 3], rotation: [0.3, 1, 0.2], scale: [-1.3, 0.7, 1] };
    for (const view of [VIEWS.near, VIEWS.below]) {
      await expectLikeMeshes(world(), view(), { arrange: (node) => litScene(configured(node, pose)) });
    }
  });

  test("with mipmaps", async () => {
    const textured = roughWorld(random, [{ texture: noiseTexture(random, { width: 32, height: 32, wrap: "clamp" }) }]);
    await expectLikeMeshes(textured, VIEWS.near(), { mostShare: 0.03 });
  });

  test.each(Object.keys(worlds))("%s, among solid and blended meshes, under a lamp, in fog", async (name) => {
    const arrange = (node) => {
      const ball = configured(new Mesh(sphereGeometry(), new Material({ color: "red" })), { scale: [6, 6, 6] });
      const pane = new Mesh(boxGeometry(), new Material({ color: "cyan", opacity: 0.4 }));
      configured(pane, { position: [6.3, 2, 6.3], scale: [5, 12, 5] });
      const lamp = configured(new PointLight({ range: 20 }), { position: [4, 9, 9] });
      return configured(litScene(node, ball, pane, lamp), { fog: { color: 0x203040, near: 10, far: 45 } });
    };
    await expectLikeMeshes(world(name), VIEWS.near(), { arrange });
  });

  test("casting and receiving shadows, as blocks that are opaque, cut out or glass", async () => {
    // A mesh's far sides cast too, so only blocks that are kept or cut out whole have the same shadow.
    const cutOut = (alpha) => ({
      texture: new Texture({ width: 1, height: 1, data: [90, 200, 90, alpha] }),
      alphaTest: 0.5,
    });
    const world = () => roughWorld(new Random(2), [{ color: "gray" }, cutOut(200), cutOut(50), GLASS[0]]);
    const arrange = (node, castsShadows = true) => {
      const ball = configured(new Mesh(sphereGeometry(), new Material()), { position: [6, 9, 5], scale: [3, 3, 3] });
      const floor = configured(new Mesh(boxGeometry(), new Material()), { position: [0, -10, 0], scale: [60, 1, 60] });
      const scene = litScene(node, ball, floor);
      scene.children[0].castsShadows = castsShadows;
      return scene;
    };
    await expectLikeMeshes(world(), VIEWS.orthographic(), { arrange });
    const [shadowed, bare] = await Promise.all(
      [true, false].map((casts) => renderer.capture(arrange(world(), casts), VIEWS.orthographic())),
    );
    expect(shadowed.data.filter((byte, index) => byte < bare.data[index] - 20).length).toBeGreaterThan(5000);
  });
});

test("no crack opens between faces of any size, from any side", async () => {
  const random = new Random(3);
  const world = new VoxelWorld({ ambientOcclusion: false });
  const white = world.defineBlock();
  // A closed cave one block thick, whose inner walls are broken into faces of all sizes.
  world.fill([-61, -41, -61], [61, 41, 61], white).fill([-60, -40, -60], [60, 40, 60], 0);
  for (let bump = 0; bump < 3000; bump++) {
    const place = [random.integer(-60, 59), random.integer(-40, 39), random.integer(-60, 59)];
    const axis = bump % 3;
    place[axis] = random.pick(axis === 1 ? [-40, 39] : [-60, 59]);
    world.setBlock(...place, white);
  }
  const scene = plainScene(world);
  for (let view = 0; view < 60; view++) {
    const eye = view % 4 ? [random.between(-58, 58), random.between(-38, 38), random.between(-58, 58)] : [0, 0, 0];
    const camera = cameraAt(eye, view % 4 ? random.vector(50) : [1, view % 3, view % 5]);
    camera.fov = random.pick([10, 60, 90, 130]);
    expect(countColors(await renderer.capture(scene, camera)), `View ${view}`).toEqual({ "255,255,255,255": 60_000 });
  }
});

test("far chunks have fewer faces, which cover all that the blocks do, unless lodError is 0", async () => {
  const random = new Random(10);
  const scene = plainScene(roughWorld(random, [{}], { reach: 70 }));
  const [coarse, exact] = [
    await rendererForTest({ ...SIZE, workers: 0 }),
    await rendererForTest({ ...SIZE, lodError: 0 }),
  ];
  const draw = async (one, camera) => ({ ...(await one.render(scene, camera)), ...one.readPixels() });
  // At about 512 blocks, chunks of both kinds meet.
  for (const distance of [300, 490, 512, 530, 700]) {
    const camera = configured(cameraAt([0.6 * distance, 0.48 * distance, -0.64 * distance]), { fov: 14 });
    const [less, all] = [await draw(coarse, camera), await draw(exact, camera)];
    expect(all.data.filter((byte, index) => byte > less.data[index])).toHaveLength(0);
    expect(countColors(all)["255,255,255,255"]).toBeGreaterThan(5000);
    if (distance === 300) expectSameBytes(less, all);
    else expect(less.trianglesDrawn).toBeLessThan((distance === 700 ? 0.75 : 1) * all.trianglesDrawn);
  }
});

describe("glass and water", () => {
  test("are one layer, with no inner faces, seams or gaps, whatever their colours", async () => {
    const world = new VoxelWorld({ ambientOcclusion: false });
    const [one, other] = times(2, () => world.defineBlock({ opacity: 0.5 }));
    world.fill([-70, -3, -70], [70, 3, 70], one).fill([0, -3, -70], [20, 3, 70], other);
    const random = new Random(4);
    for (let view = 0; view < 12; view++) {
      const camera = cameraAt([random.between(-9, 9), 3.5 + 5 * view, random.between(-9, 9)], [0, -200, 40]);
      const size = view % 2 ? SIZE : { width: 90, height: 60 };
      const colors = countColors(await renderer.capture(plainScene(world), camera, size));
      expect(Object.keys(colors), `View ${view}`).toEqual(["128,128,128,255"]);
    }
  });

  test("are still one layer from afar, where their faces merge", async () => {
    const world = new VoxelWorld({ ambientOcclusion: false });
    const [water, glass] = times(2, () => world.defineBlock({ color: "red", opacity: 0.5 }));
    const random = new Random(5);
    const scene = configured(plainScene(world), { background: "white" });
    world.fill([-150, -3, -150], [150, 3, 150], water).fill([0, -3, -150], [20, 3, 150], glass);
    // Islands break the surface into faces of many sizes. On a white background, a gap would be white.
    const island = world.defineBlock({ color: "black" });
    times(900, () =>
      world.setBlock(Math.floor(random.between(-90, 90)), 2, Math.floor(random.between(-90, 90)), island),
    );
    const exact = await rendererForTest({ ...SIZE, workers: 0, lodError: 0 });
    const coarse = await rendererForTest({ ...SIZE, workers: 0, lodError: 2 });
    for (const distance of [505, 560, 700]) {
      const camera = configured(cameraAt([0.6 * distance, 0.48 * distance, -0.64 * distance]), { fov: 6 });
      const merged = await coarse.render(scene, camera);
      const colors = countColors(coarse.readPixels());
      expect(Object.keys(colors).sort(), `From ${distance}`).toEqual(["0,0,0,255", "128,0,0,255", "255,128,128,255"]);
      expect(merged.trianglesDrawn).toBeLessThan((await exact.render(scene, camera)).trianglesDrawn);
    }
  });

  test("blend from back to front, from either side", async () => {
    const world = new VoxelWorld({ ambientOcclusion: false });
    world.setBlock(0, 0, -33, world.defineBlock({ color: "red", opacity: 0.5 }));
    world.setBlock(0, 0, 1, world.defineBlock({ color: "blue", opacity: 0.5 }));
    const seenFrom = async (z) => {
      return pixelAt(await renderer.capture(plainScene(world), cameraAt([0.5, 0.5, z], [0.5, 0.5, 0])), 150, 100);
    };
    expect(await seenFrom(9)).toEqual([64, 0, 128, 255]);
    expect(await seenFrom(-40)).toEqual([128, 0, 64, 255]);
  });
});

test("ambient occlusion darkens toward a wall, also one in the next chunk, and can be switched off", async () => {
  const world = new VoxelWorld();
  const white = world.defineBlock();
  world.fill([-9, -1, -9], [9, 0, 9], white).fill([-1, 0, -9], [0, 1, 9], white);
  const camera = configured(new OrthographicCamera({ height: 2 }), { position: [0, 5, 0] });
  camera.rotation.x = -Math.PI / 2;
  const rowOf = async () => {
    const picture = await renderer.capture(plainScene(world), camera);
    return [140, 150, 175, 200, 249, 290].map((x) => pixelAt(picture, x, 100)[0]);
  };
  // Two blocks touch each corner at the wall, and each takes 22% of the light.
  const expected = [0.005, 0.255, 0.505, 0.995].map((x) => 255 * (1.055 * (1 - 0.44 * (1 - x)) ** (1 / 2.4) - 0.055));
  expect(await rowOf()).toEqual([255, ...expected.map(Math.round), 255]);
  world.ambientOcclusion = false;
  expect(await rowOf()).toEqual(times(6, () => 255));
});

test.each(SIDES)("the texture toward $normal is upright and not mirrored", async ({ normal, right, up }) => {
  const texels = [0, 1, 2, 3].map((index) => [60 * index, 255 - 60 * index, 0, 255]);
  const world = new VoxelWorld();
  const texture = new Texture({ width: 2, height: 2, data: texels.flat(), filter: "nearest" });
  world.setBlock(0, 0, 0, world.defineBlock({ texture }));
  const eye = normal.map((value, axis) => 0.5 + 2 * value - 0.001 * up[axis] * normal[1]);
  const camera = cameraAt(eye, [0.5, 0.5, 0.5]);
  expect(camera.right.dot(right)).toBeCloseTo(1);
  const picture = await renderer.capture(plainScene(world), camera);
  expect(times(4, (index) => pixelAt(picture, index & 1 ? 180 : 120, index & 2 ? 70 : 130))).toEqual(texels);
});

describe("an edit", () => {
  test("shows in the next frame, just as in a world that was built that way", async () => {
    const random = new Random(5);
    const world = roughWorld(random, [...colorKinds(random, 4), ...GLASS], { ambientOcclusion: true });
    const [scene, camera] = [litScene(world), VIEWS.near()];
    for (let round = 0; round < 10; round++) {
      await renderer.render(scene, camera);
      const id = round === 5 ? world.defineBlock({ texture: noiseTexture(random) }) : random.integer(0, 6);
      for (let edit = 0; edit < 5; edit++)
        world.setBlock(...times(3, () => random.integer(-1, 1) * random.integer(0, 3)), id);
      world.fill([round, 0, -1], [round + 2, 40, 0], round % 3 ? id : 0);
      const edited = await renderer.capture(scene, camera);
      const fresh = litScene(VoxelWorld.load(world.save()));
      expectSameBytes(edited, await renderer.capture(fresh, camera), `Round ${round}`);
      fresh.dispose();
    }
  });

  test("does not reach a frame that was asked for before it", async () => {
    const [world, same] = times(2, () => roughWorld(new Random(6), colorKinds(new Random(6), 4)));
    const threaded = await rendererForTest(SIZE);
    const before = threaded.capture(litScene(world), VIEWS.near());
    for (let x = -9; x < 9; x++) world.setBlock(x, 2, 5, 0).setBlock(x, 7, 5, 1);
    expectSameBytes(await before, await renderer.capture(litScene(same), VIEWS.near()));
  });

  test("meshes only the chunks that it touches", async () => {
    const world = new VoxelWorld();
    world.fill([-96, -32, -96], [96, 20, 96], world.defineBlock());
    const [scene, camera] = [litScene(world), VIEWS.far()];
    const meshed = async () => (await renderer.render(scene, camera)).threads[0].jobs.unpack;
    expect(await meshed()).toBeGreaterThanOrEqual(72);
    expect(await meshed()).toBe(0);
    for (const [place, chunks] of [
      [[5, 5, 5], 1],
      [[31, 5, 5], 2],
      [[0, 0, 0], 8],
    ]) {
      world.setBlock(...place, 0);
      expect(await meshed()).toBe(chunks);
    }
  });
});

describe("the picture is the same", () => {
  const random = new Random(7);
  const leaves = { texture: noiseTexture(random, { hasAlpha: true, contrast: 230 }), alphaTest: 0.5 };
  const kinds = [...colorKinds(random, 20), ...GLASS, leaves];
  const scene = litScene(roughWorld(random, kinds, { reach: 40, ambientOcclusion: true }));
  const pictures = (one) => Promise.all(Object.values(VIEWS).map((view) => one.capture(scene, view())));

  test.each([
    { workers: 1, raster: "main" },
    { workers: 3, raster: "shared" },
    { workers: 2, raster: "workers" },
    { workers: 0, culling: false },
  ])("with %j", async (options) => {
    const expected = await pictures(renderer);
    const actual = await pictures(await rendererForTest({ ...SIZE, ...options }));
    for (const [index, name] of Object.keys(VIEWS).entries()) expectSameBytes(actual[index], expected[index], name);
  });

  test("a billion blocks from the origin", async () => {
    const drawAt = (corner) => {
      const world = roughWorld(new Random(8), kinds, { corner, ambientOcclusion: true });
      const camera = VIEWS.near();
      camera.position.add(corner);
      return renderer.capture(litScene(world), camera);
    };
    expectAlike(await drawAt([2 ** 30, -(2 ** 29), -(2 ** 30)]), await drawAt([0, 0, 0]), 0.002);
  });
});

test("pick finds the world, and a mesh before it", async () => {
  const world = roughWorld(new Random(9), colorKinds(new Random(9), 3));
  const ball = configured(new Mesh(sphereGeometry(), new Material()), { position: [0, 12, 0] });
  const picking = await rendererForTest(SIZE);
  await picking.render(litScene(world, ball), cameraAt([0, 40, 0.1]));
  expect(picking.pick(150, 100).object).toBe(ball);
  expect(picking.pick(170, 120)).toEqual({ object: world, instance: 0, triangle: null, point: expect.any(Vec3) });
  expect(picking.pick(1, 1)).toBeNull();
});
