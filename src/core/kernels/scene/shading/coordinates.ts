// Where each pixel reads the colour map, and its footprint there.
//
// With U, V and Q for u, v and 1 over w, u changes by (U' Q - U Q') w^2 from one pixel to the next. The bracket is
// constant along the direction of the step: that of a step across is linear in y, and that of a step down in x.

import { TILE_SIZE } from "../../raster/constants";
import { addressOf, after, at, laneOf, nth } from "../../support/arrays";
import { squared } from "../../support/powers";
import {
  allX,
  allY,
  allZ,
  eachW,
  eachX,
  eachY,
  eachZ,
  greater,
  leastLane,
  lesser,
  minus,
  mulAdd,
  over,
  plus,
  splat,
  times,
} from "../../support/simd";
import { MapRecord, MipLevel } from "../records/materials";
import { acrossPlane, atPixelOf, Plane, perRow } from "./plane";
import { setFootprintRange } from "./sample";
import { Batch, columnsOfSpan, rowOfSpan, Span } from "./span";
import { Attribute, attributeOf } from "./surface";

/**
 * The last lane of a surface's plane is 0 until it fills a stamp. Then it is one of these, which tells whether it magnifies
 * its maps all over the tile. If so, it serves as the footprint of every pixel.
 */
const MAGNIFIES: f32 = 1e-20;
const MAY_MINIFY: f32 = -1;

/** The brackets of a step across, in the first two lanes. They are `atTop + perRow * y`, in texels. */
// @inline
function acrossAtTop(plane: Plane, size: v128): v128 {
  const step = times(plane.perX, size);
  return minus(times(step, allZ(plane.origin)), times(times(plane.origin, size), allZ(step)));
}

// @inline
function acrossPerRow(plane: Plane, size: v128): v128 {
  const step = times(plane.perX, size);
  return minus(times(step, allZ(plane.perY)), times(times(plane.perY, size), allZ(step)));
}

/** The square of the bracket of a step down, in texels, where the plane has `u`, `v` and `q`. */
// @inline
function downSquared(plane: Plane, size: v128, u: v128, v: v128, q: v128): v128 {
  const step = times(plane.perY, size);
  const alongU = minus(times(allX(step), q), times(times(u, allX(size)), allZ(step)));
  return plus(squared(alongU), squared(minus(times(allY(step), q), times(times(v, allY(size)), allZ(step)))));
}

/** The brackets are greatest, and Q is least, at corners of the tile. */
function magnifiesInTile(plane: Plane, size: v128, leastMinified: f32): bool {
  const x = f32x4(-1, f32(TILE_SIZE), -1, f32(TILE_SIZE));
  const y = f32x4(-1, -1, f32(TILE_SIZE), f32(TILE_SIZE));
  const topQ = acrossPlane(plane, 2, x);
  const atTop = acrossAtTop(plane, size);
  const step = acrossPerRow(plane, size);
  const across = plus(squared(mulAdd(allX(step), y, allX(atTop))), squared(mulAdd(allY(step), y, allY(atTop))));
  const down = downSquared(plane, size, acrossPlane(plane, 0, x), acrossPlane(plane, 1, x), topQ);
  const leastQ = greater(splat(0), leastLane(mulAdd(perRow(plane, 2), y, topQ)));
  // With a margin for rounding.
  const limit = times(squared(squared(leastQ)), splat(leastMinified * 0.99));
  return i32x4.all_true(f32x4.lt(greater(across, down), limit));
}

/** Sets a span's u and v, and returns its w. */
// @inline
function setUniformCoordinates(span: Span, u: v128, v: v128, q: v128, uStep: v128, vStep: v128, qStep: v128): v128 {
  const y = rowOfSpan(span);
  const w = over(splat(1), mulAdd(qStep, y, q));
  span.u = times(mulAdd(uStep, y, u), w);
  span.v = times(mulAdd(vStep, y, v), w);
  return w;
}

/** The square of the bracket of a step, in texels, from U, V and Q, and that step of each pixel's plane. */
// @inline
function bracketSquared(u: v128, v: v128, q: v128, size: v128, a: v128, b: v128, c: v128, d: v128): v128 {
  const qStep = eachZ(a, b, c, d);
  const alongU = times(minus(times(eachX(a, b, c, d), q), times(u, qStep)), allX(size));
  return plus(squared(alongU), squared(times(minus(times(eachY(a, b, c, d), q), times(v, qStep)), allY(size))));
}

