// Cascades and the shadows of local lights, against rays.
import {
  AmbientLight,
  boxGeometry,
  DirectionalLight,
  InstancedSprite,
  Material,
  Mesh,
  OrthographicCamera,
  PerspectiveCamera,
  PointLight,
  planeGeometry,
  Scene,
  SpotLight,
  Sprite,
  Vec3,
  VoxelWorld,
} from "rastile";
import { describe, expect, test } from "vitest";
import { MatrixCamera } from "../../src/core/scene/cameras.ts";
import { isLit, surfacesSeen } from "../oracle/shadows.js";
import { expectClose } from "../support/expectations.js";
import { countColors, differences, expectSameBytes, pixelAt } from "../support/pictures.js";
import { Random, times } from "../support/random.js";
import { rendererForFile, rendererForTest } from "../support/renderers.js";
import { configured } from "../support/scenes.js";

const SIZE = { width: 112, height: 72 };
const renderer = await rendererForFile(SIZE);

const around = (center, size) => ({
  min: center.map((at, axis) => at - size[axis] / 2),
  max: center.map((at, axis) => at + size[axis] / 2),
});

function sceneOf(boxes, light, options) {
  const material = new Material(options);
  const meshes = boxes.map(({ min, max }) => {
    const scale = max.map((end, axis) => end - min[axis]);
    const position = min.map((start, axis) => start + scale[axis] / 2);
    return configured(new Mesh(scale[1] ? boxGeometry() : planeGeometry(), material), {
      position,
      scale: scale.map((side) => side || 1),
    });
  });
  return new Scene().add(light, new AmbientLight({ intensity: 0.2 }), ...meshes);
}

function aimed(node, position, target) {
  configured(node, { position }).lookAt(target);
  return node;
}

/** Away from a shadow's edge, each pixel must be as it is without shadows, or without the light. */
async function expectTraced(boxes, scene, camera, blurAt, leastCount = 100) {
  const [light] = scene.children;
  const { intensity } = light;
  const shadowed = await renderer.capture(scene, camera);
  light.castsShadows = false;
  const lit = await renderer.capture(scene, camera);
  light.intensity = 0;
  const dark = await renderer.capture(scene, camera);
  configured(light, { castsShadows: true, intensity });
  const toLight = (point) =>
    (light.direction ? light.direction.clone().scale(1e6) : light.worldPosition.subtract(point)).toArray();
  const counts = { lit: 0, dark: 0 };
  const wrong = [];
  const surfaces = surfacesSeen(boxes, camera, SIZE);
  surfaces.forEach((surface, pixel) => {
    if (!surface || lit.data[4 * pixel] < dark.data[4 * pixel] + 4) return;
    const expected = isLit(boxes, surface, toLight, blurAt(surface));
    if (expected === undefined) return;
    counts[expected ? "lit" : "dark"]++;
    if (Math.abs(shadowed.data[4 * pixel] - (expected ? lit : dark).data[4 * pixel]) > 1)
      wrong.push({ ...surface, expected });
  });
  expect(wrong.slice(0, 3)).toEqual([]);
  expect(Math.min(counts.lit, counts.dark)).toBeGreaterThan(leastCount);
}

const PLAIN = around([0, 0, 0], [5000, 0, 5000]);
const WING = around([0, 4, -12], [10, 0.2, 3]);
const sun = (options) =>
  new DirectionalLight({ direction: [1, 2, 0.7], intensity: 0.8, castsShadows: true, ...options });

