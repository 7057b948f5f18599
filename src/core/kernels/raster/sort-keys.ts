// An exact sort, for what must be drawn in order. A counting pass spreads the entries over buckets of equal ranges of
// keys, which leaves a merge sort little to do in each.

import { addressOf, at, setVector, setWord, vectorAt, wordAt } from "../support/arrays";
import { reserve } from "../support/context";
import { Run } from "./bins";
import { firstRow, lastRow, tileY } from "./buffers";
import { bottomOf, highest, IGNORES_DEPTH, lowest, pixelBox, Triangle, tagOf, topOf } from "./triangle";

@unmanaged
export class SortEntry {
  key: u64;
  id: i32;
  /** Of the triangle, or of whatever else is being sorted. */
  address: usize;
}

/** 1 if a triangle reaches the region's rows, and otherwise 0. */
// @inline
function reachesRegion(triangle: Triangle): i32 {
  const box = pixelBox(lowest(triangle.a, triangle.b, triangle.c), highest(triangle.a, triangle.b, triangle.c));
  return i32(topOf(box) - tileY <= lastRow) & i32(bottomOf(box) - tileY >= firstRow);
}

/** How many triangles `listByKey` will append. */
export function countInRegion(run: Run): i32 {
  if (i32(run.top) >= firstRow && i32(run.bottom) <= lastRow) return run.count;
  let count = 0;
  for (let index = 0; index < i32(run.count); index++) count += reachesRegion(at<Triangle>(run.data, index));
  return count;
}

/** Appends the triangles of a run that reach the region's rows, and returns the new count. It writes one ahead. */
export function listByKey(run: Run, list: usize, count: i32): i32 {
  for (let index = 0; index < i32(run.count); index++) {
    const triangle = at<Triangle>(run.data, index);
    const entry = at<SortEntry>(list, count);
    entry.key = (u64(tagOf(triangle.c) & ~IGNORES_DEPTH) << 32) | u64(u32(tagOf(triangle.b)));
    entry.id = tagOf(triangle.a);
    entry.address = addressOf(triangle);
    count += reachesRegion(triangle);
  }
  return count;
}

function merge(to: usize, from: usize, start: i32, middle: i32, end: i32): void {
  let left = start;
  let right = middle;
  for (; left < middle && right < end; start++) {
    const a = at<SortEntry>(from, left);
    const b = at<SortEntry>(from, right);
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

const KEY_BUCKET_BITS = 11;
const bucketEnds = reserve(4 << KEY_BUCKET_BITS);
/** Fewer entries than this are merge sorted straight away. */
const LEAST_TO_BUCKET = 64;

// @inline
function bucketOf(list: usize, index: i32, least: u64, shift: u64): i32 {
  return i32((at<SortEntry>(list, index).key - least) >> shift);
}

/** Sorts by key and then by id, both rising. Returns whichever of the two lists holds the result. */
export function sortByKey(list: usize, spare: usize, count: i32): usize {
  if (count < LEAST_TO_BUCKET) return mergeSort(list, spare, count);
  let least = u64.MAX_VALUE;
  let most: u64 = 0;
  for (let index = 0; index < count; index++) {
    least = min(least, at<SortEntry>(list, index).key);
    most = max(most, at<SortEntry>(list, index).key);
  }
  const bits = min(31 - clz(count), KEY_BUCKET_BITS);
  const shift = u64(max(64 - i32(clz(most - least)) - bits, 0));
  const ends = bucketEnds;
  memory.fill(ends, 0, 4 << bits);
  for (let index = 0; index < count; index++) {
    const bucket = bucketOf(list, index, least, shift);
    setWord(ends, bucket, wordAt(ends, bucket) + 1);
  }
  for (let bucket = 0, start = 0; bucket < 1 << bits; bucket++) {
    const size = wordAt(ends, bucket);
    setWord(ends, bucket, start);
    start += size;
  }
  for (let index = 0; index < count; index++) {
    const bucket = bucketOf(list, index, least, shift);
    setVector(spare, wordAt(ends, bucket), vectorAt(list, index));
    setWord(ends, bucket, wordAt(ends, bucket) + 1);
  }
  for (let start = 0; start < count; ) {
    const size = wordAt(ends, bucketOf(spare, start, least, shift)) - start;
    const place = spare + 16 * start;
    if (size > 1 && mergeSort(place, list, size) === list) {
      for (let index = 0; index < size; index++) setVector(place, index, vectorAt(list, index));
    }
    start += size;
  }
  return spare;
}
