import { refuse } from "../../core/check.ts";
import { RastileError } from "../../core/errors.ts";
import { MAX_TARGET_SIZE } from "../../core/kernels/raster/constants.ts";
import type { Picture } from "../../core/pipeline/picture.ts";
import { NaturalSize } from "./natural-size.ts";

export type Size = readonly [width: number, height: number];

/** An element gives its control away only once, and later renderers on it need it too. */
const controls = new WeakMap<HTMLCanvasElement, { offscreen: OffscreenCanvas; naturalSize: NaturalSize }>();

/** In CSS pixels, without the padding. */
function contentSize(element: HTMLElement): Size {
  const { paddingLeft, paddingRight, paddingTop, paddingBottom } = getComputedStyle(element);
  return [
    element.clientWidth - Number.parseFloat(paddingLeft) - Number.parseFloat(paddingRight),
    element.clientHeight - Number.parseFloat(paddingTop) - Number.parseFloat(paddingBottom),
  ];
}

function takeControl(element: HTMLCanvasElement): OffscreenCanvas {
  const control = controls.get(element) ?? {
    offscreen: element.transferControlToOffscreen(),
    naturalSize: new NaturalSize(element),
  };
  controls.set(element, control);
  return control.offscreen;
}

/** Shows pictures on an OffscreenCanvas, which may stand behind an element. */
export class CanvasPresenter {
  readonly #element: HTMLCanvasElement | undefined;
  readonly #naturalSize: NaturalSize | undefined;
  readonly #context: OffscreenCanvasRenderingContext2D;
  #image: ImageData | undefined;

  constructor(canvas: HTMLCanvasElement | OffscreenCanvas) {
    if (typeof canvas?.getContext !== "function") refuse("canvas", "a canvas element or an OffscreenCanvas", canvas);
    this.#element = "style" in canvas ? canvas : undefined;
    try {
      const context = ("style" in canvas ? takeControl(canvas) : canvas).getContext("2d");
      if (!context) throw new Error("It has a context that is not 2D");
      this.#context = context;
      this.#naturalSize = this.#element && controls.get(this.#element)?.naturalSize;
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
    this.#naturalSize?.review();
    const [width, height] = contentSize(this.#element);
    if (!(width > 0 && height > 0)) return undefined;
    const scale = Math.min(pixelRatio, MAX_TARGET_SIZE / Math.max(width, height));
    return [Math.round(width * scale) || 1, Math.round(height * scale) || 1];
  }

  fixSize(size: Size): void {
    if (size[0] * size[1] > 0) this.#naturalSize?.set(size);
  }

  show(picture: Picture): void {
    const { width, height } = picture;
    const { canvas } = this.#context;
    // A renderer of a fixed size never measures its element.
    if (this.#naturalSize?.isUnchecked) this.#naturalSize.review();
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    if (width * height === 0) return;
    this.#context.putImageData(this.#imageOf(picture), 0, 0);
  }

  #imageOf({ width, height, bytes }: Picture): ImageData {
    if (bytes.buffer instanceof ArrayBuffer) return new ImageData(bytes as ImageDataArray, width);
    // ImageData refuses shared memory, so the pixels are copied to one that is kept.
    if (this.#image?.width !== width || this.#image.height !== height) this.#image = new ImageData(width, height);
    this.#image.data.set(bytes);
    return this.#image;
  }
}