describe("over a huge plain", () => {
  /** Slabs that grow with their distance, one of them high above the view. */
  const slabs = (random) =>
    times(14, (index) => {
      const far = 4 * 1.55 ** index;
      const across = (random.next() - 0.5) * far;
      return around([across, far * (index % 2 ? 0.1 : 0.2), -far], [0.25 * far, 0.2 * far, 0.25 * far]);
    });
  const world = (seed) => [PLAIN, WING, around([200, 400, 115], [6, 1, 6]), ...slabs(new Random(seed))];
  const blurByDistance = ({ distance }) => 0.014 * Math.max(distance, 3);

  test.each([
    [1, { far: 4000 }, [0, 2, 0], [0, 0, -20]],
    [2, { far: Infinity, fov: 100 }, [6, 10, -4], [-5, 0, -22]],
    [3, { far: 5000, fov: 25 }, [30, 300, 200], [0, 0, -400]],
  ])("shadows lie where rays say at every distance, for seed %i", async (seed, options, eye, target) => {
    const camera = aimed(new PerspectiveCamera(options), eye, target);
    await expectTraced(world(seed), sceneOf(world(seed), sun()), camera, blurByDistance);
  });

  test("so they do for an orthographic camera, with a short range or a huge one", async () => {
    for (const range of [{}, { near: -1e6, far: 1e6 }]) {
      const camera = aimed(new OrthographicCamera({ height: 24, ...range }), [40, 60, 30], [0, 0, -18]);
      const boxes = world(4).slice(0, 9);
      await expectTraced(boxes, sceneOf(boxes, sun(), { shading: "pbr" }), camera, () => 0.25);
    }
  });

  test("a wing's shadow holds still while the camera turns, zooms and creeps", async () => {
    const scene = sceneOf([PLAIN, WING], sun({ shadowMapSize: 256 }));
    // Each looks at one point of the shadow's soft edge, with its middle pixel.
    const edge = new Vec3(3, 0, -13);
    const random = new Random(5);
    const seen = new Set();
    for (let frame = 0; frame < 8; frame++) {
      const eye = edge.clone().add([random.next() * 3, 2, 9 + random.next()]);
      const camera = aimed(new PerspectiveCamera({ fov: 50 + random.next() * 5 }), eye, edge);
      camera.quaternion = camera.quaternion.clone().multiply([0, 0, Math.sin(frame), Math.cos(frame)]);
      seen.add(pixelAt(await renderer.capture(scene, camera, { width: 33, height: 33 }), 16, 16)[0]);
    }
    expect(Math.max(...seen) - Math.min(...seen)).toBeLessThanOrEqual(1);
    expect(Math.min(...seen)).toBeGreaterThan(135);
    expect(Math.max(...seen)).toBeLessThan(225);
  });

  test("the parts of a picture, and the backdrop of glass, have the same shadows as the whole", async () => {
    const scene = sceneOf([PLAIN, around([10, 20, -5], [3, 0.1, 9])], sun({ shadowMapSize: 256 }));
    const matrix = new PerspectiveCamera().projectionMatrix(1);
    const camera = aimed(configured(new MatrixCamera(), { matrix }), [0, 8, -4], [0, 0, -12]);
    const rowOf = async (width) => {
      const picture = await renderer.capture(scene, camera, { width, height: 9, antialias: "ssaa" });
      return times(600, (x) => pixelAt(picture, ((2 * x + 1) * width) / 1200 - 0.5, 4)[0]);
    };
    const whole = await rowOf(600);
    expect(new Set(whole).size).toBeGreaterThan(30);
    expectClose(await rowOf(4200), whole, 1);

    const size = { width: 200, height: 200 };
    const bare = await renderer.capture(scene, camera, size);
    const glass = new Material({ shading: "pbr", transmission: 1, roughness: 0, metalness: 0, ior: 1 });
    const pane = configured(new Mesh(planeGeometry({ width: 40, depth: 40 }), glass), { position: [0, 6, 0] });
    pane.castsShadows = false;
    const through = await renderer.capture(scene.add(pane), camera, size);
    const middleOf = (picture) => times(200, (x) => pixelAt(picture, x, 100)[0]);
    expectClose(middleOf(through), middleOf(bare), 4);
  });

  test("one cascade fades into the next", async () => {
    // Along a rail's shadow, just inside its edge, the ground brightens as the blur widens.
    const scene = sceneOf(
      [PLAIN, around([-50, 30, 0], [100, 1, 2000])],
      sun({ direction: [0, 1, 0], shadowSoftness: 8 }),
    );
    const greys = [];
    for (let distance = 20; distance < 45; distance *= 1.03) {
      const camera = aimed(new PerspectiveCamera(), [0, 0.6 * distance, 0.8 * distance], [-0.2, 0, 0]);
      greys.push(pixelAt(await renderer.capture(scene, camera, { width: 3, height: 3 }), 1, 1)[0]);
    }
    const steps = greys.slice(1).map((grey, index) => grey - greys[index]);
    expect(greys.at(-1) - greys[0]).toBeGreaterThan(20);
    expect(Math.min(...steps)).toBeGreaterThanOrEqual(0);
    expect(Math.max(...steps)).toBeLessThan((greys.at(-1) - greys[0]) / 4);
  });
});

