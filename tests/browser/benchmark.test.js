import { readFile } from "node:fs/promises";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { FRAME_BUDGET_MS, findLoadLimit } from "../../examples/benchmark/auto-run.ts";
import { toCsv } from "../../examples/benchmark/save.ts";
import { sweepThreads } from "../../examples/benchmark/sweep.ts";
import { startBrowser } from "../support/browser.js";
import { choose, eventually, openWithCores, readNumber, toggle, waitForFrames } from "./demo-page.js";
import { countColors, demoPicture, screenshot } from "./screenshots.js";

const SPHERE_TRIANGLES = 960;
const SHELL_TRIANGLES = 13_960;
const KNOT_TRIANGLES = 40_000;
/** Of the frame times, and of the raster stage. */
const AMBER = [255, 180, 84];
const PRESENT_COLOR = [255, 110, 96];
const SCENES = {
  "Spinning spheres": SPHERE_TRIANGLES,
  "OBJ shell, 14k triangles": SHELL_TRIANGLES,
  "OBJ knot, 40k triangles": KNOT_TRIANGLES,
};
/** Their loads count lights and chunks, and not copies of a model. */
const CAVERN = "Cavern with point lights";
const VOXELS = "Textured voxel terrain";

describe("the search for the highest load", () => {
  const holdingUpTo = (limit) => async (load) => ({ medianMs: FRAME_BUDGET_MS * (load / (limit + 0.5)) });

  test.each([1, 2, 7, 100, 4321])("comes within a tenth of a limit of %i", async (limit) => {
    const { held, missed } = await findLoadLimit(10_000, holdingUpTo(limit));
    expect(held.load).toBeLessThanOrEqual(limit);
    expect(held.load).toBeGreaterThanOrEqual(limit / 1.1);
    expect(missed.load).toBeGreaterThan(limit);
  });

  test("ends when nothing holds, and when everything does", async () => {
    expect(await findLoadLimit(50, holdingUpTo(0))).toEqual({ missed: expect.objectContaining({ load: 1 }) });
    expect(await findLoadLimit(50, holdingUpTo(99))).toEqual({ held: expect.objectContaining({ load: 50 }) });
  });
});

test("a sweep relates each time to the caller's alone", async () => {
  const points = [];
  for await (const point of sweepThreads(4, async (workers) => ({ medianMs: 12 / (1 + workers / 2) })))
    points.push(point);
  expect(points).toHaveLength(12);
  expect(points).toContainEqual({ raster: "main", threads: 3, workers: 2, medianMs: 6, speedUp: 2, efficiency: 2 / 3 });
  expect(points).toContainEqual({
    raster: "workers",
    threads: 4,
    workers: 4,
    medianMs: 4,
    speedUp: 3,
    efficiency: 0.75,
  });
});

test("a file's name stays text in CSV", () => {
  const rows = [{ scene: '=1+1,"a"\n.obj', ms: -1.5, missed: null }];
  expect(toCsv(rows)).toBe(`scene,ms,missed\r\n"'=1+1,""a""\n.obj",-1.5,\r\n`);
});

