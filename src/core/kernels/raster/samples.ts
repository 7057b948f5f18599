// The tile's visibility with four samples in a pixel, for a module that is `MULTISAMPLED`.
//
// A sample is a 64-bit key with its depth above its id, so the greater key wins. Read as doubles, keys keep that order,
// and one instruction tests and writes two of them. A stamp has keys only once it is *expanded*. Until then one triangle,
// or none, covers all of it, and the stamp keeps that triangle's `DepthPlane`.
import { addressOf, at, bytesOf, setWord, wordAt } from "../support/arrays";
import { reserve } from "../support/context";
import { greater, highPairs, lesser, lowPairs, mulAdd, plus, splat, splatInt, times } from "../support/simd";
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

/** For each sample, the nearest or the farthest depth in the stamp whose first pixel is at `x` and `y`. */
// @inline
export function depthBounds(plane: DepthPlane, x: v128, y: v128, wantsNearest: bool): v128 {
  const left = times(splat(plane.perX), x);
  const right = times(splat(plane.perX), plus(x, splat(3)));
  const top = times(splat(plane.perY), y);
  const bottom = times(splat(plane.perY), plus(y, splat(3)));
  const across = plus(wantsNearest ? greater(left, right) : lesser(left, right), plane.atSamples);
  return lesser(splat(plane.nearest), plus(wantsNearest ? greater(top, bottom) : lesser(top, bottom), across));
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

/** For each row of stamps, a word with a bit for each that is expanded; then the same for those drawn since hi-Z read them. */
const ROW_MASK_BYTES: usize = 4 * STAMPS_ACROSS;
export const STAMP_STATE_BYTES: usize = 2 * ROW_MASK_BYTES + STAMPS_ACROSS * STAMPS_ACROSS * offsetof<DepthPlane>();
/** Those masks, and then the stamps' planes. */
export const stampStates: usize = MULTISAMPLED ? reserve(STAMP_STATE_BYTES) : 0;

// @inline
export function planeOfStamp(column: i32, row: i32): DepthPlane {
  return at<DepthPlane>(stampStates + 2 * ROW_MASK_BYTES, row * STAMPS_ACROSS + column);
}

// @inline
export function expandedIn(row: i32): i32 {
  return wordAt(stampStates, row);
}

// @inline
function markDrawn(row: i32, columns: i32): void {
  setWord(stampStates + ROW_MASK_BYTES, row, wordAt(stampStates + ROW_MASK_BYTES, row) | columns);
}

/** The stamps of a row that have been drawn in since the last call. */
// @inline
export function takeDrawn(row: i32): i32 {
  const columns = wordAt(stampStates + ROW_MASK_BYTES, row);
  setWord(stampStates + ROW_MASK_BYTES, row, 0);
  return columns;
}

function expandStamp(column: i32, row: i32): void {
  const plane = planeOfStamp(column, row);
  const id = splatInt(plane.id);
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

function expandStamps(row: i32, columns: i32): void {
  for (let rest = columns & ~expandedIn(row); rest; rest &= rest - 1) expandStamp(ctz(rest), row);
  setWord(stampStates, row, expandedIn(row) | columns);
}

/** Call before the keys of these stamps of a row are read or written. `columns` has a bit for each. */
// @inline
export function openStamps(row: i32, columns: i32): void {
  if (columns & ~expandedIn(row)) expandStamps(row, columns);
  markDrawn(row, columns);
}

// @inline
function columnsBetween(left: i32, right: i32): i32 {
  return (2 << (right >> STAMP_SHIFT)) - (1 << (left >> STAMP_SHIFT));
}

/** The same for a box of pixels, ends included. */
export function openBox(left: i32, top: i32, right: i32, bottom: i32): void {
  for (let row = top >> STAMP_SHIFT; row <= bottom >> STAMP_SHIFT; row++) openStamps(row, columnsBetween(left, right));
}

/** The same without a loop, for a box that touches no more than three rows of stamps. */
// @inline
export function openLowBox(left: i32, top: i32, right: i32, bottom: i32): void {
  const columns = columnsBetween(left, right);
  const upper = top >> STAMP_SHIFT;
  const lower = bottom >> STAMP_SHIFT;
  const middle = (upper + lower) >> 1;
  if (columns & ~(expandedIn(upper) & expandedIn(middle) & expandedIn(lower))) openBox(left, top, right, bottom);
  markDrawn(upper, columns);
  markDrawn(middle, columns);
  markDrawn(lower, columns);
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
  const planes = addressOf(planeOfStamp(0, firstRow >> STAMP_SHIFT));
  memory.fill(stampStates, 0, 2 * ROW_MASK_BYTES);
  memory.fill(planes, 0, addressOf(planeOfStamp(STAMPS_ACROSS, lastRow >> STAMP_SHIFT)) - planes);
  blockBox(lastColumn + 1, firstRow, lastColumn | 3, lastRow | 3);
  blockBox(0, lastRow + 1, lastColumn, lastRow | 3);
}

// @inline
export function copyPlane(to: DepthPlane, from: DepthPlane): void {
  to.atSamples = from.atSamples;
  v128.store(addressOf(to), v128.load(addressOf(from), bytesOf<DepthPlane>() - 16), bytesOf<DepthPlane>() - 16);
}
