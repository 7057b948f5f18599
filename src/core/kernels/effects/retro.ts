// Large pixels of few colours. Each is the mean of a square of the picture, nudged by an ordered dither, and then
// snapped to the nearest colour that there is.
import {
  allW,
  first,
  greater,
  lesser,
  over,
  plus,
  rounded,
  splat,
  splatInt,
  times,
  toFloats,
  withW,
} from "../support/simd";
import { ALPHA, fourAt, pixelAt, setPixel, sourceRow, targetRow } from "./image";
import { EffectPass, RetroSettings } from "./records";

/** Bayer's 4x4 matrix, a hexadecimal digit for each cell, from the right. */
const BAYER_UPPER: u32 = 0x6e4ca280;
const BAYER_LOWER: u32 = 0x5d7f91b3;

/** Evenly spread between -1/2 and 1/2. */
// @inline
function ditherAt(column: i32, row: i32): f32 {
  const rank = ((row & 2 ? BAYER_LOWER : BAYER_UPPER) >> (16 * (row & 1) + 4 * (column & 3))) & 15;
  return (f32(rank) - 7.5) / 16;
}

/** The four bytes of the pixel at `x`, as floats. */
// @inline
function channelsAt(row: usize, x: i32): v128 {
  return toFloats(i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(row + 4 * x))));
}

/** Colours count by their alpha. */
// @inline
function meanOf(pass: EffectPass, left: i32, right: i32, top: i32, bottom: i32): v128 {
  let sum = splat(0);
  for (let y = top; y < bottom; y++) {
    const row = sourceRow(pass, y);
    for (let x = left; x < right; x++) {
      const channels = channelsAt(row, x);
      sum = plus(sum, times(withW(channels, 1), allW(channels)));
    }
  }
  return over(sum, withW(greater(splat(1), allW(sum)), f32((right - left) * (bottom - top))));
}

// @inline
function pack(channels: v128): u32 {
  const words = i16x8.narrow_i32x4_s(rounded(channels), rounded(channels));
  return first(i8x16.narrow_i16x8_u(words, words));
}

/** Tries four colours at a time. A key is a squared distance above an index, so the earlier colour wins a tie. */
function nearestInPalette(settings: RetroSettings, pixel: u32): u32 {
  const evenBytes = i16x8.splat(0xff);
  const redBlue = v128.and(splatInt(pixel), evenBytes);
  const green = i16x8.shr_u(splatInt(pixel | ALPHA), 8);
  let best = splatInt(i32.MAX_VALUE);
  for (let index = 0; index < settings.paletteLength; index += 4) {
    const colors = fourAt(settings.palette, index);
    const redBlueError = i16x8.sub(v128.and(colors, evenBytes), redBlue);
    const greenError = i16x8.sub(i16x8.shr_u(colors, 8), green);
    const distance = i32x4.add(
      i32x4.dot_i16x8_s(redBlueError, redBlueError),
      i32x4.dot_i16x8_s(greenError, greenError),
    );
    best = i32x4.min_s(best, i32x4.add(i32x4.shl(distance, 8), i32x4.add(splatInt(index), i32x4(0, 1, 2, 3))));
  }
  best = i32x4.min_s(best, v128.shuffle<f32>(best, best, 2, 3, 0, 1));
  return pixelAt(settings.palette, min(first(best), i32x4.extract_lane(best, 1)) & 0xff);
}

// @inline
function nearestLevels(color: v128, levels: i32): u32 {
  const step = splat(255 / f32(levels - 1));
  return pack(lesser(splat(255), times(f32x4.nearest(over(color, step)), step)));
}

/** Jobs are whole rows of large pixels, and the first of their rows does the work. */
export function retroRow(pass: EffectPass, y: i32): void {
  const settings = changetype<RetroSettings>(pass.settings);
  const size = settings.pixelSize;
  const target = targetRow(pass, y);
  if (y % size > 0) {
    memory.copy(target, targetRow(pass, y - 1), 4 * pass.width);
    return;
  }
  const row = y / size;
  for (let left = 0, column = 0; left < pass.width; left += size, column++) {
    const right = min(left + size, pass.width);
    const mean = meanOf(pass, left, right, y, min(y + size, pass.height));
    const color = plus(mean, splat(settings.dither * ditherAt(column, row)));
    const snapped =
      settings.paletteLength > 0 ? nearestInPalette(settings, pack(color)) : nearestLevels(color, settings.levels);
    const pixel = (snapped & ~ALPHA) | (pack(mean) & ALPHA);
    for (let x = left; x < right; x++) setPixel(target, x, pixel);
  }
}
