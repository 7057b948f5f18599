import type { FrameStats } from "rastile";

const REPORT_INTERVAL_MS = 250;

export interface FrameTimes {
  /** From the frame before to this one, as the user sees them. */
  frameMs: number;
  /** From the call of `render` until the pixels were complete. */
  engineMs: number;
}

export interface FrameReport<Stats = FrameStats> extends FrameTimes {
  /** The frames since the last report, whose mean times this one gives. */
  frames: FrameTimes[];
  /** The last frame that has been presented, and so has all its times. */
  latest: Stats;
}

/**
 * Returns a function to call on each turn of a loop, which ignores the turns in which no frame finished.
 * It reports a few times a second, so that the page's own drawing costs little.
 */
export function meterFrames<Stats extends { frameMs: number } = FrameStats>(
  signal: AbortSignal,
  report: (report: FrameReport<Stats>) => void,
): (stats?: Stats) => void {
  let frames: FrameTimes[] = [];
  let previous: { stats: Stats; seenMs: number } | undefined;
  let reportedMs = performance.now();
  const mean = (key: keyof FrameTimes): number => frames.reduce((sum, frame) => sum + frame[key], 0) / frames.length;
  // A hidden page draws nothing, and that pause must not count as a slow frame.
  document.addEventListener("visibilitychange", () => (previous = undefined), { signal });

  return (stats) => {
    if (!stats || stats === previous?.stats) return;
    const now = performance.now();
    const before = previous;
    previous = { stats, seenMs: now };
    if (!before) return;
    frames.push({ frameMs: now - before.seenMs, engineMs: stats.frameMs });
    if (now - reportedMs < REPORT_INTERVAL_MS) return;
    report({ frameMs: mean("frameMs"), engineMs: mean("engineMs"), frames, latest: before.stats });
    frames = [];
    reportedMs = now;
  };
}
