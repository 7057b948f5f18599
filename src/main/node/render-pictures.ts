import { RastileError } from "../../core/errors.ts";
import { Model } from "../../core/formats/model.ts";
import { uploadAhead } from "../../core/pipeline/upload-ahead.ts";
import { Points } from "../../core/scene/drawables.ts";
import type { SceneNode } from "../../core/scene/node.ts";
import { Texture } from "../../core/scene/texture.ts";
import { search } from "../../core/scene/tree.ts";
import type { ModelSource } from "../loaders/index.ts";
import type { LoadHooks } from "../loaders/load.ts";
import { loadModelOn, locateModel } from "../loaders/load-model.ts";
import { loadTextureOn } from "../loaders/load-texture.ts";
import { nodePlatform } from "../loaders/node/platform.ts";
import type { Pixels } from "../pixels.ts";
import type { Renderer } from "../renderer/renderer.ts";
import { runInSlices } from "../slices.ts";
import { antialiasFor } from "../studio/antialias.ts";
import { cannotDraw, withFileName } from "../studio/messages.ts";
import { Studio } from "../studio/studio.ts";
import { budgetOf, partsOf } from "./given-model.ts";
import { PICTURE_FORMATS } from "./picture-formats.ts";
import { MAX_FRAMES, type RenderPlan } from "./render-options.ts";
import { warmUp } from "./renderers.ts";
import { defaultScheduler, Lease, type Scheduler } from "./scheduler.ts";

/** What `loadModel` takes, or what it gave. */
export type RenderSource = ModelSource | Model;

export interface RenderHooks extends Pick<LoadHooks, "onReference"> {
  /** Is called when the model has loaded, and so has told of all that it refers to. */
  onLoad?(): void;
  /** With the share of all frames that is done. */
  onFrame?(share: number): void;
  scheduler?: Scheduler | undefined;
}

interface Frame extends Pixels {
  view: number;
  /** Among the `count` frames of its view. */
  index: number;
  count: number;
}

export type PictureFile = Uint8Array<ArrayBuffer>;

/** How many frames there are, and how far the clip moves on in each. It plays a whole number of times, to loop. */
function timeline({ turntable, animate, fps }: RenderPlan, clipSeconds: number): { count: number; step: number } {
  if (!animate || clipSeconds === 0) return { count: turntable ?? 1, step: 0 };
  const count = turntable ?? Math.max(Math.round(clipSeconds * fps), 2);
  if (count > MAX_FRAMES) {
    throw new RastileError(
      "limit-exceeded",
      `its clip takes ${count} frames at ${fps} fps, and the most is ${MAX_FRAMES}`,
    );
  }
  const plays = Math.max(Math.round(count / fps / clipSeconds), 1);
  return { count, step: (plays * clipSeconds) / count };
}

/** In pixels. */
const CLOUD_LOD_ERROR = 0.5;

async function* drawFrames(
  studio: Studio,
  plan: RenderPlan,
  renderer: Renderer,
  signal?: AbortSignal,
): AsyncGenerator<Frame> {
  const { width, height, antialias = antialiasFor(studio.model), turntable, views } = plan;
  const { count, step } = timeline(plan, studio.clip?.duration ?? 0);
  const reach = views.length > 1 ? studio.reachOf(width, height, views) : 0;
  const start = studio.time;
  // A file's picture shows every voxel, however large the model. Only a dense cloud may leave points out.
  const hasCloud = search<SceneNode>(studio.model, (node) => node instanceof Points && !!node.geometry.pointLevels);
  renderer.lodError = hasCloud ? CLOUD_LOD_ERROR : 0;
  for (const [view, angles] of views.entries()) {
    if (view > 0 && step > 0) studio.time = start;
    studio.frame(width, height, angles, reach);
    for (let index = 0; index < count; index++) {
      if (index > 0 && step > 0) studio.time += step;
      if (index > 0 && turntable) studio.circle((-2 * Math.PI) / count);
      await studio.prepare(renderer, signal);
      const pixels = await renderer.capture(studio.scene, studio.camera, { width, height, antialias, signal });
      yield { ...pixels, view, index, count };
    }
  }
}

