import { OrbitControls } from "rastile";
import type { DemoContext } from "../gallery/demo.ts";
import { element } from "../gallery/dom.ts";
import { acceptFiles } from "../gallery/files.ts";
import type { FrameReport } from "../gallery/frame-meter.ts";
import { byFileName } from "../gallery/modules.ts";
import { createStage, type Stage } from "../gallery/stage.ts";
import { addSwitch, choices } from "../gallery/switches.ts";
import { FrameGraph } from "./charts.ts";
import { fileScene } from "./file-scene.ts";
import { LongTasks } from "./long-tasks.ts";
import { measure, nextPaint } from "./measure.ts";
import { Results } from "./results.ts";
import { LIGHTINGS, type Lighting, Rig } from "./rig.ts";
import { autoRun, type RunContext, threadSweep, webglSweep } from "./runs.ts";
import type { BenchmarkScene } from "./scene.ts";
import { Timeline } from "./timeline.ts";
import { Toolbar } from "./toolbar.ts";
import "./style.css";

const SCENES = byFileName(import.meta.glob<BenchmarkScene>("./scenes/*.ts", { eager: true, import: "default" }));

class BenchmarkPage {
  readonly #context: DemoContext;
  readonly #stage: Stage;
  readonly #rig: Rig;
  readonly #controls: OrbitControls;
  readonly #graph: FrameGraph;
  readonly #results: Results;
  readonly #longTasks: LongTasks;
  readonly #timeline = new Timeline();
  readonly #toolbar: Toolbar;
  #scenes = [...SCENES.values()];
  #secondsPerStep = 0.5;
  /** Stops the run that is under way or waiting to start, if there is one. */
  #stopping: AbortController | undefined;
  #stopPlaying = (): void => {};
  /** Building scenes and timing them take turns. */
  #queue = Promise.resolve();

  constructor(context: DemoContext, stage: Stage, viewport: HTMLElement) {
    this.#context = context;
    this.#stage = stage;
    this.#rig = context.own(new Rig());
    this.#graph = context.own(new FrameGraph());
    this.#results = context.own(new Results());
    this.#controls = context.own(new OrbitControls(this.#rig.camera, stage.canvas, { maxDistance: 1000 }));
    this.#longTasks = context.own(new LongTasks());
    this.#toolbar = new Toolbar({
      chooseScene: (index) => context.attempt(() => this.#enqueue(() => this.#showScene(this.#scenes[index]))),
      setLoad: (load) => this.#setLoad(load),
      chooseFiles: acceptFiles(context, { multiple: true }, (files) => this.#openFiles(files)),
      autoRun: () => this.#startRun(autoRun),
      threadSweep: () => this.#startRun(threadSweep),
      webglSweep: () => this.#startRun(webglSweep),
      stop: () => this.#stopping?.abort(),
    });
    this.#graph.element.querySelector("figcaption")?.append(this.#longTasks.element);
    stage.pane.on("change", () => this.#longTasks.reset());
    viewport.before(this.#toolbar.element);
    viewport.after(element("footer", {}, this.#graph.element, this.#timeline.element), this.#results.element);
    this.#addSwitches();
    context.guard(() => (this.#results.hasUnsavedRows ? "the results that you have not saved" : undefined));
    context.onEscape(() => {
      this.#stopping?.abort();
      return this.#stopping !== undefined;
    });
    this.#enqueue(async () => {
      await this.#showScene(this.#scenes[0]);
      this.#showRunning(null);
      this.#play();
    }).catch(context.report);
  }

  /** Waits for what is under way, so that the rig and the renderer outlast it. */
  dispose(): Promise<void> {
    return this.#queue;
  }

  #enqueue(task: () => Promise<void>): Promise<void> {
    const done = this.#queue.then(() => (this.#context.signal.aborted ? undefined : task()));
    this.#queue = done.catch(() => {});
    return done;
  }

  #addSwitches(): void {
    const { pane, renderer } = this.#stage;
    Object.assign(renderer, { timeline: true, lodError: 0 });
    addSwitch(pane, "Light", this.#rig.lighting, (light: Lighting) => (this.#rig.lighting = light), choices(LIGHTINGS));
    addSwitch(pane, "Level of detail", false, (isOn) => {
      renderer.lodError = isOn ? 1 : 0;
      void this.#context.attempt(() => this.#enqueue(() => this.#ensureLevels()));
    });
    addSwitch(pane, "Dynamic resolution", false, (isOn) => (renderer.targetFps = isOn ? 60 : null));
    const setSeconds = (seconds: number): number => (this.#secondsPerStep = seconds);
    addSwitch(pane, "Seconds per step", this.#secondsPerStep, setSeconds, choices([0.05, 0.2, 0.5, 1, 3]));
  }

  #openFiles(files: File[]): Promise<void> {
    return this.#enqueue(async () => {
      await this.#showScene(fileScene(files, this.#context.signal));
      this.#context.warn(this.#rig.workload.warnings ?? []);
    });
  }

  async #showScene(scene: BenchmarkScene, load = scene.initialLoad): Promise<void> {
    await this.#rig.show(scene, load).catch((error) => {
      this.#toolbar.showScenes(this.#scenes, this.#rig.source);
      throw error;
    });
    this.#controls.target = this.#rig.workload.target;
    // A file takes the place of the one before it.
    if (!this.#scenes.includes(scene)) this.#scenes = [...SCENES.values(), scene];
    this.#toolbar.showScenes(this.#scenes, scene);
    this.#toolbar.showLoad(load);
    await this.#ensureLevels();
    this.#longTasks.reset();
  }

