import { PassList } from "../../core/effects/pass-list.ts";
import { PAGE_BYTES } from "../../core/memory/heap.ts";
import { Attempt } from "../../core/pipeline/attempt.ts";
import type { Cache } from "../../core/pipeline/cache.ts";
import { type JobBoard, Takers } from "../../core/pipeline/job-board.ts";
import type { Picture } from "../../core/pipeline/picture.ts";
import { type Drawn, type Order, statsOf } from "./order.ts";
import { Picker } from "./picker.ts";

/** Who runs the stages up to sorting, who draws the tiles, and who runs the passes. */
const TAKERS = {
  alone: [Takers.Caller, Takers.Caller, Takers.Caller],
  main: [Takers.Workers, Takers.Caller, Takers.Anyone],
  shared: [Takers.Anyone, Takers.Anyone, Takers.Anyone],
  workers: [Takers.Workers, Takers.Workers, Takers.Workers],
} as const;

/** Where an order is drawn. */
export interface Place {
  cache: Cache;
  board: JobBoard;
  desk: number;
  hasWorkers: boolean;
}

/** An order at a desk: attempts at its tiles until one has room enough, and then its passes. */
export class Drawing {
  readonly order: Order;
  readonly place: Place;
  readonly #takers: readonly Takers[];
  readonly #startedAt = performance.now();
  readonly #picture: Picture;
  #passes: PassList | undefined;
  #picker: Picker | undefined;
  #attempt: Attempt | undefined;
  #trianglesDrawn = 0;

  /** Posts the first stage. */
  constructor(order: Order, place: Place) {
    this.order = order;
    this.place = place;
    this.#takers = TAKERS[place.hasWorkers ? order.raster : "alone"];
    this.#picture = order.takePicture(place.cache.heap, ...order.size);
    try {
      if (order.finish.steps.length > 0) this.#passes = new PassList(order.snapshot, order.finish, this.#picture);
      const { width, height } = order.snapshot.target;
      if (order.pickingSize) this.#picker = new Picker(place.cache.heap, [width, height], order.pickingSize);
      place.board.logs[place.desk].reset(order.keepsTimeline);
      this.#postAttempt();
    } catch (error) {
      this.abandon();
      throw error;
    }
  }

  /** Call when the desk's last stage is done. Returns the result, or nothing if it has posted more work. */
  advance(): Drawn | undefined {
    const { order } = this;
    const { board, desk } = this.place;
    const attempt = this.#attempt;
    this.#attempt = undefined;
    if (attempt && !attempt.end()) return void this.#postAttempt();
    if (attempt) this.#trianglesDrawn = attempt.trianglesDrawn;
    if (attempt && this.#passes) return void board.postPasses(desk, this.#passes.first, this.#takers[2]);
    this.#passes?.checkOutcome();
    this.#passes?.release();
    const stats = statsOf(order, board.logs[desk], this.#trianglesDrawn);
    const drawingMs = order.snapshotMs + performance.now() - this.#startedAt;
    return { picture: this.#picture, picker: this.#picker, stats, drawingMs, calledAt: order.calledAt };
  }

  /** Frees all that it took, and leaves the order as it was. No thread may be working on it. */
  abandon(): void {
    this.#attempt?.abandon();
    this.#picker?.ids.block.release();
    this.#passes?.release();
    this.#picture.block.release();
  }

  #postAttempt(): void {
    const { cache, board, desk } = this.place;
    const { snapshot } = this.order;
    const [geometry, tiles] = this.#takers;
    this.#attempt = new Attempt(cache, snapshot, this.#passes?.canvas ?? this.#picture, this.#picker?.ids);
    board.post(desk, snapshot.frame.address, geometry, tiles, cache.heap.bytes.length / PAGE_BYTES);
  }
}
