import { join } from "node:path";
import { inflateSync } from "node:zlib";
import { encodePNG, renderFile } from "rastile/node";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { voxFile, voxShape } from "../loaders/binary-files.js";
import { folderOf } from "../loaders/helpers.js";
import { expectRejection } from "../support/expectations.js";
import { expectSameBytes, pixelAt } from "../support/pictures.js";
import { animatedGlb, BALL, BOX, fibonacciSphere, glbOf, objOf, stlOf } from "./models.js";
import { decode, decodeAnimation, meanDifference, silhouette } from "./pictures.js";

const CUT_OUT = { size: 96, background: "transparent", shadow: false };
const HEAD_ON = { ...CUT_OUT, azimuth: 0, elevation: 0, orthographic: true };
const draw = async (source, options) => decode(await renderFile(source, { size: 96, workers: 0, ...options }));
const outline = async (source, options) => silhouette(await draw(source, options));
const proportion = ({ left, right, top, bottom }) => (right - left) / (bottom - top);
const [box, ball, animated] = [objOf(BOX), objOf(BALL), await animatedGlb()];

describe("the picture with no options", () => {
  test("is 1024 square, on white, with a coloured model and a shadow that ends within it", async () => {
    const picture = decode(await renderFile(stlOf(BALL)));
    expect([picture.width, picture.height]).toEqual([1024, 1024]);
    for (let along = 0; along < 1024; along += 8) {
      const border = [
        pixelAt(picture, along, 0),
        pixelAt(picture, along, 1023),
        pixelAt(picture, 0, along),
        pixelAt(picture, 1023, along),
      ];
      expect(Math.min(...border.flat())).toBeGreaterThanOrEqual(252);
    }
    const [red, , blue] = pixelAt(picture, 512, 480);
    expect(blue - red).toBeGreaterThan(20);
  });

  test.each([
    ["a thousandth of a unit wide", 1e-3, 0],
    ["a billionth of a unit wide", 1e-9, 0],
    ["100,000 units wide", 1e5, 0],
    ["far from the origin", 1, 5e6],
  ])("is the same for a model %s", async (_, scale, offset) => {
    for (const geometry of [BALL, { positions: fibonacciSphere(3000) }]) {
      const moved = objOf(geometry, (point) => point.map((value) => value * scale + offset));
      expect(meanDifference(await draw(moved), await draw(objOf(geometry)))).toBeLessThan(0.3);
    }
  });

  test("has a shadow on the ground that is black and partly transparent", async () => {
    const [shaded, bare] = await Promise.all([true, false].map((shadow) => draw(box, { ...CUT_OUT, shadow })));
    const soft = ({ data }) => data.filter((alpha, at) => at % 4 === 3 && alpha > 8 && data[at - 1] === 0).length;
    expect(soft(shaded)).toBeGreaterThan(200);
    expect(soft(bare)).toBe(0);
  });

  test("shows a .vox file with its Z up, in its palette's colours", async () => {
    const [red, blue] = [216, 236];
    const tower = voxFile(voxShape([1, 1, 2], [0, 0, 0, red], [0, 0, 1, blue]));
    const picture = await draw(tower, HEAD_ON);
    expect(proportion(silhouette(picture))).toBeCloseTo(0.5, 1);
    const [top, bottom] = [28, 68].map((y) => pixelAt(picture, 48, y));
    expect(top[2] - top[0]).toBeGreaterThan(100);
    expect(bottom[0] - bottom[2]).toBeGreaterThan(100);
  });

  test("shows a cloud of points as a closed and shaded surface", async () => {
    const picture = await draw(objOf({ positions: fibonacciSphere(3000) }), HEAD_ON);
    const { area, left, right } = silhouette(picture);
    expect(area / ((Math.PI / 4) * (right - left) ** 2)).toBeGreaterThan(0.97);
    expect(pixelAt(picture, 34, 30)[1] - pixelAt(picture, 62, 76)[1]).toBeGreaterThan(30);
  });

  test.each([
    ["one point", "v 1 2 3\n"],
    ["a line", "v 0 0 0\nv 0 1 0\nl 1 2\n"],
    ["a floor", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n"],
  ])("shows %s", async (_, text) => {
    expect((await outline(Buffer.from(text), CUT_OUT)).area).toBeGreaterThan(0);
  });
});

describe("framing", () => {
  test.each([
    {},
    { size: "200x60" },
    { size: [60, 200] },
    { fov: 90 },
    { orthographic: true },
    { elevation: 90 },
    { azimuth: 250, elevation: -35 },
  ])("centres the model and fills the picture, with %j", async (options) => {
    const { left, right, top, bottom } = await outline(box, { ...CUT_OUT, ...options });
    expect(Math.abs(left + right - 1)).toBeLessThan(0.035);
    expect(Math.abs(top + bottom - 1)).toBeLessThan(0.035);
    expect(Math.abs(Math.max(right - left, bottom - top) - 0.85)).toBeLessThan(0.04);
  });

  test.each([
    [{}, 2],
    [{ azimuth: 90 }, 0.5],
    [{ elevation: 90 }, 4],
    [{ up: "z" }, 4],
    [{ up: "x" }, 0.5],
  ])("with %j, a box of 2 by 1 by 0.5 is %d times as wide as high", async (options, expected) => {
    expect(proportion(await outline(box, { ...HEAD_ON, ...options })) / expected).toBeCloseTo(1, 0.8);
  });

  test.each([
    ["x", ([x, y, z]) => [y, -x, z]],
    ["-x", ([x, y, z]) => [-y, x, z]],
    ["-y", ([x, y, z]) => [-x, -y, z]],
    ["z", ([x, y, z]) => [x, -z, y]],
    ["-z", ([x, y, z]) => [x, z, -y]],
  ])("up %s stands such a model on its feet", async (up, turn) => {
    const wedge = { positions: [0, 0, 0, 3, 0, 0, 0, 2, 0, 0, 0, 1], indices: [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3] };
    expect(meanDifference(await draw(objOf(wedge, turn), { up }), await draw(objOf(wedge)))).toBeLessThan(0.1);
  });

  test("STL has Z up", async () => {
    expectSameBytes(await draw(stlOf(BOX)), await draw(stlOf(BOX), { up: "z" }));
  });

  const FAR = [900, 40, -300, -200, 500, 100, 30, -20, -1200];
  const speck = [900, 0, 0, 900.01, 0, 0, 900, 0.01, 0];
  const withTriangle = ({ positions, indices }, corners) => ({
    positions: [...positions, ...corners],
    indices: [...indices, ...[0, 1, 2].map((corner) => positions.length / 3 + corner)],
  });

  test.each([
    ["points", { positions: fibonacciSphere(3000) }, { positions: [...fibonacciSphere(3000), ...FAR] }, 3],
    ["specks of surface", BALL, withTriangle(BALL, speck), 1],
  ])("a scan is framed without its far %s, with a warning", async (_, clean, dirty, count) => {
    const warnings = [];
    const picture = await draw(objOf(dirty), { up: "z", onWarning: (warning) => warnings.push(warning) });
    expect(meanDifference(picture, await draw(objOf(clean), { up: "z" }))).toBeLessThan(0.5);
    expect(warnings).toEqual([expect.stringContaining(`${count} of its points and triangles`)]);
  });

  test("a far speck does not blur the shadows that a scan casts on itself", async () => {
    const roofed = withTriangle(BALL, [-1, 1, 0, 0, 1, 1, 0, 1, -1]);
    const options = { light: "sun", elevation: 0, onWarning() {} };
    const [clean, dirty] = [
      await draw(objOf(roofed), options),
      await draw(objOf(withTriangle(roofed, speck)), options),
    ];
    expect(meanDifference(clean, dirty)).toBeLessThan(0.2);
  });

  test.each([
    ["a wide floor", withTriangle(BALL, [-30, -1, -30, 0, -1, 30, 30, -1, -30])],
    ["a thin mast", withTriangle(BALL, [0, 0, 0, 0.0001, 0, 0, 0, 30, 0])],
    ["a second cloud", { positions: [...fibonacciSphere(3000), ...fibonacciSphere(100).map((value) => value + 50)] }],
  ])("%s is no outlier", async (_, geometry) => {
    const onWarning = vi.fn();
    const picture = await draw(objOf(geometry), { ...HEAD_ON, onWarning });
    expect(silhouette(picture).area).toBeLessThan(0.02);
    expect(onWarning).not.toHaveBeenCalled();
  });

  test("a file's camera is taken as it is", async () => {
    const { left, right, top, bottom } = await outline(animated, { ...CUT_OUT, camera: "front" });
    expect([left, right, top, bottom]).toEqual([0.5, 1, 0.375, 0.625]);
  });
});

describe("appearance", () => {
  test("edges on a transparent background keep the model's colour", async () => {
    const { data } = await draw(await glbOf(BALL, { color: [1, 0, 0] }), { ...CUT_OUT, light: "soft" });
    const edges = [...data.keys()].filter((at) => at % 4 === 0 && data[at + 3] > 0 && data[at + 3] < 255);
    expect(edges.length).toBeGreaterThan(100);
    expect(Math.min(...edges.map((at) => data[at]))).toBeGreaterThan(100);
  });

  test("the background is exactly the colour given", async () => {
    expect(pixelAt(await draw(box, { background: "#123456", exposure: 3 }), 0, 0)).toEqual([0x12, 0x34, 0x56, 255]);
  });

  test("color paints a bare model, and leaves a coloured one as it is", async () => {
    const [red, green] = pixelAt(await draw(ball, { color: "lime" }), 48, 48);
    expect(green - red).toBeGreaterThan(100);
    expectSameBytes(await draw(animated, { color: "lime" }), await draw(animated));
  });

  test("color also paints where a material is missing, and leaves a white one white", async () => {
    const extend = ({ node }) => node.getMesh().listPrimitives()[0].setMaterial(null);
    const greenness = async (model) => {
      const [red, green] = pixelAt(await draw(model, { color: "lime", onWarning() {} }), 48, 48);
      return green - red;
    };
    expect(await greenness(await glbOf(BALL, { extend }))).toBeGreaterThan(100);
    expect(await greenness(Buffer.from(`usemtl lost\n${ball}`))).toBeGreaterThan(100);
    expect(await greenness(await glbOf(BALL))).toBeLessThan(3);
  });

  test.each(["l 1 2", "p 1 2"])("%j in a white material shows on white", async (element) => {
    const model = Buffer.from(`mtllib a.mtl\nusemtl snow\nv 0 0 0\nv 1 1 0\n${element}`);
    const { data } = await draw(model, { shadow: false, resolve: () => Buffer.from("newmtl snow\nKd 1 1 1") });
    expect(data.reduce((least, value) => Math.min(least, value))).toBeLessThan(180);
  });

  test("faces that are stored in both windings show each side's own material", async () => {
    const sheet = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nusemtl red\nf 1 2 3 4\nusemtl blue\n";
    const resolve = () => Buffer.from("newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1");
    const middle = async (text, azimuth) =>
      pixelAt(await draw(Buffer.from(text), { ...HEAD_ON, azimuth, resolve }), 48, 48);
    const redness = async (...view) => middle(...view).then(([red, , blue]) => red - blue);
    expect(await redness(`${sheet}f 4 3 2 1`, 0)).toBeGreaterThan(100);
    expect(await redness(`${sheet}f 4 3 2 1`, 180)).toBeLessThan(-100);
    expect(await redness(`${sheet}v 0 1.1 0\nf 4 3 5`, 180)).toBeGreaterThan(100);
  });

  test("smoothing rounds a ball's facets off and leaves a box's edges sharp", async () => {
    const change = async (model) => meanDifference(await draw(model), await draw(model, { smooth: false }));
    expect(await change(ball)).toBeGreaterThan(0.2);
    expect(await change(box)).toBeLessThan(0.02);
  });

  test("each preset and curve gives a picture of its own", async () => {
    const lights = ["studio", "soft", "sun", "dramatic"].map((light) => ({ light }));
    const options = [
      ...lights,
      { toneMapping: "aces" },
      { exposure: 0.5 },
      { antialias: "none" },
      { antialias: "fxaa" },
      { antialias: "ssaa" },
    ];
    const pictures = await Promise.all(options.map((each) => draw(ball, each)));
    expect(new Set(pictures.map(({ data }) => data.toString("hex"))).size).toBe(options.length);
  });

  test("a matte model is multisampled, and one with a texture or a gloss is supersampled", async () => {
    const image = { bytes: await encodePNG(await draw(box, { size: 16 })), type: "image/png" };
    const extend = ({ document }) => document.getRoot().listMaterials()[0].setRoughnessFactor(0.1);
    for (const [model, antialias] of [
      [await glbOf(BOX), "msaa"],
      [await glbOf(BOX, { image }), "ssaa"],
      [await glbOf(BOX, { extend }), "ssaa"],
    ]) {
      expectSameBytes(await draw(model, CUT_OUT), await draw(model, { ...CUT_OUT, antialias }));
    }
  });

  test("a wireframe is dark on white, light on black, and open between its lines", async () => {
    for (const [background, level] of [
      ["white", 255],
      ["black", 0],
    ]) {
      const { data } = await draw(box, { wireframe: true, background });
      const share = data.filter((value, at) => at % 4 === 1 && Math.abs(value - level) > 80).length / 96 ** 2;
      expect(share).toBeGreaterThan(0.02);
      expect(share).toBeLessThan(0.15);
    }
  });
});

describe("animation", () => {
  test("time poses the clip that is named or numbered", async () => {
    expect(proportion(await outline(animated, { ...HEAD_ON, clip: "spin", time: 1 }))).toBeCloseTo(0.5, 1);
    expectSameBytes(await draw(animated, { clip: 1, time: 0.25 }), await draw(animated, { clip: "spin", time: 1.25 }));
    expectSameBytes(await draw(box, { time: 2, onWarning() {} }), await draw(box));
  });

  test("a part at a scale of 0 takes no room, and a model may rest at one", async () => {
    const speck = ({ document, scene, node }) =>
      scene.addChild(document.createNode().setMesh(node.getMesh()).setTranslation([50, 0, 0]).setScale([0, 0, 0]));
    expectSameBytes(await draw(await glbOf(BOX, { extend: speck })), await draw(await glbOf(BOX)));
    const shrunk = await glbOf(BOX, { extend: ({ node }) => node.setScale([0, 0, 0]) });
    expect(pixelAt(await draw(shrunk), 48, 48)).toEqual([255, 255, 255, 255]);
  });

  test("a turntable is an APNG in which the model turns once and stays in the picture", async () => {
    const { frames, fps } = decodeAnimation(await renderFile(box, { ...HEAD_ON, turntable: 8, fps: 12.5 }));
    expect([frames.length, fps]).toEqual([8, 12.5]);
    const shapes = frames.map(silhouette);
    expect([0, 2, 4, 6].map((index) => Math.round(2 * proportion(shapes[index])))).toEqual([4, 1, 4, 1]);
    for (const { left, right } of shapes) expect(Math.min(left, 1 - right)).toBeGreaterThan(0.04);
  });

  test("animate plays the clip once, before a camera that stands still", async () => {
    const { frames } = decodeAnimation(await renderFile(animated, { ...HEAD_ON, animate: true, fps: 4 }));
    const lefts = frames.map((frame) => silhouette(frame).left);
    expect(lefts).toHaveLength(4);
    for (const [index, left] of lefts.entries()) expect(left).toBeCloseTo(0.07 + (0.86 * index) / 6, 1.5);
  });
});

describe("bad input", () => {
  test.each([
    [{ size: "big" }, "invalid-argument", "800x600"],
    [{ size: 0 }, "out-of-range", "width"],
    [{ size: 64, width: 64 }, "invalid-argument", "size"],
    [{ elevation: 100 }, "out-of-range", "-90 to 90"],
    [{ light: "neon" }, "invalid-argument", '"studio"'],
    [{ background: "nope" }, "invalid-argument", "background"],
    [{ turntable: 1e6 }, "out-of-range", "turntable"],
    [{ colour: "red" }, "unknown-option", "colour"],
    [{ clip: "walk" }, "invalid-argument", '0 ("slide"), 1 ("spin")'],
    [{ camera: 3 }, "invalid-argument", "no camera 3"],
    [{ limits: { triangles: 5 } }, "limit-exceeded", "limits.triangles"],
    [{ signal: AbortSignal.abort() }, "aborted", "aborted"],
  ])("%j is refused", (options, code, words) => expectRejection(() => renderFile(animated, options), code, words));

  test("a file with nothing to draw is named", async () => {
    const folder = await folderOf({ "void.gltf": '{"asset":{"version":"2.0"},"scenes":[{}]}' });
    await expect(renderFile(join(folder, "void.gltf"))).rejects.toThrow(/void\.gltf/);
  });

  test("what a model lacks goes to onWarning, or else to the console", async () => {
    const [onWarning, logged] = [vi.fn(), vi.spyOn(console, "warn").mockImplementation(() => {})];
    onTestFinished(() => logged.mockRestore());
    for (const options of [{ onWarning }, {}]) await draw(Buffer.from(`mtllib gone.mtl\n${box}`), options);
    for (const { mock } of [onWarning, logged]) expect(mock.calls).toEqual([[expect.stringContaining("gone.mtl")]]);
  });
});

test("encodePNG keeps every pair of bytes that lie above each other", async () => {
  const data = new Uint8ClampedArray(2 * 65536).map((_, at) => (at < 65536 ? at & 255 : (at >> 8) & 255));
  const picture = { width: 16384, height: 2, data };
  expectSameBytes(decode(await encodePNG(picture)), picture);
});

test("pictures of many bands, encoded at once, are each one zlib stream with the right checksum", async () => {
  const pictures = [
    [700, 1200],
    [300_000, 2],
    [1, 1],
  ].map(([width, height]) => {
    const bytes = new Uint8ClampedArray(4 * width * height + 1).map((_, at) => Math.imul(at, at + width) >>> 24);
    return { width, height, data: bytes.subarray(1) };
  });
  const files = await Promise.all([...pictures, ...pictures].map(encodePNG));
  for (const [index, file] of files.entries()) {
    const picture = pictures[index % pictures.length];
    expectSameBytes(decode(file), { ...picture, data: picture.data.slice() });
    const stream = file.subarray(Buffer.from(file).indexOf("IDAT") + 4, -16);
    expect(inflateSync(stream).length).toBe((1 + 4 * picture.width) * picture.height);
  }
});
