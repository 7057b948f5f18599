// Light from a picture, and a picture as the background, against sums over every texel.
import {
  AmbientLight,
  EnvironmentLight,
  Material,
  Mesh,
  OrthographicCamera,
  PerspectiveCamera,
  raycast,
  Scene,
  sphereGeometry,
  Texture,
  Vec3,
  VoxelWorld,
} from "rastile";
import { describe, expect, test } from "vitest";
import { linearFromByte } from "../oracle/color.js";
import { expectClose, expectRefusal, expectRejection } from "../support/expectations.js";
import { expectSameBytes, pixelAt } from "../support/pictures.js";
import { Random, times } from "../support/random.js";
import { rendererForFile, rendererForTest } from "../support/renderers.js";
import { configured } from "../support/scenes.js";
import { colorOf, drawPatch, expectLight, patch } from "./swatch.js";

const renderer = await rendererForFile();

/** Of a texel's centre, with its solid angle, as three.js maps it. */
function directionAt(x, y, width, height) {
  const [longitude, latitude] = [2 * Math.PI * ((x + 0.5) / width - 0.5), Math.PI * ((y + 0.5) / height - 0.5)];
  const radius = Math.cos(latitude);
  return [new Vec3(radius * Math.cos(longitude), Math.sin(latitude), radius * Math.sin(longitude)), radius];
}

function panorama(height, radianceAt) {
  const texels = times(2 * height * height, (at) =>
    directionAt(at % (2 * height), (at / (2 * height)) | 0, 2 * height, height),
  );
  const colors = texels.map(([direction], at) => radianceAt(direction, at));
  const map = new Texture({ width: 2 * height, height, type: "float", data: colors.flatMap((color) => [...color, 1]) });
  /** The mean radiance under a lobe, which is given the cosine to its axis. */
  function convolve(axis, lobe) {
    const sum = [0, 0, 0, 0];
    texels.forEach(([direction, solidAngle], at) => {
      const weight = solidAngle * lobe(direction.dot(axis));
      for (let channel = 0; channel < 4; channel++) sum[channel] += weight * (colors[at][channel] ?? 1);
    });
    return sum.slice(0, 3).map((channel) => channel / sum[3]);
  }
  return { map, convolve };
}

const ggx = (roughness) => (cosine) => Math.max(cosine, 0) / (1 - cosine + roughness ** 4 * (1 + cosine)) ** 2;
const even = (...color) => new Texture({ width: 1, height: 1, type: "float", data: [...color, 1] });

/** Each colour tells one coordinate of its direction. */
const compassAt = ({ x, y, z }) => [x, y, z].map((value) => 0.45 + 0.4 * value);
const COMPASS = panorama(32, compassAt);

/** A blue sky over dark ground, with one texel of sun that gives about as much light as all the rest. */
const SUN_AT = 90 * 256 + 170;
const SUNNY = panorama(128, ({ y }, at) =>
  at === SUN_AT ? [3000, 2500, 2000] : y > 0 ? [0.1, 0.2, 0.4] : [0.06, 0.05, 0.02],
);
const [SUN] = directionAt(170, 90, 256, 128);

/** The patch faces +Z, and so sees this direction of the picture. */
function facing(direction, options) {
  const light = new EnvironmentLight(options);
  light.lookAt(direction.clone().scale(-1));
  light.quaternion = light.worldRotation.invert();
  return light;
}

const random = new Random(5);
const DIRECTIONS = [
  ...times(14, () => new Vec3().copy(random.vector()).normalize()),
  Vec3.X,
  Vec3.Z,
  new Vec3(0, -0.6, 0.8),
];
const metal = (roughness) => patch({ shading: "pbr", metalness: 1, roughness });

