// The ids that a frame keeps for picking. A stamp with one id is stored as that word. One with several is stored as
// the complement of an index into `pixelIds`, where the sixteen ids of such stamps are packed so that writes stream.
import {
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
import { splatInt } from "../support/simd";
import { framebuffer } from "./context";

let nextPlace = 0;

// @inline
export function stampNumber(x: i32, y: i32): i32 {
  return (tileNumber * STAMPS_ACROSS + (y >> STAMP_SHIFT)) * STAMPS_ACROSS + (x >> STAMP_SHIFT);
}

export function beginIds(): void {
  nextPlace = stampNumber(0, firstRow);
}

// @inline
export function keepUniformId(stamp: i32, id: i32): void {
  setWord(framebuffer.stampIds, stamp, id);
}

// @inline
export function keepMixedIds(stamp: i32, pixel: usize): void {
  setWord(framebuffer.stampIds, stamp, ~nextPlace);
  const ids = framebuffer.pixelIds + usize(nextPlace++) * 64;
  // @unroll
  for (let down = 0; down < 4; down++) {
    setVector(ids, down, v128.load(pixel + down * PITCH, IDS));
  }
}

export function keepAllIds(): void {
  for (let y = firstRow; framebuffer.stampIds && y <= lastRow; y += STAMP_SIZE) {
    for (let x = 0; x <= lastColumn; x += STAMP_SIZE) keepMixedIds(stampNumber(x, y), pixelAt(x, y));
  }
}

export function keepNoIds(): void {
  if (!framebuffer.stampIds) return;
  const end = (stampNumber(0, lastRow) + STAMPS_ACROSS) >> 2;
  for (let four = stampNumber(0, firstRow) >> 2; four < end; four++) setVector(framebuffer.stampIds, four, splatInt(0));
}
