import { encodePNG } from "rastile/node";
import { beforeEach, expect, test } from "vitest";
import { FRAME_BUDGET_MS } from "../../examples/benchmark/auto-run.ts";
import { folderOf } from "../loaders/helpers.js";
import { choose, eventually, readNumber, toggle } from "./demo-page.js";
import { answering, dropPaths, galleryForFile, openDemo, pickFile, saveWith, takeError } from "./gallery-page.js";
import { countColors, demoPicture, findPixels, screenshot } from "./screenshots.js";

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
const WITHOUT_TRIANGLE_COUNTS = [CAVERN, VOXELS, "Point cloud, 250k points", "Particles"];

const { page } = await galleryForFile({ cores: 2, frameMs: 20 });
beforeEach(() => openDemo(page, "benchmark"));

const button = (name) => page.getByRole("button", { name, exact: true });
const expectTriangles = (count) => eventually(() => readNumber(page, "Triangles")).toBe(count);
const threadsFigure = () => page.getByRole("figure", { name: "Threads", exact: true });
const busyThreads = () => threadsFigure().getByRole("img").getAttribute("aria-label");

async function setLoad(load) {
  await page.getByLabel("Load", { exact: true }).fill(String(load));
  await page.keyboard.press("Enter");
}

async function runToEnd(name) {
  await choose(page, "Seconds per step", 0.05);
  await button(name).dblclick();
  await button("Close").click({ trial: true, timeout: 100_000 });
}

const save = async (format) => `${(await saveWith(page, `Save ${format}`)).buffer}`;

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

  // No machine draws 14 million triangles at 60 fps on two threads.
  await setLoad(1000);
  await toggle(page, "Dynamic resolution");
  await eventually(() => readNumber(page, "Pixels")).toBeLessThan(400);
  await toggle(page, "Dynamic resolution");
  await eventually(() => readNumber(page, "Pixels")).toBe(400);
});

test("a dropped folder becomes a scene, and a broken file is named and loses nothing", async () => {
  const texel = (...data) => encodePNG({ width: 1, height: 1, data });
  const square = (left) => `v ${left} 0 0\nv ${left + 900} 0 0\nv ${left + 900} 900 0\nv ${left} 900 0\n`;
  const faces = "f -4/1 -3/1 -2/1 -1/1\nf -1/1 -2/1 -3/1 -4/1\n";
  const name = "far &amp; away.obj";
  const folder = await folderOf({
    "._far.obj": "\0\x05\x16\x07",
    "a README.txt": "Two squares",
    "Paint.MTL": "newmtl a\nmap_Kd a/color.png\nnewmtl b\nmap_Kd b/color.png\n",
    "a/color.png": await texel(255, 0, 0, 255),
    "b/color.png": await texel(0, 0, 255, 255),
    [name]: `mtllib paint.mtl\nvt 0 0\nusemtl a\n${square(9000)}${faces}usemtl b\n${square(9900)}${faces}`,
  });
  await dropPaths(page, folder);
  await eventually(() => page.getByLabel("Scene").inputValue()).toBe(name);
  await choose(page, "Light", "off");
  for (const color of ["255,0,0", "0,0,255"]) {
    await eventually(
      async () => findPixels(await demoPicture(page), (...rgb) => `${rgb}` === color).length,
    ).toBeGreaterThan(500);
  }
  const triangles = await readNumber(page, "Triangles");
  expect(triangles).toBeLessThanOrEqual(8);

  await pickFile(page, "<b>broken.obj", "v 0 0 0\nf 1 2 3\n");
  expect(await takeError(page)).toMatch(/<b>broken\.obj.*line 2/i);
  await setLoad(5);
  await expectTriangles(5 * triangles);
  await choose(page, "Scene", "Spinning spheres");
  expect(await page.getByRole("alert").count()).toBe(0);
});

test("the auto run lists, for each scene, a load that held and a higher one that missed", async () => {
  await setLoad(5);
  await runToEnd("Auto run");
  const { results, ...conditions } = JSON.parse(await save("JSON"));
  expect(conditions).toMatchObject({ status: "complete", width: 400, workers: 1, raster: "shared" });
  expect(results.map(({ scene }) => scene)).toEqual([...Object.keys(SCENES), ...WITHOUT_TRIANGLE_COUNTS]);
  for (const { scene, load, triangles, medianMs, missedLoad, missedMs } of results) {
    if (scene in SCENES) expect(triangles).toBe(load * SCENES[scene]);
    expect(medianMs ?? 0).toBeLessThanOrEqual(FRAME_BUDGET_MS);
    expect(missedMs).toBeGreaterThan(FRAME_BUDGET_MS);
    expect(missedLoad).toBeGreaterThan(load);
  }
  expect(await page.locator(".results td:first-child").allTextContents()).toEqual([
    ...Object.keys(SCENES),
    ...WITHOUT_TRIANGLE_COUNTS,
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
  await button("Auto run").click({ trial: true });
  expect(await page.locator(".results h2").allTextContents(), "a double click runs it once").toEqual(["Thread sweep"]);
});

test("the WebGL sweep shows its scene while it runs, and times it on every thread count", async () => {
  await page.setViewportSize({ width: 640, height: 420 });
  const cover = page.getByLabel("WebGL scene");
  const colorsShown = () =>
    cover.evaluate(
      (canvas) =>
        new Set(new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer))
          .size,
    );
  await Promise.all([runToEnd("WebGL sweep"), eventually(colorsShown).toBeGreaterThan(500)]);
  const { results, ...conditions } = JSON.parse(await save("JSON"));
  expect(conditions).toMatchObject({ status: "complete", scene: "Orrery" });
  expect(results.map(({ threads, triangles }) => [threads, triangles > 1000])).toEqual([
    [1, true],
    [2, true],
  ]);
  expect(await cover.count()).toBe(0);
  await eventually(() => page.workers().length).toBe(1);
}, 120_000);

test("a stopped run says so in its table and its files, its rows are guarded, and a run can be left", async () => {
  await choose(page, "Seconds per step", 1);
  await button("Thread sweep").click();
  await page.locator(".results td").first().waitFor();
  await button("Stop").click();
  await button("Auto run").click();
  await eventually(() => page.locator("output").textContent()).toContain("Spinning spheres");
  await page.keyboard.press("Escape");
  await eventually(() => page.locator(".results h2").allTextContents()).toEqual([
    "Auto run stopped, so incomplete",
    "Thread sweep stopped, so incomplete",
  ]);
  await button("Auto run").click({ trial: true });
  await eventually(() => page.workers().length).toBe(1);
  expect(await answering(page, false, () => page.keyboard.press("Escape"))).toContain("results");

  await button("Close").first().click();
  const { name, buffer } = await saveWith(page, "Save JSON");
  expect([name, JSON.parse(buffer).status]).toEqual(["rastile-thread-sweep-incomplete.json", "stopped"]);
  expect(await save("CSV")).toContain(',"stopped",');
  await button("Auto run").click();
  await page.getByRole("link", { name: "Gallery" }).click();
  await eventually(() => page.workers().length).toBe(0);
});

test("the point cloud and the particles are drawn", async () => {
  await toggle(page, "Level of detail");
  for (const name of WITHOUT_TRIANGLE_COUNTS.slice(2)) {
    await choose(page, "Scene", name);
    await expectTriangles(name === "Particles" ? 20_000 : 0);
    expect(countColors(await demoPicture(page))).toBeGreaterThan(200);
  }
});
