// Points of their own sizes, and clouds with levels of detail.
import fc from "fast-check";
import { Geometry, Material, OrthographicCamera, PerspectiveCamera, Points, Scene, Texture } from "rastile";
import { generateLevels } from "rastile/lod";
import { ShaderMaterial } from "rastile/shaders";
import { describe, expect, test } from "vitest";
import { MortonSort } from "../../src/main/lod/morton-sort.ts";
import { runAtOnce } from "../../src/main/slices.ts";
import { largestDifference } from "../effects/reference.js";
import { holdToOracle } from "../oracle/agreement.js";
import { sunlight } from "../pictures/stage.js";
import { expectDetail, expectSameBytes, pixelAt } from "../support/pictures.js";
import { Random, times } from "../support/random.js";
import { rendererForFile, rendererForTest } from "../support/renderers.js";
import { configured, noiseTexture, randomLights, staged, unlit } from "../support/scenes.js";

const SIZE = { width: 96, height: 72 };
const renderer = await rendererForFile({ ...SIZE, workers: 0 });
const camera = configured(new PerspectiveCamera(), { position: [0, 0, 3] });

/** Random points on a ball of radius 1, green above its equator and red below. */
function ball(count, extra = () => ({})) {
  const random = new Random(1);
  const [positions, colors] = [new Float32Array(3 * count), new Float32Array(3 * count)];
  for (let at = 0; at < 3 * count; at += 3) {
    const [y, angle] = [random.between(-1, 1), random.between(0, 2 * Math.PI)];
    positions[at] = Math.sqrt(1 - y * y) * Math.cos(angle);
    positions[at + 1] = y;
    positions[at + 2] = Math.sqrt(1 - y * y) * Math.sin(angle);
    colors[at + (y > 0 ? 1 : 0)] = random.between(0.2, 1);
  }
  return new Geometry({ positions, colors, ...extra(positions, random) });
}

async function withLevels(points) {
  await generateLevels(points);
  return new Scene().add(points, ...sunlight());
}

const pictureAt = (lodError, scene, options, view = camera) =>
  configured(renderer, { lodError }).capture(scene, view, options);

/** Counts the pixels of a picture for which `test` holds. */
function countPixels({ width, height }, test) {
  return times(width * height, (index) => test(index % width, Math.floor(index / width))).filter(Boolean).length;
}

const dense = await withLevels(new Points(ball(200_000), unlit()));

describe.each([false, true])("sizes against the oracle (levels: %s)", (hasLevels) => {
  test.each([
    ["opaque", { pointSize: 4 }, {}],
    ["blended and attenuated", { pointSize: 0.15, sizeAttenuation: true, opacity: 0.6 }, {}],
    ["lit", { pointSize: 4, shading: "lambert" }, {}],
    ["multisampled", { pointSize: 4 }, { antialias: "msaa" }],
  ])("%s", async (_, material, options) => {
    const random = new Random(5);
    const [positions, normals, colors] = [
      random.numbers(210, -1.2, 1.2),
      random.numbers(210, -1, 1),
      random.numbers(210, 0, 1),
    ];
    const indices = random.shuffled(times(70, Number)).slice(5);
    const points = new Points(
      new Geometry({ positions, normals, colors, indices, sizes: random.numbers(70, -0.3, 2.5) }),
      unlit({ ...material, side: "front" }),
    );
    if (hasLevels) await generateLevels(points);
    const build = ({ projection }, random) => staged(random, [points, ...randomLights(random)], { projection });
    await holdToOracle(renderer, { projection: fc.constantFrom("perspective", "orthographic") }, build, {
      runs: 1,
      ...options,
    });
  });
});

