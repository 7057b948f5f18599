// Bloom. The light above a threshold is gathered at a quarter of the size, and halved again and again. Then each level
// is spread over the one above it, which sums blurs of every width, and the finest is added to the picture.
//
// A glow needs no exact sRGB curve, so linear light is taken to be the square of a byte, which needs no table.

import { setVector, vectorAt } from "../support/arrays";
import { channelOf } from "../support/pixels";
import { squared } from "../support/powers";
import {
  allX,
  allY,
  allZ,
  choose,
  eachW,
  eachX,
  eachY,
  eachZ,
  greater,
  lesser,
  minus,
  mix,
  mulAdd,
  over,
  plus,
  saturated,
  splat,
  times,
} from "../support/simd";
import { GLOW_BYTES, GLOW_SCALE } from "./constants";
import { asChannel, clamp, clampedFourAt, fourAt, packFour, setFour, sourceRow, targetRow } from "./image";
import { EffectPass, GlowSettings } from "./records";

const FULL_LIGHT: f32 = 255 * 255;

// @inline
function glowRow(level: usize, width: i32, height: i32, y: i32): usize {
  return level + usize(clamp(y, height - 1) * width) * GLOW_BYTES;
}

// @inline
function greatest(red: v128, green: v128, blue: v128): v128 {
  return greater(greater(red, green), blue);
}

export function gatherGlowRow(pass: EffectPass, y: i32): void {
  const threshold = changetype<GlowSettings>(pass.settings).threshold * FULL_LIGHT;
  const dimmest = i8x16.splat(i8(i32(sqrt(threshold))));
  // A pixel's share rises from nothing at the threshold to all of it at white, and counts by its alpha.
  const slope = splat(1 / max<f32>(FULL_LIGHT - threshold, 1));
  const scale = splat(1 / f32(GLOW_SCALE * GLOW_SCALE * 255));
  const target = glowRow(pass.target, pass.width, pass.height, y);
  const none = splat(0);
  for (let x = 0; x < pass.width; x++) {
    let reds = none;
    let greens = none;
    let blues = none;
    for (let row = 0; row < GLOW_SCALE; row++) {
      const pixels = clampedFourAt(sourceRow(pass, GLOW_SCALE * y + row), GLOW_SCALE * x, pass.sourceWidth);
      if (!v128.any_true(i32x4.shl(i8x16.sub_sat_u(pixels, dimmest), 8))) continue;
      const red = squared(channelOf(pixels, 0));
      const green = squared(channelOf(pixels, 8));
      const blue = squared(channelOf(pixels, 16));
      const share = times(
        saturated(times(minus(greatest(red, green, blue), splat(threshold)), slope)),
        channelOf(pixels, 24),
      );
      reds = mulAdd(red, share, reds);
      greens = mulAdd(green, share, greens);
      blues = mulAdd(blue, share, blues);
    }
    const left = plus(eachX(reds, greens, blues, none), eachY(reds, greens, blues, none));
    const right = plus(eachZ(reds, greens, blues, none), eachW(reds, greens, blues, none));
    setVector(target, x, times(plus(left, right), scale));
  }
}

/** The filter 1 3 3 1, not yet divided by its sum. */
// @inline
function tent(a: v128, b: v128, c: v128, d: v128): v128 {
  return mulAdd(plus(b, c), splat(3), plus(a, d));
}

// @inline
function sourceGlowRow(pass: EffectPass, y: i32): usize {
  return glowRow(pass.source, pass.sourceWidth, pass.sourceHeight, y);
}

export function shrinkGlowRow(pass: EffectPass, y: i32): void {
  const a = sourceGlowRow(pass, 2 * y - 1);
  const b = sourceGlowRow(pass, 2 * y);
  const c = sourceGlowRow(pass, 2 * y + 1);
  const d = sourceGlowRow(pass, 2 * y + 2);
  const target = glowRow(pass.target, pass.width, pass.height, y);
  const last = pass.sourceWidth - 1;
  let first = tent(vectorAt(a, 0), vectorAt(b, 0), vectorAt(c, 0), vectorAt(d, 0));
  let second = first;
  for (let x = 0; x < pass.width; x++) {
    const near = min(2 * x + 1, last);
    const far = min(2 * x + 2, last);
    const third = tent(vectorAt(a, near), vectorAt(b, near), vectorAt(c, near), vectorAt(d, near));
    const fourth = tent(vectorAt(a, far), vectorAt(b, far), vectorAt(c, far), vectorAt(d, far));
    setVector(target, x, times(tent(first, second, third, fourth), splat(1.0 / 64)));
    first = third;
    second = fourth;
  }
}

