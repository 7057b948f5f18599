// The packed path for blended layers. A triangle of one colour goes from its coverage straight into the tile's bytes, with
// no spans and no floats. It gives the bytes that `blend` would.
import { COLORS } from "../../raster/buffers";
import { bytesOf, setVector, vectorAt } from "../../support/arrays";
import { reserve } from "../../support/context";
import { mixPixels } from "../../support/pixels";
import { allW, choose, first, rounded, saturated, splat, splatInt, times } from "../../support/simd";
import { frame } from "../context";
import { coversIds, shownAt } from "../picking";
import { isBackgroundOpaque } from "./blend";
import { coverPixels, showsEnough } from "./cover-ids";
import { covers, sampleColorsOf, split, staysWhole } from "./sample-colors";
import { Feature } from "./shader-key";
import { Attribute, planeOf, Surface } from "./surface";

/** A byte below it becomes `(byte * ofBelow + term) / 256 + added`. */
@unmanaged
export class PackedBlend {
  ofBelow: v128;
  /** For the even and the odd bytes, in 16-bit lanes. */
  evenTerms: v128;
  oddTerms: v128;
  added: v128;
  /** What `pick` is to find where it is drawn, or 0 if it shows too little. */
  id: i32;
}

export const packedBlend: PackedBlend = changetype<PackedBlend>(reserve(bytesOf<PackedBlend>()));

// @inline
export function canBlendPacked(key: i32): bool {
  return (key === (Feature.Solid | Feature.Blends) || key === (Feature.Solid | Feature.Adds)) && isBackgroundOpaque();
}

/** For a surface whose key `canBlendPacked`. */
export function setUpPackedBlend(own: PackedBlend, surface: Surface): void {
  const alpha = allW(planeOf(surface, Attribute.Color).origin);
  const above = splatInt(surface.pixel);
  const steps = rounded(times(saturated(alpha), splat(256)));
  const adds = (surface.shaderKey & Feature.Adds) !== 0;
  const ofAbove = i16x8.splat(i16(adds ? 0 : first(steps)));
  own.ofBelow = i16x8.sub(i16x8.splat(256), ofAbove);
  own.evenTerms = i16x8.add(i16x8.mul(v128.and(above, i16x8.splat(0xff)), ofAbove), i16x8.splat(128));
  own.oddTerms = i16x8.add(i16x8.mul(i16x8.shr_u(above, 8), ofAbove), i16x8.splat(128));
  own.added = adds ? mixPixels(splatInt(0), above, steps) : splatInt(0);
  own.id = coversIds ? surface.id & first(showsEnough(above, alpha, adds, splat(frame.pickAlpha))) : 0;
}

// @inline
function blended(own: PackedBlend, below: v128): v128 {
  const evenBytes = i16x8.splat(0xff);
  const ofBelow = own.ofBelow;
  const even = i16x8.add(i16x8.mul(v128.and(below, evenBytes), ofBelow), own.evenTerms);
  const odd = i16x8.add(i16x8.mul(i16x8.shr_u(below, 8), ofBelow), own.oddTerms);
  return i8x16.add_sat_u(v128.or(i16x8.shr_u(even, 8), v128.andnot(odd, evenBytes)), own.added);
}

/** Four pixels side by side, but for those that are `spared`. With multisampling, `coverage` is as a span's. */
// @inline
export function blendPacked(own: PackedBlend, pixel: usize, depth: v128, spared: v128, coverage: v128): void {
  if (own.id) coverPixels(shownAt(pixel), spared, splatInt(own.id), depth);
  if (!MULTISAMPLED || staysWhole(pixel, v128.not(spared), coverage)) {
    const below = v128.load(pixel, COLORS);
    v128.store(pixel, choose(spared, below, blended(own, below)), COLORS);
    return;
  }
  const colors = sampleColorsOf(pixel);
  split(pixel);
  // @unroll
  for (let sample = 0; sample < 4; sample++) {
    const below = vectorAt(colors, sample);
    setVector(colors, sample, choose(covers(coverage, sample), blended(own, below), below));
  }
}
