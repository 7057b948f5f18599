// Submits a device's batches to its queue, and keeps what their passes share: the arena, and each thread's bins.
import { RastileError } from "../../errors.ts";
import { Arena, Status, type Target } from "../../generated/gl-records.ts";
import type { Outcome, Task, TaskQueue } from "../../jobs/task-queue.ts";
import { TARGET_THREAD_BYTES } from "../../kernels/raster/constants.ts";
import type { Block } from "../../memory/heap.ts";
import { Batch } from "./batch.ts";
import { type DeviceHost, kernelsFor } from "./host.ts";

/** A job may compile a large shader, and then run it on a tile. */
const STALL_TIMEOUT_MS = 10_000;
/** An app that records faster than the threads draw waits, once it is this many batches ahead. */
const MOST_IN_FLIGHT = 64;
const ARENA_BYTES_PER_THREAD = 1 << 19;

export class Scheduler {
  /** Every batch up to this fence is done. */
  passed = 0;
  /** Why it runs nothing any more. */
  failure: Error | undefined;
  readonly status: Status;
  readonly #host: DeviceHost;
  readonly #onLost: (reason: Error) => void;
  readonly #queue: TaskQueue;
  readonly #kernels: number;
  readonly #shared: Block;
  readonly #threads: number;
  readonly #arena: Arena;
  readonly #inFlight: { fence: number; task: Task }[] = [];
  #arenaBlock: Block;
  #lastFence = 0;

  constructor(host: DeviceHost, onLost: (reason: Error) => void) {
    const { heap, threadCount } = host;
    this.#host = host;
    this.#onLost = onLost;
    this.#queue = host.createQueue();
    this.#kernels = host.addModule(kernelsFor(host.isShared));
    const sizes = { status: Status.BYTES, arena: Arena.BYTES, threads: threadCount * TARGET_THREAD_BYTES };
    const [shared, addresses] = heap.allocateParts("a GL context", sizes);
    heap.clear(shared.address, shared.bytes);
    this.#shared = shared;
    this.#threads = addresses.threads;
    this.status = new Status(heap, addresses.status);
    this.#arena = new Arena(heap, addresses.arena);
    this.#arenaBlock = shared.fillWith(() => this.#allocateArena(threadCount * ARENA_BYTES_PER_THREAD));
  }

  /** That of the last batch that was begun. */
  get lastFence(): number {
    return this.#lastFence;
  }

  createBatch(): Batch {
    return new Batch(this.#host.heap, ++this.#lastFence);
  }

  /** Gives a pass's target its threads and its arena. */
  equip(target: Target): void {
    target.threadCount = target.rasterThreadCount = this.#host.threadCount;
    target.arena = this.#arena.address;
    target.threads = this.#threads;
  }

  /** Batches are submitted in the order in which they were begun. */
  submit(batch: Batch): void {
    const task: Task = {
      steps: this.failure ? [] : batch.steps.map((step) => ({ module: this.#kernels, ...step })),
      stallTimeout: STALL_TIMEOUT_MS,
      // Drawing halts if binning ran out of room, so both run again.
      onHalt: (index) => {
        this.#growArena();
        return index - 1;
      },
      onEnd: (outcome, error) => this.#end(batch, outcome, error),
    };
    this.#inFlight.push({ fence: batch.fence, task });
    this.#queue.submit(task);
    if (this.#inFlight.length > MOST_IN_FLIGHT) this.wait(this.#inFlight[0].fence);
    else this.poll();
  }

  poll(): void {
    this.#queue.poll();
  }

  /** The fence's batch must have been submitted. The caller draws too while it waits. */
  wait(fence: number): void {
    const last = this.#inFlight.findLast((batch) => batch.fence <= fence);
    if (last) this.#queue.finish(last.task);
  }

  /** Stops its batches, and returns when no thread works on them. */
  dispose(): void {
    this.failure ??= new RastileError("disposed", "The context was destroyed");
    this.#cancel();
    this.wait(this.#lastFence);
    this.#arenaBlock.release();
    this.#shared.release();
  }

  #cancel(): void {
    for (const { task } of this.#inFlight.toReversed()) this.#queue.cancel(task);
  }

  #allocateArena(bytes: number): Block {
    const block = this.#host.heap.allocate("a pass's triangles", bytes);
    this.#arena.start = block.address;
    this.#arena.bytes = bytes;
    return block;
  }

  #growArena(): void {
    const needed = Math.max(this.#arena.used, 2 * this.#arena.bytes);
    const wanted = Math.ceil(1.25 * needed);
    const block = this.#allocateArena(wanted);
    this.#arenaBlock.release();
    this.#arenaBlock = block;
  }

  #end(batch: Batch, outcome: Outcome, error: unknown): void {
    this.#inFlight.shift();
    this.passed = batch.fence;
    for (const callback of batch.onDone) callback();
    batch.release();
    if (this.failure || (outcome !== "failed" && !this.status.isExhausted)) return;
    const endless = "A shader ran for so long that it was taken never to end";
    this.failure = outcome === "failed" ? (error as Error) : new RastileError("limit-exceeded", endless);
    this.#cancel();
    // A context disposes of its device when it hears of this, which must not happen in the midst of a call.
    queueMicrotask(() => this.#onLost(this.failure as Error));
  }
}
