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

export function coverIds(batch: Batch): void {
  const adds = (batch.shaderKey & Feature.Adds) !== 0;
  const isOpaque = splatInt(-i32(!(batch.shaderKey & (Feature.Blends | Feature.Adds))));
  const least = splat(frame.pickAlpha);
  const distance = shownAt(0);
  for (let span = batch.start, end = batch.end; span !== end; span = after(span)) {
    const alpha = adds ? times(span.alpha, brightnessOf(span.encoded)) : span.alpha;
    let mask = v128.and(span.mask, v128.or(isOpaque, f32x4.gt(alpha, least)));
    if (MULTISAMPLED) mask = v128.andnot(mask, i32x4.eq(samplesOf(span).coverage, splatInt(0)));
    const pixel = span.pixel + distance;
    const depth = span.depth;
    v128.store(pixel, choose(mask, splatInt(surfaceOf(span, 0).id), v128.load(pixel, IDS)), IDS);
    v128.store(pixel, choose(mask, depth, v128.load(pixel, DEPTHS)), DEPTHS);
  }
}
