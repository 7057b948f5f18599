// Turns points, lines and triangles into the rasterizer's triangles. Rows count up from the bottom, as GL's y does, so
// what the rasterizer calls clockwise is GL's counter-clockwise.
import { allocate } from "../raster/arena";
import { clipPolygon, determinantOf, polygonCorner } from "../raster/clip";
import { NEEDS_CLIPPING, SUBPIXELS, Winding } from "../raster/constants";
import { outcodeOf } from "../raster/project";
import { binStaged, STAGING_CAPACITY, stage, stagedCount } from "../raster/staging";
import { sampleReach } from "../raster/target";
import {
  areaOf,
  coversNoPixel,
  highest,
  IGNORES_DEPTH,
  lowest,
  pixelBox,
  tagged,
  windingOf,
  xOf,
  yOf,
} from "../raster/triangle";
import { addressOf, bytesOf, wordAt } from "../support/arrays";
import { cornerOf, vertices } from "./assemble";
import { Mode, VertexArray } from "./constants";
import { projectedCorner } from "./cull";
import { DrawCommand, Primitive } from "./records";
import { positionAt, vertexAt } from "./vertices";

/** In the tag of a triangle's `c`. The tag of `b` is its `Primitive`. */
export const IS_BACK = 2;

/** Roughly in nanoseconds. */
const TRIANGLE_COST = 40;
const HALF_PIXEL = SUBPIXELS / 2;

export function binTriangles(draw: DrawCommand): void {
  binStaged(0, TRIANGLE_COST + 4 * draw.pixelCost, draw.pixelCost);
}

// @inline
function depthOf(vertex: v128): f32 {
  return f32x4.extract_lane(vertex, 2);
}

/** How the depth changes from pixel to pixel, along x and along y. */
export function depthSlopes(a: v128, b: v128, c: v128): v128 {
  const riseB = f64(depthOf(b)) - depthOf(a);
  const riseC = f64(depthOf(c)) - depthOf(a);
  const alongX = riseB * (yOf(c) - yOf(a)) - riseC * (yOf(b) - yOf(a));
  const alongY = riseC * (xOf(b) - xOf(a)) - riseB * (xOf(c) - xOf(a));
  const scale = SUBPIXELS / areaOf(a, b, c);
  return f32x4(f32(alongX * scale), f32(alongY * scale), 0, 0);
}

// @inline
function withDepthAdjusted(vertex: v128, scale: f32, shift: f32): v128 {
  return f32x4.replace_lane(vertex, 2, depthOf(vertex) * scale + shift);
}

/** Stages the triangle if it winds one of the ways that are `shown`. */
// @inline
function stageIfShown(a: v128, b: v128, c: v128, id: i32, primitive: Primitive, draw: DrawCommand, shown: i32): void {
  const area = areaOf(a, b, c);
  const winding = windingOf(area);
  if (!(winding & shown)) return;
  if (draw.adjustsDepth) {
    const slopes = f32x4.abs(depthSlopes(a, b, c));
    const shift =
      draw.depthShift - draw.slopeFactor * max(f32x4.extract_lane(slopes, 0), f32x4.extract_lane(slopes, 1));
    a = withDepthAdjusted(a, draw.depthScale, shift);
    b = withDepthAdjusted(b, draw.depthScale, shift);
    c = withDepthAdjusted(c, draw.depthScale, shift);
  }
  const flags = (draw.usesHiZ ? 0 : IGNORES_DEPTH) | (winding & draw.backWinding ? IS_BACK : 0);
  if (stagedCount === STAGING_CAPACITY) binTriangles(draw);
  const swapped = v128.and(v128.xor(b, c), i32x4.splat(-i32(area < 0)));
  stage(a, tagged(v128.xor(b, swapped), i32(addressOf(primitive))), tagged(v128.xor(c, swapped), flags), id);
}

function stagePiece(a: v128, b: v128, c: v128, id: i32, primitive: Primitive, draw: DrawCommand, shown: i32): void {
  if (!coversNoPixel(pixelBox(lowest(a, b, c), highest(a, b, c)))) stageIfShown(a, b, c, id, primitive, draw, shown);
}

function loadPolygon(number: i32, count: i32): void {
  for (let corner = 0; corner < count; corner++) {
    const position = positionAt(cornerOf(number, corner));
    const vertex = polygonCorner(corner);
    vertex.x = f32x4.extract_lane(position.screen, 0);
    vertex.y = f32x4.extract_lane(position.screen, 1);
    vertex.depth = f32x4.extract_lane(position.screen, 2);
    vertex.w = f32x4.extract_lane(position.screen, 3);
    vertex.projected = position.projected;
  }
}

