// Each thread has a bin for each tile, so binning takes no locks. The picture does not depend on which thread binned
// what, because tiles order their triangles by keys that no two share.
import { allocate, tryAllocate } from "../support/arena";
import { at, bytesOf } from "../support/arrays";
import { frame, lane } from "../support/context";

/** The triangles of one meshlet that touch one tile. They lie side by side, and are sorted and culled together. */
@unmanaged
export class Run {
  triangles: usize;
  nearest: i32;
  /** The pixels of the tile that they may cover, ends included. */
  left: u8;
  top: u8;
  right: u8;
  bottom: u8;
  /** If it is 0, `triangles` is a brick of voxels, which makes its triangles in the tile. */
  count: u8;
  pass: u8;
}

@unmanaged
export class Bin {
  /** A bit for each staged triangle that touches the tile. */
  staged: u64;
  /** Runs are kept in chunks, each followed by the address of the chunk before it. */
  lastChunk: usize;
  runCount: i32;
  orderedCount: i32;
  lastDots: usize;
  dotCount: i32;
  /** Roughly how many nanoseconds its runs take to draw. */
  cost: f32;
}

export const RUNS_PER_CHUNK = 16;

// @inline
export function chunkBefore(chunk: usize): usize {
  return load<usize>(chunk + RUNS_PER_CHUNK * bytesOf<Run>());
}

/** Returns false if the arena has no room for this thread's bins. */
export function openBins(): bool {
  if (lane.bins) return true;
  const bytes = frame.tileCount * bytesOf<Bin>();
  lane.bins = tryAllocate(bytes);
  if (lane.bins) memory.fill(lane.bins, 0, bytes);
  return lane.bins !== 0;
}

// @inline
export function addRun(bin: Bin): Run {
  const index = bin.runCount++ & (RUNS_PER_CHUNK - 1);
  if (index === 0) {
    const chunk = allocate((RUNS_PER_CHUNK + 1) * bytesOf<Run>());
    store<usize>(chunk + RUNS_PER_CHUNK * bytesOf<Run>(), bin.lastChunk);
    bin.lastChunk = chunk;
  }
  return at<Run>(bin.lastChunk, index);
}