describe("local lights", () => {
  const FLOOR = around([0, 0, 0], [40, 0, 40]);
  const ROOM = [
    FLOOR,
    around([0, 5, -7], [14, 10, 1]),
    around([-7, 5, 0], [1, 10, 13]),
    around([0, 7, -2], [13, 0.5, 9]),
    ...[
      [1.5, 1.5, 0.3],
      [-1.5, 2, -1.6],
      [0.2, 3, -2],
      [-2, 3.4, 1],
      [0, 4.5, -0.8],
      [-1, 1, 1.2],
      [2, 2, -2],
    ].map((at) => around(at, [1, 0.6, 1])),
  ];
  const AT = [0.1, 3, 0.2];
  const camera = aimed(new PerspectiveCamera({ fov: 60 }), [7, 4, 9], [-1, 2.5, -1]);
  const blur = ({ point }) => 0.014 * new Vec3().copy(point).subtract(AT).length();
  const lamp = (options) =>
    configured(new PointLight({ castsShadows: true, intensity: 0.8, ...options }), { position: AT });

  test.each(["lambert", "phong", "pbr"])("a point light's shadows lie where rays say, with %s shading", (shading) =>
    expectTraced(ROOM, sceneOf(ROOM, lamp({ range: shading === "phong" ? 14 : Infinity }), { shading }), camera, blur),
  );

  test.each([0.8, Math.PI / 2])("so do those of a spot light of angle %f", (angle) => {
    const light = aimed(new SpotLight({ castsShadows: true, angle }), AT, [-2, 1, -2]);
    return expectTraced(ROOM, sceneOf(ROOM, light), camera, blur, 50);
  });

  test("and those of a light behind the camera", () => {
    const inside = aimed(new PerspectiveCamera(), [-2.2, 3, -0.8], [-5, 0, -5]);
    return expectTraced(ROOM, sceneOf(ROOM, lamp()), inside, blur);
  });

  test("and those of blocks", () => {
    const boxes = [
      { min: [-16, -1, -16], max: [16, 0, 16] },
      { min: [-3, 0, -3], max: [-1, 2, -1] },
      { min: [2, 1, 0], max: [3, 2, 2] },
    ];
    const blocks = new VoxelWorld({ ambientOcclusion: false });
    const stone = blocks.defineBlock({ color: "white" });
    for (const { min, max } of boxes) blocks.fill(min, max, stone);
    return expectTraced(boxes, sceneOf([], lamp()).add(blocks), camera, blur);
  });

  test("shadow shading shows them, as far as the light reaches", async () => {
    const roof = around([0, 2, 0], [3, 0.1, 1]);
    const scene = sceneOf([roof], lamp({ range: 4.5, intensity: 20 }));
    const floor = new Mesh(planeGeometry({ width: 40, depth: 40 }), new Material({ shading: "shadow", color: 0 }));
    configured(scene, { background: null }).add(floor);
    const alphaAt = async (x, z) => {
      const above = aimed(new PerspectiveCamera(), [x, 1, z + 0.1], [x, 0, z]);
      return pixelAt(await renderer.capture(scene, above, { width: 3, height: 3 }), 1, 1)[3];
    };
    expect([await alphaAt(0, 0), await alphaAt(0, 2), await alphaAt(4, 0)]).toEqual([255, 0, 0]);
  });

  test("glass casts a lighter one", async () => {
    const above = aimed(new PerspectiveCamera(), [0, 1, 0.1], [0, 0, 0]);
    const greys = [];
    for (const options of [{}, { transmission: 1 }, { blending: "additive" }]) {
      const scene = sceneOf([FLOOR, around([0, 2, 0], [3, 0.1, 1])], lamp());
      scene.children.at(-1).material = new Material({ shading: "pbr", ...options });
      greys.push(pixelAt(await renderer.capture(scene, above, { width: 3, height: 3 }), 1, 1)[0]);
    }
    expect(greys[1]).toBeGreaterThan(greys[0] + 20);
    expect(greys[2]).toBeGreaterThan(greys[1]);
  });

  test("that miss the view get no maps, and too many are refused", async () => {
    const small = await rendererForTest({ ...SIZE, workers: 0, memoryLimit: 64 << 20 });
    const scene = sceneOf([PLAIN], lamp());
    const before = await small.capture(scene, camera);
    scene.add(...times(63, (index) => configured(lamp({ range: 9 }), { position: [40 + index, 3, 40] })));
    expectSameBytes(await small.capture(scene, camera), before);
    await expect(async () => small.capture(scene.add(lamp()), camera)).rejects.toMatchObject({
      code: "limit-exceeded",
    });
  });
});

