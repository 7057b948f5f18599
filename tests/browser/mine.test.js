import { PNG } from "pngjs";
import { CellGrid } from "rastile";
import { beforeEach, expect, test } from "vitest";
import { times } from "../support/random.js";
import { choose, eventually, readNumber, toggle } from "./demo-page.js";
import { answering, galleryForFile, openDemo, pickFile, saveWith, takeError } from "./gallery-page.js";
import { holding } from "./walking.js";

const { page } = await galleryForFile({ cores: 2, frameMs: 50 });
beforeEach(() => openDemo(page, "mine"));

const objective = () => page.locator(".objective").textContent();
const sector = async () => (await page.getByLabel("Sector").textContent()).split(",").map(Number);

/** The canvas alone, without the panels over it, as `[red, green, blue]` for each pixel. */
async function readPixels() {
  const url = await page.locator("canvas.picture").evaluate((canvas) => canvas.toDataURL());
  const { data } = PNG.sync.read(Buffer.from(url.split(",")[1], "base64"));
  return times(data.length / 4, (at) => [data[4 * at], data[4 * at + 1], data[4 * at + 2]]);
}

async function litShare() {
  const pixels = await readPixels();
  return pixels.filter(([, green]) => green > 50).length / pixels.length;
}

const countColors = async () => new Set((await readPixels()).map(String)).size;

test("one flies up to the door, shoots it open, flies through, opens the map, and saves the door shut", async () => {
  expect(await sector()).toEqual([23, 7, 59]);
  await eventually(litShare).toBeGreaterThan(0.5);

  await page.keyboard.down("w");
  await eventually(sector).toEqual([23, 7, 51]);
  expect(await objective()).toContain("Shoot the door");
  await page.evaluate(async () => {
    for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame);
  });
  expect(await sector(), "the door holds").toEqual([23, 7, 51]);
  await page.keyboard.press("f");
  await eventually(() => page.locator(".message").textContent()).toBe("The hangar door opens");
  await eventually(async () => (await sector())[2]).toBeLessThan(50);
  await page.keyboard.up("w");

  await page.keyboard.press("m");
  expect(Number((await objective()).match(/Map: (\d+) cells/)[1])).toBeGreaterThan(100);
  await eventually(() => readNumber(page, "Triangles")).toBe(6);
  await eventually(litShare).toSatisfy((share) => share > 0.005 && share < 0.2);
  await page.keyboard.press("Escape");
  await eventually(() => readNumber(page, "Triangles")).toBeGreaterThan(100);
  expect(page.questions).toEqual([]);

  await page.keyboard.press("b");
  await page.keyboard.press("Escape");
  await page.getByText("Maps", { exact: true }).click();
  const { blockers } = CellGrid.fromBytes((await saveWith(page, "Save map")).buffer);
  expect(blockers.map(({ tag }) => tag).sort()).toEqual(["force field", "hangar door", "reactor door"]);
  expect(await answering(page, false, () => page.keyboard.press("Escape"))).toContain("game");
});

test("a switch turns an effect on, and the sonar, an effect of the demo's own, lights the walls", async () => {
  await toggle(page, "Retro");
  await eventually(countColors).toBeLessThanOrEqual(6 ** 3);
  await page.keyboard.down("Space");
  await eventually(async () => (await sector())[1]).toBeGreaterThan(7);
  await page.keyboard.up("Space");
  expect(await page.getByLabel("Retro").isChecked(), "Space lifts the ship, and leaves the switch").toBe(true);
  await toggle(page, "Retro");
  await eventually(countColors).toBeGreaterThan(6 ** 3);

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
});

test("edit mode carves, fills and retextures, and a saved map opens again while a damaged one is refused", async () => {
  const press = async (key, text) => {
    await page.keyboard.press(key);
    await eventually(objective).toContain(text);
  };
  await press("b", "Cell 23, 7, 50: door");
  await press("v", "Cell 23, 7, 51: brick");
  await press("v", "Cell 23, 7, 52: brick");
  await press("n", "Brush: plating");
  await press("c", "Cell 23, 7, 51: brick");
  await press("t", "Cell 23, 7, 51: plating");

  await page.getByText("Maps", { exact: true }).click();
  const newGame = () => page.getByText("New game").click();
  const emptyMap = new CellGrid({ size: [3, 3, 3], cellSize: 4 }).carve([1, 1, 1], [2, 2, 2]).toBytes();
  for (const way of [newGame, () => pickFile(page, "empty.cells", emptyMap)]) {
    expect(await answering(page, false, way)).toContain("changes to the map");
  }
  const { buffer: saved } = await saveWith(page, "Save map");
  const grid = CellGrid.fromBytes(saved);
  expect(grid.getCell([23, 7, 51])).toMatchObject({ state: "solid", material: { name: "plating" } });
  expect(grid.isOpen([23, 7, 52])).toBe(true);

  const open = async (buffer) => {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.getByText("Open map").click()]);
    await chooser.setFiles({ name: "<b>.cells", mimeType: "application/octet-stream", buffer });
  };
  await newGame();
  await eventually(objective).toContain("door");
  await open(saved);
  await eventually(objective).toContain("Cell 23, 7, 51: plating");
  expect(await page.locator(".message").textContent()).toBe("Opened <b>.cells");

  await open(saved.subarray(0, 999));
  expect(await takeError(page)).toContain("damaged");
  expect(await objective()).toContain("Cell 23, 7, 51: plating");
  await open(Buffer.from(emptyMap));
  await eventually(sector).toEqual([1, 1, 1]);
  expect(page.questions).toEqual([]);
});

test("a settings field that was clicked passes the flight keys on, and keeps its value", async () => {
  await page.getByText("Light and view").click();
  const [distance, rasterMode] = [page.getByLabel("View distance"), page.getByLabel("Raster mode")];
  await distance.click();
  await distance.fill("90");
  await holding(page, "w", () => eventually(async () => (await sector())[2]).toBeLessThan(58));
  await choose(page, "Raster mode", "main");
  await rasterMode.dispatchEvent("pointerdown");
  await rasterMode.focus();
  await holding(page, "s", () => eventually(async () => (await sector())[2]).toBe(61));
  expect([await distance.inputValue(), await rasterMode.inputValue()]).toEqual(["90", "main"]);
});
