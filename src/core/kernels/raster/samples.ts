// The tile's visibility with four samples in a pixel, for a module that is `MULTISAMPLED`.
//
// A sample is a 64-bit key with its depth above its id, so the greater key wins. Read as doubles, keys keep that order,
// and one instruction tests and writes two of them. A stamp has keys only once it is *expanded*. Until then one triangle,
// or none, covers all of it, and the stamp keeps that triangle's `DepthPlane`.
import { at, setWord, wordAt } from "../support/arrays";
import { reserve } from "../support/context";
import { highPairs, lesser, lowPairs, mulAdd, plus, splat, splatInt, times } from "../support/simd";
import {
  BLOCKED,
  buffers,
  firstRow,
  lastColumn,
  lastRow,
  PITCH,
  pixelAt,
  STAMP_SHIFT,
  STAMP_SIZE,
  STAMPS_ACROSS,
} from "./buffers";
import { SUBPIXELS, TILE_SIZE } from "./constants";

// The standard rotated pattern, in subpixels from the pixel's centre, a sample to a lane. The centre lies midway between
// the first two and between the last two, so a triangle that covers either pair covers the centre.

// @inline
export function sampleXs(): v128 {
  return i32x4(-32, 32, 96, -96);
}

// @inline
export function sampleYs(): v128 {
  return i32x4(96, -96, 32, -32);
}

// @inline
export function inPixels(subpixels: v128): v128 {
  return times(f32x4.convert_i32x4_s(subpixels), splat(1.0 / f32(SUBPIXELS)));
}

/** A triangle's depth at every sample of the tile. */
@unmanaged
export class DepthPlane {
  /** At the samples of the tile's first pixel. */
  atSamples: v128;
  perX: f32;
  perY: f32;
  nearest: f32;
  id: i32;
}

/** At the samples of one pixel. Every path adds the terms in this order, and so gets the same bits. */
// @inline
export function depthsAt(plane: DepthPlane, x: v128, y: v128): v128 {
  return lesser(splat(plane.nearest), mulAdd(splat(plane.perY), y, mulAdd(splat(plane.perX), x, plane.atSamples)));
}

export const KEY_BYTES: usize = 8;
export const PIXEL_KEY_BYTES: usize = 4 * KEY_BYTES;
export const KEY_PITCH: usize = (PITCH / 4) * PIXEL_KEY_BYTES;
const keys = MULTISAMPLED ? reserve(TILE_SIZE * KEY_PITCH) : 0;

/** Of the pixel at this address in the tile's buffers. */
// @inline
export function keysOf(pixel: usize): usize {
  return keys + (pixel - buffers) * (PIXEL_KEY_BYTES / 4);
}

// @inline
export function sampleIds(pixelKeys: usize): v128 {
  return v128.shuffle<f32>(v128.load(pixelKeys), v128.load(pixelKeys, 16), 0, 2, 4, 6);
}

// @inline
export function sampleDepths(pixelKeys: usize): v128 {
  return v128.shuffle<f32>(v128.load(pixelKeys), v128.load(pixelKeys, 16), 1, 3, 5, 7);
}

// @inline
export function setKeys(pixelKeys: usize, depths: v128, ids: v128): void {
  v128.store(pixelKeys, lowPairs(ids, depths));
  v128.store(pixelKeys, highPairs(ids, depths), 16);
}

/** Takes those of a pixel's samples whose keys are less. A negative depth takes none, and `BLOCKED` is never taken. */
// @inline
export function claimSamples(pixelKeys: usize, depths: v128, id: v128): void {
  v128.store(pixelKeys, f64x2.pmax(v128.load(pixelKeys), lowPairs(id, depths)));
  v128.store(pixelKeys, f64x2.pmax(v128.load(pixelKeys, 16), highPairs(id, depths)), 16);
}

/** The same for one sample in each of four pixels side by side, which have a lane each. */
// @inline
export function claimOneSample(pixelKeys: usize, sample: i32, depths: v128, id: v128): void {
  // @unroll
  for (let pair = 0; pair < 2; pair++) {
    const key = pixelKeys + sample * KEY_BYTES + 2 * pair * PIXEL_KEY_BYTES;
    const old = v128.load64_lane(key + PIXEL_KEY_BYTES, v128.load64_zero(key), 1);
    const winners = f64x2.pmax(old, pair === 0 ? lowPairs(id, depths) : highPairs(id, depths));
    v128.store64_lane(key, winners, 0);
    v128.store64_lane(key + PIXEL_KEY_BYTES, winners, 1);
  }
}

// The stamps' states go column by column, as strips do.

/** For each column, a word with a bit for each stamp that is expanded; then the same for those drawn since hi-Z read them. */
const MASK_BYTES: usize = 4 * STAMPS_ACROSS;
const NEAREST_AT: usize = 2 * MASK_BYTES;
const PLANES_AT: usize = NEAREST_AT + 4 * STAMPS_ACROSS * STAMPS_ACROSS;
export const STAMP_STATE_BYTES: usize = PLANES_AT + STAMPS_ACROSS * STAMPS_ACROSS * offsetof<DepthPlane>();
export const stampStates: usize = MULTISAMPLED ? reserve(STAMP_STATE_BYTES) : 0;

