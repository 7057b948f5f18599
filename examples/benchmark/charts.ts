import type { RasterMode } from "rastile";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { element } from "../gallery/dom.ts";
import type { FrameTimes } from "../gallery/frame-meter.ts";
import { FRAME_BUDGET_MS } from "./auto-run.ts";
import type { SweepPoint } from "./sweep.ts";

const GRAPH_FRAMES = 240;
const GUIDE_COLOR = "#949db5";
const MODE_COLORS: Record<RasterMode, string> = { main: "#ff7a6b", shared: "#ffb454", workers: "#5ccfe6" };
const AXIS: uPlot.Axis = {
  stroke: GUIDE_COLOR,
  font: "11px system-ui, sans-serif",
  grid: { stroke: "#232939", width: 1 },
  ticks: { show: false },
};

/** A title, and what each colour means. */
export function caption(title: string, colors: Record<string, string>): HTMLElement {
  const keys = Object.entries(colors).map(([label, color]) => {
    const key = element("span", {}, label);
    key.style.setProperty("--key", color);
    return key;
  });
  return element("figcaption", {}, element("b", {}, title), ...keys);
}

interface ChartOptions {
  title: string;
  /** Each line's colour by its label. The last is a dashed guide. */
  lines: Record<string, string>;
  xAxis: uPlot.Axis;
  xRange: [number, number];
  formatY(value: number): string;
  /** The height of the y axis; by default, enough for every value. */
  yLimit?(plot: uPlot): number;
  hasPoints?: boolean;
}

/** Lines over an axis that starts at zero, as large as its place on the page. */
class Chart {
  readonly element: HTMLElement;
  protected readonly plot: uPlot;
  readonly #resizes: ResizeObserver;

  constructor({ title, lines, xAxis, xRange, formatY, yLimit, hasPoints = false }: ChartOptions) {
    const area = element("div", { className: "plot" });
    this.element = element("figure", { ariaLabel: title }, caption(title, lines), area);
    const series = Object.values(lines).map((stroke, index, all): uPlot.Series => {
      if (index === all.length - 1) return { stroke, dash: [4, 4], points: { show: false } };
      return { stroke, width: 1.5, points: { show: hasPoints, size: 7, fill: stroke } };
    });
    const options: uPlot.Options = {
      width: 300,
      height: 100,
      padding: [8, 12, xAxis.show === false ? 8 : 0, 0],
      legend: { show: false },
      cursor: { show: false },
      scales: {
        x: { time: false, range: xRange },
        y: { range: (plot, _min, max) => [0, yLimit?.(plot) ?? (max ?? 1) * 1.15] },
      },
      axes: [
        { ...AXIS, size: 26, ...xAxis },
        { ...AXIS, size: 56, space: 24, values: (_plot, ticks) => ticks.map(formatY) },
      ],
      series: [{}, ...series],
    };
    this.plot = new uPlot(options, [], area);
    this.#resizes = new ResizeObserver(() => this.plot.setSize({ width: area.clientWidth, height: area.clientHeight }));
    this.#resizes.observe(area);
  }

  dispose(): void {
    this.#resizes.disconnect();
    this.plot.destroy();
  }
}

/** One hiccup should run off the top of a graph rather than flatten the rest of it. */
function percentile90(values: (number | null | undefined)[]): number {
  const sorted = values.filter((value) => typeof value === "number").sort((left, right) => left - right);
  return sorted[Math.floor((sorted.length - 1) * 0.9)] ?? 0;
}

/** The times of the latest frames. */
export class FrameGraph extends Chart {
  #frames: FrameTimes[] = [];

  constructor() {
    super({
      title: "Frame time",
      lines: { frame: "#ffb454", engine: "#5ccfe6", "60 fps": GUIDE_COLOR },
      xAxis: { show: false },
      xRange: [0, GRAPH_FRAMES - 1],
      formatY: (ms) => `${ms} ms`,
      yLimit: ({ data: [, frameTimes = []] }) => 1.5 * Math.max(percentile90([...frameTimes]), FRAME_BUDGET_MS),
    });
  }

  add(frames: FrameTimes[]): void {
    this.#frames = [...this.#frames, ...frames].slice(-GRAPH_FRAMES);
    const places = Array.from({ length: GRAPH_FRAMES }, (_, place) => place);
    const line = (key: keyof FrameTimes) => places.map((place) => this.#frames.at(place - GRAPH_FRAMES)?.[key]);
    this.plot.setData([places, line("frameMs"), line("engineMs"), places.map(() => FRAME_BUDGET_MS)]);
  }
}

const SWEEP_MEASURES = {
  speedUp: { title: "Speed-up", ideal: (threads: number) => threads, formatY: (times: number) => `${times}×` },
  efficiency: { title: "Efficiency", ideal: () => 1, formatY: (share: number) => `${Math.round(share * 100)}%` },
};

/** One measure of a sweep by the number of threads, with a line for each raster mode. */
export class SweepChart extends Chart {
  readonly #measure: keyof typeof SWEEP_MEASURES;
  readonly #threadCounts: number[];
  readonly #modes: readonly RasterMode[];

  constructor(measure: keyof typeof SWEEP_MEASURES, cores: number, modes: readonly RasterMode[]) {
    const { title, formatY } = SWEEP_MEASURES[measure];
    super({
      title,
      lines: { ...Object.fromEntries(modes.map((mode) => [mode, MODE_COLORS[mode]])), ideal: GUIDE_COLOR },
      xAxis: {
        label: "threads",
        labelSize: 14,
        labelGap: -6,
        labelFont: AXIS.font,
        incrs: [1, 2, 4, 8, 16, 32],
        space: 24,
      },
      xRange: [0.8, cores + 0.2],
      formatY,
      hasPoints: true,
    });
    this.#measure = measure;
    this.#modes = modes;
    this.#threadCounts = Array.from({ length: cores }, (_, index) => index + 1);
  }

  show(points: readonly SweepPoint[]): void {
    const counts = this.#threadCounts;
    const valueAt = (raster: RasterMode, threads: number): number | undefined =>
      points.find((point) => point.raster === raster && point.threads === threads)?.[this.#measure];
    const lines = this.#modes.map((raster) => counts.map((threads) => valueAt(raster, threads)));
    this.plot.setData([counts, ...lines, counts.map(SWEEP_MEASURES[this.#measure].ideal)]);
  }
}
