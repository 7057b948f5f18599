import type { Demo } from "../gallery/demo.ts";
import { formatNumber, Readouts } from "../gallery/dom.ts";
import { meterFrames } from "../gallery/frame-meter.ts";
import { StageLayout } from "../gallery/layout.ts";

/** Loaded when wanted, so that the other demos do not download three.js. */
const createApp = async () => (await import("../three-app/app.ts")).createApp();

export default {
  title: "three.js app",
  summary: "An ordinary three.js scene, with its controls, mixer and raycaster. Only the renderer was swapped.",
  hint: "Drag to orbit · scroll to zoom · click an arm to make it wave",
  touchHint: "Drag to orbit · pinch to zoom · tap an arm to make it wave",

  async poster({ width, height }) {
    const { renderer, draw } = await createApp();
    try {
      renderer.setSize(width, height);
      await draw();
      return renderer.readPixels();
    } finally {
      await renderer.dispose();
    }
  },

  async start({ root, signal, own }) {
    const { renderer, run } = await createApp();
    own(renderer);
    if (signal.aborted) return;
    const readouts = new Readouts(["fps", "Path", "Engine", "Calls", "Drawn", "Pointing at"]);
    new StageLayout(root, renderer.domElement, readouts.element);

    let pointed: string | undefined;
    const meter = meterFrames(signal, ({ frameMs, engineMs, latest }) =>
      readouts.set({
        fps: formatNumber(1000 / frameMs),
        Path: renderer.info.path,
        Engine: `${formatNumber(engineMs, 1)} ms`,
        Calls: formatNumber(renderer.info.render.calls),
        Drawn: formatNumber(latest.trianglesDrawn),
        "Pointing at": pointed ?? "–",
      }),
    );
    run(signal, (armName) => {
      pointed = armName;
      meter(renderer.engine.stats);
    });
  },
} satisfies Demo;
