// Clipping to the near plane, the guard band and, on request, the far plane, in doubles (Sutherland and Hodgman). A
// front end fills in the corners from `polygonCorner(0)` on, calls `clipPolygon`, and reads the corners again.
//
// Meshes stay watertight because a vertex that needs no clipping keeps its projection, and an edge is always cut from
// its inside end.

import { rowTimesPoint } from "../support/affine";
import { addressOf, at, bytesOf, doubleAt } from "../support/arrays";
import { reserve } from "../support/context";
import { NEEDS_CLIPPING } from "./constants";
import { GUARD_BAND, outcodeOf } from "./project";

/** A vertex in homogeneous screen space. */
@unmanaged
export class ClipVertex {
  x: f64;
  y: f64;
  depth: f64;
  w: f64;
  /** Its outcode must have `NEEDS_CLIPPING` if it lies outside any plane. If it has not, x, y and depth are kept. */
  projected: v128;
}

/** Each of six planes can add one corner to a triangle, and rounding a few more. */
const MAX_CORNERS = 32;
let polygon = reserve(MAX_CORNERS * bytesOf<ClipVertex>());
let spare = reserve(MAX_CORNERS * bytesOf<ClipVertex>());

/** `matrix` is four rows of four doubles. */
export function transformExactly(vertex: ClipVertex, matrix: usize, position: v128): void {
  vertex.x = rowTimesPoint(matrix, 0, position);
  vertex.y = rowTimesPoint(matrix, 1, position);
  vertex.depth = rowTimesPoint(matrix, 2, position);
  vertex.w = rowTimesPoint(matrix, 3, position);
}

/** It has the sign of the triangle's area on the screen, even if corners lie behind the camera. */
export function determinantOf(a: ClipVertex, b: ClipVertex, c: ClipVertex): f64 {
  return a.x * (b.y * c.w - b.w * c.y) + a.y * (b.w * c.x - b.x * c.w) + a.w * (b.x * c.y - b.y * c.x);
}

export function polygonCorner(index: i32): ClipVertex {
  return at<ClipVertex>(polygon, index);
}

function needsClipping(vertex: ClipVertex): bool {
  return (outcodeOf(vertex.projected) & NEEDS_CLIPPING) !== 0;
}

/** Plane 2n is the lower limit of coordinate n, and plane 2n + 1 its upper limit. */
const NEAR_PLANE = 5;
const FAR_PLANE = 4;

/** The plane is where its coordinate over w is `limit`, or minus that if it is a lower one. */
function distanceInside(vertex: ClipVertex, plane: i32, limit: f64): f64 {
  const coordinate = doubleAt(addressOf(vertex), plane >> 1);
  const distance = vertex.w * limit - (plane & 1 ? coordinate : -coordinate);
  return needsClipping(vertex) ? distance : max(distance, 0);
}

function cut(point: ClipVertex, inside: ClipVertex, outside: ClipVertex, plane: i32, limit: f64): void {
  const distance = distanceInside(inside, plane, limit);
  const share = distance / (distance - distanceInside(outside, plane, limit));
  point.x = inside.x + (outside.x - inside.x) * share;
  point.y = inside.y + (outside.y - inside.y) * share;
  point.depth = inside.depth + (outside.depth - inside.depth) * share;
  point.w = inside.w + (outside.w - inside.w) * share;
  point.projected = i32x4(0, 0, 0, NEEDS_CLIPPING);
}

function clipToPlane(count: i32, plane: i32, limit: f64, isClosed: bool): i32 {
  let kept = 0;
  for (let index = 0; index < count && kept + 2 <= MAX_CORNERS; index++) {
    const from = polygonCorner(index);
    const to = polygonCorner((index + 1) % count);
    const startsInside = distanceInside(from, plane, limit) >= 0;
    if (startsInside) memory.copy(addressOf(at<ClipVertex>(spare, kept++)), addressOf(from), bytesOf<ClipVertex>());
    if (startsInside === distanceInside(to, plane, limit) >= 0 || (!isClosed && index + 1 === count)) continue;
    cut(at<ClipVertex>(spare, kept++), startsInside ? from : to, startsInside ? to : from, plane, limit);
  }
  const clipped = spare;
  spare = polygon;
  polygon = clipped;
  return kept;
}

function snap(subpixels: f64): i32 {
  return i32(nearest(min(max(subpixels, -GUARD_BAND), GUARD_BAND)));
}

/**
 * Clips the polygon, or the line if `count` is 2, and projects what is left. Returns how many corners that has.
 * Unless it `clipsFar`, depths go down to -1, and the pixels beyond the far plane are left to fail the depth test.
 */
export function clipPolygon(count: i32, clipsFar: bool): i32 {
  const isClosed = count > 2;
  for (let plane = NEAR_PLANE; plane >= 0; plane--) {
    const limit = plane < FAR_PLANE ? f64(GUARD_BAND) : plane === FAR_PLANE && clipsFar ? 0 : 1;
    count = clipToPlane(count, plane, limit, isClosed);
  }
  for (let index = 0; index < count; index++) {
    const vertex = polygonCorner(index);
    if (!(vertex.w > 0)) return 0;
    if (!needsClipping(vertex)) continue;
    const depth = reinterpret<i32>(f32((clipsFar ? max(vertex.depth, 0) : vertex.depth) / vertex.w));
    vertex.projected = i32x4(snap(vertex.x / vertex.w), snap(vertex.y / vertex.w), depth, 0);
  }
  return count;
}
