// The canvas, which the engine and WebGL both show their pictures on, through its one 2D context.
import { refuse } from "../../core/check.ts";
import type { Session } from "../../core/gl/api/session.ts";
import { hookCanvasUsers, presenters } from "../webgl/canvas-hooks.ts";
import { type Attached, attachContext, type Environment, readAttributes } from "../webgl/contexts.ts";
import { frameClockOf } from "../webgl/frame-clock.ts";
import { joinNativeClasses } from "../webgl/native-classes.ts";
import { type Context2D, IN_SOFTWARE } from "../webgl/premultiplied-frames.ts";
import { Presenter } from "../webgl/presenter.ts";
import { createContextEvent } from "../webgl/scope.ts";

export type Canvas = HTMLCanvasElement | OffscreenCanvas;

/** That of a new canvas. */
const DEFAULT_SIZE = { width: 300, height: 150 };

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
  return { getContext: () => (canvas as OffscreenCanvas).getContext("2d", IN_SOFTWARE) } as unknown as OffscreenCanvas;
}

/** What the canvas asks of its renderer. */
export interface CanvasOwner {
  /** Brings the engine's latest frame to the canvas. */
  finish(): void;
  getContext(): unknown;
}

/** What three's `WebGLRenderer` takes for its canvas. It stands for the app's, which may be a stub, or missing. */
export class SharedCanvas extends EventTarget {
  readonly element: Canvas | null;
  readonly style: object;
  /** As three.js last set them. `resize` hands them on. */
  width: number;
  height: number;
  readonly #environment: Environment;
  readonly #context: Context2D | null;
  #attached: Attached | undefined;
  #presenter: Presenter | undefined;

  constructor(element: Canvas | null, environment: Environment) {
    super();
    this.element = element;
    this.style = (element as HTMLCanvasElement | null)?.style ?? {};
    this.#environment = environment;
    this.#context = (element && drawingSurfaceOf(element)?.getContext("2d")) ?? null;
    this.width = element?.width || DEFAULT_SIZE.width;
    this.height = element?.height || DEFAULT_SIZE.height;
    this.resize();
  }

  /** The size in pixels, which an app may also set on its own canvas. */
  get size(): { readonly width: number; readonly height: number } {
    return this.element ?? this;
  }

  get session(): Session {
    return (this.#attached as Attached).session;
  }

  getContext(_kind?: string, attributes?: unknown): WebGL2RenderingContext {
    this.#attached ??= attachContext(this, 2, readAttributes(attributes), this.#environment, {
      canvas: this.size,
      onChange: () => this.#presenter?.onChange(),
    });
    return joinNativeClasses(this.#environment.scope, this.#attached.gl) as WebGL2RenderingContext;
  }

  /** Whether WebGL has left something out, or made its drawing buffer smaller, since the app last asked for errors. */
  hasRunOutOfMemory(): boolean {
    const gl = this.getContext();
    gl.finish();
    const isShrunk = gl.drawingBufferWidth < this.size.width || gl.drawingBufferHeight < this.size.height;
    return isShrunk || this.session.context.errors.has(gl.OUT_OF_MEMORY);
  }

  /** The app hears of a lost context too. */
  override dispatchEvent(event: Event): boolean {
    const { statusMessage } = event as WebGLContextEvent;
    if (this.#context)
      this.element?.dispatchEvent(createContextEvent(this.#environment.scope, event.type, statusMessage));
    return super.dispatchEvent(event);
  }

  /** Lets `toDataURL`, `drawImage` and their like see the engine's frame right after `render`, as they would WebGL's. */
  showEngine(owner: CanvasOwner): void {
    const { element } = this;
    if (!element || !this.#context) return;
    const { scope, platform } = this.#environment;
    hookCanvasUsers(scope);
    // It must have seen the app ask for a frame to know when that frame ends.
    frameClockOf(scope, platform);
    const source = (): object => {
      owner.finish();
      return this.#presenter?.source() ?? element;
    };
    presenters.set(element, { show: source, source, onResize() {}, onTransfer() {} });
    const getContext = (kind: string, options?: unknown): unknown =>
      kind === "webgl2" ? owner.getContext() : Object.getPrototypeOf(element).getContext.call(element, kind, options);
    Object.defineProperty(element, "getContext", { value: getContext, configurable: true, writable: true });
  }

  showWebGL(): void {
    const { element } = this;
    if (!element || !this.#context) return;
    const { scope, platform } = this.#environment;
    const isOnScreen = (): boolean => "isConnected" in element && element.isConnected;
    this.#presenter = new Presenter(this.session, this.#context, frameClockOf(scope, platform), isOnScreen);
    presenters.set(element, this.#presenter);
    // The engine's loop may have started this frame between two refreshes.
    queueMicrotask(() => this.#presenter?.show());
  }

  /** Resizing clears a canvas. The engine's next frame takes a while, so its last is stretched over it until then. */
  resize(): void {
    const { element, width, height } = this;
    if (!element || (element.width === width && element.height === height)) return;
    const keepsPicture = this.#context && !this.#presenter && element.width * element.height > 0;
    const former = keepsPicture ? new OffscreenCanvas(element.width, element.height) : undefined;
    former?.getContext("2d")?.drawImage(element, 0, 0);
    Object.assign(element, { width, height });
    if (former) this.#context?.drawImage(former, 0, 0, width, height);
  }

  /** The picture stays, and another renderer can take the canvas. */
  dispose(): void {
    this.#presenter?.detach();
    this.#attached?.session.context.lose();
    if (!this.element || !this.#context) return;
    presenters.delete(this.element);
    Reflect.deleteProperty(this.element, "getContext");
    this.#context.globalCompositeOperation = "source-over";
  }
}
