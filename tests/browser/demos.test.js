// The interactive demos, driven by real mouse and key events.
import { readFile } from "node:fs/promises";
import { loadModel } from "rastile/loaders";
import { afterEach, describe, expect, test, vi } from "vitest";
import { browserForFile, choose, eventually, readNumber, toggle } from "./demo-page.js";
import { countColors, demoPicture, difference, findPixels, stillPicture } from "./screenshots.js";

/** Half a device pixel for each CSS pixel keeps the panel open and the frames cheap. */
const SCALE = 0.5;
const TITLE_BAR_HEIGHT = 44;
vi.setConfig({ testTimeout: 240_000 });

const browser = await browserForFile();
let page;

afterEach(async () => {
  await page.close();
  expect(page.errors).toEqual([]);
});

const waitForStart = () => eventually(() => readNumber(page, "fps")).toBeGreaterThan(0);
const caption = () => page.locator(".caption").textContent();
const differenceFrom = (picture) => async () => difference(await demoPicture(page), picture);
const countOf = (matches) => async () => findPixels(await demoPicture(page), matches).length;
const press = (name) => page.getByRole("button", { name }).click();
const numbersIn = (text) =>
  text
    .match(/-?[\d.]+/g)
    .slice(0, 3)
    .map(Number);
const place = async () => numbersIn(await caption());

/** On one thread and at ten frames a second, a demo leaves the machine time for the test. */
async function open(id, prepare) {
  page = await browser.newPage({ viewport: { width: 800, height: 524 }, deviceScaleFactor: SCALE });
  await page.addInitScript(() => {
    Object.defineProperty(navigator, "hardwareConcurrency", { value: 1 });
    globalThis.requestAnimationFrame = (callback) => setTimeout(callback, 100);
    globalThis.cancelAnimationFrame = clearTimeout;
  });
  if (prepare) await page.evaluate(prepare);
  await page.goto(new URL(`/#${id}`, browser.url).href);
  await waitForStart();
}

/** Returns a function that gives the caption of every frame from now on, of which polling would miss most. */
async function recordCaptions() {
  await page.locator(".caption").evaluate((line) => {
    globalThis.captions = [];
    new MutationObserver(() => captions.push(line.textContent)).observe(line, { childList: true });
  });
  return () => page.evaluate(() => captions);
}

async function drag([fromX, fromY], [toX, toY], button = "left") {
  await page.mouse.move(fromX, fromY);
  await page.mouse.down({ button });
  await page.mouse.move(toX, toY);
  await page.mouse.up({ button });
}

async function holding(key, wait) {
  await page.keyboard.down(key);
  await wait();
  await page.keyboard.up(key);
}

async function captureMouse() {
  await page.mouse.click(300, 200);
  await page.locator(".crosshair").waitFor();
}

test("Basic models: picking, a ball that the plinth stops, and a first-person view", async () => {
  const outlinePixels = countOf((red, green, blue) => red === 0xff && green === 0xb4 && blue === 0x54);
  await open("basic-models");
  await toggle(page, "Animate");
  await page.mouse.click(200, 345);
  await eventually(caption).toContain("Picked the crate: triangle");
  await eventually(outlinePixels).toBeGreaterThan(200);
  await page.mouse.click(100, 150);
  await eventually(outlinePixels).toBeLessThan(5);

  const before = await stillPicture(page);
  const captions = await recordCaptions();
  await holding("w", () => eventually(async () => (await place())[2]).toBeLessThan(0.5));
  // The plinth is 1.7 wide and turned by 0.6. The ball's radius is 0.4, and the caption rounds to a tenth.
  const gaps = (await captions()).map(numbersIn).map(([x, , z]) => {
    const offsets = [x * Math.cos(0.6) - z * Math.sin(0.6), x * Math.sin(0.6) + z * Math.cos(0.6)];
    return Math.hypot(...offsets.map((offset) => Math.max(Math.abs(offset) - 0.85, 0)));
  });
  expect(Math.abs(Math.min(...gaps) - 0.4)).toBeLessThan(0.075);
  expect((await captions()).join()).toContain("bumped the plinth");
  await eventually(differenceFrom(before)).toBeGreaterThan(0.01);

  await page.keyboard.press("v");
  await captureMouse();
  const ahead = await stillPicture(page);
  expect(difference(ahead, before)).toBeGreaterThan(0.4);
  await page.mouse.move(300, 300, { steps: 2 });
  await eventually(differenceFrom(ahead)).toBeGreaterThan(0.3);
  await page.keyboard.press("Escape");
  await page.getByText("Click to look around").waitFor();
  expect(page.url()).toContain("#basic-models");
});