/** Sets a span's u and v, and returns its footprints. */
// @inline
function setMixedCoordinates(span: Span, size: v128): v128 {
  const x = columnsOfSpan(span);
  const y = rowOfSpan(span);
  const p0 = attributeOf(span, 0, Attribute.Texture);
  const p1 = attributeOf(span, 1, Attribute.Texture);
  const p2 = attributeOf(span, 2, Attribute.Texture);
  const p3 = attributeOf(span, 3, Attribute.Texture);
  const a = atPixelOf(p0, 0, x, y);
  const b = atPixelOf(p1, 1, x, y);
  const c = atPixelOf(p2, 2, x, y);
  const d = atPixelOf(p3, 3, x, y);
  const u = eachX(a, b, c, d);
  const v = eachY(a, b, c, d);
  const q = eachZ(a, b, c, d);
  const w = over(splat(1), q);
  span.u = times(u, w);
  span.v = times(v, w);
  if (i32x4.bitmask(f32x4.gt(eachW(a, b, c, d), splat(0))) === 15) return splat(MAGNIFIES);
  const across = bracketSquared(u, v, q, size, p0.perX, p1.perX, p2.perX, p3.perX);
  const down = bracketSquared(u, v, q, size, p0.perY, p1.perY, p2.perY, p3.perY);
  return greater(splat(0), times(times(greater(across, down), squared(w)), squared(w)));
}

/** Sets the spans' coordinates, and the range of their footprints. */
// @optional textures
export function interpolateCoordinates(batch: Batch, map: MapRecord): void {
  const level = at<MipLevel>(map.texture.levels, 0);
  const size = f32x4(level.width, level.height, 1, 0);
  const leastMinified = map.leastMinified;
  let least = splat(Infinity);
  let greatest = splat(0);
  for (let span = batch.start, end = batch.end; span !== end; ) {
    if (span.uniformRows === 0) {
      const footprint = setMixedCoordinates(span, size);
      span.footprint = footprint;
      // Pixels that are masked out become NaN, which the range ignores.
      least = lesser(least, v128.or(footprint, v128.not(span.mask)));
      greatest = greater(greatest, v128.and(footprint, span.mask));
      span = after(span);
      continue;
    }
    const stampEnd = nth(span, span.uniformRows);
    const plane = attributeOf(span, 0, Attribute.Texture);
    const verdict = addressOf(laneOf(plane, 3));
    if (load<f32>(verdict) === 0)
      store<f32>(verdict, magnifiesInTile(plane, size, leastMinified) ? MAGNIFIES : MAY_MINIFY);
    const x = columnsOfSpan(span);
    const u = acrossPlane(plane, 0, x);
    const v = acrossPlane(plane, 1, x);
    const q = acrossPlane(plane, 2, x);
    const uStep = perRow(plane, 0);
    const vStep = perRow(plane, 1);
    const qStep = perRow(plane, 2);
    if (load<f32>(verdict) > 0) {
      // @unroll
      for (let down = 0; down < 4; down++) {
        setUniformCoordinates(nth(span, down), u, v, q, uStep, vStep, qStep);
        nth(span, down).footprint = splat(MAGNIFIES);
      }
      least = lesser(least, splat(MAGNIFIES));
      greatest = greater(greatest, splat(MAGNIFIES));
      span = stampEnd;
      continue;
    }
    const down = downSquared(plane, size, u, v, q);
    const atTop = acrossAtTop(plane, size);
    const step = acrossPerRow(plane, size);
    do {
      const squaredW = squared(setUniformCoordinates(span, u, v, q, uStep, vStep, qStep));
      const across = squared(mulAdd(step, rowOfSpan(span), atTop));
      const longer = greater(plus(allX(across), allY(across)), down);
      const footprint = greater(splat(0), times(times(longer, squaredW), squaredW));
      span.footprint = footprint;
      least = lesser(least, footprint);
      greatest = greater(greatest, footprint);
      span = after(span);
    } while (span !== stampEnd);
  }
  setFootprintRange(least, greatest);
}
