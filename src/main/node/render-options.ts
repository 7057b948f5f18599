import {
  checkBoolean,
  checkChoice,
  checkInstance,
  checkInteger,
  checkNumber,
  checkOptions,
  refuse,
} from "../../core/check.ts";
import { MAX_TARGET_SIZE } from "../../core/kernels/raster/constants.ts";
import { alphaOf } from "../../core/math/color.ts";
import type { Texture } from "../../core/scene/texture.ts";
import type { LoadModelOptions, Source } from "../loaders/index.ts";
import { checkCallback } from "../loaders/load.ts";
import { type Angles, checkStudioOptions, STUDIO_OPTION_NAMES, type StudioOptions } from "../studio/options.ts";
import { FORMAT_NAMES, type FormatName } from "./picture-formats.ts";
import { checkViews, type View } from "./views.ts";

export const ANTIALIAS_MODES = ["ssaa", "msaa", "fxaa", "none"] as const;
export const MAX_FRAMES = 3600;
const DEFAULT_SIDE = 1024;
const DEFAULT_FPS = 25;
const DEFAULT_QUALITY = 90;
const MAX_FPS = 120;

export interface RenderFileOptions extends Omit<StudioOptions, "environment">, LoadModelOptions {
  /** An equirectangular picture that lights the model: what `loadTexture` takes or, to load it only once, what it gave. */
  environment?: Source | Texture | undefined;
  /** `"800x600"`, `[800, 600]`, or one number for a square; 1024 by default. */
  size?: number | string | readonly [width: number, height: number] | undefined;
  /** In place of `size`. If only one of `width` and `height` is given, the picture is square. */
  width?: number | undefined;
  height?: number | undefined;
  /** By default `"ssaa"` for a model with textures or sharp highlights, and otherwise `"msaa"`. */
  antialias?: (typeof ANTIALIAS_MODES)[number] | undefined;
  /** `"png"` by default. */
  format?: FormatName | undefined;
  /** Of a JPEG or a WebP, from 1 to 100; 90 by default. At 100, a WebP is lossless. */
  quality?: number | undefined;
  /** Makes an animated PNG or WebP of that many frames, in which the model turns once. */
  turntable?: number | undefined;
  /** Makes an animated PNG or WebP in which the clip plays. */
  animate?: boolean | undefined;
  /** Frames a second of an animation; 25 by default. */
  fps?: number | undefined;
  /** Threads besides the caller. By default, enough to use every core. */
  workers?: number | undefined;
  /** Is told of each thing that the model lacks, such as a texture. By default, they go to the console. */
  onWarning?: ((warning: string) => void) | undefined;
}

/** Checked options, sorted by who takes them. */
export interface RenderPlan
  extends Pick<RenderFileOptions, "antialias" | "environment" | "turntable" | "animate" | "workers" | "onWarning"> {
  width: number;
  height: number;
  format: FormatName;
  quality: number;
  fps: number;
  /** Whether each frame is a file of its own. */
  splitsFrames: boolean;
  /** One with no angles, if none were given. */
  views: Angles[];
  studio: StudioOptions;
  loading: LoadModelOptions;
}

const OPTION_NAMES = [
  ...(["size", "width", "height", "antialias", "turntable", "animate", "fps", "workers"] as const),
  ...(["format", "quality", "views"] as const),
  ...STUDIO_OPTION_NAMES,
  ...(["signal", "limits", "resolve", "onProgress", "onWarning"] as const),
];

function sidesOf({ size, width, height }: RenderFileOptions): readonly number[] {
  if (size === undefined) return [width ?? height ?? DEFAULT_SIDE, height ?? width ?? DEFAULT_SIDE];
  if (width !== undefined || height !== undefined) refuse("size", "left out beside width and height", size);
  if (typeof size === "number") return [size, size];
  if (Array.isArray(size) && size.length === 2) return size;
  const match = typeof size === "string" && /^(\d+)(?:[x×](\d+))?$/i.exec(size);
  if (!match) refuse("size", "a width and a height such as 800x600, or one number for a square", size);
  return [Number(match[1]), Number(match[2] ?? match[1])];
}

type PlanOptions = RenderFileOptions & { views?: readonly View[] | undefined };

/** For options that are each valid. */
function checkCombination(options: PlanOptions, splitsFrames: boolean): void {
  const { format = "png", quality, background, turntable, animate, views, camera } = options;
  if (background === "environment" && options.environment === undefined) {
    refuse("background", "a colour unless there is an environment", background);
  }
  if (views && camera !== undefined) refuse("camera", "left out beside views", camera);
  if (format === "png" && quality !== undefined) refuse("quality", "left out for a PNG, which is lossless", quality);
  if (format !== "jpeg") return;
  if ((turntable !== undefined || animate) && !splitsFrames) refuse("format", "png or webp for an animation", format);
  const isPicture = background === undefined || background === "environment";
  if (!isPicture && (background === null || background === "transparent" || alphaOf("background", background) < 1)) {
    refuse("background", "opaque for a JPEG, which has no transparency", background);
  }
}

export function planRender(options: PlanOptions, splitsFrames = false): RenderPlan {
  checkOptions("renderFile", options, OPTION_NAMES);
  const { format = "png", quality = DEFAULT_QUALITY, views } = options;
  const { antialias, fps = DEFAULT_FPS, turntable, animate, workers, onWarning } = options;
  const { signal, limits, resolve, onProgress } = options;
  const [width, height] = sidesOf(options);
  if (signal !== undefined) checkInstance("signal", signal, AbortSignal, "an AbortSignal");
  checkCallback("onWarning", onWarning);
  const plan = {
    format: checkChoice("format", format, FORMAT_NAMES),
    quality: checkInteger("quality", quality, 1, 100),
    views: views === undefined ? [{}] : checkViews(views),
    splitsFrames,
    width: checkInteger("width", width, 1, MAX_TARGET_SIZE),
    height: checkInteger("height", height, 1, MAX_TARGET_SIZE),
    antialias: antialias === undefined ? undefined : checkChoice("antialias", antialias, ANTIALIAS_MODES),
    fps: checkNumber("fps", fps, 1, MAX_FPS),
    turntable: turntable === undefined ? undefined : checkInteger("turntable", turntable, 2, MAX_FRAMES),
    animate: animate !== undefined && checkBoolean("animate", animate),
    workers: workers === undefined ? undefined : checkInteger("workers", workers, 0, 255),
    onWarning,
    environment: options.environment,
    studio: checkStudioOptions({ ...options, environment: undefined }),
    loading: { signal, limits, resolve, onProgress },
  };
  checkCombination(options, splitsFrames);
  return plan;
}
