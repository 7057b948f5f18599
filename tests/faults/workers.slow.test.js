// Workers that fail: in mid-frame, at rest, and at their start.
import { createRenderer, Mesh, sphereGeometry, threadSupport } from "rastile";
import { Bloom, CustomEffect } from "rastile/effects";
import { ShaderMaterial } from "rastile/shaders";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { Stage } from "../../src/core/kernels/scene/constants.ts";
import { expectRejection } from "../support/expectations.js";
import { expectSameBytes } from "../support/pictures.js";
import { Random, times } from "../support/random.js";
import { rendererForFile, rendererForTest } from "../support/renderers.js";
import { medley } from "../support/standard-scenes.js";
import { PASSES, sabotage } from "./sabotage.js";
import { watchWorkers } from "./watch-workers.js";

const alone = await rendererForFile({ workers: 0 });
const { scene, camera } = medley(new Random(1));
const expected = await alone.capture(scene, camera);

let warnings;
beforeEach(() => {
  warnings = [];
  vi.spyOn(console, "warn").mockImplementation((text) => warnings.push(text));
});
afterEach(() => vi.restoreAllMocks());

describe("in mid-frame", () => {
  test.each([
    ["throws", "unreachable"],
    ["exits", "code 9"],
    ["spins", "no life"],
    ["sleeps", "no life"],
  ])("a worker %s: the frame is redone, and the pool has its threads again", async (fault, word) => {
    const living = watchWorkers();
    const renderer = await rendererForTest({ raster: "workers", stallTimeout: word === "no life" ? 1000 : Infinity });
    const hasHappened = sabotage(fault, { stage: Stage.Raster });
    await renderer.render(scene, camera);
    expect(hasHappened()).toBe(true);
    expectSameBytes(renderer.readPixels(), expected);
    expect(warnings[0]).toContain(word);
    expect((await renderer.render(scene, camera)).threads).toHaveLength(3);
    await vi.waitUntil(() => living.size === 2, { timeout: 30_000 });
  });

  test("in whichever stage, each queued frame still shows the scene as it was at its call", async () => {
    const options = { antialias: "ssaa", effects: [new Bloom()], width: 64, height: 64 };
    const renderer = await rendererForTest({ workers: 1, raster: "workers" });
    for (const stage of [Stage.Mipmap, Stage.JoinMipmaps, Stage.Unpack, Stage.Place, Stage.Cull, Stage.Bin, PASSES]) {
      const view = medley(new Random(4));
      const hasHappened = sabotage("throws", { stage });
      const pairs = times(2, (turn) => {
        view.scene.children[1].position.x = turn;
        view.scene.children[1].material.map.update([255, 0, 0, 255], { x: turn, y: 30, width: 1, height: 1 });
        return Promise.all([renderer, alone].map((one) => one.capture(view.scene, view.camera, options)));
      });
      view.scene.dispose();
      for (const [redone, sound] of await Promise.all(pairs)) expectSameBytes(redone, sound, `Stage ${stage}`);
      expect(hasHappened()).toBe(true);
    }
  });

  test("with a ShaderMaterial, the frame is redone and its vertices are moved once", async () => {
    const renderer = await rendererForTest({ workers: 1, raster: "workers" });
    const view = medley(new Random(4));
    const material = new ShaderMaterial({
      vertex: "uniform float time; void vertex(inout Vertex v) { v.position *= 1.0 + time; }",
      surface: "void surface(inout Surface s) { s.color = fract(s.localPosition); }",
    });
    view.scene.add(new Mesh(sphereGeometry(), material));
    for (const stage of [Stage.Deform, Stage.Raster]) {
      renderer.time = ++alone.time;
      const hasHappened = sabotage("throws", { stage });
      const redone = await renderer.capture(view.scene, view.camera);
      expect(hasHappened()).toBe(true);
      expectSameBytes(redone, await alone.capture(view.scene, view.camera));
    }
  });

  test.each(["shared", "main"])("with raster %j, every renderer of the pool keeps its frames", async (raster) => {
    const [drawing, resting] = [await rendererForTest({ raster }), await rendererForTest()];
    await resting.render(scene, camera);
    const picked = resting.pick(64, 64);
    const hasHappened = sabotage("exits");
    while (!hasHappened()) {
      for (const picture of await Promise.all(times(3, () => drawing.capture(scene, camera))))
        expectSameBytes(picture, expected);
    }
    expectSameBytes(resting.readPixels(), expected);
    expect(resting.pick(64, 64).object).toBe(picked.object);
  });

  test("a frame that fails three times is given up, and those behind it are drawn", async () => {
    const renderer = await rendererForTest({ workers: 1, raster: "workers" });
    sabotage("throws", { count: 3 });
    const [doomed, behind] = times(2, () => renderer.capture(scene, camera));
    await expectRejection(() => doomed, "worker-failed", "unreachable");
    expectSameBytes(await behind, expected);
  });

  test("an effect that never returns fails its frame, and not the renderer", async () => {
    const renderer = await rendererForTest({ workers: 1, raster: "workers", stallTimeout: 100 });
    const effects = [new CustomEffect({ url: "data:text/javascript,export default () => { for (;;); }" })];
    await expectRejection(() => renderer.capture(scene, camera, { effects }), "worker-failed", "no life");
    renderer.stallTimeout = Infinity;
    expectSameBytes(await renderer.capture(scene, camera), expected);
  });

  test("dispose waits for a frame that is being redone, and leaves no thread", async () => {
    const living = watchWorkers();
    const renderer = await rendererForTest({ raster: "workers" });
    sabotage("exits");
    const [picture] = await Promise.all([renderer.capture(scene, camera), renderer.dispose()]);
    expectSameBytes(picture, expected);
    await vi.waitUntil(() => living.size === 0, { timeout: 30_000 });
  });
});

