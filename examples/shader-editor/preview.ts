import type { DemoContext } from "../gallery/demo.ts";
import { element, formatNumber, Readouts, showPixels } from "../gallery/dom.ts";
import { meterFrames } from "../gallery/frame-meter.ts";
import { drawingSize, type Resolution } from "../gallery/resolution.ts";
import { Runner } from "./runner.ts";
import type { Inputs } from "./shader-canvas.ts";

/** Keeps drawing the last shader that worked, and tries each new one in its place. */
export class Preview {
  readonly canvas = element("canvas");
  readonly readouts = new Readouts(["fps", "Engine", "Pixels"]);
  resolution: Resolution = "360p";
  isPaused = false;
  /** What is drawn while the text has errors. */
  #lastGood: string | undefined;
  #untried: string | undefined;
  #pointer: Inputs["pointer"] = [0.5, 0.5];

  /** `fallback` is drawn if the first shader to be tried has errors. */
  constructor(fallback: string) {
    this.#lastGood = fallback;
    const { canvas } = this;
    const point = ({ buttons, offsetX, offsetY, pointerId }: PointerEvent): void => {
      if (buttons !== 1) return;
      canvas.setPointerCapture(pointerId);
      const clamp = (share: number): number => Math.min(Math.max(share, 0), 1);
      this.#pointer = [clamp(offsetX / canvas.clientWidth), clamp(1 - offsetY / canvas.clientHeight)];
    };
    for (const type of ["pointerdown", "pointermove"] as const) canvas.addEventListener(type, point);
  }

  try(source: string): void {
    this.#untried = source;
  }

  /** Draws until the user leaves. `onLog` hears of each shader that was tried, and of one that fails later. */
  async run({ own, signal }: DemoContext, onLog: (source: string, log: string) => void): Promise<void> {
    const runner = own(new Runner());
    const meter = meterFrames<{ frameMs: number }>(signal, ({ frameMs, engineMs }) =>
      this.readouts.set({
        fps: formatNumber(1000 / frameMs, frameMs > 100 ? 1 : 0),
        Engine: `${formatNumber(engineMs, 1)} ms`,
        Pixels: `${this.canvas.width}×${this.canvas.height}`,
      }),
    );
    let [time, lastMs, lastInputs] = [0, performance.now(), ""];
    while (!signal.aborted) {
      const nextRefresh = new Promise(requestAnimationFrame);
      const startMs = performance.now();
      if (!this.isPaused) time += Math.min((startMs - lastMs) / 1000, 0.25);
      lastMs = startMs;
      const inputs = { ...drawingSize(this.canvas, this.resolution), time, pointer: this.#pointer };
      const untried = this.#untried;
      const source = untried ?? this.#lastGood;
      this.#untried = undefined;

      if (source !== undefined && (untried !== undefined || JSON.stringify(inputs) !== lastInputs)) {
        const { log, picture } = await runner.draw(source, inputs);
        if (untried !== undefined || !picture) onLog(source, log);
        if (picture) {
          showPixels(this.canvas, picture);
          meter({ frameMs: performance.now() - startMs });
          this.#lastGood = source;
          lastInputs = JSON.stringify(inputs);
        } else if (source === this.#lastGood) {
          this.#lastGood = undefined;
        }
      }
      await nextRefresh;
    }
  }
}