/** Mixes the source, at twice its size, into the target. */
export function spreadGlowRow(pass: EffectPass, y: i32): void {
  const settings = changetype<GlowSettings>(pass.settings);
  const near = sourceGlowRow(pass, y >> 1);
  const far = sourceGlowRow(pass, (y >> 1) + (y & 1 ? 1 : -1));
  const target = glowRow(pass.target, pass.width, pass.height, y);
  const quarter = splat(0.25);
  for (let x = 0; x < pass.width; x++) {
    const beside = clamp((x >> 1) + (x & 1 ? 1 : -1), pass.sourceWidth - 1);
    const own = mix(vectorAt(near, x >> 1), vectorAt(far, x >> 1), quarter);
    const spread = mix(own, mix(vectorAt(near, beside), vectorAt(far, beside), quarter), quarter);
    setVector(
      target,
      x,
      mulAdd(vectorAt(target, x), splat(settings.ofTarget), times(spread, splat(settings.ofSource))),
    );
  }
}

/** One channel of three texels in a row, interpolated at the four pixels of the middle one. */
// @inline
function acrossFour(left: v128, middle: v128, right: v128): v128 {
  const sides = mulAdd(left, f32x4(0.375, 0.125, 0, 0), times(right, f32x4(0, 0, 0.125, 0.375)));
  return mulAdd(middle, f32x4(0.625, 0.875, 0.875, 0.625), sides);
}

// @inline
function withGlow(channel: v128, glow: v128): v128 {
  return f32x4.sqrt(mulAdd(channel, channel, glow));
}

/** Over a transparent background, the glow brings as much alpha as it needs to show. */
function glowOverTransparent(pixels: v128, red: v128, green: v128, blue: v128): v128 {
  const cover = times(channelOf(pixels, 24), splat(1.0 / 255));
  const litRed = withGlow(times(channelOf(pixels, 0), cover), red);
  const litGreen = withGlow(times(channelOf(pixels, 8), cover), green);
  const litBlue = withGlow(times(channelOf(pixels, 16), cover), blue);
  const alpha = lesser(splat(255), greater(channelOf(pixels, 24), greatest(litRed, litGreen, litBlue)));
  const scale = over(splat(255), alpha);
  const lit = packFour(times(litRed, scale), times(litGreen, scale), times(litBlue, scale), asChannel(alpha, 24));
  return choose(f32x4.gt(alpha, splat(0.5)), lit, pixels);
}

export function addGlowRow(pass: EffectPass, y: i32): void {
  const settings = changetype<GlowSettings>(pass.settings);
  const place = (f32(y) + 0.5) / f32(GLOW_SCALE) - 0.5;
  const upper = glowRow(settings.glow, settings.glowWidth, settings.glowHeight, i32(floor(place)));
  const lower = glowRow(settings.glow, settings.glowWidth, settings.glowHeight, i32(floor(place)) + 1);
  const down = splat(place - floor(place));
  const source = sourceRow(pass, y);
  const target = targetRow(pass, y);
  const width = pass.width;
  const last = settings.glowWidth - 1;
  const isOpaque = pass.isOpaque;
  const weight = splat(settings.ofSource);
  let left = times(mix(vectorAt(upper, 0), vectorAt(lower, 0), down), weight);
  let middle = left;
  for (let x = 0; x < width; x += GLOW_SCALE) {
    const next = min((x >> 2) + 1, last);
    const right = times(mix(vectorAt(upper, next), vectorAt(lower, next), down), weight);
    const red = acrossFour(allX(left), allX(middle), allX(right));
    const green = acrossFour(allY(left), allY(middle), allY(right));
    const blue = acrossFour(allZ(left), allZ(middle), allZ(right));
    const pixels = fourAt(source, x);
    const lit = isOpaque
      ? packFour(
          withGlow(channelOf(pixels, 0), red),
          withGlow(channelOf(pixels, 8), green),
          withGlow(channelOf(pixels, 16), blue),
          pixels,
        )
      : glowOverTransparent(pixels, red, green, blue);
    setFour(target, x, width, lit);
    left = middle;
    middle = right;
  }
}
