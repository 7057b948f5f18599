import { checkInstance, checkInteger, checkNumber, checkOptions, refuse } from "../../core/check.ts";
import { checkAntialias } from "../../core/effects/antialias.ts";
import { checkEffects } from "../../core/effects/effect.ts";
import { glass } from "../../core/effects/glass.ts";
import { planPost } from "../../core/effects/post-plan.ts";
import { RastileError } from "../../core/errors.ts";
import { MAX_TARGET_SIZE } from "../../core/kernels/raster/constants.ts";
import type { Cache } from "../../core/memory/cache.ts";
import type { Heap } from "../../core/memory/heap.ts";
import type { Picked } from "../../core/pipeline/id-map.ts";
import { Picture } from "../../core/pipeline/picture.ts";
import { releaseSnapshot, takeSnapshot } from "../../core/pipeline/snapshot.ts";
import { addCallerStage, type FrameStats } from "../../core/pipeline/statistics.ts";
import { ArrayCamera, checkCameras } from "../../core/scene/array-camera.ts";
import { Camera } from "../../core/scene/cameras.ts";
import { Scene } from "../../core/scene/scene.ts";
import type { Pixels } from "../pixels.ts";
import type { Platform } from "../pool/platform.ts";
import { checkWorkers, usableWorkers } from "../pool/settings.ts";
import type { CanvasPresenter, Size } from "./canvas.ts";
import { Engine } from "./engine.ts";
import type { DrawnFrame, FrameRequest } from "./frame-request.ts";
import { copyPixels, FrontBuffer } from "./front-buffer.ts";
import { runLoop } from "./loop.ts";
import type { CaptureOptions, RenderOptions } from "./options.ts";
import { checkSignal, type Draft, PendingFrame, type Submission } from "./pending-frame.ts";
import { DynamicResolution } from "./resolution.ts";
import { Settings } from "./settings.ts";
import { joinViews, rectOf } from "./views.ts";

/** @internal */
export interface RendererParts {
  platform: Platform;
  memoryLimit: number;
  workerUrl: string | undefined;
  presenter: CanvasPresenter | undefined;
  pixelRatio: number | undefined;
  /** Whether it takes frames before its workers have started. */
  startsEarly: boolean;
}

/** Where a frame goes. */
type Destination = Pick<FrameRequest, "size" | "pickingSize" | "takePicture">;

const newPicture: Destination["takePicture"] = (...place) => new Picture(...place);

/** @internal */
export function checkSize(width: number, height: number, least: number): Size {
  return [checkInteger("width", width, least, MAX_TARGET_SIZE), checkInteger("height", height, least, MAX_TARGET_SIZE)];
}

/** Draws scenes. `createRenderer` makes one. */
export class Renderer extends Settings {
  readonly #parts: RendererParts;
  readonly #resolution = new DynamicResolution();
  /** Frames, and changes of pool, that have not ended. */
  readonly #pending = new Set<Promise<unknown>>();
  readonly #loopStops = new Set<() => void>();
  #engine!: Engine;
  #poolChange: Promise<unknown> = Promise.resolve();
  #size: Size;
  #followsCanvas = true;
  /** The last call of `render`'s frame, and who is told when its pixels are complete, before they are presented. */
  #latest: { frame: PendingFrame<FrameStats>; listeners: (() => void)[] } | undefined;
  readonly #front = new FrontBuffer();
  #disposal: Promise<void> | undefined;

  /** @internal */
  constructor(parts: RendererParts) {
    super();
    this.#parts = parts;
    this.#size = parts.presenter?.ownSize ?? [1, 1];
  }

  /** In device pixels, as is `height`. */
  get width(): number {
    return this.#currentSize()[0];
  }

  get height(): number {
    return this.#currentSize()[1];
  }

  /** How many threads there are besides the caller. */
  get workers(): number {
    return this.#engine.pool.workers;
  }

  /** Of the last complete frame. */
  get stats(): FrameStats | undefined {
    return this.#front.stats;
  }

  /** The share of `width` and `height` that `loop` draws at, to hold `targetFps`. */
  get resolutionScale(): number {
    return this.targetFps === null ? 1 : this.#resolution.scale;
  }

  /** In device pixels, from the next frame on. The renderer no longer follows its canvas. A size of 0 gives empty frames. */
  setSize(width: number, height: number): void {
    this.#checkAlive();
    this.#size = checkSize(width, height, 0);
    this.#followsCanvas = false;
    this.#parts.presenter?.fixSize(this.#size);
  }

  /** Moves to the pool with that many workers. Frames go on meanwhile. */
  async setWorkers(workers: number): Promise<void> {
    this.#checkAlive();
    checkWorkers(workers);
    const change = this.#poolChange.then(() => this.#changePool(workers));
    this.#poolChange = change.catch(() => {});
    await change;
  }

