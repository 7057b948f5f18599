// Long work as a generator that yields wherever it may be paused. Its caller chooses whether to pause it.
import { gather } from "../core/formats/vertex-arrays.ts";

export type Work<Result = void> = Generator<void, Result, void>;

/** How long work keeps the thread before other tasks get a turn. */
const SLICE_MS = 8;
/** So many vertices or triangles take about a millisecond. */
const RANGE_LENGTH = 1 << 14;

/** Covers 0 to `count` range by range. The hot loop stays in a plain function, which engines optimize best. */
export function* inRanges(count: number, visit: (start: number, end: number) => void): Work {
  for (let start = 0; start < count; start += RANGE_LENGTH) {
    visit(start, Math.min(start + RANGE_LENGTH, count));
    yield;
  }
}

/** The items of `size` values each that `indices` name, in their order. */
export function* gatherInSlices(values: ArrayLike<number>, size: number, indices: Uint32Array): Work<Float32Array> {
  const gathered = new Float32Array(size * indices.length);
  yield* inRanges(indices.length, (start, end) =>
    gathered.set(gather(values, size, indices.subarray(start, end)), size * start),
  );
  return gathered;
}

export function runAtOnce<Result>(work: Work<Result>): Result {
  let step = work.next();
  while (!step.done) step = work.next();
  return step.value;
}

/** Awaits `nextTask` between slices. An abort is thrown into the work, so that it can clean up. */
export async function runInSlices<Result>(
  work: Work<Result>,
  nextTask: () => Promise<void>,
  signal: AbortSignal | undefined,
): Promise<Result> {
  let deadline = performance.now() + SLICE_MS;
  for (;;) {
    const step = signal?.aborted ? work.throw(signal.reason) : work.next();
    if (step.done) return step.value;
    if (performance.now() < deadline) continue;
    await nextTask();
    deadline = performance.now() + SLICE_MS;
  }
}
