import { Scene } from "rastile";
import { Bloom, ChromaticAberration, ColorGrading, Retro, Scanlines, Vignette } from "rastile/effects";
import { describe, expect, test } from "vitest";
import { expectRefusal, expectRejection } from "../support/expectations.js";
import { countColors, differences, expectDetail, expectSameBytes, pixelAt } from "../support/pictures.js";
import { Random, times } from "../support/random.js";
import { rendererForFile, rendererForTest } from "../support/renderers.js";
import { configured, pixelCamera, rectangle } from "../support/scenes.js";
import { medley, RASTER_MODES } from "../support/standard-scenes.js";
import { byteOf, largestDifference, lightOf, mapPixels } from "./reference.js";

// The width is no multiple of a vector, and the picture is several jobs high.
const SIZE = { width: 403, height: 201 };
const renderer = await rendererForFile(SIZE);
const view = medley(new Random(2));
const plain = await renderer.capture(view.scene, view.camera);

const applied = (...effects) => renderer.capture(view.scene, view.camera, { effects });
const before = (background, ...nodes) => configured(new Scene(), { background }).add(...nodes);
const draw = (scene, ...effects) => renderer.capture(scene, pixelCamera(SIZE), { effects });
const everyEffect = () =>
  [Bloom, ColorGrading, ChromaticAberration, Vignette, Retro, Scanlines].map((Kind) => new Kind());

/** What `change` makes of each colour channel of the plain picture. */
const mapChannels = (change) =>
  mapPixels(SIZE, (x, y) =>
    pixelAt(plain, x, y).map((byte, channel) => (channel < 3 ? change(byte, channel, x, y) : byte)),
  );

test.each([
  new Bloom({ intensity: 0 }),
  new Bloom({ threshold: 1 }),
  new Vignette({ intensity: 0 }),
  new ColorGrading(),
  new ChromaticAberration({ amount: 0 }),
  new Scanlines({ intensity: 0 }),
  new Retro({ pixelSize: 1, levels: 256 }),
  new Retro({ enabled: false }),
])("%j changes nothing", async (effect) => expectSameBytes(await applied(effect), plain));

describe("Bloom", () => {
  const patch = (color) => rectangle([196, 96, 8, 8], { color });
  const totalLight = ({ data }, channel) =>
    data.reduce((sum, byte, index) => sum + (index % 4 === channel ? byte ** 2 : 0), 0);

  test("spreads as much light as it is given, in its colour, falling off smoothly all round", async () => {
    const scene = before(0, patch(0xff0000));
    const [dark, lit] = [await draw(scene), await draw(scene, new Bloom({ radius: 0.2 }))];
    // The patch itself can get no brighter, so it loses its own share.
    expect(totalLight(lit, 0) / totalLight(dark, 0)).toBeGreaterThan(1.6);
    expect(totalLight(lit, 0) / totalLight(dark, 0)).toBeLessThan(2);
    expect(totalLight(lit, 1)).toBe(0);
    for (const along of [
      (step) => [204 + step, 100],
      (step) => [195 - step, 100],
      (step) => [200, 104 + step],
      (step) => [200, 95 - step],
    ]) {
      const reds = times(90, (step) => pixelAt(lit, ...along(step))[0]);
      expect(reds).toEqual(reds.toSorted((a, b) => b - a));
      expect(reds[20]).toBeGreaterThan(10);
    }
  });

  test("reaches further with its radius, and ignores what is under its threshold", async () => {
    const reach = async (radius) =>
      differences(await draw(before(0, patch(0xffffff)), new Bloom({ radius })), await draw(before(0))).length;
    expect(await reach(0.2)).toBeGreaterThan(4 * (await reach(0.04)));
    expectSameBytes(await draw(before(0, patch(0xb0b0b0)), new Bloom()), await draw(before(0, patch(0xb0b0b0))));
  });

  test("shows on a transparent background as it would on black", async () => {
    const [clear, black] = [
      await draw(before(null, patch(0xffc040)), new Bloom()),
      await draw(before(0, patch(0xffc040)), new Bloom()),
    ];
    const overBlack = mapPixels(SIZE, (x, y) =>
      pixelAt(clear, x, y).map((byte, channel, pixel) => (channel < 3 ? (byte * pixel[3]) / 255 : 255)),
    );
    expect(largestDifference(black, overBlack)).toBeLessThan(1.6);
    expect(pixelAt(clear, 0, 0)).toEqual([0, 0, 0, 0]);
  });
});

