// Where the engine runs out, and what a renderer leaves behind.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { createThreeRenderer } from "rastile/three";
import * as THREE from "three";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { expectRejection } from "../support/expectations.js";
import { countColors } from "../support/pictures.js";
import { kit } from "./scenes/kit.js";
import { adapterForTest } from "./support.js";

const { at, mesh, square, unlit } = kit;

const RED = { "255,0,0,255": 80 * 60 };
const redCard = () => mesh(square(9), "Basic", { color: "red" });
const texture = (side) =>
  Object.assign(new THREE.DataTexture(new Uint8Array(4 * side * side), side, side), { needsUpdate: true });

describe("a frame that is beyond the engine's memory", () => {
  const memoryLimit = 2 ** 25;

  /** The engine copies what is out of view too, and three.js does not. */
  function withLargeMapOutOfView() {
    return unlit(redCard(), at(mesh(square(), "Basic", { map: texture(3000) }), 99));
  }

  test("is drawn by WebGL within the call", async () => {
    const { renderer } = await adapterForTest({ memoryLimit });
    const { scene, camera } = withLargeMapOutOfView();
    const frame = renderer.render(scene, camera);
    expect(renderer.info).toMatchObject({ path: "webgl", reason: expect.stringContaining("memoryLimit") });
    await frame;
    expect(countColors(renderer.readPixels())).toEqual(RED);
  });

  test.each(["is awaited", "is read at once"])("is drawn again if it fails under way, and %s", async (how) => {
    const { renderer } = await adapterForTest({ memoryLimit });
    const { scene, camera } = unlit(redCard());
    // Only the engine supersamples, and at the larger size it has no room to.
    renderer.engine.antialias = "ssaa";
    await renderer.render(scene, camera);
    renderer.setSize(1200, 1200);
    const frame = renderer.render(scene, camera);
    expect(renderer.info.path).toBe("engine");
    if (how === "is awaited") await frame;
    const { data } = renderer.readPixels();
    expect([...data.subarray(-4), data.length]).toEqual([255, 0, 0, 255, 4 * 1200 * 1200]);
    expect(renderer.info).toMatchObject({ path: "webgl", reason: expect.stringContaining("memoryLimit") });
    expect(await frame).toBeUndefined();
  });

  test("fails if WebGL has no room either", async () => {
    const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const { renderer } = await adapterForTest({ memoryLimit });
    const { scene, camera } = unlit(mesh(square(), "Basic", { map: texture(3000) }));
    await expectRejection(() => renderer.render(scene, camera), "memory-limit");
  });
});

test("a scene keeps no copies for the renderers that have drawn it", async () => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const map = texture(1024);
  const { scene, camera } = unlit(new THREE.InstancedMesh(square(), new THREE.MeshBasicMaterial({ map }), 1));
  const bytesAfter = async (rounds) => {
    for (let round = 0; round < rounds; round++) {
      const renderer = await createThreeRenderer({ width: 8, height: 8, workers: 0 });
      await renderer.render(scene, camera);
      await renderer.dispose();
    }
    for (let pass = 0; pass < 3; pass++) await new Promise((resolve) => setTimeout(resolve, 10, collect()));
    return process.memoryUsage().arrayBuffers;
  };
  const before = await bytesAfter(1);
  expect((await bytesAfter(6)) - before).toBeLessThan(2 * map.image.data.length);
});
