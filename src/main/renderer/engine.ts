import type { EffectModule } from "../../core/effects/effect-module.ts";
import { RastileError } from "../../core/errors.ts";
import { KERNELS_BASE64, MEMORY_FLAGS_AT } from "../../core/generated/kernels.ts";
import { EmbeddedModule } from "../../core/jobs/embedded-module.ts";
import type { ModuleSource } from "../../core/jobs/module-directory.ts";
import { WORKSPACE_BYTES } from "../../core/kernels/support/constants.ts";
import { Cache } from "../../core/pipeline/cache.ts";
import { Pool, type PoolSettings } from "../pool/pool.ts";
import type { DrawnFrame, FrameRequest } from "./frame-request.ts";
import { type FrameHost, RunningFrame } from "./running-frame.ts";

/** A frame in which threads have failed this many times is taken to be the cause. */
const MOST_FAULTS = 3;

const sceneKernels = /* @__PURE__ */ new EmbeddedModule(KERNELS_BASE64, MEMORY_FLAGS_AT, WORKSPACE_BYTES);
const engines = new Map<Pool, Engine>();

/** What the renderers of one pool share: its cache, and the order in which their frames run. */
export class Engine implements FrameHost {
  readonly pool: Pool;
  readonly cache: Cache;
  readonly kernels: number;
  readonly effectModules: Map<EffectModule, number> = new Map();
  readonly #source: ModuleSource;
  readonly #loading = new Set<EffectModule>();
  readonly #waiting: FrameRequest[] = [];
  /** Oldest first. */
  readonly #running: RunningFrame[] = [];
  #users = 0;

  /** Resolves when its workers have started. */
  static async acquire(settings: PoolSettings): Promise<Engine> {
    const engine = Engine.#acquire(
      settings,
      await sceneKernels.compile(settings.workers > 0, settings.platform.unpack),
    );
    await engine.pool.ready();
    return engine;
  }

  static #acquire(settings: PoolSettings, source: ModuleSource): Engine {
    const pool = Pool.acquire(settings, [source]);
    const engine = engines.get(pool) ?? new Engine(pool, source);
    engines.set(pool, engine);
    engine.#users++;
    return engine;
  }

  private constructor(pool: Pool, source: ModuleSource) {
    this.pool = pool;
    this.cache = new Cache(pool.heap);
    this.kernels = pool.addModule(source);
    this.#source = source;
  }

  /** Trades this one, whose pool has failed for good, for another with the same settings. */
  replace(): Engine {
    const engine = Engine.#acquire(this.pool.settings, this.#source);
    void this.release();
    return engine;
  }

  /** The user's frames must have ended. */
  async release(): Promise<void> {
    if (--this.#users === 0) {
      engines.delete(this.pool);
      this.cache.dispose();
      for (const module of [this.kernels, ...this.effectModules.values()]) this.pool.dropModule(module);
    }
    await this.pool.release();
  }

  /** Queues a frame, in the place of `replaced` if that is given. */
  submit(request: FrameRequest, replaced?: FrameRequest): void {
    if (replaced) this.withdraw(replaced, request);
    else this.#waiting.push(request);
    this.#startWaiting();
  }

  isWaiting(request: FrameRequest): boolean {
    return this.#waiting.includes(request);
  }

  /** Takes a waiting frame out of the queue. */
  withdraw(request: FrameRequest, ...successor: FrameRequest[]): void {
    this.#waiting.splice(this.#waiting.indexOf(request), 1, ...successor);
    request.snapshot.block.release();
  }

  onPhase(): void {
    this.#startWaiting();
  }

  onDrawn(frame: RunningFrame, drawn: DrawnFrame): void {
    this.#running.splice(this.#running.indexOf(frame), 1);
    frame.request.snapshot.block.release();
    this.#startWaiting();
    frame.request.onDrawn(drawn);
  }

  onFailed(frame: RunningFrame, error: unknown, isFault: boolean): void {
    this.#running.splice(this.#running.indexOf(frame), 1);
    frame.abandon();
    this.#waiting.push(frame.request);
    this.#waiting.sort((a, b) => a.calledAt - b.calledAt);
    this.#blame(frame.request, error, isFault);
    this.#startWaiting();
  }

  /** A waiting frame is drawn again after a fault, unless it seems to be the cause. */
  #blame(request: FrameRequest, error: unknown, isFault: boolean): void {
    request.faults = (request.faults ?? 0) + 1;
    if (isFault && request.faults < MOST_FAULTS && !this.pool.failure) return;
    this.withdraw(request);
    request.onFailed(error);
  }

  /** The workers are free for the next frame's geometry while the caller alone draws the tiles. */
  #hasRoomFor({ snapshot }: FrameRequest): boolean {
    const [first, second] = this.#running;
    return (
      !first || (!second && first.phase === "tiles" && snapshot.frame.sortsApart && !snapshot.bindings.rewritesTextures)
    );
  }

  #startWaiting(): void {
    if (this.#running[0]?.phase === "sorted") this.#running[0].drawTiles();
    while (this.#waiting.length > 0 && this.#hasModulesFor(this.#waiting[0]) && this.#hasRoomFor(this.#waiting[0])) {
      const [request] = this.#waiting;
      try {
        this.#running.push(new RunningFrame(request, this));
        this.#waiting.shift();
      } catch (error) {
        this.#blame(request, error, false);
      }
    }
  }

  /** Starts to load those that it lacks. */
  #hasModulesFor({ finish, stallTimeout }: FrameRequest): boolean {
    let hasAll = true;
    for (const { module } of finish.steps) {
      if (!module || this.effectModules.has(module)) continue;
      hasAll = false;
      if (!this.#loading.has(module)) void this.#load(module, stallTimeout);
    }
    return hasAll;
  }

  /** The frames that need a module fail if it does not load. Later ones try it again. */
  async #load(module: EffectModule, stallTimeout: number): Promise<void> {
    const { pool } = this;
    this.#loading.add(module);
    try {
      const number = await module({
        isShared: pool.isShared,
        unpack: pool.settings.platform.unpack,
        addModule: (source) => pool.addModule(source),
        addScript: (source) => pool.addScript(source, stallTimeout),
      });
      this.effectModules.set(module, number);
    } catch (error) {
      const isFault = error instanceof RastileError && error.code === "worker-failed";
      const needsIt = ({ finish }: FrameRequest): boolean => finish.steps.some((step) => step.module === module);
      for (const request of this.#waiting.filter(needsIt)) this.#blame(request, error, isFault);
    }
    this.#loading.delete(module);
    this.#startWaiting();
  }
}
