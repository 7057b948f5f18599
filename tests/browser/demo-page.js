// Drives a demo's page as a user does, by its labels.
import { afterAll, expect } from "vitest";
import { startBrowser } from "../support/browser.js";

/** A browser for all the tests of a file. */
export async function browserForFile() {
  const browser = await startBrowser();
  afterAll(() => browser.close());
  return browser;
}

/** Polls until the matcher that follows holds. The limit is far off, for busy machines. */
export const eventually = (read) => expect.poll(read, { timeout: 30_000, interval: 100 });

export function readout(page, label) {
  return page.locator(`.readouts dt:text-is("${label}") + dd`).textContent();
}

/** `NaN` until the first frames are drawn. */
export async function readNumber(page, label) {
  return Number.parseFloat((await readout(page, label)).replaceAll(",", ""));
}

export async function waitForFrames(page) {
  await eventually(() => readNumber(page, "Drawn")).toBeGreaterThan(0);
}

export function choose(page, label, choice) {
  return page.getByLabel(label, { exact: true }).selectOption({ label: String(choice) });
}

/** The panel's checkboxes lie unseen under the box that one clicks. */
export function toggle(page, label) {
  return page.locator("label", { has: page.getByLabel(label, { exact: true }) }).click();
}