describe("the page", () => {
  let browser;
  let page;

  beforeAll(async () => {
    browser = await startBrowser();
  });
  afterAll(() => browser?.close());

  beforeEach(async () => {
    page = await openWithCores(browser, "/#benchmark", 2, { viewport: { width: 800, height: 560 } });
    await waitForFrames(page);
  });

  afterEach(async () => {
    await page.close();
    expect(page.errors).toEqual([]);
  });

  const button = (name) => page.getByRole("button", { name, exact: true });
  const expectTriangles = (count) => eventually(() => readNumber(page, "Triangles")).toBe(count);
  const threadsFigure = () => page.getByRole("figure", { name: "Threads", exact: true });
  const busyThreads = () => threadsFigure().getByRole("img").getAttribute("aria-label");

  async function setLoad(load) {
    await page.getByLabel("Load", { exact: true }).fill(String(load));
    await page.keyboard.press("Enter");
  }

  async function drop(files) {
    const dataTransfer = await page.evaluateHandle((files) => {
      const transfer = new DataTransfer();
      for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
      return transfer;
    }, files);
    await page.dispatchEvent("canvas.picture", "drop", { dataTransfer });
  }

  async function runToEnd(name) {
    await choose(page, "Seconds per step", 0.05);
    await button(name).click();
    await button("Close").click({ trial: true, timeout: 100_000 });
  }

  async function save(format) {
    const [download] = await Promise.all([page.waitForEvent("download"), button(`Save ${format}`).click()]);
    return readFile(await download.path(), "utf8");
  }

  test("each scene's load is adjustable, and the graph and the timeline are live", async () => {
    for (const [name, triangles] of Object.entries(SCENES)) {
      await choose(page, "Scene", name);
      await eventually(async () => (await readNumber(page, "Triangles")) % triangles).toBe(0);
      await setLoad(3);
      await expectTriangles(3 * triangles);
    }
    await setLoad(-5);
    await expectTriangles(KNOT_TRIANGLES);
    await page.getByLabel("Load slider").fill("2");
    await expectTriangles(7 * KNOT_TRIANGLES);

    expect(await readNumber(page, "Frame")).toBeGreaterThan(0);
    expect(await readNumber(page, "Engine")).toBeGreaterThan(0);
    const hasColor = async (figure, color) => {
      const { data } = await screenshot(figure.locator("canvas"));
      return data.some((_, at) => color.every((value, channel) => Math.abs(data[at + channel] - value) < 40));
    };
    await eventually(() => hasColor(page.getByRole("figure", { name: "Frame time" }), AMBER)).toBe(true);
    await eventually(() => hasColor(threadsFigure(), AMBER)).toBe(true);
    await eventually(() => hasColor(threadsFigure(), PRESENT_COLOR)).toBe(true);
    await eventually(busyThreads).toMatch(/^main busy .*, worker 1 busy [^,]*$/);
    await choose(page, "Workers", 0);
    await eventually(busyThreads).toMatch(/^main busy [^,]*$/);
  });

  test("light, level of detail and dynamic resolution are live switches", async () => {
    await setLoad(1);
    await expectTriangles(SPHERE_TRIANGLES);
    const litColors = countColors(await demoPicture(page));
    await choose(page, "Light", "off");
    await eventually(async () => countColors(await demoPicture(page))).toBeLessThan(litColors * 0.75);

    await choose(page, "Light", "4 point lights");
    await choose(page, "Scene", "OBJ shell, 14k triangles");
    await expectTriangles(8 * SHELL_TRIANGLES);
    await setLoad(200);
    await expectTriangles(200 * SHELL_TRIANGLES);
    const drawnInFull = await readNumber(page, "Drawn");
    await toggle(page, "Level of detail");
    await eventually(() => readNumber(page, "Drawn")).toBeLessThan(drawnInFull / 2);
    await toggle(page, "Level of detail");

    // No machine draws 28 million triangles at 60 fps on two threads.
    await setLoad(2000);
    await toggle(page, "Dynamic resolution");
    await eventually(() => readNumber(page, "Pixels")).toBeLessThan(800);
    await toggle(page, "Dynamic resolution");
    await eventually(() => readNumber(page, "Pixels")).toBe(800);
  });

  test("a dropped model becomes a scene, and a broken one is named and loses nothing", async () => {
    const name = "<b>far away.obj";
    await drop({
      "Paint.MTL": "newmtl red\nKd 1 0 0\n",
      [name]:
        "mtllib paint.mtl\nusemtl red\nv 9000 0 0\nv 9900 0 0\nv 9900 900 0\nv 9000 900 0\nf 1 2 3 4\nf 4 3 2 1\n",
    });
    await expectTriangles(4);
    expect(await page.getByLabel("Scene").inputValue()).toBe(name);
    await choose(page, "Light", "off");
    await eventually(async () => {
      const { width, height, data } = await demoPicture(page);
      const middle = ((height >> 1) * width + (width >> 1)) * 4;
      return [...data.slice(middle, middle + 3)];
    }).toEqual([255, 0, 0]);

    await page.locator("input[type=file]").setInputFiles({
      name: "broken.obj",
      mimeType: "text/plain",
      buffer: Buffer.from("v 0 0 0\nf 1 2 3\n"),
    });
    await eventually(() => page.getByRole("alert").textContent()).toMatch(/broken\.obj.*line 2/i);
    expect(page.errors.splice(0)).toHaveLength(1);
    await setLoad(5);
    await expectTriangles(20);
  });

  test("the auto run lists, for each scene, a load that held and a higher one that missed", async () => {
    await setLoad(5);
    await runToEnd("Auto run");
    const { results, ...conditions } = JSON.parse(await save("JSON"));
    expect(conditions).toMatchObject({ width: 800, workers: 1, raster: "shared" });
    expect(results.map(({ scene }) => scene)).toEqual([...Object.keys(SCENES), CAVERN, VOXELS]);
    for (const { scene, load, triangles, medianMs, missedLoad, missedMs } of results) {
      if (scene in SCENES) expect(triangles).toBe(load * SCENES[scene]);
      expect(medianMs ?? 0).toBeLessThanOrEqual(FRAME_BUDGET_MS);
      expect(missedMs).toBeGreaterThan(FRAME_BUDGET_MS);
      expect(missedLoad).toBeGreaterThan(load);
    }
    expect(await page.locator(".results td:first-child").allTextContents()).toEqual([
      ...Object.keys(SCENES),
      CAVERN,
      VOXELS,
    ]);
    await expectTriangles(5 * SPHERE_TRIANGLES);
  }, 120_000);

  test("the sweep covers every mode and thread count, charts them, and saves them as JSON and CSV", async () => {
    await runToEnd("Thread sweep");
    const { results, scene, load } = JSON.parse(await save("JSON"));
    const cases = results.map(({ raster, threads }) => `${raster} ${threads}`).sort();
    expect(cases).toEqual(["main 1", "main 2", "shared 1", "shared 2", "workers 1", "workers 2"]);
    expect([scene, results[0].triangles, results[0].speedUp]).toEqual(["Spinning spheres", load * SPHERE_TRIANGLES, 1]);
    const [header, ...lines] = (await save("CSV")).trim().split("\r\n");
    const column = header.split(",").indexOf("speedUp");
    expect(lines.map((line) => Number(line.split(",")[column]))).toEqual(results.map(({ speedUp }) => speedUp));
    for (const name of ["Speed-up", "Efficiency"]) {
      const chart = page.getByRole("figure", { name }).locator("canvas");
      expect(countColors(await screenshot(chart))).toBeGreaterThan(50);
    }
    await eventually(() => page.workers().length).toBe(1);
  });

  test("a run can be stopped, or left", async () => {
    await choose(page, "Seconds per step", 3);
    await button("Thread sweep").click();
    await eventually(() => page.workers().length).toBe(0);
    await button("Stop").click();
    await eventually(() => page.workers().length).toBe(1);
    await button("Auto run").click();
    await eventually(() => page.locator("output").textContent()).toContain("Spinning spheres");
    await page.keyboard.press("Escape");
    await eventually(() => page.workers().length).toBe(0);
  });
});
