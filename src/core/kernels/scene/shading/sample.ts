// Texturing, in two loops. The first finds each pixel's 2x2 texels and their weights. The second fetches and blends
// them, and since all its addresses are known, the processor overlaps its cache misses.

import { addressOf, after, at, bytesOf, laneOf, vectorAt } from "../../support/arrays";
import { TEXEL_ONE } from "../../support/constants";
import { reserve } from "../../support/context";
import {
  allX,
  choose,
  eachW,
  eachX,
  eachY,
  eachZ,
  first,
  greater,
  lesser,
  minus,
  mulAdd,
  plus,
  ROUNDER,
  rounded,
  saturated,
  splat,
  splatInt,
  spread,
  times,
  toFloats,
} from "../../support/simd";
import { Filter, TEXEL_BYTES, Wrap } from "../material-constants";
import { MipLevel, TextureRecord } from "../records/materials";
import { Feature } from "./shader-key";
import { Batch, Rgba, SPANS_PER_BATCH, Span } from "./span";

/** Of four pixels, in one mip level. */
@unmanaged
class Taps {
  /** The addresses of two texels side by side. */
  upper: v128;
  lower: v128;
  /** Pairs of 16-bit weights: of the upper texel, and of the lower. */
  leftWeights: v128;
  rightWeights: v128;
}

/** Without any of these, a pixel's alpha is never looked at. */
const READS_ALPHA = Feature.AlphaTested | Feature.VisibilityOnly | Feature.Blends | Feature.Adds;

/** What the weights of a pixel add up to. */
const WHOLE = 16384;

const nearerTaps = reserve(SPANS_PER_BATCH * bytesOf<Taps>());
const fartherTaps = reserve(SPANS_PER_BATCH * bytesOf<Taps>());

// @inline
function fraction(value: v128): v128 {
  return minus(value, f32x4.floor(value));
}

/** Into 0..1, whatever the coordinate, so that no address leaves the texture. */
// @inline
function wrapped(coordinate: v128, wrap: Wrap): v128 {
  if (wrap === Wrap.Repeat) return greater(splat(0), fraction(coordinate));
  if (wrap === Wrap.Clamp) return saturated(coordinate);
  const sawtooth = mulAdd(fraction(times(coordinate, splat(0.5))), splat(2), splat(-1));
  return greater(splat(0), minus(splat(1), f32x4.abs(sawtooth)));
}

/** The weights of an upper and a lower texel, from their sum and the lower one's. Both are whole in the low 16 bits. */
// @inline
function weightPair(both: v128, lower: v128): v128 {
  const ofLower = plus(lower, splat(ROUNDER));
  return v128.or(i32x4.shl(ofLower, 16), i32x4.sub(plus(both, splat(ROUNDER)), ofLower));
}

/** `x` and `y` are in texels, and `share` is the weight that this level has in all. */
// @inline
function setTaps(taps: Taps, x: v128, y: v128, origin: v128, rowBytes: v128, share: v128, blends: bool): void {
  if (blends) {
    x = minus(x, splat(0.5));
    y = minus(y, splat(0.5));
  }
  const column = f32x4.floor(x);
  const row = f32x4.floor(y);
  const upper = i32x4.add(i32x4.mul(rounded(row), rowBytes), i32x4.shl(rounded(column), ctz(TEXEL_BYTES)));
  taps.upper = i32x4.add(upper, origin);
  taps.lower = i32x4.add(i32x4.add(upper, origin), rowBytes);
  if (!blends) return;
  const right = times(minus(x, column), share);
  const down = minus(y, row);
  const rightWeights = weightPair(right, times(down, right));
  taps.rightWeights = rightWeights;
  taps.leftWeights = i16x8.sub(weightPair(share, times(down, share)), rightWeights);
}

/** A coordinate in texels, moved to the centre of its texel in the lanes of `snaps`. */
// @inline
function snapped(place: v128, size: v128, snaps: v128): v128 {
  return choose(snaps, plus(f32x4.floor(lesser(place, minus(size, splat(1)))), splat(0.5)), place);
}

