// Fog is mixed into the encoded pixel, by view depth.

import { after, nth, setVector, vectorAt } from "../../support/arrays";
import { reserve } from "../../support/context";
import { mixPixels } from "../../support/pixels";
import { power } from "../../support/powers";
import { allZ, greater, lesser, minus, mulAdd, rounded, smoothed, splat, splatInt, times } from "../../support/simd";
import { display, view } from "../context";
import { Fog, SPANS_PER_BATCH } from "../material-constants";
import { byteOf, encode, OPAQUE } from "./encode";
import { Batch, Span, spanCountOf } from "./span";

/** exp(-x) for x from 0 up, to within 0.0002: a series for a sixteenth of it, squared four times. */
// @inline
function decay(x: v128): v128 {
  const part = times(lesser(splat(10), x), splat(-1.0 / 16));
  let series = mulAdd(mulAdd(mulAdd(part, splat(1.0 / 6), splat(0.5)), part, splat(1)), part, splat(1));
  series = times(series, series);
  series = times(series, series);
  series = times(series, series);
  return times(series, series);
}

/** How much of each pixel is fog, from 0 to 1. */
// @inline
function thicknessOf(distance: v128, isLinear: bool): v128 {
  return isLinear ? smoothed(distance) : minus(splat(1), decay(times(distance, distance)));
}

/** From where the fog starts, in units of its range or of one over its density. */
// @inline
function distanceOf(span: Span): v128 {
  const depth = times(mulAdd(span.depth, allZ(view.viewFromScreenDepth), allZ(view.viewFromScreenW)), span.w);
  return times(minus(f32x4.neg(depth), splat(display.fogNear)), splat(display.fogScale));
}

export function addFog(batch: Batch): void {
  const fog = splatInt(display.fogPixel | OPAQUE);
  const thickest = splat((f32(display.fogPixel >> 24) / 255) * 256);
  const isLinear = display.fog === Fog.Linear;
  for (let span = batch.start, end = batch.end; span !== end; span = after(span)) {
    const distance = distanceOf(span);
    if (isLinear && !i32x4.bitmask(f32x4.gt(distance, splat(0)))) continue;
    span.encoded = mixPixels(span.encoded, fog, rounded(times(thicknessOf(distance, isLinear), thickest)));
  }
}

/** For each span, the bytes that light above white adds through the fog. */
const glows = reserve(16 * SPANS_PER_BATCH);

// @inline
function glowOf(light: v128, clearness: v128): v128 {
  const excess = display.isLinear
    ? minus(light, splat(1))
    : mulAdd(power(light, splat(1 / 2.4)), splat(1.055), splat(-1.055));
  return byteOf(times(excess, clearness));
}

/** In place of `encode` and `addFog`. The fog covers light that is not clamped yet, so highlights shine through it. */
// @optional tones
export function encodeInFog(batch: Batch): void {
  const count = spanCountOf(batch);
  for (let index = 0; index < count; index++) {
    const span = nth(batch.start, index);
    setVector(glows, index, splatInt(0));
    if (!v128.any_true(f32x4.gt(greater(span.red, greater(span.green, span.blue)), splat(1)))) continue;
    const clearness = minus(splat(1), thicknessOf(distanceOf(span), display.fog === Fog.Linear));
    const lower = v128.or(glowOf(span.red, clearness), i32x4.shl(glowOf(span.green, clearness), 8));
    setVector(glows, index, v128.or(lower, i32x4.shl(glowOf(span.blue, clearness), 16)));
  }
  encode(batch);
  addFog(batch);
  for (let index = 0; index < count; index++) {
    const span = nth(batch.start, index);
    span.encoded = i8x16.add_sat_u(span.encoded, vectorAt(glows, index));
  }
}
