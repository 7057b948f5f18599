// Holds small pictures of every feature to the SHA-256 digests in digests.json, so that no change alters a pixel unseen.
//
// To look at them:  PICTURES=some/folder npx vitest run tests/pictures
// A digest changes only when its picture was wrong, or its arithmetic was reworked on purpose. Compare the old picture
// with the new one, then copy its digest from the failure.
import { createHash } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { encodePNG } from "rastile/node";
import { expect, test } from "vitest";
import { expectDetail } from "../support/pictures.js";
import { Random, times } from "../support/random.js";
import { rendererForFile } from "../support/renderers.js";
import digests from "./digests.json" with { type: "json" };
import { effects } from "./effects.js";
import { shapes } from "./shapes.js";
import { surfaces } from "./surfaces.js";

// Several tiles each way, and neither side is a multiple of four.
const [width, height] = [202, 134];
const DEFAULT_SETTINGS = { antialias: "none", effects: [], lodError: 1 };
const PICTURES = { ...surfaces, ...shapes, ...effects };
const PICKED = ["medley", "instances", "points", "voxels-near", "cells", "antialias-ssaa"];

const renderer = await rendererForFile({ pickAlpha: 1, width, height, workers: 1 });

const digestOf = (data) => createHash("sha256").update(data).digest("hex");

async function draw(name) {
  const { scene, camera, settings } = await PICTURES[name](new Random(1));
  await Object.assign(renderer, DEFAULT_SETTINGS, settings).render(scene, camera);
  return scene;
}

async function saveIfAsked(name, pixels) {
  const folder = process.env.PICTURES;
  if (!folder) return;
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, `${name}.png`), await encodePNG(pixels));
}

test.each(Object.keys(PICTURES))("the picture %s is unchanged", async (name) => {
  await draw(name);
  const pixels = renderer.readPixels();
  await saveIfAsked(name, pixels);
  expectDetail(pixels, 5);
  expect(digestOf(pixels.data)).toBe(digests.pixels[name]);
});

test.each(PICKED)("what is picked in %s is unchanged", async (name) => {
  const nodes = [];
  (await draw(name)).traverse((node) => nodes.push(node));
  const picks = times(width * height, (index) => {
    const picked = renderer.pick(index % width, Math.floor(index / width));
    return picked && `${nodes.indexOf(picked.object)} ${picked.instance} ${picked.triangle}`;
  });
  expect(new Set(picks).size).toBeGreaterThan(1);
  expect(digestOf(picks.join())).toBe(digests.picks[name]);
});

test("no two pictures are the same, and every digest has its picture", () => {
  expect(Object.keys(digests.pixels).sort()).toEqual(Object.keys(PICTURES).sort());
  expect(new Set(Object.values(digests.pixels)).size).toBe(Object.keys(PICTURES).length);
});
