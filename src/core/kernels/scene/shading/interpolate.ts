// The attributes of each pixel. Uniform spans evaluate one surface's planes for four pixels at once, and share all but
// the last term with the spans under them. A mixed span evaluates each pixel's own plane for four attributes at once,
// and transposes.

import { addressOf, after, at, nth } from "../../support/arrays";
import {
  allW,
  allX,
  allY,
  allZ,
  eachW,
  eachX,
  eachY,
  eachZ,
  mulAdd,
  over,
  splat,
  splatInt,
  times,
} from "../../support/simd";
import { acrossPlane, atPixelOf, Plane, perRow } from "./plane";
import { Feature, needsPositions } from "./shader-key";
import { Batch, columnsOfSpan, rowOfSpan, Span } from "./span";
import { Attribute, attributeOf, planeOf, surfaceOf } from "./surface";

// @inline
function setColor(span: Span, red: v128, green: v128, blue: v128, alpha: v128): void {
  span.red = red;
  span.green = green;
  span.blue = blue;
  span.alpha = alpha;
}

// Each of these takes the uniform spans from `top` up to `end`. With no `end` it fills a whole stamp, which is cheaper than a
// loop. Spans beyond the uniform ones get their own values later.

// @inline
function interpolateW(top: Span, end: Span, plane: Plane, x: v128): void {
  const inverse = acrossPlane(plane, 3, x);
  const step = perRow(plane, 3);
  for (let span = top; span !== end; span = after(span))
    span.w = over(splat(1), mulAdd(step, rowOfSpan(span), inverse));
}

// @inline
function interpolateNormals(top: Span, plane: Plane, x: v128): void {
  const normalX = acrossPlane(plane, 0, x);
  const normalY = acrossPlane(plane, 1, x);
  const normalZ = acrossPlane(plane, 2, x);
  const stepX = perRow(plane, 0);
  const stepY = perRow(plane, 1);
  const stepZ = perRow(plane, 2);
  // @unroll
  for (let down = 0; down < 4; down++) {
    const span = nth(top, down);
    const y = rowOfSpan(span);
    span.normalX = mulAdd(stepX, y, normalX);
    span.normalY = mulAdd(stepY, y, normalY);
    span.normalZ = mulAdd(stepZ, y, normalZ);
  }
}

// @inline
function interpolateColors(top: Span, end: Span, plane: Plane, x: v128): void {
  const red = acrossPlane(plane, 0, x);
  const green = acrossPlane(plane, 1, x);
  const blue = acrossPlane(plane, 2, x);
  const alpha = acrossPlane(plane, 3, x);
  for (let span = top; span !== end; span = after(span)) {
    const y = rowOfSpan(span);
    const w = span.w;
    span.red = times(mulAdd(perRow(plane, 0), y, red), w);
    span.green = times(mulAdd(perRow(plane, 1), y, green), w);
    span.blue = times(mulAdd(perRow(plane, 2), y, blue), w);
    span.alpha = times(mulAdd(perRow(plane, 3), y, alpha), w);
  }
}

// @inline
function spreadColor(top: Span, color: v128): void {
  // @unroll
  for (let down = 0; down < 4; down++) {
    setColor(at<Span>(addressOf(top), down), allX(color), allY(color), allZ(color), allW(color));
  }
}

/** Returns the span after the uniform ones. */
// @inline
function interpolateUniform(top: Span, key: i32, needsW: bool): Span {
  const end = at<Span>(addressOf(top), top.uniformRows);
  const surface = surfaceOf(top, 0);
  const x = columnsOfSpan(top);
  if (needsW) interpolateW(top, end, planeOf(surface, Attribute.Normal), x);
  if (key & Feature.Lit) interpolateNormals(top, planeOf(surface, Attribute.Normal), x);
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
  return end;
}

// @inline
function setMixedColor(span: Span, a: v128, b: v128, c: v128, d: v128): void {
  setColor(span, eachX(a, b, c, d), eachY(a, b, c, d), eachZ(a, b, c, d), eachW(a, b, c, d));
}

// @inline
function interpolateMixed(span: Span, key: i32, needsW: bool): void {
  const x = columnsOfSpan(span);
  const y = rowOfSpan(span);
  if (needsW || key & Feature.Lit) {
    const a = atPixelOf(attributeOf(span, 0, Attribute.Normal), 0, x, y);
    const b = atPixelOf(attributeOf(span, 1, Attribute.Normal), 1, x, y);
    const c = atPixelOf(attributeOf(span, 2, Attribute.Normal), 2, x, y);
    const d = atPixelOf(attributeOf(span, 3, Attribute.Normal), 3, x, y);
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
    const a = times(atPixelOf(p0, 0, x, y), allX(span.w));
    const b = times(atPixelOf(p1, 1, x, y), allY(span.w));
    const c = times(atPixelOf(p2, 2, x, y), allZ(span.w));
    setMixedColor(span, a, b, c, times(atPixelOf(p3, 3, x, y), allW(span.w)));
  } else {
    setMixedColor(span, p0.origin, p1.origin, p2.origin, p3.origin);
  }
}

export function interpolate(batch: Batch): void {
  const key = batch.shaderKey;
  const needsW = needsPositions(key) || (key & (Feature.VertexColors | Feature.Fogged)) !== 0;
  for (let span = batch.start, end = batch.end; span !== end; ) {
    if (span.uniformRows > 0) {
      span = interpolateUniform(span, key, needsW);
    } else {
      interpolateMixed(span, key, needsW);
      span = after(span);
    }
  }
}

/** Sets the spans' w alone. */
export function findWs(batch: Batch): void {
  for (let span = batch.start, end = batch.end; span !== end; ) {
    const x = columnsOfSpan(span);
    const plane = attributeOf(span, 0, Attribute.Normal);
    if (span.uniformRows > 0) {
      const stampEnd = nth(span, span.uniformRows);
      interpolateW(span, stampEnd, plane, x);
      span = stampEnd;
    } else {
      const y = rowOfSpan(span);
      const b = atPixelOf(attributeOf(span, 1, Attribute.Normal), 1, x, y);
      const c = atPixelOf(attributeOf(span, 2, Attribute.Normal), 2, x, y);
      const d = atPixelOf(attributeOf(span, 3, Attribute.Normal), 3, x, y);
      span.w = over(splat(1), eachW(atPixelOf(plane, 0, x, y), b, c, d));
      span = after(span);
    }
  }
}
