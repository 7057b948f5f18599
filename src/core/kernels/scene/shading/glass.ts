// What the kernels do for glass, before and after its lighting module.
import { addressOf, after, bytesOf, nth } from "../../support/arrays";
import { reserve } from "../../support/context";
import { call as callModule } from "../../support/modules";
import { channelOf } from "../../support/pixels";
import {
  choose,
  dot3,
  eachX,
  eachY,
  eachZ,
  greater,
  inverseLength,
  lengthOf,
  lesser,
  minus,
  mulAdd,
  over,
  rounded,
  saturated,
  splat,
  splatInt,
  times,
} from "../../support/simd";
import { ADD_REFRACTED_LIGHT } from "../backdrop-constants";
import { display, frame, pass } from "../context";
import { isGlass, materialOf } from "../draws";
import { Refraction, RefractionCall } from "../records/backdrop";
import { displayLight } from "./display";
import { byteOf } from "./encode";
import { Feature } from "./shader-key";
import { Batch, Rgba, reservePerSpan, Span, spanCountOf } from "./span";
import { facetOf, surfaceOf } from "./surface";

export const refractions: Refraction = reservePerSpan<Refraction>();
const sampling = changetype<RefractionCall>(reserve(bytesOf<RefractionCall>()));
/** The light of each span, and in place of its alpha the bytes that it has before white. */
const keptBuffer = reservePerSpan<Rgba>();

/** The pixels' normals, times one column of their objects' normal matrices. */
// @inline
function alongAxis(span: Span, a: v128, b: v128, c: v128, d: v128): v128 {
  return dot3(span.normalX, span.normalY, span.normalZ, eachX(a, b, c, d), eachY(a, b, c, d), eachZ(a, b, c, d));
}

/** A thickness is in the geometry's units. In those, a step along the normal n has the length |M^-1 n|. */
// @optional glass
export function findThicknessScales(batch: Batch): void {
  for (let span = batch.start, own = refractions; span !== batch.end; span = after(span), own = after(own)) {
    const a = surfaceOf(span, 0).object;
    const b = surfaceOf(span, 1).object;
    const c = surfaceOf(span, 2).object;
    const d = surfaceOf(span, 3).object;
    const x = alongAxis(span, a.normalX, b.normalX, c.normalX, d.normalX);
    const y = alongAxis(span, a.normalY, b.normalY, c.normalY, d.normalY);
    const z = alongAxis(span, a.normalZ, b.normalZ, c.normalZ, d.normalZ);
    const divisors = f32x4(a.normalDivisor, b.normalDivisor, c.normalDivisor, d.normalDivisor);
    own.scale = times(times(divisors, lengthOf(span.normalX, span.normalY, span.normalZ)), inverseLength(x, y, z));
  }
}

// @inline
function backAt(span: Span, pixel: i32): i32 {
  return -i32(facetOf(surfaceOf(span, pixel)).showsBack);
}

/** A back face looks into the backdrop without far walls, or it would show itself. */
function chooseBackdrops(batch: Batch): void {
  const newest = frame.backdrop.newestSet;
  for (let span = batch.start, own = refractions; span !== batch.end; span = after(span), own = after(own)) {
    const backs = newest ? i32x4(backAt(span, 0), backAt(span, 1), backAt(span, 2), backAt(span, 3)) : splatInt(0);
    own.firstLevel = v128.andnot(splatInt(newest), pass.isBackdrop ? splatInt(-1) : backs);
  }
}

// @optional glass
export function addRefractedLight(batch: Batch): void {
  chooseBackdrops(batch);
  sampling.backdrop = frame.backdrop;
  sampling.colors = addressOf(batch.start) + offsetof<Span>("red");
  sampling.colorPitch = bytesOf<Span>();
  sampling.refractions = refractions;
  sampling.count = spanCountOf(batch);
  sampling.disperses = f32x4.extract_lane(materialOf(batch.draw).refraction, 3) > 0;
  callModule(frame.backdrop.module, ADD_REFRACTED_LIGHT, addressOf(sampling));
}

/** Whether whatever the picture is laid over may show through the batch. */
// @inline
export function isSeeThrough(batch: Batch): bool {
  const key = batch.shaderKey;
  if (!(key & Feature.Detailed && key & Feature.Lit)) return false;
  return isGlass(materialOf(batch.draw)) && display.backgroundPixel >> 24 !== 0xff;
}

