const WARM_UP_SHARE = 0.3;
const MIN_WARM_UP_FRAMES = 2;
const MIN_FRAMES = 5;

export interface Measurement {
  /** From one finished frame to the next, animating and presenting included. */
  medianMs: number;
  frames: number;
  triangles: number;
}

/** Poses a scene for that moment and draws it. Gives its number of triangles once the frame is complete. */
export type DrawFrame = (seconds: number) => Promise<number>;

function median(values: readonly number[]): number {
  const sorted = values.toSorted((left, right) => left - right);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * Draws frames back to back, not at the screen's pace, which would hide every time under its period.
 * The next frame is always waiting, as in a running loop, and every run sees the same poses.
 */
async function drawFor(draw: DrawFrame, signal: AbortSignal, seconds: number, minFrames: number) {
  let frame = 0;
  const submit = (): Promise<number> => draw(frame++ / 60);
  const intervals: number[] = [];
  const endMs = performance.now() + seconds * 1000;
  let running = submit();
  let finishedMs: number | undefined;
  while (!signal.aborted && (intervals.length < minFrames || performance.now() < endMs)) {
    const waiting = submit();
    // If the running frame fails, its error is the one to report.
    waiting.catch(() => {});
    await running;
    const now = performance.now();
    if (finishedMs !== undefined) intervals.push(now - finishedMs);
    [running, finishedMs] = [waiting, now];
  }
  const triangles = await running;
  signal.throwIfAborted();
  return { intervals, triangles };
}

/** Lets the page lay itself out and paint. A hidden page waits here until it is shown. */
export function nextPaint(): Promise<void> {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}

export async function measure(draw: DrawFrame, signal: AbortSignal, seconds: number): Promise<Measurement> {
  await nextPaint();
  signal.throwIfAborted();
  let wasHidden = document.hidden;
  const onHide = (): boolean => (wasHidden = true);
  document.addEventListener("visibilitychange", onHide, { signal, once: true });
  await drawFor(draw, signal, seconds * WARM_UP_SHARE, MIN_WARM_UP_FRAMES);
  const { intervals, triangles } = await drawFor(draw, signal, seconds, MIN_FRAMES);
  document.removeEventListener("visibilitychange", onHide);
  // Browsers slow a hidden page down, so its times say nothing about the machine.
  if (wasHidden) return measure(draw, signal, seconds);
  return { medianMs: median(intervals), frames: intervals.length, triangles };
}
