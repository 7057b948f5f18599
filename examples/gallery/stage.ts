import { createRenderer, type FrameStats, type Renderer } from "rastile";
import { Pane } from "tweakpane";
import type { DemoContext, View } from "./demo.ts";
import { element, formatNumber, Readouts } from "./dom.ts";
import { type FrameReport, meterFrames } from "./frame-meter.ts";
import { StageLayout } from "./layout.ts";
import { addRendererSwitches } from "./switches.ts";

export interface Stage {
  canvas: HTMLCanvasElement;
  renderer: Renderer;
  layout: StageLayout;
  /** The panel of switches, to which a demo may add its own. */
  pane: Pane;
  /** Draws the view, calling `update` before each frame, until the user leaves or the returned function is called. */
  play(view: View, update: (dt: number) => void, onReport?: (report: FrameReport) => void): () => void;
}

/** A phone's screen has 3, which more than doubles the work for little that shows. */
const MAX_PIXEL_RATIO = 2;

const READOUT_LABELS = ["fps", "Frame", "Engine", "Triangles", "Drawn", "Pixels"] as const;

function readoutTexts({ frameMs, engineMs, latest }: FrameReport): Record<(typeof READOUT_LABELS)[number], string> {
  return {
    fps: formatNumber(1000 / frameMs, frameMs > 100 ? 1 : 0),
    Frame: `${formatNumber(frameMs, 1)} ms`,
    Engine: `${formatNumber(engineMs, 1)} ms`,
    Triangles: formatNumber(latest.trianglesIn),
    Drawn: formatNumber(latest.trianglesDrawn),
    Pixels: `${latest.width}×${latest.height}`,
  };
}

/** What most demos need: a canvas, its renderer, live figures and the renderer's switches, laid out in `root`. */
export async function createStage(context: DemoContext, root = context.root): Promise<Stage> {
  const canvas = element("canvas");
  const readouts = new Readouts(READOUT_LABELS);
  const layout = new StageLayout(root, canvas, readouts.element);
  const container = layout.addSettings();

  const pixelRatio = devicePixelRatio > MAX_PIXEL_RATIO ? MAX_PIXEL_RATIO : undefined;
  const renderer = context.own(await createRenderer({ canvas, pixelRatio }));
  const pane = context.own(new Pane({ container }));
  addRendererSwitches(pane, renderer, context);

  const play: Stage["play"] = ({ scene, camera }, update, onReport) => {
    const stopping = new AbortController();
    const signal = AbortSignal.any([context.signal, stopping.signal]);
    const meter = meterFrames(signal, (report) => {
      readouts.set(readoutTexts(report));
      onReport?.(report);
    });
    const onFrame = (dt: number, stats: FrameStats | undefined): void => {
      meter(stats);
      update(dt);
    };
    if (!signal.aborted) signal.addEventListener("abort", renderer.loop(scene, camera, onFrame));
    return () => stopping.abort();
  };
  return { canvas, renderer, layout, pane, play };
}
