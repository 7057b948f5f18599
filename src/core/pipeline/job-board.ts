// Threads share a frame's jobs through a few atomic words, with no message and no lock. A ticket counts down the jobs
// of the open stage; whoever finishes the last one opens the next stage.
import { Programs } from "../effects/programs.ts";
import { Stage } from "../kernels/scene/constants.ts";
import { sharedArray } from "../memory/tracked-array.ts";
import { JobLog } from "./job-log.ts";

/** A frame's geometry can overlap the tiles of the frame before it. */
export const DESK_COUNT = 2;
export const CALLER = 0;

/** In a ticket, above its count: who may take the jobs. */
export enum Takers {
  Caller = 1 << 29,
  Workers = 1 << 30,
  Anyone = Caller | Workers,
}
const REMAINING = Takers.Caller - 1;

/** The board's own words. */
enum Word {
  /** Counts the stages that were opened. Idle workers wait for it to change. */
  Signal,
  /** Workers take jobs until this changes, and then read their messages. */
  Shift,
  /** The caller has left for its event loop, and needs a message to come back. */
  IsCallerAway,
  MemoryPages,
}

/** The words of each desk, which serves one frame at a time. */
enum Desk {
  Ticket,
  Unfinished,
  Stage,
  JobCount,
  Frame,
  GeometryTakers,
  TileTakers,
  /** At `Stage.Effects`: the address of the open pass, how many came before it, and who may take its jobs. */
  Pass,
  PassIndex,
  PassTakers,
}
/** The board's words, each desk's and each thread's pulse lie this far apart, on cache lines of their own. */
const DESK_WORDS = 32;

/** All that a thread needs to join in. It can be posted to a worker. */
export interface Membership {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  /** The address of the thread's scratch memory. */
  workspace: number;
  thread: number;
  words: Int32Array;
  logs: Float64Array[];
}

interface Kernels {
  openStage(frame: number, thread: number, stage: Stage): number;
  runJob(frame: number, thread: number, stage: Stage, job: number): void;
}

/** One thread's hold on the board. */
export class JobBoard {
  readonly logs: JobLog[];
  readonly programs: Programs;
  readonly #words: Int32Array;
  readonly #thread: number;
  readonly #role: Takers;
  readonly #memory: WebAssembly.Memory;
  readonly #kernels: Kernels;
  readonly #callCaller: () => void;
  #knownPages = 0;

  constructor({ module, memory, workspace, thread, words, logs }: Membership, callCaller: () => void) {
    this.logs = logs.map((log) => new JobLog(log));
    this.programs = new Programs(memory);
    this.#words = words;
    this.#thread = thread;
    this.#role = thread === CALLER ? Takers.Caller : Takers.Workers;
    this.#memory = memory;
    this.#callCaller = callCaller;
    const { exports } = new WebAssembly.Instance(module, { env: { memory }, context: { workspace: workspace | 0 } });
    this.#kernels = exports as unknown as Kernels;
  }

