// Gives the app in app.ts rastile's WebGL, and a place in the gallery.
import type { Pixels } from "rastile";
import { createCanvas, installWebGL } from "rastile/webgl";
import { Pane } from "tweakpane";
import type { DemoContext, Size } from "../gallery/demo.ts";
import { formatNumber, Readouts } from "../gallery/dom.ts";
import { meterFrames } from "../gallery/frame-meter.ts";
import { StageLayout } from "../gallery/layout.ts";
import { drawingSize, RESOLUTIONS, type Resolution } from "../gallery/resolution.ts";
import { addSwitch, CORES, choices } from "../gallery/switches.ts";
import { Orrery } from "./app.ts";

/** Half the size will do, since the app smooths its own edges. */
export function drawStill({ width, height }: Size): Pixels {
  const canvas = createCanvas(width / 2, height / 2, { workers: 0 });
  const app = new Orrery(canvas as unknown as HTMLCanvasElement);
  try {
    app.setSize(canvas.width, canvas.height);
    app.draw(0);
    return canvas.readPixels();
  } finally {
    app.dispose();
  }
}

/** A real page would call `installWebGL()` alone, and use the GPU where there is one. */
function createOnRastile(): Orrery {
  installWebGL({ force: true });
  try {
    return new Orrery();
  } finally {
    installWebGL({ force: false });
  }
}

function rendererName(gl: WebGLRenderingContext): string {
  return gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
}

export function openOrrery({ root, signal, own }: DemoContext): void {
  const app = own(createOnRastile());
  const { renderer } = app;
  const canvas = renderer.domElement;
  const readouts = new Readouts(["fps", "Frame", "Calls", "Drawn", "Pixels", "WebGL"]);
  const layout = new StageLayout(root, canvas, readouts.element);
  app.connect();

  let resolution: Resolution = CORES < 6 ? "360p" : "540p";
  let isAnimated = true;
  const pane = own(new Pane({ container: layout.addSettings() }));
  addSwitch<Resolution>(pane, "Resolution", resolution, (chosen) => (resolution = chosen), choices(RESOLUTIONS));
  addSwitch<boolean>(pane, "Animate", isAnimated, (isOn) => (isAnimated = isOn));
  addSwitch<boolean>(pane, "Bloom", true, (isOn) => (app.bloom.enabled = isOn));

  const [name] = rendererName(renderer.getContext()).split(" ");
  const meter = meterFrames<{ frameMs: number }>(signal, ({ frameMs }) =>
    readouts.set({
      fps: formatNumber(1000 / frameMs, frameMs > 100 ? 1 : 0),
      Frame: `${formatNumber(frameMs, 1)} ms`,
      Calls: formatNumber(renderer.info.render.calls),
      Drawn: formatNumber(renderer.info.render.triangles),
      Pixels: `${canvas.width}×${canvas.height}`,
      WebGL: name,
    }),
  );

  let size: Size | undefined;
  let seconds = 0;
  let lastMs = performance.now();
  renderer.setAnimationLoop(() => {
    const startMs = performance.now();
    if (isAnimated) seconds += Math.min((startMs - lastMs) / 1000, 0.25);
    lastMs = startMs;
    const wanted = drawingSize(canvas, resolution);
    if (wanted.width !== size?.width || wanted.height !== size.height) app.setSize(wanted.width, wanted.height);
    size = wanted;
    app.draw(seconds);
    meter({ frameMs: performance.now() - startMs });
  });
  signal.addEventListener("abort", () => renderer.setAnimationLoop(null));
}
