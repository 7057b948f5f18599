// @vitest-environment jsdom
// The recipe for Vitest: one call in a set-up file, and an app's own canvas has pixels to assert.
import { installWebGL } from "rastile/webgl";
import { expect, test, vi } from "vitest";

installWebGL({ workers: 0 });

test("PixiJS draws on a canvas of the document", async () => {
  // It tries a 2D context as it loads, and jsdom logs that it has none.
  vi.spyOn(console, "error").mockImplementation(() => {});
  const { Graphics, WebGLRenderer } = await import("pixi.js");
  const renderer = new WebGLRenderer();
  await renderer.init({ width: 8, height: 8, background: "blue" });
  renderer.render(new Graphics().rect(0, 0, 4, 8).fill("red"));
  const { gl } = renderer;
  const pixels = new Uint8Array(8);
  gl.readPixels(3, 0, 2, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  expect([...pixels]).toEqual([255, 0, 0, 255, 0, 0, 255, 255]);
  renderer.destroy();
});
