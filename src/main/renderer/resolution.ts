const LOWEST_SCALE = 0.25;
const SCALE_STEPS = 32;
/** Frames that are measured before each decision. Their median counts, so one hiccup changes nothing. */
const WINDOW = 5;
// Shares of a frame's budget: the scale falls above the first, rises below the second, and aims between them.
const TOO_SLOW = 0.95;
const TOO_EASY = 0.65;
const AIM = 0.8;

/** Chooses the share of the full width and height at which frames fit their budget. */
export class DynamicResolution {
  scale = 1;
  readonly #times: number[] = [];

  reset(): void {
    this.scale = 1;
    this.#times.length = 0;
  }

  /** Takes the time of a frame that was drawn at `scale`. */
  observe(scale: number, milliseconds: number, targetFps: number): void {
    if (scale !== this.scale || this.#times.push(milliseconds) < WINDOW) return;
    const load = (this.#times.splice(0).sort((a, b) => a - b)[WINDOW >> 1] * targetFps) / 1000;
    if (load <= TOO_SLOW && load >= TOO_EASY) return;
    // Time grows at most with the square of the scale, so a step up never overshoots.
    const steps = Math.floor(this.scale * Math.sqrt(AIM / load) * SCALE_STEPS);
    this.scale = Math.min(Math.max(steps / SCALE_STEPS, LOWEST_SCALE), 1);
  }
}
