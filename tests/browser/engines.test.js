// The same scene gives the same bytes in Node, Chromium and Firefox.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { compressedGlb } from "../loaders/gltf-files.js";
import { startServer } from "../support/browser.js";
import { launchChromium } from "../support/chromium.js";
import { launchFirefox } from "../support/firefox.js";
import { expectDetail, expectSameBytes } from "../support/pictures.js";
import { standardDigests } from "../support/standard-scenes.js";
import { drawEngineScenes } from "./engine-scenes.js";
import { webglDigests } from "./webgl-scenes.js";

const WORKERS = 2;
const glb = [...(await compressedGlb("draco"))];
const inNode = await drawEngineScenes(0, glb);
const { digests } = await standardDigests(0);
const inWebGL = await webglDigests(0);

const decoded = ({ base64, ...size }) => ({ ...size, data: Uint8Array.from(Buffer.from(base64, "base64")) });

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server?.close());

describe.each([
  ["Chromium", launchChromium],
  ["Firefox", launchFirefox],
])("%s draws what Node draws", (_name, launch) => {
  let browser;
  let page;
  beforeAll(async () => {
    browser = await launch();
    page = await browser.newPage();
    await page.goto(`${server.url}blank`);
  });
  afterAll(() => browser?.close());

  test("for the standard scenes, in every raster mode", async () => {
    const draw = async (workers) => (await load("tests/support/standard-scenes.js")).standardDigests(workers);
    expect(await page.evaluate(draw, WORKERS)).toEqual({ workers: WORKERS, digests });
  });

  test("for WebGL's random state, textures and built-in functions", async () => {
    const draw = async (workers) => (await load("tests/browser/webgl-scenes.js")).webglDigests(workers);
    expect(new Set(Object.values(inWebGL)).size).toBe(Object.keys(inWebGL).length);
    expect(await page.evaluate(draw, WORKERS)).toEqual(inWebGL);
  });

  test("for materials, shadows, voxels, cells, effects and an animated file", async () => {
    const draw = async (inputs) => (await load("tests/browser/engine-scenes.js")).drawEngineScenes(...inputs);
    const pictures = await page.evaluate(draw, [WORKERS, glb]);
    for (const [name, expected] of Object.entries(inNode)) {
      expectDetail(decoded(expected), 8);
      expectSameBytes(decoded(pictures[name]), decoded(expected), name);
    }
  });
});