test("Vignette fades to its colour along ellipses", async () => {
  const expected = mapChannels((byte, channel, x, y) => {
    const distance = Math.hypot((2 * x + 1) / SIZE.width - 1, (2 * y + 1) / SIZE.height - 1) / Math.SQRT2;
    const depth = Math.max((distance - 0.3) / 0.7, 0);
    return byte + ([200, 0, 50][channel] - byte) * 0.8 * depth * depth * (3 - 2 * depth);
  });
  expect(
    largestDifference(await applied(new Vignette({ radius: 0.3, intensity: 0.8, color: 0xc80032 })), expected),
  ).toBeLessThan(1.01);
});

describe("ColorGrading", () => {
  const luma = (x, y) =>
    [0.2126, 0.7152, 0.0722].reduce((sum, weight, channel) => sum + weight * pixelAt(plain, x, y)[channel], 0);
  test.each([
    [{ exposure: 2 }, (byte) => byteOf(2 * lightOf(byte))],
    [{ tint: [1, 0.5, 0] }, (byte, channel) => byteOf([1, 0.5, 0][channel] * lightOf(byte))],
    [{ contrast: 1.5 }, (byte) => 127.5 + 1.5 * (byte - 127.5)],
    [{ lift: 0x003366 }, (byte, channel) => byte + (255 - byte) * 0.2 * channel],
    [{ saturation: 0 }, (_byte, _channel, x, y) => luma(x, y)],
    [{ saturation: 2 }, (byte, _channel, x, y) => 2 * byte - luma(x, y)],
  ])("%j", async (options, change) => {
    expect(largestDifference(await applied(new ColorGrading(options)), mapChannels(change))).toBeLessThan(1);
  });

  test("temperature trades blue for red", async () => {
    const grey = async (temperature) => pixelAt(await draw(before(0x808080), new ColorGrading({ temperature })), 0, 0);
    const [warm, cold] = [await grey(0.5), await grey(-0.5)];
    expect([warm[0] > 128, warm[2] < 128, cold[0] < 128, cold[2] > 128]).toEqual([true, true, true, true]);
  });
});

describe("ChromaticAberration", () => {
  test("magnifies red and shrinks blue about the centre", async () => {
    const within = (place, size) => Math.min(Math.max(place, 0), size - 1);
    const expected = mapChannels((_byte, channel, x, y) => {
      const scaled = (place, size) => (place - (size - 1) / 2) * (1 + 0.004 * (channel - 1)) + (size - 1) / 2;
      const [u, v] = [scaled(x, SIZE.width), scaled(y, SIZE.height)];
      const [left, top] = [Math.floor(u), Math.floor(v)];
      const at = (dx, dy) => pixelAt(plain, within(left + dx, SIZE.width), within(top + dy, SIZE.height))[channel];
      const row = (dy) => at(0, dy) + (at(1, dy) - at(0, dy)) * (u - left);
      return row(0) + (row(1) - row(0)) * (v - top);
    });
    // Two roundings to bytes, two of weights to 1/256, and four pixels that share their first tap.
    expect(largestDifference(await applied(new ChromaticAberration()), expected)).toBeLessThan(
      1 + 1 + 255 * 1.5 * 0.004,
    );
  });

  test("gives its fringes the alpha that they need", async () => {
    const picture = await draw(before(null, rectangle([301, 0, 50, 201])), new ChromaticAberration({ amount: 0.03 }));
    expect([299, 320, 353, 360].map((x) => pixelAt(picture, x, 100))).toEqual([
      [0, 0, 255, 255],
      [255, 255, 255, 255],
      [255, 0, 0, 255],
      [0, 0, 0, 0],
    ]);
  });
});

