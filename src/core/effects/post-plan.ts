import type { LoadableModule } from "../jobs/loadable-module.ts";
import { MAX_TARGET_SIZE, TILE_SIZE } from "../kernels/raster/constants.ts";
import type { Viewport } from "../pipeline/view.ts";
import type { Scene } from "../scene/scene.ts";
import { type Antialias, FXAA, MULTISAMPLED_KERNELS, resolveTo } from "./antialias.ts";
import type { Effect } from "./effect.ts";
import type { EffectFrame, EffectSnapshot } from "./pass-list.ts";

const SSAA_SAMPLES = 2;

/** The tiles cannot have no pixels. For a picture that has none, they get a few of their own, and this drops them. */
const DISCARD: EffectSnapshot = { plan() {} };

/** How a frame gets from its tiles to its picture. */
export interface PostPlan {
  /** The whole picture, as the tiles are drawn. */
  viewport: Viewport;
  /**
   * If its samples would not fit one target, the picture is supersampled in these parts instead. Each is drawn and
   * resolved in turn, before the effects.
   */
  parts: { viewport: Viewport; resolve: EffectSnapshot }[];
  /** With none, the tiles are drawn straight to the picture. */
  effects: EffectSnapshot[];
  /** What bins and draws the tiles, if the scene's plain kernels do not. */
  kernels?: LoadableModule | undefined;
  /** All that those need. */
  modules: LoadableModule[];
  /** Whether bytes are linear light, and not sRGB. */
  isLinear: boolean;
}

/** Even spans that start on tiles, as `[start, length]`. */
function spansOf(length: number): [number, number][] {
  const count = Math.ceil((SSAA_SAMPLES * length) / MAX_TARGET_SIZE);
  const span = TILE_SIZE * Math.ceil(length / count / TILE_SIZE);
  return Array.from({ length: count }, (_, index) => [index * span, Math.min(span, length - index * span)]);
}

function partsOf(whole: Viewport): PostPlan["parts"] {
  return spansOf(whole.height).flatMap(([top, height]) =>
    spansOf(whole.width).map(([left, width]) => {
      const viewport = { ...whole, left, top, width, height, samples: SSAA_SAMPLES };
      return { viewport, resolve: resolveTo(viewport) };
    }),
  );
}

/** With the settings that its effects have now. */
export function planPost(scene: Scene, frame: EffectFrame, antialias: Antialias, wanted: readonly Effect[]): PostPlan {
  const [width, height] = frame.size;
  const isLinear = scene.colorSpace === "linear";
  const pictureSize = [width || 1, height || 1] as const;
  const viewport = { pictureSize, left: 0, top: 0, width: pictureSize[0], height: pictureSize[1], samples: 1 };
  if (width * height === 0) return { viewport, parts: [], effects: [DISCARD], modules: [], isLinear };
  const effects = wanted.filter(({ enabled }) => enabled).flatMap((effect) => effect.snapshot(frame) ?? []);
  const parts = antialias === "ssaa" ? partsOf(viewport) : [];
  if (antialias === "fxaa") effects.unshift(FXAA);
  if (parts.length === 1) {
    viewport.samples = SSAA_SAMPLES;
    effects.unshift(...parts.splice(0).map(({ resolve }) => resolve));
  }
  const modules = [...effects, ...parts.map(({ resolve }) => resolve)].flatMap(({ module, shader }) =>
    [module ?? [], shader ?? []].flat(),
  );
  const kernels = antialias === "msaa" ? MULTISAMPLED_KERNELS : undefined;
  if (kernels) modules.push(kernels);
  return { viewport, parts, effects, kernels, modules, isLinear };
}
