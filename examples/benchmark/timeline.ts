import type { FrameStats, StageName } from "rastile";
import { element, formatNumber } from "../gallery/dom.ts";
import { caption } from "./charts.ts";

const STAGE_COLORS: Record<StageName, string> = {
  snapshot: "#e6e9f2",
  deform: "#2f9e8f",
  shadow: "#5c6690",
  effects: "#e8e060",
  unpack: "#c9a27e",
  transform: "#f28fd0",
  cull: "#ba74f0",
  occlude: "#6f86ff",
  bin: "#5ccfe6",
  sort: "#6fdc8c",
  raster: "#ffb454",
  present: "#ff6e60",
};

// In CSS pixels.
const NAME_WIDTH = 64;
const BUSY_WIDTH = 60;
const AXIS_HEIGHT = 16;
const MAX_LANE_HEIGHT = 36;
const TEXT_HEIGHT = 11;

const threadName = (thread: number): string => (thread === 0 ? "main" : `worker ${thread}`);

/** One frame's jobs as bars, with a lane for each thread. */
export class Timeline {
  readonly #canvas = element("canvas", { role: "img" });
  readonly element = element(
    "figure",
    { ariaLabel: "Threads" },
    caption("Threads", STAGE_COLORS),
    element("div", { className: "plot" }, this.#canvas),
  );

  show({ timeline, threads }: FrameStats): void {
    const context = this.#canvas.getContext("2d");
    if (!context || !timeline) return;
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    this.#canvas.width = width * devicePixelRatio;
    this.#canvas.height = height * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = `${TEXT_HEIGHT}px system-ui, sans-serif`;
    context.textBaseline = "middle";

    const spanMs = timeline.reduce((latest, job) => Math.max(latest, job.endMs), 0.001);
    const trackWidth = width - NAME_WIDTH - BUSY_WIDTH;
    const laneHeight = Math.min((height - AXIS_HEIGHT) / threads.length, MAX_LANE_HEIGHT);
    const bar = (thread: number, startMs: number, endMs: number, color: string): void => {
      // A thin gap separates one job's bar from the next.
      const length = Math.max(((endMs - startMs) / spanMs) * trackWidth - 0.5, 0.5);
      context.fillStyle = color;
      context.fillRect(
        NAME_WIDTH + (startMs / spanMs) * trackWidth,
        (thread + 0.1) * laneHeight,
        length,
        laneHeight * 0.8,
      );
    };
    const write = (text: string, x: number, y: number, align: CanvasTextAlign): void => {
      context.fillStyle = "#949db5";
      context.textAlign = align;
      context.fillText(text, x, y);
    };

    const busyTexts = threads.map(({ busyMs }) => `${formatNumber(busyMs, 1)} ms`);
    const lanesPerName = Math.ceil(TEXT_HEIGHT / Math.max(laneHeight, 1));
    busyTexts.forEach((busy, thread) => {
      bar(thread, 0, spanMs, "#232939");
      if (thread % lanesPerName !== 0) return;
      write(threadName(thread), 0, (thread + 0.5) * laneHeight, "left");
      write(busy, width, (thread + 0.5) * laneHeight, "right");
    });
    for (const { thread, startMs, endMs, stage } of timeline) bar(thread, startMs, endMs, STAGE_COLORS[stage]);
    const axisY = threads.length * laneHeight + AXIS_HEIGHT / 2;
    write("0", NAME_WIDTH, axisY, "left");
    write(`${formatNumber(spanMs, 1)} ms`, NAME_WIDTH + trackWidth, axisY, "right");
    write("busy", width, axisY, "right");
    this.#canvas.ariaLabel = busyTexts.map((busy, thread) => `${threadName(thread)} busy for ${busy}`).join(", ");
  }
}
