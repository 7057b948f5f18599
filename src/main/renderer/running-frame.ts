import type { PassList } from "../../core/effects/pass-list.ts";
import type { Sky, SkyFiltering } from "../../core/environment/sky.ts";
import { type Step, Takers } from "../../core/jobs/step.ts";
import type { Outcome, Task, TaskQueue } from "../../core/jobs/task-queue.ts";
import { FIRST_UPLOAD_STAGE, Stage } from "../../core/kernels/scene/constants.ts";
import type { Cache } from "../../core/memory/cache.ts";
import type { Block } from "../../core/memory/heap.ts";
import { Attempt } from "../../core/pipeline/attempt.ts";
import { CacheAccess } from "../../core/pipeline/cache-access.ts";
import { DepthFit } from "../../core/pipeline/depth-fit.ts";
import { skyCode, skyModule } from "../../core/pipeline/sky.ts";
import { bindSnapshot } from "../../core/pipeline/snapshot.ts";
import { planMeshing } from "../../core/pipeline/voxel-draws.ts";
import type { MeshingRound } from "../../core/scene/voxel-source.ts";
import type { Pool } from "../pool/pool.ts";
import type { EngineModules } from "./engine-modules.ts";
import { FrameBuffers } from "./frame-buffers.ts";
import { type DrawnFrame, type FrameRequest, statsOf } from "./frame-request.ts";

/** Who runs the stages before the tiles, who draws the tiles, and who runs the effects. */
const TAKERS = {
  main: { geometry: Takers.Workers, tiles: Takers.Caller, effects: Takers.Anyone },
  shared: { geometry: Takers.Anyone, tiles: Takers.Anyone, effects: Takers.Anyone },
  workers: { geometry: Takers.Workers, tiles: Takers.Workers, effects: Takers.Workers },
} as const;

/** What a frame needs of its engine. */
export interface FrameHost {
  readonly pool: Pool;
  readonly cache: Cache;
  readonly modules: EngineModules;
  readonly hasSeveralUsers: boolean;
  /** Call when a frame's `phase` has changed by itself. */
  schedule(): void;
  onDrawn(frame: RunningFrame, drawn: DrawnFrame): void;
  onFailed(frame: RunningFrame, error: unknown): void;
}

/**
 * A frame waits for its engine to call `proceed` when it is `"new"`, when it is `"blocked"` before an attempt, and when
 * it is `"sorted"` before tiles that are the caller's alone. `"geometry"` lasts to the end of the tiles if no other
 * frame could gain by their start.
 */
export type Phase = "new" | "blocked" | "geometry" | "sorted" | "tiles" | "effects";

/**
 * A frame on the job board: any filtering of panoramas and meshing, attempts at its tiles until one has room enough, the same for any parts, and
 * its effects.
 */
export class RunningFrame {
  readonly request: FrameRequest;
  phase: Phase = "new";
  readonly #host: FrameHost;
  readonly #queue: TaskQueue;
  readonly #startedAt = performance.now();
  /** Those that have not ended. */
  readonly #tasks: Task[] = [];
  #buffers: FrameBuffers | undefined;
  #sky: SkyFiltering | undefined;
  #meshing: MeshingRound | undefined;
  #depthFit: DepthFit | undefined;
  #attempt: Attempt | undefined;
  /** The shadow maps of its backdrop or of a part, for what it draws next. */
  #shadows: Block | undefined;
  #access: CacheAccess | undefined;
  #hasUploaded = false;
  #cancellation: { reason: unknown } | undefined;
  #trianglesDrawn = 0;

  constructor(request: FrameRequest, host: FrameHost) {
    this.request = request;
    this.#host = host;
    this.#queue = host.pool.createQueue();
  }

  get drawsOnce(): boolean {
    return this.#buffers?.drawsOnce ?? false;
  }

  /** Whether its next attempt must wait for the other frame's. */
  waitsFor(other: RunningFrame): boolean {
    const running = other.#access;
    return (
      running !== undefined && new CacheAccess(this.request.snapshot).waitsFor(running, other.phase !== "geometry")
    );
  }