describe("Paint", () => {
  const isRed = (red, green, blue) => red > 80 && red > 2 * green && red > 2 * blue;
  const isBlue = (red, _, blue) => blue > 120 && blue > 3 * red;
  const [VASE, GEM] = [
    [370, 330],
    [200, 240],
  ];

  /** Away from the models, the pointer shows no brush. */
  async function pictureAtRest() {
    await page.mouse.move(20, 100);
    return stillPicture(page);
  }

  async function savePly() {
    const [download] = await Promise.all([page.waitForEvent("download"), press("Save PLY")]);
    return readFile(await download.path());
  }

  /** The vertices of each colour, by its sRGB bytes. */
  async function verticesByColor(bytes) {
    const vertices = {};
    const toByte = (linear) => Math.round(255 * (1.055 * linear ** (1 / 2.4) - 0.055));
    (await loadModel(bytes)).traverse(({ geometry }) => {
      for (let at = 0; at < (geometry?.positions.length ?? 0); at += 3) {
        const color = Array.from(geometry.colors.subarray(at, at + 3), toByte).join();
        vertices[color] ??= [];
        vertices[color].push(geometry.positions.subarray(at, at + 3));
      }
    });
    return vertices;
  }

  test("a stroke is painted under the pointer, undone and redone, and rays show on request", async () => {
    await open("paint");
    const blank = await pictureAtRest();
    await drag([330, 330], [410, 330]);
    const painted = await pictureAtRest();
    const reds = findPixels(painted, isRed).map(([x, y]) => [x / SCALE, y / SCALE + TITLE_BAR_HEIGHT]);
    expect(reds.length).toBeGreaterThan(400);
    expect(reds.filter(([x, y]) => Math.abs(x - 370) > 62 || Math.abs(y - 330) > 24)).toEqual([]);

    await page.keyboard.press("6");
    await toggle(page, "Debug rays");
    await page.mouse.click(...VASE);
    await eventually(countOf((red, green, blue) => red === 0xff && green === 0xb4 && blue === 0x54)).toBeGreaterThan(5);
    await toggle(page, "Debug rays");
    expect(findPixels(await pictureAtRest(), isBlue).length).toBeGreaterThan(60);
    await page.keyboard.press("Control+z");
    await eventually(differenceFrom(painted)).toBe(0);
    await press("Undo");
    await eventually(differenceFrom(blank)).toBe(0);
    await page.keyboard.press("Control+Shift+z");
    await eventually(differenceFrom(painted)).toBe(0);
  });

  test("only the nearest surface is painted, and the saved file loads again with its colours", async () => {
    await open("paint");
    // The brush is wider than the vase's neck.
    await page.getByLabel("Radius").fill("0.5");
    await page.keyboard.press("Enter");
    await page.mouse.click(370, 235);
    await choose(page, "Tool", "Triangle");
    await page.getByRole("radio", { name: "Blue" }).click();
    await page.mouse.click(...GEM);
    const file = await savePly();
    const { "232,62,62": reds, "58,104,226": blues, ...others } = await verticesByColor(file);
    expect([blues.length, Object.keys(others)]).toEqual([3, ["232,226,216"]]);
    expect(reds.length).toBeGreaterThan(1000);
    expect(reds.filter(([, , z]) => z < -0.15)).toEqual([]);

    await page.reload();
    await waitForStart();
    expect(await countOf(isRed)()).toBe(0);
    await page.setInputFiles("input[type=file]", { name: "painting.ply", mimeType: "model/ply", buffer: file });
    await eventually(countOf(isRed)).toBeGreaterThan(500);
    expect(await countOf(isBlue)()).toBeGreaterThan(10);
  });
});

