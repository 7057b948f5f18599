import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { boxGeometry, Mesh, OrthographicCamera, PerspectiveCamera, raycast, Scene } from "rastile";
import { CustomEffect, Vignette } from "rastile/effects";
import { describe, expect, onTestFinished, test } from "vitest";
import { SAMPLES } from "../oracle/multisample.js";
import { expectClose, expectRefusal, expectRejection } from "../support/expectations.js";
import { countColors, expectSameBytes, pixelAt } from "../support/pictures.js";
import { Random } from "../support/random.js";
import { rendererForFile, rendererForTest } from "../support/renderers.js";
import { configured } from "../support/scenes.js";
import { medley } from "../support/standard-scenes.js";
import { largestDifference, lightOf, mapPixels } from "./reference.js";

const SIZE = { width: 96, height: 96 };
const renderer = await rendererForFile({ ...SIZE, raster: "workers" });
const view = medley(new Random(2));
const plain = await renderer.capture(view.scene, view.camera);

const script = (name) => new URL(`scripts/${name}.js`, import.meta.url);
const probe = (parameters) => new CustomEffect({ url: script("probe"), parameters });
const applied = (...effects) => renderer.capture(view.scene, view.camera, { effects });

test("a pixel that is not written keeps its bytes, and one that is takes linear light", async () => {
  expectSameBytes(await applied(probe()), plain);
  expect(countColors(await applied(probe({ color: [0.5, 7, -1, 0.2] })))).toEqual({ "188,255,0,51": 96 * 96 });
});

test("colorAt reads the picture from before the effect, across jobs, and repeats its edge", async () => {
  const expected = mapPixels(SIZE, (x, y) => pixelAt(plain, Math.min(x + 3, 95), Math.max(y - 50, 0)));
  expect(largestDifference(await applied(probe({ show: "color", offset: [3, -50] })), expected)).toBe(0);
});

describe.each([
  ["perspective", "none", [0, 0, 0]],
  ["perspective", "ssaa", [1e6, -2e6, 5e5]],
  ["perspective", "msaa", [1, 2, 3]],
  ["orthographic", "none", [3, 4, 5]],
])("with a camera that is %s, antialias %j, and a cube at %j", (projection, antialias, center) => {
  const isPerspective = projection === "perspective";
  const cube = configured(new Mesh(boxGeometry()), { position: center, rotation: [0.6, 0.7, 0] });
  const scene = new Scene().add(cube);
  const camera = isPerspective ? new PerspectiveCamera({ fov: 90 }) : new OrthographicCamera({ height: 2 });
  configured(camera, { position: center, rotation: [0.2, -2, 0.1] }).translate([0, 0, 1.5]);

  /** Through the pixel's centre, or the first of its samples. */
  function hitAt(x, y) {
    const within = antialias === "ssaa" ? 0.25 : 0.5;
    const aside = camera.right.scale((x + within) / 48 - 1).addScaled(camera.up, 1 - (y + within) / 48);
    const origin = camera.position.clone();
    return isPerspective
      ? raycast(cube, origin, aside.add(camera.forward))
      : raycast(cube, origin.add(aside), camera.forward);
  }

  test.each([
    ["depth", (hit) => Array(3).fill(hit ? hit.point.subtract(camera.position).dot(camera.forward) / 2 : 1)],
    ["position", (hit) => hit?.point.subtract(center).scale(0.5).add([0.5, 0.5, 0.5]).toArray() ?? [0, 0, 0]],
    ["normal", (hit) => hit?.normal.scale(0.5).add([0.5, 0.5, 0.5]).toArray() ?? [0, 0, 0]],
  ])("its %s is what a ray finds", async (show, expected) => {
    const picture = await renderer.capture(scene, camera, {
      antialias,
      effects: [probe({ show, color: center, scale: 0.5 })],
    });
    let hits = 0;
    for (let y = 1; y < 96; y += 5) {
      for (let x = 2; x < 96; x += 5) {
        const hit = hitAt(x, y);
        // At a corner of a face, too few pixels are on it to tell its slope.
        const isOnFace = (dx, dy) =>
          [1, 2].every((step) => hitAt(x + step * dx, y + step * dy)?.normal.dot(hit.normal) > 0.99);
        if (hit && !((isOnFace(1, 0) || isOnFace(-1, 0)) && (isOnFace(0, 1) || isOnFace(0, -1)))) continue;
        // A pixel whose samples lie on two faces has no exact depth at its centre.
        const isOnEdge = SAMPLES.some(
          ([dx, dy]) => !(hitAt(x + dx, y + dy)?.normal.dot(hit?.normal ?? [0, 0, 0]) > 0.99),
        );
        if (hit && antialias === "msaa" && isOnEdge) continue;
        if (hit) hits++;
        expectClose(pixelAt(picture, x, y).slice(0, 3).map(lightOf), expected(hit), 0.006);
      }
    }
    expect(hits).toBeGreaterThan(40);
  });
});

