import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { startBrowser } from "../support/browser.js";
import { eventually } from "./demo-page.js";
import { countColors, difference, screenshot } from "./screenshots.js";

const FIXED_CANVAS = `<canvas style="display: block; width: 200px; height: 150px"></canvas>`;
let browser;
let pages = [];

beforeAll(async () => {
  browser = await startBrowser();
});
afterAll(() => browser?.close());

afterEach(async () => {
  const errors = pages.flatMap((page) => page.errors);
  await Promise.all(pages.map((page) => page.close()));
  pages = [];
  expect(errors).toEqual([]);
});

/** A page with `canvas`, a `renderer` on it and the exports of canvas-scene.js as globals. */
async function openCanvas(html, { options = {}, deviceScaleFactor = 1, server = browser } = {}) {
  const page = await server.newPage({ deviceScaleFactor });
  pages.push(page);
  await page.evaluate(
    async ([html, options]) => {
      Object.assign(globalThis, await load("tests/browser/canvas-scene.js"));
      globalThis.canvas = addCanvas(html);
      globalThis.renderer = await createRenderer({ canvas, workers: 1, ...options });
    },
    [html, options],
  );
  return page;
}

const drawnSize = (page) => page.evaluate(async () => (await drawFrames(renderer, 3)).at(-1));
const cssSize = (page) =>
  page.evaluate(() => ["width", "height"].map((side) => Number.parseFloat(getComputedStyle(canvas)[side])));

async function readPixels(page) {
  const { width, height, text } = await page.evaluate(() => {
    const { width, height, data } = renderer.readPixels();
    return { width, height, text: data.join() };
  });
  return { width, height, data: JSON.parse(`[${text}]`) };
}

async function expectScreenToShowFrame(page) {
  await drawnSize(page);
  const pixels = await readPixels(page);
  expect(countColors(pixels)).toBeGreaterThan(50);
  expect(difference(await screenshot(page.locator("canvas")), pixels)).toBe(0);
  return pixels;
}

describe("presenting", () => {
  test("the screen shows the frame's very bytes, in every raster mode and with no WebGL", async () => {
    const page = await openCanvas(FIXED_CANVAS);
    expect(await page.evaluate(() => document.createElement("canvas").getContext("webgl2"))).toBeNull();
    for (const [raster, background] of Object.entries({ main: "maroon", shared: "teal", workers: "olive" })) {
      await page.evaluate((raster) => (renderer.raster = raster), raster);
      await page.evaluate((background) => (scene.background = background), background);
      await expectScreenToShowFrame(page);
    }
    expect(page.warnings).toEqual([]);
  });

  test("the page shows through a transparent background, with no trace of earlier frames", async () => {
    const page = await openCanvas(`<div style="background: rgb(0, 200, 0)">${FIXED_CANVAS}</div>`);
    await drawnSize(page);
    await page.evaluate(() => (scene.background = null));
    await drawnSize(page);
    expect([...(await screenshot(page.locator("canvas"))).data.slice(0, 4)]).toEqual([0, 200, 0, 255]);
  });

  test("a canvas takes a second renderer, after the first or while it is being disposed of", async () => {
    const page = await openCanvas(FIXED_CANVAS);
    await drawnSize(page);
    await page.evaluate(async () => {
      await renderer.dispose();
      // React's StrictMode starts both before either is ready, and then disposes of the first.
      const [first, second] = [createRenderer({ canvas }), createRenderer({ canvas })];
      await (await first).dispose();
      renderer = await second;
      scene.background = "purple";
      canvas.style.width = "240px";
    });
    const { width, data } = await expectScreenToShowFrame(page);
    expect([width, ...data.slice(0, 4)]).toEqual([240, 128, 0, 128, 255]);
    await page.evaluate(() => renderer.dispose());
    await eventually(() => page.workers().length).toBe(0);
  });

  test("a page without isolation gets the same picture, and one warning that names both headers", async () => {
    const isolated = await expectScreenToShowFrame(await openCanvas(FIXED_CANVAS));
    const server = await startBrowser({ isolated: false });
    try {
      const page = await openCanvas(FIXED_CANVAS, { server });
      expect(difference(await expectScreenToShowFrame(page), isolated)).toBe(0);
      await page.evaluate(() => createRenderer({ width: 8, height: 8, workers: 2 }).then((other) => other.dispose()));
      expect(await page.evaluate(() => [crossOriginIsolated, renderer.workers])).toEqual([false, 0]);
      expect(page.warnings).toHaveLength(1);
      expect(page.warnings[0]).toContain("Cross-Origin-Opener-Policy");
      expect(page.warnings[0]).toContain("Cross-Origin-Embedder-Policy");
    } finally {
      await server.close();
    }
  });
});

