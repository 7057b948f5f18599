// The service worker, on an nginx that sends no isolation headers.
import { cp, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { eventually, waitForFrames } from "../browser/demo-page.js";
import { countColors, demoPicture } from "../browser/screenshots.js";
import { launchFirefox } from "../support/firefox.js";
import { OPTIONS } from "./app/src/cube.js";
import { viteBuild } from "./bundlers.js";
import { PROJECT } from "./install.js";
import { APP, folderForTest, INSTALLED } from "./installed.js";
import {
  addToHead,
  expectOnScreen,
  expectThreads,
  ISOLATED,
  openerForFile,
  outcomeOf,
  plainSite,
  serve,
} from "./pages.js";

const open = await openerForFile();

/** The plain site, set up as the guide says. The script may be put in another `folder`. */
async function siteWithWorker(folder = ".") {
  const site = await plainSite();
  const script = `${folder}/rastile-service-worker.js`;
  await cp(join(INSTALLED, "dist/workers/service-worker.js"), join(site, script));
  await addToHead(site, `<script src="${script}"></script>`);
  return site;
}

/** A blank page that counts, in `loads`, how often its document is asked for. */
async function countingPage(options) {
  const page = await open("about:blank", options);
  page.loads = 0;
  page.on("request", (request) => request.isNavigationRequest() && page.loads++);
  return page;
}

/** Waits out the reload, and forgets the warning that the page may have given before it. */
async function untilIsolated(page) {
  await page.waitForFunction(() => crossOriginIsolated && document.readyState === "complete");
  page.warnings = page.warnings.filter((warning) => !warning.includes("one thread"));
}

const refusalOn = (page) => eventually(() => page.warnings.filter((text) => text.includes("cannot isolate")).join());

test("a first visit reloads once, and later ones never, through a redirect too", async () => {
  const url = await serve(await siteWithWorker(), "location = /old { return 302 /?own-worker; }");
  const page = await countingPage();
  await page.goto(`${url}?mesh`, { waitUntil: "commit" });
  await untilIsolated(page);
  await expectThreads(page);
  expect(page.loads).toBe(2);

  await page.goto(`${url}old`);
  await expectThreads(page);
  expect(page.loads).toBe(4);
  expect((await page.goto(`${url}missing`)).status()).toBe(404);
});

test("a redirected worker keeps its final URL, and an answer with no content leaves the page as it is", async () => {
  const site = await siteWithWorker();
  await mkdir(join(site, "v2"));
  await writeFile(join(site, "v2/where.js"), "postMessage([location.pathname, crossOriginIsolated])");
  const routes = "location = /where.js { return 302 /v2/where.js; } location = /ping { return 204; }";
  const page = await open("about:blank");
  await page.goto(`${await serve(site, routes)}?mesh`, { waitUntil: "commit" });
  await untilIsolated(page);
  const askWorker = () =>
    new Promise((resolve, onerror) =>
      Object.assign(new Worker("/where.js"), { onmessage: ({ data }) => resolve(data), onerror }),
    );
  expect(await page.evaluate(askWorker)).toEqual(["/v2/where.js", true]);
  // A browser drops a navigation that is answered with 204, and shows an error page for one that fails.
  await expect(page.goto(new URL("/ping", page.url()).href)).rejects.toThrow("ERR_ABORTED");
  expect(await page.evaluate(() => location.search)).toBe("?mesh");
});

test("a forced refresh gets its threads back, but a browser that always bypasses it does not loop", async () => {
  const page = await countingPage();
  await page.goto(`${await serve(await siteWithWorker())}?mesh`, { waitUntil: "commit" });
  await untilIsolated(page);
  const devTools = await page.context().newCDPSession(page);
  const untilReloadIsPast = () => page.waitForFunction(() => performance.now() > 2500);
  await untilReloadIsPast();
  await devTools.send("Page.reload", { ignoreCache: true });
  await eventually(() => page.loads).toBe(4);
  await untilIsolated(page);
  await expectThreads(page);

  await untilReloadIsPast();
  await devTools.send("Network.enable");
  await devTools.send("Network.setBypassServiceWorker", { bypass: true });
  await page.reload({ waitUntil: "commit" });
  await refusalOn(page).toContain("past the service worker");
  await expectOnScreen(page);
  expect(page.loads).toBe(6);
});

test("it works in Firefox", async () => {
  const url = await serve(await siteWithWorker());
  const firefox = await launchFirefox();
  onTestFinished(() => firefox.close());
  const page = await firefox.newPage();
  await page.evaluate((address) => void setTimeout(() => location.assign(address)), `${url}?mesh`);
  await eventually(() => outcomeOf(page)).toBe(OPTIONS.workers);
});

describe("it leaves alone", () => {
  const scriptsOf = (page) =>
    page.evaluate(async () => (await navigator.serviceWorker.getRegistrations()).map((it) => it.active?.scriptURL));

  test("a page that is isolated already", async () => {
    const page = await open(`${await serve(await siteWithWorker(), ISOLATED)}?mesh`);
    await expectThreads(page);
    expect(await scriptsOf(page)).toEqual([]);
  });

  test("a page outside its folder, and says so", async () => {
    const page = await open(`${await serve(await siteWithWorker("assets"))}?mesh`);
    await refusalOn(page).toContain("outside the service worker's folder");
    expect(await scriptsOf(page)).toEqual([]);
  });

  test("a site's own service worker, and says so", async () => {
    const site = await siteWithWorker();
    await writeFile(join(site, "own.js"), "");
    await writeFile(join(site, "empty.html"), "");
    const url = await serve(site);
    const page = await open(`${url}empty.html`);
    await page.evaluate(() => navigator.serviceWorker.register("own.js").then(() => navigator.serviceWorker.ready));
    await page.goto(`${url}?mesh`);
    await refusalOn(page).toContain("another service worker");
    expect(await scriptsOf(page)).toEqual([`${url}own.js`]);
  });
});

test.each(["./", "/app/"])("rastile/vite adds it to a page in a folder, with the base %s", async (base) => {
  const [site, root] = [await folderForTest(), join(APP, `based-${base.length}`)];
  await mkdir(join(root, "deep"), { recursive: true });
  await writeFile(join(root, "deep/page.html"), "<!doctype html><title>Deep</title>");
  await writeFile(
    join(root, "vite.config.js"),
    `import isolate from "rastile/vite";
    export default { plugins: [isolate({ serviceWorker: true })], build: { rolldownOptions: { input: "deep/page.html" } } };`,
  );
  expect(await viteBuild(join(site, "app"), { root, flags: ["--base", base] })).toBe("");
  const page = await open("about:blank");
  await page.goto(`${await serve(site)}app/deep/page.html`, { waitUntil: "commit" });
  await untilIsolated(page);
  expect([await page.title(), ...page.errors, ...page.warnings]).toEqual(["Deep"]);
});

test("the built gallery has threads on a static host, under a sub-path", async () => {
  const site = await folderForTest();
  await viteBuild(join(site, "some/folder"), { root: PROJECT });
  const page = await open("about:blank", { viewport: { width: 640, height: 400 } });
  await page.addInitScript(() => Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 }));
  await page.goto(`${await serve(site)}some/folder/#basic-models`, { waitUntil: "commit" });
  await untilIsolated(page);
  await waitForFrames(page);
  expect(page.workers()).toHaveLength(1);
  expect(countColors(await demoPicture(page))).toBeGreaterThan(5000);
  expect(page.errors).toEqual([]);
});
