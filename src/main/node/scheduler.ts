// Decides when each of many concurrent calls may load and draw.
//
// A call first waits for room for its model, more as the load finds out what it needs, and then for room in a pool. Most
// calls share one pool. One that needs much of a pool's memory, by its estimate or because it has run out of memory among
// the others, waits for a second pool that takes one call at a time. So a call that fits alone never fails in company.
import { RastileError } from "../../core/errors.ts";
import type { Budget } from "../../core/formats/limits.ts";
import type { Renderer } from "../index.node.ts";
import { MemoryGate, type Reservation } from "./memory-gate.ts";
import { type BorrowedRenderer, borrowRenderer } from "./renderers.ts";

const MEBIBYTE = 2 ** 20;
/** Even the smallest model has files open. */
const LOAD_BYTES = MEBIBYTE;
/** More than a small call takes, which keeps the number that draw at once low enough for each to end soon. */
const DRAWING_BYTES = 48 * MEBIBYTE;
/** A sample's colour, and its share of the copies that are made for encoding. */
const BYTES_PER_SAMPLE = 8;
/** Rough costs, with mipmaps, smoothed normals and a node's objects. */
const BYTES_PER_UNIT = { bytes: 1, unpackedBytes: 1, texels: 6, vertices: 48, triangles: 48, objects: 2000 };

export interface SchedulerLimits {
  /** The bytes that the models of all calls, and separately their drawing, are held to, roughly. */
  capacity: number;
  /** The `memoryLimit` of each pool. They must differ, or the pools would be one. */
  sharedPool: number;
  exclusivePool: number;
}

export interface DrawingNeeds {
  workers: number | undefined;
  /** Of a picture: its pixels times the samples for each. */
  samples: number;
}

interface Lane {
  gate: MemoryGate;
  memoryLimit: number;
}

export class Scheduler {
  readonly capacity: number;
  readonly models: MemoryGate;
  readonly shared: Lane;
  readonly exclusive: Lane;

  constructor({ capacity, sharedPool, exclusivePool }: SchedulerLimits) {
    this.capacity = capacity;
    this.models = new MemoryGate(capacity);
    this.shared = { gate: new MemoryGate(capacity), memoryLimit: sharedPool };
    // With no capacity, a gate admits only the one call that overdraws.
    this.exclusive = { gate: new MemoryGate(0), memoryLimit: exclusivePool };
  }
}

export const defaultScheduler: Scheduler = new Scheduler({
  capacity: 256 * MEBIBYTE,
  sharedPool: 2048 * MEBIBYTE,
  exclusivePool: 4096 * MEBIBYTE,
});

/** What one call holds of a scheduler, from its start until `release`. */
export class Lease {
  readonly signal: AbortSignal | undefined;
  readonly #scheduler: Scheduler;
  readonly #needs: DrawingNeeds;
  readonly #model: Reservation;
  #modelBytes = 0;
  #drawing: { lane: Lane; reservation: Reservation; borrowed?: BorrowedRenderer } | undefined;

  constructor(scheduler: Scheduler, needs: DrawingNeeds, signal: AbortSignal | undefined) {
    this.#scheduler = scheduler;
    this.#needs = needs;
    this.signal = signal;
    this.#model = scheduler.models.reserve(signal);
  }

  /** For `LoadHooks.reserve`. */
  reserveModel(budget: Budget, comingBytes: number): Promise<void> {
    const costs = Object.entries(BYTES_PER_UNIT).map(([name, bytes]) => bytes * budget[name as keyof Budget].spent);
    this.#modelBytes = costs.reduce((sum, cost) => sum + cost, comingBytes);
    return this.#model.growTo(LOAD_BYTES + this.#modelBytes);
  }

  /** Waits for room in a pool, unless the call has it already. */
  async renderer(): Promise<Renderer> {
    const { capacity, shared, exclusive } = this.#scheduler;
    return this.#drawing?.borrowed?.renderer ?? this.#enter(this.#drawingBytes > capacity ? exclusive : shared);
  }

  /** Runs `draw`. If the shared pool has no memory for it, it runs again in the exclusive one. */
  async draw<Result>(draw: (renderer: Renderer) => Promise<Result>): Promise<Result> {
    const { exclusive } = this.#scheduler;
    try {
      return await draw(await this.renderer());
    } catch (error) {
      const isOutOfMemory = error instanceof RastileError && error.code === "memory-limit";
      if (!isOutOfMemory || this.#drawing?.lane === exclusive) throw error;
      return draw(await this.#enter(exclusive));
    }
  }

  release(): void {
    this.#leave();
    this.#model.release();
  }

  get #drawingBytes(): number {
    return DRAWING_BYTES + this.#modelBytes + BYTES_PER_SAMPLE * this.#needs.samples;
  }

  async #enter(lane: Lane): Promise<Renderer> {
    this.#leave();
    this.#drawing = { lane, reservation: lane.gate.reserve(this.signal) };
    await this.#drawing.reservation.growTo(this.#drawingBytes);
    this.#drawing.borrowed = await borrowRenderer({ workers: this.#needs.workers, memoryLimit: lane.memoryLimit });
    return this.#drawing.borrowed.renderer;
  }

  #leave(): void {
    this.#drawing?.borrowed?.giveBack();
    this.#drawing?.reservation.release();
    this.#drawing = undefined;
  }
}
