import { Stage } from "../kernels/scene/constants.ts";
import { STAGE_NAMES, type StageName, type ThreadStats, type TimelineEntry } from "./statistics.ts";

/** The name that users know each of the kernels' stages by. */
const NAMES: Record<number, StageName> = {
  [Stage.Deform]: "deform",
  [Stage.Unpack]: "unpack",
  [Stage.Mipmap]: "unpack",
  [Stage.Place]: "transform",
  [Stage.Cull]: "cull",
  [Stage.FitShadows]: "shadow",
  [Stage.CullShadows]: "shadow",
  [Stage.BinShadows]: "shadow",
  [Stage.DrawShadows]: "shadow",
  [Stage.BinOccluders]: "bin",
  [Stage.Occlude]: "occlude",
  [Stage.Bin]: "bin",
  [Stage.Sort]: "sort",
  [Stage.Raster]: "raster",
  [Stage.Effects]: "effects",
};

// Each thread has a row of its own: milliseconds for each stage, jobs for each stage, and then its timeline.
const JOBS = Stage.Done;
const ENTRY_COUNT = 2 * Stage.Done;
const ENTRY_ROOM = ENTRY_COUNT + 1;
const ENTRIES = ENTRY_ROOM + 1;
const ENTRY_LENGTH = 3;
const MAX_ENTRIES = 8192;
export const LOG_ROW_LENGTH: number = ENTRIES + MAX_ENTRIES * ENTRY_LENGTH;

const { timeOrigin } = performance;

function stageOf(step: number): Stage {
  return Math.min(step, Stage.Effects);
}

export function zeroForEachStage(): Record<StageName, number> {
  return Object.fromEntries(STAGE_NAMES.map((name) => [name, 0])) as Record<StageName, number>;
}

/** What each thread did for one frame. */
export class JobLog {
  readonly #numbers: Float64Array;

  constructor(numbers: Float64Array) {
    this.#numbers = numbers;
  }

  reset(keepsTimeline: boolean): void {
    for (let row = 0; row < this.#numbers.length; row += LOG_ROW_LENGTH) {
      this.#numbers.fill(0, row, row + ENTRIES);
      this.#numbers[row + ENTRY_ROOM] = keepsTimeline ? MAX_ENTRIES : 0;
    }
  }

  /** A step is a stage, and from `Stage.Effects` on a pass. The times are this thread's `performance.now()`. */
  record(thread: number, step: number, start: number, end: number): void {
    const stage = stageOf(step);
    const numbers = this.#numbers;
    const row = thread * LOG_ROW_LENGTH;
    numbers[row + stage] += end - start;
    numbers[row + JOBS + stage]++;
    if (numbers[row + ENTRY_COUNT] === numbers[row + ENTRY_ROOM]) return;
    const entry = row + ENTRIES + numbers[row + ENTRY_COUNT]++ * ENTRY_LENGTH;
    numbers[entry] = step;
    numbers[entry + 1] = timeOrigin + start;
    numbers[entry + 2] = end - start;
  }

  threads(): ThreadStats[] {
    return Array.from({ length: this.#numbers.length / LOG_ROW_LENGTH }, (_, thread) => {
      const stats = { busyMs: 0, stageMs: zeroForEachStage(), jobs: zeroForEachStage() };
      for (let stage = 0, row = thread * LOG_ROW_LENGTH; stage < Stage.Done; stage++) {
        stats.busyMs += this.#numbers[row + stage];
        stats.stageMs[NAMES[stage]] += this.#numbers[row + stage];
        stats.jobs[NAMES[stage]] += this.#numbers[row + JOBS + stage];
      }
      return stats;
    });
  }

  /** Counted from `since`, which is this thread's `performance.now()`. Steps count from 1: the snapshot is step 0. */
  timeline(since: number): TimelineEntry[] {
    const entries: TimelineEntry[] = [];
    for (let row = 0; row < this.#numbers.length; row += LOG_ROW_LENGTH) {
      for (let index = 0; index < this.#numbers[row + ENTRY_COUNT]; index++) {
        const entry = row + ENTRIES + index * ENTRY_LENGTH;
        const [step, start, length] = this.#numbers.subarray(entry, entry + ENTRY_LENGTH);
        const startMs = Math.max(start - timeOrigin - since, 0);
        const thread = row / LOG_ROW_LENGTH;
        entries.push({ thread, stage: NAMES[stageOf(step)], step: step + 1, startMs, endMs: startMs + length });
      }
    }
    return entries.sort((a, b) => a.startMs - b.startMs);
  }
}
