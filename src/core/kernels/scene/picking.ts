// The ids and depths that a frame keeps for picking. A stamp with one id is stored as that word, and as three depths of
// its plane. One with several is stored as the complement of an index into `mixedStamps`, where the sixteen ids and
// sixteen depths of such stamps are packed so that writes stream.
//
// Shading keeps them on its way, while it looks at the stamps anyway. A region in which the ordered queue may cover
// them *defers* that: they are copied to buffers of their own, drawn over, and kept when the region is finished.
import {
  BUFFER_BYTES,
  buffers,
  DEPTHS,
  firstRow,
  IDS,
  lastColumn,
  lastRow,
  PITCH,
  pixelAt,
  STAMP_SHIFT,
  STAMP_SIZE,
  STAMPS_ACROSS,
  tileNumber,
} from "../raster/buffers";
import { setVector, setWord } from "../support/arrays";
import { reserve } from "../support/context";
import { allX, first, splatInt } from "../support/simd";
import { framebuffer } from "./context";

/** Depths and ids, laid out as the tile's. With multisampling the depths are always here: the tile's are for shading. */
const shown = reserve(2 * BUFFER_BYTES);

// @inline
export function shownAt(pixel: usize): usize {
  return pixel + (shown - buffers);
}

/** Whether the spans that are written now are drawn over the deferred ids. */
export let coversIds: bool = false;

export function setCoversIds(isOn: bool): void {
  coversIds = isOn;
}

let nextPlace = 0;

// @inline
export function stampNumber(x: i32, y: i32): i32 {
  return (tileNumber * STAMPS_ACROSS + (y >> STAMP_SHIFT)) * STAMPS_ACROSS + (x >> STAMP_SHIFT);
}

export function beginIds(): void {
  nextPlace = stampNumber(0, firstRow);
}

/** For a pixel of the tile's own buffers, before the ids are deferred. */
// @inline
export function shownDepthOf(pixel: usize): usize {
  return (MULTISAMPLED ? shownAt(pixel) : pixel) + DEPTHS;
}

/** It keeps the first row of `depths`, with the first of the last row in place of the second. */
// @inline
export function keepUniformId(stamp: i32, id: i32, depths: usize): void {
  setWord(framebuffer.stampIds, stamp, id);
  if (id) setVector(framebuffer.stampDepths, stamp, v128.load32_lane(depths + 3 * PITCH, v128.load(depths), 1));
}

// @inline
export function keepMixedIds(stamp: i32, pixel: usize, depths: usize): void {
  setWord(framebuffer.stampIds, stamp, ~nextPlace);
  const kept = framebuffer.mixedStamps + usize(nextPlace++) * 128;
  // @unroll
  for (let down = 0; down < 4; down++) {
    setVector(kept, down, v128.load(pixel + down * PITCH, IDS));
    setVector(kept, 4 + down, v128.load(depths + down * PITCH));
  }
}

/** Whether the stamp at this pixel has an id besides `id`, which is in every lane. */
// @inline
export function hasOtherIds(pixel: usize, id: v128): bool {
  const upper = v128.or(v128.xor(v128.load(pixel, IDS), id), v128.xor(v128.load(pixel, IDS + PITCH), id));
  const lower = v128.or(
    v128.xor(v128.load(pixel, IDS + 2 * PITCH), id),
    v128.xor(v128.load(pixel, IDS + 3 * PITCH), id),
  );
  return v128.any_true(v128.or(upper, lower));
}

export function deferIds(): void {
  const start = pixelAt(0, firstRow);
  const bytes = usize((lastRow | (STAMP_SIZE - 1)) - firstRow + 1) * PITCH;
  memory.copy(shownAt(start) + IDS, start + IDS, bytes);
  if (!MULTISAMPLED) memory.copy(shownAt(start) + DEPTHS, start + DEPTHS, bytes);
}

export function keepDeferredIds(): void {
  beginIds();
  for (let y = firstRow; framebuffer.stampIds && y <= lastRow; y += STAMP_SIZE) {
    for (let x = 0; x <= lastColumn; x += STAMP_SIZE) {
      const pixel = shownAt(pixelAt(x, y));
      const id = allX(v128.load(pixel, IDS));
      if (hasOtherIds(pixel, id)) keepMixedIds(stampNumber(x, y), pixel, pixel + DEPTHS);
      else keepUniformId(stampNumber(x, y), first(id), pixel + DEPTHS);
    }
  }
}

export function keepNoIds(): void {
  if (!framebuffer.stampIds) return;
  const end = (stampNumber(0, lastRow) + STAMPS_ACROSS) >> 2;
  for (let four = stampNumber(0, firstRow) >> 2; four < end; four++) setVector(framebuffer.stampIds, four, splatInt(0));
}