  proceed(): void {
    if (this.phase === "new") {
      this.#host.modules.link(this.request);
      bindSnapshot(this.#host.cache, this.request.snapshot);
      this.#buffers = new FrameBuffers(this.request, this.#host.pool, this.#host.modules);
      this.phase = "blocked";
      if (this.request.snapshot.sky) this.#filterSky(this.request.snapshot.sky);
    } else if (this.phase === "blocked") {
      this.#meshing = planMeshing(this.request.snapshot.voxels);
      if (this.#meshing) this.#startMeshing(this.#meshing);
      else if (this.request.snapshot.camera.looseRange) this.#fitDepth();
      else this.#startAttempt();
    } else {
      this.phase = "tiles";
      this.#submit(this.#stages(Stage.Raster, Stage.Resume), () => this.#endTiles());
    }
  }

  /** Runs the tasks that it has now to their end, on this thread too. Returns whether it had any. */
  finishTasks(): boolean {
    if (this.#tasks.length === 0) return false;
    this.#queue.finish();
    return true;
  }

  cancel(reason: unknown): void {
    this.#cancellation = { reason };
    if (this.#tasks.length === 0) this.#host.onFailed(this, reason);
    else this.#hasUploaded = FIRST_UPLOAD_STAGE + this.#queue.progress(this.#tasks[0]) >= Stage.Place;
    for (const task of this.#tasks.toReversed()) this.#queue.cancel(task);
  }

  /** Frees all that it took, and leaves the request as it was. No thread may be working on it. */
  abandon(): void {
    if (this.phase === "geometry") this.#access?.distrust(this.#hasUploaded);
    this.#sky?.release();
    this.#meshing?.block.release();
    this.#depthFit?.block.release();
    this.#attempt?.abandon();
    this.#shadows?.release();
    this.#buffers?.abandon();
  }

  #filterSky(sky: Sky): void {
    const { snapshot, post, raster } = this.request;
    const filtering = skyCode.planSky(this.#host.cache, snapshot, sky, post.viewport.height);
    this.#sky = filtering;
    if (filtering.steps.length === 0) return;
    const common = { module: this.#host.modules.numberOf(skyModule), takers: TAKERS[raster].geometry };
    this.phase = "geometry";
    this.#submit(
      filtering.steps.map((step) => ({ ...step, ...common, label: Stage.Mipmap })),
      () => {
        filtering.finish();
        this.#block();
      },
    );
  }

  /** It takes the cache as an attempt does, so that no other frame meshes the same world meanwhile. */
  #startMeshing(round: MeshingRound): void {
    const { snapshot, raster } = this.request;
    snapshot.uploadedBytes += round.uploadedBytes;
    this.#access = new CacheAccess(snapshot);
    this.phase = "geometry";
    const step = { module: this.#host.modules.kernels, entry: Stage.Mesh, record: round.record, label: Stage.Mesh };
    this.#submit([{ ...step, takers: TAKERS[raster].geometry }], () => {
      round.collect();
      round.block.release();
      this.#meshing = this.#access = undefined;
      this.#block();
    });
  }

  /** It runs the stages that place the objects, and goes no further. */
  #fitDepth(): void {
    const fit = new DepthFit(this.request.snapshot);
    this.#depthFit = fit;
    this.#prepareAttempt();
    this.#submit(this.#stages(FIRST_UPLOAD_STAGE, Stage.FitDepth + 1), () => {
      fit.apply();
      fit.block.release();
      this.#attempt?.abandon();
      this.#depthFit = this.#attempt = this.#access = undefined;
      this.#buffers?.plan();
      this.#block();
    });
  }

