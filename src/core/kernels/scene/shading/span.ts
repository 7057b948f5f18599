// Pixels are shaded in spans: four side by side in a row, one to a lane. Each stage runs over a whole batch of spans
// and leaves its results in memory, so that its loop is short enough to keep its values in registers.
import { PITCH } from "../../raster/buffers";
import { addressOf, bytesOf } from "../../support/arrays";
import { reserve } from "../../support/context";
import { splatInt, toFloats } from "../../support/simd";
import { Draw } from "../records/geometry";

@unmanaged
export class Span {
  /** The address of its first pixel. */
  pixel: usize;
  x: i32;
  y: i32;
  /** How many spans from this one on lie one under another and show one surface alone: 0 if this one shows several. */
  uniformRows: i32;
  /** The `Surface` of each pixel. */
  surfaces: v128;
  /** All ones for the pixels that are drawn. */
  mask: v128;
  depth: v128;
  /** Encoded RGBA bytes. */
  encoded: v128;
  w: v128;
  red: v128;
  green: v128;
  blue: v128;
  alpha: v128;
  normalX: v128;
  normalY: v128;
  normalZ: v128;
  /** Where the next texture is to be sampled. */
  u: v128;
  v: v128;
  /** The square of the longer step from pixel to pixel, in texels of the largest level. */
  footprint: v128;
}

/** Linear colours of four pixels. A span has the same four fields, side by side. */
@unmanaged
export class Rgba {
  red: v128;
  green: v128;
  blue: v128;
  alpha: v128;
}

/** Spans with one shader key, from `start` up to `end`. */
@unmanaged
export class Batch {
  shaderKey: i32;
  /** One of its draws. They all have the same material if any stage reads it. */
  draw: Draw;
  start: Span;
  end: Span;
}

export const SPANS_PER_BATCH = 32;

// @inline
export function spanCountOf(batch: Batch): i32 {
  return i32((addressOf(batch.end) - addressOf(batch.start)) / bytesOf<Span>());
}

/** Scratch memory for a record for each span of a batch. */
export function reservePerSpan<Record>(): Record {
  return changetype<Record>(reserve(SPANS_PER_BATCH * bytesOf<Record>()));
}

// @inline
export function columnsOfSpan(span: Span): v128 {
  return toFloats(i32x4.add(splatInt(span.x), i32x4(0, 1, 2, 3)));
}

// @inline
export function rowOfSpan(span: Span): v128 {
  return toFloats(splatInt(span.y));
}

/** A span's first four fields, as one vector. */
// @inline
export function placeOf(pixel: usize, x: i32, y: i32, uniformRows: i32): v128 {
  return i32x4(i32(pixel), x, y, uniformRows);
}

// @inline
export function oneRowDown(place: v128): v128 {
  return i32x4.add(place, i32x4(i32(PITCH), 0, 1, 0));
}

// @inline
export function fillSpan(span: Span, place: v128, surfaces: v128, mask: v128, depth: v128): void {
  v128.store(addressOf(span), place);
  span.surfaces = surfaces;
  span.mask = mask;
  span.depth = depth;
}
