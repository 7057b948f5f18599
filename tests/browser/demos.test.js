// The interactive demos, driven by real mouse and key events.
import { loadModel } from "rastile/loaders";
import { describe, expect, test } from "vitest";
import { choose, eventually, readNumber, toggle } from "./demo-page.js";
import { answering, galleryForFile, openDemo, pickFile, SCALE, saveWith, takeError } from "./gallery-page.js";
import { countColors, demoPicture, difference, findPixels, stillPicture } from "./screenshots.js";
import { captionOf, captureMouse, holding, numbersIn, placeOf, recordCaptions } from "./walking.js";

const TITLE_BAR_HEIGHT = 44;
const { page } = await galleryForFile();

const open = (id) => openDemo(page, id);
const caption = () => captionOf(page);
const differenceFrom = (picture) => async () => difference(await demoPicture(page), picture);
const countOf = (matches) => async () => findPixels(await demoPicture(page), matches).length;
const press = (name) => page.getByRole("button", { name }).click();

async function drag([fromX, fromY], [toX, toY], button = "left") {
  await page.mouse.move(fromX, fromY);
  await page.mouse.down({ button });
  await page.mouse.move(toX, toY);
  await page.mouse.up({ button });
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
  const captions = await recordCaptions(page);
  await holding(page, "w", () => eventually(async () => (await placeOf(page))[2]).toBeLessThan(0.5));
  // The plinth is 1.7 wide and turned by 0.6. The ball's radius is 0.4, and the caption rounds to a tenth.
  const gaps = (await captions()).map(numbersIn).map(([x, , z]) => {
    const offsets = [x * Math.cos(0.6) - z * Math.sin(0.6), x * Math.sin(0.6) + z * Math.cos(0.6)];
    return Math.hypot(...offsets.map((offset) => Math.max(Math.abs(offset) - 0.85, 0)));
  });
  expect(Math.abs(Math.min(...gaps) - 0.4)).toBeLessThan(0.075);
  expect((await captions()).join()).toContain("bumped the plinth");
  await eventually(differenceFrom(before)).toBeGreaterThan(0.01);

  await page.keyboard.press("v");
  await captureMouse(page);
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
  const TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
  const [VASE, GEM] = [
    [370, 330],
    [200, 240],
  ];

  /** Away from the models, the pointer shows no brush. */
  async function pictureAtRest() {
    await page.mouse.move(20, 100);
    return stillPicture(page);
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
    const { buffer: file } = await saveWith(page, "Save PLY");
    const { "232,62,62": reds, "58,104,226": blues, ...others } = await verticesByColor(file);
    expect([blues.length, Object.keys(others)]).toEqual([3, ["232,226,216"]]);
    expect(reds.length).toBeGreaterThan(1000);
    expect(reds.filter(([, , z]) => z < -0.15)).toEqual([]);

    await open("paint");
    expect(await countOf(isRed)()).toBe(0);
    await pickFile(page, "painting.ply", file);
    await eventually(countOf(isRed)).toBeGreaterThan(500);
    expect(await countOf(isBlue)()).toBeGreaterThan(10);
  });

  test("Esc closes the colour picker, and every way of losing unsaved strokes asks first", async () => {
    const isPickerOpen = () => page.locator(".tp-popv-v").count();
    await open("paint");
    await page.mouse.click(...VASE);
    const painted = await pictureAtRest();
    await page.locator(".tp-colswv_b").click();
    await eventually(isPickerOpen).toBe(1);
    await page.keyboard.press("Escape");
    await eventually(isPickerOpen).toBe(0);
    expect(page.questions).toEqual([]);

    const ways = [
      () => page.keyboard.press("Escape"),
      () => page.getByRole("link", { name: "Gallery" }).click(),
      () => page.evaluate(() => history.back()),
      () => pickFile(page, "triangle.obj", TRIANGLE),
    ];
    for (const way of ways) expect(await answering(page, false, way)).toContain("strokes");
    expect(await answering(page, false, () => page.close({ runBeforeUnload: true }))).toBe("beforeunload");
    expect(page.url()).toContain("#paint");
    expect(difference(await pictureAtRest(), painted)).toBe(0);

    await saveWith(page, "Save PLY");
    await pickFile(page, "triangle.obj", TRIANGLE);
    await eventually(() => readNumber(page, "Triangles")).toBe(1);
    expect(page.questions).toEqual([]);
  });

  test("a message goes by its button, by Esc or by a later success, and speaks of no API", async () => {
    await open("paint");
    const ways = [
      () => press("Close message"),
      () => page.keyboard.press("Escape"),
      () => pickFile(page, "triangle.obj", TRIANGLE),
    ];
    for (const close of ways) {
      await pickFile(page, "notes.txt", "No model");
      expect(await takeError(page)).toSatisfy((text) => text.includes("notes.txt") && !text.includes("loadModel"));
      await close();
      await eventually(() => page.getByRole("alert").count()).toBe(0);
    }
    await pickFile(page, "lone.obj", `mtllib absent.mtl\nusemtl red\n${TRIANGLE}`);
    await eventually(() => page.getByRole("alert").textContent()).toContain("absent.mtl");
    expect(await page.getByRole("alert").textContent()).not.toContain("resolve");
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
  await holding(page, "w", () => eventually(countOf(isDot)).toBe(0));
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
  await holding(page, "Space", () => eventually(differenceFrom(below)).toBeGreaterThan(0.8));
});

test("Environments: another sky changes the picture, and a file of one's own lights it", async () => {
  await open("environments");
  await eventually(caption).toContain("Poly Haven");
  await choose(page, "Sky", "Studio");
  await eventually(countOf((red, green, blue) => red === 0xda && green === 0xdd && blue === 0xe2)).toBeGreaterThan(
    5000,
  );
  const greenSky = Buffer.concat([Buffer.from("#?RADIANCE\n\n-Y 1 +X 1\n"), Buffer.of(0, 128, 0, 128)]);
  await pickFile(page, "green.hdr", greenSky);
  await eventually(caption).toBe("green.hdr");
  await eventually(countOf((red, green, blue) => red + blue < 10 && green > 150)).toBeGreaterThan(5000);
});
