// Rects leave their colours in the samples that they win, which are then not shaded.
import { firstRow, lastColumn, lastRow, pixelAt, STAMP_SHIFT, STAMP_SIZE } from "../../raster/buffers";
import { paintOf } from "../../raster/rects";
import { expandedIn, keysOf, sampleDepths, sampleIds, setKeys } from "../../raster/samples";
import { setVector, vectorAt } from "../../support/arrays";
import { eachW, eachX, eachY, eachZ, splatInt } from "../../support/simd";
import { sampleColorsOf, split } from "../shading/sample-colors";

// @inline
function mayBePainted(x: i32, y: i32): bool {
  return (expandedIn(x >> STAMP_SHIFT) & (1 << (y >> STAMP_SHIFT))) !== 0;
}

/** Makes the ids of the painted samples negative. */
export function hidePaintedSamples(): void {
  for (let y = firstRow; y <= lastRow; y++) {
    for (let x = 0; x <= lastColumn; x++) {
      if (!mayBePainted(x, y)) continue;
      const keys = keysOf(pixelAt(x, y));
      const signs = v128.andnot(splatInt(i32.MIN_VALUE), i32x4.eq(v128.load(paintOf(pixelAt(x, y))), splatInt(0)));
      setKeys(keys, sampleDepths(keys), v128.or(sampleIds(keys), signs));
    }
  }
}

// @inline
function paintOver(colors: usize, sample: i32, paint: v128): void {
  setVector(colors, sample, v128.or(paint, v128.and(vectorAt(colors, sample), i32x4.eq(paint, splatInt(0)))));
}

/** Call after shading. */
export function showPaintedSamples(): void {
  for (let y = firstRow; y <= lastRow; y++) {
    for (let x = 0; x <= lastColumn; x += STAMP_SIZE) {
      const pixel = pixelAt(x, y);
      const a = vectorAt(paintOf(pixel), 0);
      const b = vectorAt(paintOf(pixel), 1);
      const c = vectorAt(paintOf(pixel), 2);
      const d = vectorAt(paintOf(pixel), 3);
      if (!v128.any_true(v128.or(v128.or(a, b), v128.or(c, d)))) continue;
      split(pixel);
      paintOver(sampleColorsOf(pixel), 0, eachX(a, b, c, d));
      paintOver(sampleColorsOf(pixel), 1, eachY(a, b, c, d));
      paintOver(sampleColorsOf(pixel), 2, eachZ(a, b, c, d));
      paintOver(sampleColorsOf(pixel), 3, eachW(a, b, c, d));
    }
  }
}
