// What a front end hands to the rasterizer. The build turns each class of a records file into a TypeScript view with
// the same fields (see scripts/records.js), so no offset is written down twice.
//
// Records lie 16-byte aligned. A `usize` is the address of an array, and a field of a record's type is its address.

/** Working memory that is freed all at once. Several targets may share one. */
@unmanaged
export class Arena {
  /** Goes on counting when the arena is full, so that the caller learns how much is needed. */
  used: u64;
  start: usize;
  bytes: u32;
  /** An allocation has failed, so what was binned is incomplete and no later step may run. */
  isFull: bool;
}

/** One thread's part of a target. A front end may extend it up to `TARGET_THREAD_BYTES`. */
@unmanaged
export class TargetThread {
  /** What is left of the piece of the arena that it last took. */
  cursor: usize;
  end: usize;
  /** A `Bin` for each tile, or 0 until it bins something. */
  bins: usize;
}

/** A grid of tiles, and the work that is binned into it. Where its pixels are kept is up to the front end. */
@unmanaged
export class Target {
  width: i32;
  height: i32;
  /** How many threads may bin, and how many of them draw tiles. */
  threadCount: i32;
  rasterThreadCount: i32;
  /** If not, hi-Z is never refreshed, and hides only what lies beyond the far plane. */
  usesHiZ: bool;
  arena: Arena;
  /** A `TargetThread` for each thread, `TARGET_THREAD_BYTES` apart. They must start as zeros. */
  threads: usize;

  // Set by `layOutTiles`.
  tilesAcross: i32;
  tileCount: i32;
  /** The most that the left, top, right and bottom of a box of pixels can be. */
  boxLimits: v128;

  // Set by `scheduleRegions`.
  regions: usize;
  regionCount: i32;
  /** The first region of each job, and one more entry to end the last. */
  jobStarts: usize;
  jobCount: i32;
}