  get signal(): number {
    return Atomics.load(this.#words, Word.Signal);
  }

  get shift(): number {
    return Atomics.load(this.#words, Word.Shift);
  }

  stageAt(desk: number): Stage {
    return Atomics.load(this.#words, wordOf(desk, Desk.Stage));
  }

  /** Whether any frame has stages ahead that workers will take part in. */
  get expectsStages(): boolean {
    return hasStagesAhead(this.stageAt(0)) || hasStagesAhead(this.stageAt(1));
  }

  /** Opens the first stage of a frame, at a desk that is free. */
  post(desk: number, frame: number, geometryTakers: Takers, tileTakers: Takers, memoryPages: number): void {
    this.#words[Word.MemoryPages] = memoryPages;
    this.#words[wordOf(desk, Desk.Frame)] = frame;
    this.#words[wordOf(desk, Desk.GeometryTakers)] = geometryTakers;
    this.#words[wordOf(desk, Desk.TileTakers)] = tileTakers;
    this.#openFrom(desk, Stage.Deform);
  }

  /** Opens the first of a list of passes, at a desk whose frame is done. */
  postPasses(desk: number, first: number, takers: Takers): void {
    this.#words[wordOf(desk, Desk.PassTakers)] = takers;
    this.#openPass(desk, first, 0);
  }

  /** Runs one job of the desk's frame. Returns false if it has none for this thread. */
  runJob(desk: number): boolean {
    const words = this.#words;
    const ticketWord = wordOf(desk, Desk.Ticket);
    let ticket: number;
    do {
      ticket = Atomics.load(words, ticketWord);
      if (!(ticket & this.#role) || !(ticket & REMAINING)) return false;
    } while (Atomics.compareExchange(words, ticketWord, ticket, ticket - 1) !== ticket);

    // The stage cannot end before this job does, so the desk's other words are now this job's.
    const stage: Stage = words[wordOf(desk, Desk.Stage)];
    const job = words[wordOf(desk, Desk.JobCount)] - (ticket & REMAINING);
    this.#noticeGrowth();
    const isPass = stage === Stage.Effects;
    const pass = words[wordOf(desk, Desk.Pass)] >>> 0;
    const passIndex = isPass ? words[wordOf(desk, Desk.PassIndex)] : 0;
    const start = performance.now();
    if (isPass) this.programs.runJob(pass, job);
    else this.#kernels.runJob(words[wordOf(desk, Desk.Frame)], this.#thread, stage, job);
    this.logs[desk].record(this.#thread, stage + passIndex, start, performance.now());
    if (Atomics.sub(words, wordOf(desk, Desk.Unfinished), 1) > 1) return true;
    if (isPass) this.#openPass(desk, this.programs.passAfter(pass), passIndex + 1);
    else this.#openFrom(desk, stage + 1);
    return true;
  }

  /** Blocks until a stage has opened since `signal` was read. Returns false if the time ran out first. */
  sleep(signal: number, milliseconds = Infinity): boolean {
    return Atomics.wait(this.#words, Word.Signal, signal, milliseconds) !== "timed-out";
  }

  /** Asks to be called when there is more to do. Returns false if a stage has opened since `signal` was read. */
  leave(signal: number): boolean {
    Atomics.store(this.#words, Word.IsCallerAway, 1);
    return this.signal === signal || Atomics.exchange(this.#words, Word.IsCallerAway, 0) === 0;
  }

  /** Sends the workers back to their event loops. Returns the number of the next shift. */
  endShift(): number {
    const next = Atomics.add(this.#words, Word.Shift, 1) + 1;
    this.announce();
    return next;
  }

  /** Shows that this thread is alive and not stuck. */
  beat(): void {
    Atomics.add(this.#words, pulseWordOf(this.#thread), 1);
  }

  /** How often that thread has called `beat`. */
  pulseOf(thread: number): number {
    return Atomics.load(this.#words, pulseWordOf(thread));
  }

  /** Wakes the workers. */
  announce(): void {
    Atomics.add(this.#words, Word.Signal, 1);
    Atomics.notify(this.#words, Word.Signal);
  }

  /** A thread that is busy may not yet have heard that another one grew the memory. */
  #noticeGrowth(): void {
    if (this.#thread !== CALLER && this.#words[Word.MemoryPages] > this.#knownPages) {
      this.#knownPages = this.#memory.grow(0);
    }
  }

  #openFrom(desk: number, stage: Stage): void {
    const words = this.#words;
    let jobCount = 0;
    for (; stage < Stage.Effects; stage++) {
      jobCount = this.#kernels.openStage(words[wordOf(desk, Desk.Frame)], this.#thread, stage);
      if (jobCount > 0) break;
    }
    const takers = words[wordOf(desk, stage === Stage.Raster ? Desk.TileTakers : Desk.GeometryTakers)];
    this.#open(desk, jobCount > 0 ? stage : Stage.Done, jobCount, takers);
  }

  #openPass(desk: number, pass: number, index: number): void {
    this.#words[wordOf(desk, Desk.Pass)] = pass;
    this.#words[wordOf(desk, Desk.PassIndex)] = index;
    const takers = this.#words[wordOf(desk, Desk.PassTakers)];
    if (pass === 0) this.#open(desk, Stage.Done, 0, takers);
    else this.#open(desk, Stage.Effects, this.programs.jobCountOf(pass), takers);
  }

  #open(desk: number, stage: Stage, jobCount: number, takers: Takers): void {
    const words = this.#words;
    words[wordOf(desk, Desk.JobCount)] = jobCount;
    words[wordOf(desk, Desk.Unfinished)] = jobCount;
    // Once the caller sees the last stage, it may post another frame here, so nothing of the desk is written after it.
    Atomics.store(words, wordOf(desk, Desk.Stage), stage);
    if (stage < Stage.Done) Atomics.store(words, wordOf(desk, Desk.Ticket), takers | jobCount);
    // A lone job needs nobody woken if this thread may take it.
    if (jobCount === 1 && takers & this.#role && this.#thread !== CALLER) return;
    this.announce();
    const concernsCaller = stage === Stage.Done || takers & Takers.Caller;
    if (concernsCaller && Atomics.exchange(words, Word.IsCallerAway, 0) === 1) this.#callCaller();
  }
}

function hasStagesAhead(stage: Stage): boolean {
  return stage !== Stage.Raster && stage !== Stage.Done;
}

function wordOf(desk: number, word: Desk): number {
  return DESK_WORDS * (1 + desk) + word;
}

function pulseWordOf(thread: number): number {
  return DESK_WORDS * (1 + DESK_COUNT + thread);
}

/** The words of a new board, with every desk free. */
export function createBoard(threadCount: number): Int32Array {
  const words = sharedArray(Int32Array, pulseWordOf(threadCount));
  for (let desk = 0; desk < DESK_COUNT; desk++) words[wordOf(desk, Desk.Stage)] = Stage.Done;
  return words;
}
