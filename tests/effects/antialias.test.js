import { Geometry, Lines, Mesh, Points, Scene } from "rastile";
import { CustomEffect } from "rastile/effects";
import { describe, expect, test } from "vitest";
import { expectRefusal, expectRejection } from "../support/expectations.js";
import { countColors, differences, expectSameBytes, pixelAt } from "../support/pictures.js";
import { Random } from "../support/random.js";
import { rendererForFile, rendererForTest } from "../support/renderers.js";
import { configured, inPixels, pixelCamera, rectangle, unlit } from "../support/scenes.js";
import { medley } from "../support/standard-scenes.js";
import { byteOf, largestDifference, lightOf, mapPixels } from "./reference.js";

const SIZE = { width: 128, height: 128 };
const camera = pixelCamera(SIZE);
const renderer = await rendererForFile();

const before = (background, ...nodes) => configured(new Scene(), { background }).add(...nodes);
const shape = (corners, color) => new Mesh(new Geometry({ positions: inPixels(corners) }), unlit({ color }));
const draw = (scene, antialias) => renderer.capture(scene, camera, { antialias });

/** The mean of each 2x2 pixels, in linear light and by alpha. */
function halved(picture) {
  return mapPixels({ width: picture.width / 2, height: picture.height / 2 }, (x, y) => {
    const samples = [0, 1, 2, 3].map((corner) => pixelAt(picture, 2 * x + (corner & 1), 2 * y + (corner >> 1)));
    const alpha = samples.reduce((sum, sample) => sum + sample[3], 0);
    const mean = (channel) => samples.reduce((sum, sample) => sum + lightOf(sample[channel]) * sample[3], 0) / alpha;
    return alpha ? [byteOf(mean(0)), byteOf(mean(1)), byteOf(mean(2)), alpha / 4] : [0, 0, 0, 0];
  });
}

describe("ssaa", () => {
  test.each([0x203040, null])(
    "is the mean of a picture of twice the size, on a background of %j",
    async (background) => {
      const view = medley(new Random(3));
      view.scene.background = background;
      view.scene.traverse((node) => {
        if (node instanceof Lines || node instanceof Points || node.material?.wireframe) node.visible = false;
      });
      const large = await renderer.capture(view.scene, view.camera, { width: 262, height: 150 });
      const smooth = await renderer.capture(view.scene, view.camera, { width: 131, height: 75, antialias: "ssaa" });
      expect(largestDifference(smooth, halved(large))).toBeLessThan(1);
    },
  );

  test("mixes light and not bytes, unless the bytes are light", async () => {
    const scene = before(0x000000, rectangle([10.5, 0, 20, 128], { color: 0xffffff }));
    expect(pixelAt(await draw(scene, "ssaa"), 10, 5)).toEqual([188, 188, 188, 255]);
    expect(pixelAt(await draw(configured(scene, { colorSpace: "linear" }), "ssaa"), 10, 5)).toEqual([
      128, 128, 128, 255,
    ]);
  });

  test("keeps the widths of lines and the sizes of points", async () => {
    const line = new Lines(
      new Geometry({
        positions: inPixels([
          [10, 20.5],
          [110, 20.5],
        ]),
      }),
      unlit({ lineWidth: 3 }),
    );
    const point = new Points(new Geometry({ positions: inPixels([[60, 60]]) }), unlit({ pointSize: 6 }));
    const picture = await draw(before(0, line, point), "ssaa");
    const column = Array.from({ length: 128 }, (_, y) => pixelAt(picture, 60, y)[0]);
    expect(column.flatMap((red, y) => (red ? [[y, red]] : []))).toEqual(
      [19, 20, 21, 57, 58, 59, 60, 61, 62].map((y) => [y, 255]),
    );
  });

  test("leaves pick and the statistics in the renderer's own pixels", async () => {
    const [own, node] = [await rendererForTest({ antialias: "ssaa" }), rectangle([100, 90, 10, 10])];
    expect(await own.render(before(0, node), camera)).toMatchObject(SIZE);
    const hits = [
      [100, 90],
      [109.9, 99.9],
      [99, 90],
      [110, 99],
      [128, 0],
      [-1, 0],
    ].map(([x, y]) => own.pick(x, y)?.object);
    expect(hits.map((hit) => hit === node)).toEqual([true, true, false, false, false, false]);
  });

  test.each([
    [4200, 40],
    [41, 4097],
  ])("of %ix%i pixels is drawn in parts, with no seam", async (width, height) => {
    // Its corners are on whole subpixels, so the parts agree exactly with a picture that has room for its samples.
    const scene = before(
      0x102030,
      shape(
        [
          [-500, -369],
          [537.25, 381.5],
          [-530, 400],
        ],
        0xffc080,
      ),
    );
    const view = (pixels) =>
      configured(pixelCamera({ width: 0, height: pixels }), { position: [0, 0, camera.position.z] });
    scene.children[0].material.side = "double";
    const large = await renderer.capture(scene, view(height), { width, height, antialias: "ssaa" });
    const size = { width: Math.min(width, 200 + (width % 2)), height: Math.min(height, 200 + (height % 2)) };
    const small = await renderer.capture(scene, view(size.height), { ...size, antialias: "ssaa" });
    const [left, top] = [(width - size.width) / 2, (height - size.height) / 2];
    expect(Object.keys(countColors(small))).toHaveLength(5);
    const middle = mapPixels(size, (x, y) => pixelAt(large, left + x, top + y));
    expect(largestDifference(small, middle)).toBe(0);
  });

  test("in parts still has picking, depth and effects over the whole picture", async () => {
    const size = { width: 4200, height: 8 };
    const url =
      "data:text/javascript,export default (pixel) => { pixel.blue = +((pixel.positionAt() || [])[0] > 4000); }";
    const own = await rendererForTest({ ...size, antialias: "ssaa", effects: [new CustomEffect({ url })] });
    const nodes = [
      rectangle([10.5, 0, 20, 8], { color: 0xff0000 }),
      rectangle([4100.5, 0, 20, 8], { color: 0xff0000 }),
    ];
    const stats = await own.render(before(0, ...nodes), pixelCamera(size));
    expect(stats).toMatchObject({ ...size, trianglesDrawn: 4 });
    expect([15, 2000, 4105].map((x) => own.pick(x, 4)?.object)).toEqual([nodes[0], undefined, nodes[1]]);
    expect([10, 15, 4105].map((x) => pixelAt(own.readPixels(), x, 4))).toEqual([
      [188, 0, 0, 255],
      [255, 0, 0, 255],
      [255, 0, 255, 255],
    ]);
    expect(pixelAt(own.readPixels(), 4100, 4)[0]).toBe(188);
  });
});