// @inline
function findTaps(
  taps: Taps,
  u: v128,
  v: v128,
  levels: usize,
  level: v128,
  share: v128,
  blends: bool,
  maySnap: bool,
  snaps: v128,
): void {
  const own = at<MipLevel>(levels, first(level));
  let width = splat(own.width);
  let height = splat(own.height);
  let rowBytes = splatInt(own.rowBytes);
  let origin = splatInt(i32(own.origin));
  if (i32x4.bitmask(i32x4.eq(level, allX(level))) !== 15) {
    const a = vectorAt(levels, first(level));
    const b = vectorAt(levels, i32x4.extract_lane(level, 1));
    const c = vectorAt(levels, i32x4.extract_lane(level, 2));
    const d = vectorAt(levels, i32x4.extract_lane(level, 3));
    width = eachX(a, b, c, d);
    height = eachY(a, b, c, d);
    rowBytes = eachZ(a, b, c, d);
    origin = eachW(a, b, c, d);
  }
  const x = maySnap ? snapped(times(u, width), width, snaps) : times(u, width);
  const y = maySnap ? snapped(times(v, height), height, snaps) : times(v, height);
  setTaps(taps, x, y, origin, rowBytes, share, blends);
}

/** All ones for the pixels that take their nearest texel: the min filter decides where texels are smaller than pixels. */
// @inline
function nearestLanes(span: Span, texture: TextureRecord): v128 {
  const isMinified = f32x4.gt(span.footprint, splat(1));
  return choose(isMinified, splatInt(-i32(texture.minifiesNearest)), splatInt(-i32(texture.magnifiesNearest)));
}

// @inline
function findNearestLevel(batch: Batch, texture: TextureRecord, filter: Filter, wrapU: Wrap, wrapV: Wrap): void {
  const levels = texture.levels;
  const lastLevel = splatInt(texture.levelCount - 1);
  let taps = at<Taps>(nearerTaps, 0);
  for (let span = batch.start, end = batch.end; span !== end; span = after(span)) {
    // The level is log2 of the step, rounded. The footprint is the step squared, so that is half the exponent of twice
    // the footprint.
    const exponent = i32x4.sub(greater(splat(1), span.footprint), splat(0.5));
    const level = i32x4.min_s(i32x4.shr_s(exponent, 24), lastLevel);
    findTaps(
      taps,
      wrapped(span.u, wrapU),
      wrapped(span.v, wrapV),
      levels,
      level,
      splat(f32(WHOLE)),
      filter !== Filter.Nearest,
      filter === Filter.Mixed,
      filter === Filter.Mixed ? nearestLanes(span, texture) : level,
    );
    taps = after(taps);
  }
}

/** To within 0.002, of a value of at least 1: its exponent, and a cubic for its mantissa. */
// @inline
function logarithm(value: v128): v128 {
  const linear = times(toFloats(i32x4.sub(value, splat(1))), splat(1.0 / 8388608));
  const mantissa = fraction(linear);
  return mulAdd(times(mantissa, minus(splat(1), mantissa)), mulAdd(mantissa, splat(-0.1564), splat(0.4209)), linear);
}

function findTwoLevels(batch: Batch, texture: TextureRecord): void {
  const lastLevel = splatInt(texture.levelCount - 1);
  const maySnap = texture.magnifiesNearest || texture.minifiesNearest;
  for (let span = batch.start, index = 0; span !== batch.end; span = after(span)) {
    const exact = times(logarithm(greater(splat(1), span.footprint)), splat(0.5));
    const nearer = i32x4.min_s(rounded(f32x4.floor(exact)), lastLevel);
    const farther = i32x4.min_s(i32x4.add(nearer, splatInt(1)), lastLevel);
    const share = f32x4.nearest(times(fraction(exact), splat(f32(WHOLE))));
    const snaps = maySnap ? nearestLanes(span, texture) : splatInt(0);
    const u = wrapped(span.u, texture.wrapU);
    const v = wrapped(span.v, texture.wrapV);
    findTaps(
      at<Taps>(nearerTaps, index),
      u,
      v,
      texture.levels,
      nearer,
      minus(splat(f32(WHOLE)), share),
      true,
      maySnap,
      snaps,
    );
    findTaps(at<Taps>(fartherTaps, index++), u, v, texture.levels, farther, share, true, maySnap, snaps);
  }
}

