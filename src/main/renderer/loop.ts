import type { Platform } from "../pool/platform.ts";

/** After a pause, such as in a hidden tab, the scene moves on by no more than this many seconds. */
const LONGEST_STEP = 0.1;

export interface LoopBody {
  /** Moves the scene on by `dt` seconds. */
  update(dt: number): void;
  /** Starts a frame. It calls `onPixels` when they are complete, which is before they are presented. */
  draw(onPixels: () => void): Promise<unknown>;
  /** How many frames may be in flight at once. */
  depth(): number;
}

/**
 * Draws one frame for each refresh of the display. When frames take longer than that, the next one starts as soon as
 * there is room for it, so that the workers draw while the caller presents. An error stops the loop, and is thrown
 * where nothing catches it. Returns a function that stops it.
 */
export function runLoop(platform: Platform, body: LoopBody): () => void {
  let inFlight = 0;
  let isDue = false;
  let isStopped = false;
  let lastTime: number | undefined;
  let cancel = platform.onNextRefresh(onRefresh);

  function stop(): void {
    isStopped = true;
    cancel();
  }

  async function advance(): Promise<void> {
    if (isStopped || !isDue || inFlight >= body.depth()) return;
    isDue = false;
    cancel = platform.onNextRefresh(onRefresh);
    const time = performance.now();
    try {
      body.update(Math.min((time - (lastTime ?? time)) / 1000, LONGEST_STEP));
      lastTime = time;
      if (isStopped) return;
      inFlight++;
      await body.draw(onPixels);
    } catch (error) {
      stop();
      throw error;
    }
  }

  function onRefresh(): void {
    isDue = true;
    void advance();
  }

  function onPixels(): void {
    inFlight--;
    void advance();
  }

  return stop;
}
