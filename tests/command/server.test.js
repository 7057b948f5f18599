// Many calls of `renderFile` at once, and large ones.
import { execFile } from "node:child_process";
import { setImmediate as nextTask } from "node:timers/promises";
import { promisify } from "node:util";
import { Geometry, Group, Mesh, Points, sphereGeometry } from "rastile";
import { encodePNG, renderFile } from "rastile/node";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Model } from "../../src/core/formats/model.ts";
import { MemoryGate } from "../../src/main/node/memory-gate.ts";
import { planRender } from "../../src/main/node/render-options.ts";
import { renderPictures } from "../../src/main/node/render-pictures.ts";
import { Scheduler } from "../../src/main/node/scheduler.ts";
import { Renderer } from "../../src/main/renderer/renderer.ts";
import { runInSlices } from "../../src/main/slices.ts";
import { Studio } from "../../src/main/studio/studio.ts";
import { serve } from "../loaders/helpers.js";
import { expectSameBytes } from "../support/pictures.js";
import { animatedGlb, BALL, BOX, fibonacciSphere, glbOf, objOf, stlOf } from "./models.js";
import { decode } from "./pictures.js";

const MEBIBYTE = 2 ** 20;
const [box, animated] = [objOf(BOX), await animatedGlb()];
const grey = await encodePNG({ width: 1024, height: 1024, data: new Uint8ClampedArray(4 * MEBIBYTE).fill(200) });
const textured = await glbOf(BOX, { image: { bytes: grey, type: "image/png" } });

describe("many calls", () => {
  test("at once, some corrupt and some aborted, give what they give one by one", async () => {
    const sources = [box, animated, stlOf(BALL), animated.subarray(0, 900), Buffer.from("v 0 0 0\nf 1 2 9\n")];
    function call(index) {
      const stopping = new AbortController();
      const options = { size: 32 + index, azimuth: 7 * index, signal: stopping.signal };
      if (index % 7 === 3) queueMicrotask(() => stopping.abort());
      if (index % 7 === 5) options.onProgress = () => stopping.abort();
      return renderFile(sources[index % sources.length], options).then(
        (png) => Buffer.from(png).toString("base64"),
        ({ code }) => code,
      );
    }
    const together = await Promise.all(Array.from({ length: 35 }, (_, index) => call(index)));
    for (const [index, result] of together.entries()) expect(result).toBe(await call(index));
    expect(together.filter((result) => result === "aborted")).toHaveLength(10);
    expect(together.filter((result) => result === "invalid-file")).toHaveLength(10);
  });

  test("round after round leaves memory flat, and Node exits by itself", async () => {
    const script = new URL("memory-rounds.js", import.meta.url).pathname;
    const { stdout } = await promisify(execFile)(process.execPath, ["--expose-gc", script]);
    const [first, last] = JSON.parse(stdout);
    // Each round loads over 8 MB of texels.
    expect(last - first).toBeLessThan(2e6);
  }, 180_000);

  test("downloads that stall, before or within their bodies, hold up no other call", async () => {
    const { url, requests } = await serve({
      "silent.obj": () => {},
      "slow.obj": (response) => response.writeHead(200, { "Content-Length": 1e9 }).write("v 0 0 0\n"),
    });
    const stopping = new AbortController();
    const stalled = ["silent", "slow", "silent", "slow", "silent", "slow"].map((name) =>
      renderFile(`${url}${name}.obj`, { signal: stopping.signal }).catch(({ code }) => code),
    );
    await expect.poll(() => requests.length, { timeout: 30_000 }).toBe(stalled.length);
    expect(decode(await renderFile(box, { size: 8 })).width).toBe(8);
    stopping.abort();
    expect(new Set(await Promise.all(stalled))).toEqual(new Set(["aborted"]));
  });

  test("small calls go past long frames, and an abort ends those", async () => {
    // Thousands of blended sheets that each cover the picture.
    function extend({ document, scene, node }) {
      document.getRoot().listMaterials()[0].setAlphaMode("BLEND").setAlpha(0.1);
      for (let sheet = 0; sheet < 2000; sheet++) scene.addChild(document.createNode().setMesh(node.getMesh()));
    }
    const sheets = await glbOf(BOX, { extend });
    const captures = vi.spyOn(Renderer.prototype, "capture");
    onTestFinished(() => captures.mockRestore());
    const stopping = new AbortController();
    const options = { size: 400, shadow: false, signal: stopping.signal };
    const long = [1, 2, 3].map(() => renderFile(sheets, options).catch(({ code }) => code));
    await expect.poll(() => captures.mock.calls.length, { timeout: 50_000 }).toBe(3);
    expect(decode(await renderFile(box, { size: 8, shadow: false })).width).toBe(8);
    stopping.abort();
    expect(await Promise.all(long)).toEqual(["aborted", "aborted", "aborted"]);
  });

  test("the bytes do not depend on the number of workers", async () => {
    const [one, other] = await Promise.all([3, 0].map((workers) => renderFile(animated, { size: 96, workers })));
    expectSameBytes(decode(one), decode(other));
  });
});

