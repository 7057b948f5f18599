import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { renderFile } from "rastile/node";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { startView } from "../command/command.js";
import { animatedGlb, BOX, objOf, variantsGlb } from "../command/models.js";
import { decode, meanDifference, silhouette } from "../command/pictures.js";
import { packageOf, partXml, squareXml, zipOf } from "../loaders/archive-files.js";
import { hdrFile } from "../loaders/float-files.js";
import { SAMPLE } from "../loaders/sample.js";
import { startBrowser } from "../support/browser.js";
import { eventually } from "./demo-page.js";
import { countColors, screenshot } from "./screenshots.js";

const viewport = { width: 640, height: 400 };
/** As a float, it has more digits than a slider keeps, and is rounded up. */
const CLIP_SECONDS = 3.4166667;
let folder;
let browser;
let page;
/** Loading the viewer's modules takes longer than most tests do. */
let sharedPage;

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "rastile-viewer-"));
  const files = {
    ...SAMPLE,
    "box.obj": objOf(BOX),
    "moving.glb": await animatedGlb(CLIP_SECONDS),
    "my chair é.obj": `mtllib ../far/gone.mtl\n${objOf(BOX)}`,
    "variants.zip": zipOf({ "shop/variants.glb": variantsGlb() }),
    "square.3mf": packageOf(partXml(`<object id="1">${squareXml()}</object>`)),
    "sky.hdr": hdrFile(),
    "bad.obj": "v 0 0 0\nf 1 2 3\n",
  };
  for (const [name, content] of Object.entries(files)) await writeFile(join(folder, name), content);
  browser = await startBrowser({ publicDir: folder });
});
afterAll(async () => {
  await browser?.close();
  await rm(folder, { recursive: true });
});
afterEach(async () => {
  await (page === sharedPage ? page.evaluate(() => document.body.replaceChildren()) : page.close());
  page.warnings.length = 0;
  expect(page.errors.splice(0)).toEqual([]);
});

async function newPage() {
  const made = await browser.newPage({ viewport, hasTouch: true });
  await made.evaluate(() => {
    const { prototype } = OffscreenCanvasRenderingContext2D;
    const { putImageData } = prototype;
    prototype.putImageData = function (...parameters) {
      globalThis.draws++;
      putImageData.apply(this, parameters);
    };
  });
  return made;
}

/** The page counts `draws` and keeps `events`, and `viewer` is its first tag. */
async function show(html, { isShared = true } = {}) {
  if (isShared) sharedPage ??= await newPage();
  page = isShared ? sharedPage : await newPage();
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await page.evaluate(async (body) => {
    Object.assign(globalThis, { draws: 0, events: [] });
    document.body.innerHTML = `<style>rastile-viewer { width: 120px; float: left }</style>${body}`;
    globalThis.viewer = document.querySelector("rastile-viewer");
    for (const type of ["progress", "load", "error"]) {
      viewer.addEventListener(type, ({ loaded, total, error }) =>
        events.push({ type, loaded, total, code: error?.code }),
      );
    }
    await load("rastile/viewer");
  }, html);
}

const draws = () => page.evaluate(() => globalThis.draws);
const lastEvent = () => page.evaluate(() => events.at(-1));
const drawn = (count = 1) => eventually(() => page.locator("canvas:not(.empty)").count()).toBe(count);

/** How many pictures are drawn in the next ten refreshes of the screen. */
function drawsSoon() {
  return page.evaluate(async () => {
    const before = globalThis.draws;
    for (let refresh = 0; refresh < 10; refresh++) await new Promise(requestAnimationFrame);
    return globalThis.draws - before;
  });
}

async function picture(size) {
  async function read(wanted) {
    const png = await (globalThis.viewer ?? document.querySelector("rastile-viewer")).toBlob(wanted);
    return [...new Uint8Array(await png.arrayBuffer())];
  }
  return decode(await page.evaluate(read, size));
}

