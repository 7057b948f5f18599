// Scenes for any WebGL 2. Each takes a context and a seeded `Random`, and gives a function that draws one of its poses.
import { WebGLRenderer } from "three";
import { SCENES } from "../scenes/index.js";
import { POSE_COUNT } from "../scenes/poses.js";
import { Random } from "../scenes/random.js";
import { toThree } from "../scenes/to-three.js";
import { calls } from "./calls.js";
import { raymarch } from "./raymarch.js";
import { sprites } from "./sprites.js";

/** One of the engine's scenes, in three.js. */
export function inThree(name) {
  return (gl, random) => {
    const renderer = new WebGLRenderer({ canvas: gl.canvas, context: gl });
    const { scene, camera, pose, toneMapping } = toThree(
      SCENES[name].describe(random),
      gl.canvas.width / gl.canvas.height,
    );
    renderer.toneMapping = toneMapping;
    return (index) => {
      pose(index);
      renderer.render(scene, camera);
    };
  };
}

export const WEBGL_SCENES = {
  "webgl-showroom": inThree("showroom"),
  "webgl-swarm": inThree("swarm"),
  "webgl-raymarch": raymarch,
  "webgl-sprites": sprites,
  "webgl-calls": calls,
};

/** `draw(pose)` returns when every pixel is in memory, and `lap()` draws every pose. Nothing is presented. */
export function openScene(scene, canvas, seed) {
  const { width, height } = canvas;
  const gl = canvas.getContext("webgl2", { antialias: false });
  const record = scene(gl, new Random(seed));
  function readRow(y, length) {
    const bytes = new Uint8Array(4 * length);
    gl.readPixels(0, height - 1 - y, length, 1, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    return bytes;
  }
  function draw(pose) {
    record(pose);
    // WebGL only queues its work. Reading one pixel waits for it, without the cost of copying the picture.
    readRow(0, 1);
  }
  return {
    device: gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info").UNMASKED_RENDERER_WEBGL),
    draw,
    lap() {
      for (let pose = 0; pose < POSE_COUNT; pose++) draw(pose);
    },
    /** Top row first. */
    rows: () => Array.from({ length: height }, (_, y) => readRow(y, width)),
    close: () => gl.getExtension("WEBGL_lose_context").loseContext(),
  };
}
