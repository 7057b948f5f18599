// How long each thread spent on the steps of each label, and optionally every job's times. A log is an array of
// doubles in the heap: a header, and a row for each thread.
import type { Block, Heap } from "../memory/heap.ts";

enum Header {
  RowLength,
  LabelCount,
  TimelineRoom,
}
/** The header and every row are a whole number of cache lines. */
const LINE = 8;
/** A row has a count of timed jobs, then the milliseconds and jobs of each label, and then the timed jobs. */
const TOTALS = 1;
const TIMED_JOB_LENGTH = 3;
const MOST_TIMED_JOBS = 8192;

const { timeOrigin } = performance;

export interface TimedJob {
  thread: number;
  label: number;
  /** As the reading thread's `performance.now()`. */
  start: number;
  duration: number;
}

/** Writes one thread's rows. */
export class JobRecorder {
  readonly #memory: WebAssembly.Memory;
  readonly #thread: number;
  #numbers: Float64Array = new Float64Array(0);

  constructor(memory: WebAssembly.Memory, thread: number) {
    this.#memory = memory;
    this.#thread = thread;
  }

  /** The times are this thread's `performance.now()`. */
  record(address: number, label: number, start: number, end: number): void {
    const log = address / 8;
    const rowLength = this.#reaching(log + LINE)[log + Header.RowLength];
    const row = log + LINE + this.#thread * rowLength;
    const numbers = this.#reaching(row + rowLength);
    numbers[row + TOTALS + 2 * label] += end - start;
    numbers[row + TOTALS + 2 * label + 1]++;
    if (numbers[row] === numbers[log + Header.TimelineRoom]) return;
    const job = row + TOTALS + 2 * numbers[log + Header.LabelCount] + numbers[row]++ * TIMED_JOB_LENGTH;
    numbers[job] = label;
    numbers[job + 1] = timeOrigin + start;
    numbers[job + 2] = end - start;
  }

  /** The memory may have grown since the view was made. */
  #reaching(end: number): Float64Array {
    if (this.#numbers.length < end) this.#numbers = new Float64Array(this.#memory.buffer);
    return this.#numbers;
  }
}

/** An empty log, and the calling thread's way to read it once its tasks have ended. Release its block after that. */
export class JobLog {
  readonly block: Block;
  readonly threadCount: number;
  readonly labelCount: number;
  readonly #rowLength: number;

  constructor(heap: Heap, threadCount: number, labelCount: number, keepsTimeline: boolean) {
    const timelineRoom = keepsTimeline ? MOST_TIMED_JOBS : 0;
    const totalsLength = TOTALS + 2 * labelCount;
    this.threadCount = threadCount;
    this.labelCount = labelCount;
    this.#rowLength = LINE * Math.ceil((totalsLength + timelineRoom * TIMED_JOB_LENGTH) / LINE);
    this.block = heap.allocate("a frame's statistics", 8 * (LINE + threadCount * this.#rowLength));
    const { address } = this.block;
    heap.view.setFloat64(address + 8 * Header.RowLength, this.#rowLength, true);
    heap.view.setFloat64(address + 8 * Header.LabelCount, labelCount, true);
    heap.view.setFloat64(address + 8 * Header.TimelineRoom, timelineRoom, true);
    for (let thread = 0; thread < threadCount; thread++) heap.clear(this.#rowAddress(thread), 8 * totalsLength);
  }

  milliseconds(thread: number, label: number): number {
    return this.#read(thread, TOTALS + 2 * label);
  }

  jobCount(thread: number, label: number): number {
    return this.#read(thread, TOTALS + 2 * label + 1);
  }

  /** By starting time. */
  timeline(): TimedJob[] {
    const jobs: TimedJob[] = [];
    for (let thread = 0; thread < this.threadCount; thread++) {
      for (let index = 0; index < this.#read(thread, 0); index++) {
        const at = TOTALS + 2 * this.labelCount + index * TIMED_JOB_LENGTH;
        const start = this.#read(thread, at + 1) - timeOrigin;
        jobs.push({ thread, label: this.#read(thread, at), start, duration: this.#read(thread, at + 2) });
      }
    }
    return jobs.sort((a, b) => a.start - b.start);
  }

  #rowAddress(thread: number): number {
    return this.block.address + 8 * (LINE + thread * this.#rowLength);
  }

  #read(thread: number, index: number): number {
    return this.block.heap.view.getFloat64(this.#rowAddress(thread) + 8 * index, true);
  }
}
