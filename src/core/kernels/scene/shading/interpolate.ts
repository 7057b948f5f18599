// The attributes of each pixel. Uniform quads evaluate one surface's planes for four pixels at once, and share all but
// the last term with the quads under them. A mixed quad evaluates each pixel's own plane for four attributes at once,
// and transposes.

import { addressOf, after, at, laneOf, wordAt } from "../../support/arrays";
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
import { Feature, mapOf, needsSpots } from "./program";
import { Batch, columnsOfQuad, Quad, rowOfQuad } from "./quad";
import { Attribute, planeOf, Surface } from "./surface";
import { Plane } from "./weights";

// @inline
export function surfaceOf(quad: Quad, pixel: i32): Surface {
  return changetype<Surface>(wordAt(addressOf(quad) + offsetof<Quad>("surfaces"), pixel));
}

/** One component of a plane at four columns, in the tile's first row. */
// @inline
function across(plane: Plane, component: i32, x: v128): v128 {
  return mulAdd(spread(laneOf(plane, component).perX), x, spread(laneOf(plane, component).origin));
}

// @inline
function perRow(plane: Plane, component: i32): v128 {
  return spread(laneOf(plane, component).perY);
}

// @inline
export function atPixel(plane: Plane, x: v128, y: v128): v128 {
  return mulAdd(plane.perY, y, mulAdd(plane.perX, x, plane.origin));
}

/** The square of a step on the screen in texels, over w squared. The steps are those of u, v and 1 over w. */
// @inline
function stepSquared(quad: Quad, size: MipLevel, uStep: v128, vStep: v128, step: v128): v128 {
  const u = times(minus(uStep, times(quad.u, step)), splat(size.width));
  const v = times(minus(vStep, times(quad.v, step)), splat(size.height));
  return plus(times(u, u), times(v, v));
}

// @inline
function setColor(quad: Quad, red: v128, green: v128, blue: v128, alpha: v128): void {
  quad.red = red;
  quad.green = green;
  quad.blue = blue;
  quad.alpha = alpha;
}

// Each of these takes the uniform quads from `top` up to `end`.

// @inline
function interpolateW(top: Quad, end: Quad, plane: Plane, x: v128): void {
  const inverse = across(plane, 3, x);
  const step = perRow(plane, 3);
  for (let quad = top; quad !== end; quad = after(quad))
    quad.w = over(splat(1), mulAdd(step, rowOfQuad(quad), inverse));
}

// @inline
function interpolateNormals(top: Quad, end: Quad, plane: Plane, x: v128): void {
  const normalX = across(plane, 0, x);
  const normalY = across(plane, 1, x);
  const normalZ = across(plane, 2, x);
  const stepX = perRow(plane, 0);
  const stepY = perRow(plane, 1);
  const stepZ = perRow(plane, 2);
  for (let quad = top; quad !== end; quad = after(quad)) {
    const y = rowOfQuad(quad);
    quad.normalX = mulAdd(stepX, y, normalX);
    quad.normalY = mulAdd(stepY, y, normalY);
    quad.normalZ = mulAdd(stepZ, y, normalZ);
  }
}

// @inline
function interpolateColors(top: Quad, end: Quad, plane: Plane, x: v128): void {
  const red = across(plane, 0, x);
  const green = across(plane, 1, x);
  const blue = across(plane, 2, x);
  const alpha = across(plane, 3, x);
  for (let quad = top; quad !== end; quad = after(quad)) {
    const y = rowOfQuad(quad);
    const w = quad.w;
    quad.red = times(mulAdd(perRow(plane, 0), y, red), w);
    quad.green = times(mulAdd(perRow(plane, 1), y, green), w);
    quad.blue = times(mulAdd(perRow(plane, 2), y, blue), w);
    quad.alpha = times(mulAdd(perRow(plane, 3), y, alpha), w);
  }
}

/** It fills a whole stamp, which is cheaper than a loop. Quads beyond the uniform ones get their own colours later. */
// @inline
function spreadColor(top: Quad, color: v128): void {
  // @unroll
  for (let down = 0; down < 4; down++) {
    setColor(at<Quad>(addressOf(top), down), allX(color), allY(color), allZ(color), allW(color));
  }
}

/**
 * With U, V and Q for u, v and 1 over w, u changes by (U' Q - U Q') w^2 from pixel to pixel. The bracket is constant
 * along the direction of the step, so that of a step down is computed once, and that of a step across is linear in y.
 */
// @inline
function interpolateUvs(top: Quad, end: Quad, plane: Plane, x: v128, size: v128): void {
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
  for (let quad = top; quad !== end; quad = after(quad)) {
    const y = rowOfQuad(quad);
    const w = over(splat(1), mulAdd(qStep, y, q));
    quad.u = times(mulAdd(uStep, y, u), w);
    quad.v = times(mulAdd(vStep, y, v), w);
    const squares = squared(mulAdd(acrossPerRow, y, acrossAtTop));
    const square = squared(w);
    quad.footprint = times(times(greater(plus(allX(squares), allY(squares)), alongY), square), square);
  }
}

