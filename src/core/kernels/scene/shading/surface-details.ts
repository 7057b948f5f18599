// Brings what lighting needs of each pixel's surface into lanes.

import { after, laneOf } from "../../support/arrays";
import { allW, allX, allY, allZ, eachW, eachX, eachY, eachZ, splat, splatInt, spread } from "../../support/simd";
import { SurfaceDetails } from "./light-records";
import { atPixel } from "./plane";
import { Batch, columnsOfSpan, rowOfPixel, rowOfSpan, Span } from "./span";
import { Attribute, attributeOf, facetOf, surfaceOf, uvLinesOf } from "./surface";

// @inline
function curvatureAt(span: Span, pixel: i32): v128 {
  return splat(facetOf(surfaceOf(span, pixel)).curvature);
}

export function gatherCurvatures(batch: Batch, details: SurfaceDetails): void {
  for (let span = batch.start, end = batch.end, own = details; span !== end; span = after(span), own = after(own)) {
    own.curvature =
      span.uniformRows > 0
        ? curvatureAt(span, 0)
        : eachX(curvatureAt(span, 0), curvatureAt(span, 1), curvatureAt(span, 2), curvatureAt(span, 3));
  }
}

// @inline
function setTangents(details: SurfaceDetails, a: v128, b: v128, c: v128, d: v128): void {
  details.tangentX = eachX(a, b, c, d);
  details.tangentY = eachY(a, b, c, d);
  details.tangentZ = eachZ(a, b, c, d);
}

export function interpolateTangents(batch: Batch, details: SurfaceDetails): void {
  for (let span = batch.start, end = batch.end, own = details; span !== end; span = after(span), own = after(own)) {
    const columns = columnsOfSpan(span);
    const a = atPixel(attributeOf(span, 0, Attribute.Tangent), allX(columns), rowOfPixel(rowOfSpan(span), 0));
    const b = atPixel(attributeOf(span, 1, Attribute.Tangent), allY(columns), rowOfPixel(rowOfSpan(span), 1));
    const c = atPixel(attributeOf(span, 2, Attribute.Tangent), allZ(columns), rowOfPixel(rowOfSpan(span), 2));
    const d = atPixel(attributeOf(span, 3, Attribute.Tangent), allW(columns), rowOfPixel(rowOfSpan(span), 3));
    setTangents(own, a, b, c, d);
    own.tangentW = v128.or(v128.and(eachW(a, b, c, d), splatInt(i32.MIN_VALUE)), splat(1));
  }
}

export function gatherUvLines(batch: Batch, details: SurfaceDetails): void {
  for (let span = batch.start, end = batch.end, own = details; span !== end; span = after(span), own = after(own)) {
    const a = uvLinesOf(surfaceOf(span, 0));
    if (span.uniformRows > 0) {
      own.tangentX = spread(a.ofEqualU);
      own.tangentY = spread(laneOf(a, 1).ofEqualU);
      own.tangentZ = spread(laneOf(a, 2).ofEqualU);
      own.bitangentX = spread(a.ofEqualV);
      own.bitangentY = spread(laneOf(a, 1).ofEqualV);
      own.bitangentZ = spread(laneOf(a, 2).ofEqualV);
      continue;
    }
    const b = uvLinesOf(surfaceOf(span, 1));
    const c = uvLinesOf(surfaceOf(span, 2));
    const d = uvLinesOf(surfaceOf(span, 3));
    setTangents(own, a.ofEqualU, b.ofEqualU, c.ofEqualU, d.ofEqualU);
    const first = a.ofEqualV;
    const second = b.ofEqualV;
    const third = c.ofEqualV;
    const fourth = d.ofEqualV;
    own.bitangentX = eachX(first, second, third, fourth);
    own.bitangentY = eachY(first, second, third, fourth);
    own.bitangentZ = eachZ(first, second, third, fourth);
  }
}
