// The commonest shading, in fewer loops than the general stages take: a colour, perhaps a colour map, and at most ambient
// light and one distant light. Normals and colours go from a surface's planes into the arithmetic, and are never stored.
// A uniform stamp is always taken as four rows, which is cheaper than a loop. Spans beyond its own are set again later.

import { after, at, exists, nth } from "../../support/arrays";
import { ENCODING_STEPS } from "../../support/constants";
import {
  allW,
  allX,
  allY,
  allZ,
  dot3,
  eachW,
  eachX,
  eachY,
  eachZ,
  greater,
  lesser,
  mulAdd,
  over,
  plus,
  ROUNDER,
  SHORTEST_SQUARE,
  splat,
  times,
} from "../../support/simd";
import { display, lighting } from "../context";
import { MapSlot } from "../material-constants";
import { LightRecord } from "../records/lights";
import { blend } from "./blend";
import { interpolateCoordinates } from "./coordinates";
import { encodeSteps } from "./encode";
import { addFog } from "./fog";
import { findWs } from "./interpolate";
import { testAlpha, write, writeDepth } from "./output";
import { acrossPlane, atPixelOf, perRow } from "./plane";
import { applyAlphas, sampleColorMap } from "./sample";
import { FEATURES, Feature, mapOf, needsPositions, READS_ALPHA } from "./shader-key";
import { Batch, columnsOfSpan, Rgba, rowOfSpan, Span } from "./span";
import { Attribute, attributeOf } from "./surface";

/** What may follow plain shading. */
const LATER = Feature.AlphaTested | Feature.Fogged | Feature.Blends | Feature.Adds | Feature.WritesDepth;

const WHITE_STEP: f32 = f32(ENCODING_STEPS - 1);

// @inline
export function isPlain(key: i32): bool {
  if (key & FEATURES & ~(Feature.Textured | Feature.Lit | LATER) || display.isLinear) return false;
  if (!(key & Feature.Lit)) return (key & Feature.Textured) !== 0;
  return lighting.distantLightCount === 1 && !needsPositions(key) && !exists(lighting.environment);
}

// @inline
function cosineOf(x: v128, y: v128, z: v128, toX: v128, toY: v128, toZ: v128, least: v128): v128 {
  const length = f32x4.sqrt(plus(dot3(x, y, z, x, y, z), splat(SHORTEST_SQUARE)));
  return over(greater(least, dot3(x, y, z, toX, toY, toZ)), length);
}

/** Leaves each pixel's cosine with the light in `normalX`. Nothing here waits for the division, so many spans are in flight. */
function findCosines(batch: Batch, light: LightRecord): void {
  const toX = allX(light.vector);
  const toY = allY(light.vector);
  const toZ = allZ(light.vector);
  const least = splat(light.leastCosine);
  for (let span = batch.start, end = batch.end; span !== end; ) {
    const x = columnsOfSpan(span);
    const normals = attributeOf(span, 0, Attribute.Normal);
    if (span.uniformRows > 0) {
      const normalX = acrossPlane(normals, 0, x);
      const normalY = acrossPlane(normals, 1, x);
      const normalZ = acrossPlane(normals, 2, x);
      const stepX = perRow(normals, 0);
      const stepY = perRow(normals, 1);
      const stepZ = perRow(normals, 2);
      // @unroll
      for (let down = 0; down < 4; down++) {
        const y = rowOfSpan(nth(span, down));
        nth(span, down).normalX = cosineOf(
          mulAdd(stepX, y, normalX),
          mulAdd(stepY, y, normalY),
          mulAdd(stepZ, y, normalZ),
          toX,
          toY,
          toZ,
          least,
        );
      }
      span = nth(span, span.uniformRows);
    } else {
      const y = rowOfSpan(span);
      const a = atPixelOf(normals, 0, x, y);
      const b = atPixelOf(attributeOf(span, 1, Attribute.Normal), 1, x, y);
      const c = atPixelOf(attributeOf(span, 2, Attribute.Normal), 2, x, y);
      const d = atPixelOf(attributeOf(span, 3, Attribute.Normal), 3, x, y);
      span.normalX = cosineOf(eachX(a, b, c, d), eachY(a, b, c, d), eachZ(a, b, c, d), toX, toY, toZ, least);
      span = after(span);
    }
  }
}

