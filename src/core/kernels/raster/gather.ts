// Collects a region's runs from the bins of all threads.

import { at, setVector, vectorAt } from "../support/arrays";
import { reserve } from "../support/context";
import { allocate, PIECE_BYTES, tryAllocate } from "./arena";
import { binOf, RUNS_PER_PAGE, Run, runsBefore } from "./bins";
import { firstRow, lastRow } from "./buffers";
import { target } from "./target";

/** Lists beyond this come from the arena. */
export const LIST_SCRATCH_BYTES: usize = 1 << 18;
const scratch = reserve(LIST_SCRATCH_BYTES);
let scratchUsed: usize = 0;

/** Frees the lists that did not need to last. */
export function freeLists(): void {
  scratchUsed = 0;
}

/** A list of 16-byte records, or 0 if the arena is full. It `lasts` if another thread will read it. */
export function allocateList(count: i32, lasts: bool): usize {
  const bytes = usize(count) * 16;
  if (!lasts && bytes <= LIST_SCRATCH_BYTES - scratchUsed) {
    scratchUsed += bytes;
    return scratch + scratchUsed - bytes;
  }
  const list = bytes <= PIECE_BYTES / 4 ? allocate(bytes) : tryAllocate(bytes);
  return target.arena.isFull ? 0 : list;
}

export function countRuns(tile: i32): i32 {
  let count = 0;
  for (let threadIndex = 0; threadIndex < target.threadCount; threadIndex++) count += binOf(threadIndex, tile).runCount;
  return count;
}

/**
 * Copies the tile's runs that reach the rows of the entered region, in no particular order, and returns how many they
 * are. `runs` needs room for one more than that. If it is 0, they are only counted.
 */
export function gatherRuns(tile: i32, runs: usize): i32 {
  let count = 0;
  for (let threadIndex = 0; threadIndex < target.threadCount; threadIndex++) {
    const bin = binOf(threadIndex, tile);
    let size = ((bin.runCount - 1) & (RUNS_PER_PAGE - 1)) + 1;
    for (let page = bin.lastRuns; page; page = runsBefore(page)) {
      for (let index = 0; index < size; index++) {
        if (runs) setVector(runs, count, vectorAt(page, index));
        count += i32(i32(at<Run>(page, index).top) <= lastRow) & i32(i32(at<Run>(page, index).bottom) >= firstRow);
      }
      size = RUNS_PER_PAGE;
    }
  }
  return count;
}
