// One page of the gallery for all the tests of a file. Going from demo to demo costs far less than loading a page.
import { readFile } from "node:fs/promises";
import { afterEach, expect } from "vitest";
import { openPage } from "../support/browser.js";
import { browserForFile, eventually, readNumber } from "./demo-page.js";

/** Half a device pixel for each CSS pixel keeps frames cheap. */
export const SCALE = 0.5;
const PICTURE = { width: 800, height: 480 };

/** Like `openPage`'s, and the page gains `questions`, the texts of its dialogs, and `agrees`, the answer to them. */
async function openTab(context, url) {
  const page = await openPage(context, url);
  Object.assign(page, { questions: [], agrees: true });
  page.on("dialog", (dialog) => {
    page.questions.push(dialog.message() || dialog.type());
    return page.agrees ? dialog.accept() : dialog.dismiss();
  });
  return page;
}

/** Sizes the window so that the picture has that size in CSS pixels, whatever is around it. */
async function sizePicture(page, { width, height }) {
  const [window, picture] = [page.viewportSize(), await page.locator("canvas.picture").boundingBox()];
  await page.setViewportSize({
    width: Math.round(window.width + width - picture.width),
    height: Math.round(window.height + height - picture.height),
  });
}

/** Starts a demo anew, and waits for its frames. */
export async function openDemo(page, id) {
  page.agrees = true;
  await page.setViewportSize({ width: 1060, height: 600 });
  await page.evaluate(async (id) => {
    for (const hash of ["#-", `#${id}`]) {
      location.hash = hash;
      await new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
    }
  }, id);
  await sizePicture(page, PICTURE);
  await eventually(() => readNumber(page, "Pixels")).toBe(PICTURE.width * SCALE);
  page.questions.length = 0;
}

/**
 * The page believes in that many `cores`, and draws a frame every `frameMs`, which leaves the machine time for the
 * test. `newTab(path)` opens another that shares its storage. Other options are Playwright's, for the device.
 */
export async function galleryForFile({ cores = 1, frameMs = 100, ...device } = {}) {
  const browser = await browserForFile();
  const blank = await browser.newPage();
  const context = await blank
    .context()
    .browser()
    .newContext({ deviceScaleFactor: SCALE, ...device });
  await blank.close();
  await context.addInitScript(
    ([cores, frameMs]) => {
      Object.defineProperty(navigator, "hardwareConcurrency", { value: cores });
      globalThis.requestAnimationFrame = (callback) => setTimeout(() => callback(performance.now()), frameMs);
      globalThis.cancelAnimationFrame = clearTimeout;
    },
    [cores, frameMs],
  );
  const newTab = (path) => openTab(context, new URL(path, browser.url).href);
  const page = await newTab("/#wireframe");
  afterEach(() => expect(page.errors.splice(0)).toEqual([]));
  return { page, newTab };
}

/** Does something that must ask one question, answers it, and gives its text. */
export async function answering(page, agrees, action) {
  Object.assign(page, { agrees, questions: [] });
  await action();
  await eventually(() => page.questions.length).toBe(1);
  page.agrees = true;
  return page.questions.pop();
}

/** Clicks a button that saves a file, and gives the file. */
export async function saveWith(page, buttonName) {
  const button = page.getByRole("button", { name: buttonName }).first();
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return { name: download.suggestedFilename(), buffer: await readFile(await download.path()) };
}

export function pickFile(page, name, content) {
  return page.setInputFiles("input[type=file]", { name, mimeType: "", buffer: Buffer.from(content) });
}

/** The text of the error that is shown. It must be the only one in the console. */
export async function takeError(page) {
  await eventually(() => page.errors.length).toBe(1);
  page.errors.pop();
  return page.getByRole("alert").textContent();
}

/** Drops files or folders of the disk on the picture, as the system does. */
export async function dropPaths(page, ...files) {
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", {
      type,
      x: 200,
      y: 250,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
  await session.detach();
}
