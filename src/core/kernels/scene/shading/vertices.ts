// An object's vertex attributes, and its vectors in view space. Each vector is in one register here.

import {
  allW,
  allX,
  combined,
  cross,
  greater,
  highHalves,
  minus,
  mulAdd,
  over,
  plus,
  SHORTEST_SQUARE,
  splat,
  splatInt,
  sum3,
  times,
  withW,
  yzx,
  zxy,
} from "../../support/simd";
import { Primitive } from "../constants";
import { view } from "../context";
import { VisibleObject } from "../object";
import { MapRecord } from "../records/materials";

// @inline
export function colorAt(object: VisibleObject, vertex: i32): v128 {
  const color = v128.load(object.shape.colors + usize(vertex) * object.shape.colorBytes);
  return times(object.color, object.shape.colorBytes === 12 ? withW(color, 1) : color);
}

/** A point without UVs has its maps spread over its square. */
// @inline
export function mapsFillSquare(object: VisibleObject): bool {
  return object.topology.primitive === Primitive.Point && !object.shape.uvs;
}

/** In the first two lanes. `corner` counts the primitive's corners from 0. */
// @inline
export function uvAt(object: VisibleObject, uvSet: i32, vertex: i32, corner: i32): v128 {
  const uvs = uvSet ? object.shape.secondUvs : object.shape.uvs;
  if (uvs) return v128.load64_zero(uvs + usize(vertex) * 8);
  return mapsFillSquare(object) ? f32x4(f32(corner === 1), f32(corner === 2), 0, 0) : splat(0);
}

/** The same after the map's transform. */
// @inline
export function mappedUvAt(object: VisibleObject, map: MapRecord, vertex: i32, corner: i32): v128 {
  const uv = uvAt(object, map.uvSet, vertex, corner);
  if (!map.isTransformed) return uv;
  const terms = times(map.matrix, v128.shuffle<f32>(uv, uv, 0, 0, 1, 1));
  const moved = plus(plus(terms, highHalves(terms, terms)), f32x4(map.offsetU, map.offsetV, 0, 0));
  return v128.and(moved, i32x4(-1, -1, 0, 0));
}

/** At no particular length. */
// @inline
export function normalToView(object: VisibleObject, normal: v128): v128 {
  return combined(object.normalX, object.normalY, object.normalZ, normal);
}

/** Of a homogeneous point, or a difference of two. */
export function screenToView(screen: v128): v128 {
  const linear = combined(view.viewFromScreenX, view.viewFromScreenY, view.viewFromScreenDepth, screen);
  return mulAdd(view.viewFromScreenW, allW(screen), linear);
}

// @inline
export function normalized(vector: v128): v128 {
  return over(vector, f32x4.sqrt(greater(splat(SHORTEST_SQUARE), sum3(times(vector, vector)))));
}

/** The largest magnitude among x, y and z, in every lane. */
// @inline
export function largestOf(vector: v128): v128 {
  const size = f32x4.abs(vector);
  return allX(greater(size, greater(yzx(size), zxy(size))));
}

/**
 * The power of two that brings `size` to between 1 and 2. Multiplying by it rounds nothing, and keeps the squares of
 * what follows within a float's range whatever the scene's units.
 */
// @inline
export function rescalingFor(size: v128): v128 {
  return i32x4.sub(splatInt(254 << 23), v128.and(size, splatInt(255 << 23)));
}

// @inline
export function faceNormalOf(a: v128, b: v128, c: v128): v128 {
  const scale = rescalingFor(largestOf(minus(b, a)));
  return cross(times(minus(b, a), scale), times(minus(c, a), scale));
}
