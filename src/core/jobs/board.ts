// Threads share work through a few atomic words, with no message and no lock. The board has several queues, each a ring
// of steps. A queue's ticket counts down the jobs of its open step, and whoever finishes the last one opens the next.
import { sharedArray } from "../memory/tracked-array.ts";
import { JobRecorder } from "./log.ts";
import { ModuleInstances } from "./module-instances.ts";
import { CALLER, type Step, type StepExports, Takers } from "./step.ts";

/** One for each bit of a word. */
export const QUEUE_COUNT = 32;
export const RING_STEPS = 1024;
/** A thread stays with one queue for this long before it gives the next a turn. */
const TURN_MS = 2;
const JOBS_LEFT = Takers.Caller - 1;

/** The board's own words. */
enum Board {
  /** Changes whenever there is news. Idle threads wait on it. */
  Signal,
  /** Workers take jobs until this changes, and then read their messages. */
  Epoch,
  /** The caller has left for its event loop, and needs a message to come back. */
  IsCallerAway,
  MemoryPages,
  /** A bit for each queue that is in use. */
  BusyQueues,
  HasFault,
}

/** The words of each queue. */
enum Queue {
  /** The open step's `Takers`, and how many of its jobs are unclaimed. */
  Ticket,
  UnfinishedJobs,
  JobCount,
  /** A running count, which is also the open step's place in the ring. */
  DoneSteps,
  /** Whoever raises it from 0, or lowers it without reaching 0, opens the next step. */
  PendingSteps,
  IsHalted,
}

/** The words of each step in a ring. */
enum Slot {
  Module,
  Entry,
  Record,
  Takers,
  Label,
  Log,
  EndsTask,
  IsCancelled,
}
const SLOT_WORDS = 8;
/** The board's words, each queue's and each thread's pulse lie this far apart, on cache lines of their own. */
const LINE_WORDS = 32;
const RINGS = LINE_WORDS * (1 + QUEUE_COUNT);
const PULSES = RINGS + QUEUE_COUNT * RING_STEPS * SLOT_WORDS;

const wordOf = (queue: number, word: Queue): number => LINE_WORDS * (1 + queue) + word;
const slotOf = (queue: number, step: number): number =>
  RINGS + (queue * RING_STEPS + (step & (RING_STEPS - 1))) * SLOT_WORDS;
const pulseOf = (thread: number): number => PULSES + LINE_WORDS * thread;

export function createBoardWords(threadCount: number): Int32Array {
  return sharedArray(Int32Array, pulseOf(threadCount));
}

/** All that a thread needs to take part. It can be posted to a worker. */
export interface Membership {
  thread: number;
  memory: WebAssembly.Memory;
  words: Int32Array;
  /** The words of the `ModuleDirectory`. */
  directory: Int32Array;
  /** By number, the modules that this thread need not compile. */
  compiled: Map<number, WebAssembly.Module>;
}

/** One thread's view of the board. */
export class JobBoard {
  readonly modules: ModuleInstances;
  readonly #words: Int32Array;
  readonly #thread: number;
  readonly #memory: WebAssembly.Memory;
  readonly #recorder: JobRecorder;
  readonly #wakeCaller: () => void;
  #knownPages = 0;
  #turn = 0;
  #turnMs = 0;

  constructor(membership: Membership, wakeCaller: () => void) {
    const { thread, memory, words, directory, compiled } = membership;
    this.modules = new ModuleInstances(memory, thread, directory, compiled);
    this.#words = words;
    this.#thread = thread;
    this.#memory = memory;
    this.#recorder = new JobRecorder(memory, thread);
    this.#wakeCaller = wakeCaller;
  }

  // Running jobs, on any thread.

