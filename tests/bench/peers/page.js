// Draws one scene at a time with one library, for `section.js` to drive.
import { createRenderer } from "rastile";
import { WebGLRenderer } from "three";
import { describeScene } from "../scenes/index.js";
import { POSE_COUNT } from "../scenes/poses.js";
import { drawPose, toRastile } from "../scenes/to-rastile.js";
import { toThree } from "../scenes/to-three.js";
import { sampleMs, warmUp } from "../timing.js";

// On both sides, `draw` ends when every pixel is in memory, and nothing is presented.
async function openRastile(description, { size, raster }) {
  const renderer = await createRenderer({ ...size, raster });
  const stage = toRastile(description);
  return {
    device: `raster "${raster}", workers: ${renderer.workers}`,
    draw: (pose) => drawPose(renderer, stage, pose),
    rows: () => [renderer.readPixels().data],
    close: () => renderer.dispose(),
  };
}

function openThree(description, { size: { width, height } }) {
  const renderer = new WebGLRenderer({ antialias: false });
  renderer.setSize(width, height, false);
  const gl = renderer.getContext();
  const { scene, camera, pose } = toThree(description, width / height);
  const readRow = (y, length) => {
    const bytes = new Uint8Array(4 * length);
    gl.readPixels(0, height - 1 - y, length, 1, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    return bytes;
  };
  return {
    device: gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info").UNMASKED_RENDERER_WEBGL),
    draw(index) {
      pose(index);
      renderer.render(scene, camera);
      // WebGL only queues its work. Reading one pixel waits for it, without the cost of copying the picture.
      readRow(0, 1);
    },
    rows: () => Array.from({ length: height }, (_, y) => readRow(y, width)),
    close() {
      renderer.dispose();
      renderer.forceContextLoss();
    },
  };
}

let drawing;

async function lap() {
  for (let pose = 0; pose < POSE_COUNT; pose++) await drawing.draw(pose);
}

globalThis.bench = {
  /** Gives the name of what draws. */
  async open(library, scene, settings) {
    await drawing?.close();
    drawing = undefined;
    drawing = await { rastile: openRastile, three: openThree }[library](describeScene(scene, settings.seed), settings);
    await warmUp(lap);
    return drawing.device;
  },
  sampleFrameMs: async () => (await sampleMs(lap)) / POSE_COUNT,
  /** RGBA bytes, top row first, as a data URL. */
  async picture() {
    await drawing.draw(0);
    const reader = new FileReader();
    reader.readAsDataURL(new Blob(drawing.rows()));
    await new Promise((resolve) => reader.addEventListener("load", resolve));
    return reader.result;
  },
};