describe("size", () => {
  test("it follows the CSS size in device pixels, until setSize is called", async () => {
    const html = `<canvas style="display: block; width: 25vw; height: 20vh"></canvas>`;
    const page = await openCanvas(html, { deviceScaleFactor: 2 });
    expect(await drawnSize(page)).toEqual([400, 240]);
    await page.setViewportSize({ width: 400, height: 500 });
    await eventually(() => drawnSize(page)).toEqual([200, 200]);
    await expectScreenToShowFrame(page);
    await page.evaluate(() => renderer.setSize(64, 48));
    await page.setViewportSize({ width: 800, height: 600 });
    expect(await drawnSize(page)).toEqual([64, 48]);
  });

  test("it follows a change of the device pixel ratio, unless given its own", async () => {
    for (const [options, size] of [
      [{}, [300, 225]],
      [{ pixelRatio: 2 }, [400, 300]],
    ]) {
      const page = await openCanvas(FIXED_CANVAS, { options });
      await drawnSize(page);
      const session = await page.context().newCDPSession(page);
      const screen = { width: 800, height: 600, deviceScaleFactor: 1.5, mobile: false };
      await session.send("Emulation.setDeviceMetricsOverride", screen);
      await eventually(() => page.evaluate(() => devicePixelRatio)).toBe(1.5);
      await eventually(() => drawnSize(page)).toEqual(size);
    }
  });

  // Where CSS leaves a side open, the layout takes it from the canvas's pixels, which are taken from the layout.
  test.each([
    ["no CSS", `<canvas></canvas>`, [300, 150]],
    ["size attributes", `<canvas width="160" height="120"></canvas>`, [160, 120]],
    ["only a CSS width", `<canvas style="width: 50%"></canvas>`, [400, 200]],
    ["only a CSS height", `<canvas style="height: 100px"></canvas>`, [200, 100]],
    ["a CSS aspect-ratio", `<canvas style="width: 50%; aspect-ratio: 4"></canvas>`, [400, 100]],
    ["padding", `<canvas style="width: 200px; height: 100px; padding: 10px"></canvas>`, [200, 100]],
    ["a max-width", `<canvas style="max-width: 100%"></canvas>`, [300, 150]],
    ["a percentage of an open height", `<div><canvas style="width: 50%; height: 100%"></canvas></div>`, [400, 200]],
  ])("a canvas with %s keeps its place on a dense screen", async (_name, html, [width, height]) => {
    const page = await openCanvas(html, { deviceScaleFactor: 2 });
    const sizes = await page.evaluate(() => drawFrames(renderer, 8));
    expect(sizes.slice(2)).toEqual(Array(6).fill([width * 2, height * 2]));
    expect(await cssSize(page)).toEqual([width, height]);
  });

  test("a style sheet's aspect-ratio holds for a canvas that is appended, or given its class, later", async () => {
    const page = await openCanvas(
      `<style>canvas { width: 400px } .square { aspect-ratio: 1 }</style><canvas></canvas>`,
    );
    const heights = await page.evaluate(async () => {
      const heightOf = async (element, own) => (await drawFrames(own, 1)) && element.clientHeight;
      const heights = [await heightOf(canvas, renderer)];
      for (const name of ["square", ""])
        heights.push(await heightOf(Object.assign(canvas, { className: name }), renderer));
      for (const size of [{}, { width: 30, height: 10 }]) {
        const late = Object.assign(document.createElement("canvas"), { className: "square" });
        const own = await createRenderer({ canvas: late, workers: 0, ...size });
        heights.push(await heightOf(document.body.appendChild(late), own));
      }
      return heights;
    });
    expect(heights).toEqual([200, 400, 200, 400, 400]);
  });

  test("a hidden canvas draws without error, and takes its size once shown", async () => {
    const page = await openCanvas(`<div hidden>${FIXED_CANVAS}</div>`);
    await drawnSize(page);
    await page.evaluate(() => canvas.parentElement.toggleAttribute("hidden"));
    await eventually(() => drawnSize(page)).toEqual([200, 150]);
    await expectScreenToShowFrame(page);
  });
});
