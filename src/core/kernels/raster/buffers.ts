// The tile that this thread is drawing. Its buffers stay in cache, and work goes by stamps of 4x4 pixels.

import { setVector, setWord } from "../support/arrays";
import { frame, reserve } from "../support/context";
import { splatInt } from "../support/simd";
import { TILE_SIZE } from "./constants";

export const STAMP_SHIFT = 2;
export const STAMP_SIZE = 1 << STAMP_SHIFT;
export const STAMPS_ACROSS = TILE_SIZE >> STAMP_SHIFT;

/** A stamp may start on any pixel, so there is a margin on the right and below. */
const PADDED_SIZE = TILE_SIZE + STAMP_SIZE;
export const PITCH: usize = PADDED_SIZE * 4;

/** The buffers lie at fixed distances, so that one address serves a pixel in all of them. */
export const DEPTHS: usize = 0;
export const IDS: usize = PADDED_SIZE * PITCH;
export const COLORS: usize = 2 * IDS;
/** The colours of painted dots, and 0 elsewhere. */
export const PAINT: usize = 3 * IDS;
export const buffers: usize = reserve(4 * IDS);

/** Nothing passes the depth test here. It marks all that lies outside the picture or the tile. */
export const BLOCKED = i32.MAX_VALUE;

/** A tile, or a band of its rows. */
@unmanaged
export class Region {
  tile: i32;
  /** Rows of the tile, ends included. */
  top: i32;
  bottom: i32;
  /** Set by sorting: `Run`s from front to back, the opaque ones first, and `OrderedTriangle`s. */
  runs: usize;
  opaqueCount: i32;
  cutoutCount: i32;
  ordered: usize;
  orderedCount: i32;
}

export let tileNumber: i32 = 0;
/** The tile's first pixel in the picture. */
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

export function enterRegion(region: Region): void {
  tileNumber = region.tile;
  tileX = (region.tile % frame.tilesAcross) * TILE_SIZE;
  tileY = (region.tile / frame.tilesAcross) * TILE_SIZE;
  firstRow = region.top;
  lastRow = min(region.bottom, frame.height - 1 - tileY);
  lastColumn = min(TILE_SIZE, frame.width - tileX) - 1;
}

// @inline
function fillRow(row: usize, word: v128): void {
  for (let quad = 0; quad < STAMPS_ACROSS; quad += 4) {
    setVector(row, quad, word);
    setVector(row, quad + 1, word);
    setVector(row, quad + 2, word);
    setVector(row, quad + 3, word);
  }
}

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
