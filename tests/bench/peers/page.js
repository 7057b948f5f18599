// Draws one scene at a time with one library, for `section.js` to drive.
import { createRenderer } from "rastile";
import { createCanvas } from "rastile/webgl";
import { describeScene } from "../scenes/index.js";
import { POSE_COUNT } from "../scenes/poses.js";
import { drawPose, toRastile } from "../scenes/to-rastile.js";
import { sampleMs, warmUp } from "../timing.js";
import { inThree, openScene, WEBGL_SCENES } from "../webgl/index.js";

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

/** A renderer with the same settings shares the context's pool, and can wait for its workers. */
async function openRastileWebGL(scene, { size, seed }) {
  const starter = await createRenderer({ width: 1, height: 1 });
  const opened = openScene(scene, createCanvas(size.width, size.height), seed);
  await starter.dispose();
  return opened;
}

function openWith(library, name, settings) {
  const scene = WEBGL_SCENES[name];
  if (library === "rastile")
    return scene ? openRastileWebGL(scene, settings) : openRastile(describeScene(name, settings.seed), settings);
  return openScene(
    scene ?? inThree(name),
    Object.assign(document.createElement("canvas"), settings.size),
    settings.seed,
  );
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
    drawing = await openWith(library, scene, settings);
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
