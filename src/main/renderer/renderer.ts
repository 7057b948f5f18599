import { checkInstance, checkInteger, checkNumber, checkOptions, refuse } from "../../core/check.ts";
import { checkAntialias } from "../../core/effects/antialias.ts";
import { checkEffects } from "../../core/effects/effect.ts";
import { planFinish } from "../../core/effects/finish.ts";
import { RastileError } from "../../core/errors.ts";
import { MAX_TARGET_SIZE } from "../../core/kernels/raster/constants.ts";
import type { Heap } from "../../core/memory/heap.ts";
import type { Picked } from "../../core/pipeline/id-map.ts";
import { Picture } from "../../core/pipeline/picture.ts";
import { takeSnapshot } from "../../core/pipeline/snapshot.ts";
import { addCallerStage, type FrameStats } from "../../core/pipeline/statistics.ts";
import { Camera } from "../../core/scene/cameras.ts";
import { Scene } from "../../core/scene/scene.ts";
import type { Platform } from "../pool/platform.ts";
import { checkWorkers, usableWorkers } from "../pool/settings.ts";
import type { CanvasPresenter, Size } from "./canvas.ts";
import { Engine } from "./engine.ts";
import type { DrawnFrame, FrameRequest } from "./frame-request.ts";
import { runLoop } from "./loop.ts";
import type { CaptureOptions, Pixels } from "./options.ts";
import type { Picker } from "./picker.ts";
import { DynamicResolution } from "./resolution.ts";
import { Settings } from "./settings.ts";

/** @internal */
export interface RendererParts {
  platform: Platform;
  memoryLimit: number;
  workerUrl: string | undefined;
  presenter: CanvasPresenter | undefined;
  pixelRatio: number | undefined;
}

/** The calls of `render` that one frame answers. */
interface Shown {
  engine: Engine;
  request: FrameRequest;
  result: Promise<FrameStats>;
  /** Told when the pixels are complete, before they are presented. */
  listeners: (() => void)[];
}

type Draft = Omit<FrameRequest, "takePicture" | "onDrawn" | "onFailed">;

/** @internal */
export function checkSize(width: number, height: number, least: number): Size {
  return [checkInteger("width", width, least, MAX_TARGET_SIZE), checkInteger("height", height, least, MAX_TARGET_SIZE)];
}

