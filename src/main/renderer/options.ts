import type { Antialias } from "../../core/effects/antialias.ts";
import type { Effect } from "../../core/effects/effect.ts";

/** Who draws the tiles: the calling thread alone, it and the workers, or the workers alone. */
export type RasterMode = "main" | "shared" | "workers";

/** The options that are also writable properties of a renderer, and apply from the next frame. */
export interface RendererSettings {
  /** `"shared"` by default. */
  raster?: RasterMode | undefined;
  /**
   * `"none"` by default. `"fxaa"` smooths the edges of the finished picture. `"msaa"` covers four samples in each pixel
   * and shades it about once. `"ssaa"` draws and shades 2x2 samples for each pixel.
   */
  antialias?: Antialias | undefined;
  /** From `rastile/effects`. They apply in order, after antialiasing. */
  effects?: readonly Effect[] | undefined;
  /** True by default. Without it, every object goes through the pipeline; the picture is the same. */
  culling?: boolean | undefined;
  /** `"threads"` tints each tile by the thread that drew it. */
  debugView?: "none" | "threads" | undefined;
  /** Adds a `timeline` of every job to the statistics. */
  timeline?: boolean | undefined;
  /** How many pixels a level of detail may be off by; 1 by default. It applies to geometry that has levels. */
  lodError?: number | undefined;
  /** The seconds that shaders read as `time`. It starts at 0, and `loop` adds each `dt` before its callback. */
  time?: number | undefined;
  /** `pick` and effects see a blended pixel whose alpha is above this; 0.05 by default. At 1, they see through all. */
  pickAlpha?: number | undefined;
  /** If set, `loop` lowers the resolution as far as it must to hold this frame rate. */
  targetFps?: number | null | undefined;
  /** A worker that shows no life for this many milliseconds is replaced, and its frame redone. 5000 by default. */
  stallTimeout?: number | undefined;
}

export interface RendererOptions extends RendererSettings {
  /** Where frames are shown. An element is followed in size until `setSize` is called. */
  canvas?: HTMLCanvasElement | OffscreenCanvas | undefined;
  /** In pixels, up to 8192. Needed without a canvas. */
  width?: number | undefined;
  height?: number | undefined;
  /** Threads besides the caller. By default, enough to use every core; 0 runs everything on the caller. */
  workers?: number | undefined;
  /** Pixels for each CSS pixel of a canvas element; the screen's by default. */
  pixelRatio?: number | undefined;
  /** The most memory, in bytes, that the pool may take; 2 GiB by default. */
  memoryLimit?: number | undefined;
  /** Where the page serves `rastile/worker.js`, if its Content Security Policy forbids workers from blobs. */
  workerUrl?: string | URL | undefined;
}

export interface RenderOptions {
  /** Aborting it rejects the call with `aborted`, and stops the frame. */
  signal?: AbortSignal | undefined;
}

/** What is left out is the renderer's own. */
export interface CaptureOptions extends RenderOptions, Pick<RendererSettings, "antialias" | "effects"> {
  width?: number | undefined;
  height?: number | undefined;
}
