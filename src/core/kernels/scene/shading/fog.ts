// Fog is mixed into the encoded pixel, by view depth.

import { after } from "../../support/arrays";
import { mixPixels } from "../../support/pixels";
import { allZ, lesser, minus, mulAdd, rounded, smoothed, splat, splatInt, times } from "../../support/simd";
import { display, view } from "../context";
import { Fog } from "../material-constants";
import { OPAQUE } from "./encode";
import { Batch } from "./span";

/** exp(-x) for x from 0 up, to within 0.0002: a series for a sixteenth of it, squared four times. */
// @inline
function decay(x: v128): v128 {
  const part = times(lesser(splat(10), x), splat(-1.0 / 16));
  let power = mulAdd(mulAdd(mulAdd(part, splat(1.0 / 6), splat(0.5)), part, splat(1)), part, splat(1));
  power = times(power, power);
  power = times(power, power);
  power = times(power, power);
  return times(power, power);
}

export function addFog(batch: Batch): void {
  const perDepth = f32x4.neg(allZ(view.viewFromScreenDepth));
  const perW = f32x4.neg(allZ(view.viewFromScreenW));
  const near = splat(display.fogNear);
  const scale = splat(display.fogScale);
  const fog = splatInt(display.fogPixel | OPAQUE);
  const thickest = splat((f32(display.fogPixel >> 24) / 255) * 256);
  const isLinear = display.fog === Fog.Linear;
  for (let span = batch.start, end = batch.end; span !== end; span = after(span)) {
    let amount = times(minus(times(mulAdd(span.depth, perDepth, perW), span.w), near), scale);
    if (isLinear) {
      if (!i32x4.bitmask(f32x4.gt(amount, splat(0)))) continue;
      amount = smoothed(amount);
    } else {
      amount = minus(splat(1), decay(times(amount, amount)));
    }
    span.encoded = mixPixels(span.encoded, fog, rounded(times(amount, thickest)));
  }
}
