// A region from start to end, and the other jobs that go by tiles.
import { Run } from "../../raster/bins";
import { clearRegion, enterRegion, firstRow, lastRow, Region } from "../../raster/buffers";
import { TILE_SIZE } from "../../raster/constants";
import { clearHorizon, HORIZON_BYTES, horizon, horizonOfTile, refreshHorizon } from "../../raster/hi-z";
import { beginRaster, drawOrdered, drawRuns } from "../../raster/raster";
import { countDots, drawDots, hidePainted, showPainted } from "../../raster/rects";
import { sortRegion } from "../../raster/sort";
import { addressOf, at, bytesOf, divideUp, wordAt } from "../../support/arrays";
import { frame, reserve } from "../../support/context";
import { Pass } from "../draws";
import { beginIds, keepAllIds, keepNoIds } from "../picking";
import { flushBatches } from "../shading/batch";
import { shadeVisible } from "../shading/deferred";
import { listLamps } from "../shading/lamps";
import { copyColors, copyDepths, fillBackground, tintByThread } from "./picture";

const TILES_PER_DEPTH_JOB = 8;

/** Finds the depth and id of each pixel. */
function drawVisibility(region: Region): void {
  clearRegion();
  clearHorizon();
  beginRaster();
  drawRuns(region.runs, region.opaqueCount, Pass.Opaque);
  drawRuns(addressOf(at<Run>(region.runs, region.opaqueCount)), region.cutoutCount, Pass.Cutout);
  flushBatches();
}

function drawRegion(region: Region): void {
  const hasDots = countDots(region.tile) > 0;
  if (region.opaqueCount + region.cutoutCount + region.orderedCount === 0 && !hasDots) {
    fillBackground(region);
    copyDepths(true);
    keepNoIds();
    return;
  }
  drawVisibility(region);
  listLamps();
  beginIds();
  if (hasDots) {
    drawDots(region.tile);
    keepAllIds();
    hidePainted();
  }
  shadeVisible(frame.stampIds !== 0 && !hasDots);
  if (hasDots) showPainted();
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

export function depthJobCount(): i32 {
  return divideUp(frame.tileCount, TILES_PER_DEPTH_JOB);
}

/** Returns false, and leaves the buffers as they were, if the tile's bins are empty. */
function drawDepthOf(tile: i32): bool {
  wholeTile.tile = tile;
  wholeTile.top = 0;
  wholeTile.bottom = TILE_SIZE - 1;
  enterRegion(wholeTile);
  sortRegion(wholeTile, false);
  if (wholeTile.opaqueCount + wholeTile.cutoutCount === 0) return false;
  drawVisibility(wholeTile);
  return true;
}

/** Draws the depth of the occluders, which are all that the bins hold so far, and keeps each tile's horizon. */
export function drawOccluders(job: i32): void {
  for (let tile = job * TILES_PER_DEPTH_JOB; tile < min((job + 1) * TILES_PER_DEPTH_JOB, frame.tileCount); tile++) {
    if (drawDepthOf(tile)) refreshHorizon();
    else clearHorizon();
    memory.copy(addressOf(horizonOfTile(tile)), addressOf(horizon), HORIZON_BYTES);
  }
}

/** All that a shadow pass draws. */
export function drawDepths(job: i32): void {
  for (let tile = job * TILES_PER_DEPTH_JOB; tile < min((job + 1) * TILES_PER_DEPTH_JOB, frame.tileCount); tile++) {
    copyDepths(!drawDepthOf(tile));
  }
}
