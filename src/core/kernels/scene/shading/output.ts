// The stages that write to the tile. Spans of a batch may overlap, and are applied in order.
import { COLORS, DEPTHS } from "../../raster/buffers";
import { claimPixels } from "../../raster/stamp";
import { after } from "../../support/arrays";
import { channelOf, mixPixels } from "../../support/pixels";
import {
  choose,
  greater,
  lesser,
  minus,
  mulAdd,
  over,
  plus,
  rounded,
  saturated,
  splat,
  splatInt,
  times,
} from "../../support/simd";
import { display } from "../context";
import { materialOf } from "../draws";
import { Feature } from "./shader-key";
import { Batch } from "./span";
import { surfaceOf } from "./surface";

/** An alpha that is meant to equal the threshold must pass, though interpolation rounds it. */
export const ALPHA_TEST_SLACK: f32 = 0.99999;

export function testAlpha(batch: Batch): void {
  const threshold = splat(materialOf(batch.draw).alphaTest * ALPHA_TEST_SLACK);
  for (let span = batch.start, end = batch.end; span !== end; span = after(span)) {
    span.mask = v128.and(span.mask, f32x4.ge(span.alpha, threshold));
  }
}

/** Writes depth and id in place of colour. */
export function writeVisibility(batch: Batch): void {
  for (let span = batch.start, end = batch.end; span !== end; span = after(span)) {
    claimPixels(span.pixel, v128.or(span.depth, v128.not(span.mask)), splatInt(surfaceOf(span, 0).id));
  }
}

/** Tests depth again, since earlier spans of the batch had not written theirs when this one was queued. */
export function writeDepth(batch: Batch): void {
  for (let span = batch.start, end = batch.end; span !== end; span = after(span)) {
    const old = v128.load(span.pixel, DEPTHS);
    span.mask = v128.andnot(span.mask, i32x4.gt_s(old, span.depth));
    v128.store(span.pixel, choose(span.mask, span.depth, old), DEPTHS);
  }
}

export function write(batch: Batch): void {
  for (let span = batch.start, end = batch.end; span !== end; span = after(span)) {
    v128.store(span.pixel, choose(span.mask, span.encoded, v128.load(span.pixel, COLORS)), COLORS);
  }
}

// @inline
function weighedChannel(below: v128, above: v128, shift: i32, ofBelow: v128, ofAbove: v128): v128 {
  const sum = mulAdd(channelOf(below, shift), ofBelow, times(channelOf(above, shift), ofAbove));
  return i32x4.shl(rounded(lesser(splat(255), sum)), shift);
}

/** Blends with straight alpha, over pixels that may not be opaque. */
function composite(below: v128, above: v128, alpha: v128, adds: bool): v128 {
  const cover = times(channelOf(below, 24), splat(1.0 / 255));
  const kept = adds ? cover : times(cover, minus(splat(1), alpha));
  const total = lesser(splat(1), plus(kept, alpha));
  const ofBelow = over(kept, greater(splat(1e-9), total));
  const ofAbove = over(alpha, greater(splat(1e-9), total));
  const red = weighedChannel(below, above, 0, ofBelow, ofAbove);
  const green = weighedChannel(below, above, 8, ofBelow, ofAbove);
  const blue = weighedChannel(below, above, 16, ofBelow, ofAbove);
  const mixed = v128.or(v128.or(red, green), v128.or(blue, i32x4.shl(rounded(times(total, splat(255))), 24)));
  return choose(f32x4.gt(alpha, splat(0)), mixed, below);
}

export function blend(batch: Batch): void {
  const adds = (batch.shaderKey & Feature.Adds) !== 0;
  const isOpaque = display.backgroundPixel >> 24 === 0xff;
  for (let span = batch.start, end = batch.end; span !== end; span = after(span)) {
    const below = v128.load(span.pixel, COLORS);
    const alpha = v128.and(saturated(span.alpha), span.mask);
    let result: v128;
    if (!isOpaque) result = composite(below, span.encoded, alpha, adds);
    else if (adds)
      result = i8x16.add_sat_u(below, mixPixels(splatInt(0), span.encoded, rounded(times(alpha, splat(256)))));
    else result = mixPixels(below, span.encoded, rounded(times(alpha, splat(256))));
    v128.store(span.pixel, result, COLORS);
  }
}
