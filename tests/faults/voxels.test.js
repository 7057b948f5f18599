import { AmbientLight, PerspectiveCamera, Scene } from "rastile";
import { expect, test, vi } from "vitest";
import { Stage } from "../../src/core/kernels/scene/constants.ts";
import { expectDetail, expectSameBytes } from "../support/pictures.js";
import { Random } from "../support/random.js";
import { rendererForTest } from "../support/renderers.js";
import { colorKinds, roughWorld } from "../voxels/plain-blocks.js";
import { sabotage } from "./sabotage.js";

test("a frame of voxels that loses a worker, while meshing or later, shows the world as it was at its call", async () => {
  vi.spyOn(console, "warn").mockImplementation(() => {});
  const random = new Random(1);
  const world = roughWorld(random, [...colorKinds(random, 9), { opacity: 0.5 }], { ambientOcclusion: true });
  const scene = new Scene().add(world, new AmbientLight());
  const camera = Object.assign(new PerspectiveCamera(), { position: [0, 4, 30] });
  const renderers = [await rendererForTest({ workers: 1, raster: "workers" }), await rendererForTest({ workers: 0 })];
  for (const [turn, stage] of [Stage.Mesh, Stage.Mesh, Stage.Bin, Stage.Raster].entries()) {
    const hasHappened = sabotage("throws", { stage });
    const pictures = Promise.all(renderers.map((renderer) => renderer.capture(scene, camera)));
    world.fill([turn, 0, 0], [turn + 1, 12, 14], 1 + turn);
    const [redone, sound] = await pictures;
    expect(hasHappened()).toBe(true);
    expectDetail(sound);
    expectSameBytes(redone, sound, `Stage ${stage}`);
  }
});
