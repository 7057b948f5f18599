export const STAGE_NAMES = [
  "snapshot",
  "deform",
  "unpack",
  "transform",
  "cull",
  "shadow",
  "occlude",
  "bin",
  "sort",
  "raster",
  "effects",
  "present",
] as const;

/**
 * - `snapshot`: the caller copies what changed, and lays out the frame.
 * - `deform`: skins and morph targets move vertices.
 * - `unpack`: new or edited geometry becomes meshlets, and textures become mipmaps.
 * - `transform`: nodes that moved get their world matrices.
 * - `cull`: objects are tested against the view.
 * - `shadow`: shadow maps are drawn.
 * - `occlude`: the depth of large occluders is drawn, to cull what is behind them.
 * - `bin`: vertices are transformed, and triangles culled, clipped and bucketed by tile.
 * - `sort`: each tile's work is put in order.
 * - `raster`: tiles are rasterized and shaded.
 * - `effects`: antialiasing and post effects run over the picture.
 * - `present`: the caller shows the picture on the canvas.
 */
export type StageName = (typeof STAGE_NAMES)[number];

export interface ThreadStats {
  /** The sum of `stageMs`. */
  busyMs: number;
  stageMs: Record<StageName, number>;
  /** How many jobs of each stage the thread ran. */
  jobs: Record<StageName, number>;
}

export interface TimelineEntry {
  /** An index into `threads`. */
  thread: number;
  stage: StageName;
  /** Jobs of one step may run side by side; a step starts when all of the one before it are done. */
  step: number;
  /** Since `render` was called. */
  startMs: number;
  endMs: number;
}

export interface FrameStats {
  width: number;
  height: number;
  /** The triangles of all visible nodes and their instances. */
  trianglesIn: number;
  /** Those that reached no tile: out of view, hidden, facing away, between pixels, or left out by a level of detail. */
  trianglesCulled: number;
  trianglesDrawn: number;
  /** From the call of `render` until the pixels were complete. */
  frameMs: number;
  /** Summed over all threads. */
  stageMs: Record<StageName, number>;
  /** The calling thread first, then each worker. */
  threads: ThreadStats[];
  /** What the snapshot copied. */
  uploadedBytes: number;
  /** The size of the pool's memory. */
  memoryBytes: number;
  /** Every job, by starting time, if the renderer's `timeline` is on. */
  timeline?: TimelineEntry[];
}

/** @internal Adds work that the caller did outside the kernels: the first step of a frame, or a new last one. */
export function addCallerStage(stats: FrameStats, stage: "snapshot" | "present", startMs: number, endMs: number): void {
  const [caller] = stats.threads;
  stats.stageMs[stage] = caller.stageMs[stage] = endMs - startMs;
  caller.busyMs += endMs - startMs;
  caller.jobs[stage] = 1;
  if (stage === "snapshot") stats.timeline?.unshift({ thread: 0, stage, step: 0, startMs, endMs });
  else stats.timeline?.push({ thread: 0, stage, step: (stats.timeline.at(-1)?.step ?? 0) + 1, startMs, endMs });
}
