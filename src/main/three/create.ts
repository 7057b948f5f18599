import { WebGLRenderer, type WebGLRendererParameters } from "three";
import { checkOptions } from "../../core/check.ts";
import type { Platform } from "../pool/platform.ts";
import { createRendererOn } from "../renderer/create.ts";
import type { RendererOptions } from "../renderer/options.ts";
import { type Canvas, createCanvas, drawingSurfaceOf, SharedCanvas } from "./canvas.ts";
import { preload } from "./preload.ts";
import { ThreeRenderer } from "./renderer.ts";

const OWN_OPTIONS = [
  "canvas",
  "width",
  "height",
  "alpha",
  "antialias",
  "workers",
  "raster",
  "memoryLimit",
  "workerUrl",
] as const;

/** Passed on to three's `WebGLRenderer`. */
const WEBGL_OPTIONS = [
  "depth",
  "failIfMajorPerformanceCaveat",
  "logarithmicDepthBuffer",
  "outputBufferType",
  "powerPreference",
  "precision",
  "premultipliedAlpha",
  "preserveDrawingBuffer",
  "reversedDepthBuffer",
  "stencil",
] as const;

export interface ThreeRendererOptions
  extends Pick<WebGLRendererParameters, (typeof WEBGL_OPTIONS)[number]>,
    Pick<RendererOptions, "workers" | "raster" | "memoryLimit" | "workerUrl"> {
  /** By default a new one, where there is a page. */
  canvas?: Canvas | undefined;
  /** As for `setSize`. By default the canvas's own, as is `height`. */
  width?: number | undefined;
  height?: number | undefined;
  /** If true, the clear colour starts out transparent. */
  alpha?: boolean | undefined;
  /** True is `"msaa"`. */
  antialias?: boolean | RendererOptions["antialias"] | undefined;
}

function checkOwnOptions(options: ThreeRendererOptions): ThreeRendererOptions {
  return checkOptions("createThreeRenderer", options, [...OWN_OPTIONS, ...WEBGL_OPTIONS]);
}

function webGLOptionsOf({ antialias = false, ...options }: ThreeRendererOptions): WebGLRendererParameters {
  return { ...options, antialias: antialias !== false && antialias !== "none" };
}

function applySize(renderer: ThreeRenderer | WebGLRenderer, { width, height }: ThreeRendererOptions): void {
  if (width === undefined && height === undefined) return;
  renderer.setSize(width as number, height as number, renderer.domElement?.style !== undefined);
}

export async function createThreeRendererOn(platform: Platform, options: ThreeRendererOptions): Promise<ThreeRenderer> {
  const {
    canvas = createCanvas(),
    antialias = false,
    workers,
    raster,
    memoryLimit,
    workerUrl,
  } = checkOwnOptions(options);
  const engine = await createRendererOn(platform, {
    canvas: canvas ? drawingSurfaceOf(canvas) : undefined,
    width: 1,
    height: 1,
    antialias: antialias === true ? "msaa" : antialias || "none",
    workers,
    raster,
    memoryLimit,
    workerUrl,
  });
  let renderer: ThreeRenderer | undefined;
  try {
    await preload(engine);
    const device = { workers: engine.workers, memoryLimit, workerUrl };
    const shared = new SharedCanvas(canvas, { scope: globalThis, platform, options: device });
    renderer = new ThreeRenderer(engine, platform, shared, webGLOptionsOf(options));
    applySize(renderer, options);
    return renderer;
  } catch (error) {
    await (renderer ?? engine).dispose();
    throw error;
  }
}

/** Tried on a canvas of its own, since a `WebGLRenderer` that fails fills the console with errors. */
function hasWebGL({ failIfMajorPerformanceCaveat }: ThreeRendererOptions): boolean {
  const canvas = createCanvas() ?? (typeof OffscreenCanvas === "undefined" ? null : new OffscreenCanvas(1, 1));
  const context = (canvas as OffscreenCanvas | null)?.getContext("webgl2", { failIfMajorPerformanceCaveat });
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  return Boolean(context);
}

export async function createRendererWithFallbackOn(
  platform: Platform,
  options: ThreeRendererOptions,
): Promise<WebGLRenderer | ThreeRenderer> {
  if (!hasWebGL(checkOwnOptions(options))) return createThreeRendererOn(platform, options);
  let renderer: WebGLRenderer;
  try {
    renderer = new WebGLRenderer(webGLOptionsOf(options));
  } catch {
    return createThreeRendererOn(platform, options);
  }
  applySize(renderer, options);
  return renderer;
}
