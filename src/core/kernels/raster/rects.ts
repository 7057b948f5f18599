// Dots come last among what claims pixels, so the colours that they leave in a buffer of their own are final.

import { DOTS_PER_CHUNK, Dot, dotsBefore } from "../scene/geometry/points";
import { at } from "../support/arrays";
import { frame } from "../support/context";
import { choose, splatInt } from "../support/simd";
import { COLORS, firstRow, IDS, lastColumn, lastRow, PAINT, pixelAt, STAMP_SIZE } from "./buffers";
import { binOf } from "./sort";
import { claimPixels } from "./stamp";

export function countDots(tile: i32): i32 {
  let count = 0;
  for (let threadIndex = 0; threadIndex < frame.threadCount; threadIndex++) count += binOf(threadIndex, tile).dotCount;
  return count;
}

// @inline
function drawDot(dot: Dot): void {
  const id = splatInt(dot.id);
  const paint = splatInt(dot.pixel);
  const bottom = min(i32(dot.bottom), lastRow);
  const right = i32(dot.right);
  for (let x = i32(dot.left); x <= right; x += STAMP_SIZE) {
    const depth = v128.or(splatInt(dot.depth), i32x4.gt_s(i32x4(0, 1, 2, 3), splatInt(right - x)));
    for (let y = max(i32(dot.top), firstRow); y <= bottom; y++) {
      const pixel = pixelAt(x, y);
      v128.store(pixel, choose(claimPixels(pixel, depth, id), paint, v128.load(pixel, PAINT)), PAINT);
    }
  }
}

export function drawDots(tile: i32): void {
  for (let y = firstRow; y <= lastRow; y++) {
    for (let x = 0; x <= lastColumn; x += STAMP_SIZE) v128.store(pixelAt(x, y), splatInt(0), PAINT);
  }
  for (let threadIndex = 0; threadIndex < frame.threadCount; threadIndex++) {
    const bin = binOf(threadIndex, tile);
    let size = ((bin.dotCount - 1) & (DOTS_PER_CHUNK - 1)) + 1;
    for (let chunk = bin.lastDots; chunk; chunk = dotsBefore(chunk)) {
      for (let index = 0; index < size; index++) drawDot(at<Dot>(chunk, index));
      size = DOTS_PER_CHUNK;
    }
  }
}

/** Where there is paint, puts it in `buffer`; or 0, which in the ids makes shading pass those pixels by. */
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

export function hidePainted(): void {
  coverPainted(IDS, false);
}

export function showPainted(): void {
  coverPainted(COLORS, true);
}
