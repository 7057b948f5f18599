// Runs a heavy scene on a canvas, for `targets/long-tasks.js` to trace.
import { createRenderer } from "rastile";
import { Bloom } from "rastile/effects";
import { describeScene } from "../scenes/index.js";
import { POSE_COUNT } from "../scenes/poses.js";
import { toRastile } from "../scenes/to-rastile.js";

let renderer;
let stage;

globalThis.bench = {
  async open(scene, { size, seed, raster }) {
    await renderer?.dispose();
    stage = toRastile(describeScene(scene, seed));
    const canvas = document.querySelector("canvas");
    renderer = await createRenderer({ canvas, ...size, raster, antialias: "ssaa", effects: [new Bloom()] });
  },

  /** From the very first frame, which uploads the scene. Gives the last frame's time. */
  async run(frameCount) {
    const { scene, camera, pose } = stage;
    let frame = 0;
    performance.mark("start");
    await new Promise((resolve) => {
      const stop = renderer.loop(scene, camera, () => {
        if (frame === frameCount) resolve(stop());
        else pose(frame++ % POSE_COUNT);
      });
    });
    return renderer.stats.frameMs;
  },
};
