// Shows a drawing buffer on its canvas, through a 2D context that the app never sees.
import type { Session } from "../../core/gl/api/session.ts";
import { bytesOf } from "../../core/gl/idl/types.ts";
import type { FrameClock } from "./frame-clock.ts";
import { type Context2D, canPutPremultiplied, putPremultiplied } from "./premultiplied-frames.ts";

export class Presenter {
  readonly #session: Session;
  readonly #context: Context2D;
  readonly #clock: FrameClock;
  /** Whether a browser would composite the canvas. If not, its drawing buffer is never cleared. */
  readonly #isOnScreen: () => boolean;
  #picture: ImageData | undefined;
  #isScheduled = false;
  /** Whether the canvas has lost its picture, as it does when its size is set. */
  #isBlank = false;
  /** Whether the drawing buffer has been cleared since the picture that the canvas shows. */
  #isStale = false;
  #isDetached = false;

  constructor(session: Session, context: Context2D, clock: FrameClock, isOnScreen: () => boolean) {
    this.#session = session;
    this.#context = context;
    this.#clock = clock;
    this.#isOnScreen = isOnScreen;
  }

  onChange(): void {
    // A ResizeObserver runs after the clock's turn, and waiting for the next would show one blank frame.
    if (this.#isBlank) queueMicrotask(() => this.show());
    if (!this.#isScheduled) this.#clock.atEndOfFrame(() => this.#composite());
    this.#isScheduled = true;
    this.#isStale = false;
  }

  onResize(): void {
    const { drawingBuffer } = this.#session.context;
    drawingBuffer.isDirty = false;
    this.#isBlank = true;
    if (drawingBuffer.onCanvasSized()) drawingBuffer.markDirty();
  }

  /** `transferToImageBitmap` has taken the picture, which even `preserveDrawingBuffer` does not keep. */
  onTransfer(): void {
    this.#session.context.drawingBuffer.expire();
  }

  /** What `drawImage` and its like are to read: the canvas, unless its drawing buffer has been cleared. */
  source(): object {
    const { canvas } = this.#context;
    this.show();
    if (!this.#isStale) return canvas;
    const cleared = new OffscreenCanvas(canvas.width, canvas.height);
    cleared.getContext("2d", { alpha: this.#session.attributes.alpha })?.clearRect(0, 0, canvas.width, canvas.height);
    return cleared;
  }

  /** Shows the picture for the last time, and leaves the canvas alone from then on. */
  detach(): void {
    this.show();
    this.#isDetached = true;
  }

  /** Brings the canvas up to date. */
  show(): void {
    if (this.#isDetached) return;
    const { context: gl, colorSpace } = this.#session;
    const { canvas } = this.#context;
    if (gl.isLost) this.#context.clearRect(0, 0, canvas.width, canvas.height);
    if (gl.isLost || !gl.drawingBuffer.isDirty) return;
    gl.drawingBuffer.isDirty = this.#isBlank = false;
    if (canvas.width * canvas.height === 0) return;
    try {
      const { width, height } = gl.drawingBuffer.surface;
      if (
        this.#picture?.width !== width ||
        this.#picture.height !== height ||
        this.#picture.colorSpace !== colorSpace
      ) {
        this.#picture = this.#context.createImageData(width, height, { colorSpace });
      }
      this.#put(this.#picture);
    } catch (thrown) {
      gl.report("presenting", thrown);
    }
  }

  #put(picture: ImageData): void {
    const { context: gl, attributes, colorSpace } = this.#session;
    const { width, height } = this.#context.canvas;
    const fits = picture.width === width && picture.height === height;
    // A VideoFrame costs several times what `putImageData` does, so it is only for pictures that need it.
    const mayGlow =
      fits && colorSpace === "srgb" && attributes.alpha && attributes.premultipliedAlpha && canPutPremultiplied();
    const glows = gl.drawingBuffer.readPicture(bytesOf(picture.data), mayGlow ? "straight-if-exact" : "straight");
    if (glows) putPremultiplied(this.#context, picture);
    else if (fits) this.#context.putImageData(picture, 0, 0);
    else {
      const unscaled = new OffscreenCanvas(picture.width, picture.height);
      unscaled.getContext("2d")?.putImageData(picture, 0, 0);
      this.#context.globalCompositeOperation = "copy";
      this.#context.drawImage(unscaled, 0, 0, width, height);
    }
  }

  #composite(): void {
    const { context, attributes } = this.#session;
    this.#isScheduled = false;
    this.show();
    this.#isStale = !attributes.preserveDrawingBuffer && this.#isOnScreen();
    if (this.#isStale) context.drawingBuffer.expire();
  }
}
