// Stores a finished region in the framebuffer.

import {
  COLORS,
  DEPTHS,
  firstRow,
  IDS,
  lastColumn,
  lastRow,
  pixelAt,
  Region,
  tileX,
  tileY,
} from "../../raster/buffers";
import { TILE_SIZE } from "../../raster/constants";
import { target, thread } from "../../raster/target";
import { setVector, setWord, vectorAt, wordAt } from "../../support/arrays";
import { splatInt } from "../../support/simd";
import { display, framebuffer } from "../context";
import { objectOf } from "../object";
import { shownAt } from "../picking";

// @inline
function pictureRow(y: i32): usize {
  return framebuffer.pixels + 4 * usize((tileY + y) * target.width + tileX);
}

// @inline
function fillOf(region: Region): usize {
  return framebuffer.tileFills + 8 * region.tile;
}

// @inline
function fillRow(row: usize, word: i32): void {
  const width = lastColumn + 1;
  for (let four = 0; four < width >> 2; four++) setVector(row, four, splatInt(word));
  for (let x = width & ~3; x < width; x++) setWord(row, x, word);
}

/** From one of the tile's buffers to an array as large as the picture. */
function copyRows(array: usize, buffer: usize): void {
  for (let y = firstRow; y <= lastRow; y++) {
    const row = pictureRow(y) - framebuffer.pixels + array;
    const words = pixelAt(0, y) + buffer;
    if (lastColumn === TILE_SIZE - 1) {
      // @unroll
      for (let four = 0; four < 16; four++) {
        setVector(row, four, vectorAt(words, four));
      }
    } else {
      for (let x = 0; x <= lastColumn; x++) setWord(row, x, wordAt(words, x));
    }
  }
}

/** Keeps the region's depths, if the frame wants them. One that `isEmpty` has none in the tile's buffer. */
export function copyDepths(isEmpty: bool): void {
  if (!framebuffer.depths) return;
  if (!isEmpty) copyRows(framebuffer.depths, DEPTHS);
  else for (let y = firstRow; y <= lastRow; y++) fillRow(pictureRow(y) - framebuffer.pixels + framebuffer.depths, 0);
}

/** For a pass with a selection, whose `tileFills` say which tiles have depths at all. */
export function copySelection(region: Region, isEmpty: bool): void {
  const isLeftOut = isEmpty && region.bottom - region.top + 1 === TILE_SIZE;
  store<u64>(fillOf(region), u64(!isLeftOut));
  if (!isLeftOut) copyDepths(isEmpty);
}

/** Keeps each pixel's node and instance, if the frame wants them. The ids must be deferred, unless it `isEmpty`. */
export function copyObjects(isEmpty: bool): void {
  let lastId = 0;
  let words: u64 = 0;
  for (let y = firstRow; framebuffer.objects && y <= lastRow; y++) {
    const row = framebuffer.objects + 2 * (pictureRow(y) - framebuffer.pixels);
    for (let x = 0; x <= lastColumn; x++) {
      const id = isEmpty ? 0 : load<i32>(shownAt(pixelAt(x, y)), IDS);
      if (id !== lastId) words = id ? (u64(max(objectOf(id).instance, 0)) << 32) | u32(objectOf(id).draw.nodeId) : 0;
      lastId = id;
      store<u64>(row + 8 * x, words);
    }
  }
}

/** Fills the region with the background, unless an earlier frame left the whole tile so. */
export function fillBackground(region: Region): void {
  const fill = region.bottom - region.top + 1 === TILE_SIZE ? u64(display.backgroundPixel) + 1 : 0;
  if (fill && load<u64>(fillOf(region)) === fill) return;
  store<u64>(fillOf(region), fill);
  for (let y = firstRow; y <= lastRow; y++) fillRow(pictureRow(y), display.backgroundPixel);
}

export function copyColors(region: Region): void {
  store<u64>(fillOf(region), 0);
  copyRows(framebuffer.pixels, COLORS);
}

/** Mixes a colour of this thread's own into the region, darker along the region's top and left. */
export function tintByThread(region: Region): void {
  store<u64>(fillOf(region), 0);
  const tint = (0x2060f0 + thread * 0x9e3b5d) & 0xfefefe;
  for (let y = firstRow; y <= lastRow; y++) {
    const row = pictureRow(y);
    for (let x = 0; x <= lastColumn; x++) {
      const own = x === 0 || y === firstRow ? 0 : tint;
      setWord(row, x, (((wordAt(row, x) & 0xfefefe) + own) >> 1) | (0xff << 24));
    }
  }
}
