// The attributes of each pixel. A uniform quad evaluates one surface's planes for four pixels at once; a mixed quad
// evaluates each pixel's own plane for four attributes at once, and transposes. Both do the same arithmetic.
import { MapSlot } from "../constants";
import { MipLevel } from "../records";
import { addressOf, after, at, laneOf, wordAt } from "../support/arrays";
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
} from "../support/simd";
import { Feature, mapOf, needsSpots } from "./program";
import { Batch, columnsOfQuad, Quad } from "./quad";
import { Attribute, planeOf, Surface } from "./surface";
import { Plane } from "./weights";

// @inline
export function surfaceOf(quad: Quad, pixel: i32): Surface {
  return changetype<Surface>(wordAt(addressOf(quad) + offsetof<Quad>("surfaces"), pixel));
}

// @inline
function across(plane: Plane, component: i32, x: v128, y: v128): v128 {
  const one = laneOf(plane, component);
  return mulAdd(spread(one.perY), y, mulAdd(spread(one.perX), x, spread(one.origin)));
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

// @inline
function interpolateUniform(quad: Quad, program: i32, needsW: bool, size: MipLevel): void {
  const surface = surfaceOf(quad, 0);
  const x = columnsOfQuad(quad);
  const y = splat(quad.y);
  const normal = planeOf(surface, Attribute.Normal);
  if (needsW) quad.w = over(splat(1), across(normal, 3, x, y));
  if (program & Feature.Lit) {
    quad.normalX = across(normal, 0, x, y);
    quad.normalY = across(normal, 1, x, y);
    quad.normalZ = across(normal, 2, x, y);
  }
  const color = planeOf(surface, Attribute.Color);
  if (program & Feature.Solid) {
    quad.encoded = splatInt(surface.pixel);
    quad.alpha = allW(color.origin);
  } else if (program & Feature.VertexColors) {
    quad.red = times(across(color, 0, x, y), quad.w);
    quad.green = times(across(color, 1, x, y), quad.w);
    quad.blue = times(across(color, 2, x, y), quad.w);
    quad.alpha = times(across(color, 3, x, y), quad.w);
  } else {
    const one = color.origin;
    setColor(quad, allX(one), allY(one), allZ(one), allW(one));
  }
  if (program & Feature.Textured) {
    const u = planeOf(surface, Attribute.Texture);
    const v = laneOf(u, 1);
    const one = laneOf(u, 2);
    const w = over(splat(1), across(u, 2, x, y));
    quad.u = times(across(u, 0, x, y), w);
    quad.v = times(across(u, 1, x, y), w);
    const alongX = stepSquared(quad, size, spread(u.perX), spread(v.perX), spread(one.perX));
    const alongY = stepSquared(quad, size, spread(u.perY), spread(v.perY), spread(one.perY));
    quad.footprint = times(greater(alongX, alongY), times(w, w));
  }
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
  const y = splat(quad.y);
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
  const size = at<MipLevel>(program & Feature.Textured ? mapOf(batch.draw, MapSlot.Color).texture.levels : 0, 0);
  for (let quad = batch.start, end = batch.end; quad !== end; quad = after(quad)) {
    if (quad.isUniform) interpolateUniform(quad, program, needsW, size);
    else interpolateMixed(quad, program, needsW, size);
  }
}