/** The weighted sum of one pixel's four texels: red, green, blue and alpha as integers. */
// @inline
function blended(taps: Taps, pixel: i32): v128 {
  const own = laneOf(taps, pixel);
  const upper = v128.load(first(own.upper));
  const lower = v128.load(first(own.lower));
  const left = v128.shuffle<i16>(upper, lower, 0, 8, 1, 9, 2, 10, 3, 11);
  const right = v128.shuffle<i16>(upper, lower, 4, 12, 5, 13, 6, 14, 7, 15);
  return i32x4.add(
    i32x4.dot_i16x8_s(left, spread(own.leftWeights)),
    i32x4.dot_i16x8_s(right, spread(own.rightWeights)),
  );
}

// @inline
function fetched(taps: Taps, pixel: i32, filter: Filter): v128 {
  if (filter === Filter.Nearest) return v128.load16x4_u(first(laneOf(taps, pixel).upper));
  if (filter === Filter.Bilinear) return blended(taps, pixel);
  return i32x4.add(blended(taps, pixel), blended(changetype<Taps>(addressOf(taps) - nearerTaps + fartherTaps), pixel));
}

// @inline
function modulate(batch: Batch, filter: Filter, colors: usize, stride: usize, hasAlpha: bool): void {
  const scale = splat(1.0 / f32(filter === Filter.Nearest ? TEXEL_ONE : TEXEL_ONE * WHOLE));
  let taps = at<Taps>(nearerTaps, 0);
  for (let span = batch.start, end = batch.end; span !== end; span = after(span)) {
    const a = fetched(taps, 0, filter);
    const b = fetched(taps, 1, filter);
    const c = fetched(taps, 2, filter);
    const d = fetched(taps, 3, filter);
    const color = changetype<Rgba>(colors);
    color.red = times(times(toFloats(eachX(a, b, c, d)), scale), color.red);
    color.green = times(times(toFloats(eachY(a, b, c, d)), scale), color.green);
    color.blue = times(times(toFloats(eachZ(a, b, c, d)), scale), color.blue);
    if (hasAlpha) color.alpha = times(times(toFloats(eachW(a, b, c, d)), scale), color.alpha);
    colors += stride;
    taps = after(taps);
  }
}

// Each filter has a function of its own, or the compiler would merge their loops and branch within them.

function sampleNearest(batch: Batch, texture: TextureRecord, colors: usize, stride: usize): void {
  findNearestLevel(batch, texture, Filter.Nearest, texture.wrapU, texture.wrapV);
  modulate(batch, Filter.Nearest, colors, stride, true);
}

function findRepeating(batch: Batch, texture: TextureRecord): void {
  findNearestLevel(batch, texture, Filter.Bilinear, Wrap.Repeat, Wrap.Repeat);
}

function sampleBilinear(batch: Batch, texture: TextureRecord, colors: usize, stride: usize): void {
  if (texture.wrapU === Wrap.Repeat && texture.wrapV === Wrap.Repeat) findRepeating(batch, texture);
  else findNearestLevel(batch, texture, Filter.Bilinear, texture.wrapU, texture.wrapV);
  if (batch.shaderKey & READS_ALPHA) modulate(batch, Filter.Bilinear, colors, stride, true);
  else modulate(batch, Filter.Bilinear, colors, stride, false);
}

function sampleMixed(batch: Batch, texture: TextureRecord, colors: usize, stride: usize): void {
  findNearestLevel(batch, texture, Filter.Mixed, texture.wrapU, texture.wrapV);
  modulate(batch, Filter.Bilinear, colors, stride, true);
}

function sampleTrilinear(batch: Batch, texture: TextureRecord, colors: usize, stride: usize): void {
  findTwoLevels(batch, texture);
  modulate(batch, Filter.Trilinear, colors, stride, true);
}

/** Multiplies `Rgba`s, one for each span and `stride` bytes apart, by the texture at the spans' coordinates. */
// @optional textures
export function modulateByTexture(batch: Batch, texture: TextureRecord, colors: usize, stride: usize): void {
  if (texture.filter === Filter.Bilinear) sampleBilinear(batch, texture, colors, stride);
  else if (texture.filter === Filter.Nearest) sampleNearest(batch, texture, colors, stride);
  else if (texture.filter === Filter.Trilinear) sampleTrilinear(batch, texture, colors, stride);
  else sampleMixed(batch, texture, colors, stride);
}

/** Multiplies the spans' own colours by the texture. */
// @inline
export function applyColorMap(batch: Batch, texture: TextureRecord): void {
  modulateByTexture(batch, texture, addressOf(batch.start) + offsetof<Span>("red"), bytesOf<Span>());
}
