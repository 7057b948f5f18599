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
  toFloats,
  withW,
  yzx,
  zxy,
} from "../../support/simd";
import { PACKED_BITS, Primitive } from "../constants";
import { view } from "../context";
import { VisibleObject } from "../object";
import { MapRecord } from "../records/materials";

const FIELD_TOP = (1 << PACKED_BITS) - 1;

/** The three fields of a packed word, from 0 to 1, and then 0. */
// @inline
function unpack(array: usize, vertex: i32): v128 {
  const masks = i32x4(FIELD_TOP, FIELD_TOP << PACKED_BITS, FIELD_TOP << (2 * PACKED_BITS), 0);
  const fields = toFloats(v128.and(v128.load32_splat(array + (usize(vertex) << 2)), masks));
  const step = f32(1) / f32(FIELD_TOP);
  return times(fields, f32x4(step, step / f32(1 << PACKED_BITS), step / f32(1 << (2 * PACKED_BITS)), 0));
}

/** At no particular length. A field of 511 is 0. */
// @inline
export function packedNormalAt(normals: usize, vertex: i32): v128 {
  return withW(minus(unpack(normals, vertex), splat(f32(FIELD_TOP >> 1) * (f32(1) / f32(FIELD_TOP)))), 0);
}

/** A packed colour has the square roots of its channels, whose steps are finer than those of sRGB bytes. */
// @inline
export function colorAt(object: VisibleObject, vertex: i32): v128 {
  if (object.shape.colorBytes === 4) {
    const roots = withW(unpack(object.shape.colors, vertex), 1);
    return times(object.color, times(roots, roots));
  }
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
