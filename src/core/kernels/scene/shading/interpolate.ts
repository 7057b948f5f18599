// The attributes of each pixel. Uniform spans evaluate one surface's planes for four pixels at once, and share all but
// the last term with the spans under them. A mixed span evaluates each pixel's own plane for four attributes at once,
// and transposes.

import { addressOf, after, at, laneOf } from "../../support/arrays";
import { squared } from "../../support/powers";
import {
  allW,
  allX,
  allY,
  allZ,
  eachW,
  eachX,
  eachY,
  eachZ,
  greater,
  minus,
  mulAdd,
  over,
  plus,
  splat,
  splatInt,
  spread,
  times,
} from "../../support/simd";
import { MapSlot } from "../material-constants";
import { MipLevel } from "../records/materials";
import { atPixel, derivativeOverW, Plane } from "./plane";
import { Feature, mapOf, needsPositions } from "./shader-key";
import { Batch, columnsOfSpan, rowOfPixel, rowOfSpan, Span } from "./span";
import { Attribute, attributeOf, planeOf, surfaceOf } from "./surface";

/** One component of a plane at four columns, in the tile's first row. */
// @inline
function across(plane: Plane, component: i32, x: v128): v128 {
  return mulAdd(spread(laneOf(plane, component).perX), x, spread(laneOf(plane, component).origin));
}

// @inline
function perRow(plane: Plane, component: i32): v128 {
  return spread(laneOf(plane, component).perY);
}

/** The square of a step on the screen in texels, over w squared. The steps are those of u, v and 1 over w. */
// @inline
function stepSquared(span: Span, size: MipLevel, uStep: v128, vStep: v128, step: v128): v128 {
  const u = times(derivativeOverW(span.u, uStep, step), splat(size.width));
  const v = times(derivativeOverW(span.v, vStep, step), splat(size.height));
  return plus(times(u, u), times(v, v));
}

// @inline
function setColor(span: Span, red: v128, green: v128, blue: v128, alpha: v128): void {
  span.red = red;
  span.green = green;
  span.blue = blue;
  span.alpha = alpha;
}

// Each of these takes the uniform spans from `top` up to `end`.

// @inline
function interpolateW(top: Span, end: Span, plane: Plane, x: v128): void {
  const inverse = across(plane, 3, x);
  const step = perRow(plane, 3);
  for (let span = top; span !== end; span = after(span))
    span.w = over(splat(1), mulAdd(step, rowOfSpan(span), inverse));
}

// @inline
function interpolateNormals(top: Span, end: Span, plane: Plane, x: v128): void {
  const normalX = across(plane, 0, x);
  const normalY = across(plane, 1, x);
  const normalZ = across(plane, 2, x);
  const stepX = perRow(plane, 0);
  const stepY = perRow(plane, 1);
  const stepZ = perRow(plane, 2);
  for (let span = top; span !== end; span = after(span)) {
    const y = rowOfSpan(span);
    span.normalX = mulAdd(stepX, y, normalX);
    span.normalY = mulAdd(stepY, y, normalY);
    span.normalZ = mulAdd(stepZ, y, normalZ);
  }
}

// @inline
function interpolateColors(top: Span, end: Span, plane: Plane, x: v128): void {
  const red = across(plane, 0, x);
  const green = across(plane, 1, x);
  const blue = across(plane, 2, x);
  const alpha = across(plane, 3, x);
  for (let span = top; span !== end; span = after(span)) {
    const y = rowOfSpan(span);
    const w = span.w;
    span.red = times(mulAdd(perRow(plane, 0), y, red), w);
    span.green = times(mulAdd(perRow(plane, 1), y, green), w);
    span.blue = times(mulAdd(perRow(plane, 2), y, blue), w);
    span.alpha = times(mulAdd(perRow(plane, 3), y, alpha), w);
  }
}

/** It fills a whole stamp, which is cheaper than a loop. Spans beyond the uniform ones get their own colours later. */
// @inline
function spreadColor(top: Span, color: v128): void {
  // @unroll
  for (let down = 0; down < 4; down++) {
    setColor(at<Span>(addressOf(top), down), allX(color), allY(color), allZ(color), allW(color));
  }
}

/**
 * With U, V and Q for u, v and 1 over w, u changes by (U' Q - U Q') w^2 from pixel to pixel. The bracket is constant
 * along the direction of the step, so that of a step down is computed once, and that of a step across is linear in y.
 */
// @inline
function interpolateUvs(top: Span, end: Span, plane: Plane, x: v128, size: v128): void {
  const u = across(plane, 0, x);
  const v = across(plane, 1, x);
  const q = across(plane, 2, x);
  const down = times(plane.perY, size);
  const uDown = minus(times(allX(down), q), times(times(u, allX(size)), allZ(down)));
  const vDown = minus(times(allY(down), q), times(times(v, allY(size)), allZ(down)));
  const alongY = plus(squared(uDown), squared(vDown));
  const sideways = times(plane.perX, size);
  const origin = times(plane.origin, size);
  const acrossAtTop = minus(times(sideways, allZ(origin)), times(origin, allZ(sideways)));
  const acrossPerRow = minus(times(sideways, allZ(down)), times(down, allZ(sideways)));
  const uStep = perRow(plane, 0);
  const vStep = perRow(plane, 1);
  const qStep = allZ(down);
  for (let span = top; span !== end; span = after(span)) {
    const y = rowOfSpan(span);
    const w = over(splat(1), mulAdd(qStep, y, q));
    span.u = times(mulAdd(uStep, y, u), w);
    span.v = times(mulAdd(vStep, y, v), w);
    const squares = squared(mulAdd(acrossPerRow, y, acrossAtTop));
    const square = squared(w);
    span.footprint = times(times(greater(plus(allX(squares), allY(squares)), alongY), square), square);
  }
}

