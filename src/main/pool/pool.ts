import { RastileError } from "../../core/errors.ts";
import { Stage } from "../../core/kernels/constants.ts";
import { disposalListeners } from "../../core/memory/disposal.ts";
import { PAGE_BYTES } from "../../core/memory/heap.ts";
import { Attempt } from "../../core/pipeline/attempt.ts";
import { Cache } from "../../core/pipeline/cache.ts";
import { DESK_COUNT, Takers } from "../../core/pipeline/job-board.ts";
import type { Picture } from "../../core/pipeline/picture.ts";
import { Crew, type PoolSettings } from "./crew.ts";
import { type Order, statsOf } from "./order.ts";

/** The calling thread gives its event loop a turn this often. */
const SLICE_MS = 8;

/** Who runs the stages up to sorting, and who draws the tiles. */
const TAKERS = {
  main: [Takers.Workers, Takers.Caller],
  shared: [Takers.Anyone, Takers.Anyone],
  workers: [Takers.Workers, Takers.Workers],
} as const;

interface Running {
  order: Order;
  desk: number;
  picture: Picture;
  startedAt: number;
  attempt: Attempt;
}

const pools = new Map<string, Pool>();

/** Draws frames in the order they are asked for. Renderers with the same settings share one. */
export class Pool {
  readonly settings: PoolSettings;
  readonly cache: Cache;
  readonly ready: Promise<void>;
  /** Why it can draw no more. */
  failure: RastileError | undefined;
  readonly #key: string;
  readonly #crew: Crew;
  readonly #waiting: Order[] = [];
  /** Oldest first. */
  readonly #running: Running[] = [];
  readonly #forget = (id: number): void => this.cache.forget(id);
  #users = 0;
  #isReady = false;
  #willWork = false;

  static acquire(settings: PoolSettings): Pool {
    const key = `${settings.workers} ${settings.memoryLimit}`;
    const pool = pools.get(key) ?? new Pool(settings, key);
    pools.set(key, pool);
    pool.#users++;
    return pool;
  }

  private constructor(settings: PoolSettings, key: string) {
    this.settings = settings;
    this.#key = key;
    this.#crew = new Crew(settings, { onMessage: () => this.#work(), onError: (cause) => this.#fail(cause) });
    this.cache = new Cache(this.#crew.heap);
    disposalListeners.add(this.#forget);
    this.ready = this.#crew.ready.then(() => {
      this.#isReady = true;
      this.#allowExit();
    });
  }

