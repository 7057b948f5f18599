// The tile that this thread is drawing. Its buffers stay in cache, and work goes by stamps of 4x4 pixels.

import { setVector, setWord } from "../support/arrays";
import { reserve } from "../support/context";
import { splatInt } from "../support/simd";
import { TILE_SIZE } from "./constants";
import { target } from "./target";

export const STAMP_SHIFT = 2;
export const STAMP_SIZE = 1 << STAMP_SHIFT;
export const STAMPS_ACROSS = TILE_SIZE >> STAMP_SHIFT;

/** A stamp may start on any pixel, so there is a margin on the right and below. */
const PADDED_SIZE = TILE_SIZE + STAMP_SIZE;
export const PITCH: usize = PADDED_SIZE * 4;

export const BUFFER_BYTES: usize = PADDED_SIZE * PITCH;

/** The buffers lie at fixed distances, so that one address serves a pixel in all of them. */
export const DEPTHS: usize = 0;
export const IDS: usize = BUFFER_BYTES;
export const COLORS: usize = 2 * BUFFER_BYTES;
/** The colours of the rects that have one, and 0 elsewhere. */
export const PAINT: usize = 3 * BUFFER_BYTES;
export const buffers: usize = reserve(4 * BUFFER_BYTES);

/** A depth that nothing passes the test against. It marks the pixels outside the target or the tile. */
export const BLOCKED = i32.MAX_VALUE;

/** A tile, or a band of its rows that starts and ends on whole stamps. */
@unmanaged
export class Region {
  tile: i32;
  /** Rows of the tile, ends included. */
  top: i32;
  bottom: i32;
}

export let tileNumber: i32 = 0;
/** The tile's first pixel in the target. */
export let tileX: i32 = 0;
export let tileY: i32 = 0;
/** The part of the tile that is drawn, ends included. */
export let firstRow: i32 = 0;
export let lastRow: i32 = 0;
export let lastColumn: i32 = 0;

// @inline
export function pixelAt(x: i32, y: i32): usize {
  return buffers + y * PITCH + x * 4;
}

/** A band may lie below the target's last row. Then `firstRow` is greater than `lastRow`. */
export function enterRegion(region: Region): void {
  tileNumber = region.tile;
  tileX = (region.tile % target.tilesAcross) * TILE_SIZE;
  tileY = (region.tile / target.tilesAcross) * TILE_SIZE;
  firstRow = region.top;
  lastRow = min(region.bottom, target.height - 1 - tileY);
  lastColumn = min(TILE_SIZE, target.width - tileX) - 1;
}

// @inline
function fillRow(row: usize, word: v128): void {
  for (let four = 0; four < STAMPS_ACROSS; four += 4) {
    setVector(row, four, word);
    setVector(row, four + 1, word);
    setVector(row, four + 2, word);
    setVector(row, four + 3, word);
  }
}

/** Sets depths to the far plane and ids to 0, and blocks the pixels to the right and below that stamps may reach. */
export function clearRegion(): void {
  for (let y = firstRow; y <= lastRow; y++) {
    const row = pixelAt(0, y);
    fillRow(row + DEPTHS, splatInt(0));
    fillRow(row + IDS, splatInt(0));
    setVector(row + DEPTHS, STAMPS_ACROSS, splatInt(BLOCKED));
    for (let x = lastColumn + 1; x < TILE_SIZE; x++) setWord(row + DEPTHS, x, BLOCKED);
  }
  for (let y = lastRow + 1; y < lastRow + STAMP_SIZE; y++) {
    fillRow(pixelAt(0, y) + DEPTHS, splatInt(BLOCKED));
    fillRow(pixelAt(0, y) + IDS, splatInt(0));
    setVector(pixelAt(0, y) + DEPTHS, STAMPS_ACROSS, splatInt(BLOCKED));
  }
}
