// Tone curves, with the constants that their authors published and that three.js uses.

import { after } from "../../support/arrays";
import { log2, power } from "../../support/powers";
import {
  along,
  choose,
  dot3,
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
} from "../../support/simd";
import { BACKDROP_SHOULDER, BACKDROP_WHITE } from "../backdrop-constants";
import { display } from "../context";
import { ToneMapping } from "../material-constants";
import { Batch, Span } from "./span";

// @inline
function weighed(span: Span, red: f32, green: f32, blue: f32): v128 {
  return dot3(span.red, span.green, span.blue, splat(red), splat(green), splat(blue));
}

// @inline
function setRgb(span: Span, red: v128, green: v128, blue: v128): void {
  span.red = red;
  span.green = green;
  span.blue = blue;
}

// @inline
function reinhard(light: v128): v128 {
  return over(light, plus(light, splat(1)));
}

// @inline
function acesCurve(x: v128): v128 {
  const above = mulAdd(plus(x, splat(0.0245786)), x, splat(-0.000090537));
  return over(above, mulAdd(mulAdd(x, splat(0.983729), splat(0.432951)), x, splat(0.238081)));
}

/** Nine factors and three channels just fit the registers, so each matrix has a loop of its own. */
function transformAll(batch: Batch, toRed: v128, toGreen: v128, toBlue: v128): void {
  for (let span = batch.start, end = batch.end; span !== end; span = after(span)) {
    const red = span.red;
    const green = span.green;
    const blue = span.blue;
    setRgb(span, along(red, green, blue, toRed), along(red, green, blue, toGreen), along(red, green, blue, toBlue));
  }
}

/** Stephen Hill's fit. */
function aces(batch: Batch, exposure: v128): void {
  const gain = times(exposure, splat(1 / 0.6));
  transformAll(
    batch,
    times(f32x4(0.59719, 0.35458, 0.04823, 0), gain),
    times(f32x4(0.076, 0.90834, 0.01566, 0), gain),
    times(f32x4(0.0284, 0.13383, 0.83777, 0), gain),
  );
  for (let span = batch.start, end = batch.end; span !== end; span = after(span)) {
    setRgb(span, acesCurve(span.red), acesCurve(span.green), acesCurve(span.blue));
  }
  transformAll(
    batch,
    f32x4(1.60475, -0.53108, -0.07367, 0),
    f32x4(-0.10208, 1.10813, -0.00605, 0),
    f32x4(-0.00327, -0.07276, 1.07602, 0),
  );
}

/** A sigmoid over 16.5 stops. */
function agxCurve(light: v128): v128 {
  const x = saturated(times(plus(log2(greater(splat(1e-10), light)), splat(12.47393)), splat(1 / 16.5)));
  const upper = mulAdd(mulAdd(mulAdd(x, splat(15.5), splat(-40.14)), x, splat(31.96)), x, splat(-6.868));
  return mulAdd(mulAdd(mulAdd(upper, x, splat(0.4298)), x, splat(0.1191)), x, splat(-0.00232));
}

function displayGamma(value: v128): v128 {
  return power(value, splat(2.2));
}

/** Troy Sobotka's, in Rec. 2020. The first matrix is the change of primaries and the inset in one. */
function agx(span: Span): void {
  setRgb(
    span,
    agxCurve(weighed(span, 0.54481, 0.37379, 0.0814)),
    agxCurve(weighed(span, 0.14042, 0.75414, 0.10545)),
    agxCurve(weighed(span, 0.08882, 0.17886, 0.73232)),
  );
  setRgb(
    span,
    displayGamma(weighed(span, 1.1271, -0.11061, -0.01649)),
    displayGamma(weighed(span, -0.14133, 1.15782, -0.01649)),
    displayGamma(weighed(span, -0.14133, -0.11061, 1.25194)),
  );
  setRgb(
    span,
    weighed(span, 1.6605, -0.5876, -0.0728),
    weighed(span, -0.1246, 1.1329, -0.0083),
    weighed(span, -0.0182, -0.1006, 1.1187),
  );
}

/** Where Khronos PBR Neutral starts to compress. Below it, a dielectric shows its own colour. */
const KNEE: f32 = 0.76;

// @inline
function neutral(span: Span): void {
  const least = lesser(splat(0.08), lesser(span.red, lesser(span.green, span.blue)));
  const offset = times(least, mulAdd(least, splat(-6.25), splat(1)));
  setRgb(span, minus(span.red, offset), minus(span.green, offset), minus(span.blue, offset));
  const peak = greater(span.red, greater(span.green, span.blue));
  const isBright = f32x4.gt(peak, splat(KNEE));
  if (!v128.any_true(isBright)) return;
  const lowered = minus(splat(1), over(splat((1 - KNEE) * (1 - KNEE)), plus(peak, splat(1 - 2 * KNEE))));
  const top = v128.and(isBright, lowered);
  const scale = choose(isBright, over(lowered, peak), splat(1));
  const whitening = v128.and(isBright, reinhard(times(minus(peak, lowered), splat(0.15))));
  setRgb(
    span,
    mix(times(span.red, scale), top, whitening),
    mix(times(span.green, scale), top, whitening),
    mix(times(span.blue, scale), top, whitening),
  );
}

// @inline
function backdropCurve(light: v128): v128 {
  const beyondWhite = minus(splat(1), over(splat(1), f32x4.sqrt(greater(splat(1), light))));
  return mulAdd(saturated(light), splat(f32(BACKDROP_WHITE)), times(beyondWhite, splat(f32(BACKDROP_SHOULDER))));
}

// @optional tones
export function mapTones(batch: Batch): void {
  const exposure = splat(display.exposure);
  const curve = display.toneMapping;
  if (curve === ToneMapping.Aces) {
    aces(batch, exposure);
    return;
  }
  for (let span = batch.start, end = batch.end; span !== end; span = after(span)) {
    setRgb(span, times(span.red, exposure), times(span.green, exposure), times(span.blue, exposure));
    if (curve === ToneMapping.Neutral) neutral(span);
    else if (curve === ToneMapping.Agx) agx(span);
    else if (curve === ToneMapping.Backdrop)
      setRgb(span, backdropCurve(span.red), backdropCurve(span.green), backdropCurve(span.blue));
    else if (curve === ToneMapping.Reinhard)
      setRgb(span, reinhard(span.red), reinhard(span.green), reinhard(span.blue));
  }
}