describe.each([
  ["a sun", () => new DirectionalLight({ direction: [1, 3, 1.5] })],
  ["a point light", () => configured(new PointLight({ intensity: 30 }), { position: [2, 7, 3] })],
  ["a spot light", () => aimed(new SpotLight({ intensity: 30 }), [-2, 7, 3], [0, 2, 0])],
])("a lit sprite that casts the shadow of %s", (_, makeLight) => {
  const camera = aimed(new PerspectiveCamera(), [0, 3, 7], [0, 1, 0]);
  const single = () => configured(new Sprite(new Material()), { position: [0, 2, 0], scale: [2, 2, 2] });
  const instanced = () =>
    new InstancedSprite(new Material({ shading: "pbr", opacity: 0.8 }), 1)
      .setPositions([0, 2, 0])
      .setSizes([2])
      .setRotations([1]);

  test.each([
    [single, "none"],
    [instanced, "msaa"],
  ])("does not darken itself, but the floor, and is darkened by a roof (%#)", async (makeSprite, antialias) => {
    const sprite = configured(makeSprite(), { castsShadows: true });
    const floor = configured(new Mesh(planeGeometry({ width: 20, depth: 20 })), { castsShadows: false });
    const scene = new Scene().add(configured(makeLight(), { castsShadows: true }), sprite, floor);
    const pictureWith = (settings) => {
      configured(sprite, { castsShadows: true, receivesShadows: true }, settings);
      return renderer.capture(scene, camera, { antialias });
    };
    const shadowed = await pictureWith({});
    expectSameBytes(shadowed, await pictureWith({ receivesShadows: false }));
    expect(differences(shadowed, await pictureWith({ castsShadows: false })).length).toBeGreaterThan(80);

    scene.add(configured(new Mesh(boxGeometry()), { position: [0, 5, 0], scale: [9, 0.1, 9] }));
    expect(pixelAt(shadowed, 56, 25)[0]).toBeGreaterThan(60);
    expect(pixelAt(await pictureWith({}), 56, 25)[0]).toBe(0);
  });
});

test("a sprite's shadow is whole under a sun straight above it", async () => {
  const sprite = configured(new Sprite(), { position: [0, 20, 0], scale: [2, 2, 2], castsShadows: true });
  const floor = configured(new Mesh(planeGeometry({ width: 20, depth: 20 })), { castsShadows: false });
  const scene = new Scene().add(new DirectionalLight({ direction: [0, 1, 0], castsShadows: true }), sprite, floor);
  const camera = aimed(new OrthographicCamera({ height: 7.2 }), [0, 5, 0], [0, 0, 0]);
  expect(countColors(await renderer.capture(scene, camera))["0,0,0,255"]).toBe(20 * 20);
});

test.each(["none", "msaa", "ssaa"])("threads and culling change no byte, with antialias %s", async (antialias) => {
  const scene = sceneOf([PLAIN, WING], sun({ shadowMapSize: 256 }));
  scene.add(
    configured(new PointLight({ castsShadows: true, shadowMapSize: 128, range: 30 }), { position: [0, 7, -9] }),
  );
  const camera = aimed(new PerspectiveCamera(), [3, 3, 0], [0, 0, -14]);
  const alone = await rendererForTest({ ...SIZE, antialias, workers: 0, culling: false });
  const shared = await rendererForTest({ ...SIZE, antialias });
  expectSameBytes(await shared.capture(scene, camera), await alone.capture(scene, camera));
});

test("the parts of a wide picture and the backdrop of its glass share one drawing of the maps", async () => {
  const timed = await rendererForTest({ width: 4200, height: 16, antialias: "ssaa", workers: 0, timeline: true });
  const boxes = [around([0, 0, 0], [300, 0, 40]), ...[-45, 45].map((x) => around([x, 1, 0], [2, 0.2, 2]))];
  const lamps = [-45, 45].map((x) =>
    configured(new PointLight({ range: 9, castsShadows: true }), { position: [x + 3, 4, 0] }),
  );
  const scene = sceneOf(boxes, lamps[0]).add(lamps[1]);
  const camera = aimed(new OrthographicCamera({ height: 0.4 }), [0, 9, 0], [0, 0, 0]);
  const pane = new Mesh(boxGeometry(), new Material({ shading: "pbr", transmission: 1 }));
  for (const nodes of [[], [configured(pane, { position: [0, 1, 0] })]]) {
    const { timeline } = await timed.render(scene.add(...nodes), camera);
    const stages = timeline.map(({ stage }) => stage);
    expect(stages.lastIndexOf("shadow")).toBeGreaterThan(0);
    expect(stages.lastIndexOf("shadow")).toBeLessThan(stages.indexOf("raster"));
    for (const x of [-45, 45]) {
      const redAt = (offset) => pixelAt(timed.readPixels(), 2100 + 40 * (x + offset), 8)[0];
      expect(redAt(-1.5)).toBe(pixelAt(timed.readPixels(), 1500, 8)[0]);
      expect(redAt(2)).toBeGreaterThan(redAt(-1.5) + 5);
    }
  }
});