test("Scanlines darken the lower half of each period", async () => {
  const expected = mapChannels((byte, _channel, _x, y) => (y % 5 >= 3 ? byte * 0.75 : byte));
  expect(
    largestDifference(await applied(new Scanlines({ spacing: 5, intensity: 0.25 })), expected),
  ).toBeLessThanOrEqual(0.5);
});

describe("Retro", () => {
  test("makes each square its mean, cut squares at the edges too", async () => {
    const expected = mapChannels((_byte, channel, x, y) => {
      const square = times(25, (index) => [x - (x % 5) + (index % 5), y - (y % 5) + Math.floor(index / 5)]);
      const inside = square.filter(([column, row]) => column < SIZE.width && row < SIZE.height);
      return (
        inside.reduce((sum, [column, row]) => sum + plain.data[4 * (row * SIZE.width + column) + channel], 0) /
        inside.length
      );
    });
    expect(
      largestDifference(await applied(new Retro({ pixelSize: 5, levels: 256, dither: 0 })), expected),
    ).toBeLessThan(0.51);
  });

  test("takes the nearest colour of its palette", async () => {
    const random = new Random(5);
    const colors = times(13, () => times(3, () => random.integer(0, 255)));
    const expected = mapPixels(SIZE, (x, y) => {
      const pixel = pixelAt(plain, x, y);
      const distances = colors.map((color) =>
        color.reduce((sum, byte, channel) => sum + (byte - pixel[channel]) ** 2, 0),
      );
      return [...colors[distances.indexOf(Math.min(...distances))], 255];
    });
    const palette = colors.map((color) => `rgb(${color})`);
    expect(largestDifference(await applied(new Retro({ pixelSize: 1, palette, dither: 0 })), expected)).toBe(0);
  });

  test.each([{ levels: 2 }, { palette: ["black", "white"] }])(
    "with %j dithers a quarter grey to a quarter white",
    async (colors) => {
      const effects = [new Retro({ pixelSize: 2, ...colors })];
      const picture = await renderer.capture(before(0x404040), view.camera, { width: 64, height: 64, effects });
      expect(countColors(picture)).toEqual({ "0,0,0,255": 3072, "255,255,255,255": 1024 });
    },
  );

  test("dithers across the wide gap of a palette whose colours come in close pairs", async () => {
    const effects = [new Retro({ pixelSize: 1, palette: [0x000000, 0x080808, 0xf7f7f7, 0xffffff] })];
    const { data } = await renderer.capture(before(0x505050), view.camera, { width: 64, height: 64, effects });
    const mean = data.filter((_, index) => index % 4 === 0).reduce((sum, red) => sum + red, 0) / (64 * 64);
    expect(Math.abs(mean - 0x50)).toBeLessThan(16);
  });
});

