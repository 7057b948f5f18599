import type { JobLog } from "../jobs/log.ts";
import { Stage } from "../kernels/scene/constants.ts";
import { STAGE_NAMES, type StageName, type ThreadStats, type TimelineEntry } from "./statistics.ts";

/** The name that users know each of the kernels' stages by. */
const NAMES: Record<number, StageName> = {
  [Stage.Mesh]: "unpack",
  [Stage.Mipmap]: "unpack",
  [Stage.JoinMipmaps]: "unpack",
  [Stage.Deform]: "deform",
  [Stage.Unpack]: "unpack",
  [Stage.FitShapes]: "unpack",
  [Stage.Place]: "transform",
  [Stage.FitDepth]: "cull",
  [Stage.Cull]: "cull",
  [Stage.FitShadows]: "shadow",
  [Stage.CullShadows]: "shadow",
  [Stage.BinShadows]: "shadow",
  [Stage.DrawShadows]: "shadow",
  [Stage.BinOccluders]: "bin",
  [Stage.Occlude]: "occlude",
  [Stage.Bin]: "bin",
  [Stage.Sort]: "sort",
  [Stage.Raster]: "raster",
  [Stage.Resume]: "raster",
  [Stage.Effects]: "effects",
};

/** A step's label is its stage. From `Stage.Effects` on, labels count the passes. */
function nameOf(label: number): StageName {
  return NAMES[Math.min(label, Stage.Effects)];
}

const ZEROS = /* @__PURE__ */ Object.fromEntries(STAGE_NAMES.map((name) => [name, 0]));

/** A frame takes two for each thread, and a copy is far quicker than building one. */
export function zeroForEachStage(): Record<StageName, number> {
  return { ...ZEROS } as Record<StageName, number>;
}

export function threadStatsOf(log: JobLog): ThreadStats[] {
  return Array.from({ length: log.threadCount }, (_, thread) => {
    const stats = { busyMs: 0, stageMs: zeroForEachStage(), jobs: zeroForEachStage() };
    for (let label = 0; label < log.labelCount; label++) {
      const jobCount = log.jobCount(thread, label);
      if (jobCount === 0) continue;
      const [name, milliseconds] = [nameOf(label), log.milliseconds(thread, label)];
      stats.busyMs += milliseconds;
      stats.stageMs[name] += milliseconds;
      stats.jobs[name] += jobCount;
    }
    return stats;
  });
}

/** Counted from `since`, which is this thread's `performance.now()`. Steps count from 1: the snapshot is step 0. */
export function timelineOf(log: JobLog, since: number): TimelineEntry[] {
  return log.timeline().map(({ thread, label, start, duration }) => {
    const startMs = Math.max(start - since, 0);
    return { thread, stage: nameOf(label), step: label + 1, startMs, endMs: startMs + duration };
  });
}
