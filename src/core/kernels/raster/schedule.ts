// Cuts the picture into regions and those into jobs, by what binning saw. A crowded tile becomes bands of rows, heavy
// regions go first, and the jobs shrink toward the end, so that all threads finish together.

import { tryAllocate } from "../support/arena";
import { at, bytesOf, setWord } from "../support/arrays";
import { frame } from "../support/context";
import { Region, STAMPS_ACROSS } from "./buffers";
import { TILE_SIZE } from "./constants";
import { binOf } from "./sort";

// Costs are rough nanoseconds.
const EMPTY_TILE_COST: f32 = 500;
const SHADING_COST: f32 = 20_000;
/** The calling thread must be able to yield between jobs. */
const LONGEST_JOB: f32 = 1_000_000;
/** Each thread gets at least this many jobs. */
const JOBS_PER_THREAD: f32 = 16;

let regionCount = 0;

function costOf(tile: i32): f32 {
  let cost: f32 = 0;
  for (let threadIndex = 0; threadIndex < frame.threadCount; threadIndex++) cost += binOf(threadIndex, tile).cost;
  return EMPTY_TILE_COST + cost + min(cost * 4, SHADING_COST);
}

function addRegion(tile: i32, top: i32, rows: i32): void {
  const region = at<Region>(frame.regions, regionCount++);
  region.tile = tile;
  region.top = top;
  region.bottom = top + rows - 1;
}

function endJob(): void {
  setWord(frame.tileJobStarts, ++frame.tileJobCount, regionCount);
}

/** Bands set up the triangles that they share again, so a tile is split only if it would hold the other threads up. */
function bandsFor(cost: f32, total: f32): i32 {
  const threads = frame.rasterThreadCount;
  const fair = threads > 1 ? min(total / f32(threads * 3), LONGEST_JOB * 4) : LONGEST_JOB * 4;
  let bands = 1;
  while (bands < STAMPS_ACROSS && cost > f32(bands) * max(fair, SHADING_COST * 2)) bands *= 2;
  return bands;
}

export function scheduleTiles(): void {
  const costs = tryAllocate(4 * frame.tileCount);
  if (!costs) return;
  let total: f32 = 0;
  for (let tile = 0; tile < frame.tileCount; tile++) {
    const cost = costOf(tile);
    store<f32>(costs + 4 * tile, cost);
    total += cost;
  }
  const heavy = min(total / (JOBS_PER_THREAD * f32(frame.rasterThreadCount)), LONGEST_JOB);
  let capacity = 0;
  for (let tile = 0; tile < frame.tileCount; tile++) {
    const cost = load<f32>(costs + 4 * tile);
    capacity += cost > heavy ? bandsFor(cost, total) : 1;
  }
  frame.regions = tryAllocate(capacity * bytesOf<Region>());
  frame.tileJobStarts = tryAllocate(4 * (capacity + 1));
  if (frame.failure) return;

  regionCount = frame.tileJobCount = 0;
  setWord(frame.tileJobStarts, 0, 0);
  let remaining = total;
  for (let tile = 0; tile < frame.tileCount; tile++) {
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
  for (let tile = 0; tile < frame.tileCount; tile++) {
    const cost = load<f32>(costs + 4 * tile);
    if (cost > heavy) continue;
    addRegion(tile, 0, TILE_SIZE);
    jobCost += cost;
    remaining -= cost;
    if (jobCost < min(heavy, max(remaining / f32(frame.rasterThreadCount * 6), SHADING_COST))) continue;
    endJob();
    jobCost = 0;
  }
  if (jobCost > 0) endJob();
}
