import { createRendererWithFallback, createThreeRenderer } from "rastile/three";
import * as THREE from "three";
import { expect, onTestFinished, test } from "vitest";
import { expectRefusal, expectRejection } from "../support/expectations.js";
import { countColors, expectSameBytes, pixelAt } from "../support/pictures.js";
import { kit } from "./scenes/kit.js";
import { adapterForTest } from "./support.js";

const { at, ball, box, lit, mesh, square, unlit } = kit;
const empty = () => ({ ...unlit(new THREE.Group()), scene: new THREE.Scene() });

test("sizes are in CSS pixels, and a size of 0 is put up with", async () => {
  const { renderer, draw } = await adapterForTest();
  renderer.setPixelRatio(1.5);
  renderer.setSize(41, 20.5);
  expect(renderer.getSize(new THREE.Vector2()).toArray()).toEqual([41, 20.5]);
  expect(renderer.getDrawingBufferSize(new THREE.Vector2()).toArray()).toEqual([61, 30]);
  expect(await draw(empty())).toMatchObject({ width: 61, height: 30 });
  renderer.setSize(0, 0);
  const view = empty();
  view.camera.aspect = 0 / 0;
  view.camera.updateProjectionMatrix();
  expect(await draw(view)).toMatchObject({ width: 0, height: 0 });
  expect(renderer.domElement).toBeNull();
});

test.each([
  ["no getContext", {}],
  ["a getContext that gives null", { getContext: () => null }],
])("a stub for a canvas, with %s, is kept and sized, and the pixels are read back", async (_, members) => {
  const canvas = { width: 32, height: 16, style: {}, addEventListener() {}, ...members };
  const renderer = await createThreeRenderer({ canvas, workers: 0 });
  onTestFinished(() => renderer.dispose());
  const { scene, camera } = unlit(mesh(square(9), "Basic", { color: "red" }));
  await renderer.render(scene, camera);
  expect(countColors(renderer.readPixels())).toEqual({ "255,0,0,255": 32 * 16 });
  renderer.getContext();
  expect(countColors(renderer.readPixels())).toEqual({ "255,0,0,255": 32 * 16 });
  renderer.setSize(8, 4);
  expect(renderer.domElement).toBe(canvas);
  expect(canvas).toMatchObject({ width: 8, height: 4, style: { width: "8px" } });
  await expectRejection(() => createThreeRenderer({ canvas: "#view" }), "invalid-argument", "canvas", '"#view"');
});

test("the clear colour shows unless the scene has a background", async () => {
  const { renderer, draw } = await adapterForTest({ alpha: true });
  const view = empty();
  expect(pixelAt(await draw(view), 0, 0)).toEqual([0, 0, 0, 0]);
  renderer.setClearColor("#336699", 0.4);
  expect(pixelAt(await draw(view), 0, 0)).toEqual([0x33, 0x66, 0x99, 102]);
  view.scene.background = new THREE.Color(0x123456);
  expect(pixelAt(await draw(view), 0, 0)).toEqual([0x12, 0x34, 0x56, 255]);
});

test("WebGL has no workers of its own until it draws", async () => {
  const threads = new Set();
  const onWorker = (worker) => {
    threads.add(worker);
    worker.once("exit", () => threads.delete(worker));
  };
  process.on("worker", onWorker);
  onTestFinished(() => process.off("worker", onWorker));
  const { renderer, draw } = await adapterForTest({ workers: 1, memoryLimit: 2 ** 27 });
  const view = unlit(mesh(square(9), "Basic", { color: "red" }));
  await draw(view);
  expect(threads.size).toBe(1);
  await renderer.engine.setWorkers(0);
  await draw(view);
  expect(threads.size).toBe(0);

  renderer.getContext();
  await renderer.render(view.scene, view.camera);
  expect(countColors(renderer.readPixels())).toEqual({ "255,0,0,255": 80 * 60 });
  await expect.poll(() => threads.size).toBe(1);
});

