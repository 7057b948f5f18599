// `antialias: "msaa"`. Its samples lie at pixel centres of a picture four times as wide and high, so where the oracle
// knows no such feature, that picture is the reference.
import fc from "fast-check";
import {
  boxGeometry,
  CellGrid,
  DirectionalLight,
  Geometry,
  Lines,
  Material,
  Mesh,
  Points,
  Scene,
  sphereGeometry,
  Texture,
  VoxelWorld,
} from "rastile";
import { describe, expect, test } from "vitest";
import { Stage } from "../../src/core/kernels/scene/constants.ts";
import { holdToOracle } from "../oracle/agreement.js";
import { meanOf, SAMPLES } from "../oracle/multisample.js";
import { shapes } from "../pictures/shapes.js";
import { at, cameraOn, sunlight } from "../pictures/stage.js";
import { surfaces } from "../pictures/surfaces.js";
import { countColors, expectDetail, expectSameBytes, pixelAt } from "../support/pictures.js";
import { Random, times } from "../support/random.js";
import { rendererForFile } from "../support/renderers.js";
import {
  configured,
  inPixels,
  noiseTexture,
  pixelCamera,
  randomLights,
  rectangle,
  rectangleCorners,
  soup,
  staged,
  unlit,
} from "../support/scenes.js";

const SIZE = { width: 90, height: 70 };
const alone = await rendererForFile({ ...SIZE, workers: 0, antialias: "msaa", timeline: true });
const shared = await rendererForFile({ ...SIZE, antialias: "msaa" });
const flat = pixelCamera(SIZE);

const eachPixel = (visit) =>
  times(SIZE.width * SIZE.height, (at) => visit(at % SIZE.width, Math.floor(at / SIZE.width)));

describe("each sample is the oracle's", () => {
  const OPTIONS = { antialias: "msaa", runs: 2, maxUnsure: 0.3 };

  test.each([
    { kind: "smaller than a pixel", count: 1000, reach: 0.8, steps: 256 },
    { kind: "of a few pixels, with samples on their edges", count: 300, reach: 4, steps: 8 },
    { kind: "of a tile", count: 10, reach: 50, steps: 8 },
    { kind: "far larger than the picture", count: 6, reach: 2000, steps: 256 },
  ])("with triangles $kind", ({ count, reach, steps }) => {
    function build(_, random) {
      const triangle = () => {
        const [center, depth] = [random.numbers(2, -4, 68), random.integer(1, 3)];
        const near = (value) => Math.round((value + random.between(-reach, reach)) * steps) / steps;
        return times(3, () => [...center.map(near), depth]);
      };
      const colors = times(count, () => Array(3).fill(times(3, () => random.integer(0, 1)))).flat(2);
      const geometry = new Geometry({ positions: inPixels(times(count, triangle).flat()), colors });
      return { scene: new Scene().add(new Mesh(geometry, unlit())), camera: pixelCamera({ width: 66, height: 64 }) };
    }
    const exactly = { width: 66, height: 64, isExact: true, tolerance: 1, maxUnsure: 0, runs: 1 };
    return holdToOracle(alone, {}, build, { ...OPTIONS, ...exactly });
  });

  const loose = (random, corners, options) => [
    soup(random, { count: 5, corners }),
    unlit({ color: random.color(), ...options }),
  ];
  test.each(
    Object.entries({
      "faces that cut through each other": (random) => [
        ...times(2, () => new Mesh(...loose(random, 3, { shading: "lambert" }))),
        ...randomLights(random, { point: 0 }),
      ],
      "blended faces among opaque ones": (random) =>
        [{}, { opacity: 0.5 }, { opacity: 0.3, blending: "additive" }].map((own) => new Mesh(...loose(random, 3, own))),
      "faces that blend and write depth, or skip it": (random) =>
        [{ depthWrite: false }, {}, { opacity: 0.5, depthWrite: true }].map(
          (own) => new Mesh(...loose(random, 3, own)),
        ),
      "lines and points": (random) => [
        ...[1, 2.5].map((lineWidth) => new Lines(...loose(random, 2, { lineWidth }))),
        ...[1, 0.6].map((opacity) => new Points(...loose(random, 1, { pointSize: 5.3, opacity }))),
      ],
    }),
  )("with %s", (_, nodesOf) => {
    const build = ({ projection, background }, random) => staged(random, nodesOf(random), { projection, background });
    const arbitraries = {
      projection: fc.constantFrom("perspective", "orthographic"),
      background: fc.constantFrom(0x305070, null),
    };
    return holdToOracle(alone, arbitraries, build, { ...OPTIONS, tolerance: 3 });
  });
});