// @inline
function blends(batch: Batch): bool {
  return (batch.shaderKey & (Feature.Blends | Feature.Adds)) !== 0;
}

// @inline
function straightChannel(overWhite: v128, shift: i32, passing: v128, perAlpha: v128): v128 {
  return i32x4.shl(rounded(times(minus(channelOf(overWhite, shift), passing), perAlpha)), shift);
}

// @inline
function straightLight(light: v128, share: v128, alpha: v128, white: v128): v128 {
  return over(mulAdd(minus(share, minus(splat(1), alpha)), white, light), alpha);
}

/** `displaySeeThrough` for a far wall. The backdrop's alpha mixes light and not bytes, so it needs displaying only once. */
function displayFarWall(batch: Batch, white: v128): void {
  const count = spanCountOf(batch);
  for (let index = 0; index < count; index++) {
    const span = nth(batch.start, index);
    const passing = nth(refractions, index);
    const least = lesser(passing.red, lesser(passing.green, passing.blue));
    const steps = greater(splat(1), f32x4.ceil(mulAdd(saturated(least), splat(-255), splat(255))));
    const alpha = times(steps, splat(1.0 / 255));
    span.red = straightLight(span.red, passing.red, alpha, white);
    span.green = straightLight(span.green, passing.green, alpha, white);
    span.blue = straightLight(span.blue, passing.blue, alpha, white);
    nth(keptBuffer, index).alpha = alpha;
  }
  displayLight(batch);
  for (let index = 0; index < count; index++) {
    const span = nth(batch.start, index);
    const alpha = nth(keptBuffer, index).alpha;
    if (blends(batch)) span.alpha = times(span.alpha, alpha);
    else span.encoded = choose(splatInt(0xffffff), span.encoded, i32x4.shl(byteOf(alpha), 24));
  }
}

/**
 * In place of `displayLight`. Glass lets each colour through by its own share, but a pixel has one alpha. So it is
 * displayed twice, as it looks before black and before white. What shows through is the least that any channel gains
 * from the white, and the colour is then the one that gives the second look exactly, over a white page. Over a dark
 * page, the glass keeps its reflections and shows its tint.
 */
// @optional glass
export function displaySeeThrough(batch: Batch): void {
  const count = spanCountOf(batch);
  const white = splat(1 / frame.backdrop.exposure);
  if (pass.isBackdrop) {
    displayFarWall(batch, white);
    return;
  }
  for (let index = 0; index < count; index++) {
    const span = nth(batch.start, index);
    const kept = nth(keptBuffer, index);
    const passing = nth(refractions, index);
    kept.red = span.red;
    kept.green = span.green;
    kept.blue = span.blue;
    span.red = mulAdd(passing.red, white, span.red);
    span.green = mulAdd(passing.green, white, span.green);
    span.blue = mulAdd(passing.blue, white, span.blue);
  }
  displayLight(batch);
  for (let index = 0; index < count; index++) {
    const span = nth(batch.start, index);
    const kept = nth(keptBuffer, index);
    span.red = kept.red;
    span.green = kept.green;
    span.blue = kept.blue;
    kept.alpha = span.encoded;
  }
  displayLight(batch);
  for (let index = 0; index < count; index++) {
    const span = nth(batch.start, index);
    const overWhite = nth(keptBuffer, index).alpha;
    const gains = i8x16.sub_sat_u(overWhite, span.encoded);
    const passing = lesser(channelOf(gains, 0), lesser(channelOf(gains, 8), channelOf(gains, 16)));
    const alpha = minus(splat(255), passing);
    const perAlpha = over(splat(255), greater(splat(1), alpha));
    const lower = v128.or(
      straightChannel(overWhite, 0, passing, perAlpha),
      straightChannel(overWhite, 8, passing, perAlpha),
    );
    const upper = v128.or(
      straightChannel(overWhite, 16, passing, perAlpha),
      i32x4.shl(blends(batch) ? splatInt(255) : rounded(alpha), 24),
    );
    span.encoded = v128.or(lower, upper);
    span.alpha = times(span.alpha, times(alpha, splat(1.0 / 255)));
  }
}
