// The pixels of ordered spans that show enough take over the ids that are kept for picking.
import { DEPTHS, IDS } from "../../raster/buffers";
import { after } from "../../support/arrays";
import { channelOf } from "../../support/pixels";
import { choose, splat, splatInt, times } from "../../support/simd";
import { frame } from "../context";
import { shownAt } from "../picking";
import { Feature } from "./shader-key";
import { Batch, samplesOf } from "./span";
import { surfaceOf } from "./surface";

/** From 0 to 1. Light that is added shows only as far as it is bright. */
// @inline
function brightnessOf(pixels: v128): v128 {
  const brightest = i8x16.max_u(i8x16.max_u(pixels, i32x4.shr_u(pixels, 8)), i32x4.shr_u(pixels, 16));
  return times(channelOf(brightest, 0), splat(1.0 / 255));
}

/** All ones for the pixels that show enough, of those with these bytes and alphas. */
// @inline
export function showsEnough(encoded: v128, alpha: v128, adds: bool, least: v128): v128 {
  return f32x4.gt(adds ? times(alpha, brightnessOf(encoded)) : alpha, least);
}

/** `shown` is the `shownAt` of four pixels, of which those in `spared` stay as they are. */
// @inline
export function coverPixels(shown: usize, spared: v128, id: v128, depth: v128): void {
  v128.store(shown, choose(spared, v128.load(shown, IDS), id), IDS);
  v128.store(shown, choose(spared, v128.load(shown, DEPTHS), depth), DEPTHS);
}

export function coverIds(batch: Batch): void {
  const adds = (batch.shaderKey & Feature.Adds) !== 0;
  const isOpaque = splatInt(-i32(!(batch.shaderKey & (Feature.Blends | Feature.Adds))));
  const least = splat(frame.pickAlpha);
  const distance = shownAt(0);
  for (let span = batch.start, end = batch.end; span !== end; span = after(span)) {
    let mask = v128.and(span.mask, v128.or(isOpaque, showsEnough(span.encoded, span.alpha, adds, least)));
    if (MULTISAMPLED) mask = v128.andnot(mask, i32x4.eq(samplesOf(span).coverage, splatInt(0)));
    coverPixels(span.pixel + distance, v128.not(mask), splatInt(surfaceOf(span, 0).id), span.depth);
  }
}