test("the sort visits each cell once at every level, with a stray point far away and twins", () => {
  const random = new Random(2);
  const own = random.numbers(6000, 0, 1);
  const geometry = new Geometry({ positions: [...own, ...own.slice(0, 300), 0, 0, 0, 5000, 0, 0] });
  const sort = new MortonSort(geometry.positions, geometry.getBounds());
  runAtOnce(sort.run());
  expect([...sort.order].sort((a, b) => a - b)).toEqual(times(geometry.vertexCount, Number));
  for (const level of [0, 1, 10, 13, 16, 20, 21, 30]) {
    const cellOf = (point) =>
      [...geometry.positions.subarray(3 * point, 3 * point + 3)].map((x) =>
        Math.floor((x / sort.rootSize) * 2 ** level),
      );
    const firsts = [...sort.order].filter((_, place) => sort.splits[place] <= level).map((point) => `${cellOf(point)}`);
    expect(firsts.toSorted()).toEqual([...new Set(times(geometry.vertexCount, (point) => `${cellOf(point)}`))].sort());
  }
});

test.each([
  ["bright colours", { color: [0.3, 0.3, 0.3] }, (positions) => ({ colors: positions.map((x) => 3 * Math.abs(x)) }), 0],
  [
    "round points",
    { alphaTest: 0.5, pointSize: 5, map: noiseTexture(new Random(1), { hasAlpha: true }) },
    // Levels keep eleven bits of a size, and these have no more.
    (_, random) => ({ sizes: times(9000, () => random.integer(0, 2048) / 1024) }),
    1,
  ],
  ["normals", { shading: "pbr" }, (positions) => ({ normals: positions }), 3],
])("with no error allowed, a cloud with %s looks as it does without levels", async (_, material, extra, tolerance) => {
  const points = new Points(ball(9000, extra), unlit(material));
  const expected = await pictureAt(0, new Scene().add(points, ...sunlight()));
  expectDetail(expected);
  expect(largestDifference(await pictureAt(0, await withLevels(points)), expected)).toBeLessThanOrEqual(tolerance);
});

test.each([
  ["outside", [0, 0, 3], "none"],
  ["afar", [4, 5, 6], "msaa"],
  ["inside", [0.2, 0.1, 0.3], "none"],
])("from %s, levels open no holes and keep the outline", async (name, position, antialias) => {
  const view = configured(new PerspectiveCamera({ fov: name === "inside" ? 100 : 50 }), { position });
  view.lookAt([0, 0, 0]);
  const [full, coarse] = [
    await pictureAt(0, dense, { antialias }, view),
    await pictureAt(1, dense, { antialias }, view),
  ];
  const isDrawn = (picture, x, y) => pixelAt(picture, x, y)[0] + pixelAt(picture, x, y)[1] > 0;
  // A cell is up to 2.5 pixels wide.
  const around = (x, y) =>
    times(49, (near) => isDrawn(full, Math.abs(x - 3 + (near % 7)), Math.abs(y - 3 + Math.floor(near / 7))));
  expect(coarse.data).not.toEqual(full.data);
  expect(countPixels(full, (x, y) => isDrawn(full, x, y) && !isDrawn(coarse, x, y))).toBe(0);
  expect(countPixels(full, (x, y) => isDrawn(coarse, x, y) && !around(x, y).some(Boolean))).toBe(0);
});

test("a frame draws few of the points, and the same on any threads and without culling", async () => {
  const other = await rendererForTest({ ...SIZE, culling: false });
  const view = configured(new PerspectiveCamera(), { position: [0.8, 0, 1.6] });
  expectSameBytes(await other.capture(dense, view), await pictureAt(1, dense, {}, view));
  const shownAt = async (lodError) => {
    await configured(renderer, { lodError }).render(
      dense,
      configured(new PerspectiveCamera(), { position: [0, 0, 9] }),
    );
    return new Set(times(96 * 72, (index) => renderer.pick(index % 96, Math.floor(index / 96))?.triangle)).size;
  };
  expect(await shownAt(4)).toBeLessThan((await shownAt(0)) / 5);
});

