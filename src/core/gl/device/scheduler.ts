// Submits a device's batches to its queue, and keeps what their passes share: the arena, and each thread's bins.
import { RastileError } from "../../errors.ts";
import { Arena, RenderPass, Status, type Target } from "../../generated/gl-records.ts";
import type { Outcome, Task, TaskQueue } from "../../jobs/task-queue.ts";
import { Entry } from "../../kernels/gl/constants.ts";
import { TARGET_THREAD_BYTES } from "../../kernels/raster/constants.ts";
import { CALL_BYTES, Call } from "../../kernels/support/shader-call.ts";
import type { Block } from "../../memory/heap.ts";
import { Batch } from "./batch.ts";
import { type DeviceHost, kernelsFor } from "./host.ts";

/** A thread shows no life while it compiles a large shader. */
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
    const [shared, addresses] = heap.allocateParts("a GL context", {
      status: Status.BYTES,
      arena: Arena.BYTES,
      threads: threadCount * TARGET_THREAD_BYTES,
      calls: threadCount * CALL_BYTES,
    });
    heap.clear(shared.address, shared.bytes);
    this.#shared = shared;
    this.#threads = addresses.threads;
    this.status = new Status(heap, addresses.status);
    this.status.calls = addresses.calls;
    this.#arena = new Arena(heap, addresses.arena);
    this.#arenaBlock = shared.fillWith(() => this.#allocateFirstArena());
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
      pulse: (thread) => batch.heap.view.getInt32(this.status.calls + thread * CALL_BYTES + Call.Pulse, true),
      onHalt: (index) => this.#resume(batch, index),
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

  /** Gives back what the arena has grown by. No batch may be in flight. */
  shrinkArena(): void {
    this.#arenaBlock.release();
    this.#arenaBlock = this.#allocateFirstArena();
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

  #allocateFirstArena(): Block {
    const bytes = this.#host.threadCount * ARENA_BYTES_PER_THREAD;
    return this.#useAsArena(this.#host.heap.allocate("a pass's triangles", bytes), bytes);
  }

  #useAsArena(block: Block, bytes: number): Block {
    this.#arena.start = block.address;
    this.#arena.bytes = bytes;
    return block;
  }

  /** A pass halts when binning has run out of room, and between its parts. Returns the step that bins it again. */
  #resume({ heap, steps }: Batch, index: number): number {
    const { entry, record } = steps[index];
    const pass = new RenderPass(heap, record);
    const length = pass.partEnd - pass.partStart;
    if (entry === Entry.EndPart) {
      pass.partStart = pass.partEnd;
      pass.partEnd = Math.min(pass.partEnd + length, pass.idCount);
    } else if (!this.#growArena()) {
      if (length === 1) throw new RastileError("memory-limit", "The memoryLimit leaves no room to draw one triangle");
      pass.partEnd -= length >> 1;
    }
    return steps.findIndex((step) => step.entry === Entry.Bin);
  }

  /** Takes less than binning asked for if that is all there is. Returns whether it grew at all. */
  #growArena(): boolean {
    const { used, bytes } = this.#arena;
    for (let wanted = Math.ceil(1.25 * Math.max(used, 2 * bytes)); wanted > bytes; wanted = Math.floor(wanted / 2)) {
      const block = this.#host.heap.tryAllocate(wanted);
      if (!block) continue;
      this.#arenaBlock.release();
      this.#arenaBlock = this.#useAsArena(block, wanted);
      return true;
    }
    return false;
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