test("it gives the same bytes on the caller, and among other effects", async () => {
  const effects = [new Vignette(), probe({ show: "normal" }), probe({ show: "color", offset: [1, 1] }), new Vignette()];
  const alone = await rendererForTest({ ...SIZE, workers: 0, effects });
  expectSameBytes(await alone.capture(view.scene, view.camera), await applied(...effects));
});

test("parameters may be edited in place, and a frame has them as they were at its call", async () => {
  const effect = probe({ color: [1, 0, 0] });
  const first = applied(effect);
  effect.parameters.color[2] = 1;
  expect([pixelAt(await applied(effect), 0, 0), pixelAt(await first, 0, 0)]).toEqual([
    [255, 0, 255, 255],
    [255, 0, 0, 255],
  ]);
});

describe("an effect that fails", () => {
  test.each([
    ["throws", probe({ show: "error" }), ["probe.js", "(7, 40)", "RangeError: No good"]],
    ["is not there", new CustomEffect({ url: script("missing") }), ["missing.js", "could not be loaded"]],
    ["gives no function", new CustomEffect({ url: script("no-effect") }), ["no-effect.js", "defineEffect"]],
  ])("because it %s fails its own frames alone", async (_, effect, words) => {
    const [failing, behind] = [applied(effect), applied()];
    await expectRejection(() => failing, "effect-failed", ...words);
    expectSameBytes(await behind, plain);
    expectSameBytes(await applied(probe()), plain);
  });

  test("because it was not there yet is loaded once it is", async () => {
    const folder = await mkdtemp(join(tmpdir(), "rastile-effect-"));
    onTestFinished(() => rm(folder, { recursive: true }));
    const effect = new CustomEffect({ url: pathToFileURL(join(folder, "late.mjs")) });
    await expectRejection(() => applied(effect), "effect-failed");
    await writeFile(join(folder, "late.mjs"), "export default (pixel) => { pixel.alpha = 0; };");
    expect(pixelAt(await applied(effect), 0, 0)[3]).toBe(0);
  });
});

test("what cannot reach a worker is refused by name", async () => {
  const loop = {};
  loop.self = loop;
  expectRefusal(() => new CustomEffect({}), "invalid-argument", "url", "undefined");
  expectRefusal(() => new CustomEffect({ url: "./probe.js" }), "invalid-argument", "import.meta.url");
  expectRefusal(() => probe({ fade: () => 1 }), "invalid-argument", "parameters.fade", "a function");
  expectRefusal(() => probe({ list: [1, new Map()] }), "invalid-argument", "parameters.list[1]", "Map");
  expectRefusal(() => probe(loop), "invalid-argument", "in itself");
  const effect = probe();
  effect.parameters.scale = NaN;
  await expectRejection(() => applied(effect), "invalid-argument", "parameters.scale", "NaN");
  expect(probe().parameters).toEqual({});
});
