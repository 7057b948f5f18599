import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { choose, eventually, readNumber, readout, toggle, waitForFrames } from "./demo-page.js";
import { galleryForFile, openDemo, SCALE } from "./gallery-page.js";
import { countColors, demoPicture, difference, screenshot, stillPicture } from "./screenshots.js";

const PROJECT = fileURLToPath(new URL("../..", import.meta.url));
const { page } = await galleryForFile({ cores: 3, frameMs: 50 });

const expectHeading = (text) => eventually(() => page.locator("h1").allTextContents()).toEqual([text]);
const chosenCard = () => page.locator("nav a:focus").getAttribute("href");
const differenceFrom = (picture) => async () => difference(await demoPicture(page), picture);

test("the menu has a card for each file in demos/, and goes by arrows, Enter, numbers, the mouse and Esc", async () => {
  await page.setViewportSize({ width: 700, height: 400 });
  await page.getByRole("link", { name: "Gallery" }).click();
  const files = await readdir(join(PROJECT, "examples/demos"));
  for (let card = 0; card < files.length; card++) await page.locator("nav a canvas.drawn").nth(card).waitFor();
  expect(countColors(await screenshot(page.locator("nav canvas").first()))).toBeGreaterThan(1000);

  await page.locator("nav a").first().focus();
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
}, 120_000);

test("leaving a demo ends its workers and its frames, even while it is starting", async () => {
  await openDemo(page, "basic-models");
  await eventually(() => page.workers().length).toBe(2);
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
    const { requestAnimationFrame } = globalThis;
    globalThis.requestAnimationFrame = () => count++;
    // WebGL's clock follows each of the page's requests with one of its own, so the frames are counted in another window.
    const clock = document.body.appendChild(document.createElement("iframe"));
    for (let frame = 0; frame < 4; frame++)
      await new Promise((resolve) => clock.contentWindow.requestAnimationFrame(resolve));
    clock.remove();
    globalThis.requestAnimationFrame = requestAnimationFrame;
    return count;
  });
  expect(framesAskedFor).toBe(0);
  expect(await page.locator(".demo").count()).toBe(0);
});

test("the first demo moves, orbits, and keeps its picture through every switch but the thread view", async () => {
  await openDemo(page, "basic-models");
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

/** The visible parts around the picture that cover it or reach out of the window. The settings may scroll. */
function misplacedParts() {
  const picture = document.querySelector("canvas.picture").getBoundingClientRect();
  const parts = "header > *, .toolbar :is(button, select, input), .tools *, .status-bar *, .settings, footer";
  const misplaced = [...document.querySelectorAll(parts)].filter((part) => {
    const { left, right, top, bottom } = part.getBoundingClientRect();
    const covers = left < picture.right && right > picture.left && top < picture.bottom && bottom > picture.top;
    return covers || left < 0 || top < 0 || right > innerWidth || bottom > innerHeight || part.scrollWidth > innerWidth;
  });
  return misplaced.map((part) => part.outerHTML.slice(0, 80));
}

test.each(["benchmark", "paint", "mine"])("%s fits small windows, and nothing covers its picture", async (id) => {
  await openDemo(page, id);
  for (const [width, height] of [
    [900, 600],
    [390, 844],
    [720, 900],
  ]) {
    await page.setViewportSize({ width, height });
    expect(await page.evaluate(misplacedParts), `at ${width}x${height}`).toEqual([]);
    const picture = await page.locator("canvas.picture").boundingBox();
    expect(Math.min(picture.width, picture.height)).toBeGreaterThan(180);
  }
  await page.getByRole("button", { name: "Settings" }).click();
  const { width, height } = await page.locator("canvas.picture").boundingBox();
  expect([width, height > 450]).toEqual([720, true]);
  await eventually(async () => (await readout(page, "Pixels")).split("×").map(Number)).toEqual(
    [width, height].map((length) => expect.closeTo(length * SCALE, -0.4)),
  );
});