describe("a cloud through a volume", async () => {
  /** A cube of side 2, whose blue falls from the front face to the back, and whose green is noise. */
  function cube(count, coordinateAt) {
    const random = new Random(4);
    const [positions, colors] = [new Float32Array(3 * count), new Float32Array(3 * count)];
    for (let at = 0; at < 3 * count; at++) {
      positions[at] = coordinateAt?.(at) ?? random.between(-1, 1);
      colors[at] = [1, random.next(), (1 + positions[at]) / 2][at % 3];
    }
    return withLevels(new Points(new Geometry({ positions, colors }), unlit()));
  }
  const solid = await cube(600_000);
  const front = configured(new OrthographicCamera({ height: 1.9 }), { position: [0, 0, 3] });
  const [size, wide] = [
    { width: 128, height: 128 },
    { width: 512, height: 512 },
  ];
  const meanOf = ({ data }, channel) =>
    data.reduce((sum, byte, at) => sum + (at % 4 === channel) * byte, 0) / (data.length / 4);

  test("is thinned, shows no hole, keeps its look, and is the same on any threads and without culling", async () => {
    const other = await rendererForTest({ culling: false });
    for (const clippingPlanes of [[], [{ normal: [0, 0, -1], constant: 0.3 }]]) {
      solid.clippingPlanes = clippingPlanes;
      const [full, thinned] = [await pictureAt(0, solid, size, front), await pictureAt(1, solid, size, front)];
      expect(thinned.data).not.toEqual(full.data);
      expect(meanOf(thinned, 0)).toBe(255);
      expect(Math.abs(meanOf(thinned, 2) - meanOf(full, 2))).toBeLessThan(1);
      // No large point comes to the front, where it would make runs of one colour.
      const repeats = (x, y) => x > 3 && pixelAt(thinned, x, y)[1] === pixelAt(thinned, x - 4, y)[1];
      expect(countPixels(thinned, repeats) / 128 ** 2).toBeLessThan(0.02);
      expectSameBytes(await other.capture(solid, front, size), thinned);
    }
    solid.clippingPlanes = [];
  });

  test("keeps every point where it can be seen through", async () => {
    const view = configured(new OrthographicCamera({ height: 1.4 }), { position: [0, 0, 3] });
    expectSameBytes(await pictureAt(1, solid, wide, view), await pictureAt(0, solid, wide, view));
  });

  test("grows no point past its outline, even near the picture's edge", async () => {
    const random = new Random(2);
    const inBall = times(600_000, () => random.numbers(3, -1, 1)).filter((point) => Math.hypot(...point) < 1);
    const scene = await withLevels(new Points(new Geometry({ positions: inBall.flat() }), unlit({ pointSize: 3 })));
    for (const radius of [70, 85, 100, 120]) {
      const view = configured(new OrthographicCamera({ height: 256 / radius }), { position: [0, 0, 3] });
      const picture = await pictureAt(1, scene, { width: 256, height: 256 }, view);
      // Along each axis, a stand-in moves by up to half a cell of 2.5 pixels, and its edge grows out by the other half.
      const reach = radius + Math.SQRT2 * (3 / 2 + 2.5);
      const isOutside = (x, y) => Math.hypot(x - 127.5, y - 127.5) > reach && pixelAt(picture, x, y)[0] > 0;
      expect(countPixels(picture, isOutside)).toBe(0);
    }
  });

  test.each([
    ["their colours' alpha", (alphas) => [{ colors: alphas.flatMap((alpha) => [1, 1, 1, alpha]) }, { alphaTest: 0.5 }]],
    [
      "a map at their UVs",
      (alphas) => [
        { uvs: alphas.flatMap((alpha) => [0.25 + alpha / 2, 0.5]) },
        { alphaTest: 0.5, map: new Texture({ width: 2, height: 1, data: [0, 0, 0, 0, 255, 255, 255, 255] }) },
      ],
    ],
    [
      "a shader",
      (alphas) => [
        { colors: alphas.flatMap((alpha) => [alpha, 1, 1]) },
        { surface: "void surface(inout Surface s) { if (s.color.r < 0.5) discard; }" },
      ],
    ],
  ])("takes no cover from points that are cut out by %s", async (_, optionsFor) => {
    const count = 100_000;
    const [attributes, options] = optionsFor(times(count, (point) => Number(point % 200 === 0)));
    const geometry = new Geometry({ positions: new Random(3).numbers(3 * count, -1, 1), ...attributes });
    const Kind = options.surface ? ShaderMaterial : Material;
    const scene = await withLevels(new Points(geometry, new Kind({ shading: "unlit", pointSize: 3, ...options })));
    const full = await pictureAt(0, scene, size, front);
    expect(countPixels(full, (x, y) => pixelAt(full, x, y)[1] > 0)).toBeGreaterThan(3000);
    expectSameBytes(await pictureAt(1, scene, size, front), full);
  });

  test("keeps the gaps of a lattice that is seen along its rows", async () => {
    const lattice = await cube(32 * 32 * 128, (at) => {
      const point = Math.floor(at / 3);
      return [(point % 32) / 16, ((point >> 5) % 32) / 16, (point >> 10) / 64][at % 3] - 0.99;
    });
    expectSameBytes(await pictureAt(1, lattice, size, front), await pictureAt(0, lattice, size, front));
  });
});

