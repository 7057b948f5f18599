// A region cannot be cut below a row of stamps, however many triangles lie in it. So that a job stays short all the same,
// one that has done its share of work parks the region in the arena, and jobs of `Stage.Resume` take it up again.
import { tryAllocate } from "../../raster/arena";
import { Run } from "../../raster/bins";
import { COLORS, DEPTHS, firstRow, IDS, lastRow, PITCH, pixelAt, Region, STAMP_SIZE } from "../../raster/buffers";
import { LIST_SCRATCH_BYTES } from "../../raster/gather";
import { clearHiZ, HI_Z_BYTES, hiZ } from "../../raster/hi-z";
import { SortEntry } from "../../raster/sort-keys";
import { target } from "../../raster/target";
import { addressOf, bytesOf, setWord, wordAt } from "../../support/arrays";
import { pass } from "../context";
import { RenderPass } from "../records/pass";
import { SortedRegion } from "./sort";

@unmanaged
export class ParkedRegion {
  region: Region;
  /** What is left to draw. */
  sorted: SortedRegion;
  /** Hi-Z, and then the region's rows of depths, ids and colours. */
  saved: usize;
  isFinished: bool;
}

/** With the rows below the region that stamps may reach. */
// @inline
function rowBytes(): usize {
  return usize(lastRow - firstRow + STAMP_SIZE) * PITCH;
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
  const bytes = u64(recordBytes + runBytes + orderedBytes + HI_Z_BYTES + 3 * rowBytes());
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

export function saveBuffers(parked: ParkedRegion): void {
  const rows = parked.saved + HI_Z_BYTES;
  memory.copy(parked.saved, addressOf(hiZ), HI_Z_BYTES);
  memory.copy(rows, pixelAt(0, firstRow) + DEPTHS, rowBytes());
  memory.copy(rows + rowBytes(), pixelAt(0, firstRow) + IDS, rowBytes());
  memory.copy(rows + 2 * rowBytes(), pixelAt(0, firstRow) + COLORS, rowBytes());
}

/** Its region must have been entered. */
export function restoreBuffers(parked: ParkedRegion): void {
  const rows = parked.saved + HI_Z_BYTES;
  clearHiZ();
  memory.copy(addressOf(hiZ), parked.saved, HI_Z_BYTES);
  memory.copy(pixelAt(0, firstRow) + DEPTHS, rows, rowBytes());
  memory.copy(pixelAt(0, firstRow) + IDS, rows + rowBytes(), rowBytes());
  memory.copy(pixelAt(0, firstRow) + COLORS, rows + 2 * rowBytes(), rowBytes());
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