test("calls that are not awaited build no queue, and the last one shows", async () => {
  const { renderer } = await adapterForTest({ workers: 1 });
  const card = mesh(square(9), "Basic");
  const { scene, camera } = unlit(card);
  const frames = Array.from({ length: 200 }, (_, red) => {
    card.material.color.set(red << 16);
    return renderer.render(scene, camera);
  });
  card.material.color.set(0x00ff00);
  expect(new Set(await Promise.all(frames)).size).toBeLessThanOrEqual(2);
  expect(countColors(renderer.readPixels())).toEqual({ "199,0,0,255": 80 * 60 });
});

test("the animation loop goes on after the switch to WebGL", async () => {
  const { renderer } = await adapterForTest();
  const { scene, camera } = unlit(mesh(square(9), "Basic"));
  const paths = [];
  await new Promise((resolve) =>
    renderer.setAnimationLoop(() => {
      renderer.render(scene, camera);
      if (paths.push(renderer.info.path) === 2) renderer.autoClear = false;
      if (paths.length === 4) resolve(renderer.setAnimationLoop(null));
    }),
  );
  expect(paths).toEqual(["engine", "engine", "webgl", "webgl"]);
});

test("the animation loop waits for each frame, and stops for null and for dispose", async () => {
  const { renderer } = await adapterForTest();
  const { scene, camera } = lit(mesh(ball(), "Lambert"));
  const [times, frames] = [[], []];
  await new Promise((resolve) =>
    renderer.setAnimationLoop((timeMs) => {
      times.push(timeMs);
      if (frames.push(renderer.render(scene, camera)) < 4) return;
      renderer.setAnimationLoop(null);
      resolve();
    }),
  );
  expect(new Set(await Promise.all(frames)).size).toBe(4);
  expect(times).toEqual(times.toSorted((a, b) => a - b));
  renderer.setAnimationLoop((timeMs) => times.push(timeMs));
  await renderer.dispose();
  await new Promise((resolve) => setTimeout(resolve, 60));
  expect(times).toHaveLength(4);
  expectRefusal(() => renderer.render(scene, camera), "disposed");
});

test("info counts calls and primitives, and adds them up without autoReset", async () => {
  const { renderer, draw } = await adapterForTest();
  const copies = new THREE.InstancedMesh(box(), new THREE.MeshBasicMaterial(), 3);
  const view = unlit(mesh(square(), "Basic"), copies, new THREE.Line(square()), new THREE.Points(square()));
  await draw(view);
  await draw(view);
  expect(renderer.info.render).toEqual({ frame: 2, calls: 4, triangles: 38, lines: 5, points: 6 });
  renderer.info.autoReset = false;
  await draw(view);
  expect(renderer.info.render.calls).toBe(8);
});

test("scenes and renderers take turns with the same objects, and any object can be the root", async () => {
  const [first, second] = [await adapterForTest(), await adapterForTest({ workers: 2 })];
  const card = at(mesh(square(), "Basic", { color: "red" }), 0.5);
  const [view, other] = [unlit(card), unlit(new THREE.Group())];
  const picture = await first.draw(view);
  expectSameBytes(await second.draw(view), picture);
  other.scene.add(card);
  expectSameBytes(await first.draw(other), picture);
  expect(Object.keys(countColors(await first.draw(view)))).toHaveLength(1);
  expect(pixelAt(await first.draw({ ...view, scene: card }), 45, 30)).toEqual([255, 0, 0, 255]);
});

test("WebGLRenderer's options are accepted, and bad input is named", async () => {
  const renderer = await createRendererWithFallback({
    powerPreference: "high-performance",
    stencil: false,
    workers: 0,
  });
  expect(renderer.getSize(new THREE.Vector2()).toArray()).toEqual([300, 150]);
  expect(await renderer.render(new THREE.Scene(), new THREE.PerspectiveCamera())).toMatchObject({ width: 300 });
  expectRefusal(() => renderer.render({}, new THREE.Camera()), "invalid-argument", "three.js Scene");
  expectRefusal(() => renderer.render(new THREE.Scene()), "invalid-argument", "three.js Camera");
  expectRefusal(() => renderer.setSize("100px", 5), "invalid-argument", "width");
  await renderer.dispose();
  await expectRejection(() => createThreeRenderer({ widht: 5 }), "unknown-option", "widht");
  await expectRejection(() => createThreeRenderer({ width: 5, workers: 0 }), "invalid-argument", "height");
});
