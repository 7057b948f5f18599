import { checkOptions, checkPositive } from "../../core/check.ts";
import { RastileError } from "../../core/errors.ts";
import type { Platform } from "../pool/platform.ts";
import { checkMemoryLimit, defaultWorkers } from "../pool/settings.ts";
import { checkUrl } from "../pool/url.ts";
import { CanvasPresenter } from "./canvas.ts";
import type { RendererOptions } from "./options.ts";
import { checkSize, Renderer } from "./renderer.ts";
import { SETTING_NAMES } from "./settings.ts";

const OWN_OPTIONS = ["canvas", "width", "height", "workers", "pixelRatio", "memoryLimit", "workerUrl"] as const;

export async function createRendererOn(
  platform: Platform,
  options: RendererOptions,
  startsEarly = false,
): Promise<Renderer> {
  checkOptions("createRenderer", options, [...OWN_OPTIONS, ...SETTING_NAMES]);
  const { canvas, width, height, pixelRatio, workerUrl } = options;
  const memoryLimit = checkMemoryLimit(options.memoryLimit);
  if (pixelRatio !== undefined) checkPositive("pixelRatio", pixelRatio);
  if (canvas === undefined && width === undefined && height === undefined) {
    throw new RastileError("invalid-argument", "createRenderer needs a canvas, or a width and a height");
  }
  const renderer = new Renderer({
    platform,
    pixelRatio,
    workerUrl: workerUrl === undefined ? undefined : checkUrl("workerUrl", workerUrl),
    memoryLimit,
    startsEarly,
    presenter: canvas === undefined ? undefined : new CanvasPresenter(canvas),
  });
  for (const name of SETTING_NAMES) if (options[name] !== undefined) Object.assign(renderer, { [name]: options[name] });
  if (width !== undefined || height !== undefined) renderer.setSize(...checkSize(width as number, height as number, 1));
  const { workers = defaultWorkers(platform, memoryLimit, renderer.raster !== "workers") } = options;
  await renderer.setWorkers(workers);
  return renderer;
}