test("a worker that is killed at rest is replaced when a frame needs it", async () => {
  const living = watchWorkers();
  const renderer = await rendererForTest({ raster: "workers", antialias: "fxaa" });
  const before = await renderer.capture(scene, camera);
  await [...living][0].terminate();
  await vi.waitUntil(() => living.size === 0, { timeout: 30_000 });
  expectSameBytes(await renderer.capture(scene, camera), before);
  expect(living.size).toBe(2);
});

describe("workers that cannot start", () => {
  test("lead to one thread, and one warning that says why", async () => {
    const living = watchWorkers();
    expect(await threadSupport()).toEqual({ available: true });
    sabotage("cannot start", { count: 99 });
    expect(await threadSupport()).toMatchObject({
      available: false,
      code: "workers-refused",
      reason: expect.stringContaining("No threads today"),
    });
    for (const workers of [2, 1]) {
      const renderer = await rendererForTest({ workers, raster: "workers", antialias: "fxaa" });
      expect(renderer.workers).toBe(0);
      expectSameBytes(await renderer.capture(scene, camera, { antialias: "none" }), expected);
      expect((await renderer.render(scene, camera)).threads).toHaveLength(1);
    }
    expect(warnings).toEqual([expect.stringMatching(/one thread.*No threads today/)]);
    await vi.waitUntil(() => living.size === 0, { timeout: 30_000 });
  });

  test("because their script is another release's say so", async () => {
    sabotage("is stale", { count: 99 });
    const refusal = { code: "workers-refused", reason: expect.stringContaining("copy rastile/worker.js again") };
    expect(await threadSupport()).toMatchObject(refusal);
    const renderer = await rendererForTest({ raster: "workers" });
    expectSameBytes(await renderer.capture(scene, camera), expected);
    expect([renderer.workers, warnings]).toEqual([0, [refusal.reason]]);
  });

  test("after a fault leave the frame to the caller", async () => {
    const living = watchWorkers();
    const renderer = await rendererForTest({ workers: 1, raster: "main" });
    sabotage("cannot start");
    const frames = times(2, () => renderer.capture(scene, camera));
    await [...living][0].terminate();
    frames.push(renderer.capture(scene, camera));
    for (const picture of await Promise.all(frames)) expectSameBytes(picture, expected);
    expect(renderer.workers).toBe(0);
  });

  test("are not waited for for ever", async () => {
    const hasHappened = sabotage("never answers");
    const timers = vi.spyOn(globalThis, "setTimeout");
    const creation = createRenderer({ width: 128, height: 128, workers: 1 });
    await vi.waitUntil(hasHappened, { timeout: 20_000 });
    const [giveUp] = timers.mock.calls.find(([, milliseconds]) => milliseconds === 30_000);
    giveUp();
    const renderer = await creation;
    expectSameBytes(await renderer.capture(scene, camera), expected);
    expect(warnings).toEqual([expect.stringContaining("did not answer")]);
    await renderer.dispose();
  });
});
