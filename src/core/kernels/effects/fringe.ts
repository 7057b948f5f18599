// Chromatic aberration: red is magnified about the centre, and blue shrunk.
//
// The scale is so near to 1 that four pixels in a row read four in a row, so a bilinear sample is four plain loads.

import { channelOf, mixPixels } from "../support/pixels";
import { choose, greater, mulAdd, over, rounded, saturated, splat, splatInt, times } from "../support/simd";
import { asChannel, clampedFourAt, fourAt, packFour, setFour, sourceRow, targetRow } from "./image";
import { EffectPass, FringeSettings } from "./records";

const RED = 0xff;
const BLUE = 0xff << 16;

/** Where a pixel of a side of that `size` reads from, in pixels. */
// @inline
function scaled(place: f32, size: i32, scale: f32): f32 {
  const center = f32(size - 1) / 2;
  return (place - center) * scale + center;
}

/** The source, scaled, at the four pixels from `x` on, between two of its rows. */
// @inline
function sampleFour(upper: usize, lower: usize, down: v128, x: i32, width: i32, scale: f32): v128 {
  const shift = scaled(f32(x) + 1.5, width, scale) - 1.5;
  const left = i32(floor(shift));
  const across = saturated(mulAdd(f32x4(-1.5, -0.5, 0.5, 1.5), splat(scale - 1), splat(shift - floor(shift))));
  const before = mixPixels(clampedFourAt(upper, left, width), clampedFourAt(lower, left, width), down);
  const after = mixPixels(clampedFourAt(upper, left + 1, width), clampedFourAt(lower, left + 1, width), down);
  return mixPixels(before, after, rounded(times(across, splat(256))));
}

/** Each channel shows as far as its own sample covers the pixel. */
function mergeTransparent(reds: v128, greens: v128, blues: v128): v128 {
  const alpha = greater(greater(channelOf(reds, 24), channelOf(greens, 24)), channelOf(blues, 24));
  const red = times(channelOf(reds, 0), over(channelOf(reds, 24), alpha));
  const green = times(channelOf(greens, 8), over(channelOf(greens, 24), alpha));
  const blue = times(channelOf(blues, 16), over(channelOf(blues, 24), alpha));
  return packFour(red, green, blue, asChannel(alpha, 24));
}

export function fringeRow(pass: EffectPass, y: i32): void {
  const amount = changetype<FringeSettings>(pass.settings).amount;
  const redY = scaled(f32(y), pass.height, 1 - amount);
  const blueY = scaled(f32(y), pass.height, 1 + amount);
  const redUpper = sourceRow(pass, i32(floor(redY)));
  const redLower = sourceRow(pass, i32(floor(redY)) + 1);
  const blueUpper = sourceRow(pass, i32(floor(blueY)));
  const blueLower = sourceRow(pass, i32(floor(blueY)) + 1);
  const redDown = rounded(splat(256 * (redY - floor(redY))));
  const blueDown = rounded(splat(256 * (blueY - floor(blueY))));
  const source = sourceRow(pass, y);
  const target = targetRow(pass, y);
  const width = pass.width;
  const isOpaque = pass.isOpaque;
  for (let x = 0; x < width; x += 4) {
    const reds = sampleFour(redUpper, redLower, redDown, x, width, 1 - amount);
    const blues = sampleFour(blueUpper, blueLower, blueDown, x, width, 1 + amount);
    const greens = fourAt(source, x);
    const merged = isOpaque
      ? choose(splatInt(RED), reds, choose(splatInt(BLUE), blues, greens))
      : mergeTransparent(reds, greens, blues);
    setFour(target, x, width, merged);
  }
}