test("it loads with events, has a text alternative, and draws only when something changed", async () => {
  await show('<rastile-viewer src="/box.obj" alt="A brick"><span>Poster</span></rastile-viewer>');
  await drawn();
  const { length } = objOf(BOX);
  expect(await page.evaluate(() => events.slice(-2))).toEqual([
    { type: "progress", loaded: length, total: length },
    { type: "load" },
  ]);
  expect(await page.getByRole("img", { name: "A brick" }).count()).toBe(1);
  expect(await page.getByText("Poster").isVisible()).toBe(false);
  expect(countColors(await screenshot(page.locator("canvas")))).toBeGreaterThan(50);
  await page.mouse.move(50, 50);
  await drawsSoon();
  expect(await draws()).toBe(1);
  await page.evaluate(() => viewer.setAttribute("light", "sun"));
  await eventually(draws).toBe(2);
  await page.evaluate(() => viewer.style.setProperty("width", "60px"));
  await eventually(draws).toBe(3);
  expect((await picture()).width).toBe(60);
});

test("the same src comes back after another model was opened, and is tried again after a failure", async () => {
  await show('<rastile-viewer src="/box.obj"></rastile-viewer>');
  await drawn();
  await page.evaluate(() => viewer.open("/moving.glb"));
  const setSource = (src) => page.evaluate((url) => void Object.assign(viewer, { src: url }), src);
  await setSource("/box.obj");
  await eventually(() => page.evaluate(() => viewer.model.format)).toBe("obj");
  for (const count of [1, 2]) {
    await setSource("/bad.obj");
    await eventually(() => page.evaluate(() => events.filter(({ type }) => type === "error").length)).toBe(count);
  }
});

/** Node draws the poster while the page is still loading. */
async function expectPoster(file, options) {
  const [poster] = await Promise.all([
    renderFile(join(folder, file), { size: "120x90", workers: 0, ...options }),
    drawn(),
  ]);
  await eventually(async () => meanDifference(await picture(), decode(poster))).toBeLessThan(0.05);
}

const setAttributes = (attributes) =>
  page.evaluate((all) => all.map((each) => viewer.setAttribute(...each)), Object.entries(attributes));

test("its picture is the poster that the same options give, also as they change", async () => {
  await show(
    '<rastile-viewer src="/variants.zip" variant="Blue" margin="0.2" azimuth="-20" background="white"></rastile-viewer>',
  );
  await expectPoster("variants.zip", { variant: "Blue", margin: 0.2, azimuth: -20 });
  await setAttributes({ variant: "Green", margin: "0" });
  await expectPoster("variants.zip", { variant: "Green", margin: 0, azimuth: -20 });
  await setAttributes({ src: "/square.3mf", color: "tomato" });
  await eventually(() => page.evaluate(() => viewer.model.format)).toBe("3mf");
  await expectPoster("square.3mf", { color: "tomato", margin: 0, azimuth: -20 });
  expect(await page.evaluate(() => events.filter(({ type }) => type === "error"))).toEqual([]);
});

test("an environment lights it as it does the poster, and may be taken away or fail", async () => {
  await show(`<rastile-viewer src="/box.obj" no-shadow exposure="0.0002" environment="/sky.hdr"
    environment-rotation="40" background="environment"></rastile-viewer>`);
  const light = { exposure: 0.0002, environment: hdrFile(), environmentRotation: 40, background: "environment" };
  await expectPoster("box.obj", { ...light, shadow: false });
  await setAttributes({ environment: "", exposure: "", background: "white" });
  await expectPoster("box.obj", { shadow: false });
  expect(await page.evaluate(() => events.filter(({ type }) => type === "error"))).toEqual([]);
  await setAttributes({ environment: "/bad.obj" });
  await eventually(lastEvent).toMatchObject({ type: "error", code: "unsupported" });
});

test("it makes room as the model is turned", async () => {
  await show(
    '<rastile-viewer src="/box.obj" azimuth="90" elevation="0" no-shadow style="width: 80px; height: 80px"></rastile-viewer>',
  );
  await drawn();
  await page.locator("canvas").focus();
  for (let press = 0; press < 8; press++) {
    await page.keyboard.press("ArrowLeft");
    const { left, right } = silhouette(await picture());
    expect(Math.min(left, 1 - right)).toBeGreaterThan(0.02);
  }
});

