import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterEach, expect, test, vi } from "vitest";
import {
  browserForFile,
  choose,
  eventually,
  openWithCores,
  readNumber,
  readout,
  toggle,
  waitForFrames,
} from "./demo-page.js";
import { countColors, demoPicture, difference, screenshot, stillPicture } from "./screenshots.js";

const PROJECT = fileURLToPath(new URL("../..", import.meta.url));
const viewport = { width: 640, height: 400 };
const TITLE_BAR_HEIGHT = 44;
vi.setConfig({ testTimeout: 240_000 });

const browser = await browserForFile();
let page;

afterEach(async () => {
  await page.close();
  expect(page.errors).toEqual([]);
});

const expectHeading = (text) => eventually(() => page.locator("h1").allTextContents()).toEqual([text]);
const chosenCard = () => page.locator("nav a:focus").getAttribute("href");
const differenceFrom = (picture) => async () => difference(await demoPicture(page), picture);

test("the menu has a card for each file in demos/, and goes by arrows, Enter, numbers, the mouse and Esc", async () => {
  page = await browser.open("/", { viewport });
  const files = await readdir(join(PROJECT, "examples/demos"));
  for (let card = 0; card < files.length; card++) await page.locator("nav a canvas.drawn").nth(card).waitFor();
  expect(countColors(await screenshot(page.locator("nav canvas").first()))).toBeGreaterThan(1000);

  expect(await chosenCard()).toBe("#basic-models");
  await page.keyboard.press("ArrowRight");
  expect(await chosenCard()).toBe("#benchmark");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowDown");
  expect(await chosenCard()).not.toBe("#basic-models");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Enter");
  await expectHeading("Basic models");
  await page.keyboard.press("Escape");
  await expectHeading("rastile");

  await page.keyboard.press("2");
  await expectHeading("Benchmark");
  await page.keyboard.press("1");
  await page.getByRole("link", { name: "Gallery" }).click();
  await expectHeading("rastile");
  expect(await chosenCard()).toBe("#benchmark");

  await page.getByRole("link", { name: "Basic models" }).click();
  await expectHeading("Basic models");
  await page.goBack();
  await expectHeading("rastile");
});

test("leaving a demo ends its workers and its frames, even while it is starting", async () => {
  page = await openWithCores(browser, "/#basic-models", 2, { viewport });
  await waitForFrames(page);
  expect(page.workers()).toHaveLength(1);
  await page.evaluate(async () => {
    for (const id of ["benchmark", "basic-models", "benchmark"]) {
      location.hash = id;
      await new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
    }
  });
  await waitForFrames(page);
  await page.keyboard.press("Escape");
  await eventually(() => page.workers().length).toBe(0);
  await eventually(() => page.locator("nav canvas:not(.drawn)").count()).toBe(0);
  const framesAskedFor = await page.evaluate(async () => {
    let count = 0;
    globalThis.requestAnimationFrame = () => count++;
    await new Promise((resolve) => setTimeout(resolve, 300));
    return count;
  });
  expect(framesAskedFor).toBe(0);
  expect(await page.locator(".demo").count()).toBe(0);
});

test("the first demo moves, orbits, and keeps its picture through every switch but the thread view", async () => {
  page = await openWithCores(browser, "/#basic-models", 3, { viewport });
  await waitForFrames(page);
  expect(await readNumber(page, "fps")).toBeGreaterThan(0);
  expect(await readNumber(page, "Triangles")).toBeGreaterThan(54_000);
  await eventually(differenceFrom(await demoPicture(page))).toBeGreaterThan(0.01);
  await toggle(page, "Animate");
  const still = await stillPicture(page);
  expect(countColors(still)).toBeGreaterThan(5000);

  for (const [workers, raster] of [
    [0, "shared"],
    [3, "workers"],
    [1, "main"],
  ]) {
    await choose(page, "Workers", workers);
    await choose(page, "Raster mode", raster);
    await eventually(() => page.workers().length).toBe(workers);
    expect(difference(await demoPicture(page), still)).toBe(0);
  }

  // One thread draws every tile in this mode, and the other thread in the next.
  await toggle(page, "Tiles by thread");
  await eventually(differenceFrom(still)).toBeGreaterThan(0.9);
  const tintedByMain = await stillPicture(page);
  await choose(page, "Raster mode", "workers");
  await eventually(differenceFrom(tintedByMain)).toBeGreaterThan(0.9);
  await toggle(page, "Tiles by thread");
  await eventually(differenceFrom(still)).toBe(0);

  await page.mouse.move(100, 200);
  await page.mouse.down();
  await page.mouse.move(160, 220);
  await page.mouse.up();
  await eventually(differenceFrom(still)).toBeGreaterThan(0.3);
});

test("a demo fills the window in device pixels", async () => {
  page = await browser.open("/#basic-models", { viewport: { width: 400, height: 300 }, deviceScaleFactor: 2 });
  await eventually(() => readout(page, "Pixels")).toBe(`800×${2 * (300 - TITLE_BAR_HEIGHT)}`);
  await page.setViewportSize({ width: 320, height: 360 });
  await eventually(() => readout(page, "Pixels")).toBe(`640×${2 * (360 - TITLE_BAR_HEIGHT)}`);
});