function stageClipped(number: i32, id: i32, primitive: Primitive, draw: DrawCommand): void {
  loadPolygon(number, 3);
  const shown = windingOf(determinantOf(polygonCorner(0), polygonCorner(1), polygonCorner(2))) & draw.shownWindings;
  for (let last = 2, count = shown ? clipPolygon(3, true) : 0; last < count; last++) {
    const hub = polygonCorner(0).projected;
    stagePiece(hub, polygonCorner(last - 1).projected, polygonCorner(last).projected, id, primitive, draw, shown);
  }
}

/** The parallelogram from one point to another, that reaches `side` to either side. */
function stageBand(from: v128, to: v128, side: v128, id: i32, primitive: Primitive, draw: DrawCommand): void {
  const first = i32x4.sub(from, side);
  const third = i32x4.add(to, side);
  stagePiece(first, i32x4.sub(to, side), third, id, primitive, draw, Winding.Both);
  stagePiece(first, third, i32x4.add(from, side), id, primitive, draw, Winding.Both);
}

/**
 * GL draws the pixels whose diamond a line leaves. So an end within a diamond slides along the line to the middle of
 * that pixel, where a span that is open at its end takes the first pixel and not the last.
 */
function slideToDiamond(end: v128, alongX: i32, alongY: i32): v128 {
  const x = ((xOf(end) + HALF_PIXEL) & (SUBPIXELS - 1)) - HALF_PIXEL;
  const y = ((yOf(end) + HALF_PIXEL) & (SUBPIXELS - 1)) - HALF_PIXEL;
  if (abs(x) + abs(y) >= HALF_PIXEL) return end;
  const share = abs(alongX) >= abs(alongY) ? f64(x) / alongX : f64(y) / alongY;
  return i32x4.sub(end, i32x4(i32(nearest(share * alongX)), i32(nearest(share * alongY)), 0, 0));
}

function stageLine(number: i32, id: i32, primitive: Primitive, draw: DrawCommand): void {
  let to = projectedCorner(number, 0);
  let from = projectedCorner(number, 1);
  if (outcodeOf(v128.or(from, to)) & NEEDS_CLIPPING) {
    loadPolygon(number, 2);
    if (clipPolygon(2, true) < 2) return;
    to = polygonCorner(0).projected;
    from = polygonCorner(1).projected;
  }
  const x = xOf(to) - xOf(from);
  const y = yOf(to) - yOf(from);
  if (!(x | y)) return;
  if (sampleReach) {
    const scale = HALF_PIXEL / sqrt(f64(x) * x + f64(y) * y);
    stageBand(from, to, i32x4(i32(nearest(-y * scale)), i32(nearest(x * scale)), 0, 0), id, primitive, draw);
    return;
  }
  // The fill rule opens a span at its greater end. One subpixel more opens it at its lesser one.
  const isFlat = abs(x) >= abs(y);
  const nudge = isFlat ? i32x4(i32(x < 0), 0, 0, 0) : i32x4(0, i32(y < 0), 0, 0);
  const side = isFlat ? i32x4(0, HALF_PIXEL, 0, 0) : i32x4(HALF_PIXEL, 0, 0, 0);
  stageBand(
    i32x4.add(slideToDiamond(from, x, y), nudge),
    i32x4.add(slideToDiamond(to, x, y), nudge),
    side,
    id,
    primitive,
    draw,
  );
}

function stagePoint(number: i32, id: i32, primitive: Primitive, draw: DrawCommand): void {
  const center = projectedCorner(number, 0);
  if (outcodeOf(center) & NEEDS_CLIPPING) return;
  const size = wordAt(vertices + VertexArray.PointSize, cornerOf(number, 0));
  const reach = i32(nearest(reinterpret<f32>(size) * f32(HALF_PIXEL)));
  const across = i32x4(reach, 0, 0, 0);
  primitive.c = size;
  stageBand(i32x4.sub(center, across), i32x4.add(center, across), i32x4(0, reach, 0, 0), id, primitive, draw);
}

/** Stages the batch's primitives whose numbers are in `list`. */
export function stagePrimitives(draw: DrawCommand, list: usize, count: i32, firstId: i32): void {
  for (let index = 0; index < count; index++) {
    const number = wordAt(list, index);
    const id = firstId + number;
    const primitive = changetype<Primitive>(allocate(bytesOf<Primitive>()));
    primitive.a = vertexAt(cornerOf(number, 0));
    primitive.b = vertexAt(cornerOf(number, 1));
    primitive.c = vertexAt(cornerOf(number, 2));
    primitive.draw = draw;
    const a = projectedCorner(number, 0);
    const b = projectedCorner(number, 1);
    const c = projectedCorner(number, 2);
    if (draw.mode === Mode.Points) stagePoint(number, id, primitive, draw);
    else if (draw.mode < Mode.Triangles) stageLine(number, id, primitive, draw);
    else if (outcodeOf(v128.or(v128.or(a, b), c)) & NEEDS_CLIPPING) stageClipped(number, id, primitive, draw);
    else stageIfShown(a, b, c, id, primitive, draw, draw.shownWindings);
  }
}
