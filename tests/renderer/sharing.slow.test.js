// Frames that are stopped, and frames that share a pool's threads and memory.
import { Geometry, Mesh, Points, Scene, Texture } from "rastile";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { JobRecorder } from "../../src/core/jobs/log.ts";
import { Stage } from "../../src/core/kernels/scene/constants.ts";
import { churningScene } from "../faults/churn.js";
import { expectRejection } from "../support/expectations.js";
import { expectDetail, expectSameBytes, pixelAt } from "../support/pictures.js";
import { Random, times } from "../support/random.js";
import { rendererForFile, rendererForTest } from "../support/renderers.js";
import { configured, inPixels, pixelCamera, rectangle, rectangleCorners, unlit } from "../support/scenes.js";
import { finery, medley, RASTER_MODES } from "../support/standard-scenes.js";

const MEBIBYTE = 2 ** 20;
const camera = pixelCamera({ width: 128, height: 128 });
const alone = await rendererForFile({ workers: 0, memoryLimit: 512 * MEBIBYTE });

const blank = (blue) => configured(new Scene(), { background: blue });
const sheets = new Scene().add(...times(600, () => rectangle([0, 0, 128, 128], { opacity: 0.1 })));
/** Too much to finish during a test. */
const ENDLESS = { width: 4000, height: 4000 };
const turn = () => new Promise(setImmediate);

/** Counts the jobs that the calling thread runs. */
function watchJobs() {
  const { mock, mockRestore } = vi.spyOn(JobRecorder.prototype, "record");
  onTestFinished(mockRestore);
  return mock.calls;
}

describe("a signal", () => {
  test.each(["render", "capture"])("stops %s in mid-frame: no further job starts", async (call) => {
    const [renderer, jobs] = [await rendererForTest({ workers: 0, ...ENDLESS }), watchJobs()];
    const controller = new AbortController();
    const frame = renderer[call](sheets, camera, { signal: controller.signal });
    while (jobs.length < 40) await turn();
    controller.abort("enough");
    const jobsAtAbort = jobs.length;
    await expect(frame).rejects.toMatchObject({ code: "aborted", cause: "enough" });
    await renderer.dispose();
    expect(jobs).toHaveLength(jobsAtAbort);
  });

  test("is heard soon, because a tile of 600 blended sheets is cut into several jobs", async () => {
    const renderer = await rendererForTest({ workers: 0 });
    expect((await renderer.render(sheets, camera)).threads[0].jobs.raster).toBeGreaterThanOrEqual(4 * 4);
  });

  test("is heard soon with a dense cloud too, whose points are thinned out as they are binned", async () => {
    const random = new Random(1);
    const cloudOf = (points) => {
      const geometry = new Geometry({
        positions: inPixels(points),
        colors: points.flatMap(([x, y, depth]) => [x / 20, y / 20, depth / 50]),
      });
      return new Scene().add(new Points(geometry, unlit({ pointSize: 1 })));
    };
    const points = times(150_000, () => [
      random.integer(0, 19) + 0.5,
      random.integer(0, 19) + 0.5,
      random.integer(1, 50),
    ]);
    const nearest = new Map(points.toSorted((a, b) => b[2] - a[2]).map((point) => [`${point.slice(0, 2)}`, point]));
    const renderer = await rendererForTest({ workers: 0 });
    const { threads } = await renderer.render(cloudOf([...points, ...points, ...points]), camera);
    expectSameBytes(renderer.readPixels(), await alone.capture(cloudOf([...nearest.values()]), camera));
    // All 450,000 points in one bin would have their tile cut into bands.
    expect(threads[0].jobs.raster).toBeLessThanOrEqual(2);
  });

  test.each([
    ["opaque", {}],
    ["cut out", { alphaTest: 0.5 }],
    ["blended", { opacity: 0.02 }],
  ])(
    "is heard soon with a pile of %s triangles in one row of stamps, which is drawn in several goes",
    async (_, options) => {
      const random = new Random(1);
      const corners = times(1000, (index) =>
        rectangleCorners(random.integer(0, 20), 0.2, 40, 3.6, 1 + (index % 7)),
      ).flat();
      const colors = corners.flatMap(() => random.vector().map(Math.abs));
      const geometry = new Geometry({ positions: inPixels(corners), colors });
      /** The two stripes behind the pile are drawn first, and run on into a tile that has no pile. */
      const pileOf = (copies) =>
        new Scene().add(
          rectangle([50, 0, 14, 128, 9], { color: "navy" }),
          rectangle([62, 0, 2, 128, 8], { color: "red", opacity: 0.5 }),
          ...times(copies, () => new Mesh(geometry, unlit(options))),
        );
      // Without culling, hi-Z hides none of them.
      const renderer = await rendererForTest({ workers: 0, culling: false, timeline: true });
      const countResumed = async (scene) =>
        (await renderer.render(scene, camera)).timeline.filter(({ step }) => step === Stage.Resume + 1).length;
      expect(await countResumed(pileOf(1))).toBe(0);
      const single = renderer.readPixels();
      const scene = pileOf(30);
      expect(await countResumed(scene)).toBeGreaterThan(1);
      const piled = renderer.readPixels();
      expectDetail(piled);
      for (const x of [61, 62]) expect(pixelAt(piled, x, 1)).toEqual(pixelAt(piled, x, 100));
      if (!options.opacity) expectSameBytes(piled, single);
      for (const raster of RASTER_MODES) {
        expectSameBytes(await (await rendererForTest({ raster })).capture(scene, camera), piled, raster);
      }
    },
  );

  test("leaves the last picture, and a frame that another call waits for", async () => {
    const renderer = await rendererForTest();
    await renderer.render(blank(1), camera);
    await expectRejection(() => renderer.render(blank(2), camera, { signal: AbortSignal.abort() }), "aborted");
    await expectRejection(() => renderer.render(blank(2), camera, { signal: true }), "invalid-argument", "AbortSignal");
    const controller = new AbortController();
    const { signal } = controller;
    const calls = [{ signal }, {}, { signal }].map((options, index) =>
      renderer.render(blank(3 + index), camera, options),
    );
    controller.abort();
    expect(renderer.readPixels().data[2]).toBe(1);
    const outcomes = await Promise.allSettled(calls);
    expect(outcomes.map(({ reason }) => reason?.code)).toEqual(["aborted", undefined, "aborted"]);
    expect(renderer.readPixels().data[2]).toBe(5);
  });

  test("in whichever job leaves nothing half made, and no memory taken", async () => {
    const renderer = await rendererForTest({ workers: 0 });
    const record = vi.spyOn(JobRecorder.prototype, "record");
    onTestFinished(() => record.mockRestore());
    const sizes = new Set();
    for (let lastJob = 1; lastJob < 60; lastJob += 3) {
      const view = finery(new Random(2));
      const controller = new AbortController();
      const frame = renderer.capture(view.scene, view.camera, { signal: controller.signal, antialias: "fxaa" });
      let jobs = 0;
      record.mockImplementation(() => ++jobs === lastJob && controller.abort());
      await frame.catch(({ code }) => expect(code).toBe("aborted"));
      const { memoryBytes } = await renderer.render(view.scene, view.camera);
      expectSameBytes(renderer.readPixels(), await alone.capture(view.scene, view.camera), `After job ${lastJob}`);
      if (lastJob > 10) sizes.add(memoryBytes);
      view.scene.dispose();
    }
    expect(sizes.size).toBe(1);
  });
});

