import type { EffectModule } from "../../core/effects/effect-module.ts";
import { PassList } from "../../core/effects/pass-list.ts";
import { JobLog } from "../../core/jobs/log.ts";
import { type Step, Takers } from "../../core/jobs/step.ts";
import type { TaskQueue } from "../../core/jobs/task-queue.ts";
import { Stage } from "../../core/kernels/scene/constants.ts";
import { Attempt } from "../../core/pipeline/attempt.ts";
import type { Cache } from "../../core/pipeline/cache.ts";
import type { Picture } from "../../core/pipeline/picture.ts";
import type { Pool } from "../pool/pool.ts";
import { type DrawnFrame, type FrameRequest, statsOf } from "./frame-request.ts";
import { Picker } from "./picker.ts";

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
  /** The numbers of the engine's kernels, and of the effects' modules that are loaded. */
  readonly kernels: number;
  readonly effectModules: ReadonlyMap<EffectModule, number>;
  /** Its `phase` has changed. */
  onPhase(frame: RunningFrame): void;
  onDrawn(frame: RunningFrame, drawn: DrawnFrame): void;
  /** `isFault` if a thread failed, and the frame could be drawn again. */
  onFailed(frame: RunningFrame, error: unknown, isFault: boolean): void;
}

/** A frame on the job board: attempts at its tiles until one has room enough, and then its effects. */
export class RunningFrame {
  readonly request: FrameRequest;
  /** A frame whose tiles are the caller's alone waits as `"sorted"`, until it is told to `drawTiles`. */
  phase: "geometry" | "sorted" | "tiles" | "effects" = "geometry";
  readonly #host: FrameHost;
  readonly #queue: TaskQueue;
  readonly #startedAt = performance.now();
  readonly #picture: Picture;
  #log: JobLog | undefined;
  #passes: PassList | undefined;
  #picker: Picker | undefined;
  #attempt: Attempt | undefined;
  #trianglesDrawn = 0;

  /** Submits the first stages. */
  constructor(request: FrameRequest, host: FrameHost) {
    const { pool } = host;
    this.request = request;
    this.#host = host;
    this.#queue = pool.createQueue();
    this.#picture = request.takePicture(pool.heap, ...request.size);
    try {
      if (request.finish.steps.length > 0) this.#passes = new PassList(request.snapshot, request.finish, this.#picture);
      const { width, height } = request.snapshot.target;
      if (request.pickingSize) this.#picker = new Picker(pool.heap, [width, height], request.pickingSize);
      const labelCount = Stage.Effects + (this.#passes?.passes.length ?? 0);
      this.#log = new JobLog(pool.heap, 1 + pool.workers, labelCount, request.keepsTimeline);
      this.#startAttempt();
    } catch (error) {
      this.abandon();
      throw error;
    }
  }

  drawTiles(): void {
    this.phase = "tiles";
    this.#submit(this.#stages(Stage.Raster, Stage.Effects), () => this.#endAttempt());
  }

  /** Frees all that it took, and leaves the request as it was. No thread may be working on it. */
  abandon(): void {
    this.#attempt?.abandon();
    this.#picker?.ids.block.release();
    this.#passes?.release();
    this.#log?.block.release();
    this.#picture.block.release();
  }

  #startAttempt(): void {
    const { snapshot } = this.request;
    this.#attempt = new Attempt(this.#host.cache, snapshot, this.#passes?.canvas ?? this.#picture, this.#picker?.ids);
    this.phase = "geometry";
    if (snapshot.frame.sortsApart) this.#submit(this.#stages(0, Stage.Raster), () => this.#endGeometry());
    else this.#submit(this.#stages(0, Stage.Effects), () => this.#endAttempt());
  }

  #endGeometry(): void {
    if (this.#attempt?.hasStopped) this.#endAttempt();
    else {
      this.phase = "sorted";
      this.#host.onPhase(this);
    }
  }

  #endAttempt(): void {
    const attempt = this.#attempt as Attempt;
    this.#attempt = undefined;
    const isComplete = attempt.end();
    this.#trianglesDrawn = attempt.trianglesDrawn;
    if (!isComplete) this.#startAttempt();
    else if (this.#passes) this.#startEffects(this.#passes);
    else this.#end();
  }

  #startEffects({ passes }: PassList): void {
    const takers = TAKERS[this.request.raster].effects;
    const steps = passes.map(({ module, entry, record }, index) => {
      return {
        module: this.#host.effectModules.get(module) as number,
        entry,
        record,
        takers,
        label: Stage.Effects + index,
      };
    });
    this.phase = "effects";
    this.#submit(steps, () => this.#end());
  }

  #end(): void {
    const { request } = this;
    const log = this.#log as JobLog;
    this.#passes?.checkOutcome();
    this.#passes?.release();
    const stats = statsOf(request, log, this.#trianglesDrawn);
    log.block.release();
    const drawingMs = request.snapshotMs + performance.now() - this.#startedAt;
    this.#host.onDrawn(this, {
      picture: this.#picture,
      picker: this.#picker,
      stats,
      drawingMs,
      calledAt: request.calledAt,
    });
  }

  #stages(first: Stage, end: Stage): Step[] {
    const { geometry, tiles } = TAKERS[this.request.raster];
    const [module, record] = [this.#host.kernels, this.request.snapshot.frame.address];
    const steps: Step[] = [];
    for (let stage = first; stage < end; stage++) {
      steps.push({ module, entry: stage, record, takers: stage === Stage.Raster ? tiles : geometry, label: stage });
    }
    return steps;
  }

  #submit(steps: Step[], next: () => void): void {
    const { stallTimeout, faults = 0 } = this.request;
    this.#queue.submit({
      steps,
      log: this.#log,
      // If a frame was only slow, it gets more time when it is redone.
      stallTimeout: stallTimeout * 2 ** faults,
      onEnd: (outcome, fault) => {
        if (outcome === "failed") return this.#host.onFailed(this, fault, true);
        try {
          next();
        } catch (error) {
          this.#host.onFailed(this, error, false);
        }
      },
    });
  }
}
