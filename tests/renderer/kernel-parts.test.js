// A browser loads the optional parts of the kernels as frames need them. Here Node is made to do the same.
import { createHash } from "node:crypto";
import { boxGeometry, Material, Mesh, Scene } from "rastile";
import { expect, onTestFinished, test, vi } from "vitest";
import { KernelPart, PART_IMPORTS } from "../../src/core/generated/kernel-parts.ts";
import { nodePlatform } from "../../src/main/pool/node-platform.ts";
import { createRendererOn } from "../../src/main/renderer/create.ts";
import digests from "../pictures/digests.json" with { type: "json" };
import { shapes } from "../pictures/shapes.js";
import { cameraOn, sunlight } from "../pictures/stage.js";
import { surfaces } from "../pictures/surfaces.js";
import { expectSameBytes } from "../support/pictures.js";
import { Random } from "../support/random.js";
import { configured } from "../support/scenes.js";

const camera = cameraOn([0, 0, 0], [1, 1, 2]);
const box = (settings = {}, light = {}) =>
  configured(new Scene(), settings).add(new Mesh(boxGeometry(), new Material()), ...sunlight(light));

async function lazyRenderer(options) {
  const platform = { ...nodePlatform, hasLocalCode: false };
  const renderer = await createRendererOn(platform, { width: 202, height: 134, workers: 1, ...options });
  onTestFinished(() => renderer.dispose());
  return renderer;
}

function spyOn(...target) {
  const spy = vi.spyOn(...target);
  onTestFinished(() => spy.mockRestore());
  return spy;
}

test("a plain mesh loads no part", async () => {
  const imports = Object.keys(PART_IMPORTS).map((name) => spyOn(PART_IMPORTS, name));
  await (await lazyRenderer()).render(box(), camera);
  for (const spy of imports) expect(spy).not.toHaveBeenCalled();
});

test("a part that does not load fails only the frames that need it, and the next one tries again", async () => {
  const renderer = await lazyRenderer();
  spyOn(PART_IMPORTS, "tones").mockRejectedValueOnce(new TypeError("Failed to fetch"));
  const toned = box({ toneMapping: "aces" });
  const [failed, plain] = await Promise.allSettled([toned, box()].map((scene) => renderer.capture(scene, camera)));
  expect(failed.reason).toMatchObject({
    code: "read-failed",
    message: expect.stringMatching(/tones.*Failed to fetch/),
  });
  expect((await renderer.capture(toned, camera)).data).not.toEqual(plain.value.data);
});

test("the kernels are changed between frames in flight, in the memory that the old ones had", async () => {
  // Pictures this small leave the memory no other reason to grow.
  const size = { width: 64, height: 64 };
  const [renderer, other] = [await lazyRenderer(size), await lazyRenderer(size)];
  const { memoryBytes } = await renderer.render(box(), camera);
  const expected = renderer.readPixels();
  let isShadowed = false;
  const shadowed = box({}, { castsShadows: true, shadowMapSize: 64 });
  const frame = renderer.render(shadowed, camera).finally(() => (isShadowed = true));
  while (!isShadowed) expectSameBytes(await other.capture(box(), camera), expected);
  expect((await frame).memoryBytes).toBeLessThan(memoryBytes + 2 ** 21);
});

test("pictures are the same as parts arrive one by one", async () => {
  const renderer = await lazyRenderer();
  for (const name of ["points", "voxels-near", "medley"]) {
    const { scene, camera, settings } = await { ...surfaces, ...shapes }[name](new Random(1));
    await Object.assign(renderer, settings).render(scene, camera);
    expect(createHash("sha256").update(renderer.readPixels().data).digest("hex"), name).toBe(digests.pixels[name]);
  }
});

test("a frame that does not ask for a part cannot call it, even if it is loaded", async () => {
  const renderer = await lazyRenderer({ workers: 0 });
  const toned = box({ toneMapping: "aces" });
  await renderer.render(toned, camera);
  spyOn(console, "warn").mockImplementation(() => {});
  spyOn(KernelPart, "tones", "get").mockReturnValue(0);
  await expect(renderer.render(toned, camera)).rejects.toThrow(/unreachable/);
});
