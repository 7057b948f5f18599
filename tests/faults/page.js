// Runs in the page.
import { createRenderer } from "rastile";
import { Random } from "../support/random.js";
import { churningScene } from "./churn.js";

export { createRenderer };

export const { scene, camera, change } = churningScene(new Random(1));

/** The workers that have been started, and not terminated by their pool. */
export const living = new Set();
const { terminate } = Worker.prototype;
globalThis.Worker = class extends Worker {
  constructor(...parameters) {
    super(...parameters);
    living.add(this);
  }

  terminate() {
    living.delete(this);
    super.terminate();
  }
};

/** As the browser does when it is short of memory: no event tells of it. */
export function killWorker() {
  terminate.call([...living][0]);
}

export function createOnCanvas(options) {
  const canvas = document.body.appendChild(document.createElement("canvas"));
  return createRenderer({ canvas, width: 160, height: 120, workers: 2, ...options });
}

/** Whether the renderer's last frame has the bytes that one thread draws. */
export async function showsScene(renderer) {
  const { width, height, data } = renderer.readPixels();
  const alone = await createRenderer({ width, height, workers: 0 });
  const expected = await alone.capture(scene, camera);
  await alone.dispose();
  return new Set(data).size > 50 && data.join() === expected.data.join();
}
