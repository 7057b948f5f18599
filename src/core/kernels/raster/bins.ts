// Each thread has a bin for each tile, so binning takes no locks. The picture does not depend on which thread binned
// what, because tiles order their triangles by keys that no two share.

import { addressOf, at, bytesOf } from "../support/arrays";
import { reserve } from "../support/context";
import { allocate, tryAllocate } from "./arena";
import { ownThread, target, threadAt } from "./target";
import { packedBox } from "./triangle";

/** A front end numbers its queues from 0. The rasterizer only keeps them apart when it sorts. */
export const QUEUE_COUNT = 3;

/** Triangles that were staged together and touch one tile. They lie side by side, and are sorted and culled as one. */
@unmanaged
export class Run {
  /** Its `Triangle`s, or in a custom run whatever the front end binned. */
  data: usize;
  nearest: i32;
  /** The pixels of the tile that it may cover, ends included. */
  left: u8;
  top: u8;
  right: u8;
  bottom: u8;
  count: u8;
  queue: u8;
  /** It has no triangles yet. The front end draws it by other means, if hi-Z does not hide its box. */
  isCustom: bool;
}

@unmanaged
export class Bin {
  /** A bit for each staged triangle that touches the tile. */
  staged: u64;
  /** Runs are kept in pages, each followed by the address of the page before it. So are `Rect`s. */
  lastRuns: usize;
  runCount: i32;
  lastRects: usize;
  rectCount: i32;
  /** Roughly how many nanoseconds they take to draw. */
  cost: f32;
}

export const RUNS_PER_PAGE = 16;

// @inline
export function runsBefore(page: usize): usize {
  return load<usize>(page + RUNS_PER_PAGE * bytesOf<Run>());
}

/** Call at the start of a job that bins. Returns false if the arena has no room for this thread's bins. */
export function openBins(): bool {
  if (ownThread.bins) return true;
  const bytes = target.tileCount * bytesOf<Bin>();
  ownThread.bins = tryAllocate(bytes);
  if (ownThread.bins) memory.fill(ownThread.bins, 0, bytes);
  return ownThread.bins !== 0;
}

// @inline
export function ownBin(column: i32, row: i32): Bin {
  return at<Bin>(ownThread.bins, row * target.tilesAcross + column);
}

const emptyBin = changetype<Bin>(reserve(bytesOf<Bin>()));
memory.fill(changetype<usize>(emptyBin), 0, bytesOf<Bin>());

export function binOf(threadIndex: i32, tile: i32): Bin {
  const bins = threadAt(threadIndex).bins;
  return bins ? at<Bin>(bins, tile) : emptyBin;
}

// @inline
export function addRun(bin: Bin): Run {
  const index = bin.runCount++ & (RUNS_PER_PAGE - 1);
  if (index === 0) {
    const page = allocate((RUNS_PER_PAGE + 1) * bytesOf<Run>());
    store<usize>(page + RUNS_PER_PAGE * bytesOf<Run>(), bin.lastRuns);
    bin.lastRuns = page;
  }
  return at<Run>(bin.lastRuns, index);
}

/**
 * Bins `data` in one tile. `box` is in the tile's pixels, nothing in it is nearer than `nearest`, and `cost` is in ns.
 */
// @inline
export function binCustomRun(bin: Bin, data: usize, box: v128, nearest: i32, queue: i32, cost: f32): void {
  const run = addRun(bin);
  run.data = data;
  run.nearest = nearest;
  v128.store32_lane(addressOf(run), packedBox(box), 0, offsetof<Run>("left"));
  run.count = 0;
  run.queue = u8(queue);
  run.isCustom = true;
  bin.cost += cost;
}
