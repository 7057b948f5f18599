// Gathers a region's runs from every thread's bin. Opaque runs need only be roughly front to back, so one counting
// pass does. Ordered triangles are sorted exactly, by a key that no two share.

import { Pass } from "../scene/draws";
import { allocate, PIECE_BYTES, tryAllocate } from "../support/arena";
import { at, bytesOf, setVector, setWord, vectorAt, wordAt } from "../support/arrays";
import { frame, laneOfThread, reserve } from "../support/context";
import { Bin, chunkBefore, RUNS_PER_CHUNK, Run } from "./bins";
import { firstRow, lastRow, Region, tileY } from "./buffers";
import { bottomOf, highest, IGNORES_DEPTH, lowest, pixelBox, Triangle, tagOf, topOf } from "./triangle";

@unmanaged
export class OrderedTriangle {
  /** Its rank, above its depth key. */
  key: u64;
  id: i32;
  triangle: Triangle;
}

const BUCKET_SHIFT = 7;
const BUCKETS = 1 << BUCKET_SHIFT;
const bucketStarts = reserve(4 * 3 * BUCKETS);

const SCRATCH_BYTES: usize = 1 << 18;
const scratch = reserve(SCRATCH_BYTES);
let scratchUsed: usize = 0;

/** An array of 16-byte records, or 0 if the arena is full. It `lasts` if another thread will read it. */
function newArray(count: i32, lasts: bool): usize {
  const bytes = usize(count) * 16;
  if (!lasts && bytes <= SCRATCH_BYTES - scratchUsed) {
    scratchUsed += bytes;
    return scratch + scratchUsed - bytes;
  }
  const array = bytes <= PIECE_BYTES / 4 ? allocate(bytes) : tryAllocate(bytes);
  return frame.failure ? 0 : array;
}

const emptyBin = changetype<Bin>(reserve(bytesOf<Bin>()));
memory.fill(changetype<usize>(emptyBin), 0, bytesOf<Bin>());

export function binOf(threadIndex: i32, tile: i32): Bin {
  const bins = laneOfThread(threadIndex).bins;
  return bins ? at<Bin>(bins, tile) : emptyBin;
}

/** Copies the runs that reach the region's rows, and returns how many they are. */
function gatherRuns(tile: i32, runs: usize): i32 {
  let count = 0;
  for (let threadIndex = 0; threadIndex < frame.threadCount; threadIndex++) {
    const bin = binOf(threadIndex, tile);
    let size = ((bin.runCount - 1) & (RUNS_PER_CHUNK - 1)) + 1;
    for (let chunk = bin.lastChunk; chunk; chunk = chunkBefore(chunk)) {
      for (let index = 0; index < size; index++) {
        setVector(runs, count, vectorAt(chunk, index));
        count += i32(i32(at<Run>(chunk, index).top) <= lastRow) & i32(i32(at<Run>(chunk, index).bottom) >= firstRow);
      }
      size = RUNS_PER_CHUNK;
    }
  }
  return count;
}

// @inline
function bucketOf(run: Run, nearest: i32, shift: i32): i32 {
  return (i32(run.pass) << BUCKET_SHIFT) + ((nearest - max(run.nearest, 0)) >> shift);
}

/** By pass, and then front to back. */
function sortRuns(region: Region, runs: usize, count: i32): void {
  let nearest = 0;
  let farthest = i32.MAX_VALUE;
  for (let index = 0; index < count; index++) {
    nearest = max(nearest, at<Run>(runs, index).nearest);
    farthest = min(farthest, max(at<Run>(runs, index).nearest, 0));
  }
  const shift = max(32 - clz(nearest - farthest) - BUCKET_SHIFT, 0);
  const starts = bucketStarts;
  memory.fill(starts, 0, 4 * 3 * BUCKETS);
  for (let index = 0; index < count; index++) {
    const bucket = bucketOf(at<Run>(runs, index), nearest, shift);
    setWord(starts, bucket, wordAt(starts, bucket) + 1);
  }
  let start = 0;
  for (let bucket = 0; start < count; bucket++) {
    const size = wordAt(starts, bucket);
    setWord(starts, bucket, start);
    start += size;
    if (bucket < BUCKETS) region.opaqueCount = start;
    else if (bucket < 2 * BUCKETS) region.cutoutCount = start - region.opaqueCount;
  }
  for (let index = 0; index < count; index++) {
    const bucket = bucketOf(at<Run>(runs, index), nearest, shift);
    setVector(region.runs, wordAt(starts, bucket), vectorAt(runs, index));
    setWord(starts, bucket, wordAt(starts, bucket) + 1);
  }
}