/** For each pixel, how far it is from the mean of its samples in the larger picture. */
async function errorsOf({ scene, camera }, antialias = "msaa") {
  const large = await alone.capture(scene, camera, {
    width: 4 * SIZE.width,
    height: 4 * SIZE.height,
    antialias: "none",
  });
  const picture = await alone.capture(scene, camera, { antialias });
  return eachPixel((x, y) => {
    const mean = meanOf(SAMPLES.map(([right, down]) => pixelAt(large, 4 * (x + right) + 1.5, 4 * (y + down) + 1.5)));
    return Math.max(...pixelAt(picture, x, y).map((byte, channel) => Math.abs(byte - mean[channel])));
  });
}

function blocks(random, eye, fov) {
  const world = new VoxelWorld({ ambientOcclusion: false });
  const kinds = [{ color: "tan" }, { color: "royalblue", opacity: 0.6 }].map((kind) => world.defineBlock(kind));
  for (let count = 0; count < 12; count++) {
    const [x, z] = times(2, () => random.integer(-12, 8));
    world.fill([x, 0, z], [x + 4, random.integer(1, 5), z + 5], random.pick(kinds));
  }
  return { scene: new Scene().add(world, ...sunlight()), camera: cameraOn([0, 0, 0], eye, { fov }) };
}

const lit = (mesh, fog = null) => ({
  scene: configured(new Scene(), { fog }).add(mesh, ...sunlight()),
  camera: cameraOn([0, 0, 0], [1.3, 1.1, 2.2]),
});

test.each(
  Object.entries({
    "a smooth ball of tiny triangles, in fog": () =>
      lit(new Mesh(sphereGeometry({ widthSegments: 96, heightSegments: 48 })), { color: "red", near: 0, far: 9 }),
    "the creases of one box": () => lit(new Mesh(boxGeometry())),
    "facets that share their vertices": () =>
      lit(new Mesh(sphereGeometry({ widthSegments: 5, heightSegments: 3 }), new Material({ shading: "flat" }))),
    "both sides of a folded sheet": () => {
      const positions = [0, -1, 0, 0, 1, 0, 1.5, -0.9, 0.5, 1.8, 0.8, -0.6];
      const normals = times(4, () => [0, 0.6, 0.8]).flat();
      return lit(
        new Mesh(new Geometry({ positions, normals, indices: [0, 2, 1, 0, 1, 3] }), new Material({ side: "double" })),
      );
    },
    "the outline of a cutout": (random) => {
      const data = times(36, () => [255, 200, 0, random.integer(0, 255)]).flat();
      const map = new Texture({ width: 6, height: 6, data, filter: "bilinear" });
      return lit(new Mesh(boxGeometry(), unlit({ map, alphaTest: 0.5 })));
    },
    "near voxels": (random) => blocks(random, [9, 9, 12], 60),
    "small voxels": (random) => blocks(random, [30, 40, 50], 40),
    "a floor of blocks in two colours": () => {
      const world = new VoxelWorld({ ambientOcclusion: false });
      const [dark, light] = [0x707070, 0xa0a0a0].map((color) => world.defineBlock({ color }));
      world.fill([0, 0, 0], [30, 1, 30], dark);
      world.fill([13, 0, 12], [17, 1, 18], light);
      return { scene: new Scene().add(world, ...sunlight()), camera: cameraOn([15, 1, 15], [17, 12, 19], { fov: 40 }) };
    },
    "a cell grid": () => {
      const grid = new CellGrid({ size: [16, 8, 24], material: new Material() });
      grid.carve([3, 2, 12], [12, 6, 22]).carve([6, 2, 1], [9, 5, 12], { tint: "blue" });
      return { scene: new Scene().add(grid, ...sunlight()), camera: cameraOn([7, 3, 0], [8.3, 4.2, 20]) };
    },
  }),
)("%s is smoothed as by four shadings", async (_, build) => {
  const view = build(new Random(1));
  const countWrong = (errors) => errors.filter((error) => error > 12).length;
  // The two pictures snap their vertices differently, so a few samples change sides.
  expect(countWrong(await errorsOf(view))).toBeLessThan(countWrong(await errorsOf(view, "none")) / 8);
});

