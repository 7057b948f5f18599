// A canvas that is shown nowhere, for Node, workers and tests.
import { checkInteger } from "../../core/check.ts";
import type { Pixels } from "../pixels.ts";
import { attachContext, attachedOf, contextOfKind, type Environment, readAttributes, versionOf } from "./contexts.ts";
import { joinNativeClasses } from "./native-classes.ts";
import { dataUrlOf, pictureOf, pngOf } from "./pictures.ts";

/** It is never presented, so what is drawn stays until it is cleared or resized. */
export class WebGLCanvas extends EventTarget {
  /** Libraries write to it. It has no effect. */
  readonly style: Record<string, string> = {};
  readonly #environment: Environment;
  #width: number;
  #height: number;

  /** @internal */
  constructor(width: number, height: number, environment: Environment) {
    super();
    this.#width = checkInteger("width", width, 0);
    this.#height = checkInteger("height", height, 0);
    this.#environment = environment;
  }

  get width(): number {
    return this.#width;
  }

  /** As on an element, a fraction is dropped, and a new size clears the picture. */
  set width(width: number) {
    this.#width = checkInteger("width", Math.trunc(width), 0);
    attachedOf(this)?.session.context.drawingBuffer.onCanvasSized();
  }

  get height(): number {
    return this.#height;
  }

  set height(height: number) {
    this.#height = checkInteger("height", Math.trunc(height), 0);
    attachedOf(this)?.session.context.drawingBuffer.onCanvasSized();
  }

  get clientWidth(): number {
    return this.#width;
  }

  get clientHeight(): number {
    return this.#height;
  }

  /** It gives null for any other kind, and for another version than the first call asked for. */
  getContext(kind: "webgl2", attributes?: WebGLContextAttributes): WebGL2RenderingContext;
  getContext(kind: "webgl" | "experimental-webgl", attributes?: WebGLContextAttributes): WebGLRenderingContext;
  getContext(kind: string, attributes?: unknown): object | null;
  getContext(kind: string, attributes?: unknown): object | null {
    const attached = attachedOf(this);
    if (attached) return contextOfKind(attached, kind);
    const version = versionOf(kind);
    if (!version) return null;
    const { gl } = attachContext(this, version, readAttributes(attributes), this.#environment);
    return joinNativeClasses(this.#environment.scope, gl);
  }

  /** RGBA bytes with straight alpha, top row first. It waits for all that has been drawn. */
  readPixels(): Pixels {
    const { width, height } = this;
    const session = attachedOf(this)?.session;
    return session ? pictureOf(session) : { width, height, data: new Uint8ClampedArray(4 * width * height) };
  }

  /** The bytes of a PNG file. */
  toPNG(): Uint8Array<ArrayBuffer> {
    return pngOf(this.readPixels());
  }

  /** Always of a PNG file. */
  toDataURL(): string {
    return dataUrlOf(this.readPixels());
  }

  /** Frees the context's memory at once, by losing it. A canvas that is dropped does so when it is collected. */
  dispose(): void {
    attachedOf(this)?.session.context.lose();
  }
}