  /**
   * Draws the scene as it is at this call, and resolves when the pixels are complete and shown. If a frame of this
   * renderer is still waiting its turn, this one takes its place, and both calls resolve with it. A frame is stopped
   * once all the calls that it answers are aborted.
   */
  async render(scene: Scene, camera: Camera | ArrayCamera, options: RenderOptions = {}): Promise<FrameStats> {
    const signal = checkSignal(checkOptions("render", options, ["signal"]).signal);
    return this.#show(scene, camera, 1).wait(signal);
  }

  /** @internal As `render`, but it throws at once if it cannot take the scene's snapshot. */
  start(scene: Scene, camera: Camera): PendingFrame<FrameStats> {
    return this.#show(scene, camera, 1);
  }

  /** @internal What its pool keeps between frames. */
  get cache(): Cache {
    return this.#engine.cache;
  }

  /** @internal Loads all the optional parts of the kernels. */
  loadKernels(): Promise<void> {
    return this.#engine.modules.load(~0, this.stallTimeout);
  }

  /** @internal Blocks until the frames in flight are complete and shown. */
  finish(): void {
    this.#engine.finish();
  }

  /** A copy of the last complete frame. */
  readPixels(): Pixels {
    this.#checkAlive();
    if (this.#front.picture) return copyPixels(this.#front.picture);
    throw new RastileError("invalid-argument", "There are no pixels to read yet: await render() first");
  }

  /**
   * What the last complete frame shows at a pixel, counted from the top left of the renderer's `width` and `height`.
   * It is `null` for the background, outside the picture, and before any frame.
   */
  pick(x: number, y: number): Picked | null {
    this.#checkAlive();
    checkNumber("x", x);
    checkNumber("y", y);
    return this.#front.picker?.pick(x, y) ?? null;
  }

  /** Draws a picture of its own, which is never replaced, and leaves the canvas and `readPixels` as they are. */
  async capture(scene: Scene, camera: Camera | ArrayCamera, options: CaptureOptions = {}): Promise<Pixels> {
    checkOptions("capture", options, ["width", "height", "antialias", "effects", "signal"]);
    const { width = this.width, height = this.height } = options;
    const signal = checkSignal(options.signal);
    const destination = { size: checkSize(width, height, 1), takePicture: newPicture };
    const submission = this.#prepare(scene, camera, destination, options);
    const frame = new PendingFrame(this.#engine, submission, ({ picture }) => {
      try {
        return copyPixels(picture);
      } finally {
        picture.block.release();
      }
    });
    this.#track(frame.result);
    return frame.wait(signal);
  }

