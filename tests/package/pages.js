// Serves the app's pages, and checks what they show.
import { readFileSync } from "node:fs";
import { cp, readdir, readFile, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, vi } from "vitest";
import { eventually } from "../browser/demo-page.js";
import { countColors, screenshot } from "../browser/screenshots.js";
import { openPage } from "../support/browser.js";
import { launchChromium } from "../support/chromium.js";
import { startNginx } from "../support/nginx.js";
import { expectSameBytes } from "../support/pictures.js";
import { OPTIONS } from "./app/src/cube.js";
import { PROJECT } from "./install.js";
import { APP, CUBE, folderForTest, INSTALLED } from "./installed.js";

/** The guide's block of code in that language, so that what is tested is what users copy. */
export function recipe(language) {
  const guide = readFileSync(join(PROJECT, "docs/embedding.md"), "utf8");
  return guide.split(`\`\`\`${language}\n`)[1].split("```")[0].trim();
}

export const ISOLATED = recipe("nginx");

/** The URL of an nginx that lasts as long as the test. */
export async function serve(root, rules) {
  const { url, close } = await startNginx(root, rules);
  onTestFinished(close);
  return url;
}

/** The same, on another site than `serve`'s. */
export const serveElsewhere = async (root, rules) => (await serve(root, rules)).replace("127.0.0.1", "localhost");

/**
 * The app with no bundler. Its imports name the files in `library`, by default the package's own at /rastile/, and
 * `root` is the one that stands for "rastile".
 */
export async function plainSite({ library = "/rastile/dist/browser/", root = "rastile" } = {}) {
  const site = await folderForTest();
  for (const name of ["index.html", "src"]) await cp(join(APP, name), join(site, name), { recursive: true });
  await cp(join(APP, "public"), site, { recursive: true });
  await symlink(INSTALLED, join(site, "rastile"), "junction");
  for (const name of await readdir(join(site, "src"), { recursive: true })) {
    if (!name.endsWith(".js")) continue;
    const source = await readFile(join(site, "src", name), "utf8");
    const toUrl = (_specifier, entry = root) => `"${library}${entry}.js"`;
    await writeFile(
      join(site, "src", name),
      source.replace(/"rastile(?:\/(\w+))?"/g, toUrl).replace('"rastile/worker.js"', '"/rastile/dist/worker.js"'),
    );
  }
  return site;
}

/** Puts a tag before the script of a site's page. */
export async function addToHead(site, tag) {
  const page = await readFile(join(site, "index.html"), "utf8");
  await writeFile(join(site, "index.html"), page.replace("<script", `${tag}<script`));
}

/** One Chromium for a file's tests. Gives a function that opens a URL until the test ends. */
export async function openerForFile() {
  const browser = await launchChromium();
  afterAll(() => browser.close());
  return async (url, options) => {
    const page = await openPage(browser, url, options);
    onTestFinished(() => page.close());
    return page;
  };
}

/** What the app's page gives once it has drawn. For most, that is their number of workers. */
export const outcomeOf = (frame) => frame.evaluate(() => globalThis.outcome);

/** A canvas reaches the screen a little after its frame is complete. */
export async function expectOnScreen(frame, picture = CUBE) {
  const compare = async () => expectSameBytes(await screenshot(frame.locator("canvas")), picture);
  await vi.waitFor(compare, { timeout: 20_000 });
}

/** The page shows the picture, workers drew it, and the console is clean. */
export async function expectThreads(page, picture = CUBE) {
  const workers = (await outcomeOf(page)) ?? page.workers().length;
  expect(workers, [...page.errors, ...page.warnings].join("\n")).toBe(OPTIONS.workers);
  await expectOnScreen(page, picture);
  expect([...page.errors, ...page.warnings]).toEqual([]);
}

/** The viewer's page shows its model, with the one worker of a two-core machine. */
export async function expectViewer(open, url) {
  const page = await open("about:blank", { viewport: { width: 240, height: 180 } });
  await page.addInitScript(() => Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 }));
  await page.goto(url);
  expect(await outcomeOf(page)).toBe(1);
  await eventually(async () => countColors(await screenshot(page.locator("canvas")))).toBeGreaterThan(50);
  expect(page.workers()).toHaveLength(1);
  expect([...page.errors, ...page.warnings]).toEqual([]);
}
