import { checkBoolean, checkOptions, refuse } from "../core/check.ts";
import { handOver } from "../core/memory/hand-over.ts";
import { SAMPLER_OPTIONS, type SamplerOptions } from "../core/scene/sampler.ts";
import { Texture } from "../core/scene/texture.ts";

/** A canvas element, an `OffscreenCanvas`, or a canvas of one of Node's packages. */
export interface TextureCanvas {
  readonly width: number;
  readonly height: number;
  getContext(kind: "2d"): unknown;
}

/** A word for each pixel, top row first. */
function readCanvas(canvas: TextureCanvas): Int32Array {
  const { width, height } = canvas;
  // A browser's canvas may have any kind of context, and warns if it is read back often, so a copy of it is read.
  const copy =
    globalThis.OffscreenCanvas && new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  copy?.drawImage(canvas as OffscreenCanvas, 0, 0);
  const context = copy ?? (canvas.getContext("2d") as OffscreenCanvasRenderingContext2D | null);
  if (!context) refuse("canvas", "one with a 2D context, where there is no OffscreenCanvas", canvas);
  const { data } = context.getImageData(0, 0, width, height, { colorSpace: "srgb" });
  return new Int32Array(data.buffer, data.byteOffset, width * height);
}

/**
 * What a canvas shows, upright: its top row is v = 1. Its `wrap` is `"clamp"` by default.
 *
 * @example
 * const label = new CanvasTexture(canvas);
 * context.fillText("42", 8, 24);
 * label.needsUpdate = true;
 */
export class CanvasTexture extends Texture {
  readonly canvas: TextureCanvas;

  constructor(canvas: TextureCanvas, options: SamplerOptions = {}) {
    const { wrap = "clamp" } = checkOptions("CanvasTexture", options, SAMPLER_OPTIONS);
    if (typeof canvas?.getContext !== "function") refuse("canvas", "a canvas", canvas);
    const { width, height } = canvas;
    super({ ...options, wrap, width, height, data: handOver(new Uint8Array(4 * width * height)) });
    this.canvas = canvas;
    this.needsUpdate = true;
  }

  get needsUpdate(): boolean {
    return false;
  }
  /** Setting it to true reads the canvas at once. Only the rows that changed are uploaded again. */
  set needsUpdate(value: boolean) {
    if (!checkBoolean("needsUpdate", value)) return;
    const { canvas, width, height, data } = this;
    if (canvas.width !== width || canvas.height !== height) {
      refuse("The size of a texture's canvas", `still ${width}x${height}`, `${canvas.width}x${canvas.height}`);
    }
    const pixels = readCanvas(canvas);
    const texels = new Int32Array(data.buffer, data.byteOffset, width * height);
    for (let y = 0; y < height; y++) {
      const start = (height - 1 - y) * width;
      let x = 0;
      while (x < width && pixels[start + x] === texels[y * width + x]) x++;
      if (x === width) continue;
      const row = new Uint8Array(pixels.buffer, pixels.byteOffset + 4 * start, 4 * width);
      this.update(row, { x: 0, y, width, height: 1 });
    }
  }
}