test("the mouse, a finger and the keys turn it, and it comes to rest", async () => {
  await show('<rastile-viewer src="/box.obj" no-shadow></rastile-viewer>');
  await drawn();
  const first = await picture();
  const touch = await page.context().newCDPSession(page);
  const moves = {
    keys: async () => {
      for (const key of ["ArrowLeft", "ArrowLeft", "ArrowDown"]) await page.keyboard.press(key);
    },
    zoom: () => page.keyboard.press("-"),
    async mouse() {
      await page.mouse.move(40, 40);
      await page.mouse.down();
      await page.mouse.move(55, 40);
      await page.mouse.up();
    },
    async finger() {
      await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 30, y: 40 }] });
      await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: 55, y: 40 }] });
      await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    },
  };
  await page.keyboard.press("Tab");
  for (const [name, move] of Object.entries(moves)) {
    const before = await draws();
    await move();
    await eventually(draws).toBeGreaterThan(before);
    await eventually(drawsSoon).toBe(0);
    expect(meanDifference(await picture(), first), name).toBeGreaterThan(3);
    await page.keyboard.press("Home");
    expect(meanDifference(await picture(), first), name).toBe(0);
  }
});

test("it turns by itself only while it is on screen, and not for those who ask for less motion", async () => {
  await show('<div style="height: 2000px"></div><rastile-viewer src="/box.obj" auto-rotate></rastile-viewer>');
  await eventually(lastEvent).toEqual({ type: "load" });
  await drawsSoon();
  expect(await draws()).toBe(0);
  await page.evaluate(() => viewer.scrollIntoView());
  await eventually(draws).toBeGreaterThan(5);
  await page.evaluate(() => scrollTo(0, 0));
  await eventually(drawsSoon).toBe(0);
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.evaluate(() => {
    viewer.setAttribute("auto-rotate", "90");
    viewer.scrollIntoView();
  });
  await eventually(drawsSoon).toBe(0);
});

test("several share one pool, which ends when they leave the page", async () => {
  await show('<rastile-viewer src="/box.obj"></rastile-viewer>'.repeat(6));
  await drawn(6);
  expect(page.workers()).toHaveLength(await page.evaluate(() => navigator.hardwareConcurrency - 1));
  const keepsModel = await page.evaluate(async () => {
    const { model } = viewer;
    await document.body.append(viewer);
    return viewer.model === model;
  });
  expect(keepsModel).toBe(true);
  await page.evaluate(() => document.body.replaceChildren());
  await eventually(() => page.workers().length).toBe(0);
  await page.evaluate(() => document.body.append(viewer));
  await drawn();
});

test("a bad file or attribute is an error event and a message, and the last src wins", async () => {
  await show('<rastile-viewer src="/box.obj"></rastile-viewer>');
  await drawn();
  await page.evaluate(() => viewer.setAttribute("fov", "wide"));
  expect(await lastEvent()).toEqual({ type: "error", code: "invalid-argument" });
  await page.evaluate(() => Object.assign(viewer, { src: "/bad.obj" }).removeAttribute("fov"));
  await eventually(lastEvent).toEqual({ type: "error", code: "invalid-file" });
  expect(await page.getByRole("alert").textContent()).toContain("bad.obj");
  await drawn(0);
  await page.evaluate(async () => {
    events.length = 0;
    for (const src of ["/sign.obj", "/bad.obj", "/moving.glb"]) await Object.assign(viewer, { src });
  });
  await drawn();
  expect(await page.evaluate(() => events.filter(({ type }) => type !== "progress"))).toEqual([{ type: "load" }]);
  expect(await page.evaluate(() => viewer.model.clips.length)).toBe(2);
});