  /** The last user to leave ends the workers. Its frames must be done. */
  async release(): Promise<void> {
    if (--this.#users > 0 || this.failure) return;
    this.failure = new RastileError("disposed", "The pool was disposed");
    await this.#close();
  }

  /** Queues a frame, in the place of `replaced` if that is given. */
  submit(order: Order, replaced?: Order): void {
    if (replaced) this.withdraw(replaced, order);
    else this.#waiting.push(order);
    this.#crew.keepAlive(true);
    if (this.#running.length === 0) this.#startWaiting();
    this.#workSoon();
  }

  isWaiting(order: Order): boolean {
    return this.#waiting.includes(order);
  }

  /** Takes a waiting frame out of the queue. */
  withdraw(order: Order, ...successor: Order[]): void {
    this.#waiting.splice(this.#waiting.indexOf(order), 1, ...successor);
    order.snapshot.block.release();
  }

  #allowExit(): void {
    if (this.#isReady && !this.failure && this.#running.length === 0) this.#crew.keepAlive(false);
  }

  #workSoon(): void {
    if (this.#willWork) return;
    this.#willWork = true;
    this.settings.platform.defer(() => {
      this.#willWork = false;
      this.#work();
    });
  }

  /** One slice of the calling thread's share. It ends early when a frame does, so that its promise is seen to first. */
  #work(): void {
    const { board } = this.#crew;
    const deadline = performance.now() + SLICE_MS;
    while (this.#running.length > 0) {
      const { signal } = board;
      if (board.stageAt(this.#running[0].desk) === Stage.Done) {
        this.#workSoon();
        this.#finish();
        return;
      }
      this.#startWaiting();
      const timeLeft = deadline - performance.now();
      if (timeLeft <= 0) {
        this.#workSoon();
        return;
      }
      if (this.#runJob()) continue;
      // Sleeping through the workers' last jobs of a stage is quicker than being called back, where it is allowed.
      const mayDoze = this.settings.platform.mayBlock && this.#running[0]?.order.raster === "shared";
      if (!(mayDoze && board.sleep(signal, Math.min(timeLeft, 1))) && board.leave(signal)) return;
    }
    this.#allowExit();
  }

  #runJob(): boolean {
    try {
      for (const { desk } of this.#running) if (this.#crew.board.runJob(desk)) return true;
      return false;
    } catch (cause) {
      this.#fail(cause);
      return true;
    }
  }

  /** The workers are free for the next frame's geometry while the caller alone draws the tiles. */
  #hasRoomFor({ snapshot }: Order): boolean {
    const [first] = this.#running;
    if (!first) return true;
    if (this.#running.length === DESK_COUNT || !first.order.snapshot.frame.sortsApart) return false;
    return this.#crew.board.stageAt(first.desk) === Stage.Raster && !snapshot.bindings.rewritesTextures;
  }

  #startWaiting(): void {
    while (this.#waiting.length > 0 && this.#hasRoomFor(this.#waiting[0])) {
      const order = this.#waiting.shift() as Order;
      const { frame } = order.snapshot;
      const desk = this.#running[0]?.desk === 0 ? 1 : 0;
      let picture: Picture | undefined;
      try {
        const startedAt = performance.now();
        picture = order.takePicture(this.cache.heap, frame.width, frame.height);
        this.#crew.board.logs[desk].reset(order.keepsTimeline);
        this.#running.push({ order, desk, picture, startedAt, attempt: this.#attempt(order, desk, picture) });
      } catch (error) {
        this.#abandon(order, picture, error);
      }
    }
  }

  #attempt(order: Order, desk: number, picture: Picture): Attempt {
    const attempt = new Attempt(this.cache, order.snapshot, picture);
    const [geometry, tiles] = this.settings.workers > 0 ? TAKERS[order.raster] : [Takers.Caller, Takers.Caller];
    const pages = this.cache.heap.bytes.length / PAGE_BYTES;
    this.#crew.board.post(desk, order.snapshot.frame.address, geometry, tiles, pages);
    return attempt;
  }

  #finish(): void {
    const [running] = this.#running;
    const { order, desk, picture, attempt, startedAt } = running;
    try {
      if (!attempt.end()) {
        running.attempt = this.#attempt(order, desk, picture);
        return;
      }
    } catch (error) {
      this.#running.shift();
      this.#abandon(order, picture, error);
      this.#startWaiting();
      return;
    }
    const stats = statsOf(order, this.#crew.board.logs[desk], attempt.trianglesDrawn);
    const drawingMs = order.snapshotMs + performance.now() - startedAt;
    this.#running.shift();
    order.snapshot.block.release();
    this.#startWaiting();
    order.onDrawn({ picture, stats, drawingMs, calledAt: order.calledAt });
  }

  #abandon(order: Order, picture: Picture | undefined, error: unknown): void {
    picture?.block.release();
    order.snapshot.block.release();
    order.onFailed(error);
  }

  #fail(cause: unknown): void {
    if (this.failure) return;
    const reason = cause instanceof Error ? cause.message : cause;
    this.failure = new RastileError("worker-failed", `A rendering thread failed: ${reason}`, { cause });
    const orders = [...this.#running.splice(0).map(({ order }) => order), ...this.#waiting.splice(0)];
    void this.#close();
    for (const order of orders) order.onFailed(this.failure);
  }

  #close(): Promise<void> {
    pools.delete(this.#key);
    disposalListeners.delete(this.#forget);
    return this.#crew.dismiss();
  }
}
