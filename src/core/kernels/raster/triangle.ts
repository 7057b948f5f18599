// A triangle as the bins hold it: three projected vertices that enclose a positive area.
//
// Depth is reversed (1 at the near plane, 0 at the far one) and is compared as an integer, which keeps the order of
// floats from 0 up and puts whatever lies beyond the far plane behind the background.

import { highHalves, lowHalves, splatInt } from "../support/simd";
import { SAMPLE_GRID_SHIFT, SAMPLE_REACH, SUBPIXEL_SHIFT, SUBPIXELS, TILE_SHIFT, Winding } from "./constants";
import { sampleReach, target } from "./target";

/**
 * A vertex is x and y in whole subpixels, the depth as a float, and a tag. The tag of `a` is the triangle's id. The
 * tags of `c` and `b` are the high and the low word of the key that `listByKey` gives it.
 */
@unmanaged
export class Triangle {
  a: v128;
  b: v128;
  c: v128;
}

/** In the tag of `c`, where it is no part of the key: hi-Z must not hide the triangle. */
export const IGNORES_DEPTH = 1;

// @inline
export function xOf(vertex: v128): i32 {
  return i32x4.extract_lane(vertex, 0);
}

// @inline
export function yOf(vertex: v128): i32 {
  return i32x4.extract_lane(vertex, 1);
}

// @inline
export function tagOf(vertex: v128): i32 {
  return i32x4.extract_lane(vertex, 3);
}

// @inline
export function tagged(vertex: v128, tag: i32): v128 {
  return i32x4.replace_lane(vertex, 3, tag);
}

// @inline
export function lowest(a: v128, b: v128, c: v128): v128 {
  return i32x4.min_s(i32x4.min_s(a, b), c);
}

// @inline
export function highest(a: v128, b: v128, c: v128): v128 {
  return i32x4.max_s(i32x4.max_s(a, b), c);
}

/** Twice the area between an edge and a point, in square subpixels. It is positive inside, and exact. */
// @inline
export function edgeValue(from: v128, to: v128, x: i32, y: i32): i64 {
  return i64(xOf(to) - xOf(from)) * i64(y - yOf(from)) - i64(yOf(to) - yOf(from)) * i64(x - xOf(from));
}

// @inline
export function areaOf(a: v128, b: v128, c: v128): f64 {
  return f64(edgeValue(a, b, xOf(c), yOf(c)));
}

export function windingOf(area: f64): Winding {
  return area < 0 ? Winding.CounterClockwise : area > 0 ? Winding.Clockwise : Winding.None;
}

/** Left, top, right and bottom of the target's pixels that have a sample between two points, ends included. */
// @inline
export function pixelBox(low: v128, high: v128): v128 {
  let ends = i32x4.add(lowHalves(low, high), i32x4(SUBPIXELS - 1, SUBPIXELS - 1, 0, 0));
  if (sampleReach) ends = i32x4.add(ends, lowHalves(splatInt(-sampleReach), splatInt(sampleReach)));
  const box = i32x4.shr_s(ends, SUBPIXEL_SHIFT);
  return i32x4.min_s(i32x4.max_s(box, i32x4(0, 0, i32.MIN_VALUE, i32.MIN_VALUE)), target.boxLimits);
}

/** With multisampling, rects and the culling of small triangles go by the columns and rows that samples lie in. */
export const GRID_SHIFT = MULTISAMPLED ? SAMPLE_GRID_SHIFT : 0;

/** The first such line from a coordinate on, and the last up to one. Without multisampling, they are pixels. */
// @inline
export function firstGridLine(low: v128): v128 {
  const toNext = (SUBPIXELS >> GRID_SHIFT) - 1 + (MULTISAMPLED ? SAMPLE_REACH : 0);
  return i32x4.shr_s(i32x4.add(low, splatInt(toNext)), SUBPIXEL_SHIFT - GRID_SHIFT);
}

// @inline
export function lastGridLine(high: v128): v128 {
  return i32x4.shr_s(MULTISAMPLED ? i32x4.add(high, splatInt(SAMPLE_REACH)) : high, SUBPIXEL_SHIFT - GRID_SHIFT);
}

/** As `pixelBox`, in those lines. */
// @inline
export function gridBox(low: v128, high: v128): v128 {
  if (!MULTISAMPLED) return pixelBox(low, high);
  const ends = lowHalves(i32x4.max_s(firstGridLine(low), splatInt(0)), lastGridLine(high));
  return i32x4.min_s(
    ends,
    i32x4(i32.MAX_VALUE, i32.MAX_VALUE, (target.width << GRID_SHIFT) - 1, (target.height << GRID_SHIFT) - 1),
  );
}

/** The part of a box of the target's pixels that lies in a tile, counted from the tile's first pixel. */
// @inline
export function boxInTile(box: v128, column: i32, row: i32): v128 {
  return partInTile(box, column, row, TILE_SHIFT);
}

/** The same in units of which a tile has 2^`shift` each way. */
// @inline
export function partInTile(box: v128, column: i32, row: i32, shift: i32): v128 {
  const corner = i32x4.shl(i32x4(column, row, column, row), shift);
  return i32x4.min_s(i32x4.max_s(i32x4.sub(box, corner), splatInt(0)), splatInt((1 << shift) - 1));
}

/** A box within a tile as four bytes, in the first lane. */
// @inline
export function packedBox(box: v128): v128 {
  const shorts = i16x8.narrow_i32x4_s(box, box);
  return i8x16.narrow_i16x8_u(shorts, shorts);
}

// @inline
export function coversNoPixel(box: v128): bool {
  return v128.any_true(i32x4.gt_s(box, highHalves(box, box)));
}

// @inline
export function leftOf(box: v128): i32 {
  return i32x4.extract_lane(box, 0);
}

// @inline
export function topOf(box: v128): i32 {
  return i32x4.extract_lane(box, 1);
}

// @inline
export function rightOf(box: v128): i32 {
  return i32x4.extract_lane(box, 2);
}

// @inline
export function bottomOf(box: v128): i32 {
  return i32x4.extract_lane(box, 3);
}