describe("no seam shows", () => {
  test.each([
    ["blends", { opacity: 0.5 }],
    ["adds", { opacity: 0.5, blending: "additive" }],
    ["is opaque", {}],
  ])("within a mesh that %s", async (_, options) => {
    const ball = new Mesh(sphereGeometry({ radius: 9 }), unlit({ color: "orange", side: "back", ...options }));
    const scene = configured(new Scene(), { background: null }).add(ball);
    expect(Object.keys(countColors(await alone.capture(scene, cameraOn([0, 0, 0], [1, 2, 3]))))).toHaveLength(1);
  });

  test("within far water, whose faces overlap", async () => {
    const world = new VoxelWorld();
    world.fill([-100, 0, -100], [100, 1, 100], world.defineBlock({ color: "royalblue", opacity: 0.6 }));
    const picture = await alone.capture(
      new Scene().add(world, ...sunlight()),
      cameraOn([0, 0, 0], [300, 900, 400], { fov: 5 }),
    );
    expect(Object.keys(countColors(picture))).toHaveLength(1);
    expect(pixelAt(picture, 0, 0)[2]).toBeGreaterThan(50);
  });

  test.each([1, 0.7])("along the diagonal of a sharp texture of opacity %f", async (opacity) => {
    const [corners, uvs] = [
      [0, 1, 2, 5].map((corner) => rectangleCorners(8, 8, 48, 40)[corner]),
      [0, 1, 0, 0, 1, 0, 1, 1],
    ];
    const geometry = new Geometry({ positions: inPixels(corners), uvs, indices: [0, 1, 2, 0, 2, 3] });
    const map = noiseTexture(new Random(1), { width: 48, height: 40, filter: "bilinear" });
    const scene = new Scene().add(new Mesh(geometry, unlit({ map, opacity })));
    const [smooth, plain] = await Promise.all(
      ["msaa", "none"].map((antialias) => alone.capture(scene, flat, { antialias })),
    );
    expect(Math.max(...smooth.data.map((byte, index) => Math.abs(byte - plain.data[index])))).toBeLessThanOrEqual(1);
  });
});

describe.each([1, 0.9])("at an opacity of %f, nothing is shaded beyond", (opacity) => {
  /** Everything that is drawn has a little red and no blue, and so has the background. */
  async function expectOnlyRed(geometry, options) {
    const scene = configured(new Scene(), { background: 0x890000 }).add(
      new Mesh(geometry, unlit({ opacity, ...options })),
    );
    const picture = await alone.capture(scene, flat);
    expectDetail(picture, 4);
    const isWrong = ([red, , blue]) => blue > 0 || red < 136 || red > 189;
    expect(
      eachPixel((x, y) => pixelAt(picture, x, y))
        .filter(isWrong)
        .slice(0, 3),
    ).toEqual([]);
  }
  const random = new Random(1);
  const sliver = () => {
    const [x, y, height] = [random.between(0, 70), random.between(0, 60), random.between(0.01, 2)];
    return [
      [x, y],
      [x + 20, y + 7],
      [x, y + height],
    ];
  };
  const positions = inPixels(times(60, sliver).flat());

  test("the colours of a sliver's corners", () =>
    expectOnlyRed(new Geometry({ positions, colors: times(60, () => [0.25, 0, 0, 0.25, 1, 0, 0.5, 0, 0]).flat() })));

  test("a triangle's own part of an atlas", () => {
    const data = times(16, (texel) => ([5, 6, 9, 10].includes(texel) ? [180, 90, 0, 255] : [0, 0, 255, 255])).flat();
    const uvs = times(60, () => [0.26, 0.26, 0.74, 0.26, 0.26, 0.74]).flat();
    return expectOnlyRed(new Geometry({ positions, uvs }), {
      map: new Texture({ width: 4, height: 4, data, filter: "nearest", mipmaps: false }),
    });
  });
});

