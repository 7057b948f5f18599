import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { comparePictures } from "./pictures.js";
import { describeScene, SCENES } from "./scenes/index.js";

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

test("pictures agree despite rounding, and not when the light or an object differs", () => {
  const gray = (level) => ({ data: new Uint8Array(4 * 1000).fill(level) });
  const spotted = gray(100);
  spotted.data.fill(160, 0, 4 * 10);
  expect(comparePictures(gray(100), gray(101))).toEqual({ meanError: 1, shareOff: 0, agrees: true });
  expect(comparePictures(gray(100), gray(105)).agrees).toBe(false);
  expect(comparePictures(gray(100), spotted)).toEqual({ meanError: 0.6, shareOff: 0.01, agrees: false });
});
