// What `render`, `capture`, `readPixels` and `loop` promise.
import { setTimeout as sleep } from "node:timers/promises";
import { Scene } from "rastile";
import { describe, expect, test, vi } from "vitest";
import { expectRejection } from "../support/expectations.js";
import { countColors, expectSameBytes, pixelAt } from "../support/pictures.js";
import { Random, times } from "../support/random.js";
import { rendererForTest } from "../support/renderers.js";
import { configured, pixelCamera, rectangle } from "../support/scenes.js";
import { medley } from "../support/standard-scenes.js";

const camera = pixelCamera({ width: 128, height: 128 });

/** A scene of one colour, in which blue tells one frame from another. */
const blank = (blue) => configured(new Scene(), { background: blue });
const blueOf = (picture) => picture.data[2];

describe.each([
  { workers: 0, raster: "shared" },
  { workers: 2, raster: "main" },
  { workers: 2, raster: "shared" },
  { workers: 2, raster: "workers" },
])("with $workers workers and raster $raster", (options) => {
  test("readPixels gives a copy of the last frame: RGBA, top row first", async () => {
    const renderer = await rendererForTest(options);
    const scene = configured(new Scene(), { background: null }).add(rectangle([0, 0, 10, 5], { color: 0x102030 }));
    expect(await renderer.render(scene, camera)).toBe(renderer.stats);
    const picture = renderer.readPixels();
    expect(picture.data).toBeInstanceOf(Uint8ClampedArray);
    expect(picture.data.buffer).toBeInstanceOf(ArrayBuffer);
    expect(pixelAt(picture, 9, 4)).toEqual([16, 32, 48, 255]);
    renderer.readPixels().data.fill(7);
    expectSameBytes(renderer.readPixels(), picture);
    await renderer.render(blank(1), camera);
    expect(countColors(picture)).toEqual({ "16,32,48,255": 50, "0,0,0,0": 128 * 128 - 50 });
  });

  test("readPixels never gives a frame that is still being drawn", async () => {
    const renderer = await rendererForTest({ ...options, width: 600, height: 400 });
    const views = [1, 2].map((seed) => medley(new Random(seed)));
    const next = await renderer.capture(views[1].scene, views[1].camera);
    await renderer.render(views[0].scene, views[0].camera);
    const [last, lastStats] = [renderer.readPixels(), renderer.stats];
    const frame = renderer.render(views[1].scene, views[1].camera);
    do {
      expectSameBytes(renderer.readPixels(), renderer.stats === lastStats ? last : next);
      await sleep(0);
    } while (renderer.stats === lastStats);
    await frame;
  });

  test("a newer render replaces the one that waits, and both resolve with it", async () => {
    const renderer = await rendererForTest(options);
    const stats = await Promise.all(times(5, (index) => renderer.render(blank(index), camera)));
    expect(stats.map((frame) => frame === stats[4])).toEqual([false, true, true, true, true]);
    expect(blueOf(renderer.readPixels())).toBe(4);
  });

  test("captures are never replaced, and leave the renderer's own frame alone", async () => {
    const renderer = await rendererForTest(options);
    const calls = times(6, (index) => [
      renderer.render(blank(100 + index), camera),
      renderer.capture(blank(index), camera, { width: 10 + index, height: 70 }),
    ]);
    const captures = await Promise.all(calls.map(async (pair) => (await Promise.all(pair))[1]));
    expect(captures.map(countColors)).toEqual(times(6, (index) => ({ [`0,0,${index},255`]: (10 + index) * 70 })));
    expect(countColors(renderer.readPixels())).toEqual({ "0,0,105,255": 128 * 128 });
  });

  test("setSize applies from the next frame on", async () => {
    const renderer = await rendererForTest(options);
    const earlier = renderer.render(blank(1), camera);
    renderer.setSize(200, 3);
    expect([renderer.width, renderer.height]).toEqual([200, 3]);
    expect(await earlier).toMatchObject({ width: 128, height: 128 });
    expect(countColors(renderer.readPixels())).toEqual({ "0,0,1,255": 128 * 128 });
    await renderer.render(blank(2), camera);
    expect(renderer.readPixels()).toMatchObject({ width: 200, height: 3 });
    expect(countColors(renderer.readPixels())).toEqual({ "0,0,2,255": 600 });
  });

  test("a capture can be aborted before it starts or while it waits, and harms no other", async () => {
    const renderer = await rendererForTest(options);
    await expectRejection(() => renderer.capture(blank(1), camera, { signal: AbortSignal.abort() }), "aborted");
    const controller = new AbortController();
    const [first, second, third] = [undefined, controller.signal, undefined].map((signal, index) =>
      renderer.capture(blank(index), camera, { signal }),
    );
    controller.abort();
    await expectRejection(() => second, "aborted");
    expect([blueOf(await first), blueOf(await third)]).toEqual([0, 2]);
  });

  test("loop calls back before each frame, until it is stopped", async () => {
    const renderer = await rendererForTest(options);
    const [scene, calls] = [blank(0), []];
    const stop = renderer.loop(scene, camera, (dt, stats) => {
      scene.background = Math.min(calls.push({ dt, stats }), 5);
    });
    await vi.waitUntil(() => calls.length > 8, { timeout: 20_000 });
    stop();
    const count = calls.length;
    await sleep(100);
    expect(calls).toHaveLength(count);
    expect(calls.filter(({ dt }) => !(dt >= 0 && dt <= 0.1))).toEqual([]);
    expect(calls[0].stats).toBeUndefined();
    expect(calls.at(-1).stats).toMatchObject({ width: 128, height: 128 });
    expect(blueOf(renderer.readPixels())).toBe(5);
  });
});

test("a renderer never replaces the waiting frame of another in its pool", async () => {
  const renderers = [await rendererForTest(), await rendererForTest(), await rendererForTest()];
  await Promise.all(times(9, (call) => renderers[call % 3].render(blank(call), camera)));
  expect(renderers.map((renderer) => blueOf(renderer.readPixels()))).toEqual([6, 7, 8]);
});

test("setWorkers changes the threads and not the picture, even in the middle of a frame", async () => {
  const renderer = await rendererForTest({ workers: 1 });
  const view = medley(new Random(1));
  const expected = await renderer.capture(view.scene, view.camera);
  for (const workers of [3, 0, 2]) {
    const [during] = await Promise.all([renderer.capture(view.scene, view.camera), renderer.setWorkers(workers)]);
    expectSameBytes(during, expected);
    expect(renderer.workers).toBe(workers);
    expect((await renderer.render(view.scene, view.camera)).threads).toHaveLength(workers + 1);
    expectSameBytes(renderer.readPixels(), expected);
  }
});

test("a slow frame in the former pool does not replace a newer one after setWorkers", async () => {
  const [renderer, view] = [await rendererForTest({ workers: 1, raster: "workers" }), medley(new Random(1))];
  renderer.setSize(3000, 3000);
  const [slow, change] = [renderer.render(view.scene, view.camera), renderer.setWorkers(0)];
  await vi.waitUntil(() => renderer.workers === 0, { interval: 1, timeout: 20_000 });
  renderer.setSize(8, 8);
  await Promise.all([slow, change, renderer.render(blank(7), camera)]);
  expect([renderer.readPixels().width, renderer.stats.width]).toEqual([8, 8]);
});