describe("the bytes are the same on any threads, and without culling,", () => {
  async function expectOnePicture({ scene, camera }, size) {
    const picture = await configured(alone, { culling: true }).capture(scene, camera, size);
    expectDetail(picture, 10);
    expectSameBytes(
      await configured(shared, { culling: false, raster: "shared" }).capture(scene, camera, size),
      picture,
    );
    expectSameBytes(await configured(shared, { culling: true, raster: "main" }).capture(scene, camera, size), picture);
    return picture;
  }

  test.each([
    "medley",
    "costly-features",
    "occluders",
    "tied-depths",
    "clipping",
    "voxels-small",
    "cells",
    "glass-on-nothing",
    "background-0",
  ])(
    "for %s",
    async (name) =>
      void (await expectOnePicture(await { ...shapes, ...surfaces }[name](new Random(1)), { width: 150, height: 101 })),
  );

  test.each(["vertex colours", "a map"])("for a crowd of faces with %s that blend and write depth", async (paint) => {
    const random = new Random(2);
    const geometry = soup(random, { count: 1500, size: 0.35, attributes: ["uvs", "rgb"] });
    const map = paint === "a map" ? noiseTexture(random, { width: 37, height: 65 }) : null;
    const material = unlit({ opacity: 0.8, depthWrite: true, sort: "submitted", map, vertexColors: !map });
    await expectOnePicture(staged(random, [new Mesh(geometry, material)]), SIZE);
  });

  test.each([{}, { opacity: 0.02 }])("for a pile of %o that is drawn in several goes", async (options) => {
    const random = new Random(1);
    const corners = times(1000, (index) =>
      rectangleCorners(random.between(0, 20), 0.2, 40, 3.3, 1 + (index % 7)),
    ).flat();
    const geometry = new Geometry({
      positions: inPixels(corners),
      colors: corners.flatMap(() => random.vector().map(Math.abs)),
    });
    const scene = new Scene().add(
      rectangle([62.4, 0, 1, 70, 9], { color: "yellow" }),
      ...times(options.opacity ? 3 : 12, () => new Mesh(geometry, unlit(options))),
    );
    const { timeline } = await configured(alone, { culling: false }).render(scene, flat);
    expect(timeline.some(({ step }) => step === Stage.Resume + 1)).toBe(true);
    const picture = alone.readPixels();
    for (const x of [62, 63]) expect(pixelAt(picture, x, 1)).toEqual(pixelAt(picture, x, 60));
    expectSameBytes(await shared.capture(scene, flat), picture);
  });

  test("for a cloud so dense that it is thinned out", async () => {
    const random = new Random(1);
    const points = times(20_000, () => [...random.numbers(2, 0, 40), random.between(1, 50)]);
    const geometry = new Geometry({ positions: inPixels(points), colors: random.numbers(3 * points.length, 0, 1) });
    const cloudsOf = (count) => new Scene().add(...times(count, () => new Points(geometry, unlit())));
    expectSameBytes(await alone.capture(cloudsOf(8), flat), await alone.capture(cloudsOf(1), flat));
  });

  test("when every sample of a tile is another triangle's", async () => {
    const speck = ([x, y]) => [
      [x - 0.1, y - 0.1],
      [x + 0.1, y - 0.1],
      [x, y + 0.1],
    ];
    const places = eachPixel((x, y) => SAMPLES.map(([right, down]) => [x + 0.5 + right, y + 0.5 + down])).flat();
    const colors = places.flatMap((_, index) => times(9, (channel) => Number(channel % 3 === index % 4)));
    const material = new Material({ shading: "phong", specular: 0, side: "double" });
    const mesh = new Mesh(new Geometry({ positions: inPixels(places.flatMap(speck)), colors }), material);
    const picture = await alone.capture(new Scene().add(mesh, new DirectionalLight({ direction: [0, 0, 1] })), flat);
    expect(Object.keys(countColors(picture))).toEqual(["137,137,137,255"]);
  });
});

test("a pixel picks what covers most of it", async () => {
  const [wide, narrow] = [rectangle([10, 10, 9.7, 9, 1]), rectangle([19.7, 10, 0.55, 9, 2])];
  const dot = at([40.5, -40.5, -1], new Points(new Geometry({ positions: [0, 0, 0] }), unlit()));
  await alone.render(new Scene().add(wide, narrow, dot), flat);
  const picked = [
    [19, 12],
    [20, 12],
    [40, 40],
  ].map(([x, y]) => alone.pick(x, y)?.object);
  expect(picked).toEqual([wide, undefined, dot]);
});

test("a scene of linear bytes takes their plain mean", async () => {
  const scene = configured(new Scene(), { colorSpace: "linear", background: 0 }).add(rectangle([0, 0, 9.5, 9]));
  expect(pixelAt(await alone.capture(scene, flat), 9, 4)).toEqual([128, 128, 128, 255]);
});

test.each(["none", "msaa"])("with %s, the clear parts of a blended texture leave no trace", async (antialias) => {
  const data = times(8, (texel) => [255, 30 * texel, 0, texel % 2 ? 200 : 0]).flat();
  const map = new Texture({ width: 1, height: 8, data, filter: "nearest", mipmaps: false });
  function stripe(from, to, options) {
    const corners = rectangleCorners(5.3, 8 * from, 70, 8 * (to - from));
    const geometry = new Geometry({ positions: inPixels(corners), uvs: corners.flatMap(([, y]) => [0.5, y / 64]) });
    return new Mesh(geometry, new Material({ map, blending: "alpha", side: "double", ...options }));
  }
  for (const shading of ["lambert", "phong"]) {
    const draw = (...meshes) => alone.capture(new Scene().add(...meshes, ...sunlight()), flat, { antialias });
    const apart = await draw(...[1, 3, 5, 7].map((row) => stripe(row, row + 1, { shading })));
    const whole = await draw(stripe(0, 8, { shading }));
    expectDetail(whole, 5);
    expect(Math.max(...whole.data.map((byte, index) => Math.abs(byte - apart.data[index])))).toBeLessThanOrEqual(1);
  }
});
