// Texturing finds each pixel's mip levels, then its texels' places and weights in each, and then fetches them. The
// range of a batch's footprints tells which of that work it can skip. No shortcut changes a bit of the result, since
// the batch that a pixel lands in depends on the threads.

import { addressOf, after, at, bytesOf, exists, laneOf, vectorAt } from "../../support/arrays";
import { reserve } from "../../support/context";
import {
  choose,
  eachW,
  eachX,
  eachY,
  eachZ,
  first,
  firstFloat,
  greater,
  greatestLane,
  leastLane,
  lesser,
  minus,
  mulAdd,
  over,
  splat,
  splatInt,
  times,
  toFloats,
} from "../../support/simd";
import { Wrap } from "../material-constants";
import { MipLevel, TextureRecord } from "../records/materials";
import { Channel, Fetch, fetchTexels, offsetOfTexel, Taps } from "./fetch";
import { Feature, hasSurfaceShader, READS_ALPHA } from "./shader-key";
import { Batch, Rgba, reservePerSpan, spanCountOf } from "./span";

/** The least and the greatest footprint of a batch's drawn pixels, in every lane. */
@unmanaged
class FootprintRange {
  least: v128;
  greatest: v128;
}

/** Where a batch's pixels read a texture, or any other with the same size and sampler. */
@unmanaged
class Lookup {
  fetch: Fetch;
  hasFarther: bool;
}

/** Of four pixels, for one of their levels. */
@unmanaged
class LevelChoice {
  level: v128;
  weight: v128;
}

const range = changetype<FootprintRange>(reserve(bytesOf<FootprintRange>()));
const lookup = changetype<Lookup>(reserve(bytesOf<Lookup>()));
const nearerChoices = reservePerSpan<LevelChoice>();
const fartherChoices = reservePerSpan<LevelChoice>();
const nearerTaps = reservePerSpan<Taps>();
const fartherTaps = reservePerSpan<Taps>();
const colorTexels = reservePerSpan<Rgba>();

// @inline
function fraction(value: v128): v128 {
  return minus(value, f32x4.floor(value));
}

/** From the least and greatest footprint in each lane. None may be NaN. */
export function setFootprintRange(least: v128, greatest: v128): void {
  range.greatest = greatestLane(greatest);
  range.least = lesser(range.greatest, leastLane(least));
}

/** Call this, or the above, when the spans' coordinates have been set. */
export function measureFootprints(batch: Batch): void {
  let least = splat(Infinity);
  let greatest = splat(0);
  for (let span = batch.start, end = batch.end; span !== end; span = after(span)) {
    // Pixels that are masked out become NaN, which the range ignores.
    const footprint = v128.or(greater(splat(0), span.footprint), v128.not(span.mask));
    least = lesser(least, footprint);
    greatest = greater(greatest, footprint);
  }
  setFootprintRange(least, greatest);
}

/**
 * A level is log2 of the step between pixels. A footprint is that step squared, so each level takes two of its
 * exponents, which is 2^24 as an integer. `origin` is the footprint at which level 0 starts.
 */
// @inline
function levelOf(footprint: v128, origin: v128): v128 {
  return i32x4.shr_s(i32x4.sub(footprint, origin), 24);
}

/** How far a footprint of at least 1 lies toward the next level, to within 0.001: its exponent, and a cubic for the rest. */
// @inline
function shareOfFarther(footprint: v128): v128 {
  const steps = v128.and(i32x4.sub(footprint, splat(1)), splatInt((1 << 24) - 1));
  const linear = times(toFloats(steps), splat(1.0 / 16777216));
  const mantissa = fraction(times(linear, splat(2)));
  return mulAdd(times(mantissa, minus(splat(1), mantissa)), mulAdd(mantissa, splat(-0.0782), splat(0.21045)), linear);
}

function chooseLevels(batch: Batch, texture: TextureRecord, scale: v128, least: v128, greatest: v128): void {
  const lastLevel = splatInt(texture.levelCount - 1);
  const blendsLevels = texture.blendsLevels;
  let nearer = nearerChoices;
  let farther = fartherChoices;
  for (let span = batch.start, end = batch.end; span !== end; span = after(span)) {
    const footprint = lesser(greatest, greater(least, times(span.footprint, scale)));
    if (blendsLevels) {
      const level = levelOf(footprint, splat(1));
      const share = shareOfFarther(footprint);
      nearer.level = level;
      nearer.weight = minus(splat(1), share);
      farther.level = i32x4.min_s(i32x4.add(level, splatInt(1)), lastLevel);
      farther.weight = share;
    } else {
      nearer.level = levelOf(footprint, splat(0.5));
      nearer.weight = splat(1);
    }
    nearer = after(nearer);
    farther = after(farther);
  }
}

