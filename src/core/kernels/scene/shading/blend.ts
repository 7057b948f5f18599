// Blending, on encoded bytes. Spans of a batch may overlap, and are applied in order.

import { COLORS } from "../../raster/buffers";
import { after, setVector, vectorAt } from "../../support/arrays";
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
import { coversIds } from "../picking";
import { coverIds } from "./cover-ids";
import { covers, sampleColorsOf, split, staysWhole } from "./sample-colors";
import { Feature } from "./shader-key";
import { Batch, samplesOf } from "./span";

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
  const pixels = v128.or(v128.or(red, green), v128.or(blue, i32x4.shl(rounded(times(total, splat(255))), 24)));
  return choose(f32x4.gt(alpha, splat(0)), pixels, below);
}

enum Mixing {
  Over,
  Add,
  /** Either of those, over pixels that may not be opaque. */
  Composite,
}

// @inline
function mixed(below: v128, above: v128, alpha: v128, mixing: Mixing, adds: bool): v128 {
  if (mixing === Mixing.Composite) return composite(below, above, alpha, adds);
  const steps = rounded(times(alpha, splat(256)));
  return mixing === Mixing.Add
    ? i8x16.add_sat_u(below, mixPixels(splatInt(0), above, steps))
    : mixPixels(below, above, steps);
}

// @inline
function blendSpans(batch: Batch, mixing: Mixing, adds: bool): void {
  for (let span = batch.start, end = batch.end; span !== end; span = after(span)) {
    const pixel = span.pixel;
    const above = span.encoded;
    const alpha = v128.and(saturated(span.alpha), span.mask);
    if (!MULTISAMPLED || staysWhole(pixel, span.mask, samplesOf(span).coverage)) {
      v128.store(pixel, mixed(v128.load(pixel, COLORS), above, alpha, mixing, adds), COLORS);
      continue;
    }
    const coverage = samplesOf(span).coverage;
    const colors = sampleColorsOf(pixel);
    split(pixel);
    // @unroll
    for (let sample = 0; sample < 4; sample++) {
      const below = vectorAt(colors, sample);
      setVector(colors, sample, choose(covers(coverage, sample), mixed(below, above, alpha, mixing, adds), below));
    }
  }
}

// Each has a function of its own, or the compiler would fold the loops into one with a branch in it.

function blendOver(batch: Batch): void {
  blendSpans(batch, Mixing.Over, false);
}

function blendAdding(batch: Batch): void {
  blendSpans(batch, Mixing.Add, true);
}

// @inline
export function isBackgroundOpaque(): bool {
  return display.backgroundPixel >> 24 === 0xff;
}

export function blend(batch: Batch): void {
  if (coversIds) coverIds(batch);
  const adds = (batch.shaderKey & Feature.Adds) !== 0;
  if (!isBackgroundOpaque()) blendSpans(batch, Mixing.Composite, adds);
  else if (adds) blendAdding(batch);
  else blendOver(batch);
}
