// A region cannot be cut below a row of stamps, however many triangles lie in it. So that a job stays short all the same,
// one that has done its share of work parks the region in the arena, and jobs of `Stage.Resume` take it up again.

import { tryAllocate } from "../../raster/arena";
import { Run } from "../../raster/bins";
import { COLORS, DEPTHS, firstRow, IDS, lastRow, PITCH, pixelAt, Region, STAMP_SIZE } from "../../raster/buffers";
import { LIST_SCRATCH_BYTES } from "../../raster/gather";
import { clearHiZ, HI_Z_BYTES, hiZ } from "../../raster/hi-z";
import { KEY_PITCH, keysOf, STAMP_STATE_BYTES, stampStates } from "../../raster/samples";
import { SortEntry } from "../../raster/sort-keys";
import { target } from "../../raster/target";
import { addressOf, bytesOf, setWord, wordAt } from "../../support/arrays";
import { pass } from "../context";
import { shownAt } from "../picking";
import { RenderPass } from "../records/pass";
import { SAMPLE_COLOR_PITCH, SPLIT_PITCH, sampleColorsOf, splitFlagOf } from "../shading/sample-colors";
import { SortedRegion } from "./sort";

@unmanaged
export class ParkedRegion {
  region: Region;
  /** What is left to draw. */
  sorted: SortedRegion;
  /** Hi-Z, and then the region's rows of colours, deferred ids, depths and ids. */
  saved: usize;
  isFinished: bool;
}

/** With the rows below the region that stamps may reach. */
// @inline
function rowBytes(): usize {
  return usize(lastRow - firstRow + STAMP_SIZE) * PITCH;
}

/** The rows of pixels in the region's stamps. */
// @inline
function stampRows(): usize {
  return (lastRow | (STAMP_SIZE - 1)) - firstRow + 1;
}

function savedBytes(): usize {
  if (!MULTISAMPLED) return HI_Z_BYTES + 5 * rowBytes();
  return HI_Z_BYTES + 3 * rowBytes() + STAMP_STATE_BYTES + stampRows() * (KEY_PITCH + SAMPLE_COLOR_PITCH + SPLIT_PITCH);
}

/** A list of this size may lie in the thread's scratch memory, and must be copied. A larger one is in the arena. */
// @inline
function bytesToCopy(bytes: usize): usize {
  return bytes <= LIST_SCRATCH_BYTES ? bytes : 0;
}

/** Call before the regions are drawn. */
export function beginParking(): void {
  pass.parkedRegions = tryAllocate(4 * target.regionCount);
  pass.parkedCount = 0;
}

/** Lists the entered region. Returns false if the arena has no room: a long job is better than drawing the frame again. */
export function park(region: Region, sorted: SortedRegion): bool {
  const runBytes = bytesToCopy(usize(sorted.opaqueCount + sorted.cutoutCount) * bytesOf<Run>());
  const orderedBytes = bytesToCopy(usize(sorted.orderedCount) * bytesOf<SortEntry>());
  const recordBytes = bytesOf<ParkedRegion>() + bytesOf<SortedRegion>();
  const bytes = u64(recordBytes + runBytes + orderedBytes + savedBytes());
  if (target.arena.used + bytes * target.threadCount + 64 > u64(target.arena.bytes)) return false;
  const parked = changetype<ParkedRegion>(tryAllocate(bytes));
  if (!addressOf(parked)) return false;

  const runs = addressOf(parked) + recordBytes;
  parked.region = region;
  parked.sorted = changetype<SortedRegion>(addressOf(parked) + bytesOf<ParkedRegion>());
  parked.saved = runs + runBytes + orderedBytes;
  parked.isFinished = false;
  memory.copy(addressOf(parked.sorted), addressOf(sorted), bytesOf<SortedRegion>());
  if (runBytes) {
    memory.copy(runs, sorted.runs, runBytes);
    parked.sorted.runs = runs;
  }
  if (orderedBytes) {
    memory.copy(runs + runBytes, sorted.ordered, orderedBytes);
    parked.sorted.ordered = runs + runBytes;
  }
  saveBuffers(parked);
  const place = atomic.add<i32>(addressOf(pass) + offsetof<RenderPass>("parkedCount"), 1);
  setWord(pass.parkedRegions, place, i32(addressOf(parked)));
  return true;
}

/** Copies to `saved` if it `saves`, and otherwise from there. Returns where the next bytes go. */
function exchange(saved: usize, own: usize, bytes: usize, saves: bool): usize {
  memory.copy(saves ? saved : own, saves ? own : saved, bytes);
  return saved + bytes;
}

function exchangeBuffers(parked: ParkedRegion, saves: bool): void {
  const first = pixelAt(0, firstRow);
  let saved = exchange(parked.saved, addressOf(hiZ), HI_Z_BYTES, saves);
  saved = exchange(saved, first + COLORS, rowBytes(), saves);
  saved = exchange(saved, shownAt(first) + DEPTHS, rowBytes(), saves);
  saved = exchange(saved, shownAt(first) + IDS, rowBytes(), saves);
  if (MULTISAMPLED) {
    saved = exchange(saved, stampStates, STAMP_STATE_BYTES, saves);
    saved = exchange(saved, keysOf(first), stampRows() * KEY_PITCH, saves);
    saved = exchange(saved, sampleColorsOf(first), stampRows() * SAMPLE_COLOR_PITCH, saves);
    exchange(saved, splitFlagOf(first), stampRows() * SPLIT_PITCH, saves);
  } else {
    exchange(exchange(saved, first + DEPTHS, rowBytes(), saves), first + IDS, rowBytes(), saves);
  }
}

export function saveBuffers(parked: ParkedRegion): void {
  exchangeBuffers(parked, true);
}

/** Its region must have been entered. */
export function restoreBuffers(parked: ParkedRegion): void {
  clearHiZ();
  exchangeBuffers(parked, false);
}

// @inline
export function parkedAt(index: i32): ParkedRegion {
  return changetype<ParkedRegion>(usize(wordAt(pass.parkedRegions, index)));
}

/** Drops the regions that are finished from the list, and returns how many are left. */
export function beginResuming(): i32 {
  let count = 0;
  for (let index = 0; index < pass.parkedCount; index++) {
    if (!parkedAt(index).isFinished) setWord(pass.parkedRegions, count++, wordAt(pass.parkedRegions, index));
  }
  pass.parkedCount = count;
  return count;
}
