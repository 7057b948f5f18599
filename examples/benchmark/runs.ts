// The two timed runs. Each may change the scene and the renderer as it likes: the page puts them back.
import type { Renderer } from "rastile";
import { formatNumber } from "../gallery/dom.ts";
import { CORES } from "../gallery/switches.ts";
import { findLoadLimit, type LoadLimit, type LoadStep } from "./auto-run.ts";
import { SweepChart } from "./charts.ts";
import type { Measurement } from "./measure.ts";
import type { Results, ResultTable } from "./results.ts";
import type { Rig } from "./rig.ts";
import type { Row } from "./save.ts";
import type { BenchmarkScene } from "./scene.ts";
import { sweepThreads } from "./sweep.ts";

export interface RunContext {
  renderer: Renderer;
  rig: Rig;
  scenes: readonly BenchmarkScene[];
  results: Results;
  /** Times the scene as it is now, showing that description meanwhile. Rejects if the run is stopped. */
  measure(description: string): Promise<Measurement>;
}

const milliseconds = (ms: number): string => `${formatNumber(ms, 1)} ms`;
const describeLoad = ({ source, load }: Rig): string => `${source.name} · ${source.unit}: ${formatNumber(load)}`;

function conditionsOf({ renderer, rig }: RunContext): Row {
  return {
    width: renderer.width,
    height: renderer.height,
    light: rig.lighting,
    levelOfDetail: renderer.lodError > 0,
    cores: navigator.hardwareConcurrency,
    browser: navigator.userAgent,
    date: new Date().toISOString(),
  };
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

/** Times the present scene and load on every number of threads, in every raster mode. */
export async function threadSweep(context: RunContext): Promise<void> {
  const { renderer, rig, results, measure } = context;
  if (!crossOriginIsolated) throw new Error("A thread sweep needs workers, and so a cross-origin isolated page");
  const charts = [new SweepChart("speedUp", CORES), new SweepChart("efficiency", CORES)];
  const table = results.open({
    title: "Thread sweep",
    summary: `${describeLoad(rig)} · ${describeView(context)}`,
    conditions: { scene: rig.source.name, load: rig.load, ...conditionsOf(context) },
    headings: ["Raster mode", "Threads", "Workers", "Median frame", "Speed-up", "Efficiency"],
    charts,
  });
  const sweep = sweepThreads(CORES, async (workers, raster) => {
    renderer.raster = raster;
    await renderer.setWorkers(workers);
    return measure(`Workers: ${workers} · raster mode: ${raster}`);
  });
  const points = [];
  for await (const point of sweep) {
    const { raster, threads, workers, medianMs, speedUp, efficiency } = point;
    const gains = [`${formatNumber(speedUp, 2)}×`, `${formatNumber(efficiency * 100)}%`];
    table.add({ ...point }, [raster, `${threads}`, `${workers}`, milliseconds(medianMs), ...gains]);
    points.push(point);
    for (const chart of charts) chart.show(points);
  }
}
