import { type ErrorCode, RastileError } from "../../core/errors.ts";
import { PART_IMPORTS } from "../../core/generated/kernel-parts.ts";
import * as kernels from "../../core/generated/kernels.ts";
import { type LinkedSource, SplitModule } from "../../core/jobs/split-module.ts";
import { WORKSPACE_BYTES } from "../../core/kernels/support/constants.ts";
import { Cache } from "../../core/memory/cache.ts";
import { bindSnapshot, releaseSnapshot, type Snapshot } from "../../core/pipeline/snapshot.ts";
import { Pool, type PoolSettings } from "../pool/pool.ts";
import { type Code, EngineModules } from "./engine-modules.ts";
import type { DrawnFrame, FrameRequest } from "./frame-request.ts";
import { type FrameHost, RunningFrame } from "./running-frame.ts";

/** A frame in which threads have failed this many times is taken to be the cause. */
const MOST_FAULTS = 3;

const sceneKernels = /* @__PURE__ */ new SplitModule(kernels, PART_IMPORTS, WORKSPACE_BYTES);
const engines = new Map<Pool, Engine>();

const hasCode = (error: unknown, code: ErrorCode): boolean => error instanceof RastileError && error.code === code;

/**
 * What the renderers of one pool share: its cache, and the order in which their frames run. Frames of different
 * renderers run side by side, as far as memory and the cache allow, and the job board shares the threads among them.
 */
export class Engine implements FrameHost {
  readonly pool: Pool;
  readonly cache: Cache;
  readonly modules: EngineModules;
  readonly #loading = new Set<Code>();
  readonly #waiting: FrameRequest[] = [];
  /** Oldest first. */
  readonly #running: RunningFrame[] = [];
  #isDelivering = false;
  #users = 0;

  /** Its workers may still be starting. */
  static async acquire(settings: PoolSettings): Promise<Engine> {
    const { hasLocalCode, unpack } = settings.platform;
    return Engine.#acquire(settings, await sceneKernels.compile(hasLocalCode ? ~0 : 0, settings.workers > 0, unpack));
  }