  #prepareAttempt(): void {
    const { snapshot } = this.request;
    const { canvas, mask, ids } = this.#buffers as FrameBuffers;
    const access = new CacheAccess(snapshot);
    const shadows = this.#shadows;
    this.#shadows = undefined;
    this.#attempt = new Attempt(this.#host.cache, snapshot, mask ?? canvas, ids, shadows);
    this.#access = access;
    this.phase = "geometry";
  }

  #startAttempt(): void {
    this.#prepareAttempt();
    const { sortsApart } = this.request.snapshot.frame;
    const isSplit = sortsApart || this.#host.hasSeveralUsers;
    if (isSplit) this.#submit(this.#stages(FIRST_UPLOAD_STAGE, Stage.Raster), () => this.#endGeometry());
    if (!sortsApart)
      this.#submit(this.#stages(isSplit ? Stage.Raster : FIRST_UPLOAD_STAGE, Stage.Resume), () => this.#endTiles());
  }

  #endGeometry(): void {
    const hasTilesQueued = this.#tasks.length > 0;
    if (!this.#attempt?.hasStopped) {
      this.phase = hasTilesQueued ? "tiles" : "sorted";
      this.#host.schedule();
    } else if (!hasTilesQueued) this.#endAttempt();
  }

  #endTiles(): void {
    const hasParkedRegions = !this.#attempt?.hasStopped && this.request.snapshot.pass.parkedCount > 0;
    if (hasParkedRegions) this.#submit(this.#stages(Stage.Resume, Stage.Resume + 1), () => this.#endTiles());
    else this.#endAttempt();
  }

  #endAttempt(): void {
    const attempt = this.#attempt as Attempt;
    const { part, mask, drawsBackdrop } = this.#buffers as FrameBuffers;
    this.#attempt = this.#access = undefined;
    if (!mask) this.#shadows = attempt.keepShadows();
    const isComplete = attempt.end();
    this.request.snapshot.shaders?.check();
    if (!isComplete) this.#block();
    else if (drawsBackdrop) this.#endBackdrop();
    else if (mask) this.#startEffects();
    else {
      this.#trianglesDrawn += attempt.trianglesDrawn;
      if (part) this.#runPasses(part, () => this.#endDrawing());
      else this.#endDrawing();
    }
  }

  /** Builds its levels, and goes on to its far walls or to the picture. */
  #endBackdrop(): void {
    const buffers = this.#buffers as FrameBuffers;
    const takers = TAKERS[this.request.raster].effects;
    const steps = buffers.backdrop?.steps.map((step) => ({ ...step, takers, label: Stage.Raster })) ?? [];
    this.phase = "effects";
    this.#submit(steps, () => {
      if (!buffers.backdrop?.beginFarWalls()) buffers.beginPicture();
      this.#block();
    });
    this.#host.schedule();
  }

  /** After the whole picture's tiles, or a part's. */
  #endDrawing(): void {
    const buffers = this.#buffers as FrameBuffers;
    // The parts draw every triangle of the whole again.
    if (!buffers.part && this.request.post.parts.length > 0) this.#trianglesDrawn = 0;
    if (buffers.nextPart()) this.#block();
    else this.#startEffects();
  }

  /** Their masks come first. */
  #startEffects(): void {
    const buffers = this.#buffers as FrameBuffers;
    this.#shadows?.release();
    this.#shadows = undefined;
    if (buffers.nextMask()) this.#block();
    else if (buffers.effects) this.#runPasses(buffers.effects, () => this.#end());
    else this.#end();
  }

  #block(): void {
    this.phase = "blocked";
    this.#host.schedule();
  }

  #runPasses({ passes }: PassList, next: () => void): void {
    const takers = TAKERS[this.request.raster].effects;
    const steps = passes.map(({ module, entry, record }, index) => {
      return {
        module: this.#host.modules.numberOf(module),
        entry,
        record,
        takers,
        label: Stage.Effects + index,
      };
    });
    this.phase = "effects";
    this.#submit(steps, next);
    this.#host.schedule();
  }

  #end(): void {
    const { request } = this;
    const buffers = this.#buffers as FrameBuffers;
    buffers.effects?.checkOutcome();
    // A triangle that lies in several parts is counted in each.
    const stats = statsOf(request, buffers.log, Math.min(this.#trianglesDrawn, request.snapshot.triangleCount));
    buffers.releaseScratch();
    this.#sky?.release();
    this.#sky = undefined;
    const { picture, picker } = buffers;
    const drawingMs = request.snapshotMs + performance.now() - this.#startedAt;
    this.#host.onDrawn(this, { picture, picker, stats, drawingMs, calledAt: request.calledAt });
  }

  #stages(first: Stage, end: Stage): Step[] {
    const { geometry, tiles } = TAKERS[this.request.raster];
    const { modules } = this.#host;
    const kernels = this.#buffers?.mask ? undefined : this.request.post.kernels;
    const record = this.request.snapshot.frame.address;
    const steps: Step[] = [];
    for (let stage = first; stage < end; stage++) {
      const module = kernels && stage >= Stage.BinOccluders ? modules.numberOf(kernels) : modules.kernels;
      steps.push({ module, entry: stage, record, takers: stage >= Stage.Raster ? tiles : geometry, label: stage });
    }
    return steps;
  }

  #submit(steps: Step[], next: () => void): void {
    const { stallTimeout, faults = 0 } = this.request;
    const onEnd = (outcome: Outcome, fault: unknown): void => {
      this.#tasks.shift();
      if (outcome === "done") this.#run(next);
      else if (this.#tasks.length === 0) this.#host.onFailed(this, this.#cancellation?.reason ?? fault);
    };
    // If a frame was only slow, it gets more time when it is redone.
    const task = { steps, log: this.#buffers?.log, stallTimeout: stallTimeout * 2 ** faults, onEnd };
    this.#tasks.push(task);
    this.#queue.submit(task);
  }

  #run(next: () => void): void {
    try {
      next();
    } catch (error) {
      this.#host.onFailed(this, error);
    }
  }
}
