// A rect is an upright rectangle of one depth, and perhaps of one colour. It needs no set-up, and so is far cheaper
// than two triangles. Rects are drawn after all else that writes ids, so the colours that they leave in `PAINT` are
// final.

import { addressOf, at, bytesOf, wordAt } from "../support/arrays";
import { reserve } from "../support/context";
import { choose, nextLanes, splatInt } from "../support/simd";
import { allocate } from "./arena";
import { Bin, binOf, ownBin } from "./bins";
import {
  BUFFER_BYTES,
  buffers,
  COLORS,
  clearRegion,
  DEPTHS,
  enterRegion,
  firstRow,
  IDS,
  lastColumn,
  lastRow,
  PAINT,
  PITCH,
  pixelAt,
  Region,
  STAMP_SIZE,
} from "./buffers";
import { SAMPLE_REACH, SUBPIXEL_SHIFT, TILE_SHIFT, TILE_SIZE } from "./constants";
import {
  clearSamples,
  KEY_BYTES,
  keysOf,
  openBox,
  sampleDepths,
  sampleIds,
  sampleXs,
  sampleYs,
  setKeys,
} from "./samples";
import { claimPixels } from "./stamp";
import { target } from "./target";
import { bottomOf, GRID_SHIFT, leftOf, packedBox, partInTile, rightOf, topOf } from "./triangle";

@unmanaged
class Rect {
  /** The pixels of the tile that it covers, ends included. With multisampling, they are lines of the samples' grid. */
  left: u8;
  top: u8;
  right: u8;
  bottom: u8;
  /** 0 if it is shaded from its id, as a triangle is. */
  pixel: u32;
  depth: i32;
  id: i32;
}

const RECTS_PER_PAGE = 32;
/** Roughly, in nanoseconds. */
const RECT_COST: f32 = 15;
/** A bin with this many is thinned out, when it gets one more that is no wider than that. */
const CROWD = (8 * TILE_SIZE * TILE_SIZE) << GRID_SHIFT;
const SMALL_SIDE = 16 << GRID_SHIFT;

// @inline
function rectsBefore(page: usize): usize {
  return load<usize>(page + RECTS_PER_PAGE * bytesOf<Rect>());
}

/** `box` is in the tile's pixels. */
// @inline
function addRect(bin: Bin, box: v128, rect: v128): void {
  const index = bin.rectCount++ & (RECTS_PER_PAGE - 1);
  if (index === 0) {
    const page = allocate((RECTS_PER_PAGE + 1) * bytesOf<Rect>());
    store<usize>(page + RECTS_PER_PAGE * bytesOf<Rect>(), bin.lastRects);
    bin.lastRects = page;
    bin.cost += RECT_COST * f32(RECTS_PER_PAGE);
  }
  v128.store(addressOf(at<Rect>(bin.lastRects, index)), v128.shuffle<i32>(packedBox(box), rect, 0, 5, 6, 7));
}

/** `box` is a `gridBox`. The last three lanes of `rect` are its colour, depth and id. */
// @inline
export function binRect(box: v128, rect: v128): void {
  const tiles = i32x4.shr_s(box, TILE_SHIFT + GRID_SHIFT);
  for (let row = topOf(tiles); row <= bottomOf(tiles); row++) {
    for (let column = leftOf(tiles); column <= rightOf(tiles); column++) {
      const bin = ownBin(column, row);
      if (bin.rectCount >= CROWD && rightOf(box) - leftOf(box) < SMALL_SIDE)
        thinOut(bin, row * target.tilesAcross + column);
      addRect(bin, partInTile(box, column, row, TILE_SHIFT + GRID_SHIFT), rect);
    }
  }
}

export function countRects(tile: i32): i32 {
  let count = 0;
  for (let threadIndex = 0; threadIndex < target.threadCount; threadIndex++)
    count += binOf(threadIndex, tile).rectCount;
  return count;
}

