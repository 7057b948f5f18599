// What the kernels do for glass, before and after its lighting module.
import { addressOf, after, bytesOf, nth } from "../../support/arrays";
import { reserve } from "../../support/context";
import { call as callModule } from "../../support/modules";
import { channelOf } from "../../support/pixels";
import {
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
  splat,
  splatInt,
  times,
} from "../../support/simd";
import { ADD_REFRACTED_LIGHT } from "../backdrop-constants";
import { display, frame } from "../context";
import { isGlass, materialOf } from "../draws";
import { Refraction, RefractionCall } from "../records/backdrop";
import { displayLight } from "./display";
import { Feature } from "./shader-key";
import { Batch, Rgba, reservePerSpan, Span, spanCountOf } from "./span";
import { surfaceOf } from "./surface";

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

// @optional glass
export function addRefractedLight(batch: Batch): void {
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
function straightChannel(overWhite: v128, shift: i32, passing: v128, perAlpha: v128): v128 {
  return i32x4.shl(rounded(times(minus(channelOf(overWhite, shift), passing), perAlpha)), shift);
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
  const blends = (batch.shaderKey & (Feature.Blends | Feature.Adds)) !== 0;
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
      i32x4.shl(blends ? splatInt(255) : rounded(alpha), 24),
    );
    span.encoded = v128.or(lower, upper);
    span.alpha = times(span.alpha, times(alpha, splat(1.0 / 255)));
  }
}