test("a clip that the model lacks is an error that does not hide it, a mended attribute ends its message, and an auto-rotate of 0 stands still", async () => {
  await show('<rastile-viewer src="/box.obj" clip="none such" auto-rotate="0"></rastile-viewer>');
  await drawn();
  expect(await page.evaluate(() => events.slice(-2))).toEqual([
    { type: "error", code: "invalid-argument" },
    { type: "load" },
  ]);
  const message = page.locator("[part=message]");
  expect(await message.textContent()).toContain('box.obj: it has no clip "none such"');
  await page.evaluate(() => viewer.removeAttribute("clip"));
  expect(await message.isVisible()).toBe(false);
  await eventually(drawsSoon).toBe(0);
  await page.evaluate(() => viewer.setAttribute("fov", "wide"));
  await page.evaluate(() => viewer.setAttribute("exposure", "2"));
  expect(await message.textContent()).toContain("wide");
  await page.evaluate(() => viewer.setAttribute("fov", "40"));
  expect(await message.textContent()).toBe("");
});

async function save() {
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save PNG").click()]);
  return { name: download.suggestedFilename(), png: decode(await readFile(await download.path())) };
}

test("the toolbar keeps the pose and the user's view, and its choices do not outlive their model", async () => {
  await show('<rastile-viewer src="/moving.glb" controls no-shadow style="width: 480px"></rastile-viewer>');
  await drawn();
  const small = () => picture({ width: 64 });
  const time = () => page.evaluate(() => viewer.currentTime);
  await page.getByLabel("Time").press("End");
  expect(await time()).toBeCloseTo(CLIP_SECONDS, 5);
  await page.getByLabel("Time").press("Home");
  for (const key of ["ArrowLeft", "ArrowDown", "-"]) await page.locator("canvas").press(key);
  const turned = await small();
  // Both clips start at rest.
  await page.getByLabel("Clip").selectOption({ label: "spin" });
  expect(meanDifference(await small(), turned)).toBe(0);
  await page.getByLabel("Time").fill("0.5");
  const posed = await small();
  await page.getByLabel("Up axis").selectOption("z");
  expect(await time()).toBe(0.5);
  expect(meanDifference(await small(), posed)).toBeGreaterThan(1);
  await page.getByLabel("Up axis").selectOption("y");
  expect(meanDifference(await small(), posed)).toBeLessThan(0.05);

  await page.evaluate(() => viewer.setAttribute("camera", "front"));
  await page.evaluate(() => void Object.assign(viewer, { src: "/box.obj" }));
  await eventually(() => page.evaluate(() => viewer.model?.format)).toBe("obj");
  expect(await page.evaluate(() => events.filter(({ type }) => type === "error"))).toEqual([]);
  expect(await page.evaluate(() => ["clip", "up", "camera"].map((name) => viewer.getAttribute(name)))).toEqual([
    null,
    null,
    "front",
  ]);
});

test("Save PNG has the page's backdrop and the file's name, and messages close and go to the console", async () => {
  await show(`<div style="display: flow-root; background: linear-gradient(to right, red, blue)">
    <rastile-viewer src="/my%20chair%20%C3%A9.obj" controls style="width: 400px; background: #00ff0040"></rastile-viewer></div>`);
  await drawn();
  expect(page.warnings).toEqual([expect.stringContaining("gone.mtl")]);
  await page.getByLabel("Close the message").click();
  expect(await page.getByRole("alert").isVisible()).toBe(false);
  const { name, png } = await save();
  expect(name).toBe("my chair é.png");
  expect(meanDifference(png, await screenshot(page.locator("canvas")))).toBeLessThan(1);

  const buffer = {
    name: "lone.gltf",
    text: '{"asset":{"version":"2.0"},"buffers":[{"uri":"a.bin"}],"bufferViews":[{"buffer":0}]}',
  };
  await page.evaluate(({ name, text }) => viewer.open(new File([text], name)).catch(() => {}), buffer);
  expect(await page.getByRole("alert").textContent()).toMatch(/^(?!.*resolve).*a\.bin/);
  await page.evaluate(() => viewer.open("/box.obj"));
  expect(await page.getByRole("alert").isVisible()).toBe(false);
  // The missing library is a 404, which the browser logs.
  page.errors = page.errors.filter((text) => !text.includes("404"));
});

