import { readFile } from "node:fs/promises";
import { PNG } from "pngjs";
import { CellGrid } from "rastile";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { startBrowser } from "../support/browser.js";
import { times } from "../support/random.js";
import { eventually, readNumber, toggle, waitForFrames } from "./demo-page.js";

const browser = await startBrowser();
afterAll(() => browser.close());

async function openMine() {
  const page = await browser.open("#mine", { viewport: { width: 720, height: 560 }, deviceScaleFactor: 0.5 });
  onTestFinished(() => page.close());
  await waitForFrames(page);
  return page;
}

const objectiveOf = (page) => page.locator(".objective").textContent();
const sectorOf = async (page) => (await page.getByLabel("Sector").textContent()).split(",").map(Number);

/** The canvas alone, without the panels over it, as `[red, green, blue]` for each pixel. */
async function pixelsOf(page) {
  const url = await page.locator("canvas.picture").evaluate((canvas) => canvas.toDataURL());
  const { data } = PNG.sync.read(Buffer.from(url.split(",")[1], "base64"));
  return times(data.length / 4, (at) => [data[4 * at], data[4 * at + 1], data[4 * at + 2]]);
}

async function litShare(page) {
  const pixels = await pixelsOf(page);
  return pixels.filter(([, green]) => green > 50).length / pixels.length;
}

const countColors = async (page) => new Set((await pixelsOf(page)).map(String)).size;

test("one flies up to the door, shoots it open, flies through, and opens the map", async () => {
  const page = await openMine();
  expect(await sectorOf(page)).toEqual([23, 7, 59]);
  await eventually(() => litShare(page)).toBeGreaterThan(0.5);

  await page.keyboard.down("w");
  await eventually(() => sectorOf(page)).toEqual([23, 7, 51]);
  expect(await objectiveOf(page)).toContain("Shoot the door");
  await page.waitForTimeout(500);
  expect(await sectorOf(page), "the door holds").toEqual([23, 7, 51]);
  await page.keyboard.press("f");
  await eventually(() => page.locator(".message").textContent()).toBe("The hangar door opens");
  await eventually(async () => (await sectorOf(page))[2]).toBeLessThan(50);
  await page.keyboard.up("w");

  await page.keyboard.press("m");
  expect(Number((await objectiveOf(page)).match(/Map: (\d+) cells/)[1])).toBeGreaterThan(100);
  await eventually(() => readNumber(page, "Triangles")).toBe(6);
  await eventually(() => litShare(page)).toSatisfy((share) => share > 0.005 && share < 0.2);
  await page.keyboard.press("m");
  await eventually(() => readNumber(page, "Triangles")).toBeGreaterThan(100);
  expect(page.errors).toEqual([]);
});

test("a switch turns an effect on, and the sonar, an effect of the demo's own, lights the walls", async () => {
  const page = await openMine();
  await toggle(page, "Retro");
  await eventually(() => countColors(page)).toBeLessThanOrEqual(6 ** 3);
  await page.keyboard.down("Space");
  await eventually(async () => (await sectorOf(page))[1]).toBeGreaterThan(7);
  await page.keyboard.up("Space");
  expect(await page.getByLabel("Retro").isChecked(), "Space lifts the ship, and leaves the switch").toBe(true);
  await toggle(page, "Retro");
  await eventually(() => countColors(page)).toBeGreaterThan(6 ** 3);

  // The shell passes within a few frames, so each one is looked at as it is presented.
  await page.evaluate(() => {
    const { prototype } = OffscreenCanvasRenderingContext2D;
    const { putImageData } = prototype;
    globalThis.greenShares = [];
    prototype.putImageData = function (image, ...place) {
      const greens = image.data.filter((green, at, data) => at % 4 === 1 && green > data[at - 1] + 90);
      greenShares.push(greens.length / (image.width * image.height));
      putImageData.call(this, image, ...place);
    };
  });
  const greenest = () => page.evaluate(() => Math.max(...greenShares));
  await eventually(greenest).toBeGreaterThanOrEqual(0);
  expect(await greenest()).toBeLessThan(0.001);
  await page.keyboard.press("r");
  await eventually(greenest).toBeGreaterThan(0.005);
  expect(page.errors).toEqual([]);
});

