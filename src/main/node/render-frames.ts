import { RastileError } from "../../core/errors.ts";
import type { Model, Source } from "../loaders/index.ts";
import type { LoadHooks } from "../loaders/load.ts";
import { loadModelOn } from "../loaders/load-model.ts";
import { nodePlatform } from "../loaders/node/platform.ts";
import { locationOf } from "../loaders/source.ts";
import type { Pixels } from "../pixels.ts";
import type { Renderer } from "../renderer/renderer.ts";
import { cannotDraw, withFileName } from "../studio/messages.ts";
import { runInSlices } from "../studio/slices.ts";
import { Studio } from "../studio/studio.ts";
import { MAX_FRAMES, type RenderPlan } from "./render-options.ts";
import { defaultScheduler, Lease, type Scheduler } from "./scheduler.ts";

export interface FrameOptions extends Pick<LoadHooks, "onReference"> {
  /** Is called when the model has loaded, and so has told of all that it refers to. */
  onLoad?(): void;
  scheduler?: Scheduler | undefined;
}

export interface NumberedFrame extends Pixels {
  index: number;
  count: number;
}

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

async function* drawFrames(
  studio: Studio,
  plan: RenderPlan,
  renderer: Renderer,
  signal?: AbortSignal,
): AsyncGenerator<NumberedFrame> {
  const { width, height, antialias, turntable } = plan;
  studio.frame(width, height);
  const { count, step } = timeline(plan, studio.clip?.duration ?? 0);
  for (let index = 0; index < count; index++) {
    if (index > 0 && step > 0) studio.time += step;
    if (index > 0 && turntable) studio.circle((-2 * Math.PI) / count);
    await studio.prepare(renderer, signal);
    const pixels = await renderer.capture(studio.scene, studio.camera, { width, height, antialias, signal });
    yield { ...pixels, index, count };
  }
}

/** Loads a model, gives its pictures one by one, and frees it. Every error names the file. */
export async function* renderFrames(
  source: Source,
  plan: RenderPlan,
  { onReference, onLoad, scheduler = defaultScheduler }: FrameOptions = {},
): AsyncGenerator<NumberedFrame> {
  const { name } = locationOf(source, "The model", nodePlatform);
  const { width, height, antialias, workers, turntable, animate, loading } = plan;
  const { onWarning = (warning) => console.warn(`rastile: ${withFileName(name, warning)}`) } = plan;
  // Many calls may share the caller's signal, and Node warns of one that has many listeners.
  const signal = loading.signal && AbortSignal.any([loading.signal]);
  const lease = new Lease(scheduler, signal);
  let model: Model | undefined;
  let studio: Studio | undefined;
  try {
    model = await loadModelOn(
      nodePlatform,
      source,
      { ...loading, signal },
      { onReference, reserve: lease.reserveModel.bind(lease) },
    );
    onLoad?.();
    for (const warning of model.warnings) onWarning(warning);
    if (model.clips.length === 0 && (animate || plan.studio.time !== undefined)) {
      onWarning("It has no animation, so it is drawn at rest");
    }
    // Set-up takes time and memory too, so it waits for the call's turn to draw.
    const renderer = await lease.takeRenderer(width * height * (antialias === "ssaa" ? 4 : 1), workers);
    const setUp = Studio.setUp(model, plan.studio, { turns: turntable !== undefined, plays: animate });
    studio = await runInSlices(setUp, nodePlatform.nextTask, signal);
    for (const warning of studio.warnings) onWarning(warning);
    yield* drawFrames(studio, plan, renderer, signal);
  } catch (error) {
    if (signal?.aborted)
      throw new RastileError("aborted", `The render of ${name} was aborted`, { cause: signal.reason });
    throw model ? cannotDraw(name, error) : error;
  } finally {
    (studio ?? model)?.dispose();
    lease.release();
  }
}
