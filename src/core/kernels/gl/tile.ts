// The second step of a pass: each region's commands, in the order of submission.
import { PIECE_BYTES } from "../raster/arena";
import { Run } from "../raster/bins";
import { enterRegion, firstRow, lastColumn, lastRow, tileNumber, tileX, tileY } from "../raster/buffers";
import { listStamps, MAX_STAMPS_PER_TRIANGLE } from "../raster/cover";
import { allocateList, countRuns, freeLists, gatherRuns, LIST_SCRATCH_BYTES } from "../raster/gather";
import { clearHiZ, hidesRun } from "../raster/hi-z";
import { firstRegionOf, regionAt, scheduleRegions } from "../raster/schedule";
import { Setup, setupAt } from "../raster/setup";
import { SortEntry, sortByKey } from "../raster/sort-keys";
import { Stamp } from "../raster/stamp";
import { target } from "../raster/target";
import { coversNoPixel, Triangle, tagOf } from "../raster/triangle";
import { addressOf, at, bytesOf, setWord, wordAt } from "../support/arrays";
import { reserve } from "../support/context";
import { splatInt } from "../support/simd";
import { clearBox } from "./clear";
import { Tests } from "./constants";
import { setScissor } from "./cover";
import { primitiveOf } from "./interpolants";
import { drawStamps, shadePending } from "./pending";
import { ClearCommand, Command, DrawCommand } from "./records";
import { MOST_SETUPS, setUpInBox, setups } from "./samples";

/** The queue is drawn when it holds this many triangles. A run may bring it to 64 more. */
const QUEUE_SIZE = 24;
const queue = reserve(4 * (MOST_SETUPS + 4));

/** Stamps are drawn when there are this many. */
const STAMP_BATCH = 128;
const stamps = reserve((STAMP_BATCH + MAX_STAMPS_PER_TRIANGLE) * bytesOf<Stamp>());

/** Sorting takes three lists. */
const SORT_BYTES_PER_RUN = 3 * 16;

/** Blending cannot be done twice, so this step must not run out of memory. Returns false if it might. */
export function beginDrawing(): bool {
  if (!target.arena.isFull) scheduleRegions();
  if (target.arena.isFull) return false;
  let spilled: u64 = 0;
  for (let index = 0; index < target.regionCount; index++) {
    const bytes = usize(countRuns(regionAt(index).tile) + 1) * SORT_BYTES_PER_RUN;
    if (bytes > LIST_SCRATCH_BYTES) spilled += bytes + PIECE_BYTES;
  }
  if (target.arena.used + spilled <= u64(target.arena.bytes)) return true;
  target.arena.used += spilled;
  return false;
}

/** The part of the region that a command may touch, in the tile's pixels. */
function boxOf(command: Command): v128 {
  const left = max(command.left - tileX, 0);
  const top = max(command.top - tileY, firstRow);
  return i32x4(left, top, min(command.right - tileX, lastColumn), min(command.bottom - tileY, lastRow));
}

function drawQueue(draw: DrawCommand, count: i32): void {
  const box = boxOf(draw);
  if (coversNoPixel(box)) return;
  setScissor(box);
  v128.store(queue + 4 * count, splatInt(wordAt(queue, 0)));
  for (let index = 0; index < count; index += 4) setUpInBox(at<Setup>(setups, index >> 2), queue + 4 * index, box);
  const full = stamps + STAMP_BATCH * bytesOf<Stamp>();
  let end = stamps;
  for (let index = 0; index < count; index++) {
    end = listStamps(setupAt(setups, index), end, false);
    if (end < full && index + 1 < count) continue;
    drawStamps(draw, changetype<Stamp>(stamps), changetype<Stamp>(end));
    end = stamps;
  }
}

// @inline
function commandOf(run: Run): Command {
  return run.isCustom ? changetype<Command>(run.data) : primitiveOf(changetype<Triangle>(run.data)).draw;
}

// @inline
function runAt(entries: usize, index: i32): Run {
  return changetype<Run>(at<SortEntry>(entries, index).address);
}

/** Draws the runs of one draw, from `index` on, and returns the index after its last. */
function drawRuns(draw: DrawCommand, entries: usize, index: i32, runCount: i32): i32 {
  const endId = u64(draw.firstId + draw.primitiveCount);
  let count = 0;
  for (; index < runCount && at<SortEntry>(entries, index).key < endId; index++) {
    const run = runAt(entries, index);
    // What polygon offset has pushed beyond the far plane is drawn on it.
    if (draw.usesHiZ && run.nearest >= 0 && hidesRun(run)) continue;
    for (let place = 0; place < i32(run.count); place++)
      setWord(queue, count++, i32(addressOf(at<Triangle>(run.data, place))));
    if (count < QUEUE_SIZE) continue;
    drawQueue(draw, count);
    count = 0;
  }
  if (count > 0) drawQueue(draw, count);
  // The draws that follow must see the depth and stencil that its late tests write, and must not move its centroids.
  if (draw.tests === u8(Tests.Late) || draw.readsCoverage) shadePending();
  return index;
}

function drawRegion(): void {
  const mostRuns = countRuns(tileNumber);
  if (mostRuns === 0) return;
  freeLists();
  const runs = allocateList(mostRuns + 1, false);
  const list = allocateList(mostRuns, false);
  const count = gatherRuns(tileNumber, runs);
  for (let index = 0; index < count; index++) {
    const run = at<Run>(runs, index);
    const entry = at<SortEntry>(list, index);
    entry.key = run.isCustom ? commandOf(run).firstId : tagOf(changetype<Triangle>(run.data).a);
    // The pieces of one primitive may end one run and start the next, so the last id settles a tie.
    entry.id = run.isCustom ? 0 : tagOf(at<Triangle>(run.data, i32(run.count) - 1).a);
    entry.address = addressOf(run);
  }
  const entries = sortByKey(list, allocateList(count, false), count);

  clearHiZ();
  for (let index = 0; index < count; ) {
    const command = commandOf(runAt(entries, index));
    if (!command.isClear) {
      index = drawRuns(changetype<DrawCommand>(command), entries, index, count);
      continue;
    }
    const clear = changetype<ClearCommand>(command);
    if (clear.isColor) shadePending();
    clearBox(clear, boxOf(clear));
    index++;
  }
  shadePending();
}

export function drawRegions(job: i32): void {
  for (let index = firstRegionOf(job); index < firstRegionOf(job + 1); index++) {
    enterRegion(regionAt(index));
    if (firstRow <= lastRow) drawRegion();
  }
}