describe("a chain of effects", () => {
  test("applies in order", async () => {
    const [grey, red] = [new ColorGrading({ saturation: 0 }), new ColorGrading({ tint: "red" })];
    expect(pixelAt(await draw(before(0xffffff), grey, red), 0, 0)).toEqual([255, 0, 0, 255]);
    expect(pixelAt(await draw(before(0xffffff), red, grey, grey), 0, 0)).toEqual([54, 54, 54, 255]);
  });

  test.each(["fxaa", "ssaa"])("after %s gives the same bytes on any threads", async (antialias) => {
    const effects = configured(everyEffect(), { 4: new Retro({ pixelSize: 1, levels: 40 }) });
    const expected = await (await rendererForTest({ ...SIZE, workers: 0, effects, antialias })).capture(
      view.scene,
      view.camera,
    );
    expectDetail(expected, 500);
    for (const raster of RASTER_MODES) {
      const own = await rendererForTest({ ...SIZE, raster, effects, antialias });
      const [{ threads }] = await Promise.all(times(2, () => own.render(view.scene, view.camera)));
      expectSameBytes(own.readPixels(), expected);
      if (raster === "workers") expect(threads[0].jobs.effects).toBe(0);
    }
  });

  test("leaves no seam between jobs: a picture that is the same all the way down stays so", async () => {
    const scene = before(0x303030, ...times(20, (index) => rectangle([20 * index, -9, 7, 300], { color: 0xffe0c0 })));
    const effects = [new Bloom({ radius: 0.3 }), new ChromaticAberration(), new ColorGrading({ contrast: 1.2 })];
    const picture = await renderer.capture(scene, pixelCamera(SIZE), { effects, antialias: "fxaa" });
    expectDetail(picture);
    expect(
      largestDifference(
        picture,
        mapPixels(SIZE, (x) => pixelAt(picture, x, 0)),
      ),
    ).toBe(0);
  });

  test("keeps a flat colour flat in pictures smaller than a vector, and writes nothing beside them", async () => {
    const effects = [new Bloom({ threshold: 0 }), new ChromaticAberration(), new Retro({ dither: 0 })];
    for (const [width, height] of [
      [1, 1],
      [2, 7],
      [3, 1],
      [5, 2],
      [17, 3],
      [1, 70],
    ]) {
      for (const antialias of ["fxaa", "ssaa"]) {
        const picture = await renderer.capture(before(0xff0000), view.camera, { width, height, effects, antialias });
        expect(countColors(picture)).toEqual({ "255,0,0,255": width * height });
      }
    }
    expectSameBytes(await applied(), plain);
  });

  test("is taken as it is at the call", async () => {
    const [own, grading] = [await rendererForTest(), new ColorGrading()];
    own.effects = [grading];
    const frames = ["red", "lime"].map(
      (tint) => configured(grading, { tint }) && own.capture(before(0xffffff), view.camera),
    );
    own.effects.length = 0;
    frames.push(own.capture(before(0xffffff), view.camera));
    expect((await Promise.all(frames)).map((picture) => pixelAt(picture, 0, 0).join())).toEqual([
      "255,0,0,255",
      "0,255,0,255",
      "255,255,255,255",
    ]);
  });

  test("has a step of the timeline for each pass", async () => {
    const own = await rendererForTest({ timeline: true, effects: [new Vignette(), new Scanlines()] });
    const { timeline } = await own.render(view.scene, view.camera);
    expect(new Set(timeline.filter(({ stage }) => stage === "effects").map(({ step }) => step)).size).toBe(2);
  });

  test("gives its memory back, and is refused if there is none", async () => {
    const own = await rendererForTest({
      workers: 0,
      memoryLimit: 24 * 2 ** 20,
      effects: everyEffect(),
      antialias: "ssaa",
    });
    const [scene, sizes] = [before(0x808080), []];
    for (let frame = 0; frame < 40; frame++) {
      await expectRejection(() => own.capture(scene, view.camera, { width: 1100, height: 900 }), "memory-limit");
      sizes.push((await own.render(scene, view.camera)).memoryBytes);
    }
    expect(sizes.at(-1)).toBe(sizes[3]);
  });
});

describe("bad input", () => {
  test.each([
    [Bloom, { threshold: 2 }, "out-of-range", "Bloom's threshold"],
    [Vignette, { color: "blurple" }, "invalid-argument", '"blurple"'],
    [ColorGrading, { contrast: NaN }, "invalid-argument", "NaN"],
    [ChromaticAberration, { amount: 1 }, "out-of-range", "0.05"],
    [Scanlines, { spacing: 2.5 }, "invalid-argument", "integer"],
    [Retro, { palette: [] }, "invalid-argument", "1 to 256"],
    [Retro, { palette: ["red", {}] }, "invalid-argument", "palette[1]"],
    [Retro, { enabled: 1 }, "invalid-argument", "true or false"],
  ])("%o refuses %j as an option and as a property", (Kind, options, code, word) => {
    expectRefusal(() => new Kind(options), code, word);
    const effect = new Kind();
    expectRefusal(() => configured(effect, options), code, word);
    expect({ ...effect }).toEqual({ ...new Kind() });
  });

  test("unknown options, and what is not an effect, are refused", async () => {
    expectRefusal(() => new Bloom({ strength: 1 }), "unknown-option", '"strength"', "intensity");
    expectRefusal(() => configured(renderer, { effects: new Bloom() }), "invalid-argument", "array", "Bloom");
    await expectRejection(() => applied("bloom"), "invalid-argument", "rastile/effects", '"bloom"');
  });
});
