// The app that install.js made, and what it must draw. Tests that need no browser import this, and not pages.js.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { inject, onTestFinished } from "vitest";
import { expectDetail } from "../support/pictures.js";
import { draw } from "./app/src/cube.js";
import { makeFolder } from "./install.js";

export const APP = inject("app");
export const INSTALLED = join(APP, "node_modules/rastile");

/** What a renderer has drawn. The tests' expected pictures come from the sources, in Node, on one thread. */
export async function pictureFrom(renderer) {
  const picture = renderer.readPixels();
  await renderer.dispose();
  expectDetail(picture, 4);
  return picture;
}

export const CUBE = await pictureFrom(await draw({ workers: 0 }));

export async function folderForTest() {
  const folder = await makeFolder();
  onTestFinished(() => rm(folder, { recursive: true }));
  return folder;
}