/** Returns the span after the uniform ones. */
// @inline
function interpolateUniform(top: Span, key: i32, needsW: bool, size: v128): Span {
  const end = at<Span>(addressOf(top), top.uniformRows);
  const surface = surfaceOf(top, 0);
  const x = columnsOfSpan(top);
  if (needsW) interpolateW(top, end, planeOf(surface, Attribute.Normal), x);
  if (key & Feature.Lit) interpolateNormals(top, end, planeOf(surface, Attribute.Normal), x);
  const color = planeOf(surface, Attribute.Color);
  if (key & Feature.Solid) {
    for (let span = top; span !== end; span = after(span)) {
      span.encoded = splatInt(surface.pixel);
      span.alpha = allW(color.origin);
    }
  } else if (key & Feature.VertexColors) {
    interpolateColors(top, end, color, x);
  } else {
    spreadColor(top, color.origin);
  }
  if (key & Feature.Textured) interpolateUvs(top, end, planeOf(surface, Attribute.Texture), x, size);
  return end;
}

// @inline
function mixedStepSquared(span: Span, size: MipLevel, a: v128, b: v128, c: v128, d: v128): v128 {
  return stepSquared(span, size, eachX(a, b, c, d), eachY(a, b, c, d), eachZ(a, b, c, d));
}

// @inline
function interpolateMixedTexture(span: Span, x: v128, y: v128, size: MipLevel): void {
  const p0 = attributeOf(span, 0, Attribute.Texture);
  const p1 = attributeOf(span, 1, Attribute.Texture);
  const p2 = attributeOf(span, 2, Attribute.Texture);
  const p3 = attributeOf(span, 3, Attribute.Texture);
  const a = atPixel(p0, allX(x), rowOfPixel(y, 0));
  const b = atPixel(p1, allY(x), rowOfPixel(y, 1));
  const c = atPixel(p2, allZ(x), rowOfPixel(y, 2));
  const d = atPixel(p3, allW(x), rowOfPixel(y, 3));
  const w = over(splat(1), eachZ(a, b, c, d));
  span.u = times(eachX(a, b, c, d), w);
  span.v = times(eachY(a, b, c, d), w);
  const alongX = mixedStepSquared(span, size, p0.perX, p1.perX, p2.perX, p3.perX);
  const alongY = mixedStepSquared(span, size, p0.perY, p1.perY, p2.perY, p3.perY);
  span.footprint = times(greater(alongX, alongY), times(w, w));
}

// @inline
function setMixedColor(span: Span, a: v128, b: v128, c: v128, d: v128): void {
  setColor(span, eachX(a, b, c, d), eachY(a, b, c, d), eachZ(a, b, c, d), eachW(a, b, c, d));
}

// @inline
function interpolateMixed(span: Span, key: i32, needsW: bool, size: MipLevel): void {
  const x = columnsOfSpan(span);
  const y = rowOfSpan(span);
  if (needsW || key & Feature.Lit) {
    const a = atPixel(attributeOf(span, 0, Attribute.Normal), allX(x), rowOfPixel(y, 0));
    const b = atPixel(attributeOf(span, 1, Attribute.Normal), allY(x), rowOfPixel(y, 1));
    const c = atPixel(attributeOf(span, 2, Attribute.Normal), allZ(x), rowOfPixel(y, 2));
    const d = atPixel(attributeOf(span, 3, Attribute.Normal), allW(x), rowOfPixel(y, 3));
    span.normalX = eachX(a, b, c, d);
    span.normalY = eachY(a, b, c, d);
    span.normalZ = eachZ(a, b, c, d);
    if (needsW) span.w = over(splat(1), eachW(a, b, c, d));
  }
  const p0 = attributeOf(span, 0, Attribute.Color);
  const p1 = attributeOf(span, 1, Attribute.Color);
  const p2 = attributeOf(span, 2, Attribute.Color);
  const p3 = attributeOf(span, 3, Attribute.Color);
  if (key & Feature.Solid) {
    const left = surfaceOf(span, 0).pixel;
    span.encoded = i32x4(left, surfaceOf(span, 1).pixel, surfaceOf(span, 2).pixel, surfaceOf(span, 3).pixel);
    span.alpha = eachW(p0.origin, p1.origin, p2.origin, p3.origin);
  } else if (key & Feature.VertexColors) {
    const a = times(atPixel(p0, allX(x), rowOfPixel(y, 0)), allX(span.w));
    const b = times(atPixel(p1, allY(x), rowOfPixel(y, 1)), allY(span.w));
    const c = times(atPixel(p2, allZ(x), rowOfPixel(y, 2)), allZ(span.w));
    setMixedColor(span, a, b, c, times(atPixel(p3, allW(x), rowOfPixel(y, 3)), allW(span.w)));
  } else {
    setMixedColor(span, p0.origin, p1.origin, p2.origin, p3.origin);
  }
  if (key & Feature.Textured) interpolateMixedTexture(span, x, y, size);
}

export function interpolate(batch: Batch): void {
  const key = batch.shaderKey;
  const needsW = needsPositions(key) || (key & (Feature.VertexColors | Feature.Fogged)) !== 0;
  const level = at<MipLevel>(key & Feature.Textured ? mapOf(batch.draw, MapSlot.Color).texture.levels : 0, 0);
  const size = f32x4(level.width, level.height, 1, 0);
  for (let span = batch.start, end = batch.end; span !== end; ) {
    if (span.uniformRows > 0) {
      span = interpolateUniform(span, key, needsW, size);
    } else {
      interpolateMixed(span, key, needsW, level);
      span = after(span);
    }
  }
}