test.each([{ workers: 0 }, ...RASTER_MODES.map((raster) => ({ raster }))])(
  "with %j, a heavy frame holds up no other renderer, even one of the same scene",
  async (options) => {
    const [heavy, light] = [await rendererForTest(options), await rendererForTest(options)];
    const view = medley(new Random(1));
    const expected = await alone.capture(view.scene, view.camera);
    const controller = new AbortController();
    const endless = heavy.capture(sheets, camera, { width: 2000, height: 2000, signal: controller.signal });
    expectSameBytes(await light.capture(view.scene, view.camera), expected);
    expect((await light.capture(sheets, camera, { width: 4, height: 4 })).data[0]).toBeGreaterThan(250);
    controller.abort();
    await expectRejection(() => endless, "aborted");
  },
);

test("frames that run side by side, of scenes that share and edit their contents, are each right", async () => {
  const random = new Random(5);
  const { scene, camera, change } = churningScene(random);
  const twin = new Scene().add(...scene.children.filter(({ geometry }) => geometry).map((node) => node.clone()));
  const renderers = await Promise.all(times(4, (index) => rendererForTest({ raster: RASTER_MODES[index % 3] })));
  const checks = [];
  for (let step = 0; step < 80; step++) {
    if (random.chance(0.5)) change();
    const [shown, controller] = [random.pick([scene, twin]), new AbortController()];
    const drawn = random.pick(renderers).capture(shown, camera, { signal: controller.signal });
    const pair = Promise.all([drawn, alone.capture(shown, camera)]);
    checks.push(
      pair.then(
        ([picture, expected]) => expectSameBytes(picture, expected),
        ({ code }) => expect(code).toBe("aborted"),
      ),
    );
    if (random.chance(0.5)) await turn();
    if (random.chance(0.2)) controller.abort();
  }
  await Promise.all(checks);
});

describe("frames that fit the memory alone, and not together", () => {
  const options = { workers: 1, memoryLimit: 48 * MEBIBYTE };
  const poster = (byte) => {
    const map = new Texture({
      width: 1792,
      height: 1792,
      data: new Uint8Array(1792 * 1792 * 4).map((_, at) => (at % 4 < 3 ? byte : 255)),
    });
    return new Scene().add(rectangle([0, 0, 128, 128], { map }));
  };
  const posters = times(4, (index) => poster(100 + index));

  test.each([
    ["pictures", (index) => [blank(100 + index), camera, { width: 2600, height: 2600 }]],
    ["textures", (index) => [posters[index], camera]],
    [
      "pictures and textures",
      (index) => (index % 2 ? [posters[index], camera] : [blank(100 + index), camera, { width: 2600, height: 2600 }]),
    ],
  ])("for their %s take turns", async (_, callOf) => {
    for (const rendererCount of [1, 4]) {
      const renderers = await Promise.all(times(rendererCount, () => rendererForTest(options)));
      const pictures = await Promise.all(
        times(4, (index) => renderers[index % rendererCount].capture(...callOf(index))),
      );
      expect(pictures.map(({ data }) => data[2])).toEqual([100, 101, 102, 103]);
    }
  });

  test("show their nodes as at the call, and never a texture that was edited while they waited", async () => {
    const [renderer, moved, edited] = [await rendererForTest(options), poster(7), poster(8)];
    const frames = [posters[0], moved, edited].map((scene) => renderer.capture(scene, camera));
    moved.children[0].position.x = 1000;
    edited.children[0].material.map.update([9, 9, 9, 255], { x: 0, y: 0, width: 1, height: 1 });
    await expectRejection(() => frames[2], "memory-limit", "edited");
    expect((await frames[1]).data[2]).toBe(7);
  });
});