/** Returns the quad after the uniform ones. */
// @inline
function interpolateUniform(top: Quad, program: i32, needsW: bool, size: v128): Quad {
  const end = at<Quad>(addressOf(top), top.uniformRows);
  const surface = surfaceOf(top, 0);
  const x = columnsOfQuad(top);
  if (needsW) interpolateW(top, end, planeOf(surface, Attribute.Normal), x);
  if (program & Feature.Lit) interpolateNormals(top, end, planeOf(surface, Attribute.Normal), x);
  const color = planeOf(surface, Attribute.Color);
  if (program & Feature.Solid) {
    for (let quad = top; quad !== end; quad = after(quad)) {
      quad.encoded = splatInt(surface.pixel);
      quad.alpha = allW(color.origin);
    }
  } else if (program & Feature.VertexColors) {
    interpolateColors(top, end, color, x);
  } else {
    spreadColor(top, color.origin);
  }
  if (program & Feature.Textured) interpolateUvs(top, end, planeOf(surface, Attribute.Texture), x, size);
  return end;
}

// @inline
export function attributeOf(quad: Quad, pixel: i32, attribute: Attribute): Plane {
  return planeOf(surfaceOf(quad, pixel), attribute);
}

// @inline
function mixedStepSquared(quad: Quad, size: MipLevel, a: v128, b: v128, c: v128, d: v128): v128 {
  return stepSquared(quad, size, eachX(a, b, c, d), eachY(a, b, c, d), eachZ(a, b, c, d));
}

// @inline
function interpolateMixedTexture(quad: Quad, x: v128, y: v128, size: MipLevel): void {
  const p0 = attributeOf(quad, 0, Attribute.Texture);
  const p1 = attributeOf(quad, 1, Attribute.Texture);
  const p2 = attributeOf(quad, 2, Attribute.Texture);
  const p3 = attributeOf(quad, 3, Attribute.Texture);
  const a = atPixel(p0, allX(x), y);
  const b = atPixel(p1, allY(x), y);
  const c = atPixel(p2, allZ(x), y);
  const d = atPixel(p3, allW(x), y);
  const w = over(splat(1), eachZ(a, b, c, d));
  quad.u = times(eachX(a, b, c, d), w);
  quad.v = times(eachY(a, b, c, d), w);
  const alongX = mixedStepSquared(quad, size, p0.perX, p1.perX, p2.perX, p3.perX);
  const alongY = mixedStepSquared(quad, size, p0.perY, p1.perY, p2.perY, p3.perY);
  quad.footprint = times(greater(alongX, alongY), times(w, w));
}

// @inline
function setMixedColor(quad: Quad, a: v128, b: v128, c: v128, d: v128): void {
  setColor(quad, eachX(a, b, c, d), eachY(a, b, c, d), eachZ(a, b, c, d), eachW(a, b, c, d));
}

// @inline
function interpolateMixed(quad: Quad, program: i32, needsW: bool, size: MipLevel): void {
  const x = columnsOfQuad(quad);
  const y = rowOfQuad(quad);
  if (needsW || program & Feature.Lit) {
    const a = atPixel(attributeOf(quad, 0, Attribute.Normal), allX(x), y);
    const b = atPixel(attributeOf(quad, 1, Attribute.Normal), allY(x), y);
    const c = atPixel(attributeOf(quad, 2, Attribute.Normal), allZ(x), y);
    const d = atPixel(attributeOf(quad, 3, Attribute.Normal), allW(x), y);
    quad.normalX = eachX(a, b, c, d);
    quad.normalY = eachY(a, b, c, d);
    quad.normalZ = eachZ(a, b, c, d);
    if (needsW) quad.w = over(splat(1), eachW(a, b, c, d));
  }
  const p0 = attributeOf(quad, 0, Attribute.Color);
  const p1 = attributeOf(quad, 1, Attribute.Color);
  const p2 = attributeOf(quad, 2, Attribute.Color);
  const p3 = attributeOf(quad, 3, Attribute.Color);
  if (program & Feature.Solid) {
    const left = surfaceOf(quad, 0).pixel;
    quad.encoded = i32x4(left, surfaceOf(quad, 1).pixel, surfaceOf(quad, 2).pixel, surfaceOf(quad, 3).pixel);
    quad.alpha = eachW(p0.origin, p1.origin, p2.origin, p3.origin);
  } else if (program & Feature.VertexColors) {
    const a = times(atPixel(p0, allX(x), y), allX(quad.w));
    const b = times(atPixel(p1, allY(x), y), allY(quad.w));
    const c = times(atPixel(p2, allZ(x), y), allZ(quad.w));
    setMixedColor(quad, a, b, c, times(atPixel(p3, allW(x), y), allW(quad.w)));
  } else {
    setMixedColor(quad, p0.origin, p1.origin, p2.origin, p3.origin);
  }
  if (program & Feature.Textured) interpolateMixedTexture(quad, x, y, size);
}

export function interpolate(batch: Batch): void {
  const program = batch.program;
  const needsW = needsSpots(program) || (program & (Feature.VertexColors | Feature.Fogged)) !== 0;
  const level = at<MipLevel>(program & Feature.Textured ? mapOf(batch.draw, MapSlot.Color).texture.levels : 0, 0);
  const size = f32x4(level.width, level.height, 1, 0);
  for (let quad = batch.start, end = batch.end; quad !== end; ) {
    if (quad.uniformRows > 0) {
      quad = interpolateUniform(quad, program, needsW, size);
    } else {
      interpolateMixed(quad, program, needsW, level);
      quad = after(quad);
    }
  }
}
