import type { PostPlan } from "../../core/effects/post-plan.ts";
import type { JobLog } from "../../core/jobs/log.ts";
import type { Heap } from "../../core/memory/heap.ts";
import type { Picture } from "../../core/pipeline/picture.ts";
import type { Snapshot } from "../../core/pipeline/snapshot.ts";
import { threadStatsOf, timelineOf, zeroForEachStage } from "../../core/pipeline/stage-times.ts";
import { addCallerStage, type FrameStats, STAGE_NAMES } from "../../core/pipeline/statistics.ts";
import type { Size } from "./canvas.ts";
import type { RasterMode } from "./options.ts";
import type { Picker } from "./picker.ts";

export interface DrawnFrame {
  picture: Picture;
  /** If the request has a `pickingSize`. It is to be released, as the picture is. */
  picker: Pick<Picker, "pick" | "release"> | undefined;
  stats: FrameStats;
  /** The `performance.now()` that the statistics count from. */
  calledAt: number;
  /** The time that the frame took, less the time that it waited for others. */
  drawingMs: number;
}

export function releaseDrawn({ picture, picker }: DrawnFrame): void {
  picture.block.release();
  picker?.release();
}

/** A frame that an engine is asked to draw. Exactly one of `onDrawn` and `onFailed` is called, unless it is replaced. */
export interface FrameRequest {
  /** The frames of one owner are drawn in order. */
  owner: object;
  snapshot: Snapshot;
  size: Size;
  post: PostPlan;
  /** If the frame can be picked from: the size in whose pixels that is asked. */
  pickingSize?: Size | undefined;
  raster: RasterMode;
  stallTimeout: number;
  /** How many times a thread failed while it was drawn. */
  faults?: number;
  /** It has lacked memory or met a fault among other frames, and now waits until none runs. */
  runsAlone?: boolean;
  keepsTimeline: boolean;
  calledAt: number;
  snapshotMs: number;
  /** Called when the frame starts. The engine owns the result until it passes it to `onDrawn`. */
  takePicture(heap: Heap, width: number, height: number): Picture;
  onDrawn(drawn: DrawnFrame): void;
  onFailed(error: unknown): void;
}

export function statsOf(request: FrameRequest, log: JobLog, trianglesDrawn: number): FrameStats {
  const { block, triangleCount, uploadedBytes } = request.snapshot;
  const threads = threadStatsOf(log);
  const stageMs = zeroForEachStage();
  for (const thread of threads) for (const name of STAGE_NAMES) stageMs[name] += thread.stageMs[name];
  const stats: FrameStats = {
    width: request.size[0],
    height: request.size[1],
    trianglesIn: triangleCount,
    trianglesCulled: triangleCount - trianglesDrawn,
    trianglesDrawn,
    frameMs: performance.now() - request.calledAt,
    stageMs,
    threads,
    uploadedBytes,
    memoryBytes: block.heap.bytes.length,
  };
  if (request.keepsTimeline) stats.timeline = timelineOf(log, request.calledAt);
  addCallerStage(stats, "snapshot", 0, request.snapshotMs);
  return stats;
}
