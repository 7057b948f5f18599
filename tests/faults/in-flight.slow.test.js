// What a program may do while frames are being drawn.
import { createRenderer } from "rastile";
import { Bloom } from "rastile/effects";
import { describe, expect, test } from "vitest";
import { expectDetail, expectSameBytes } from "../support/pictures.js";
import { forAll } from "../support/property.js";
import { Random, times } from "../support/random.js";
import { rendererForFile, rendererForTest } from "../support/renderers.js";
import { configured } from "../support/scenes.js";
import { crowdBehindWalls, finery, medley, RASTER_MODES, tiedVeils } from "../support/standard-scenes.js";
import { churningScene } from "./churn.js";

const alone = await rendererForFile({ workers: 0 });
const ANTIALIAS_MODES = ["none", "fxaa", "msaa", "ssaa"];

describe.each(RASTER_MODES)("with raster %j", (raster) => {
  test("a size of 0 gives empty frames, and the next size a whole picture", async () => {
    const renderer = await rendererForTest({ raster, antialias: "ssaa", effects: [new Bloom()] });
    const { scene, camera } = medley(new Random(1));
    const expected = await renderer.capture(scene, camera);
    for (const [width, height] of [
      [0, 0],
      [0, 50],
      [50, 0],
    ]) {
      const earlier = renderer.render(scene, camera);
      renderer.setSize(width, height);
      expect(await earlier).toMatchObject({ width: 128, height: 128 });
      expect(await renderer.render(scene, camera)).toMatchObject({ width, height });
      expect(renderer.readPixels()).toEqual({ width, height, data: new Uint8ClampedArray(0) });
      expect(renderer.pick(0, 0)).toBeNull();
      renderer.setSize(128, 128);
    }
    await renderer.render(scene, camera);
    expectSameBytes(renderer.readPixels(), expected);
  });
});

test("through any run of calls on two renderers of one scene, every promise settles and every picture is right", async () => {
  // These keep their pools alive, so that a change of workers does not wait for threads to start.
  for (const workers of [1, 2]) await rendererForTest({ workers });
  await forAll(
    {},
    async (_, random) => {
      const { scene, camera, change } = churningScene(random);
      const make = () => createRenderer({ width: 150, height: 100, workers: 2 });
      const renderers = [await make(), await make()];
      const pending = [];
      const lastShown = new Map();
      const reference = ({ width, height, antialias }) => alone.capture(scene, camera, { width, height, antialias });
      const isEmpty = ({ width, height }) => width * height === 0;
      const calls = [
        change,
        (renderer) => renderer.setSize(...times(2, () => (random.chance(0.1) ? 0 : random.integer(1, 300)))),
        (renderer) => configured(renderer, { raster: random.pick(RASTER_MODES) }),
        (renderer) => configured(renderer, { antialias: random.pick(ANTIALIAS_MODES) }),
        (renderer) => pending.push(renderer.setWorkers(random.integer(0, 2))),
        (renderer) => {
          pending.push(renderer.render(scene, camera));
          lastShown.set(renderer, isEmpty(renderer) ? undefined : reference(renderer));
        },
        (renderer) => {
          if (isEmpty(renderer)) return;
          const pair = Promise.all([renderer.capture(scene, camera), reference(renderer)]);
          pending.push(pair.then((pictures) => expectSameBytes(...pictures)));
        },
        async (renderer) => {
          if (random.chance(0.8)) return new Promise(setImmediate);
          pending.push(renderer.dispose());
          renderers[renderers.indexOf(renderer)] = await make();
        },
      ];
      for (let step = 0; step < 120; step++) await random.pick(calls)(random.pick(renderers));
      await Promise.all(pending);
      for (const renderer of renderers) {
        const expected = await lastShown.get(renderer);
        if (expected) expectSameBytes(renderer.readPixels(), expected, "The last frame");
        await renderer.dispose();
      }
      scene.dispose();
    },
    12,
  );
});

test("random scenes on more workers than cores equal the one-thread picture", async () => {
  const { workers } = await rendererForTest({ workers: undefined, raster: "workers" });
  const crowded = await rendererForTest({ workers: workers + 5 });
  await forAll(
    {},
    async (_, random) => {
      const { scene, camera } = random.pick([medley, finery, crowdBehindWalls, tiedVeils])(random);
      scene.add(...churningScene(random).scene.children);
      const [width, height] = times(2, () => random.integer(40, 250));
      const options = { width, height, antialias: random.pick(ANTIALIAS_MODES) };
      const expected = await alone.capture(scene, camera, options);
      expectDetail(expected);
      for (const raster of RASTER_MODES) {
        expectSameBytes(await configured(crowded, { raster }).capture(scene, camera, options), expected, raster);
      }
      scene.dispose();
    },
    16,
  );
});