describe("memory", () => {
  const framesOf = (source, options) =>
    renderPictures(source, planRender({ size: 16, workers: 0, shadow: false }), options);
  async function draw(source, options) {
    for await (const png of framesOf(source, options)) return decode(png);
  }

  test.each([
    ["the shared pool", { capacity: 1024 * MEBIBYTE, sharedPool: 32 * MEBIBYTE, exclusivePool: 4 * MEBIBYTE }],
    ["the exclusive pool", { capacity: 40 * MEBIBYTE, sharedPool: 4 * MEBIBYTE, exclusivePool: 32 * MEBIBYTE }],
  ])("calls that fit in %s one by one, but not together, all succeed", async (_, limits) => {
    const scheduler = new Scheduler(limits);
    const together = await Promise.all(Array.from({ length: 7 }, () => draw(textured, { scheduler })));
    const alone = await draw(textured);
    for (const frame of together) expectSameBytes(frame, alone);
  });

  test("a large model waits before its textures are decoded, from a URL too, and a small one goes past it", async () => {
    const { url } = await serve({ "large.glb": textured });
    const scheduler = new Scheduler({
      capacity: 6 * MEBIBYTE,
      sharedPool: 32 * MEBIBYTE,
      exclusivePool: 64 * MEBIBYTE,
    });
    const first = scheduler.models.reserve();
    await first.growTo(100 * MEBIBYTE);
    const onLoad = vi.fn();
    const waiting = [textured, `${url}large.glb`].map((source) => draw(source, { scheduler, onLoad }));
    // The same work on another scheduler takes as long as they would have.
    await draw(`${url}large.glb`);
    expect((await draw(box, { scheduler })).width).toBe(16);
    expect(onLoad).not.toHaveBeenCalled();
    first.release();
    expectSameBytes(...(await Promise.all(waiting)));
  });

  test("the gate admits the oldest first, lets one overdraw, and forgets a call that is aborted", async () => {
    const gate = new MemoryGate(100);
    const stopping = new AbortController();
    const admitted = [];
    const [first, huge, aborted, older, newer, small] = [80, 500, 90, 70, 70, 20].map((bytes, index) => {
      const reservation = gate.reserve(index === 2 ? stopping.signal : undefined);
      const outcome = reservation.growTo(bytes).then(
        () => admitted.push(index),
        (reason) => reason,
      );
      return { ...reservation, outcome };
    });
    stopping.abort("late");
    expect(await aborted.outcome).toBe("late");
    for (const [leaving, expected] of [
      [aborted, [0, 1, 5]],
      [first, [0, 1, 5, 3]],
      [small, [0, 1, 5, 3]],
      [huge, [0, 1, 5, 3, 4]],
    ]) {
      leaving.release();
      await nextTask();
      expect(admitted).toEqual(expected);
    }
    await newer.growTo(1000);
    await older.growTo(100);
  });
});

describe("set-up", () => {
  function modelOf(format, count, make) {
    const model = Object.assign(new Model(), { format });
    for (let index = 0; index < count; index++) model.add(Object.assign(make(), { position: [index, 0, 0] }));
    return model;
  }

  /** How often the set-up could have been paused. Each step is a bounded piece of work. */
  function setUp(model, options = {}) {
    const work = Studio.setUp(model, options, {});
    let [steps, step] = [0, work.next()];
    for (; !step.done; step = work.next()) steps++;
    onTestFinished(() => step.value.dispose());
    return { steps, studio: step.value };
  }

  const dense = sphereGeometry({ widthSegments: 200, heightSegments: 100 });
  const distinct = (model, key) => new Set(model.children.map((node) => node[key])).size;

  test.each([
    ["mesh", "obj", Mesh, () => new Geometry({ positions: dense.positions, indices: dense.indices })],
    ["cloud", "gltf", Points, () => new Geometry({ positions: fibonacciSphere(80_000) })],
  ])("nodes that share one %s cost a few steps each, and go on sharing it", (_, format, Kind, makeGeometry) => {
    const [few, many] = [100, 1100].map((count) => {
      const geometry = makeGeometry();
      const { material } = new Kind(BOX);
      const model = modelOf(format, count, () => new Kind(geometry, material));
      const { steps, studio } = setUp(model);
      expect(distinct(model, "geometry")).toBe(1);
      expect(model.children[0].geometry.normals).toBeDefined();
      expect(studio.bounds.size.length()).toBeCloseTo(2, 2);
      return steps;
    });
    expect((many - few) / 1000).toBeLessThan(9);
  });

  test.each([Mesh, Points])("parts that share a material go on sharing one (%#)", (Kind) => {
    const { material } = new Kind(BOX);
    const model = modelOf(
      "obj",
      500,
      () => new Kind(new Geometry({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] }), material),
    );
    setUp(model);
    expect(distinct(model, "material")).toBe(1);
  });

  test("no node of a deep chain walks up to the root for its matrix", () => {
    const cloud = new Geometry({ positions: fibonacciSphere(300) });
    let top = new Group();
    for (let depth = 0; depth < 500; depth++) top = new Points(cloud).add(top);
    const walks = vi.spyOn(Object.getPrototypeOf(Group.prototype), "worldMatrix", "get");
    onTestFinished(() => walks.mockRestore());
    setUp(new Model().add(top));
    expect(walks.mock.calls.length).toBeLessThan(10);
  });

  test("an abort ends it at the next pause, and frees the model", async () => {
    const model = modelOf(
      "obj",
      1,
      () => new Mesh(new Geometry({ positions: dense.positions, indices: dense.indices })),
    );
    const stopping = new AbortController();
    const pause = vi.fn(async () => stopping.abort("enough"));
    let now = 0;
    const clock = vi.spyOn(performance, "now").mockImplementation(() => now++);
    onTestFinished(() => clock.mockRestore());
    await expect(runInSlices(Studio.setUp(model, {}, {}), pause, stopping.signal)).rejects.toBe("enough");
    expect(pause).toHaveBeenCalledOnce();
    expect(() => model.add(new Group())).toThrow("disposed");
  });
});
