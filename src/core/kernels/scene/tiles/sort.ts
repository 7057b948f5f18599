// Puts a region's runs in the order in which they are drawn.
import { Run } from "../../raster/bins";
import { tileNumber } from "../../raster/buffers";
import { allocateList, countRuns, freeLists, gatherRuns } from "../../raster/gather";
import { countInRegion, listByKey, sortByKey } from "../../raster/sort-keys";
import { endOfQueue, sortFrontToBack } from "../../raster/sort-runs";
import { target } from "../../raster/target";
import { at } from "../../support/arrays";
import { Queue } from "../draws";

/** Up to 16 bands share a tile's runs. Longer lists than this get only the room that the region's own part needs. */
const SHORT_LIST = 2048;

@unmanaged
export class SortedRegion {
  /** `Run`s from front to back: the opaque ones, and then the cutouts. */
  runs: usize;
  opaqueCount: i32;
  cutoutCount: i32;
  /** A `SortEntry` for each triangle of the ordered queue. */
  ordered: usize;
  orderedCount: i32;
  /** Whether the opaque pixels have been shaded. Drawing moves the lists on past what it has drawn. */
  isShaded: bool;
}

function sortOrdered(sorted: SortedRegion, start: i32, end: i32, lasts: bool): void {
  let most = 0;
  for (let index = start; index < end; index++) most += at<Run>(sorted.runs, index).count;
  if (most > SHORT_LIST) {
    most = 0;
    for (let index = start; index < end; index++) most += countInRegion(at<Run>(sorted.runs, index));
  }
  const list = allocateList(most + 1, lasts);
  const spare = allocateList(most, lasts);
  if (target.arena.isFull) return;
  let count = 0;
  for (let index = start; index < end; index++) count = listByKey(at<Run>(sorted.runs, index), list, count);
  sorted.ordered = sortByKey(list, spare, count);
  sorted.orderedCount = count;
}

/** Sorts the region that was entered. The result `lasts` for another thread, or until this one sorts again. */
export function sortRegion(sorted: SortedRegion, lasts: bool): void {
  sorted.opaqueCount = sorted.cutoutCount = sorted.orderedCount = 0;
  sorted.isShaded = false;
  let most = countRuns(tileNumber);
  if (most > SHORT_LIST) most = gatherRuns(tileNumber, 0);
  if (most === 0) return;

  freeLists();
  const gathered = allocateList(most + 1, false);
  sorted.runs = allocateList(most, lasts);
  if (target.arena.isFull) return;
  const count = gatherRuns(tileNumber, gathered);
  sortFrontToBack(gathered, count, sorted.runs);
  const cutoutEnd = endOfQueue(Queue.Cutout);
  sorted.opaqueCount = endOfQueue(Queue.Opaque);
  sorted.cutoutCount = cutoutEnd - sorted.opaqueCount;
  if (cutoutEnd < count) sortOrdered(sorted, cutoutEnd, count, lasts);
}
