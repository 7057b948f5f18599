// A region from start to end, and the other jobs that go by tiles.
import { TILE_SIZE } from "../constants";
import { Run } from "../geometry/bins";
import { Pass } from "../geometry/draws";
import { flushBatches } from "../shading/batch";
import { shadeVisible } from "../shading/deferred";
import { addressOf, at, bytesOf, wordAt } from "../support/arrays";
import { frame, reserve } from "../support/context";
import { clearRegion, enterRegion, firstRow, lastRow, Region } from "./buffers";
import { clearHorizon, HORIZON_BYTES, horizon, horizonOfTile, refreshHorizon } from "./horizon";
import { copyColors, copyDepths, fillBackground, tintByThread } from "./picture";
import { beginRaster, drawOrdered, drawRuns } from "./raster";
import { sortRegion } from "./sort";

export const TILES_PER_OCCLUSION_JOB = 16;

function drawOpaque(region: Region): void {
  clearRegion();
  clearHorizon();
  beginRaster();
  drawRuns(region.runs, region.opaqueCount, Pass.Opaque);
}

function drawRegion(region: Region): void {
  if (region.opaqueCount + region.cutoutCount + region.orderedCount === 0) {
    fillBackground(region);
    copyDepths(true);
    return;
  }
  drawOpaque(region);
  drawRuns(addressOf(at<Run>(region.runs, region.opaqueCount)), region.cutoutCount, Pass.Cutout);
  flushBatches();
  shadeVisible();
  if (region.orderedCount > 0) drawOrdered(region.ordered, region.orderedCount);
  flushBatches();
  copyColors(region);
  copyDepths(false);
}

export function sortRegions(job: i32): void {
  for (let index = wordAt(frame.tileJobStarts, job); index < wordAt(frame.tileJobStarts, job + 1); index++) {
    enterRegion(at<Region>(frame.regions, index));
    sortRegion(at<Region>(frame.regions, index), true);
  }
}

export function drawRegions(job: i32): void {
  for (let index = wordAt(frame.tileJobStarts, job); index < wordAt(frame.tileJobStarts, job + 1); index++) {
    const region = at<Region>(frame.regions, index);
    enterRegion(region);
    if (firstRow > lastRow) continue;
    if (!frame.sortsApart) sortRegion(region, false);
    drawRegion(region);
    if (frame.tintsThreads) tintByThread(region);
  }
}

const wholeTile = changetype<Region>(reserve(bytesOf<Region>()));

/** Draws the depth of the occluders, which are all that the bins hold so far, and keeps each tile's horizon. */
export function drawOccluders(job: i32): void {
  const end = min((job + 1) * TILES_PER_OCCLUSION_JOB, frame.tileCount);
  for (let tile = job * TILES_PER_OCCLUSION_JOB; tile < end; tile++) {
    wholeTile.tile = tile;
    wholeTile.top = 0;
    wholeTile.bottom = TILE_SIZE - 1;
    enterRegion(wholeTile);
    sortRegion(wholeTile, false);
    if (wholeTile.opaqueCount > 0) {
      drawOpaque(wholeTile);
      refreshHorizon();
    } else {
      clearHorizon();
    }
    memory.copy(addressOf(horizonOfTile(tile)), addressOf(horizon), HORIZON_BYTES);
  }
}