function copyPixels(picture: Picture): Pixels {
  return { width: picture.width, height: picture.height, data: new Uint8ClampedArray(picture.bytes) };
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
  #latest: Shown | undefined;
  #complete: Picture | undefined;
  #picker: Picker | undefined;
  #completeCalledAt = 0;
  #spare: Picture | undefined;
  #stats: FrameStats | undefined;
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
    return this.#stats;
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
   * renderer is still waiting its turn, this one takes its place, and both calls resolve with it.
   */
  async render(scene: Scene, camera: Camera): Promise<FrameStats> {
    return this.#show(scene, camera, 1).result;
  }

  /** A copy of the last complete frame. */
  readPixels(): Pixels {
    this.#checkAlive();
    if (this.#complete) return copyPixels(this.#complete);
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
    return this.#picker?.pick(x, y) ?? null;
  }

  /** Draws a picture of its own, which is never replaced, and leaves the canvas and `readPixels` as they are. */
  async capture(scene: Scene, camera: Camera, options: CaptureOptions = {}): Promise<Pixels> {
    checkOptions("capture", options, ["width", "height", "antialias", "effects", "signal"]);
    const { width = this.width, height = this.height, signal } = options;
    if (signal !== undefined) checkInstance("signal", signal, AbortSignal, "an AbortSignal");
    const aborted = (): Error => new RastileError("aborted", "The capture was aborted", { cause: signal?.reason });
    if (signal?.aborted) throw aborted();
    const draft = this.#draft(scene, camera, checkSize(width, height, 1), options);
    const engine = this.#engine;
    return new Promise((resolve, reject) => {
      let onAbort: () => void;
      const ended = new Promise<void>((end) => {
        const request: FrameRequest = {
          ...draft,
          takePicture: (heap) => new Picture(heap, width, height),
          onDrawn: ({ picture }) => {
            if (!signal?.aborted) resolve(copyPixels(picture));
            end(picture.block.release());
          },
          onFailed: (error) => end(reject(error)),
        };
        onAbort = () => {
          reject(aborted());
          if (engine.isWaiting(request)) end(engine.withdraw(request));
        };
        signal?.addEventListener("abort", onAbort);
        engine.submit(request);
      });
      this.#track(ended.then(() => signal?.removeEventListener("abort", onAbort)));
    });
  }

  /**
   * Calls `update` and draws, again and again. `dt` is in seconds, at most 0.1, and `stats` is the last complete
   * frame's. Returns a function that stops the loop.
   */
  loop(scene: Scene, camera: Camera, update: (dt: number, stats?: FrameStats) => void = () => {}): () => void {
    this.#checkView(scene, camera);
    if (typeof update !== "function") refuse("The callback of loop", "a function", update);
    const stopLoop = runLoop(this.#parts.platform, {
      update: (dt) => update(dt, this.#stats),
      depth: () => (this.raster === "main" && this.workers > 0 ? 2 : 1),
      draw: (onPixels) => {
        if (this.targetFps === null) this.#resolution.reset();
        const shown = this.#show(scene, camera, this.#resolution.scale);
        shown.listeners.push(onPixels);
        return shown.result;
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
      for (const picture of [this.#complete, this.#spare]) picture?.block.release();
      this.#picker?.ids.block.release();
      this.#picker = this.#complete = this.#spare = this.#latest = undefined;
      await this.#engine.release();
    });
    return this.#disposal;
  }

  #checkAlive(): void {
    if (this.#disposal) throw new RastileError("disposed", "This renderer was disposed and cannot be used");
  }

  #checkView(scene: Scene, camera: Camera): void {
    this.#checkAlive();
    checkInstance("scene", scene, Scene, "a Scene");
    checkInstance("camera", camera, Camera, "a PerspectiveCamera or an OrthographicCamera");
    if (scene.slot.row === 0 || camera.slot.row === 0) {
      throw new RastileError("disposed", `The ${scene.slot.row ? "camera" : "scene"} was disposed and cannot be used`);
    }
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
    const former: Engine | undefined = this.#engine;
    this.#engine = engine;
    await Promise.all(this.#pending);
    await former?.release();
  }

  /** Takes the snapshot. */
  #draft(scene: Scene, camera: Camera, size: Size, options: CaptureOptions = {}): Draft {
    const calledAt = performance.now();
    this.#checkView(scene, camera);
    if (this.#engine.pool.failure) this.#engine = this.#engine.replace();
    const { raster, workers, stallTimeout } = this;
    const { antialias = this.antialias, effects = this.effects } = options;
    const finish = planFinish(scene, size, checkAntialias(antialias), checkEffects(effects));
    const snapshot = takeSnapshot(this.#engine.cache, scene, camera, {
      width: size[0] * finish.samples || 1,
      height: size[1] * finish.samples || 1,
      strokeScale: finish.samples,
      threadCount: 1 + workers,
      rasterThreadCount: { main: 1, shared: 1 + workers, workers }[raster] || 1,
      lodError: this.lodError * finish.samples,
      culls: this.culling,
      sortsApart: raster === "main" && workers > 0,
      tintsThreads: this.debugView === "threads",
    });
    const snapshotMs = performance.now() - calledAt;
    return { snapshot, size, finish, raster, stallTimeout, keepsTimeline: this.timeline, calledAt, snapshotMs };
  }

  #show(scene: Scene, camera: Camera, scale: number): Shown {
    const pickingSize = this.#currentSize();
    const [width, height] = pickingSize.map((pixels) => pixels && (Math.round(pixels * scale) || 1));
    const draft = { ...this.#draft(scene, camera, [width, height]), pickingSize };
    const engine = this.#engine;
    const latest = this.#latest;
    if (latest?.engine === engine && engine.isWaiting(latest.request)) {
      const replaced = latest.request;
      latest.request = { ...replaced, ...draft };
      engine.submit(latest.request, replaced);
      return latest;
    }
    const listeners: (() => void)[] = [];
    let request!: FrameRequest;
    const result = new Promise<FrameStats>((resolve, onFailed) => {
      const onDrawn = (drawn: DrawnFrame): void => resolve(this.#present(drawn, listeners, scale));
      request = { ...draft, onDrawn, onFailed, takePicture: (...wanted) => this.#takePicture(...wanted) };
    });
    this.#track(result);
    this.#latest = { engine, request, result, listeners };
    engine.submit(request);
    return this.#latest;
  }

  #takePicture(heap: Heap, width: number, height: number): Picture {
    const spare = this.#spare;
    this.#spare = undefined;
    if (spare?.block.heap === heap && spare.width === width && spare.height === height) return spare;
    spare?.block.release();
    return new Picture(heap, width, height);
  }

  /** It is async only so that an error rejects the frame's promise. */
  async #present(
    { picture, picker, stats, calledAt, drawingMs }: DrawnFrame,
    listeners: (() => void)[],
    scale: number,
  ): Promise<FrameStats> {
    // A frame of the former pool may end after a newer one.
    const isOvertaken = calledAt < this.#completeCalledAt;
    this.#spare?.block.release();
    this.#spare = isOvertaken ? picture : this.#complete;
    (isOvertaken ? picker : this.#picker)?.ids.block.release();
    if (!isOvertaken)
      [this.#complete, this.#picker, this.#stats, this.#completeCalledAt] = [picture, picker, stats, calledAt];
    for (const listener of listeners) listener();
    if (this.#parts.presenter && !isOvertaken) {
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
