// Sets a surface up for a normal map: from the geometry's own tangents, or from how its UVs lie on the triangle.

import { tripleAt, vectorAt } from "../../support/arrays";
import {
  allX,
  allY,
  combined,
  cross,
  greater,
  minus,
  over,
  SHORTEST_SQUARE,
  splat,
  times,
  withW,
} from "../../support/simd";
import { materialOf } from "../draws";
import { VisibleObject } from "../object";
import { Plane, setPlane } from "./plane";
import { mapOf } from "./shader-key";
import { UvLines } from "./surface";
import { largestOf, mappedUvAt, normalized, screenToView } from "./vertices";

/** A tangent moves as an edge does. Up to its sign, that matrix is the cofactor matrix of the normals'. */
function tangentAt(object: VisibleObject, vertex: i32, facing: v128): v128 {
  const stored = vectorAt(object.shape.tangents, vertex);
  const x = cross(object.normalY, object.normalZ);
  const y = cross(object.normalZ, object.normalX);
  const z = cross(object.normalX, object.normalY);
  const tangent = withW(normalized(combined(x, y, z, stored)), f32x4.extract_lane(stored, 3) < 0 ? -1 : 1);
  // A mirror reverses both that sign and the cross product that gives the bitangent. On a back face, all three axes turn.
  return times(tangent, object.isMirrored ? f32x4.neg(facing) : facing);
}

/** `facing` is -1 where the back is seen, and 1 elsewhere. */
// @optional detailed
export function setTangentPlane(
  plane: Plane,
  weights: Plane,
  object: VisibleObject,
  a: i32,
  b: i32,
  c: i32,
  facing: v128,
): void {
  setPlane(plane, weights, tangentAt(object, a, facing), tangentAt(object, b, facing), tangentAt(object, c, facing));
}

function edgeInView(object: VisibleObject, from: i32, to: i32): v128 {
  const edge = minus(tripleAt(object.shape.positions, to), tripleAt(object.shape.positions, from));
  return screenToView(combined(object.screenPerX, object.screenPerY, object.screenPerZ, edge));
}

// @optional detailed
export function setUvLines(lines: UvLines, object: VisibleObject, a: i32, b: i32, c: i32): void {
  const map = mapOf(object.draw, materialOf(object.draw).tangentSlot);
  const uvToB = minus(mappedUvAt(object, map, b, 1), mappedUvAt(object, map, a, 0));
  const uvToC = minus(mappedUvAt(object, map, c, 2), mappedUvAt(object, map, a, 0));
  const toB = edgeInView(object, a, b);
  const toC = edgeInView(object, a, c);
  const ofEqualU = minus(times(toC, allX(uvToB)), times(toB, allX(uvToC)));
  const ofEqualV = minus(times(toC, allY(uvToB)), times(toB, allY(uvToC)));
  const size = greater(splat(SHORTEST_SQUARE), greater(largestOf(ofEqualU), largestOf(ofEqualV)));
  const scale = over(splat(object.isMirrored ? -1 : 1), size);
  lines.ofEqualU = times(ofEqualU, scale);
  lines.ofEqualV = times(ofEqualV, scale);
}
