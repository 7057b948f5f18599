// Decides when each of many concurrent calls may load and draw.
//
// A call first waits for room for its model, asking for more as the load finds out what it needs, and then for room in a
// pool. Most calls share one pool. A large one would make that pool stop all others to find it memory, so it waits for a
// second pool, which takes one call at a time.
import type { Budget } from "../../core/formats/limits.ts";
import { MOST_BACKDROP_PIXELS } from "../../core/kernels/scene/backdrop-constants.ts";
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
/** Its bytes, and two sets of 16-bit mip levels. */
const BYTES_PER_BACKDROP_PIXEL = 26;
/** Rough costs, of a model and again of the pool's copy: with mipmaps (5.7 bytes a texel), smoothed normals and a node's objects. */
const BYTES_PER_UNIT = { bytes: 1, unpackedBytes: 1, texels: 6, vertices: 48, triangles: 48, objects: 2000 };

/** Floats, in the texture and in the pool. */
const BYTES_PER_ENVIRONMENT_TEXEL = 32;

export interface SchedulerLimits {
  /** The bytes that the models of all calls, and separately their drawing, are held to, roughly. */
  capacity: number;
  /** The `memoryLimit` of each pool. They must differ, or the pools would be one. */
  sharedPool: number;
  exclusivePool: number;
}

interface PictureNeeds {
  samples: number;
  hasGlass: boolean;
  encodingBytes: number;
}

/** The memory that all calls share. */
export class Scheduler {
  readonly limits: SchedulerLimits;
  readonly models: MemoryGate;
  readonly sharedPool: MemoryGate;
  /** With no capacity, a gate admits only the one call that overdraws. */
  readonly exclusivePool: MemoryGate = new MemoryGate(0);

  constructor(limits: SchedulerLimits) {
    this.limits = limits;
    this.models = new MemoryGate(limits.capacity);
    this.sharedPool = new MemoryGate(limits.capacity);
  }
}

export const defaultScheduler: Scheduler = new Scheduler({
  capacity: 256 * MEBIBYTE,
  sharedPool: 2048 * MEBIBYTE,
  exclusivePool: 4096 * MEBIBYTE,
});

/** What one call holds of a scheduler, from its start until `release`. */
export class Lease {
  readonly #scheduler: Scheduler;
  readonly #signal: AbortSignal | undefined;
  readonly #model: Reservation;
  #modelBytes = 0;
  #environmentBytes = 0;
  #drawing: Reservation | undefined;
  #borrowed: BorrowedRenderer | undefined;

  constructor(scheduler: Scheduler, signal: AbortSignal | undefined) {
    this.#scheduler = scheduler;
    this.#signal = signal;
    this.#model = scheduler.models.reserve(signal);
  }

  /** For `LoadHooks.reserve`. */
  reserveModel(budget: Budget, comingBytes: number): Promise<void> {
    const costs = Object.entries(BYTES_PER_UNIT).map(([name, bytes]) => bytes * budget[name as keyof Budget].spent);
    this.#modelBytes = costs.reduce((sum, cost) => sum + cost, comingBytes);
    return this.#model.growTo(LOAD_BYTES + this.#modelBytes + this.#environmentBytes);
  }

  reserveEnvironment(fileBytes: number, texels: number): Promise<void> {
    this.#environmentBytes = fileBytes + BYTES_PER_ENVIRONMENT_TEXEL * texels;
    return this.#model.growTo(LOAD_BYTES + this.#modelBytes + this.#environmentBytes);
  }

  /** Waits for room to draw the model, and to encode its pictures. */
  async takeRenderer(
    { samples, hasGlass, encodingBytes }: PictureNeeds,
    workers: number | undefined,
  ): Promise<Renderer> {
    const { limits } = this.#scheduler;
    const backdropBytes = hasGlass ? BYTES_PER_BACKDROP_PIXEL * Math.min(samples, MOST_BACKDROP_PIXELS) : 0;
    const pictureBytes = BYTES_PER_SAMPLE * samples + backdropBytes + encodingBytes;
    const bytes = DRAWING_BYTES + this.#modelBytes + this.#environmentBytes + pictureBytes;
    const pool = bytes > limits.capacity ? "exclusivePool" : "sharedPool";
    this.#drawing = this.#scheduler[pool].reserve(this.#signal);
    await this.#drawing.growTo(bytes);
    this.#borrowed = await borrowRenderer({ workers, memoryLimit: limits[pool] });
    return this.#borrowed.renderer;
  }

  release(): void {
    this.#borrowed?.giveBack();
    this.#drawing?.release();
    this.#model.release();
  }
}