describe("an environment", () => {
  test("lies as in three.js, and a mirror shows it", async () => {
    for (const direction of DIRECTIONS) {
      expectLight(await colorOf(renderer, [metal(0), facing(direction, { map: COMPASS.map })]), compassAt(direction));
    }
  });

  test.each([2, 3, 4, 5])("is convolved with GGX at level %d, sun and all", async (level) => {
    const roughness = 1 - Math.sqrt(1 - level / 5);
    const nearSun = DIRECTIONS.slice(0, 6).map((offset) => SUN.clone().addScaled(offset, 0.35).normalize());
    for (const direction of [...DIRECTIONS, ...nearSun]) {
      const color = await colorOf(renderer, [metal(roughness), facing(direction, { map: SUNNY.map, intensity: 0.3 })]);
      expectLight(
        color,
        SUNNY.convolve(direction, ggx(roughness)).map((value) => 0.3 * value),
        3,
      );
    }
  });

  test("lights every shading by the cosine: flat faces, smooth ones and voxels", async () => {
    const bent = { normals: [-0.01, 0, 1, 0.01, 0, 1, 0.01, 0, 1, -0.01, 0, 1] };
    const world = new VoxelWorld();
    world.setBlock(0, 0, 0, world.defineBlock({ color: "white" }));
    world.position = [-0.5, -0.5, -0.5];
    const surfaces = [patch(), patch({}, bent), patch({ shading: "phong", specular: 0 }), world];
    for (const direction of DIRECTIONS.slice(8)) {
      const expected = SUNNY.convolve(direction, ggx(1));
      for (const surface of surfaces) {
        expectLight(await colorOf(renderer, [surface, facing(direction, { map: SUNNY.map })]), expected, 2);
      }
    }
  });

  test("that is even keeps its energy within 1%, at any roughness", async () => {
    const map = even(0.7, 0.7, 0.7);
    for (const options of [
      {},
      ...[0, 0.15, 0.3, 0.6, 1].flatMap((roughness) =>
        [0, 1].map((metalness) => ({ shading: "pbr", roughness, metalness })),
      ),
    ]) {
      const ball = new Mesh(sphereGeometry({ radius: 1.5 }), new Material(options));
      const { data } = await drawPatch(renderer, [ball, new EnvironmentLight({ map })], { size: 24 });
      const ratios = [...data].filter((_, at) => at % 4 < 3).map((byte) => linearFromByte(byte) / 0.7);
      expectClose([Math.min(...ratios), Math.max(...ratios)], [1, 1], 0.01);
    }
  });

  test("may be of bytes, adds to others, and follows an update", async () => {
    const map = new Texture({ width: 1, height: 1, data: [128, 64, 0, 255] });
    const lights = [
      new EnvironmentLight({ map }),
      new EnvironmentLight({ map: even(4, 4, 4), color: "blue", intensity: 0.1 }),
    ];
    const before = colorOf(renderer, [metal(0.3), ...lights]);
    map.update([0, 200, 0, 255]);
    expectLight(await colorOf(renderer, [patch(), ...lights]), [0, linearFromByte(200), 0.4]);
    expectLight(await before, [linearFromByte(128), linearFromByte(64), 0.4]);
  });

  test("is filtered once, and again from the start if that was aborted", async () => {
    const own = await rendererForTest({ width: 24, height: 24, workers: 0, raster: "shared", memoryLimit: 2 ** 27 });
    const nodes = () => [new Mesh(sphereGeometry(), metal(0.2).material), new EnvironmentLight({ map: SUNNY.map })];
    const scene = configured(new Scene(), { background: SUNNY.map, backgroundBlurriness: 0.4 }).add(...nodes());
    const camera = configured(new PerspectiveCamera(), { position: [0, 0, 2] });
    await own.render(new Scene().add(metal(1), new EnvironmentLight()), camera);
    const controller = new AbortController();
    const aborted = own.render(scene, camera, { signal: controller.signal });
    setTimeout(() => controller.abort());
    await expectRejection(() => aborted, "aborted");
    async function filteringJobs() {
      await own.render(scene, camera);
      return own.stats.threads[0].jobs.unpack;
    }
    expect(await filteringJobs()).toBeGreaterThan(100);
    expect(await filteringJobs()).toBe(0);
    const size = { width: 24, height: 24 };
    expectSameBytes(await own.capture(scene, camera, size), await renderer.capture(scene, camera, size));
  });

  test("without a map is a studio, which lights a front by about 1 and gives chrome both darks and lights", async () => {
    expectLight(await colorOf(renderer, [patch({ color: [0.5, 0.5, 0.5] }), new EnvironmentLight()]), 0.46, 8);
    const ball = new Mesh(sphereGeometry({ radius: 1.5 }), metal(0).material);
    const { data } = await drawPatch(renderer, [ball, new EnvironmentLight()], { size: 64 });
    const greys = data.filter((_, at) => at % 4 === 0).sort();
    const [dark, middle, light] = [0.05, 0.5, 0.9].map((share) => greys[Math.floor(share * greys.length)]);
    expect([dark < 120, middle > 170 && middle < 230, light]).toEqual([true, true, 255]);
  });

  test("refuses what is no texture", () => {
    expectRefusal(() => new EnvironmentLight({ map: "sky.hdr" }), "invalid-argument", "map", "a Texture");
  });
});

