// Cuts the target into regions and those into jobs, by what binning saw. A crowded tile becomes bands of rows, heavy
// regions go first, and the jobs shrink toward the end, so that all threads finish together.

import { at, bytesOf, setWord, wordAt } from "../support/arrays";
import { tryAllocate } from "./arena";
import { binOf } from "./bins";
import { Region, STAMPS_ACROSS } from "./buffers";
import { TILE_SIZE } from "./constants";
import { target } from "./target";

// Costs are rough nanoseconds.
const EMPTY_TILE_COST: f32 = 500;
const SHADING_COST: f32 = 20_000;
/** The calling thread must be able to yield between jobs. */
const LONGEST_JOB: f32 = 1_000_000;
/** Each thread gets at least this many jobs. */
const JOBS_PER_THREAD: f32 = 16;

// @inline
export function regionAt(index: i32): Region {
  return at<Region>(target.regions, index);
}

/** A job has the regions from its own first up to the next job's. */
// @inline
export function firstRegionOf(job: i32): i32 {
  return wordAt(target.jobStarts, job);
}

function costOf(tile: i32): f32 {
  let cost: f32 = 0;
  for (let threadIndex = 0; threadIndex < target.threadCount; threadIndex++) cost += binOf(threadIndex, tile).cost;
  return EMPTY_TILE_COST + cost + min(cost * 4, SHADING_COST);
}

function addRegion(tile: i32, top: i32, rows: i32): void {
  const region = regionAt(target.regionCount++);
  region.tile = tile;
  region.top = top;
  region.bottom = top + rows - 1;
}

function endJob(): void {
  setWord(target.jobStarts, ++target.jobCount, target.regionCount);
}

/** Bands set up the triangles that they share again, so a tile is split only if it would hold the other threads up. */
function bandsFor(cost: f32, total: f32): i32 {
  const threads = target.rasterThreadCount;
  const fair = threads > 1 ? min(total / f32(threads * 3), LONGEST_JOB * 4) : LONGEST_JOB * 4;
  let bands = 1;
  while (bands < STAMPS_ACROSS && cost > f32(bands) * max(fair, SHADING_COST * 2)) bands *= 2;
  return bands;
}

/** One thread calls this when all have binned. Every tile gets a region, even an empty one. */
export function scheduleRegions(): void {
  target.regionCount = target.jobCount = 0;
  const costs = tryAllocate(4 * target.tileCount);
  if (!costs) return;
  let total: f32 = 0;
  for (let tile = 0; tile < target.tileCount; tile++) {
    const cost = costOf(tile);
    store<f32>(costs + 4 * tile, cost);
    total += cost;
  }
  const heavy = min(total / (JOBS_PER_THREAD * f32(target.rasterThreadCount)), LONGEST_JOB);
  let capacity = 0;
  for (let tile = 0; tile < target.tileCount; tile++) {
    const cost = load<f32>(costs + 4 * tile);
    capacity += cost > heavy ? bandsFor(cost, total) : 1;
  }
  target.regions = tryAllocate(capacity * bytesOf<Region>());
  target.jobStarts = tryAllocate(4 * (capacity + 1));
  if (target.arena.isFull) return;

  setWord(target.jobStarts, 0, 0);
  let remaining = total;
  for (let tile = 0; tile < target.tileCount; tile++) {
    const cost = load<f32>(costs + 4 * tile);
    if (cost <= heavy) continue;
    remaining -= cost;
    const rows = TILE_SIZE / bandsFor(cost, total);
    for (let top = 0; top < TILE_SIZE; top += rows) {
      addRegion(tile, top, rows);
      endJob();
    }
  }
  let jobCost: f32 = 0;
  for (let tile = 0; tile < target.tileCount; tile++) {
    const cost = load<f32>(costs + 4 * tile);
    if (cost > heavy) continue;
    addRegion(tile, 0, TILE_SIZE);
    jobCost += cost;
    remaining -= cost;
    if (jobCost < min(heavy, max(remaining / f32(target.rasterThreadCount * 6), SHADING_COST))) continue;
    endJob();
    jobCost = 0;
  }
  if (jobCost > 0) endJob();
}
