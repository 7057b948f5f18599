// The stages that write to the tile. Quads of a batch may overlap, and are applied in order.
import { COLORS, DEPTHS } from "../../raster/buffers";
import { claimPixels } from "../../raster/stamp";
import { after } from "../../support/arrays";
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
  toFloats,
} from "../../support/simd";
import { display } from "../context";
import { materialOf } from "../draws";
import { surfaceOf } from "./interpolate";
import { Feature } from "./program";
import { Batch } from "./quad";

/** From `a` toward `b`, in steps of 1/256. Even and odd bytes are mixed apart, in 16-bit lanes. */
// @inline
export function mixPixels(a: v128, b: v128, amount: v128): v128 {
  const steps = rounded(times(amount, splat(256)));
  const ofB = v128.or(steps, i32x4.shl(steps, 16));
  const ofA = i16x8.sub(i16x8.splat(256), ofB);
  const evenBytes = i16x8.splat(0xff);
  const even = i16x8.add(i16x8.mul(v128.and(a, evenBytes), ofA), i16x8.mul(v128.and(b, evenBytes), ofB));
  const odd = i16x8.add(i16x8.mul(i16x8.shr_u(a, 8), ofA), i16x8.mul(i16x8.shr_u(b, 8), ofB));
  const half = i16x8.splat(128);
  return v128.or(i16x8.shr_u(i16x8.add(even, half), 8), v128.andnot(i16x8.add(odd, half), evenBytes));
}

export function testAlpha(batch: Batch): void {
  // An alpha that is meant to equal the threshold must pass, though interpolation rounds it.
  const threshold = splat(materialOf(batch.draw).alphaTest * 0.99999);
  for (let quad = batch.start, end = batch.end; quad !== end; quad = after(quad)) {
    quad.mask = v128.and(quad.mask, f32x4.ge(quad.alpha, threshold));
  }
}

export function claim(batch: Batch): void {
  for (let quad = batch.start, end = batch.end; quad !== end; quad = after(quad)) {
    claimPixels(quad.pixel, v128.or(quad.depth, v128.not(quad.mask)), splatInt(surfaceOf(quad, 0).id));
  }
}

/** Tests depth again, since earlier quads of the batch had not written theirs when this one was queued. */
export function writeDepth(batch: Batch): void {
  for (let quad = batch.start, end = batch.end; quad !== end; quad = after(quad)) {
    const old = v128.load(quad.pixel, DEPTHS);
    quad.mask = v128.andnot(quad.mask, i32x4.gt_s(old, quad.depth));
    v128.store(quad.pixel, choose(quad.mask, quad.depth, old), DEPTHS);
  }
}

export function write(batch: Batch): void {
  for (let quad = batch.start, end = batch.end; quad !== end; quad = after(quad)) {
    v128.store(quad.pixel, choose(quad.mask, quad.encoded, v128.load(quad.pixel, COLORS)), COLORS);
  }
}

// @inline
function channelOf(pixels: v128, shift: i32): v128 {
  return toFloats(v128.and(i32x4.shr_u(pixels, shift), splatInt(0xff)));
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
  const adds = (batch.program & Feature.Adds) !== 0;
  const isOpaque = display.backgroundPixel >> 24 === 0xff;
  for (let quad = batch.start, end = batch.end; quad !== end; quad = after(quad)) {
    const below = v128.load(quad.pixel, COLORS);
    const alpha = v128.and(saturated(quad.alpha), quad.mask);
    let result: v128;
    if (!isOpaque) result = composite(below, quad.encoded, alpha, adds);
    else if (adds) result = i8x16.add_sat_u(below, mixPixels(splatInt(0), quad.encoded, alpha));
    else result = mixPixels(below, quad.encoded, alpha);
    v128.store(quad.pixel, result, COLORS);
  }
}
