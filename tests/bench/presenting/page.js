// Draws frames that cost next to nothing, to a canvas on the page or to none, for `measure.js` to drive.
import { createRenderer, PerspectiveCamera, Scene } from "rastile";
import { createCanvas, installWebGL } from "rastile/webgl";

installWebGL({ force: true, workers: 1 });

/** Shown small, since the browser's own compositing is not what is timed. */
function addCanvas(size) {
  return document.body.appendChild(Object.assign(document.createElement("canvas"), size, { style: "width: 64px" }));
}

async function engine(size, isShown) {
  const canvas = isShown ? addCanvas(size) : undefined;
  const renderer = await createRenderer({ ...size, canvas, workers: 1, raster: "workers" });
  const [scene, camera] = [Object.assign(new Scene(), { background: "teal" }), new PerspectiveCamera()];
  return () => renderer.render(scene, camera);
}

function webgl(size, isShown) {
  const canvas = isShown ? addCanvas(size) : createCanvas(size.width, size.height, { workers: 1 });
  const gl = canvas.getContext("webgl2", { antialias: false, depth: false, preserveDrawingBuffer: true });
  gl.clearColor(0, 0.5, 0.5, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.enable(gl.SCISSOR_TEST);
  gl.scissor(0, 0, 1, 1);
  return () => {
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.finish();
  };
}

const drawers = {};

globalThis.drawFrames = async (kind, isShown, size, count) => {
  drawers[`${kind} ${isShown}`] ??= await { engine, webgl }[kind](size, isShown);
  for (let frame = 0; frame <= count; frame++) {
    await new Promise(requestAnimationFrame);
    // The last turn lets the frame before it reach the screen.
    if (frame < count) await drawers[`${kind} ${isShown}`]();
  }
};
