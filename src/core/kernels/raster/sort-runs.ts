// Opaque runs need only be roughly front to back for hi-Z to hide most of what it can, so one counting pass does.

import { at, setVector, setWord, vectorAt, wordAt } from "../support/arrays";
import { reserve } from "../support/context";
import { splatInt } from "../support/simd";
import { QUEUE_COUNT, Run } from "./bins";

const BUCKET_SHIFT = 7;
const BUCKETS = 1 << BUCKET_SHIFT;
const queueEnds = reserve(16);
const bucketStarts = reserve(4 * QUEUE_COUNT * BUCKETS);

// @inline
function bucketOf(run: Run, nearest: i32, shift: i32): i32 {
  return (i32(run.queue) << BUCKET_SHIFT) + ((nearest - max(run.nearest, 0)) >> shift);
}

/** Copies runs to `sorted`, by queue and then front to back. */
export function sortFrontToBack(runs: usize, count: i32, sorted: usize): void {
  let nearest = 0;
  let farthest = i32.MAX_VALUE;
  for (let index = 0; index < count; index++) {
    nearest = max(nearest, at<Run>(runs, index).nearest);
    farthest = min(farthest, max(at<Run>(runs, index).nearest, 0));
  }
  const shift = max(32 - clz(nearest - farthest) - BUCKET_SHIFT, 0);
  const starts = bucketStarts;
  memory.fill(starts, 0, 4 * QUEUE_COUNT * BUCKETS);
  for (let index = 0; index < count; index++) {
    const bucket = bucketOf(at<Run>(runs, index), nearest, shift);
    setWord(starts, bucket, wordAt(starts, bucket) + 1);
  }
  setVector(queueEnds, 0, splatInt(count));
  let start = 0;
  for (let bucket = 0; start < count; bucket++) {
    const size = wordAt(starts, bucket);
    setWord(starts, bucket, start);
    start += size;
    setWord(queueEnds, bucket >> BUCKET_SHIFT, start);
  }
  for (let index = 0; index < count; index++) {
    const bucket = bucketOf(at<Run>(runs, index), nearest, shift);
    setVector(sorted, wordAt(starts, bucket), vectorAt(runs, index));
    setWord(starts, bucket, wordAt(starts, bucket) + 1);
  }
}

/** The index after a queue's last run, in what `sortFrontToBack` last sorted. */
export function endOfQueue(queue: i32): i32 {
  return wordAt(queueEnds, queue);
}