describe("fxaa", () => {
  test.each(
    [0.08, -0.15, 0.3, -0.45].flatMap((slope) => [
      [slope, "level"],
      [slope, "upright"],
    ]),
  )("brings an edge of slope %d from %s near to its true coverage", async (slope, kind) => {
    const turned = ([along, across]) => (kind === "level" ? [along, across] : [across, along]);
    const edgeAt = (along) => 64.2 + slope * (along - 64);
    const scene = before(
      0,
      shape(
        [
          [-500, edgeAt(-500)],
          [600, edgeAt(600)],
          [64, 2000],
        ].map(turned),
        0xffffff,
      ),
    );
    const errorOf = (picture) => {
      let sum = 0;
      for (let along = 16; along < 112; along++) {
        for (let across = 0; across < 128; across++) {
          const coverage = Math.min(Math.max(across + 1 - edgeAt(along + 0.5), 0), 1);
          sum += (lightOf(pixelAt(picture, ...turned([along, across]))[0]) - coverage) ** 2;
        }
      }
      return sum;
    };
    expect(errorOf(await draw(scene, "fxaa"))).toBeLessThan(errorOf(await draw(scene, "none")) / 3);
  });

  test("leaves flat areas and faint edges as they are", async () => {
    const scene = before(
      0x808080,
      shape(
        [
          [5, 5],
          [120, 30],
          [40, 120],
        ],
        0x848484,
      ),
    );
    expectSameBytes(await draw(scene, "fxaa"), await draw(scene, "none"));
  });
});

describe.each(["fxaa", "ssaa"])("%s", (antialias) => {
  test.each([0xff8020, 0x000000])(
    "leaves no fringe around a shape of colour %d on a transparent background",
    async (color) => {
      const picture = await draw(
        before(
          null,
          shape(
            [
              [5, 5],
              [120, 30],
              [40, 120],
            ],
            color,
          ),
        ),
        antialias,
      );
      const seen = Object.keys(countColors(picture)).filter((pixel) => !pixel.endsWith(",0"));
      expect(seen.length).toBeGreaterThanOrEqual(4);
      expect(new Set(seen.map((pixel) => pixel.replace(/,\d+$/, "")))).toEqual(
        new Set([`${color >> 16},${(color >> 8) & 255},${color & 255}`]),
      );
    },
  );

  test("is an option, a property and an option of capture, and leaves nothing behind when it is off", async () => {
    const [own, scene] = [
      await rendererForTest({ antialias }),
      before(
        0x102030,
        shape([
          [5, 5],
          [50, 30],
          [20, 50],
        ]),
      ),
    ];
    const [smooth, plain] = [await draw(scene, antialias), await draw(scene, "none")];
    expect(differences(smooth, plain).length).toBeGreaterThan(50);
    expectSameBytes(await own.capture(scene, camera), smooth);
    for (const mode of ["none", "none", antialias, antialias, "none", "none"]) {
      const stats = await configured(own, { antialias: mode }).render(scene, camera);
      expectSameBytes(own.readPixels(), mode === "none" ? plain : smooth);
      expect(stats.threads.some(({ jobs }) => jobs.effects > 0)).toBe(mode !== "none");
    }
  });
});

test("another mode is refused", async () => {
  expectRefusal(() => configured(renderer, { antialias: "taa" }), "invalid-argument", '"taa"', '"msaa"', '"ssaa"');
  await expectRejection(() => draw(new Scene(), true), "invalid-argument", "antialias", "true");
});