/**
 * In texels from the centre of the first, or from its edge if `centre` is 0. It is at least 0 and under `size`, whatever
 * the coordinate, so no address leaves the texture.
 */
// @inline
function placeAlong(coordinate: v128, wrap: Wrap, size: v128, centre: v128): v128 {
  let place: v128;
  if (wrap === Wrap.Repeat) {
    place = fraction(minus(coordinate, centre));
  } else {
    if (wrap === Wrap.Mirror) {
      coordinate = f32x4.abs(minus(coordinate, times(f32x4.nearest(times(coordinate, splat(0.5))), splat(2))));
    }
    place = greater(splat(0), minus(coordinate, centre));
  }
  // As integers, floats that are not negative keep their order, and NaN comes after them.
  return i32x4.min_u(times(place, size), i32x4.sub(size, splatInt(1)));
}

/** Unless it `isWeighted`, this level has all the weight. */
// @inline
function setTaps(
  taps: Taps,
  x: v128,
  y: v128,
  stripBytes: v128,
  offset: v128,
  choice: LevelChoice,
  isWeighted: bool,
): void {
  const column = f32x4.floor(x);
  const row = f32x4.floor(y);
  const lower = isWeighted ? times(minus(y, row), choice.weight) : minus(y, row);
  taps.offset = offsetOfTexel(column, row, stripBytes, offset);
  taps.across = minus(x, column);
  taps.upper = minus(isWeighted ? choice.weight : splat(1), lower);
  taps.lower = lower;
}

/** For pixels that all read one level in one way. */
// @inline
function findTapsIn(
  batch: Batch,
  level: MipLevel,
  wrapU: Wrap,
  wrapV: Wrap,
  choices: LevelChoice,
  taps: Taps,
  isWeighted: bool,
): void {
  const width = splat(level.width);
  const height = splat(level.height);
  const stripBytes = splatInt(level.stripBytes);
  const offset = splatInt(level.offset);
  const half = splat(lookup.fetch === Fetch.Nearest ? 0 : 0.5);
  const centreU = over(half, width);
  const centreV = over(half, height);
  for (let span = batch.start, end = batch.end; span !== end; span = after(span), taps = after(taps)) {
    const x = placeAlong(span.u, wrapU, width, centreU);
    const y = placeAlong(span.v, wrapV, height, centreV);
    setTaps(taps, x, y, stripBytes, offset, choices, isWeighted);
    choices = after(choices);
  }
}

function findTapsInLevel(batch: Batch, texture: TextureRecord, index: i32, choices: LevelChoice, taps: Taps): void {
  const level = at<MipLevel>(texture.levels, min(index, texture.levelCount - 1));
  const repeats = (texture.wrapU | texture.wrapV) === Wrap.Repeat;
  const isWeighted = lookup.hasFarther;
  if (!repeats) findTapsIn(batch, level, texture.wrapU, texture.wrapV, choices, taps, isWeighted);
  if (repeats && isWeighted) findTapsIn(batch, level, Wrap.Repeat, Wrap.Repeat, choices, taps, true);
  if (repeats && !isWeighted) findTapsIn(batch, level, Wrap.Repeat, Wrap.Repeat, choices, taps, false);
}

/** Each pixel has a level and a filter of its own. */
function findTapsInAnyLevel(batch: Batch, texture: TextureRecord, scale: v128, choices: LevelChoice, taps: Taps): void {
  const levels = texture.levels;
  const wrapU = texture.wrapU;
  const wrapV = texture.wrapV;
  const maySnap = texture.magnifiesNearest || texture.minifiesNearest;
  const magnifiedSnap = splatInt(-i32(texture.magnifiesNearest));
  const minifiedSnap = splatInt(-i32(texture.minifiesNearest));
  for (let span = batch.start, end = batch.end; span !== end; span = after(span), taps = after(taps)) {
    const a = vectorAt(levels, first(choices.level));
    const b = vectorAt(levels, first(laneOf(choices, 1).level));
    const c = vectorAt(levels, first(laneOf(choices, 2).level));
    const d = vectorAt(levels, first(laneOf(choices, 3).level));
    const width = eachX(a, b, c, d);
    const height = eachY(a, b, c, d);
    let x: v128;
    let y: v128;
    if (maySnap) {
      const snaps = choose(f32x4.gt(times(span.footprint, scale), splat(1)), minifiedSnap, magnifiedSnap);
      const half = v128.andnot(splat(0.5), snaps);
      x = placeAlong(span.u, wrapU, width, over(half, width));
      y = placeAlong(span.v, wrapV, height, over(half, height));
      x = choose(snaps, f32x4.floor(x), x);
      y = choose(snaps, f32x4.floor(y), y);
    } else {
      x = placeAlong(span.u, wrapU, width, over(splat(0.5), width));
      y = placeAlong(span.v, wrapV, height, over(splat(0.5), height));
    }
    setTaps(taps, x, y, eachZ(a, b, c, d), eachW(a, b, c, d), choices, true);
    choices = after(choices);
  }
}

