import { RastileError } from "../../core/errors.ts";
import { Stage } from "../../core/kernels/scene/constants.ts";
import { WORKSPACE_BYTES } from "../../core/kernels/support/constants.ts";
import { disposalListeners } from "../../core/memory/disposal.ts";
import { type Block, Heap } from "../../core/memory/heap.ts";
import { Cache } from "../../core/pipeline/cache.ts";
import { DESK_COUNT } from "../../core/pipeline/job-board.ts";
import { createMemory } from "../../core/pipeline/kernels.ts";
import { Crew, type PoolSettings } from "./crew.ts";
import { Drawing } from "./drawing.ts";
import { messageOf } from "./hand.ts";
import type { Drawn, Order } from "./order.ts";
import { refusalOfWorkers, warnOfOneThread } from "./thread-support.ts";
import { Watchdog } from "./watchdog.ts";

/** The calling thread gives its event loop a turn this often. */
const SLICE_MS = 8;
/** A frame in which threads have failed this many times is taken to be the cause. */
const MOST_FAULTS = 3;

const pools = new Map<string, Pool>();

/** Draws frames in the order they are asked for. Renderers with the same settings share one. */
export class Pool {
  readonly settings: PoolSettings;
  readonly cache: Cache;
  readonly ready: Promise<void>;
  /** As many as the settings ask for, or none if those could not start. */
  workers: number;
  /** Why it can draw no more. */
  failure: unknown;
  readonly #key: string;
  readonly #workspaces: Block;
  readonly #watchdog: Watchdog;
  readonly #waiting: Order[] = [];
  /** Oldest first. */
  readonly #running: Drawing[] = [];
  readonly #forget = (id: number): void => this.cache.forget(id);
  /** After a fault there is none, until a frame needs one. */
  #crew: Crew | undefined;
  /** Workers are starting, or loading a program. No frame runs meanwhile. */
  #preparation: Promise<void> | undefined;
  #users = 0;
  #willWork = false;

  static acquire(settings: PoolSettings): Pool {
    const key = `${settings.workers} ${settings.memoryLimit} ${settings.workerUrl}`;
    const pool = pools.get(key) ?? new Pool(settings, key);
    pools.set(key, pool);
    pool.#users++;
    return pool;
  }