async function* encodeFrames(
  frames: AsyncIterable<Frame>,
  plan: RenderPlan,
  { onFrame }: RenderHooks,
  signal?: AbortSignal,
): AsyncGenerator<PictureFile> {
  const format = PICTURE_FORMATS[plan.format];
  const compressed: Buffer[] = [];
  for await (const frame of frames) {
    const { view, index, count } = frame;
    compressed.push(await format.compress(frame, plan, signal));
    onFrame?.((view + (index + 1) / count) / plan.views.length);
    if (plan.splitsFrames || index === count - 1) yield format.join(compressed.splice(0), plan);
  }
}

async function environmentOf(plan: RenderPlan, lease: Lease, signal?: AbortSignal): Promise<Texture | undefined> {
  const { environment, loading } = plan;
  if (environment === undefined) return undefined;
  if (environment instanceof Texture) {
    await lease.reserveEnvironment(0, environment.width * environment.height);
    return environment;
  }
  const reserve: LoadHooks["reserve"] = ({ bytes, texels }, coming) =>
    lease.reserveEnvironment(bytes.spent + coming, texels.spent);
  return loadTextureOn(nodePlatform, environment, { signal, limits: loading.limits }, { reserve });
}

/**
 * Loads a model, gives its picture files one by one, and frees it. Of a model that is given, a clone is drawn. Every
 * error names the file.
 */
export async function* renderPictures(
  source: RenderSource,
  plan: RenderPlan,
  hooks: RenderHooks = {},
): AsyncGenerator<PictureFile> {
  const { onReference, onLoad, scheduler = defaultScheduler } = hooks;
  const name =
    source instanceof Model ? source.name || "The model" : locateModel(source, plan.loading, nodePlatform).name;
  const { width, height, antialias = "ssaa", workers, turntable, animate, loading } = plan;
  const { onWarning = (warning) => console.warn(`rastile: ${withFileName(name, warning)}`) } = plan;
  // Many calls may share the caller's signal, and Node warns of one that has many listeners.
  const signal = loading.signal && AbortSignal.any([loading.signal]);
  warmUp({ workers, memoryLimit: scheduler.limits.sharedPool }, plan.environment === undefined);
  const lease = new Lease(scheduler, signal);
  let model: Model | undefined;
  let studio: Studio | undefined;
  let environment: Texture | undefined;
  try {
    if (source instanceof Model) {
      const budget = budgetOf(source, name, loading.limits);
      model = source.clone();
      await lease.reserveModel(budget, 0);
    } else {
      const reserve = lease.reserveModel.bind(lease);
      model = await loadModelOn(nodePlatform, source, { ...loading, signal }, { onReference, reserve });
      onLoad?.();
      for (const warning of model.warnings) onWarning(warning);
    }
    if (model.clips.length === 0 && (animate || plan.studio.time !== undefined)) {
      onWarning("It has no animation, so it is drawn at rest");
    }
    environment = await environmentOf(plan, lease, signal);
    // Set-up takes time and memory too, so it waits for the call's turn to draw.
    const needs = {
      samples: width * height * (antialias === "ssaa" ? 4 : 1),
      hasGlass: partsOf(model).some(({ material }) => material.transmission > 0),
      encodingBytes: width * height * PICTURE_FORMATS[plan.format].bytesPerPixel,
    };
    const renderer = await lease.takeRenderer(needs, workers);
    const setUp = Studio.setUp(
      model,
      { ...plan.studio, environment },
      { turns: turntable !== undefined, plays: animate },
    );
    studio = await runInSlices(setUp, nodePlatform.nextTask, signal);
    for (const warning of studio.warnings) onWarning(warning);
    await runInSlices(uploadAhead(renderer.cache, model), nodePlatform.nextTask, signal);
    yield* encodeFrames(drawFrames(studio, plan, renderer, signal), plan, hooks, signal);
  } catch (error) {
    if (signal?.aborted)
      throw new RastileError("aborted", `The render of ${name} was aborted`, { cause: signal.reason });
    throw model ? cannotDraw(name, error) : error;
  } finally {
    (studio ?? model)?.dispose();
    if (environment !== plan.environment) environment?.dispose();
    lease.release();
  }
}
