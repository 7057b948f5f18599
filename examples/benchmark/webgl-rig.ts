import { createCanvas } from "rastile/webgl";
import type { Size } from "../gallery/demo.ts";
import { element } from "../gallery/dom.ts";
import { drawingSize } from "../gallery/resolution.ts";
import { Orrery } from "../orrery/app.ts";
import type { DrawFrame } from "./measure.ts";

/** The orrery, a three.js app, on rastile's WebGL. It is shown over the engine's picture until it is disposed of. */
export class WebGLRig {
  readonly size: Size;
  readonly #screen: CanvasRenderingContext2D;
  #app: Orrery | undefined;

  constructor(picture: HTMLElement) {
    this.size = drawingSize(picture, "360p");
    const canvas = element("canvas", { ...this.size, className: "picture", ariaLabel: "WebGL scene" });
    this.#screen = canvas.getContext("2d") as CanvasRenderingContext2D;
    // The table of results may yet take some of the picture's room.
    canvas.style.objectFit = "cover";
    picture.after(canvas);
  }

  /** Starts the app anew, since a context keeps the workers that it was made with. */
  start(workers: number): DrawFrame {
    const { width, height } = this.size;
    this.#endApp();
    const canvas = createCanvas(width, height, { workers });
    const app = new Orrery(canvas as unknown as HTMLCanvasElement);
    this.#app = app;
    app.setSize(width, height);
    return async (seconds) => {
      // WebGL's calls never yield, so this is when the page takes input.
      await nextTask();
      app.draw(seconds);
      this.#screen.putImageData(new ImageData(canvas.readPixels().data as ImageDataArray, width), 0, 0);
      return app.renderer.info.render.triangles;
    };
  }

  dispose(): void {
    this.#endApp();
    this.#screen.canvas.remove();
  }

  #endApp(): void {
    this.#app?.dispose();
    this.#app = undefined;
  }
}

/** Unlike a timer, a message is not held back by 4 ms. */
function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((onmessage) => Object.assign(port1, { onmessage })).finally(() => port1.close());
}
