// Making a renderer, its options, and its end.
import { availableParallelism } from "node:os";
import { createRenderer, Group, PerspectiveCamera, Scene } from "rastile";
import { describe, expect, test } from "vitest";
import { defaultWorkers } from "../../src/main/pool/settings.ts";
import { expectRefusal, expectRejection } from "../support/expectations.js";
import { expectSameBytes } from "../support/pictures.js";
import { Random, times } from "../support/random.js";
import { rendererForTest } from "../support/renderers.js";
import { configured } from "../support/scenes.js";
import { medley } from "../support/standard-scenes.js";

const { scene, camera } = medley(new Random(1));

describe("options", () => {
  test("by default every core is used, and the caller shares the tiles", async () => {
    const renderer = await rendererForTest({ workers: undefined, raster: undefined });
    expect(renderer).toMatchObject({
      workers: availableParallelism() - 1,
      raster: "shared",
      culling: true,
      debugView: "none",
      timeline: false,
      lodError: 1,
      resolutionScale: 1,
      stats: undefined,
    });
    expect((await rendererForTest({ workers: undefined, raster: "workers" })).workers).toBe(availableParallelism());
  });

  const BAD_SETTINGS = [
    [{ raster: "gpu" }, "invalid-argument", ["raster", '"gpu"', '"main", "shared", "workers"']],
    [{ culling: "no" }, "invalid-argument", ["culling", '"no"', "true or false"]],
    [{ debugView: "tiles" }, "invalid-argument", ["debugView", '"tiles"', '"threads"']],
    [{ timeline: 1 }, "invalid-argument", ["timeline", "true or false"]],
    [{ lodError: -1 }, "out-of-range", ["lodError", "-1"]],
    [{ targetFps: -30 }, "out-of-range", ["targetFps", "-30"]],
  ];

  test.each([
    ...BAD_SETTINGS,
    [{ width: 0 }, "out-of-range", ["width", "1 to 8192", "not 0"]],
    [{ height: 8193 }, "out-of-range", ["height", "1 to 8192", "8193"]],
    [{ width: 10.5 }, "invalid-argument", ["width", "integer", "10.5"]],
    [{ height: undefined }, "invalid-argument", ["height"]],
    [{ workers: -1 }, "out-of-range", ["workers", "-1"]],
    [{ workers: "4" }, "invalid-argument", ["workers", '"4"']],
    [{ pixelRatio: 0 }, "out-of-range", ["pixelRatio", "not 0"]],
    [{ memoryLimit: 100 }, "out-of-range", ["memoryLimit", "100"]],
    [{ antialias: true }, "invalid-argument", ["antialias", "true", '"none"']],
    [{ canvas: "#view" }, "invalid-argument", ["canvas", '"#view"']],
    [{ threads: 2 }, "unknown-option", ['"threads"', "workers"]],
  ])("createRenderer refuses %j", (options, code, words) =>
    expectRejection(() => createRenderer({ width: 8, height: 8, ...options }), code, ...words),
  );

  test.each(BAD_SETTINGS)(
    "a renderer refuses %j as a property, and keeps what it had",
    async (settings, code, words) => {
      const [renderer, [name]] = [await rendererForTest({ workers: 0 }), Object.keys(settings)];
      const before = renderer[name];
      expectRefusal(() => configured(renderer, settings), code, ...words);
      expect(renderer[name]).toBe(before);
    },
  );

  test("the default number of workers is valid on any machine, and leaves the memory room for frames", () => {
    expect([1, 8, 384].map((coreCount) => defaultWorkers({ coreCount }, 4095 * 2 ** 20))).toEqual([0, 7, 255]);
    expect([4, 48].map((mebibytes) => defaultWorkers({ coreCount: 64 }, mebibytes * 2 ** 20))).toEqual([0, 3]);
  });

  test("bad arguments are named, and the renderer goes on", async () => {
    const renderer = await rendererForTest();
    const before = await renderer.capture(scene, camera);
    await expectRejection(() => renderer.render(camera, scene), "invalid-argument", "Scene", "PerspectiveCamera");
    await expectRejection(() => renderer.render(new Group(), camera), "invalid-argument", "Scene", "Group");
    await expectRejection(() => renderer.render(scene), "invalid-argument", "camera", "undefined");
    await expectRejection(
      () => renderer.render(scene, configured(new PerspectiveCamera(), { far: 0.01 })),
      "out-of-range",
      "far",
    );
    await expectRejection(() => renderer.capture(scene, camera, { width: 9000 }), "out-of-range", "width", "9000");
    await expectRejection(() => renderer.capture(scene, camera, { size: 9 }), "unknown-option", '"size"', "width");
    await expectRejection(() => renderer.setWorkers(1.5), "invalid-argument", "workers", "1.5");
    expectRefusal(() => renderer.setSize(64, NaN), "invalid-argument", "height", "NaN");
    expectRefusal(() => renderer.loop(scene, camera, 60), "invalid-argument", "function", "60");
    expectSameBytes(await renderer.capture(scene, camera), before);
  });

  test("a fog that was edited into nonsense is refused at the next frame", async () => {
    const renderer = await rendererForTest();
    const foggy = configured(new Scene(), { fog: { color: "grey", near: 1, far: 9 } });
    foggy.fog.far = 0;
    await expectRejection(() => renderer.render(foggy, camera), "out-of-range", "fog.far");
  });
});

describe("dispose", () => {
  test("may be called twice, and every use after it is refused", async () => {
    const renderer = await rendererForTest();
    await renderer.render(scene, camera);
    await Promise.all([renderer.dispose(), renderer.dispose()]);
    await expectRejection(() => renderer.render(scene, camera), "disposed");
    await expectRejection(() => renderer.capture(scene, camera), "disposed");
    await expectRejection(() => renderer.setWorkers(1), "disposed");
    expectRefusal(() => renderer.readPixels(), "disposed");
    expectRefusal(() => renderer.setSize(8, 8), "disposed");
    expectRefusal(() => renderer.loop(scene, camera, () => {}), "disposed");
  });

  test.each([0, 2])("settles every frame that was asked for, with %i workers", async (workers) => {
    const renderer = await rendererForTest({ workers });
    const outcomes = Promise.allSettled(
      times(3, () => [renderer.render(scene, camera), renderer.capture(scene, camera)]).flat(),
    );
    await renderer.dispose();
    for (const { status, reason } of await outcomes)
      expect(status === "fulfilled" || reason.code).toBeOneOf([true, "disposed"]);
  });

  test("spares the other renderers of the pool, and their frames", async () => {
    const [leaving, staying] = [await rendererForTest(), await rendererForTest()];
    const expected = await leaving.capture(scene, camera);
    const during = staying.capture(scene, camera);
    await leaving.dispose();
    expectSameBytes(await during, expected);
    expectSameBytes(await staying.capture(scene, camera), expected);
  });

  test("of a pool's last renderer does not harm one that is made at the same moment", async () => {
    const leaving = await rendererForTest();
    const expected = await leaving.capture(scene, camera);
    const [, arriving] = await Promise.all([leaving.dispose(), rendererForTest()]);
    expectSameBytes(await arriving.capture(scene, camera), expected);
  });

  test("of a scene or a camera is noticed by the next frame", async () => {
    const [renderer, view] = [await rendererForTest(), medley(new Random(1))];
    view.scene.dispose();
    view.camera.dispose();
    await expectRejection(() => renderer.render(view.scene, camera), "disposed");
    await expectRejection(() => renderer.render(scene, view.camera), "disposed");
  });
});
