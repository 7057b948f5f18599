// A region from start to end, and the other jobs that go by tiles.
import { tryAllocate } from "../../raster/arena";
import { Run } from "../../raster/bins";
import { clearRegion, enterRegion, firstRow, lastRow, Region } from "../../raster/buffers";
import { TILE_SIZE } from "../../raster/constants";
import { clearHiZ, HI_Z_BYTES, hiZ, refreshHiZ, startHiZFrom } from "../../raster/hi-z";
import { countRects, drawRects, hidePainted, showPainted } from "../../raster/rects";
import { clearSamples } from "../../raster/samples";
import { firstRegionOf, regionAt, scheduleRegions } from "../../raster/schedule";
import { SortEntry } from "../../raster/sort-keys";
import { target } from "../../raster/target";
import { addressOf, at, bytesOf, divideUp } from "../../support/arrays";
import { reserve } from "../../support/context";
import { display, frame, framebuffer, pass } from "../context";
import { Queue } from "../draws";
import { occluderHiZOf } from "../geometry/boxes";
import { shadeEdges } from "../multisampling/edges";
import { flattenSamples } from "../multisampling/flatten";
import { measureNearestDepths } from "../multisampling/forward";
import { hidePaintedSamples, showPaintedSamples } from "../multisampling/rects";
import { resolveSamples } from "../multisampling/resolve";
import { beginIds, deferIds, keepDeferredIds, keepNoIds, setCoversIds } from "../picking";
import { beginShading, flushBatches } from "../shading/batch";
import { shadeVisible } from "../shading/deferred";
import { clearSplits, setWritesByCoverage } from "../shading/sample-colors";
import { ShadowPass } from "../shadow-map";
import { allowWork, drawOrdered, drawRuns } from "./draw";
import { tagWithOpacity } from "./opacity";
import { beginParking, park, parkedAt, restoreBuffers, saveBuffers } from "./park";
import { raiseRock } from "./rock";
import { SortedRegion, sortRegion } from "./sort";
import { copyColors, copyDepths, copyObjects, copySelection, fillBackground, tintByThread } from "./store";

const TILES_PER_DEPTH_JOB = 8;

/** The triangles and stamps that a job draws of one region: some tens of milliseconds at most. */
const WORK_PER_JOB = 1 << 18;
const UNLIMITED = i32.MAX_VALUE;

function clearBuffers(): void {
  if (MULTISAMPLED) clearSamples();
  else clearRegion();
  clearHiZ();
}

/** Finds the depth and id of each pixel. Returns false if the work that is allowed ran out first. */
function drawVisibility(sorted: SortedRegion): bool {
  const opaque = drawRuns(sorted.runs, sorted.opaqueCount, Queue.Opaque);
  sorted.runs = addressOf(at<Run>(sorted.runs, opaque));
  sorted.opaqueCount -= opaque;
  if (sorted.opaqueCount > 0) return false;
  const cutout = drawRuns(sorted.runs, sorted.cutoutCount, Queue.Cutout);
  sorted.runs = addressOf(at<Run>(sorted.runs, cutout));
  sorted.cutoutCount -= cutout;
  flushBatches();
  return sorted.cutoutCount === 0;
}

function shadeOpaque(region: Region, defersIds: bool): void {
  const hasRects = countRects(region.tile) > 0;
  beginIds();
  if (hasRects) drawRects(region.tile);
  if (defersIds) deferIds();
  if (hasRects) hidePainted();
  shadeVisible(framebuffer.stampIds !== 0 && !defersIds);
  if (hasRects) showPainted();
}

function shadeOpaqueSamples(region: Region, defersIds: bool): void {
  const hasRects = countRects(region.tile) > 0;
  beginIds();
  if (hasRects) drawRects(region.tile);
  if (defersIds || !hasRects) flattenSamples(true);
  if (defersIds) deferIds();
  if (hasRects) {
    hidePaintedSamples();
    flattenSamples(true);
  }
  shadeVisible(framebuffer.stampIds !== 0 && !defersIds);
  clearSplits();
  shadeEdges();
  if (hasRects) showPaintedSamples();
}

/** Rects that have their colour lose their ids before shading, so those are deferred too. */
function mustDeferIds(region: Region, sorted: SortedRegion): bool {
  const mayBeCovered = sorted.orderedCount > 0 && frame.pickAlpha < 1;
  return framebuffer.objects !== 0 || (framebuffer.stampIds !== 0 && (mayBeCovered || countRects(region.tile) > 0));
}