test("a cloud that is sparse on the screen is drawn as it is", async () => {
  const scene = await withLevels(new Points(ball(5000), unlit()));
  expectSameBytes(await pictureAt(1, scene), await pictureAt(0, scene));
});

test("a clipping plane cuts a cloud with levels", async () => {
  const clippingPlanes = [{ normal: [0, 1, 0], constant: -0.2 }];
  const picture = await pictureAt(
    1,
    new Scene().add(new Points(dense.children[0].geometry, unlit({ clippingPlanes }))),
  );
  expect(countPixels(picture, (x, y) => pixelAt(picture, x, y)[1] > 0)).toBeGreaterThan(500);
  expect(countPixels(picture, (x, y) => y > 35 && pixelAt(picture, x, y).slice(0, 3).some(Boolean))).toBe(0);
});

test("a pool holds 17 bytes for a coloured point, and 21 with a normal, and 23 with a size too", async () => {
  for (const [extra, bytes] of [
    [undefined, 17],
    [(normals) => ({ normals }), 21],
    [(normals, random) => ({ normals, sizes: random.numbers(20_000, 1, 2) }), 23],
  ]) {
    const points = new Points(ball(20_000, extra), unlit());
    const scene = await withLevels(points);
    await renderer.render(new Scene(), camera);
    expect((await renderer.render(scene, camera)).uploadedBytes / 20_000).toBeCloseTo(bytes, 0);
  }
});

test("pick gives a point's own number, and a large point among small ones is never left out", async () => {
  const sizes = new Float32Array(50_000).fill(1);
  const points = new Points(
    ball(50_000, () => ({ sizes: sizes.fill(30, 777, 778) })),
    unlit(),
  );
  points.geometry.update({ positions: [0, 0, 1.001] }, 777);
  await configured(renderer, { lodError: 4 }).render(await withLevels(points), camera);
  expect(renderer.pick(48 + 12, 36 + 12)).toMatchObject({ object: points, triangle: 777 });
});

test("edits show in the next frame", async () => {
  const points = new Points(ball(9000), unlit({ pointSize: 2 }));
  const scene = await withLevels(points);
  for (const [edit, keepsLevels] of [
    [{ colors: times(3000, (at) => at % 3).map((part) => +(part === 2)) }, true],
    [{ colors: times(3000, () => 2) }, false],
    [{ positions: new Random(3).numbers(3000, -1.3, 1.3) }, false],
  ]) {
    await generateLevels(points.geometry);
    await pictureAt(0, scene);
    const { positions, colors, pointLevels } = points.geometry.update(edit, 4000);
    expect(pointLevels !== undefined).toBe(keepsLevels);
    const fresh = new Scene().add(new Points(new Geometry({ positions, colors }), points.material));
    expect(largestDifference(await pictureAt(0, scene), await pictureAt(0, fresh))).toBeLessThanOrEqual(1);
  }
});

test("a geometry that no node has yet is taken for a cloud, however few or alike its points", async () => {
  for (const count of [0, 1, 300, 5000]) {
    const geometry = new Geometry({ positions: new Float32Array(3 * count) });
    await generateLevels(geometry);
    expect(geometry.pointLevels?.order.length ?? 0).toBe(count);
    const picture = await pictureAt(1, new Scene().add(new Points(geometry, new Material({ pointSize: 2 }))));
    expect(countPixels(picture, (x, y) => pixelAt(picture, x, y)[0] > 0)).toBe(count ? 4 : 0);
  }
});