// @inline
function stepOf(light: v128): v128 {
  return plus(lesser(splat(WHITE_STEP), greater(splat(0), light)), splat(ROUNDER));
}

// @inline
function setSteps(span: Span, red: v128, green: v128, blue: v128, texel: Rgba, isTextured: bool): void {
  span.red = stepOf(isTextured ? times(red, texel.red) : red);
  span.green = stepOf(isTextured ? times(green, texel.green) : green);
  span.blue = stepOf(isTextured ? times(blue, texel.blue) : blue);
}

// @inline
function findSteps(batch: Batch, texel: Rgba, isLit: bool, isTextured: bool): void {
  const ambient = isLit ? times(lighting.ambient, splat(WHITE_STEP)) : splat(WHITE_STEP);
  const direct = isLit ? times(at<LightRecord>(lighting.distantLights, 0).color, splat(WHITE_STEP)) : splat(0);
  for (let span = batch.start, end = batch.end; span !== end; ) {
    const a = attributeOf(span, 0, Attribute.Color).origin;
    const rows = span.uniformRows;
    if (rows > 0) {
      const least = times(a, ambient);
      const perCosine = times(a, direct);
      // @unroll
      for (let down = 0; down < 4; down++) {
        const own = nth(span, down);
        const cosine = own.normalX;
        const red = isLit ? mulAdd(cosine, allX(perCosine), allX(least)) : allX(least);
        const green = isLit ? mulAdd(cosine, allY(perCosine), allY(least)) : allY(least);
        const blue = isLit ? mulAdd(cosine, allZ(perCosine), allZ(least)) : allZ(least);
        setSteps(own, red, green, blue, nth(texel, down), isTextured);
        own.alpha = allW(a);
      }
      span = nth(span, rows);
      texel = nth(texel, rows);
    } else {
      const b = attributeOf(span, 1, Attribute.Color).origin;
      const c = attributeOf(span, 2, Attribute.Color).origin;
      const d = attributeOf(span, 3, Attribute.Color).origin;
      const cosine = span.normalX;
      const red = times(eachX(a, b, c, d), isLit ? mulAdd(cosine, allX(direct), allX(ambient)) : ambient);
      const green = times(eachY(a, b, c, d), isLit ? mulAdd(cosine, allY(direct), allY(ambient)) : ambient);
      const blue = times(eachZ(a, b, c, d), isLit ? mulAdd(cosine, allZ(direct), allZ(ambient)) : ambient);
      setSteps(span, red, green, blue, texel, isTextured);
      span.alpha = eachW(a, b, c, d);
      span = after(span);
      texel = after(texel);
    }
  }
}

// @optional textures
function findTexturedSteps(batch: Batch): void {
  const map = mapOf(batch.draw, MapSlot.Color);
  interpolateCoordinates(batch, map);
  const texels = sampleColorMap(batch, map.texture);
  if (batch.shaderKey & Feature.Lit) findSteps(batch, texels, true, true);
  if (!(batch.shaderKey & Feature.Lit)) findSteps(batch, texels, false, true);
  if (batch.shaderKey & READS_ALPHA) applyAlphas(batch, texels, 3);
}

/** Shades a batch whose key `isPlain`, and writes it to the tile. */
export function shadePlain(batch: Batch): void {
  const key = batch.shaderKey;
  if (key & Feature.Lit) findCosines(batch, at<LightRecord>(lighting.distantLights, 0));
  if (key & Feature.Textured) findTexturedSteps(batch);
  else findSteps(batch, changetype<Rgba>(0), true, false);
  encodeSteps(batch);
  if (key & Feature.AlphaTested) testAlpha(batch);
  if (key & Feature.WritesDepth) writeDepth(batch);
  if (key & Feature.Fogged) {
    findWs(batch);
    addFog(batch);
  }
  if (key & (Feature.Blends | Feature.Adds)) blend(batch);
  else write(batch);
}
