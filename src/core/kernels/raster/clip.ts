// Clipping to the near plane and the guard band, in doubles (Sutherland and Hodgman). Meshes stay watertight because a
// vertex that needs no clipping keeps its projection, and an edge is always cut from its inside end.
import { GUARD_BAND, item, keepExactMatrix, screenFromObject, vertexOf } from "../scene/geometry/item";
import { NEEDS_CLIPPING, outcodeOf, projectedCorner } from "../scene/geometry/project";
import { Meshlet } from "../scene/upload/meshlets";
import { rowTimesPoint } from "../support/affine";
import { addressOf, at, bytesOf, doubleAt, tripleAt } from "../support/arrays";
import { reserve } from "../support/context";

@unmanaged
export class ExactVertex {
  x: f64;
  y: f64;
  depth: f64;
  w: f64;
  projected: v128;
}

/** Each of six planes can add one corner to a triangle, and rounding a few more. */
const MAX_CORNERS = 32;
let polygon = reserve(MAX_CORNERS * bytesOf<ExactVertex>());
let spare = reserve(MAX_CORNERS * bytesOf<ExactVertex>());

export function transformExactly(vertex: ExactVertex, matrix: usize, position: v128): void {
  vertex.x = rowTimesPoint(matrix, 0, position);
  vertex.y = rowTimesPoint(matrix, 1, position);
  vertex.depth = rowTimesPoint(matrix, 2, position);
  vertex.w = rowTimesPoint(matrix, 3, position);
}

/** It has the sign of the triangle's area on the screen, even if corners lie behind the camera. */
export function determinantOf(a: ExactVertex, b: ExactVertex, c: ExactVertex): f64 {
  return a.x * (b.y * c.w - b.w * c.y) + a.y * (b.w * c.x - b.x * c.w) + a.w * (b.x * c.y - b.y * c.x);
}

export function polygonCorner(index: i32): ExactVertex {
  return at<ExactVertex>(polygon, index);
}

/** Makes a primitive of `item` the polygon. Its vertices must have their outcodes. */
export function loadPolygon(meshlet: Meshlet, primitive: i32, id: i32): void {
  keepExactMatrix();
  for (let corner = 0; corner < item.topology.primitive; corner++) {
    const vertex = polygonCorner(corner);
    transformExactly(vertex, screenFromObject, tripleAt(item.shape.positions, vertexOf(item, id, corner)));
    vertex.projected = projectedCorner(meshlet, primitive, corner);
  }
}

function needsClipping(vertex: ExactVertex): bool {
  return (outcodeOf(vertex.projected) & NEEDS_CLIPPING) !== 0;
}

/** Planes go from 5 down: near, beyond far, and then the guard band's two in y and two in x. */
function distanceInside(vertex: ExactVertex, plane: i32): f64 {
  const coordinate = doubleAt(addressOf(vertex), plane >> 1);
  const distance = vertex.w * (plane < 4 ? f64(GUARD_BAND) : 1) - (plane & 1 ? coordinate : -coordinate);
  return needsClipping(vertex) ? distance : max(distance, 0);
}

function cut(point: ExactVertex, inside: ExactVertex, outside: ExactVertex, plane: i32): void {
  const share = distanceInside(inside, plane) / (distanceInside(inside, plane) - distanceInside(outside, plane));
  point.x = inside.x + (outside.x - inside.x) * share;
  point.y = inside.y + (outside.y - inside.y) * share;
  point.depth = inside.depth + (outside.depth - inside.depth) * share;
  point.w = inside.w + (outside.w - inside.w) * share;
  point.projected = i32x4(0, 0, 0, NEEDS_CLIPPING);
}

function clipToPlane(count: i32, plane: i32, isClosed: bool): i32 {
  let kept = 0;
  for (let index = 0; index < count && kept + 2 <= MAX_CORNERS; index++) {
    const from = polygonCorner(index);
    const to = polygonCorner((index + 1) % count);
    const startsInside = distanceInside(from, plane) >= 0;
    if (startsInside) memory.copy(addressOf(at<ExactVertex>(spare, kept++)), addressOf(from), bytesOf<ExactVertex>());
    if (startsInside === distanceInside(to, plane) >= 0 || (!isClosed && index + 1 === count)) continue;
    cut(at<ExactVertex>(spare, kept++), startsInside ? from : to, startsInside ? to : from, plane);
  }
  const clipped = spare;
  spare = polygon;
  polygon = clipped;
  return kept;
}

function snap(subpixels: f64): i32 {
  return i32(nearest(min(max(subpixels, -GUARD_BAND), GUARD_BAND)));
}

/** Clips the polygon, or the line if `count` is 2, and projects what is left. Returns how many corners that has. */
export function clipPolygon(count: i32): i32 {
  const isClosed = count > 2;
  for (let plane = 5; plane >= 0; plane--) count = clipToPlane(count, plane, isClosed);
  for (let index = 0; index < count; index++) {
    const vertex = polygonCorner(index);
    if (!(vertex.w > 0)) return 0;
    if (!needsClipping(vertex)) continue;
    const depth = reinterpret<i32>(f32(vertex.depth / vertex.w));
    vertex.projected = i32x4(snap(vertex.x / vertex.w), snap(vertex.y / vertex.w), depth, 0);
  }
  return count;
}