test("Wireframe: a click moves the box and its highlight, and the keys and the right button fly", async () => {
  const isGreen = (red, green, blue) => red === 120 && green === 255 && blue === 150;
  const isDot = (red, green, blue) => red === 0xff && green === 0xb4 && blue === 0x54;
  const pointsInBox = async () => Number.parseInt((await caption()).replace(",", ""), 10);
  await open("wireframe");
  await choose(page, "Points", 30_000);
  await toggle(page, "Animate");
  await page.mouse.click(440, 285);
  await eventually(pointsInBox).toBeGreaterThan(6000);
  const atCore = findPixels(await stillPicture(page), isGreen).length;
  await page.mouse.click(120, 200);
  await eventually(pointsInBox).toBe(0);
  const start = await stillPicture(page);
  expect(findPixels(start, isGreen).length).toBeLessThan(atCore / 2);

  const meanX = (picture) => findPixels(picture, isDot).reduce((sum, [x], _, all) => sum + x / all.length, 0);
  expect(findPixels(start, isDot).length).toBeGreaterThan(300);
  await drag([400, 300], [280, 300], "right");
  await eventually(async () => meanX(await demoPicture(page))).toBeGreaterThan(meanX(start) + 50);
  await holding("w", () => eventually(countOf(isDot)).toBe(0));
});

describe("Blocks", () => {
  test("a block is broken and another placed, a jump lands, and all is there after a reload", async () => {
    await open("blocks");
    await eventually(caption).toContain("On the ground at 0.5, 15.0, 34.5");
    await captureMouse();
    await page.mouse.move(300, 201);
    await page.mouse.move(300, 420);
    await eventually(caption).toMatch(/Facing grass at 0, 14, 3\d/);
    const [target] = (await caption()).match(/0, 14, 3\d/);
    const whole = await stillPicture(page);
    expect(countColors(whole)).toBeGreaterThan(100);

    const isBrick = (red, green, blue) => red > 90 && red > 1.7 * green && red > 2 * blue;
    const click = async (button) => {
      await page.mouse.down({ button });
      await page.mouse.up({ button });
    };
    await page.keyboard.press("8");
    await click("right");
    await eventually(caption).toContain(`Facing brick at ${target.replace("14", "15")}`);
    await eventually(countOf(isBrick)).toBeGreaterThan(2000);
    await click("left");
    await eventually(differenceFrom(whole)).toBe(0);
    await click("left");
    await eventually(caption).not.toContain(target);
    const dug = await stillPicture(page);
    expect(difference(dug, whole)).toBeGreaterThan(0.02);

    const captions = await recordCaptions();
    await page.keyboard.press("Space");
    await eventually(async () => (await captions()).join()).toMatch(
      /In the air at 0.5, 16\.[23].*On the ground at 0.5, 15.0/s,
    );
    await eventually(differenceFrom(dug)).toBe(0);

    await page.reload();
    await waitForStart();
    await eventually(differenceFrom(dug)).toBe(0);

    // Sneaking stops at the hole; walking falls into it.
    const edge = Number(target.split(", ")[2]) + 0.7;
    await holding("Shift", () => holding("w", () => eventually(place).toEqual([0.5, 15, edge])));
    await holding("w", () => eventually(async () => (await place())[1]).toBe(14));
  });

  test("a saved world that cannot be read is reported and kept", async () => {
    await open("blocks", () => localStorage.setItem("rastile-blocks", '{"version":2}'));
    await eventually(() => page.getByRole("alert").textContent()).toContain("format version 2");
    await eventually(caption).toContain("On the ground");
    expect(await page.evaluate(() => localStorage.getItem("rastile-blocks-unreadable"))).toBe('{"version":2}');
    expect(page.errors.splice(0)).toHaveLength(1);
  });
});

test("Horizon: the world shows and can be flown over while it is built", async () => {
  const built = () => page.getByRole("progressbar").evaluate(({ value }) => value);
  const skyShare = async () => {
    const picture = await demoPicture(page);
    return (
      findPixels(picture, (red, green, blue) => red === 196 && green === 222 && blue === 244).length /
      (picture.data.length / 4)
    );
  };
  await open("horizon");
  await eventually(built).toBeGreaterThan(await built());
  expect(await skyShare()).toBeGreaterThan(0.02);
  await drag([300, 100], [300, 480], "right");
  await eventually(skyShare).toBe(0);
  const below = await demoPicture(page);
  expect(countColors(below)).toBeGreaterThan(2000);
  await holding("Space", () => eventually(differenceFrom(below)).toBeGreaterThan(0.8));
});