  /** Runs one job of whichever queue has its turn. Returns false if none has a job for `role`. */
  runAnyJob(role: Takers): boolean {
    const busy = Atomics.load(this.#words, Board.BusyQueues);
    if (this.#turnMs > TURN_MS) this.#passTurn();
    for (let tried = 0; tried < QUEUE_COUNT; tried++, this.#passTurn()) {
      if (busy & (1 << this.#turn) && this.runJob(this.#turn, role)) return true;
    }
    return false;
  }

  runJob(queue: number, role: Takers): boolean {
    const words = this.#words;
    const ticketWord = wordOf(queue, Queue.Ticket);
    let ticket: number;
    do {
      ticket = Atomics.load(words, ticketWord);
      if (!(ticket & role) || !(ticket & JOBS_LEFT)) return false;
    } while (Atomics.compareExchange(words, ticketWord, ticket, ticket - 1) !== ticket);

    // The step cannot end before this job does, so the queue's other words now belong to this job.
    const slot = this.#openSlot(queue);
    if (!Atomics.load(words, slot + Slot.IsCancelled)) {
      const job = words[wordOf(queue, Queue.JobCount)] - (ticket & JOBS_LEFT);
      const module = this.#moduleAt(slot);
      const start = performance.now();
      module.runJob(words[slot + Slot.Record] >>> 0, this.#thread, words[slot + Slot.Entry], job);
      const end = performance.now();
      this.#turnMs += end - start;
      if (words[slot + Slot.Log])
        this.#recorder.record(words[slot + Slot.Log] >>> 0, words[slot + Slot.Label], start, end);
    }
    const wasLast = Atomics.sub(words, wordOf(queue, Queue.UnfinishedJobs), 1) === 1;
    if (wasLast && this.#closeStep(queue)) this.#openSteps(queue);
    return true;
  }

  /** Whether any queue has steps after its open one. */
  get expectsSteps(): boolean {
    return this.#anyQueue(Queue.PendingSteps, (pending) => pending > 1);
  }

  /** Whether any open step is for the caller and the workers alike. */
  get hasSharedStep(): boolean {
    return this.#anyQueue(Queue.Ticket, (ticket) => (ticket & Takers.Anyone) === Takers.Anyone);
  }

  // Filling queues, on the calling thread. Steps are numbered as `doneSteps` counts them.

  /** Returns a queue that is not in use, or -1. */
  takeQueue(): number {
    const free = ~this.#words[Board.BusyQueues];
    const queue = 31 - Math.clz32(free & -free);
    if (free) Atomics.or(this.#words, Board.BusyQueues, 1 << queue);
    return queue;
  }

  /** All its steps must be done, unless it has halted: then the rest are forgotten. */
  freeQueue(queue: number): void {
    const wasHalted = Atomics.exchange(this.#words, wordOf(queue, Queue.IsHalted), 0);
    if (wasHalted) Atomics.store(this.#words, wordOf(queue, Queue.PendingSteps), 0);
    Atomics.and(this.#words, Board.BusyQueues, ~(1 << queue));
  }

  doneSteps(queue: number): number {
    return Atomics.load(this.#words, wordOf(queue, Queue.DoneSteps));
  }

  isHalted(queue: number): boolean {
    return Atomics.load(this.#words, wordOf(queue, Queue.IsHalted)) === 1;
  }

  writeStep(queue: number, number: number, step: Step, log: number, endsTask: boolean): void {
    const words = this.#words;
    const slot = slotOf(queue, number);
    words[slot + Slot.Module] = step.module;
    words[slot + Slot.Entry] = step.entry;
    words[slot + Slot.Record] = step.record;
    words[slot + Slot.Takers] = step.takers ?? Takers.Anyone;
    words[slot + Slot.Label] = step.label ?? 0;
    words[slot + Slot.Log] = log;
    words[slot + Slot.EndsTask] = +endsTask;
    words[slot + Slot.IsCancelled] = 0;
  }

  /** Lets the next `count` steps that were written run. If the queue was idle, this thread opens the first. */
  append(queue: number, count: number, memoryPages: number): void {
    Atomics.store(this.#words, Board.MemoryPages, memoryPages);
    if (Atomics.add(this.#words, wordOf(queue, Queue.PendingSteps), count) === 0) this.#openSteps(queue);
  }

  /** From now on the step does not open, and its jobs do not start. */
  cancelStep(queue: number, number: number): void {
    Atomics.store(this.#words, slotOf(queue, number) + Slot.IsCancelled, 1);
  }

  // Waiting and waking.

  get signal(): number {
    return Atomics.load(this.#words, Board.Signal);
  }

  /** Blocks until there is news since `signal` was read. Returns false if the time ran out first. */
  sleep(signal: number, milliseconds = Infinity): boolean {
    return Atomics.wait(this.#words, Board.Signal, signal, milliseconds) !== "timed-out";
  }

  /** As `sleep`, but awake. */
  spin(signal: number, milliseconds: number): boolean {
    for (const end = performance.now() + milliseconds; this.signal === signal; ) {
      if (performance.now() >= end) return false;
    }
    return true;
  }

  /** The caller asks to be woken when there is more for it. Returns false if there is news since `signal` was read. */
  leave(signal: number): boolean {
    Atomics.store(this.#words, Board.IsCallerAway, 1);
    return this.signal === signal || Atomics.exchange(this.#words, Board.IsCallerAway, 0) === 0;
  }

  /** Wakes the threads that sleep. */
  announce(): void {
    Atomics.add(this.#words, Board.Signal, 1);
    Atomics.notify(this.#words, Board.Signal);
  }

  get epoch(): number {
    return Atomics.load(this.#words, Board.Epoch);
  }

  /** Sends the workers back to their event loops, each after the job that it is running. */
  endEpoch(): void {
    Atomics.add(this.#words, Board.Epoch, 1);
    this.announce();
  }

  // Health.

  /** Shows that this thread is alive and not stuck. */
  beat(): void {
    Atomics.add(this.#words, pulseOf(this.#thread), 1);
  }

  /** How often that thread has called `beat`. */
  pulse(thread: number): number {
    return Atomics.load(this.#words, pulseOf(thread));
  }

  get hasFault(): boolean {
    return Atomics.load(this.#words, Board.HasFault) === 1;
  }

  /** Tells a caller that is waiting, and so reads no messages, that a job has thrown. */
  reportFault(): void {
    Atomics.store(this.#words, Board.HasFault, 1);
    this.announce();
  }

  #passTurn(): void {
    this.#turn = (this.#turn + 1) % QUEUE_COUNT;
    this.#turnMs = 0;
  }

  #anyQueue(word: Queue, test: (value: number) => boolean): boolean {
    for (let busy = Atomics.load(this.#words, Board.BusyQueues), queue = 0; busy; busy >>>= 1, queue++) {
      if (busy & 1 && test(Atomics.load(this.#words, wordOf(queue, word)))) return true;
    }
    return false;
  }

  #openSlot(queue: number): number {
    return slotOf(queue, this.#words[wordOf(queue, Queue.DoneSteps)]);
  }

  #moduleAt(slot: number): StepExports {
    // A worker that is busy may not yet have heard that the caller grew the memory.
    const isBehind = this.#thread !== CALLER && this.#words[Board.MemoryPages] > this.#knownPages;
    if (isBehind) this.#knownPages = this.#memory.grow(0);
    return this.modules.exportsOf(this.#words[slot + Slot.Module]);
  }

  /** Opens steps until one has jobs or halts, or none is left. */
  #openSteps(queue: number): void {
    const words = this.#words;
    do {
      const slot = this.#openSlot(queue);
      if (Atomics.load(words, slot + Slot.IsCancelled)) continue;
      const jobCount = this.#moduleAt(slot).openStep(
        words[slot + Slot.Record] >>> 0,
        this.#thread,
        words[slot + Slot.Entry],
      );
      if (jobCount === 0) continue;
      if (jobCount > 0) this.#offerJobs(queue, jobCount, words[slot + Slot.Takers]);
      else this.#halt(queue);
      return;
    } while (this.#closeStep(queue));
  }

  #offerJobs(queue: number, jobCount: number, takers: Takers): void {
    this.#words[wordOf(queue, Queue.JobCount)] = jobCount;
    this.#words[wordOf(queue, Queue.UnfinishedJobs)] = jobCount;
    Atomics.store(this.#words, wordOf(queue, Queue.Ticket), takers | jobCount);
    // A worker that opens a lone job takes it itself, and need wake nobody.
    if (jobCount === 1 && takers & Takers.Workers && this.#thread !== CALLER) return;
    if (takers & Takers.Caller) this.#alertCaller();
    else this.announce();
  }

  #halt(queue: number): void {
    Atomics.store(this.#words, wordOf(queue, Queue.IsHalted), 1);
    this.#alertCaller();
  }

  /** Returns whether this thread is to open another step. */
  #closeStep(queue: number): boolean {
    // The caller may reuse the slot as soon as the step counts as done.
    const endsTask = this.#words[this.#openSlot(queue) + Slot.EndsTask];
    Atomics.add(this.#words, wordOf(queue, Queue.DoneSteps), 1);
    const hasMore = Atomics.sub(this.#words, wordOf(queue, Queue.PendingSteps), 1) > 1;
    if (endsTask || !hasMore) this.#alertCaller();
    return hasMore;
  }

  #alertCaller(): void {
    this.announce();
    if (Atomics.exchange(this.#words, Board.IsCallerAway, 0) === 1) this.#wakeCaller();
  }
}