// @inline
function paintPixels(pixel: usize, depth: v128, id: v128, paint: v128): void {
  v128.store(pixel, choose(claimPixels(pixel, depth, id), paint, v128.load(pixel, PAINT)), PAINT);
}

// @inline
function drawRect(rect: Rect): void {
  const id = splatInt(rect.id);
  const paint = splatInt(rect.pixel);
  const top = max(i32(rect.top), firstRow);
  const bottom = min(i32(rect.bottom), lastRow);
  const right = i32(rect.right);
  if (top > bottom) return;
  const moreDown = usize(bottom - top) * PITCH;
  for (let x = i32(rect.left); x <= right; x += STAMP_SIZE) {
    const depth = v128.or(splatInt(rect.depth), i32x4.gt_s(i32x4(0, 1, 2, 3), splatInt(right - x)));
    let pixel = pixelAt(x, top);
    const last = pixel + moreDown;
    paintPixels(last, depth, id, paint);
    // Drawing a row twice changes nothing, and costs less than a branch that depends on the rect's place.
    for (; pixel < last; pixel += 3 * PITCH) {
      paintPixels(pixel, depth, id, paint);
      paintPixels(min(pixel + PITCH, last), depth, id, paint);
      paintPixels(min(pixel + 2 * PITCH, last), depth, id, paint);
    }
  }
}

const samplePaint = MULTISAMPLED ? reserve(4 * BUFFER_BYTES) : 0;

/** With multisampling, this takes the place of `PAINT`: a vector for each pixel, with a colour for each sample. */
// @inline
export function paintOf(pixel: usize): usize {
  return samplePaint + 4 * (pixel - buffers);
}

/** The lines of the grid that a pixel's samples lie in, from their offsets along that axis. */
// @inline
function gridLinesOf(pixel: i32, offsets: v128): v128 {
  const within = i32x4.shr_s(i32x4.add(offsets, splatInt(SAMPLE_REACH)), SUBPIXEL_SHIFT - GRID_SHIFT);
  return i32x4.add(splatInt(pixel << GRID_SHIFT), within);
}

// @inline
function isBeyond(lines: v128, first: i32, last: i32): v128 {
  return v128.or(i32x4.lt_s(lines, splatInt(first)), i32x4.gt_s(lines, splatInt(last)));
}

// @inline
function drawRectSamples(rect: Rect): void {
  const left = i32(rect.left) >> GRID_SHIFT;
  const right = i32(rect.right) >> GRID_SHIFT;
  const top = max(i32(rect.top) >> GRID_SHIFT, firstRow);
  const bottom = min(i32(rect.bottom) >> GRID_SHIFT, lastRow);
  const id = splatInt(rect.id);
  const paint = splatInt(rect.pixel);
  if (top <= bottom) openBox(left, top, right, bottom);
  for (let y = top; y <= bottom; y++) {
    const inRow = v128.or(splatInt(rect.depth), isBeyond(gridLinesOf(y, sampleYs()), rect.top, rect.bottom));
    for (let x = left; x <= right; x++) {
      const depth = v128.or(inRow, isBeyond(gridLinesOf(x, sampleXs()), rect.left, rect.right));
      const pixel = pixelAt(x, y);
      const oldIds = sampleIds(keysOf(pixel));
      const oldDepths = sampleDepths(keysOf(pixel));
      const wins = i32x4.gt_s(i32x4.sub(depth, i32x4.gt_s(id, oldIds)), oldDepths);
      setKeys(keysOf(pixel), i32x4.max_s(depth, oldDepths), choose(wins, id, oldIds));
      v128.store(paintOf(pixel), choose(wins, paint, v128.load(paintOf(pixel))));
    }
  }
}

function clearPaint(): void {
  if (MULTISAMPLED) {
    memory.fill(paintOf(pixelAt(0, firstRow)), 0, 4 * (pixelAt(0, lastRow + 1) - pixelAt(0, firstRow)));
    return;
  }
  for (let y = firstRow; y <= lastRow; y++) {
    for (let x = 0; x <= lastColumn; x += STAMP_SIZE) v128.store(pixelAt(x, y), splatInt(0), PAINT);
  }
}