  /**
   * Calls `update` and draws, again and again. `dt` is in seconds, at most 0.1, and `stats` is the last complete
   * frame's. Returns a function that stops the loop.
   */
  loop(
    scene: Scene,
    camera: Camera | ArrayCamera,
    update: (dt: number, stats?: FrameStats) => void = () => {},
  ): () => void {
    this.#checkView(scene, camera);
    if (typeof update !== "function") refuse("The callback of loop", "a function", update);
    const stopLoop = runLoop(this.#parts.platform, {
      update: (dt) => {
        this.time += dt;
        update(dt, this.stats);
      },
      depth: () => (this.raster === "main" && this.workers > 0 ? 2 : 1),
      draw: (onPixels) => {
        if (this.targetFps === null) this.#resolution.reset();
        return this.#show(scene, camera, this.#resolution.scale, onPixels).wait();
      },
    });
    this.#loopStops.add(stopLoop);
    return () => {
      stopLoop();
      this.#loopStops.delete(stopLoop);
    };
  }

  /** Stops its loops, lets the frames in flight end, and frees its memory. The last renderer ends the workers. */
  dispose(): Promise<void> {
    for (const stop of this.#loopStops) stop();
    this.#disposal ??= this.#poolChange.then(async () => {
      await Promise.all(this.#pending);
      this.#front.release();
      this.#latest = undefined;
      await this.#engine.release();
    });
    return this.#disposal;
  }

  #checkAlive(): void {
    if (this.#disposal) throw new RastileError("disposed", "This renderer was disposed and cannot be used");
  }

  /** Returns the camera of each view. */
  #checkView(scene: Scene, camera: Camera | ArrayCamera): Camera[] {
    this.#checkAlive();
    checkInstance("scene", scene, Scene, "a Scene");
    const cameras =
      camera instanceof ArrayCamera
        ? checkCameras(camera.cameras)
        : [checkInstance("camera", camera, Camera, "a PerspectiveCamera or an OrthographicCamera")];
    if (scene.slot.row === 0 || cameras.some(({ slot }) => slot.row === 0)) {
      throw new RastileError("disposed", `The ${scene.slot.row ? "camera" : "scene"} was disposed and cannot be used`);
    }
    return cameras;
  }

  #currentSize(): Size {
    if (this.#followsCanvas) this.#size = this.#parts.presenter?.measure(this.#parts.pixelRatio) ?? this.#size;
    return this.#size;
  }

  #track(work: Promise<unknown>): void {
    const forget = (): boolean => this.#pending.delete(ended);
    const ended: Promise<unknown> = work.then(forget, forget);
    this.#pending.add(ended);
  }

  async #changePool(wanted: number): Promise<void> {
    const { platform, memoryLimit, workerUrl } = this.#parts;
    const engine = await Engine.acquire({ platform, workers: usableWorkers(platform, wanted), memoryLimit, workerUrl });
    if (!this.#parts.startsEarly) await engine.pool.ready();
    const former: Engine | undefined = this.#engine;
    this.#engine = engine;
    await Promise.all(this.#pending);
    await former?.release();
  }

  /** Takes a snapshot for each view. */
  #prepare(scene: Scene, camera: Camera | ArrayCamera, whole: Destination, options: CaptureOptions = {}): Submission {
    const cameras = this.#checkView(scene, camera);
    if (this.#engine.pool.failure) this.#engine = this.#engine.replace();
    if (cameras.length === 1 && !cameras[0].viewport) {
      return { drafts: [this.#draft(scene, cameras[0], whole, options)], join: ([only]) => only };
    }
    const { size, pickingSize, takePicture } = whole;
    const [drawn, picked] = [size, pickingSize ?? size].map((pixels) => cameras.map((own) => rectOf(own, pixels)));
    const drafts: Draft[] = [];
    try {
      for (const [index, own] of cameras.entries()) {
        const part = {
          size: drawn[index].size,
          pickingSize: pickingSize && picked[index].size,
          takePicture: newPicture,
        };
        drafts.push(this.#draft(scene, own, part, options));
      }
    } catch (error) {
      for (const { snapshot } of drafts) releaseSnapshot(snapshot);
      throw error;
    }
    const layout = { drawn, picked, background: drafts[0].snapshot.display.backgroundPixel };
    return { drafts, join: (views) => joinViews(takePicture(views[0].picture.block.heap, ...size), views, layout) };
  }

  #draft(scene: Scene, camera: Camera, destination: Destination, options: CaptureOptions): Draft {
    const calledAt = performance.now();
    const { raster, workers, stallTimeout, time } = this;
    const { antialias = this.antialias, effects = this.effects } = options;
    const post = planPost(
      scene,
      { size: destination.size, camera, time },
      checkAntialias(antialias),
      checkEffects(effects),
    );
    const settings = {
      threadCount: 1 + workers,
      rasterThreadCount: { main: 1, shared: 1 + workers, workers }[raster] || 1,
      lodError: this.lodError,
      time,
      pickAlpha: this.pickAlpha,
      textures: post.effects.flatMap(({ textures }) => textures ?? []),
      culls: this.culling,
      sortsApart: raster === "main" && workers > 0,
      tintsThreads: this.debugView === "threads",
    };
    const aspect = post.viewport.width / post.viewport.height;
    const taken = this.#engine.snapshot(() => takeSnapshot(this.#engine.cache, scene, camera, aspect, settings));
    if (taken.snapshot.list.glass.size > 0) post.modules.push(glass.module);
    const snapshotMs = performance.now() - calledAt;
    return {
      ...taken,
      ...destination,
      owner: this,
      post,
      raster,
      stallTimeout,
      keepsTimeline: this.timeline,
      calledAt,
      snapshotMs,
    };
  }

  #show(scene: Scene, camera: Camera | ArrayCamera, scale: number, onPixels?: () => void): PendingFrame<FrameStats> {
    const pickingSize = this.#currentSize();
    const [width, height] = pickingSize.map((pixels) => pixels && (Math.round(pixels * scale) || 1));
    const takePicture = (heap: Heap, ...size: Size): Picture => this.#front.takeSpare(heap, ...size);
    const submission = this.#prepare(scene, camera, { size: [width, height], pickingSize, takePicture });
    if (!this.#latest?.frame.replace(this.#engine, submission)) {
      const listeners: (() => void)[] = [];
      const frame = new PendingFrame(this.#engine, submission, (drawn) => this.#present(drawn, listeners, scale));
      this.#track(frame.result);
      this.#latest = { frame, listeners };
    }
    if (onPixels) this.#latest.listeners.push(onPixels);
    return this.#latest.frame;
  }

  #present(drawn: DrawnFrame, listeners: (() => void)[], scale: number): FrameStats {
    const { picture, stats, calledAt, drawingMs } = drawn;
    const isNewest = this.#front.swap(drawn);
    for (const listener of listeners) listener();
    if (this.#parts.presenter && isNewest) {
      const start = performance.now();
      this.#parts.presenter.show(picture);
      addCallerStage(stats, "present", start - calledAt, performance.now() - calledAt);
    }
    if (this.targetFps && listeners.length > 0) {
      this.#resolution.observe(scale, drawingMs + stats.stageMs.present, this.targetFps);
    }
    return stats;
  }
}