  static #acquire(settings: PoolSettings, source: LinkedSource): Engine {
    const hasEngine = engines.has(Pool.find(settings) as Pool);
    const pool = Pool.acquire(settings, hasEngine ? [] : [source]);
    const engine = engines.get(pool) ?? new Engine(pool, source);
    engines.set(pool, engine);
    engine.#users++;
    return engine;
  }

  private constructor(pool: Pool, source: LinkedSource) {
    this.pool = pool;
    this.cache = new Cache(pool.heap);
    this.modules = new EngineModules(pool, sceneKernels, source);
  }

  /** Trades this one, whose pool has failed for good, for another with the same settings. */
  replace(): Engine {
    const engine = Engine.#acquire(this.pool.settings, this.modules.newest);
    void this.release();
    return engine;
  }

  /** The user's frames must have ended. */
  async release(): Promise<void> {
    if (--this.#users === 0) {
      engines.delete(this.pool);
      this.cache.dispose();
      this.modules.dispose();
    }
    await this.pool.release();
    // What is left is WebGL's, which may never draw: every three.js adapter has a context in reserve.
    if (!engines.has(this.pool)) await this.pool.rest();
  }

  get hasSeveralUsers(): boolean {
    return this.#users > 1;
  }

  /**
   * Runs `take`, and binds the snapshot that it gives. If other frames hold the memory for that, it is left unbound,
   * and its request is to run alone.
   */
  snapshot(take: () => Snapshot): Pick<FrameRequest, "snapshot" | "runsAlone"> {
    const snapshot = this.#takeWithRoom(take);
    try {
      bindSnapshot(this.cache, snapshot);
      return { snapshot, runsAlone: false };
    } catch (error) {
      const isBusy = this.#running.length + this.#waiting.length > 0;
      if (isBusy && hasCode(error, "memory-limit")) return { snapshot, runsAlone: true };
      releaseSnapshot(snapshot);
      throw error;
    }
  }

  /** Queues frames, in the place of the waiting ones `replaced` if there are any. */
  submit(requests: readonly FrameRequest[], replaced: readonly FrameRequest[]): void {
    const waiting = this.#waiting;
    waiting.splice(replaced[0] ? waiting.indexOf(replaced[0]) : waiting.length, 0, ...requests);
    for (const request of replaced) {
      waiting.splice(waiting.indexOf(request), 1);
      releaseSnapshot(request.snapshot);
    }
    this.schedule();
  }

  isWaiting(request: FrameRequest): boolean {
    return this.#waiting.includes(request);
  }

  /** Unless it has ended, the frame fails with `reason`, as soon as its jobs in flight are done. */
  cancel(request: FrameRequest, reason: unknown): void {
    if (this.isWaiting(request)) this.#fail(request, reason);
    else this.#running.find((frame) => frame.request === request)?.cancel(reason);
    this.schedule();
  }

  /** Returns when every frame has ended, but for those that wait for code to load. */
  finish(): void {
    while (this.#running.some((frame) => frame.finishTasks()));
  }

  onDrawn(frame: RunningFrame, drawn: DrawnFrame): void {
    this.modules.dropIdle([...this.#running.map(({ request }) => request), ...this.#waiting]);
    this.#running.splice(this.#running.indexOf(frame), 1);
    releaseSnapshot(frame.request.snapshot);
    // The workers start on the next frame while this one is presented or copied, unless that needs its memory.
    this.#isDelivering = true;
    this.schedule();
    frame.request.onDrawn(drawn);
    this.#isDelivering = false;
    this.schedule();
  }

  onFailed(frame: RunningFrame, error: unknown): void {
    this.#requeue(frame, error);
    this.schedule();
  }

  /** Moves every frame on as far as it may go now. */
  schedule(): void {
    while (this.#advanceOne());
  }

  /** Whether no frame holds memory to draw in. */
  get #isIdle(): boolean {
    return this.#running.length === 0 && !this.#isDelivering;
  }

  #advanceOne(): boolean {
    const frame = this.#running.find((candidate) => this.#mayProceed(candidate)) ?? this.#admitNext();
    try {
      frame?.proceed();
    } catch (error) {
      this.#requeue(frame as RunningFrame, error);
    }
    return frame !== undefined;
  }

  #mayProceed(frame: RunningFrame): boolean {
    if (frame.phase === "blocked") return !this.#running.some((other) => frame.waitsFor(other));
    return (
      frame.phase === "sorted" && this.#running.find(({ request }) => request.owner === frame.request.owner) === frame
    );
  }

  /** Moves the first waiting frame that may start to the running ones. */
  #admitNext(): RunningFrame | undefined {
    if (this.#waiting.length === 0 || this.#running[0]?.request.runsAlone) return undefined;
    const heldUp = new Set<object>();
    for (const [index, request] of this.#waiting.entries()) {
      if (!heldUp.has(request.owner) && this.#hasModulesFor(request)) {
        if (this.modules.changesKernels(request.snapshot)) request.runsAlone = true;
        // Later frames do not pass this one, or it might never have the pool to itself.
        if (request.runsAlone && !this.#isIdle) return undefined;
        if (this.#ownerHasRoomFor(request)) {
          this.#waiting.splice(index, 1);
          this.#running.push(new RunningFrame(request, this));
          return this.#running.at(-1);
        }
      }
      heldUp.add(request.owner);
    }
    return undefined;
  }

  /** The workers are free for a renderer's next geometry while the caller alone draws its tiles. */
  #ownerHasRoomFor({ owner, snapshot }: FrameRequest): boolean {
    const [first, second] = this.#running.filter(({ request }) => request.owner === owner);
    if (!first) return true;
    return !second && first.phase === "tiles" && first.drawsOnce && snapshot.frame.sortsApart;
  }

  #requeue(frame: RunningFrame, error: unknown): void {
    this.#running.splice(this.#running.indexOf(frame), 1);
    frame.abandon();
    const place = this.#waiting.findIndex(({ calledAt }) => calledAt >= frame.request.calledAt);
    this.#waiting.splice(place < 0 ? this.#waiting.length : place, 0, frame.request);
    this.#retryOrFail(frame.request, error);
  }

  /** A waiting frame gets another try, alone, if other frames or a worker may be what it failed for. */
  #retryOrFail(request: FrameRequest, error: unknown): void {
    let isWorthRetrying = false;
    if (hasCode(error, "memory-limit")) isWorthRetrying = !this.#isIdle || this.#yieldMemory(request);
    if (hasCode(error, "worker-failed")) {
      request.faults = (request.faults ?? 0) + 1;
      isWorthRetrying = request.faults < MOST_FAULTS && !this.pool.failure;
    }
    if (isWorthRetrying) request.runsAlone = true;
    else this.#fail(request, error);
  }

  #fail(request: FrameRequest, error: unknown): void {
    this.#waiting.splice(this.#waiting.indexOf(request), 1);
    releaseSnapshot(request.snapshot);
    request.onFailed(error);
  }

  /** A snapshot cannot wait. If it has no room, waiting frames yield theirs, and then the running ones are finished. */
  #takeWithRoom(take: () => Snapshot): Snapshot {
    for (let hasFinished = false; ; ) {
      try {
        return take();
      } catch (error) {
        if (!hasCode(error, "memory-limit")) throw error;
        if (this.#yieldMemory()) continue;
        if (hasFinished || this.#running.length === 0) throw error;
        hasFinished = true;
        this.finish();
      }
    }
  }

  /** Has the waiting frames let go of what they can copy again. Returns whether any did. */
  #yieldMemory(except?: FrameRequest): boolean {
    return this.#waiting.filter((request) => request !== except && request.snapshot.lease.yield()).length > 0;
  }

  /** Starts to load what it lacks. */
  #hasModulesFor(request: FrameRequest): boolean {
    const lacked = this.modules.lackedBy(request);
    for (const code of lacked) if (!this.#loading.has(code)) void this.#load(code, request.stallTimeout);
    return lacked.length === 0;
  }

  /** The frames that need it fail if it does not load. Later ones try it again. */
  async #load(code: Code, stallTimeout: number): Promise<void> {
    this.#loading.add(code);
    try {
      await this.modules.load(code, stallTimeout);
    } catch (error) {
      const needing = this.#waiting.filter((request) => this.modules.lackedBy(request).includes(code));
      for (const request of needing) this.#retryOrFail(request, error);
    }
    this.#loading.delete(code);
    this.schedule();
  }
}
