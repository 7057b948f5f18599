// Shows a drawing buffer on its canvas, through a 2D context that the app never sees.
//
// A browser shows what was drawn in an animation frame at the end of that frame, but gives scripts no turn there. So while
// an app keeps drawing, the presenter asks for each next frame from a task just after the last, when the app has already
// asked for its own, and so runs after it. That task is also where a shown buffer expires.
import type { Session } from "../../core/gl/api/session.ts";
import { bytesOf } from "../../core/gl/idl/types.ts";
import type { Platform } from "../pool/platform.ts";
import { type Context2D, canPutPremultiplied, putPremultiplied } from "./premultiplied-frames.ts";

/** How many frames without a change it waits for the next, before it stops asking for frames. */
const IDLE_FRAMES = 8;

export class Presenter {
  readonly #session: Session;
  readonly #context: Context2D;
  readonly #platform: Platform;
  /** Whether a browser would composite the canvas. If not, its drawing buffer is never cleared. */
  readonly #isOnScreen: () => boolean;
  #picture: ImageData | undefined;
  #phase: "idle" | "awaiting-frame" | "in-frame" = "idle";
  #idleFrames = 0;
  /** Whether the canvas has lost its picture, as it does when its size is set. */
  #isBlank = false;
  #hasChanged = false;

  constructor(session: Session, context: Context2D, platform: Platform, isOnScreen: () => boolean) {
    this.#session = session;
    this.#context = context;
    this.#platform = platform;
    this.#isOnScreen = isOnScreen;
  }

  onChange(): void {
    this.#hasChanged = true;
    // Our turn in this frame is past, or waiting for the next would show one blank frame.
    if (this.#phase === "in-frame" || this.#isBlank) queueMicrotask(() => this.show());
    if (this.#phase !== "idle") return;
    this.#phase = "awaiting-frame";
    this.#platform.defer(() => this.#afterFrame());
  }

  onResize(): void {
    const { drawingBuffer } = this.#session.context;
    drawingBuffer.isDirty = false;
    this.#isBlank = true;
    if (drawingBuffer.onCanvasSized()) drawingBuffer.markDirty();
  }

  /** `transferToImageBitmap` has taken the picture. */
  onTransfer(): void {
    const { context, attributes } = this.#session;
    if (attributes.preserveDrawingBuffer) context.drawingBuffer.markDirty();
    else context.drawingBuffer.expire();
  }

  /** Brings the canvas up to date. */
  show(): void {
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
    const isPremultiplied = attributes.alpha && attributes.premultipliedAlpha;
    const staysPremultiplied = isPremultiplied && fits && colorSpace === "srgb" && canPutPremultiplied();
    gl.drawingBuffer.readPicture(bytesOf(picture.data), staysPremultiplied ? "as-drawn" : "straight");
    if (staysPremultiplied) putPremultiplied(this.#context, picture);
    else if (fits) this.#context.putImageData(picture, 0, 0);
    else {
      const unscaled = new OffscreenCanvas(picture.width, picture.height);
      unscaled.getContext("2d")?.putImageData(picture, 0, 0);
      this.#context.globalCompositeOperation = "copy";
      this.#context.drawImage(unscaled, 0, 0, width, height);
    }
  }

  #onFrame(): void {
    this.show();
    this.#phase = "in-frame";
    this.#platform.defer(() => this.#afterFrame());
  }

  #afterFrame(): void {
    const { context, attributes } = this.#session;
    this.show();
    if (this.#hasChanged && !attributes.preserveDrawingBuffer && this.#isOnScreen()) context.drawingBuffer.expire();
    this.#idleFrames = this.#hasChanged ? 0 : this.#idleFrames + 1;
    this.#hasChanged = false;
    this.#phase = this.#idleFrames < IDLE_FRAMES ? "awaiting-frame" : "idle";
    if (this.#phase !== "idle") this.#platform.onNextRefresh(() => this.#onFrame());
  }
}