  private constructor(settings: PoolSettings, key: string) {
    const { platform, workers, memoryLimit } = settings;
    const heap = new Heap(createMemory(memoryLimit, workers > 0), memoryLimit);
    this.settings = settings;
    this.workers = workers;
    this.cache = new Cache(heap);
    this.#key = key;
    this.#workspaces = heap.allocate("the threads' scratch memory", (1 + workers) * WORKSPACE_BYTES);
    this.#watchdog = new Watchdog(platform, {
      callRoll: () => this.#crew?.callRoll() ?? 0,
      // If a frame was only slow, it gets more time when it is redone.
      patience: () => this.#inHand && this.#inHand.stallTimeout * 2 ** (this.#inHand.faults ?? 0),
      onStall: (reason) => this.#recover(reason),
    });
    disposalListeners.add(this.#forget);
    this.ready = this.#prepare(this.#hire());
  }

  /** The last user to leave ends the workers. Its frames must be done. */
  async release(): Promise<void> {
    if (--this.#users === 0) await this.#close(new RastileError("disposed", "The pool was disposed"));
  }

  /** Queues a frame, in the place of `replaced` if that is given. */
  submit(order: Order, replaced?: Order): void {
    if (replaced) this.withdraw(replaced, order);
    else this.#waiting.push(order);
    this.#crew?.keepAlive(true);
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

  get #inHand(): Order | undefined {
    return this.#running[0]?.order ?? this.#waiting[0];
  }

  // Drawing.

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
    const deadline = performance.now() + SLICE_MS;
    while (this.#running.length > 0) {
      const { board, desk } = this.#running[0].place;
      const { signal } = board;
      if (board.stageAt(desk) === Stage.Done) {
        this.#workSoon();
        this.#advance();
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
      if (mayDoze && board.sleep(signal, Math.min(timeLeft, 1))) continue;
      if (board.leave(signal)) return;
    }
    if (!this.#preparation) this.#crew?.keepAlive(false);
  }

  #runJob(): boolean {
    try {
      for (const { place } of this.#running) if (place.board.runJob(place.desk)) return true;
      return false;
    } catch (cause) {
      this.#recover(cause);
      return true;
    }
  }

  /** The workers are free for the next frame's geometry while the caller alone draws the tiles. */
  #hasRoomFor({ snapshot }: Order): boolean {
    const [first] = this.#running;
    if (!first) return true;
    if (this.#running.length === DESK_COUNT || !first.order.snapshot.frame.sortsApart) return false;
    return first.place.board.stageAt(first.place.desk) === Stage.Raster && !snapshot.bindings.rewritesTextures;
  }

  #startWaiting(): void {
    while (!this.#preparation && this.#waiting.length > 0 && this.#hasRoomFor(this.#waiting[0])) {
      const [order] = this.#waiting;
      const crew = this.#crew;
      if (!crew || !order.finish.steps.every(({ program }) => !program || crew.knows(program))) {
        if (this.#running.length === 0) void this.#prepare(crew ? this.#install(crew, order) : this.#hire());
        break;
      }
      this.#waiting.shift();
      const desk = this.#running[0]?.place.desk === 0 ? 1 : 0;
      try {
        this.#running.push(
          new Drawing(order, { cache: this.cache, board: crew.board, desk, hasWorkers: this.workers > 0 }),
        );
      } catch (error) {
        refuse(order, error);
      }
    }
    if (this.workers > 0) this.#watchdog.watch();
  }

  #advance(): void {
    const [drawing] = this.#running;
    let drawn: Drawn | undefined;
    try {
      drawn = drawing.advance();
      if (!drawn) return;
      drawing.order.snapshot.block.release();
    } catch (error) {
      drawing.abandon();
      refuse(drawing.order, error);
    }
    this.#running.shift();
    this.#startWaiting();
    if (drawn) drawing.order.onDrawn(drawn);
  }

  // Getting ready.

  #prepare(preparation: Promise<void>): Promise<void> {
    this.#preparation = preparation
      .catch((error) => this.#close(error))
      .then(() => {
        this.#preparation = undefined;
        this.#startWaiting();
        this.#workSoon();
      });
    return this.#preparation;
  }

  async #hire(): Promise<void> {
    const site = { memory: this.cache.heap.memory, workspaces: this.#workspaces.address, workers: this.workers };
    const crew = new Crew(this.settings, site, {
      onMessage: () => this.#work(),
      onError: (cause) => this.#recover(cause),
    });
    this.#crew = crew;
    try {
      await crew.start();
    } catch (cause) {
      if (this.failure) return;
      warnOfOneThread(refusalOfWorkers(this.settings.platform, cause));
      void crew.dismiss();
      this.workers = 0;
      await this.#hire();
    }
  }

  /** The frames that need a program fail if it does not load. Later ones try it again. */
  async #install(crew: Crew, { finish }: Order): Promise<void> {
    for (const { program } of finish.steps) {
      if (!program || crew.knows(program)) continue;
      try {
        await crew.install(program);
      } catch (error) {
        const needsIt = (order: Order): boolean => order.finish.steps.some((step) => step.program === program);
        for (const order of this.#waiting.filter(needsIt)) this.#turnAway(order, error);
        return;
      }
    }
  }

  // Faults.

  /**
   * A thread has trapped, died or hung. Workers may go on writing for a while after they are terminated, so the heap
   * moves away from them. The frames in flight keep their snapshots, and start again with a new crew.
   */
  #recover(cause: unknown): void {
    const { heap } = this.cache;
    const reason = `A rendering thread failed: ${messageOf(cause)}`;
    const failure = new RastileError("worker-failed", reason, { cause });
    void this.#crew?.dismiss();
    this.#crew = undefined;
    try {
      heap.moveTo(createMemory(heap.limit, this.settings.workers > 0));
    } catch {
      void this.#close(failure);
      return;
    }
    heap.clear(this.#workspaces.address, this.#workspaces.bytes);
    for (const drawing of this.#running.splice(0).reverse()) {
      drawing.abandon();
      this.#waiting.unshift(drawing.order);
    }
    const [order] = this.#waiting;
    if (order) order.faults = (order.faults ?? 0) + 1;
    if (order?.faults === MOST_FAULTS) this.#turnAway(order, failure);
    else console.warn(`rastile is starting its threads again. ${reason}`);
    this.#startWaiting();
  }

  #turnAway(order: Order, error: unknown): void {
    this.withdraw(order);
    order.onFailed(error);
  }

  async #close(failure: unknown): Promise<void> {
    if (this.failure) return;
    this.failure = failure;
    pools.delete(this.#key);
    disposalListeners.delete(this.#forget);
    this.#watchdog.stop();
    const orders = [...this.#running.splice(0).map(({ order }) => order), ...this.#waiting.splice(0)];
    for (const order of orders) order.onFailed(failure);
    const crew = this.#crew;
    this.#crew = undefined;
    await crew?.dismiss();
  }
}

function refuse(order: Order, error: unknown): void {
  order.snapshot.block.release();
  order.onFailed(error);
}
