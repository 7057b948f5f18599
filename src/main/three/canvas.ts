import { refuse } from "../../core/check.ts";

export type Canvas = HTMLCanvasElement | OffscreenCanvas;

/** Null where there is no page. */
export function createCanvas(): HTMLCanvasElement | null {
  if (typeof document === "undefined") return null;
  const canvas = document.createElement("canvas");
  canvas.style.display = "block";
  return canvas;
}

/** Code that ran on headless-gl or jsdom passes a stub for a canvas, on which nothing can be shown. */
function isStub(canvas: Canvas): boolean {
  return typeof OffscreenCanvas === "undefined" || !/Canvas/.test(Object.prototype.toString.call(canvas));
}

/**
 * What the engine is given to draw on. It would take control of an element, but three.js apps read and set the
 * element's `width` and `height`, so it gets the element's own context and no more.
 */
export function drawingSurfaceOf(canvas: Canvas): OffscreenCanvas | undefined {
  if (typeof canvas !== "object" || ("nodeType" in canvas && !("getContext" in canvas))) {
    refuse("canvas", "a canvas element or an OffscreenCanvas", canvas);
  }
  if (isStub(canvas)) return undefined;
  return { getContext: canvas.getContext.bind(canvas) } as OffscreenCanvas;
}

/** Resizing clears a canvas. The next frame takes a while, so the old picture is stretched over it until then. */
export function resize(canvas: Canvas, width: number, height: number): void {
  if (canvas.width === width && canvas.height === height) return;
  if (isStub(canvas)) {
    Object.assign(canvas, { width, height });
    return;
  }
  const former = new OffscreenCanvas(canvas.width || 1, canvas.height || 1);
  if (canvas.width * canvas.height > 0) former.getContext("2d")?.drawImage(canvas, 0, 0);
  Object.assign(canvas, { width, height });
  (canvas as OffscreenCanvas).getContext("2d")?.drawImage(former, 0, 0, width, height);
}
