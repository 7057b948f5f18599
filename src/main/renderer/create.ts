import { checkInteger, checkOptions, checkPositive } from "../../core/check.ts";
import { RastileError } from "../../core/errors.ts";
import { PAGE_BYTES } from "../../core/memory/heap.ts";
import type { Platform } from "../pool/platform.ts";
import { checkUrl } from "../pool/url.ts";
import { CanvasPresenter } from "./canvas.ts";
import type { RendererOptions } from "./options.ts";
import { checkSize, Renderer } from "./renderer.ts";
import { SETTING_NAMES } from "./settings.ts";

const OWN_OPTIONS = ["canvas", "width", "height", "workers", "pixelRatio", "memoryLimit", "workerUrl"] as const;
const MEBIBYTE = 2 ** 20;
const LEAST_MEMORY = 4 * MEBIBYTE;
/** Addresses have 32 bits. */
const MOST_MEMORY = 4096 * MEBIBYTE;

export async function createRendererOn(platform: Platform, options: RendererOptions): Promise<Renderer> {
  checkOptions("createRenderer", options, [...OWN_OPTIONS, ...SETTING_NAMES]);
  const { canvas, width, height, pixelRatio, memoryLimit = 2048 * MEBIBYTE, workerUrl } = options;
  checkInteger("memoryLimit", memoryLimit, LEAST_MEMORY, MOST_MEMORY);
  if (pixelRatio !== undefined) checkPositive("pixelRatio", pixelRatio);
  if (canvas === undefined && width === undefined && height === undefined) {
    throw new RastileError("invalid-argument", "createRenderer needs a canvas, or a width and a height");
  }
  const renderer = new Renderer({
    platform,
    pixelRatio,
    workerUrl: workerUrl === undefined ? undefined : checkUrl("workerUrl", workerUrl),
    memoryLimit: Math.min(memoryLimit - (memoryLimit % PAGE_BYTES), MOST_MEMORY - PAGE_BYTES),
    presenter: canvas === undefined ? undefined : new CanvasPresenter(canvas),
  });
  for (const name of SETTING_NAMES) if (options[name] !== undefined) Object.assign(renderer, { [name]: options[name] });
  if (width !== undefined || height !== undefined) renderer.setSize(...checkSize(width as number, height as number, 1));
  const { workers = platform.coreCount - (renderer.raster === "workers" ? 0 : 1) } = options;
  await renderer.setWorkers(workers);
  return renderer;
}
