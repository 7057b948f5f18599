// In a browser whose WebGL is switched off.
import { afterEach, expect, onTestFinished, test } from "vitest";
import { browserForFile, eventually, readout, waitForFrames } from "../browser/demo-page.js";
import { countColors, demoPicture, difference } from "../browser/screenshots.js";
import { startServer } from "../support/browser.js";

const browser = await browserForFile();
let page;

afterEach(async () => {
  await page.close();
  expect([...page.errors, ...page.warnings]).toEqual([]);
});

test("the fallback draws on the app's canvas, whose size follows setSize at once", async () => {
  page = await browser.newPage();
  const found = await page.evaluate(async () => {
    const { createRendererWithFallback } = await load("rastile/three");
    const { kit } = await load("tests/three/scenes/kit.js");
    const canvas = document.createElement("canvas");
    const renderer = await createRendererWithFallback({ canvas, antialias: true });
    const cornerOf = () => {
      const copy = new OffscreenCanvas(1, 1).getContext("2d");
      copy.drawImage(canvas, 0, 0);
      return [...copy.getImageData(0, 0, 1, 1).data];
    };
    renderer.setPixelRatio(2);
    renderer.setSize(40, 30);
    const sizes = [canvas.width, canvas.height, canvas.style.width];

    // No call is awaited, and the image is read only after the last of them.
    const bitmap = await createImageBitmap(new ImageData(new Uint8ClampedArray(4).fill(255), 1));
    const card = kit.mesh(kit.square(9), "Basic", { map: new kit.THREE.CanvasTexture(bitmap) });
    const { scene, camera } = kit.unlit(card);
    const frames = [0xff0000, 0x0000ff, 0x00ff00].map((color) => {
      card.material.color.set(color);
      return renderer.render(scene, camera);
    });
    bitmap.close();
    await frames[0];
    const drawn = cornerOf();
    renderer.setSize(50, 20, false);
    await renderer.dispose();
    return { sizes, drawn, stretched: cornerOf(), style: canvas.style.width, isOwn: renderer.domElement === canvas };
  });
  const green = [0, 255, 0, 255];
  expect(found).toEqual({ sizes: [80, 60, "40px"], drawn: green, stretched: green, style: "40px", isOwn: true });
});

test.each([true, false])("the page shows each frame across the switch to WebGL, isolated: %s", async (isolated) => {
  const server = isolated ? undefined : await startServer({ isolated });
  onTestFinished(() => server?.close());
  page = await browser.newPage();
  if (server) await page.goto(new URL(new URL(page.url()).pathname, server.url).href);
  const seen = await page.evaluate(async () => {
    const { createThreeRenderer } = await load("rastile/three");
    const { kit } = await load("tests/three/scenes/kit.js");
    const renderer = await createThreeRenderer({ width: 8, height: 8, workers: crossOriginIsolated ? 1 : 0 });
    const context = document.body.appendChild(renderer.domElement).getContext("2d");
    const card = kit.mesh(kit.square(9), "Basic");
    const { scene, camera } = kit.unlit(card);
    const reds = [];
    await new Promise((resolve) =>
      renderer.setAnimationLoop(() => {
        // The 2D context tells what the page has shown, and finishes nothing.
        if (reds.push(context.getImageData(0, 0, 1, 1).data[0]) === 7) resolve(renderer.setAnimationLoop(null));
        if (reds.length === 3) card.onBeforeRender = () => card.rotateZ(1);
        card.material.color.set(reds.length << 16);
        renderer.render(scene, camera);
      }),
    );
    const isItsContext = renderer.domElement.getContext("webgl2") === renderer.getContext();
    await renderer.dispose();
    return { reds, path: renderer.info.path, isItsContext, isolated: crossOriginIsolated };
  });
  expect(seen).toEqual({ reds: [0, 1, 2, 3, 4, 5, 6], path: "webgl", isItsContext: true, isolated });
});

test("the gallery's app moves, points at an arm, orbits, and ends its workers", async () => {
  page = await browser.open("/#three", { viewport: { width: 400, height: 300 } });
  await waitForFrames(page);
  expect(await page.evaluate(() => document.createElement("canvas").getContext("webgl2"))).toBeNull();
  await eventually(() => readout(page, "Path")).toBe("engine");
  const first = await demoPicture(page);
  expect(countColors(first)).toBeGreaterThan(3000);
  await eventually(async () => difference(await demoPicture(page), first)).toBeGreaterThan(0.01);

  // The arms move, so the pointer sweeps across their roots.
  const { y: top, height } = await page.locator("canvas.picture").boundingBox();
  let step = 0;
  await eventually(async () => {
    await page.mouse.move(185 + ((7 * step++) % 30), top + 0.57 * height);
    return readout(page, "Pointing at");
  }).toMatch(/^arm \d$/);

  await page.mouse.move(60, 100);
  await page.mouse.down();
  await page.mouse.move(120, 160);
  await page.mouse.up();
  await eventually(async () => difference(await demoPicture(page), first)).toBeGreaterThan(0.7);
  await page.keyboard.press("Escape");
  await eventually(() => page.workers().length).toBe(0);
});
