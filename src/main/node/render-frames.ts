import { RastileError } from "../../core/errors.ts";
import { loadModel } from "../loaders/index.node.ts";
import type { Model, Source } from "../loaders/index.ts";
import { nodePlatform } from "../loaders/node/platform.ts";
import { placeOf } from "../loaders/source.ts";
import type { Pixels } from "../renderer/options.ts";
import { cannotDraw, Studio } from "../studio/studio.ts";
import { MAX_FRAMES, type RenderPlan } from "./render-options.ts";
import { borrowRenderer } from "./shared-renderers.ts";
import { Turnstile } from "./turnstile.ts";

/** One model is parsed while another is drawn. More at once would take more memory, and no less time. */
const turnstile = new Turnstile(2);

export interface NumberedFrame extends Pixels {
  index: number;
  count: number;
}

/** How many frames there are, and how far the clip moves on in each. It plays a whole number of times, to loop. */
function schedule({ turntable, animate, fps }: RenderPlan, clipSeconds: number): { count: number; step: number } {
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

async function* photograph(model: Model, plan: RenderPlan): AsyncGenerator<NumberedFrame> {
  const { width, height, antialias, turntable, animate } = plan;
  const { signal } = plan.loading;
  const { renderer, giveBack } = await borrowRenderer(plan.workers);
  let studio: Studio | undefined;
  try {
    studio = new Studio(model, plan.studio, { turns: turntable !== undefined, plays: animate });
    studio.frame(width, height);
    const { count, step } = schedule(plan, studio.clip?.duration ?? 0);
    for (let index = 0; index < count; index++) {
      if (index > 0 && step > 0) studio.time += step;
      if (index > 0 && turntable) studio.circle((-2 * Math.PI) / count);
      await studio.prepare(renderer);
      const pixels = await renderer.capture(studio.scene, studio.camera, { width, height, antialias, signal });
      yield { ...pixels, index, count };
    }
  } finally {
    studio?.dispose();
    giveBack();
  }
}

/** Loads a model, gives its pictures one by one, and frees it. Every error names the file. */
export async function* renderFrames(source: Source, plan: RenderPlan): AsyncGenerator<NumberedFrame> {
  const { name } = placeOf(source, "The model", nodePlatform);
  const { signal } = plan.loading;
  let model: Model | undefined;
  let leave: (() => void) | undefined;
  try {
    // A slow server must not hold up the calls behind it, so a download does not wait its turn.
    if (/^https?:/i.test(name)) model = await loadModel(source, plan.loading);
    leave = await turnstile.enter(signal);
    model ??= await loadModel(source, plan.loading);
    for (const warning of model.warnings) plan.onWarning?.(warning);
    if (model.clips.length === 0 && (plan.animate || plan.studio.time !== undefined)) {
      plan.onWarning?.("It has no animation, so it is drawn at rest");
    }
    yield* photograph(model, plan);
  } catch (error) {
    if (signal?.aborted)
      throw new RastileError("aborted", `The render of ${name} was aborted`, { cause: signal.reason });
    throw model ? cannotDraw(name, error) : error;
  } finally {
    model?.dispose();
    leave?.();
  }
}
