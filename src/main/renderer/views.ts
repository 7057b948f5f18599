// Several views in one picture. Each is a frame of its own, and the caller joins them when the last is drawn.
import type { Picked } from "../../core/pipeline/id-map.ts";
import type { Picture } from "../../core/pipeline/picture.ts";
import { type FrameStats, STAGE_NAMES } from "../../core/pipeline/statistics.ts";
import { type Camera, checkViewport } from "../../core/scene/cameras.ts";
import type { Size } from "./canvas.ts";
import type { DrawnFrame } from "./frame-request.ts";

/** In pixels. */
export interface ViewRect {
  left: number;
  top: number;
  size: Size;
}

/** Edges are rounded, and not sizes, so that views which meet leave no gap. */
export function rectOf({ viewport }: Camera, size: Size): ViewRect {
  if (!viewport) return { left: 0, top: 0, size };
  const { left, top, width, height } = checkViewport(viewport);
  const [x, y, right, bottom] = [left, top, left + width, top + height].map((share, edge) =>
    Math.round(Math.fround(share) * size[edge % 2]),
  );
  return { left: x, top: y, size: [right - x, bottom - y] };
}

function paste(picture: Picture, views: readonly DrawnFrame[], rects: readonly ViewRect[], background: number): void {
  const { bytes } = picture;
  picture.forgetFills();
  new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4).fill(background);
  for (const [index, { left, top }] of rects.entries()) {
    const { bytes: rows, width, height } = views[index].picture;
    for (let row = 0; row < height; row++) {
      bytes.set(rows.subarray(4 * row * width, 4 * (row + 1) * width), 4 * ((top + row) * picture.width + left));
    }
  }
}

/** `delay` is how much later the view's times count from. */
function addStats(sum: FrameStats, view: FrameStats, delay: number): void {
  for (const name of ["trianglesIn", "trianglesCulled", "trianglesDrawn", "uploadedBytes"] as const)
    sum[name] += view[name];
  for (const [index, { busyMs, stageMs, jobs }] of view.threads.entries()) {
    const thread = sum.threads[index];
    thread.busyMs += busyMs;
    for (const name of STAGE_NAMES) {
      sum.stageMs[name] += stageMs[name];
      thread.stageMs[name] += stageMs[name];
      thread.jobs[name] += jobs[name];
    }
  }
  const firstStep = (sum.timeline?.at(-1)?.step ?? 0) + 1;
  for (const job of view.timeline ?? []) {
    sum.timeline?.push({ ...job, step: firstStep + job.step, startMs: job.startMs + delay, endMs: job.endMs + delay });
  }
}

function pickerOf(views: readonly DrawnFrame[], rects: readonly ViewRect[]): DrawnFrame["picker"] {
  return {
    pick(x: number, y: number): Picked | null {
      const index = rects.findLastIndex(
        ({ left, top, size }) => x >= left && y >= top && x < left + size[0] && y < top + size[1],
      );
      return views[index]?.picker?.pick(x - rects[index].left, y - rects[index].top) ?? null;
    },
    release(): void {
      for (const { picker } of views) picker?.release();
    },
  };
}

/** Takes the views over. `picked` are their places in the pixels that `pick` is asked in. */
export function joinViews(
  picture: Picture,
  views: readonly DrawnFrame[],
  { drawn, picked, background }: { drawn: ViewRect[]; picked: ViewRect[]; background: number },
): DrawnFrame {
  const [{ stats, calledAt }, ...others] = views;
  paste(picture, views, drawn, background);
  for (const view of views) view.picture.block.release();
  for (const view of others) addStats(stats, view.stats, view.calledAt - calledAt);
  stats.timeline?.sort((a, b) => a.startMs - b.startMs);
  const { width, height, block } = picture;
  Object.assign(stats, { width, height, frameMs: performance.now() - calledAt, memoryBytes: block.heap.bytes.length });
  const drawingMs = views.reduce((sum, view) => sum + view.drawingMs, 0);
  return { picture, picker: pickerOf(views, picked), stats, calledAt, drawingMs };
}
