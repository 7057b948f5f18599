import { refuse } from "../../core/check.ts";
import { RastileError } from "../../core/errors.ts";
import { MAX_TARGET_SIZE } from "../../core/kernels/raster/constants.ts";
import type { Picture } from "../../core/pipeline/picture.ts";

export type Size = readonly [width: number, height: number];

/** An element gives its control away only once, and later renderers on it need it too. */
const offscreens = new WeakMap<HTMLCanvasElement, OffscreenCanvas>();

/**
 * Left alone, a canvas is laid out as large as its pixels. It would then grow with each frame on a dense screen, and
 * shrink with the resolution. So it gets a natural size of its own, which the page's CSS still overrides.
 */
function fixNaturalSize(element: HTMLCanvasElement, [width, height]: Size): void {
  // Containment also takes the natural aspect ratio away. One that the page has chosen stays.
  if (/^(auto|$)/.test(getComputedStyle(element).aspectRatio)) element.style.aspectRatio = `auto ${width} / ${height}`;
  element.style.contain = "size";
  element.style.containIntrinsicSize = `${width}px ${height}px`;
}

/** In CSS pixels, without the padding. */
function contentSize(element: HTMLElement): Size {
  const { paddingLeft, paddingRight, paddingTop, paddingBottom } = getComputedStyle(element);
  return [
    element.clientWidth - Number.parseFloat(paddingLeft) - Number.parseFloat(paddingRight),
    element.clientHeight - Number.parseFloat(paddingTop) - Number.parseFloat(paddingBottom),
  ];
}

function takeControl(element: HTMLCanvasElement): OffscreenCanvas {
  const known = offscreens.get(element);
  if (known) return known;
  const offscreen = element.transferControlToOffscreen();
  offscreens.set(element, offscreen);
  fixNaturalSize(element, [element.width, element.height]);
  return offscreen;
}

/** Shows pictures on an OffscreenCanvas, which may stand behind an element. */
export class CanvasPresenter {
  readonly #element: HTMLCanvasElement | undefined;
  readonly #context: OffscreenCanvasRenderingContext2D;
  #image: ImageData | undefined;

  constructor(canvas: HTMLCanvasElement | OffscreenCanvas) {
    if (typeof canvas?.getContext !== "function") refuse("canvas", "a canvas element or an OffscreenCanvas", canvas);
    this.#element = "style" in canvas ? canvas : undefined;
    try {
      const context = ("style" in canvas ? takeControl(canvas) : canvas).getContext("2d");
      if (!context) throw new Error("It has a context that is not 2D");
      this.#context = context;
    } catch (cause) {
      throw new RastileError("invalid-argument", "The canvas is in use: other code has taken its context", { cause });
    }
  }

  get ownSize(): Size {
    return [this.#context.canvas.width || 1, this.#context.canvas.height || 1];
  }

  /** The element's size in device pixels, unless it has none on the page. */
  measure(pixelRatio: number = globalThis.devicePixelRatio): Size | undefined {
    if (!this.#element) return undefined;
    const [width, height] = contentSize(this.#element);
    if (!(width > 0 && height > 0)) return undefined;
    const scale = Math.min(pixelRatio, MAX_TARGET_SIZE / Math.max(width, height));
    return [Math.round(width * scale) || 1, Math.round(height * scale) || 1];
  }

  fixSize(size: Size): void {
    if (this.#element && size[0] * size[1] > 0) fixNaturalSize(this.#element, size);
  }

  show(picture: Picture): void {
    const { width, height } = picture;
    const { canvas } = this.#context;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    if (width * height === 0) return;
    // ImageData refuses shared memory, so the pixels are copied to one that is kept.
    if (this.#image?.width !== width || this.#image.height !== height) this.#image = new ImageData(width, height);
    this.#image.data.set(picture.bytes);
    this.#context.putImageData(this.#image, 0, 0);
  }
}