// @inline
export function planeOfStamp(column: i32, row: i32): DepthPlane {
  return at<DepthPlane>(stampStates + PLANES_AT, column * STAMPS_ACROSS + row);
}

/** The address of the nearest depth in a stamp. Expanding makes that `BLOCKED`, which stands for unknown. */
// @inline
export function nearestOfStamp(column: i32, row: i32): usize {
  return stampStates + NEAREST_AT + 4 * (column * STAMPS_ACROSS + row);
}

// @inline
export function expandedIn(column: i32): i32 {
  return wordAt(stampStates, column);
}

// @inline
function markDrawn(column: i32, rows: i32): void {
  setWord(stampStates + MASK_BYTES, column, wordAt(stampStates + MASK_BYTES, column) | rows);
}

/** The stamps of a column that have been drawn in since the last call. */
// @inline
export function takeDrawn(column: i32): i32 {
  const rows = wordAt(stampStates + MASK_BYTES, column);
  setWord(stampStates + MASK_BYTES, column, 0);
  return rows;
}

function expandStamp(column: i32, row: i32): void {
  const plane = planeOfStamp(column, row);
  const id = splatInt(plane.id);
  store<i32>(nearestOfStamp(column, row), BLOCKED);
  const left = splat(f32(column * STAMP_SIZE));
  let y = splat(f32(row * STAMP_SIZE));
  for (let down = 0, first = keysOf(pixelAt(column * STAMP_SIZE, row * STAMP_SIZE)); down < STAMP_SIZE; down++) {
    // @unroll
    for (let across = 0; across < 4; across++) {
      const depths = plane.id ? depthsAt(plane, plus(left, splat(f32(across))), y) : id;
      setKeys(first + across * PIXEL_KEY_BYTES, depths, id);
    }
    first += KEY_PITCH;
    y = plus(y, splat(1));
  }
}

function expandStamps(column: i32, rows: i32): void {
  for (let rest = rows & ~expandedIn(column); rest; rest &= rest - 1) expandStamp(column, ctz(rest));
  setWord(stampStates, column, expandedIn(column) | rows);
}

/** Call before the keys of these stamps of a column are read or written. `rows` has a bit for each. */
// @inline
export function openStamps(column: i32, rows: i32): void {
  if (rows & ~expandedIn(column)) expandStamps(column, rows);
  markDrawn(column, rows);
}

/** The same for up to three columns, ends included, with no branch for each. */
// @inline
export function openColumns(left: i32, right: i32, rows: i32): void {
  const middle = (left + right) >> 1;
  if (rows & ~(expandedIn(left) & expandedIn(middle) & expandedIn(right))) {
    for (let column = left; column <= right; column++) expandStamps(column, rows);
  }
  markDrawn(left, rows);
  markDrawn(middle, rows);
  markDrawn(right, rows);
}

/** A bit for each row of stamps from one row of pixels to another. */
// @inline
export function rowsBetween(top: i32, bottom: i32): i32 {
  return (2 << (bottom >> STAMP_SHIFT)) - (1 << (top >> STAMP_SHIFT));
}

/** Opens a box of pixels, ends included. */
export function openBox(left: i32, top: i32, right: i32, bottom: i32): void {
  for (let column = left >> STAMP_SHIFT; column <= right >> STAMP_SHIFT; column++)
    openStamps(column, rowsBetween(top, bottom));
}

/** Of an expanded stamp's depths, in the odd lanes. */
// @inline
export function boundOfKeys(column: i32, row: i32, wantsNearest: bool): v128 {
  const first = keysOf(pixelAt(column * STAMP_SIZE, row * STAMP_SIZE));
  let upper = v128.load(first);
  let lower = upper;
  // @unroll
  for (let pair = 0; pair < 16; pair++) {
    const offset = (pair >> 3) * KEY_PITCH + (pair & 7) * 16;
    const above = v128.load(first + offset);
    const below = v128.load(first + offset + 2 * KEY_PITCH);
    upper = wantsNearest ? i32x4.max_s(upper, above) : i32x4.min_s(upper, above);
    lower = wantsNearest ? i32x4.max_s(lower, below) : i32x4.min_s(lower, below);
  }
  return wantsNearest ? i32x4.max_s(upper, lower) : i32x4.min_s(upper, lower);
}

function blockBox(left: i32, top: i32, right: i32, bottom: i32): void {
  if (left > right || top > bottom) return;
  openBox(left, top, right, bottom);
  for (let y = top; y <= bottom; y++) {
    for (let x = left; x <= right; x++) setKeys(keysOf(pixelAt(x, y)), splatInt(BLOCKED), splatInt(0));
  }
}

/** Empties the region, and blocks the pixels of its stamps that lie outside the target. */
export function clearSamples(): void {
  memory.fill(stampStates, 0, STAMP_STATE_BYTES);
  blockBox(lastColumn + 1, firstRow, lastColumn | 3, lastRow | 3);
  blockBox(0, lastRow + 1, lastColumn, lastRow | 3);
}