describe("a texture as the background", () => {
  const SIZE = { width: 90, height: 70 };
  const behind = (settings) => configured(new Scene(), { background: COMPASS.map, ...settings });
  const looking = (direction, camera = new PerspectiveCamera({ fov: 50 })) => camera.lookAt(direction);

  /** With a `fov` of 50. */
  function directionOfPixel(camera, x, y) {
    const step = (2 * Math.tan((25 * Math.PI) / 180)) / SIZE.height;
    const inView = new Vec3((x + 0.5 - SIZE.width / 2) * step, (SIZE.height / 2 - y - 0.5) * step, -1);
    return inView.rotate(camera.worldRotation).normalize();
  }
  const PIXELS = [
    [0, 0],
    [89, 3],
    [45, 35],
    [64, 64],
    [7, 69],
  ];

  test.each([
    ["a perspective camera", () => new PerspectiveCamera({ fov: 50 }), "none"],
    ["an orthographic one", () => new OrthographicCamera({ height: 7 }), "none"],
    ["supersampling", () => new PerspectiveCamera({ fov: 50 }), "ssaa"],
  ])("lies as an environment does, beyond the fog, with %s", async (_, makeCamera, antialias) => {
    const turn = configured(new EnvironmentLight(), { rotation: [0.3, 1, -0.5] }).worldRotation.invert();
    const fog = { color: "red", near: 0, far: 1 };
    const scene = behind({ backgroundRotation: [0.3, 1, -0.5], backgroundIntensity: 0.5, fog });
    for (const direction of DIRECTIONS.slice(0, 6)) {
      const camera = configured(looking(direction, makeCamera()), { position: [1e4, 5, 0] });
      const picture = await renderer.capture(scene, camera, { ...SIZE, antialias });
      for (const [x, y] of PIXELS) {
        const expected = compassAt(directionOfPixel(camera, x, y).rotate(turn)).map((value) => value / 2);
        expectLight(pixelAt(picture, x, y), expected, 2);
      }
    }
  });

  test("fills the samples that multisampled edges leave", async () => {
    const ball = new Mesh(sphereGeometry(), new Material({ shading: "unlit", color: "red" }));
    const camera = configured(new PerspectiveCamera(), { position: [0, 0, 3] });
    const over = (background) =>
      renderer.capture(behind({ background }).add(ball), camera, { ...SIZE, antialias: "msaa" });
    expectSameBytes(await over(even(0, 1, 1)), await over("cyan"));
  });

  test("is blurred by a Gaussian as wide as three.js's", async () => {
    const camera = looking(SUN);
    const scene = behind({ background: SUNNY.map, backgroundBlurriness: 5 / 9, backgroundIntensity: 0.15 });
    const picture = await renderer.capture(scene, camera, SIZE);
    const gaussian = (cosine) => Math.exp(-0.5 * (Math.acos(Math.min(cosine, 1)) / 0.25) ** 2);
    for (const [x, y] of PIXELS) {
      expectLight(
        pixelAt(picture, x, y),
        SUNNY.convolve(directionOfPixel(camera, x, y), gaussian).map((value) => 0.15 * value),
        5,
      );
    }
  });

  test("is averaged where a pixel spans many texels", async () => {
    const stripes = Uint8Array.from({ length: 4 * 2048 * 2 }, (_, at) => (at & 4 ? 255 : 0));
    const scene = behind({ background: new Texture({ width: 2048, height: 2, data: stripes }) });
    const picture = await renderer.capture(scene, looking(Vec3.X), SIZE);
    for (const [x, y] of PIXELS) expectLight(pixelAt(picture, x, y), 0.5);
  });

  test("is tone mapped if it is light, and not if it is sRGB bytes", async () => {
    const mapped = (background) => colorOf(renderer, [], { background, toneMapping: "reinhard", exposure: 2 });
    expectLight(await mapped(even(1.5, 0.5, 0)), [0.75, 0.5, 0]);
    expect(await mapped(new Texture({ width: 1, height: 1, data: [250, 100, 3, 0] }))).toEqual([250, 100, 3, 255]);
  });

  test("shows around and through what is drawn, and is never hit", async () => {
    const own = await rendererForTest(SIZE);
    const ball = new Mesh(sphereGeometry(), new Material({ color: "red" }));
    const pane = configured(patch({ shading: "unlit", color: "black", opacity: 0.5 }), { position: [1.6, 0, 0] });
    const scene = behind({ background: even(0, 1, 0) }).add(ball, pane, new AmbientLight());
    const camera = configured(new PerspectiveCamera(), { position: [0, 0, 3] });
    const picture = await own.capture(scene, camera);
    const colors = new Set(times(SIZE.width, (x) => `${pixelAt(picture, x, 35)}`));
    expect([...colors]).toEqual(["0,255,0,255", "255,0,0,255", expect.stringMatching(/^0,12[78],0,255/)]);
    await own.render(scene, camera);
    expect([own.pick(2, 2), own.pick(45, 35).object]).toEqual([null, ball]);
    expect(raycast(scene, [0, 0, 3], [0, 1, 0])).toBeNull();
    scene.background = "blue";
    expect(pixelAt(await own.capture(scene, camera), 2, 2)).toEqual([0, 0, 255, 255]);
  });
});

test("floats are clipped in a material's map, and kept in the texture", async () => {
  const map = even(0, 0, 0).update([7, 0.25, 0, 1]);
  expectLight(await colorOf(renderer, [patch({ shading: "unlit", map })]), [1, 0.25, 0]);
  expect([...map.floats]).toEqual([7, 0.25, 0, 1]);
  expectRefusal(() => even(1, Number.NaN, 1), "invalid-argument", "data[1]");
});