function drawBin(bin: Bin): void {
  let size = ((bin.rectCount - 1) & (RECTS_PER_PAGE - 1)) + 1;
  for (let page = bin.lastRects; page; page = rectsBefore(page)) {
    for (let index = 0; index < size; index++) {
      if (MULTISAMPLED) drawRectSamples(at<Rect>(page, index));
      else drawRect(at<Rect>(page, index));
    }
    size = RECTS_PER_PAGE;
  }
}

// @optional strokes
export function drawRects(tile: i32): void {
  clearPaint();
  for (let threadIndex = 0; threadIndex < target.threadCount; threadIndex++) drawBin(binOf(threadIndex, tile));
}

const thinnedTile = changetype<Region>(reserve(bytesOf<Region>()));

/** The pages of a full arena cannot be read. If the rects are thus lost, its count of bytes must assume the most. */
function binWinners(bin: Bin, x: i32, y: i32, isLost: bool): void {
  const pixel = pixelAt(x, y);
  if (!MULTISAMPLED) {
    const id = load<i32>(pixel, IDS);
    if (id || isLost) addRect(bin, i32x4(x, y, x, y), i32x4(0, load<i32>(pixel, PAINT), load<i32>(pixel, DEPTHS), id));
    return;
  }
  let columns = gridLinesOf(x, sampleXs());
  let rows = gridLinesOf(y, sampleYs());
  for (let sample = 0, key = keysOf(pixel); sample < 4; sample++, key += KEY_BYTES) {
    const rect = i32x4(0, wordAt(paintOf(pixel), sample), wordAt(key, 1), wordAt(key, 0));
    if (wordAt(key, 0) || isLost) addRect(bin, v128.shuffle<i32>(columns, rows, 0, 4, 0, 4), rect);
    columns = nextLanes(columns);
    rows = nextLanes(rows);
  }
}

/**
 * Replaces a bin's rects by one for each sample that any of them wins, which draws the same. Without this, millions of
 * points in a small picture would make one long job, which no other thread could share and no signal could stop.
 */
function thinOut(bin: Bin, tile: i32): void {
  const isLost = target.arena.isFull;
  thinnedTile.tile = tile;
  thinnedTile.top = 0;
  thinnedTile.bottom = TILE_SIZE - 1;
  enterRegion(thinnedTile);
  if (MULTISAMPLED) {
    clearSamples();
    openBox(0, 0, lastColumn, lastRow);
  } else clearRegion();
  clearPaint();
  if (!isLost) drawBin(bin);
  bin.cost -= RECT_COST * f32(bin.rectCount);
  bin.rectCount = 0;
  bin.lastRects = 0;
  for (let y = 0; y <= lastRow; y++) {
    for (let x = 0; x <= lastColumn; x++) binWinners(bin, x, y, isLost);
  }
}

/** Where a rect has left a colour, writes that colour to `buffer`, or else 0. */
// @inline
function coverPainted(buffer: usize, takesPaint: bool): void {
  for (let y = firstRow; y <= lastRow; y++) {
    for (let x = 0; x <= lastColumn; x += STAMP_SIZE) {
      const paint = v128.load(pixelAt(x, y), PAINT);
      const kept = v128.and(v128.load(pixelAt(x, y) + buffer), i32x4.eq(paint, splatInt(0)));
      v128.store(pixelAt(x, y) + buffer, takesPaint ? v128.or(kept, paint) : kept);
    }
  }
}

/** Gives the pixels that already have their colour the background's id, so that they are not shaded. */
// @optional strokes
export function hidePainted(): void {
  coverPainted(IDS, false);
}

/** Call after shading. */
// @optional strokes
export function showPainted(): void {
  coverPainted(COLORS, true);
}
