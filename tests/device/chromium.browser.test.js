// Seeded random state and draws, on rastile and on Chromium's own WebGL.
import { readFile } from "node:fs/promises";
import { createCanvas } from "rastile/webgl";
import { afterAll, beforeAll, expect, test } from "vitest";
import { launchChromium } from "../support/chromium.js";
import { HEIGHT, times, WIDTH } from "./kit.js";
import { drawScene } from "./scenes.js";

/** A channel may be off by this much. Formats and blending round differently. */
const OFF_BY = 4;

/**
 * For each kind of scene: how many seeds, and the share of pixels that may be off in the worst and on average. GL leaves
 * open who owns a sample on an edge, how depth rounds where surfaces cross, and a line's pixels to within one.
 */
const KINDS = [
  ["triangles", 16, 0.01, 0.002],
  ["formats", 16, 0.01, 0.002],
  ["multisampling", 12, 0.03, 0.012],
  ["points", 12, 0.01, 0.002],
  ["lines", 12, 0.03, 0.006],
  ["textures", 60, 0.03, 0.002],
];

let browser;
let page;

beforeAll(async () => {
  browser = await launchChromium({ args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"] });
  page = await browser.newPage();
  await page.route("**/*", async (route) => {
    const { pathname } = new URL(route.request().url());
    if (!pathname.endsWith(".js")) return route.fulfill({ contentType: "text/html", body: "" });
    return route.fulfill({
      contentType: "text/javascript",
      body: await readFile(new URL(`..${pathname}`, import.meta.url)),
    });
  });
  await page.goto("http://localhost/");
  await page.evaluate('import("/device/scenes.js").then((scenes) => { globalThis.drawScene = scenes.drawScene; })');
});

afterAll(() => browser?.close());

function shareOff(actual, expected) {
  let count = 0;
  for (let at = 0; at < expected.length; at += 4) {
    if ([0, 1, 2, 3].some((channel) => Math.abs(actual[at + channel] - expected[at + channel]) > OFF_BY)) count++;
  }
  return count / (WIDTH * HEIGHT);
}

test.each(KINDS)("%s", async (name, seeds, worst, mean) => {
  const shares = [];
  const colors = new Set();
  for (const seed of times(seeds, (seed) => seed)) {
    const base64 = await page.evaluate(
      ([name, seed]) => btoa(String.fromCharCode(...globalThis.drawScene(new OffscreenCanvas(1, 1), name, seed))),
      [name, seed],
    );
    const pixels = drawScene(createCanvas(1, 1, { workers: 0 }), name, seed);
    for (const color of new Uint32Array(pixels.buffer)) colors.add(color);
    shares.push(shareOff(pixels, Buffer.from(base64, "base64")));
    expect.soft(shares[seed], `seed ${seed}`).toBeLessThan(worst);
  }
  expect(shares.reduce((sum, share) => sum + share) / seeds).toBeLessThan(mean);
  expect(colors.size).toBeGreaterThan(1000);
});
