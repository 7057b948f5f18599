// Clears run in their turn within each tile, so the tile is in cache for what is drawn next.
import { firstRow, lastColumn, lastRow, STAMP_SIZE, STAMPS_ACROSS, tileX, tileY } from "../raster/buffers";
import { clearHiZ, hiZ, stampDepths } from "../raster/hi-z";
import { bottomOf, leftOf, rightOf, topOf } from "../raster/triangle";
import { setVector } from "../support/arrays";
import { splatInt } from "../support/simd";
import { behindRounding } from "./depth-stencil";
import { bytesOfMask, maskOfBox, splitFlagAt, stencilAt, texelAt } from "./masks";
import { pass } from "./pass";
import { ClearCommand } from "./records";

// @inline
function blendIn(address: usize, value: v128, mask: v128): void {
  v128.store(address, v128.bitselect(value, v128.load(address), mask));
}

/** Whole vectors are written, under a mask at a row's ends. Tiles start on vectors, so those stay within this one. */
function fill(clear: ClearCommand, plane: i32, left: i32, top: i32, right: i32, bottom: i32): void {
  const surface = clear.surface;
  const value = clear.value;
  const mask = clear.mask;
  const isWhole = i32x4.all_true(i32x4.eq(mask, splatInt(-1)));
  const start = left << surface.texelShift;
  const end = (right + 1) << surface.texelShift;
  const offsets = i32x4(0, 4, 8, 12);
  for (let y = top; y <= bottom; y++) {
    const row = texelAt(surface, 0, y) + plane * surface.layerBytes;
    for (let offset = start & ~15; offset < end; offset += 16) {
      for (; isWhole && offset >= start && offset + 16 <= end; offset += 16) v128.store(row + offset, value);
      if (offset >= end) break;
      const within = v128.and(
        i32x4.ge_s(offsets, splatInt(start - offset)),
        i32x4.lt_s(offsets, splatInt(end - offset)),
      );
      blendIn(row + offset, value, v128.and(mask, within));
    }
  }
}

/** A split stamp that is cleared whole becomes one plane again. */
function clearSplitStamps(clear: ClearCommand, left: i32, top: i32, right: i32, bottom: i32): void {
  const isWhole = i32x4.all_true(i32x4.eq(clear.mask, splatInt(-1)));
  for (let y = top & ~3; y <= bottom; y += STAMP_SIZE) {
    for (let x = left & ~3; x <= right; x += STAMP_SIZE) {
      const flag = splitFlagAt(clear.surface, tileX + x, tileY + y);
      if (!load<u8>(flag)) continue;
      const isCovered = x >= left && y >= top && min(x + 3, lastColumn) <= right && min(y + 3, lastRow) <= bottom;
      if (isWhole && isCovered) store<u8>(flag, 0);
      for (let plane = 1; plane < 4 && load<u8>(flag); plane++) {
        fill(clear, plane, max(x, left), max(y, top), min(x + 3, right), min(y + 3, bottom));
      }
    }
  }
}

function clearStencil(clear: ClearCommand, left: i32, top: i32, right: i32, bottom: i32): void {
  const surface = clear.surface;
  for (let y = top & ~3; y <= bottom; y += STAMP_SIZE) {
    for (let x = left & ~3; x <= right; x += STAMP_SIZE) {
      const isCovered = x >= left && y >= top && x + 3 <= right && y + 3 <= bottom;
      const mask = isCovered
        ? clear.mask
        : v128.and(clear.mask, bytesOfMask(maskOfBox(x, y, left, top, right, bottom)));
      for (let plane = 0; plane < pass.samples; plane++) {
        blendIn(stencilAt(surface, x, y) + plane * surface.layerBytes, clear.value, mask);
      }
    }
  }
}

/** `box` is in the tile's pixels, and within the region. */
export function clearBox(clear: ClearCommand, box: v128): void {
  const left = leftOf(box);
  const top = topOf(box);
  const right = rightOf(box);
  const bottom = bottomOf(box);
  if (clear.surface === pass.stencil) {
    clearStencil(clear, left, top, right, bottom);
  } else if (clear.surface === pass.depth) {
    for (let plane = 0; plane < pass.samples; plane++) fill(clear, plane, left, top, right, bottom);
    clearHiZ();
    if (left > 0 || top > firstRow || right < lastColumn || bottom < lastRow) return;
    for (let four = 0; four < (STAMPS_ACROSS * STAMPS_ACROSS) / 4; four++)
      setVector(stampDepths(hiZ, 0, 0), four, behindRounding(clear.value));
  } else {
    fill(clear, 0, left, top, right, bottom);
    if (clear.surface.splitFlags) clearSplitStamps(clear, left, top, right, bottom);
  }
}
