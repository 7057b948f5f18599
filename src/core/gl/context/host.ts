// What a context needs of the canvas and the platform around it.
import type { Device } from "../device/device.ts";

export interface ContextAttributes {
  alpha: boolean;
  antialias: boolean;
  depth: boolean;
  desynchronized: boolean;
  failIfMajorPerformanceCaveat: boolean;
  powerPreference: string;
  premultipliedAlpha: boolean;
  preserveDrawingBuffer: boolean;
  stencil: boolean;
  xrCompatible: boolean;
}

export type ColorSpace = "srgb" | "display-p3";

export interface SourceRequest {
  /** A host that can give either kind of alpha gives this one. */
  readonly premultiplies: boolean;
  /** Undefined for the colours as the source holds them. */
  readonly colorSpace: ColorSpace | undefined;
  /** Whether the texture has room for more than eight bits of a channel. */
  readonly isDeep: boolean;
}

/** RGBA pixels of an image, a canvas or the like, top row first. */
export interface SourcePixels {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array | Float32Array;
  readonly isPremultiplied: boolean;
  /** An ImageBitmap is never flipped, whatever `pixelStorei` says. */
  readonly isBitmap?: boolean;
}

export interface Host {
  /** What apps know as `gl.canvas`. */
  readonly canvas: { readonly width: number; readonly height: number };
  /** Extensions of its own, by name. */
  readonly extensions?: Readonly<Record<string, object>>;
  openDevice(onLost: (reason: Error) => void): Device;
  /** The drawing buffer differs from what was last shown. It is called once until the picture is taken. */
  onChange(): void;
  /** It throws a TypeError for what is no source, a GLError for a source that has no pixels, or a SecurityError. */
  readSource(source: object, request: SourceRequest): SourcePixels;
  /** Runs `task` soon, in a task of its own. */
  later(task: () => void): void;
  /** Sends the canvas a WebGLContextEvent. It returns whether a listener prevented the default. */
  dispatch(type: string, statusMessage: string): boolean;
  warn(message: string): void;
}