/** Prepares `fetchFound`. The spans' footprints are multiplied by `footprintScale`. */
export function findTexels(batch: Batch, texture: TextureRecord, footprintScale: f32): void {
  const scale = splat(footprintScale);
  const magnifies = firstFloat(range.least) * footprintScale <= 1;
  const minifies = firstFloat(range.greatest) * footprintScale > 1;
  const snaps = (magnifies && texture.magnifiesNearest) || (minifies && texture.minifiesNearest);
  const blends = (magnifies && !texture.magnifiesNearest) || (minifies && !texture.minifiesNearest);

  const ofLastLevel = i32x4.add(splat(1), splatInt((texture.levelCount - 1) << 24));
  const least = lesser(ofLastLevel, greater(splat(1), times(range.least, scale)));
  const greatest = lesser(ofLastLevel, greater(splat(1), times(range.greatest, scale)));
  const origin = splat(texture.blendsLevels ? 1 : 0.5);
  const level = first(levelOf(least, origin));
  const hasFarther = texture.blendsLevels && minifies && level < texture.levelCount - 1;
  lookup.hasFarther = hasFarther;
  lookup.fetch = blends || hasFarther ? Fetch.Bilinear : Fetch.Nearest;
  const isAlike = level === first(levelOf(greatest, origin)) && !(snaps && lookup.fetch === Fetch.Bilinear);

  if (hasFarther || !isAlike) chooseLevels(batch, texture, scale, least, greatest);
  for (let pass = 0; pass <= i32(hasFarther); pass++) {
    const choices = pass ? fartherChoices : nearerChoices;
    const taps = pass ? fartherTaps : nearerTaps;
    if (isAlike) findTapsInLevel(batch, texture, level + pass, choices, taps);
    else findTapsInAnyLevel(batch, texture, scale, choices, taps);
  }
}

function fetchLevels(batch: Batch, texture: TextureRecord, channels: Channel, out: Rgba): void {
  fetchTexels(texture, nearerTaps, spanCountOf(batch), lookup.fetch, channels, out);
  if (lookup.hasFarther) fetchTexels(texture, fartherTaps, spanCountOf(batch), Fetch.MoreBilinear, channels, out);
}

/** Sets the `channels` of a colour for each span, from the texture that `findTexels` was given, or one like it. */
export function fetchFound(batch: Batch, texture: TextureRecord, channels: Channel, out: Rgba): void {
  const ofCopy = exists(texture.packedCopy) ? channels & Channel.Color : 0;
  if (ofCopy) fetchLevels(batch, texture.packedCopy, ofCopy, out);
  if (channels !== ofCopy) fetchLevels(batch, texture, channels ^ ofCopy, out);
}

/** Those of the colour map that a batch reads. */
// @inline
function colorChannelsOf(batch: Batch): Channel {
  const key = batch.shaderKey;
  if (hasSurfaceShader(key, batch.draw)) return Channel.All;
  return (key & Feature.VisibilityOnly ? 0 : Channel.Color) | (key & READS_ALPHA ? Channel.Alpha : 0);
}

/** Gives a texel for each span. The range of footprints must be set. */
// @optional textures
export function sampleColorMap(batch: Batch, texture: TextureRecord): Rgba {
  findTexels(batch, texture, 1);
  fetchFound(batch, texture, colorChannelsOf(batch), colorTexels);
  return colorTexels;
}

/** Multiplies the spans' own colours by the texture. */
// @optional textures
export function applyColorMap(batch: Batch, texture: TextureRecord): void {
  const texels = sampleColorMap(batch, texture);
  if (colorChannelsOf(batch) & Channel.Alpha) applyAlphas(batch, texels, 3);
  if (!(colorChannelsOf(batch) & Channel.Color)) return;
  for (
    let span = batch.start, end = batch.end, texel = texels;
    span !== end;
    span = after(span), texel = after(texel)
  ) {
    span.red = times(span.red, texel.red);
    span.green = times(span.green, texel.green);
    span.blue = times(span.blue, texel.blue);
  }
}

/** Multiplies the spans' alphas by one channel of the texels. */
export function applyAlphas(batch: Batch, texels: Rgba, channel: i32): void {
  for (
    let span = batch.start, end = batch.end, texel = texels;
    span !== end;
    span = after(span), texel = after(texel)
  ) {
    span.alpha = times(span.alpha, vectorAt(addressOf(texel), channel));
  }
}
