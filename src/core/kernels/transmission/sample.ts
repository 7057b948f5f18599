// Samples the backdrop between two levels. Within each, the filter is a quadratic B-spline over 3x3 texels: a level
// that is magnified many times shows no blocks through it, as it would through a bilinear one.
import { BACKDROP_TEXEL_ONE } from "../scene/backdrop-constants";
import { BackdropLevel, BackdropRecord, Refraction, RefractionCall } from "../scene/records/backdrop";
import { addressOf, after, at, bytesOf, laneOf, setVector, vectorAt } from "../support/arrays";
import { reserve } from "../support/context";
import { squared } from "../support/powers";
import {
  dot3,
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
  rounded,
  saturated,
  splat,
  splatInt,
  spread,
  times,
  toFloats,
} from "../support/simd";
import { TEXEL_SHIFT, texelAt } from "./levels";

/** The three texels along one axis under each of four pixels: their offsets in bytes, and their weights. */
@unmanaged
class Taps {
  before: v128;
  middle: v128;
  after: v128;
  ofBefore: v128;
  ofMiddle: v128;
  ofAfter: v128;
}

const tapsBuffer = reserve(2 * bytesOf<Taps>());
/** An RGBA vector for each of four pixels. */
const sumsBuffer = reserve(4 * 16);

/** `place` is in texels from the level's edge, and may be anything, NaN included. */
// @inline
function setTaps(taps: Taps, place: v128, size: v128, start: v128, step: v128, weight: v128): void {
  const last = i32x4.sub(size, splatInt(1));
  const inside = lesser(toFloats(size), greater(splat(0), place));
  const middle = i32x4.min_s(rounded(f32x4.floor(inside)), last);
  const along = minus(inside, toFloats(middle));
  taps.before = i32x4.add(start, i32x4.mul(i32x4.max_s(i32x4.sub(middle, splatInt(1)), splatInt(0)), step));
  taps.middle = i32x4.add(start, i32x4.mul(middle, step));
  taps.after = i32x4.add(start, i32x4.mul(i32x4.min_s(i32x4.add(middle, splatInt(1)), last), step));
  const ofBefore = times(squared(minus(splat(1), along)), times(weight, splat(0.5)));
  const ofAfter = times(squared(along), times(weight, splat(0.5)));
  taps.ofBefore = ofBefore;
  taps.ofMiddle = minus(weight, plus(ofBefore, ofAfter));
  taps.ofAfter = ofAfter;
}

// @inline
function filterRow(row: usize, across: Taps): v128 {
  return dot3(
    texelAt(row + first(across.before)),
    texelAt(row + first(across.middle)),
    texelAt(row + first(across.after)),
    spread(across.ofBefore),
    spread(across.ofMiddle),
    spread(across.ofAfter),
  );
}

function addLevel(levels: usize, firstLevel: v128, index: v128, x: v128, y: v128, weight: v128, sums: usize): void {
  const numbers = i32x4.add(firstLevel, index);
  const a = v128.load(addressOf(at<BackdropLevel>(levels, i32x4.extract_lane(numbers, 0))));
  const b = v128.load(addressOf(at<BackdropLevel>(levels, i32x4.extract_lane(numbers, 1))));
  const c = v128.load(addressOf(at<BackdropLevel>(levels, i32x4.extract_lane(numbers, 2))));
  const d = v128.load(addressOf(at<BackdropLevel>(levels, i32x4.extract_lane(numbers, 3))));
  // 2^-index, from its exponent.
  const scale = i32x4.shl(i32x4.sub(splatInt(127), index), 23);
  const columns = at<Taps>(tapsBuffer, 0);
  const rows = after(columns);
  setTaps(columns, times(x, scale), eachX(a, b, c, d), splatInt(0), splatInt(1 << TEXEL_SHIFT), splat(1));
  setTaps(rows, times(y, scale), eachY(a, b, c, d), eachZ(a, b, c, d), eachW(a, b, c, d), weight);
  for (let pixel = 0; pixel < 4; pixel++) {
    const across = laneOf(columns, pixel);
    const down = laneOf(rows, pixel);
    const filtered = dot3(
      filterRow(first(down.before), across),
      filterRow(first(down.middle), across),
      filterRow(first(down.after), across),
      spread(down.ofBefore),
      spread(down.ofMiddle),
      spread(down.ofAfter),
    );
    setVector(sums, pixel, plus(vectorAt(sums, pixel), filtered));
  }
}

/** Leaves four pixels' texels in `sums`. */
function sample(backdrop: BackdropRecord, refraction: Refraction, x: v128, y: v128, sums: usize): void {
  const level = lesser(splat(f32(backdrop.levelCount - 1)), greater(splat(0), refraction.level));
  const firstLevel = refraction.firstLevel;
  const finer = f32x4.floor(level);
  const share = minus(level, finer);
  // @unroll
  for (let pixel = 0; pixel < 4; pixel++) {
    setVector(sums, pixel, splat(0));
  }
  addLevel(backdrop.levels, firstLevel, rounded(finer), x, y, minus(splat(1), share), sums);
  if (v128.any_true(share)) addLevel(backdrop.levels, firstLevel, rounded(f32x4.ceil(level)), x, y, share, sums);
}

// @inline
function channelOf(sums: usize, channel: i32): v128 {
  const a = vectorAt(sums, 0);
  const b = vectorAt(sums, 1);
  const c = vectorAt(sums, 2);
  const d = vectorAt(sums, 3);
  if (channel < 2) return channel === 0 ? eachX(a, b, c, d) : eachY(a, b, c, d);
  return channel === 2 ? eachZ(a, b, c, d) : eachW(a, b, c, d);
}

// @inline
function addChannel(color: usize, refraction: Refraction, sums: usize, channel: i32, lightPerUnit: v128): void {
  const share = vectorAt(addressOf(refraction), channel);
  // Rounding in the filter must not make an opaque backdrop leak.
  const uncovered = saturated(mulAdd(channelOf(sums, 3), splat(-1.0 / 65500), splat(1)));
  setVector(color, channel, mulAdd(times(channelOf(sums, channel), lightPerUnit), share, vectorAt(color, channel)));
  setVector(addressOf(refraction), channel, times(share, uncovered));
}

export function addBackdrop(call: RefractionCall): void {
  const backdrop = call.backdrop;
  const sums = sumsBuffer;
  const lightPerUnit = splat(1 / (backdrop.exposure * f32(BACKDROP_TEXEL_ONE)));
  let refraction = call.refractions;
  for (let color = call.colors, left = call.count; left > 0; left--, color += call.colorPitch) {
    sample(backdrop, refraction, refraction.column, refraction.row, sums);
    addChannel(color, refraction, sums, 1, lightPerUnit);
    if (call.disperses) sample(backdrop, refraction, refraction.redColumn, refraction.redRow, sums);
    addChannel(color, refraction, sums, 0, lightPerUnit);
    if (call.disperses) sample(backdrop, refraction, refraction.blueColumn, refraction.blueRow, sums);
    addChannel(color, refraction, sums, 2, lightPerUnit);
    refraction = after(refraction);
  }
}
