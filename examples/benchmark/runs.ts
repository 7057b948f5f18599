// The timed runs. Each may change the scene and the renderer as it likes: the page puts them back.
import type { RasterMode, Renderer } from "rastile";
import { formatNumber } from "../gallery/dom.ts";
import { CORES, RASTER_MODES } from "../gallery/switches.ts";
import { findLoadLimit, type LoadLimit, type LoadStep } from "./auto-run.ts";
import { SweepChart } from "./charts.ts";
import type { DrawFrame, Measurement } from "./measure.ts";
import type { Results, ResultsOptions, ResultTable } from "./results.ts";
import type { Rig } from "./rig.ts";
import type { Row } from "./save.ts";
import type { BenchmarkScene } from "./scene.ts";
import { sweepThreads } from "./sweep.ts";

export interface RunContext {
  renderer: Renderer;
  canvas: HTMLCanvasElement;
  rig: Rig;
  scenes: readonly BenchmarkScene[];
  results: Results;
  /** Times the scene as it is now, showing that description meanwhile. Rejects if the run is stopped. */
  measure(description: string): Promise<Measurement>;
  /** The same, for frames that the run draws itself. */
  measureFrames(description: string, draw: DrawFrame): Promise<Measurement>;
}

const milliseconds = (ms: number): string => `${formatNumber(ms, 1)} ms`;
const describeLoad = ({ source, load }: Rig): string => `${source.name} · ${source.unit}: ${formatNumber(load)}`;

function machineConditions(): Row {
  return { cores: navigator.hardwareConcurrency, browser: navigator.userAgent, date: new Date().toISOString() };
}

function conditionsOf({ renderer, rig }: RunContext): Row {
  const { width, height, lodError } = renderer;
  return { width, height, light: rig.lighting, levelOfDetail: lodError > 0, ...machineConditions() };
}

function describeView({ renderer, rig }: RunContext): string {
  const detail = renderer.lodError > 0 ? "on" : "off";
  return `${renderer.width}×${renderer.height} pixels · light: ${rig.lighting} · level of detail: ${detail}`;
}

function addLoadLimit(table: ResultTable, scene: BenchmarkScene, { held, missed }: LoadLimit): void {
  const row = {
    scene: scene.name,
    load: held?.load ?? 0,
    triangles: held?.triangles ?? 0,
    medianMs: held?.medianMs ?? null,
    missedLoad: missed?.load ?? null,
    missedMs: missed?.medianMs ?? null,
  };
  const missText = ({ load, medianMs }: LoadStep): string => `${formatNumber(load)} in ${milliseconds(medianMs)}`;
  table.add(row, [
    scene.name,
    ...(held
      ? [formatNumber(held.load), formatNumber(held.triangles), milliseconds(held.medianMs)]
      : ["none", "–", "–"]),
    missed ? missText(missed) : "none",
  ]);
}

/** Finds each scene's highest load at 60 fps. */
export async function autoRun(context: RunContext): Promise<void> {
  const { renderer, rig, scenes, results, measure } = context;
  const { workers, raster } = renderer;
  const table = results.open({
    title: "Auto run",
    summary: `${describeView(context)} · workers: ${workers} · raster mode: ${raster}`,
    conditions: { workers, raster, ...conditionsOf(context) },
    headings: ["Scene", "Highest load at 60 fps", "Triangles", "Median frame", "Lowest miss"],
  });
  for (const scene of scenes) {
    await rig.show(scene, 1);
    const limit = await findLoadLimit(scene.maxLoad, (load) => {
      rig.load = load;
      return measure(describeLoad(rig));
    });
    addLoadLimit(table, scene, limit);
  }
}

/** `measureStep` is called once the renderer has that many workers and that mode. */
async function sweep(
  { renderer, results }: RunContext,
  heading: Pick<ResultsOptions, "title" | "summary" | "conditions">,
  modes: readonly RasterMode[],
  measureStep: (workers: number, raster: RasterMode) => Promise<Measurement>,
): Promise<void> {
  if (!crossOriginIsolated) throw new Error("A thread sweep needs workers, and so a cross-origin isolated page");
  const charts = [new SweepChart("speedUp", CORES, modes), new SweepChart("efficiency", CORES, modes)];
  const headings = ["Raster mode", "Threads", "Workers", "Median frame", "Speed-up", "Efficiency"];
  const table = results.open({ ...heading, headings, charts });
  async function measureWith(workers: number, raster: RasterMode): Promise<Measurement> {
    renderer.raster = raster;
    await renderer.setWorkers(workers);
    return measureStep(workers, raster);
  }
  const points = [];
  for await (const point of sweepThreads(CORES, measureWith, modes)) {
    const { raster, threads, workers, medianMs, speedUp, efficiency } = point;
    const gains = [`${formatNumber(speedUp, 2)}×`, `${formatNumber(efficiency * 100)}%`];
    table.add({ ...point }, [raster, `${threads}`, `${workers}`, milliseconds(medianMs), ...gains]);
    points.push(point);
    for (const chart of charts) chart.show(points);
  }
}

/** Times the present scene and load on every number of threads, in every raster mode. */
export function threadSweep(context: RunContext): Promise<void> {
  const { rig, measure } = context;
  const heading = {
    title: "Thread sweep",
    summary: `${describeLoad(rig)} · ${describeView(context)}`,
    conditions: { scene: rig.source.name, load: rig.load, ...conditionsOf(context) },
  };
  return sweep(context, heading, RASTER_MODES, (workers, raster) =>
    measure(`Workers: ${workers} · raster mode: ${raster}`),
  );
}

/**
 * The same for a WebGL app, whose caller always shares the work. Its context takes the renderer's pool, so its workers
 * have started before its first frame.
 */
export async function webglSweep(context: RunContext): Promise<void> {
  const { WebGLRig } = await import("./webgl-rig.ts");
  const rig = new WebGLRig(context.canvas);
  const heading = {
    title: "WebGL sweep",
    summary: `Orrery, a three.js app on rastile's WebGL · ${rig.size.width}×${rig.size.height} pixels`,
    conditions: { scene: "Orrery", ...rig.size, ...machineConditions() },
  };
  try {
    await sweep(context, heading, ["shared"], (workers) =>
      context.measureFrames(`WebGL · workers: ${workers}`, rig.start(workers)),
    );
  } finally {
    rig.dispose();
  }
}
