// With multisampling, a pixel has one colour in `COLORS` until its samples differ. Then its span is *split*: it has
// four colours for each pixel, in a vector for each sample, until the region is resolved.
import { buffers, COLORS, firstRow, lastRow, PITCH, pixelAt } from "../../raster/buffers";
import { TILE_SIZE } from "../../raster/constants";
import { reserve } from "../../support/context";

export const SAMPLE_COLOR_PITCH: usize = 4 * PITCH;
const colors = MULTISAMPLED ? reserve(TILE_SIZE * SAMPLE_COLOR_PITCH) : 0;

/** A byte for each span, which is all ones if it is split. */
export const SPLIT_PITCH: usize = PITCH / 16;
const splits = MULTISAMPLED ? reserve(TILE_SIZE * SPLIT_PITCH) : 0;

/** These take the address of any pixel of a span whose first column is a multiple of four. */
// @inline
export function splitFlagOf(pixel: usize): usize {
  return splits + ((pixel - buffers) >> 4);
}

/** Of the pixel's first sample. The others' follow, 16 bytes apart. */
// @inline
export function sampleColorsOf(pixel: usize): usize {
  return colors + (((pixel - buffers) & ~15) << 2) + (pixel & 15);
}

// @inline
export function isSplit(pixel: usize): bool {
  return load<u8>(splitFlagOf(pixel)) !== 0;
}

/** Whether the span has one colour for each pixel, and still has once those in `mask` have their `coverage` drawn. */
// @inline
export function staysWhole(pixel: usize, mask: v128, coverage: v128): bool {
  return !(i32(isSplit(pixel)) | i8x16.bitmask(v128.andnot(mask, coverage)));
}

// @inline
export function split(pixel: usize): void {
  if (isSplit(pixel)) return;
  store<u8>(splitFlagOf(pixel), 0xff);
  const four = v128.load(pixel & ~15, COLORS);
  // @unroll
  for (let sample = 0; sample < 4; sample++) {
    v128.store(sampleColorsOf(pixel & ~15) + 16 * sample, four);
  }
}

export function clearSplits(): void {
  memory.fill(splitFlagOf(pixelAt(0, firstRow)), 0, ((lastRow | 3) - firstRow + 1) * SPLIT_PITCH);
}

/** Whether `write` is for the ordered queue, whose spans cover some samples, and not for whole pixels or fragments. */
export let writesByCoverage: bool = false;

export function setWritesByCoverage(isOn: bool): void {
  writesByCoverage = isOn;
}

/** Takes a span's `coverage`, and gives all ones for the pixels in which it has this sample. */
// @inline
export function covers(coverage: v128, sample: i32): v128 {
  return i32x4.shr_s(sample === 3 ? coverage : i32x4.shl(coverage, 24 - 8 * sample), 31);
}