  #setLoad(load: number): void {
    this.#rig.load = load;
    this.#toolbar.showLoad(load);
    this.#longTasks.reset();
  }

  async #ensureLevels(): Promise<void> {
    if (this.#stage.renderer.lodError > 0) await this.#rig.ensureLevels();
  }

  #play(): void {
    let seconds = 0;
    const update = (dt: number): void => {
      seconds += dt;
      this.#rig.fit(this.#stage.renderer);
      this.#rig.workload.animate(seconds);
      this.#controls.update(dt);
    };
    this.#stopPlaying = this.#stage.play(this.#rig, update, ({ frames, latest }: FrameReport) => {
      this.#graph.add(frames);
      this.#timeline.show(latest);
    });
  }

  /** The controls go off at once, though the run may have to wait for a scene that is being built. */
  #startRun(run: (context: RunContext) => Promise<void>): void {
    const stopping = new AbortController();
    this.#stopping = stopping;
    this.#showRunning("Starting");
    const signal = AbortSignal.any([this.#context.signal, stopping.signal]);
    void this.#context.attempt(() =>
      this.#enqueue(() => this.#run(run, signal)).finally(() => {
        this.#stopping = undefined;
        this.#showRunning(null);
      }),
    );
  }

  /** Runs at full resolution, with the live view paused, and leaves the scene and the renderer as it found them. */
  async #run(run: (context: RunContext) => Promise<void>, signal: AbortSignal): Promise<void> {
    const { renderer } = this.#stage;
    const { workers, raster, targetFps, debugView } = renderer;
    const { source, load } = this.#rig;
    this.#stopPlaying();
    Object.assign(renderer, { targetFps: null, debugView: "none", timeline: false });
    try {
      await run(await this.#prepareRun(signal));
      this.#results.end("complete");
    } catch (error) {
      this.#results.end(signal.aborted ? "stopped" : "failed");
      if (!signal.aborted) this.#context.report(error);
    }
    if (this.#context.signal.aborted) return;
    try {
      Object.assign(renderer, { raster, targetFps, debugView, timeline: true });
      await renderer.setWorkers(workers);
      if (this.#rig.source === source) this.#setLoad(load);
      else await this.#showScene(source, load);
    } finally {
      this.#play();
    }
  }

  async #prepareRun(signal: AbortSignal): Promise<RunContext> {
    const { renderer, canvas } = this.#stage;
    const rig = this.#rig;
    // Closing a message or shrinking earlier results may just have resized the picture.
    await nextPaint();
    rig.resetCamera();
    const { width, height } = await renderer.render(rig.scene, rig.camera);
    const measureFrames: RunContext["measureFrames"] = (description, draw) => {
      this.#showRunning(description);
      return measure(draw, signal, this.#secondsPerStep);
    };
    const measureStep: RunContext["measure"] = async (description) => {
      this.#showRunning(description);
      rig.fit(renderer);
      await this.#ensureLevels();
      const measurement = await measureFrames(description, async (seconds) => {
        rig.workload.animate(seconds);
        return (await renderer.render(rig.scene, rig.camera)).trianglesIn;
      });
      if (renderer.width === width && renderer.height === height) return measurement;
      throw new Error("The run was stopped, since the picture changed size and its times could not be compared");
    };
    return { renderer, canvas, rig, scenes: this.#scenes, results: this.#results, measure: measureStep, measureFrames };
  }

  #showRunning(status: string | null): void {
    const isRunning = status !== null;
    this.#toolbar.showStatus(status);
    this.#context.root.classList.toggle("running", isRunning);
    this.#stage.layout.inert = isRunning;
    this.#controls.enabled = !isRunning;
  }
}

export async function openBenchmark(context: DemoContext): Promise<void> {
  const viewport = element("div");
  context.root.classList.add("benchmark");
  context.root.append(viewport);
  const stage = await createStage(context, viewport);
  context.own(new BenchmarkPage(context, stage, viewport));
}
