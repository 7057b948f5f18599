// Faults that only a browser has. Puppeteer drives it, since Playwright makes every tab believe that it is visible.
import puppeteer from "puppeteer-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { startServer } from "../support/browser.js";
import { ensureChromium } from "../support/chromium.js";
import { RASTER_MODES } from "../support/standard-scenes.js";

const LONG_MS = 600_000;
/** Without these, a hidden tab is throttled as a user's is. */
const KEEP_AWAKE = [
  "--disable-background-timer-throttling",
  "--disable-backgrounding-occluded-windows",
  "--disable-renderer-backgrounding",
];

let server;
let browser;
beforeAll(async () => {
  server = await startServer();
  browser = await puppeteer.launch({
    executablePath: await ensureChromium(),
    args: ["--no-sandbox", "--disable-gpu"],
    ignoreDefaultArgs: KEEP_AWAKE,
    timeout: 100_000,
    protocolTimeout: LONG_MS,
  });
});
afterAll(async () => {
  await browser?.close();
  await server?.close();
});

/** A tab with the exports of page.js as globals. `prepare` runs before rastile is loaded. */
async function openTab(prepare = () => {}) {
  const page = Object.assign(await browser.newPage(), { errors: [], warnings: [] });
  page.on("pageerror", (error) => page.errors.push(error.message));
  page.on("console", (message) => message.type() === "warn" && page.warnings.push(message.text()));
  onTestFinished(async () => {
    await page.close();
    expect(page.errors).toEqual([]);
  });
  await page.goto(`${server.url}blank`);
  await page.evaluate(prepare);
  await page.evaluate(async () => void Object.assign(globalThis, await load("tests/faults/page.js")));
  return page;
}

test("a worker that is killed unreported is noticed, and a running loop goes on with new workers", async () => {
  const page = await openTab();
  const outcome = await page.evaluate(async () => {
    const renderer = await createOnCanvas({ workers: 1, raster: "workers", stallTimeout: 1000 });
    const [victim] = living;
    await new Promise((resolve) => {
      const stop = renderer.loop(scene, camera, () => (living.has(victim) ? change() : resolve(stop())));
      renderer.render(scene, camera).then(killWorker);
    });
    await renderer.render(scene, camera);
    return { isRight: await showsScene(renderer), workers: renderer.workers, living: living.size };
  });
  expect(outcome).toEqual({ isRight: true, workers: 1, living: 1 });
  expect(page.warnings[0]).toContain("no life");
});

test("a hidden tab draws what it is asked for, while its loop rests and then goes on with a short step", async () => {
  const page = await openTab();
  await page.evaluate(async () => {
    globalThis.renderer = await createOnCanvas();
    globalThis.steps = [];
    renderer.loop(scene, camera, (dt) => steps.push(dt));
  });
  await page.waitForFunction(() => steps.length > 2);
  const cover = await browser.newPage();
  await page.waitForFunction(() => document.hidden, { polling: 50 });
  const hidden = await page.evaluate(async (modes) => {
    const areRight = [];
    for (const raster of modes) {
      change();
      await Object.assign(renderer, { raster }).render(scene, camera);
      areRight.push(await showsScene(renderer));
    }
    steps.length = 0;
    await new Promise((resolve) => setTimeout(resolve, 300));
    return { areRight, steps };
  }, RASTER_MODES);
  expect(hidden).toEqual({ areRight: [true, true, true], steps: [] });
  await cover.close();
  await page.bringToFront();
  await page.waitForFunction(() => steps.length > 2);
  expect(await page.evaluate(() => steps[0])).toBe(0.1);
});

test("a tab that is frozen in mid-frame for longer than the stallTimeout loses no worker", async () => {
  // Freezing closes a page's sockets, and Vite's client would then reload it.
  const page = await openTab(() => {
    globalThis.WebSocket = class extends EventTarget {};
  });
  const session = await page.createCDPSession();
  await page.evaluate(async () => {
    globalThis.renderer = await createOnCanvas({ raster: "workers", stallTimeout: 2000 });
    globalThis.drawing = (async () => {
      while (!globalThis.hasThawed) await renderer.render(scene, camera);
    })();
  });
  await session.send("Page.setWebLifecycleState", { state: "frozen" });
  await new Promise((resolve) => setTimeout(resolve, 2500));
  await session.send("Page.setWebLifecycleState", { state: "active" });
  const isRight = await page.evaluate(async () => {
    globalThis.hasThawed = true;
    await drawing;
    return showsScene(renderer);
  });
  expect([isRight, page.warnings]).toEqual([true, []]);
});

test(
  "200 renderers come and go on one page, and the last has its worker and its memory",
  async () => {
    const page = await openTab();
    const outcome = await page.evaluate(async () => {
      const canvas = document.createElement("canvas");
      const make = () => createOnCanvas({ canvas, workers: 1 });
      for (let cycle = 1; cycle < 200; cycle++) {
        const renderer = await make();
        await Promise.all([renderer.render(scene, camera), renderer.dispose()]);
      }
      const last = await make();
      await last.render(scene, camera);
      return { isRight: await showsScene(last), living: living.size };
    });
    expect([outcome, page.warnings]).toEqual([{ isRight: true, living: 1 }, []]);
    await expect.poll(() => page.workers().length, { timeout: 60_000 }).toBe(1);
  },
  LONG_MS,
);

test("without WebAssembly the import works, and createRenderer says what is missing", async () => {
  const page = await openTab(() => void delete globalThis.WebAssembly);
  const error = await page.evaluate(() => createOnCanvas().catch(({ code, message }) => ({ code, message })));
  expect(error).toEqual({ code: "unsupported", message: expect.stringContaining("rastile needs WebAssembly") });
});