function listOrdered(run: Run, list: usize, count: i32): i32 {
  for (let index = 0; index < i32(run.count); index++) {
    const triangle = at<Triangle>(run.triangles, index);
    const entry = at<OrderedTriangle>(list, count);
    entry.key = (u64(tagOf(triangle.c) & ~IGNORES_DEPTH) << 32) | u64(u32(tagOf(triangle.b)));
    entry.id = tagOf(triangle.a);
    entry.triangle = triangle;
    const box = pixelBox(lowest(triangle.a, triangle.b, triangle.c), highest(triangle.a, triangle.b, triangle.c));
    count += i32(topOf(box) - tileY <= lastRow) & i32(bottomOf(box) - tileY >= firstRow);
  }
  return count;
}

function merge(to: usize, from: usize, start: i32, middle: i32, end: i32): void {
  let left = start;
  let right = middle;
  for (; left < middle && right < end; start++) {
    const a = at<OrderedTriangle>(from, left);
    const b = at<OrderedTriangle>(from, right);
    const takesLeft = i32(a.key < b.key) | (i32(a.key === b.key) & i32(a.id < b.id));
    setVector(to, start, vectorAt(from, select(left, right, takesLeft)));
    left += takesLeft;
    right += takesLeft ^ 1;
  }
  for (let rest = left < middle ? left : right; start < end; start++) setVector(to, start, vectorAt(from, rest++));
}

/** Returns whichever of the two arrays holds the result. */
function mergeSort(from: usize, to: usize, count: i32): usize {
  for (let width = 1; width < count; width *= 2) {
    for (let start = 0; start < count; start += 2 * width) {
      merge(to, from, start, min(start + width, count), min(start + 2 * width, count));
    }
    const merged = to;
    to = from;
    from = merged;
  }
  return from;
}

const SHARE_BITS = 11;
const shareEnds = reserve(4 << SHARE_BITS);
/** Fewer triangles than this are merge sorted straight away. */
const LEAST_TO_DEAL = 64;

// @inline
function shareOf(list: usize, index: i32, least: u64, shift: u64): i32 {
  return i32((at<OrderedTriangle>(list, index).key - least) >> shift);
}

/** Deals the triangles into equal shares of their keys' range, which leaves merging little to do. */
function sortOrdered(list: usize, spare: usize, count: i32): usize {
  if (count < LEAST_TO_DEAL) return mergeSort(list, spare, count);
  let least = u64.MAX_VALUE;
  let most: u64 = 0;
  for (let index = 0; index < count; index++) {
    least = min(least, at<OrderedTriangle>(list, index).key);
    most = max(most, at<OrderedTriangle>(list, index).key);
  }
  const bits = min(31 - clz(count), SHARE_BITS);
  const shift = u64(max(64 - i32(clz(most - least)) - bits, 0));
  const ends = shareEnds;
  memory.fill(ends, 0, 4 << bits);
  for (let index = 0; index < count; index++) {
    const share = shareOf(list, index, least, shift);
    setWord(ends, share, wordAt(ends, share) + 1);
  }
  for (let share = 0, start = 0; share < 1 << bits; share++) {
    const size = wordAt(ends, share);
    setWord(ends, share, start);
    start += size;
  }
  for (let index = 0; index < count; index++) {
    const share = shareOf(list, index, least, shift);
    setVector(spare, wordAt(ends, share), vectorAt(list, index));
    setWord(ends, share, wordAt(ends, share) + 1);
  }
  for (let start = 0; start < count; ) {
    const size = wordAt(ends, shareOf(spare, start, least, shift)) - start;
    const place = spare + 16 * start;
    if (size > 1 && mergeSort(place, list, size) === list) {
      for (let index = 0; index < size; index++) setVector(place, index, vectorAt(list, index));
    }
    start += size;
  }
  return spare;
}

/** Sorts the region that was entered. The result `lasts` for another thread, or until this one sorts again. */
export function sortRegion(region: Region, lasts: bool): void {
  let runCount = 0;
  let orderedCount = 0;
  for (let threadIndex = 0; threadIndex < frame.threadCount; threadIndex++) {
    runCount += binOf(threadIndex, region.tile).runCount;
    orderedCount += binOf(threadIndex, region.tile).orderedCount;
  }
  region.opaqueCount = region.cutoutCount = region.orderedCount = 0;
  if (runCount === 0) return;

  scratchUsed = 0;
  const gathered = newArray(runCount + 1, false);
  const list = newArray(orderedCount + 1, lasts);
  const spare = newArray(orderedCount, lasts);
  region.runs = newArray(runCount, lasts);
  if (frame.failure) return;

  runCount = gatherRuns(region.tile, gathered);
  sortRuns(region, gathered, runCount);
  for (let index = 0; index < runCount && orderedCount > 0; index++) {
    const run = at<Run>(gathered, index);
    if (i32(run.pass) === Pass.Ordered) region.orderedCount = listOrdered(run, list, region.orderedCount);
  }
  region.ordered = sortOrdered(list, spare, region.orderedCount);
}
