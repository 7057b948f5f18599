/** Who draws the tiles: the calling thread alone, it and the workers, or the workers alone. */
export type RasterMode = "main" | "shared" | "workers";

/** The options that are also writable properties of a renderer, and apply from the next frame. */
export interface RendererSettings {
  /** `"shared"` by default. */
  raster?: RasterMode;
  /** True by default. Without it, every object goes through the pipeline; the picture is the same. */
  culling?: boolean;
  /** `"threads"` tints each tile by the thread that drew it. */
  debugView?: "none" | "threads";
  /** Adds a `timeline` of every job to the statistics. */
  timeline?: boolean;
  /** How many pixels a level of detail may be off by; 1 by default. It applies to geometry that has levels. */
  lodError?: number;
  /** If set, `loop` lowers the resolution as far as it must to hold this frame rate. */
  targetFps?: number | null;
}

export interface RendererOptions extends RendererSettings {
  /** Where frames are shown. An element is followed in size until `setSize` is called. */
  canvas?: HTMLCanvasElement | OffscreenCanvas;
  /** In pixels, up to 8192. Needed without a canvas. */
  width?: number;
  height?: number;
  /** Threads besides the caller. By default, enough to use every core; 0 runs everything on the caller. */
  workers?: number;
  /** Pixels for each CSS pixel of a canvas element; the screen's by default. */
  pixelRatio?: number;
  /** The most memory, in bytes, that the pool may take; 2 GiB by default. */
  memoryLimit?: number;
  antialias?: "none";
}

export interface CaptureOptions {
  /** The renderer's own by default, as is `height`. */
  width?: number;
  height?: number;
  signal?: AbortSignal;
}

/** RGBA bytes with straight alpha, top row first. */
export interface Pixels {
  width: number;
  height: number;
  data: Uint8ClampedArray<ArrayBuffer>;
}
