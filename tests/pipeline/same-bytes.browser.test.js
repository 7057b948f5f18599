// A frame's bytes depend on the scene alone: not on the threads, the raster mode or the JavaScript engine.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startBrowser } from "../support/browser.js";
import { expectDetail, expectSameBytes } from "../support/pictures.js";
import { Random } from "../support/random.js";
import { rendererForTest } from "../support/renderers.js";
import { crowdBehindWalls, finery, medley, standardDigests, tiedVeils } from "../support/standard-scenes.js";

const WORKER_COUNTS = [0, 1, 3, 7];

const { main: alone } = (await standardDigests(0)).digests;
const EXPECTED = { main: alone, shared: alone, workers: alone };

describe("in Node", () => {
  test.each(WORKER_COUNTS)("with %i workers, in every raster mode", async (workers) => {
    expect(await standardDigests(workers)).toEqual({ workers, digests: EXPECTED });
  });

  test.each([medley, finery, crowdBehindWalls, tiedVeils])(
    "%o is the same however the jobs fall to the threads",
    async (build) => {
      const renderer = await rendererForTest({ width: 333, height: 250, workers: 7 });
      const { scene, camera } = build(new Random(2));
      const first = await renderer.capture(scene, camera);
      expectDetail(first, 200);
      for (let frame = 0; frame < 15; frame++) expectSameBytes(await renderer.capture(scene, camera), first);
    },
  );
});

const digestsOn = (page, workers) =>
  page.evaluate(async (count) => (await load("tests/support/standard-scenes.js")).standardDigests(count), workers);

describe("in Chromium, as in Node", () => {
  let browser;
  let page;
  beforeAll(async () => {
    browser = await startBrowser();
    page = await browser.newPage();
  });
  afterAll(() => browser?.close());

  test("a texture holds a canvas upright, whichever context that has", async () => {
    const texels = await page.evaluate(async () => {
      const { CanvasTexture } = await load("src/main/canvas-texture.ts");
      const drawn = new OffscreenCanvas(1, 2);
      const context = drawn.getContext("2d");
      const texture = new CanvasTexture(drawn);
      Object.assign(context, { fillStyle: "rgb(255 0 0 / 0.2)" }).fillRect(0, 0, 1, 1);
      texture.needsUpdate = true;
      const shown = Object.assign(document.createElement("canvas"), { width: 1, height: 2 });
      shown.getContext("bitmaprenderer").transferFromImageBitmap(drawn.transferToImageBitmap());
      return [texture, new CanvasTexture(shown)].map(({ data }) => [...data]);
    });
    for (const data of texels) expect(data).toEqual([0, 0, 0, 0, 255, 0, 0, 51]);
  });

  test.each(WORKER_COUNTS)("with %i workers, in every raster mode", async (workers) => {
    expect(await digestsOn(page, workers)).toEqual({ workers, digests: EXPECTED });
    expect([...page.errors, ...page.warnings]).toEqual([]);
  });
});

describe("on a page without isolation", () => {
  let browser;
  beforeAll(async () => {
    browser = await startBrowser({ isolated: false });
  });
  afterAll(() => browser?.close());

  test("on one thread, with one warning that names both headers", async () => {
    const page = await browser.newPage();
    for (const workers of [3, 1]) expect(await digestsOn(page, workers)).toEqual({ workers: 0, digests: EXPECTED });
    expect(page.errors).toEqual([]);
    expect(page.warnings).toHaveLength(1);
    expect(page.warnings[0]).toContain("Cross-Origin-Opener-Policy");
    expect(page.warnings[0]).toContain("Cross-Origin-Embedder-Policy");
  });
});