test("edit mode carves, fills and retextures, and a saved map opens again while a damaged one is refused", async () => {
  const page = await openMine();
  const press = async (key, objective) => {
    await page.keyboard.press(key);
    await eventually(() => objectiveOf(page)).toContain(objective);
  };
  await press("b", "Cell 23, 7, 50: door");
  await press("v", "Cell 23, 7, 51: brick");
  await press("v", "Cell 23, 7, 52: brick");
  await press("n", "Brush: plating");
  await press("c", "Cell 23, 7, 51: brick");
  await press("t", "Cell 23, 7, 51: plating");

  await page.getByText("Maps", { exact: true }).click();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save map").click()]);
  const saved = await readFile(await download.path());
  const grid = CellGrid.fromBytes(saved);
  expect(grid.getCell([23, 7, 51])).toMatchObject({ state: "solid", material: { name: "plating" } });
  expect(grid.isOpen([23, 7, 52])).toBe(true);

  const open = async (buffer) => {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.getByText("Open map").click()]);
    await chooser.setFiles({ name: "<b>.cells", mimeType: "application/octet-stream", buffer });
  };
  await page.getByText("New game").click();
  await eventually(() => objectiveOf(page)).toContain("door");
  await open(saved);
  await eventually(() => objectiveOf(page)).toContain("Cell 23, 7, 51: plating");
  expect(await page.locator(".message").textContent()).toBe("Opened <b>.cells");
  expect(page.errors).toEqual([]);

  await open(saved.subarray(0, 999));
  await eventually(() => page.getByRole("alert").textContent()).toContain("damaged");
  expect(await objectiveOf(page)).toContain("Cell 23, 7, 51: plating");
  await open(Buffer.from(new CellGrid({ size: [3, 3, 3], cellSize: 4 }).carve([1, 1, 1], [2, 2, 2]).toBytes()));
  await eventually(() => sectorOf(page)).toEqual([1, 1, 1]);
});

test("flight controls move and turn about all six axes, alike at any frame rate", async () => {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  const flights = await page.evaluate(async () => {
    const { FlightControls, PerspectiveCamera } = await load("rastile");
    const fly = (codes, steps, options) => {
      const camera = new PerspectiveCamera();
      const controls = new FlightControls(camera, document.body, { speed: 2, turnRate: Math.PI / 2, ...options });
      for (const code of codes) document.body.dispatchEvent(new KeyboardEvent("keydown", { code, bubbles: true }));
      for (let step = 0; step < steps; step++) controls.update(1 / steps);
      controls.dispose();
      const rounded = (vector) => vector.toArray().map((value) => Math.round(value * 1e6) / 1e6 + 0);
      return `at ${rounded(camera.position)} facing ${rounded(camera.forward)} up ${rounded(camera.up)}`;
    };
    const codes = ["KeyW", "KeyD", "Space", "ArrowUp", "ArrowLeft", "KeyE"];
    return {
      single: codes.map((code) => fly([code], 10, { inertia: 0 })),
      thrusts: [3, 100].map((steps) => fly(codes.slice(0, 3), steps)),
      turns: [3, 100].map((steps) => fly(codes.slice(3), steps)),
    };
  });
  expect(flights.single).toEqual([
    "at 0,0,-2 facing 0,0,-1 up 0,1,0",
    "at 2,0,0 facing 0,0,-1 up 0,1,0",
    "at 0,2,0 facing 0,0,-1 up 0,1,0",
    "at 0,0,0 facing 0,1,0 up 0,0,1",
    "at 0,0,0 facing -1,0,0 up 0,1,0",
    "at 0,0,0 facing 0,0,-1 up 1,0,0",
  ]);
  expect(flights.thrusts[0]).toBe(flights.thrusts[1]);
  expect(flights.turns[0]).toBe(flights.turns[1]);
});
