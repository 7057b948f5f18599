// Takes triangles through the rasterizer, a few dozen at a time, so that each stage is one tight loop: they are set
// up, then cut into stamps, and then the stamps are drawn or handed to shading.
import { Run } from "../../raster/bins";
import { listStamps, MAX_STAMPS_PER_TRIANGLE } from "../../raster/cover";
import { countDrawnStamps, hidesRun, refreshHiZIfChanged, refreshHiZIfStale } from "../../raster/hi-z";
import { drawSamples } from "../../raster/sample-draw";
import { alignToStamps, Setup, setUpTriangles, setupAt } from "../../raster/setup";
import { SortEntry } from "../../raster/sort-keys";
import { STAGING_CAPACITY } from "../../raster/staging";
import { drawStamps, Stamp } from "../../raster/stamp";
import { Triangle } from "../../raster/triangle";
import { addressOf, after, at, bytesOf, setWord } from "../../support/arrays";
import { reserve } from "../../support/context";
import { Queue } from "../draws";
import { emitSampledStamps } from "../multisampling/forward";
import { emitStamps, forgetTriangle } from "../shading/forward";

/** Triangles are drawn when this many are pending. One run may bring `STAGING_CAPACITY` more. */
const TRIANGLE_BATCH = 24;
const pending = reserve(4 * (TRIANGLE_BATCH + STAGING_CAPACITY + 4));
const setups = reserve(((TRIANGLE_BATCH + STAGING_CAPACITY) / 4 + 1) * bytesOf<Setup>());

/** Stamps are drawn when there are this many. */
const STAMP_BATCH = 128;
const stamps = reserve((STAMP_BATCH + MAX_STAMPS_PER_TRIANGLE) * bytesOf<Stamp>());

/** In triangles and stamps. Drawing stops soon after it falls below 0. */
let workLeft = 0;
/** A stamp that is shaded as it is drawn counts for this many. */
const SHADED_STAMP_WORK = MULTISAMPLED ? 8 : 4;
const SAMPLED_STAMP_WORK = 2;

export function allowWork(work: i32): void {
  workLeft = work;
}

function flushStamps(end: usize, queue: Queue): void {
  const count = i32((end - stamps) / bytesOf<Stamp>());
  workLeft -= queue === Queue.Opaque ? count : SHADED_STAMP_WORK * count;
  if (!MULTISAMPLED && queue === Queue.Opaque) drawStamps(changetype<Stamp>(stamps), changetype<Stamp>(end));
  else if (MULTISAMPLED) emitSampledStamps(changetype<Stamp>(stamps), changetype<Stamp>(end), queue);
  else emitStamps(changetype<Stamp>(stamps), changetype<Stamp>(end), queue);
  if (queue !== Queue.Ordered) countDrawnStamps(count);
}

function drawPending(count: i32, queue: Queue): void {
  if (count === 0) return;
  workLeft -= count;
  setUpTriangles(setups, pending, count);
  if (MULTISAMPLED && queue === Queue.Opaque) {
    workLeft -= SAMPLED_STAMP_WORK * drawSamples(setups, count);
    return;
  }
  if (MULTISAMPLED) alignToStamps(setups, count);
  forgetTriangle();
  let end = stamps;
  const full = stamps + STAMP_BATCH * bytesOf<Stamp>();
  for (let index = 0; index < count; index++) {
    end = listStamps(setupAt(setups, index), end, queue !== Queue.Opaque);
    if (end < full) continue;
    flushStamps(end, queue);
    end = stamps;
  }
  flushStamps(end, queue);
}

/** For up to `STAGING_CAPACITY` triangles that a procedural run makes in the tile. */
export function drawTriangles(triangles: usize, count: i32, queue: Queue): void {
  for (let index = 0; index < count; index++) setWord(pending, index, i32(addressOf(at<Triangle>(triangles, index))));
  drawPending(count, queue);
}

/** Returns how many it drew, which is all of them unless the work that is allowed ran out. */
export function drawRuns(runs: usize, runCount: i32, queue: Queue): i32 {
  let count = 0;
  for (let run = at<Run>(runs, 0), end = at<Run>(runs, runCount); run !== end; run = after(run)) {
    if (workLeft < 0 && count === 0) return i32((addressOf(run) - runs) / bytesOf<Run>());
    refreshHiZIfStale();
    if (hidesRun(run)) continue;
    if (run.isCustom) {
      drawPending(count, queue);
      count = 0;
      drawProceduralRun(run);
      continue;
    }
    for (let index = 0; index < i32(run.count); index++) {
      setWord(pending, count++, i32(addressOf(at<Triangle>(run.data, index))));
    }
    if (count < TRIANGLE_BATCH) continue;
    drawPending(count, queue);
    count = 0;
  }
  drawPending(count, queue);
  return runCount;
}

/** `entries` are `SortEntry`s. Returns how many it drew, as `drawRuns` does. */
export function drawOrdered(entries: usize, count: i32): i32 {
  refreshHiZIfChanged();
  beginProceduralBlending();
  for (let start = 0; start < count; start += STAGING_CAPACITY) {
    if (workLeft < 0) return start;
    const size = min(STAGING_CAPACITY, count - start);
    for (let index = 0; index < size; index++) {
      setWord(pending, index, i32(at<SortEntry>(entries, start + index).address));
    }
    drawPending(size, Queue.Ordered);
  }
  return count;
}
