import { createHash } from "node:crypto";
import { createCanvas } from "rastile/webgl";
import { expect, test } from "vitest";
import { expectDetail } from "../support/pictures.js";
import { comparePictures } from "./pictures.js";
import { describeScene, SCENES } from "./scenes/index.js";
import { openScene, WEBGL_SCENES } from "./webgl/index.js";

test.each(Object.keys(SCENES))("the scene %s follows from its seed alone", (name) => {
  // Texels and points are hashed as bytes, which is far quicker than as text.
  const digest = (data) => createHash("sha1").update(data).digest("hex");
  const textOf = (seed) =>
    JSON.stringify(describeScene(name, seed), (_, value) => (ArrayBuffer.isView(value) ? digest(value) : value));
  const [first, again, other] = [1, 1, 2].map(textOf);
  expect(digest(again)).toBe(digest(first));
  expect(digest(other)).not.toBe(digest(first));
  expect(first.includes("null"), "JSON writes NaN as null").toBe(false);
});

test.each(["webgl-raymarch", "webgl-sprites", "webgl-calls"])("the scene %s draws, and moves", (name) => {
  const canvas = createCanvas(64, 36, { workers: 0 });
  const { draw, close } = openScene(WEBGL_SCENES[name], canvas, 1);
  const [first, last] = [0, 3].map((pose) => draw(pose) ?? canvas.readPixels());
  expect(canvas.getContext("webgl2").getError()).toBe(0);
  close();
  expectDetail(first, 200);
  expect(comparePictures(first, last).agrees).toBe(false);
});

test("pictures agree despite rounding, and not when the light or an object differs", () => {
  const gray = (level) => ({ data: new Uint8Array(4 * 1000).fill(level) });
  const spotted = gray(100);
  spotted.data.fill(160, 0, 4 * 10);
  expect(comparePictures(gray(100), gray(101))).toEqual({ meanError: 1, shareOff: 0, agrees: true });
  expect(comparePictures(gray(100), gray(105)).agrees).toBe(false);
  expect(comparePictures(gray(100), spotted)).toEqual({ meanError: 0.6, shareOff: 0.01, agrees: false });
});