test("as narrow as a phone, its toolbar shows every control", async () => {
  await show('<rastile-viewer src="/moving.glb" controls droppable style="width: 320px"></rastile-viewer>');
  await drawn();
  expect(await page.getByLabel("Viewer controls").evaluate((bar) => bar.scrollHeight - bar.clientHeight)).toBe(0);
});

test("it has a size in a flex parent and in another document, and follows the pixel ratio", async () => {
  await show(
    `<div style="display: flex; width: 200px"><rastile-viewer src="/box.obj" style="width: auto"></rastile-viewer></div>
    <iframe srcdoc="<body style='margin: 0; width: 160px'>"></iframe>`,
    { isShared: false },
  );
  await drawn();
  const sizeOf = async (size) => picture(size).then(({ width, height }) => [width, height]);
  expect(await sizeOf()).toEqual([200, 150]);
  expect([await sizeOf({ width: 40 }), await sizeOf({ height: 60 })]).toEqual([
    [40, 30],
    [80, 60],
  ]);
  const canvasWidth = () => page.evaluate(() => viewer.shadowRoot.querySelector("canvas").width);
  const screen = await page.context().newCDPSession(page);
  for (const deviceScaleFactor of [2, 1]) {
    await screen.send("Emulation.setDeviceMetricsOverride", {
      width: 600 + deviceScaleFactor,
      height: 400,
      deviceScaleFactor,
      mobile: false,
    });
    await eventually(canvasWidth).toBe(200 * deviceScaleFactor);
  }
  await page.evaluate(() => frames[0].document.body.append(viewer));
  await eventually(canvasWidth).toBe(160);
  expect(await sizeOf()).toEqual([160, 120]);
  expect(countColors(await screenshot(page.frameLocator("iframe").locator("canvas")))).toBeGreaterThan(50);
});

test("the gallery opens with a credited sample, takes picked and dropped files, plays clips and saves a PNG", async () => {
  page = await browser.open("/#viewer", { viewport });
  await eventually(() => page.locator("rastile-viewer canvas:not(.empty)").count()).toBe(1);
  expect(await page.getByRole("link", { name: /@pmndrs\/assets, CC0/ }).count()).toBe(1);
  const viewer = page.locator("rastile-viewer");

  await page.locator("input[type=file]").setInputFiles(join(folder, "moving.glb"));
  await eventually(() => viewer.evaluate(({ currentTime }) => currentTime)).toBeGreaterThan(0);
  await page.getByLabel("Clip").selectOption({ label: "spin" });
  await page.getByLabel("Time").fill("3.4");
  expect(await viewer.evaluate(({ paused, currentTime }) => [paused, currentTime])).toEqual([true, 3.4]);
  expect((await save()).name).toBe("moving.png");
  const [canvas, toolbar] = await Promise.all(
    ["canvas", "[part=toolbar]"].map((part) => viewer.locator(part).boundingBox()),
  );
  expect(toolbar.y).toBeGreaterThanOrEqual(canvas.y + canvas.height);
  expect(toolbar.y + toolbar.height).toBeLessThanOrEqual(viewport.height);
  const { left, right, top, bottom } = silhouette(await picture());
  expect(bottom - top).toBeGreaterThan((right - left) * (canvas.width / canvas.height));

  const files = Object.entries(SAMPLE).map(([name, content]) => [name, [...Buffer.from(content)]]);
  await viewer.evaluate((target, dropped) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of dropped) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    target.dispatchEvent(new DragEvent("drop", { dataTransfer }));
  }, files);
  await eventually(() => viewer.evaluate(({ model }) => model.find("board")?.material.map.height)).toBe(2);
  expect(await page.getByLabel("Clip").isVisible()).toBe(false);
});

test("rastile view shows a model with its textures, on an isolated page", async () => {
  page = await browser.open(await startView(folder, "sign.obj", "--environment", "paint.png"), { viewport });
  await drawn();
  const state = await page.locator("rastile-viewer").evaluate(({ model }) => [crossOriginIsolated, model.warnings]);
  expect(state).toEqual([true, []]);
  expect(countColors(await screenshot(page.locator("canvas")))).toBeGreaterThan(100);
});
