// Takes triangles through the rasterizer, a few dozen at a time, so that each stage is one tight loop: they are set
// up, then cut into stamps or strips, and then those are drawn or handed to shading.

import { Run } from "../../raster/bins";
import { STAMP_SHIFT, STAMP_SIZE } from "../../raster/buffers";
import { listSmall } from "../../raster/cover";
import { countDrawnStamps, hidesRun, maySmallShow, refreshHiZIfChanged, refreshHiZIfStale } from "../../raster/hi-z";
import { drawLargeStrips, drawQueuedSmalls, queueSmall } from "../../raster/sample-draw";
import { alignToStamps, Setup, setUpTriangles, setupAt } from "../../raster/setup";
import { SortEntry } from "../../raster/sort-keys";
import { STAGING_CAPACITY } from "../../raster/staging";
import { drawStamps, drawStrips, Stamp } from "../../raster/stamp";
import {
  fitStrips,
  listSmallStrips,
  listStrips,
  MAX_GROUPS_PER_TRIANGLE,
  MAX_STRIPS_PER_TRIANGLE,
  Strip,
  StripGroup,
} from "../../raster/strips";
import { Triangle } from "../../raster/triangle";
import { addressOf, after, at, bytesOf, setWord } from "../../support/arrays";
import { reserve } from "../../support/context";
import { first } from "../../support/simd";
import { Queue } from "../draws";
import { emitSampleStrips } from "../multisampling/forward";
import { emitStrips, forgetTriangle } from "../shading/forward";

/** Triangles are drawn when this many are pending. One run may bring `STAGING_CAPACITY` more. */
const TRIANGLE_BATCH = 24;
const pending = reserve(4 * (TRIANGLE_BATCH + STAGING_CAPACITY + 4));
const setups = reserve(((TRIANGLE_BATCH + STAGING_CAPACITY) / 4 + 1) * bytesOf<Setup>());

/** A small opaque triangle takes up to four stamps. They are drawn when all that are pending have been listed. */
const smalls = reserve(4 * (TRIANGLE_BATCH + STAGING_CAPACITY + 1) * bytesOf<Stamp>());

/** Other strips are drawn when there are this many, so that hi-Z does not lag far behind. */
const STRIP_BATCH = 16;
const strips = reserve((STRIP_BATCH + MAX_STRIPS_PER_TRIANGLE) * bytesOf<Strip>());

const groups = reserve(((TRIANGLE_BATCH + STAGING_CAPACITY) * MAX_GROUPS_PER_TRIANGLE + 1) * bytesOf<StripGroup>());

/** In triangles, strips and stamps. Drawing stops soon after it falls below 0. */
let workLeft = 0;
/** A stamp that is shaded as it is drawn counts for this many. */
const SHADED_STAMP_WORK = MULTISAMPLED ? 8 : 4;
const SAMPLED_STAMP_WORK = 2;

export function allowWork(work: i32): void {
  workLeft = work;
}

function countRows(rows: i32, queue: Queue): void {
  const stamps = (rows + STAMP_SIZE - 1) >> STAMP_SHIFT;
  workLeft -= stamps * (queue !== Queue.Opaque ? SHADED_STAMP_WORK : MULTISAMPLED ? SAMPLED_STAMP_WORK : 1);
  if (queue !== Queue.Ordered) countDrawnStamps(stamps);
}

function flushStrips(address: usize, queue: Queue): void {
  const start = changetype<Strip>(strips);
  const end = changetype<Strip>(address);
  workLeft -= i32((address - strips) / bytesOf<Strip>());
  if (queue === Queue.Opaque) countRows(MULTISAMPLED ? drawLargeStrips(start, end) : drawStrips(start, end), queue);
  else countRows(MULTISAMPLED ? emitSampleStrips(start, end, queue) : emitStrips(start, end, queue), queue);
}

function drawPending(count: i32, queue: Queue): void {
  if (count === 0) return;
  workLeft -= count;
  setUpTriangles(setups, pending, count);
  if (MULTISAMPLED && queue !== Queue.Opaque) alignToStamps(setups, count);
  forgetTriangle();
  let group = changetype<StripGroup>(groups);
  fitStrips(setups, count, group);
  let end = strips;
  let endOfSmalls = smalls;
  for (let index = 0; index < count; index++) {
    const setup = setupAt(setups, index);
    const size = first(setup.moreAcross) | first(setup.moreDown);
    if (u32(size) < 2 * STAMP_SIZE) {
      const isWanted = maySmallShow(setup);
      if (queue === Queue.Opaque) {
        if (MULTISAMPLED) queueSmall(setup, isWanted);
        else endOfSmalls = listSmall(setup, endOfSmalls, isWanted);
        continue;
      }
      end = listSmallStrips(setup, end, isWanted);
    }
    for (; group.setup === setup; group = after(group)) end = listStrips(group, end);
    if (end < strips + STRIP_BATCH * bytesOf<Strip>()) continue;
    flushStrips(end, queue);
    end = strips;
    if (index + 1 < count) refreshHiZIfStale();
  }
  if (MULTISAMPLED) countRows(drawQueuedSmalls(), queue);
  else {
    drawStamps(changetype<Stamp>(smalls), changetype<Stamp>(endOfSmalls));
    countRows(STAMP_SIZE * i32((endOfSmalls - smalls) / bytesOf<Stamp>()), queue);
  }
  if (end !== strips) flushStrips(end, queue);
}

/** For up to `STAGING_CAPACITY` triangles that a procedural run makes in the tile. */
export function drawTriangles(triangles: usize, count: i32, queue: Queue): void {
  for (let index = 0; index < count; index++) setWord(pending, index, i32(addressOf(at<Triangle>(triangles, index))));
  drawPending(count, queue);
}

/** Returns how many it drew, which is all of them unless the work that is allowed ran out. */
export function drawRuns(runs: usize, runCount: i32, queue: Queue): i32 {
  let count = 0;
  for (let done = 0; done < runCount; done++) {
    if (workLeft < 0 && count === 0) return done;
    const run = at<Run>(runs, done);
    refreshHiZIfStale();
    if (hidesRun(run)) continue;
    if (run.isCustom) {
      drawPending(count, queue);
      count = 0;
      drawProceduralRun(run);
      continue;
    }
    for (let index = 0, list = pending, data = run.data, size = i32(run.count); index < size; index++) {
      setWord(list, count++, i32(addressOf(at<Triangle>(data, index))));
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