/** Draws on from where `sorted` has got to. Returns whether the region is finished and stored. */
function continueRegion(region: Region, sorted: SortedRegion, work: i32): bool {
  const defersIds = mustDeferIds(region, sorted);
  allowWork(work);
  if (MULTISAMPLED) setWritesByCoverage(false);
  if (!sorted.isShaded && !drawVisibility(sorted)) return false;
  if (!MULTISAMPLED && pass.selection) {
    if (countRects(region.tile) > 0) drawRects(region.tile);
    copySelection(region, false);
    return true;
  }
  beginShading();
  if (!sorted.isShaded) {
    if (MULTISAMPLED) shadeOpaqueSamples(region, defersIds);
    else shadeOpaque(region, defersIds);
  }
  sorted.isShaded = true;
  if (sorted.orderedCount > 0) {
    // Procedural geometry keeps notes of its own while it blends, which would not be parked.
    if (frame.proceduralDraws) allowWork(UNLIMITED);
    if (MULTISAMPLED) {
      setWritesByCoverage(true);
      measureNearestDepths();
    }
    setCoversIds(defersIds && frame.pickAlpha < 1);
    const drawn = drawOrdered(sorted.ordered, sorted.orderedCount);
    sorted.ordered = addressOf(at<SortEntry>(sorted.ordered, drawn));
    sorted.orderedCount -= drawn;
  }
  flushBatches();
  setCoversIds(false);
  if (sorted.orderedCount > 0) return false;
  if (defersIds) keepDeferredIds();
  copyObjects(false);
  if (MULTISAMPLED) {
    resolveSamples();
    if (framebuffer.depths) flattenSamples(false);
  }
  copyColors(region);
  copyDepths(false);
  if (frame.tintsThreads) tintByThread(region);
  return true;
}

function drawRegion(region: Region, sorted: SortedRegion): void {
  const isEmpty = sorted.opaqueCount + sorted.cutoutCount + sorted.orderedCount === 0 && countRects(region.tile) === 0;
  if (isEmpty && pass.selection) {
    copySelection(region, true);
    return;
  }
  if (isEmpty && !display.background) {
    fillBackground(region);
    copyDepths(true);
    copyObjects(true);
    keepNoIds();
    if (frame.tintsThreads) tintByThread(region);
    return;
  }
  clearBuffers();
  if (pass.occludes) startHiZFrom(occluderHiZOf(region.tile));
  if (!continueRegion(region, sorted, WORK_PER_JOB) && !park(region, sorted)) continueRegion(region, sorted, UNLIMITED);
}

export function resumeRegion(job: i32): void {
  const parked = parkedAt(job);
  enterRegion(parked.region);
  restoreBuffers(parked);
  parked.isFinished = continueRegion(parked.region, parked.sorted, WORK_PER_JOB);
  if (!parked.isFinished) saveBuffers(parked);
}

/** Returns how many jobs sorting has: none, unless it is a step of its own. */
export function beginSorting(): i32 {
  scheduleRegions();
  beginParking();
  if (!frame.sortsApart) return 0;
  pass.sortedRegions = tryAllocate(target.regionCount * bytesOf<SortedRegion>());
  return target.jobCount;
}

export function sortRegions(job: i32): void {
  for (let index = firstRegionOf(job); index < firstRegionOf(job + 1); index++) {
    enterRegion(regionAt(index));
    sortRegion(at<SortedRegion>(pass.sortedRegions, index), true);
  }
}

/** For a region that this thread both sorts and draws. */
const ownSorted = changetype<SortedRegion>(reserve(bytesOf<SortedRegion>()));

export function drawRegions(job: i32): void {
  for (let index = firstRegionOf(job); index < firstRegionOf(job + 1); index++) {
    const region = regionAt(index);
    enterRegion(region);
    if (firstRow > lastRow || (pass.isBackdrop && !load<u8>(frame.backdrop.wantedTiles + region.tile))) continue;
    if (!frame.sortsApart) sortRegion(ownSorted, false);
    drawRegion(region, frame.sortsApart ? at<SortedRegion>(pass.sortedRegions, index) : ownSorted);
  }
}

const wholeTile = changetype<Region>(reserve(bytesOf<Region>()));

export function depthJobCount(): i32 {
  return divideUp(target.tileCount, TILES_PER_DEPTH_JOB);
}

/** Returns false, and leaves the buffers as they were, if the tile's bins are empty. */
function drawDepthOf(tile: i32): bool {
  wholeTile.tile = tile;
  wholeTile.top = 0;
  wholeTile.bottom = TILE_SIZE - 1;
  enterRegion(wholeTile);
  sortRegion(ownSorted, false);
  if (ownSorted.opaqueCount + ownSorted.cutoutCount === 0) return false;
  clearBuffers();
  allowWork(UNLIMITED);
  drawVisibility(ownSorted);
  return true;
}

/** Draws the depth of the occluders, which are all that the bins hold so far, and keeps each tile's hi-Z. */
export function drawOccluders(job: i32): void {
  for (let tile = job * TILES_PER_DEPTH_JOB; tile < min((job + 1) * TILES_PER_DEPTH_JOB, target.tileCount); tile++) {
    if (drawDepthOf(tile)) refreshHiZ();
    else clearHiZ();
    memory.copy(addressOf(occluderHiZOf(tile)), addressOf(hiZ), HI_Z_BYTES);
  }
}

/** All that a shadow pass draws. */
export function drawDepths(job: i32): void {
  for (let tile = job * TILES_PER_DEPTH_JOB; tile < min((job + 1) * TILES_PER_DEPTH_JOB, target.tileCount); tile++) {
    const isEmpty = !drawDepthOf(tile);
    if (changetype<ShadowPass>(pass).hasShell && !isEmpty) raiseRock();
    if (pass.takesClearCasters && !isEmpty) tagWithOpacity();
    copyDepths(isEmpty);
  }
}
