// Pixels are shaded in spans: four side by side in a row, one to a lane. Each stage runs over a whole batch of spans
// and leaves its results in memory, so that its loop is short enough to keep its values in registers.

import { PITCH } from "../../raster/buffers";
import { addressOf, bytesOf } from "../../support/arrays";
import { reserve } from "../../support/context";
import { allOfLane, allY, allZ, plus, splatInt, toFloats } from "../../support/simd";
import { SPANS_PER_BATCH } from "../material-constants";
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

// @inline
export function colorOf(span: Span): Rgba {
  return changetype<Rgba>(addressOf(span) + offsetof<Span>("red"));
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

export const OPEN_BATCHES = 8;
/** Interpolation may write to the rest of a stamp beyond the last span. */
export const BATCH_PITCH = SPANS_PER_BATCH + 3;
/** Of all batches' spans. With multisampling, as many bytes again follow them. */
export const SPAN_POOL_BYTES: usize = OPEN_BATCHES * BATCH_PITCH * ((offsetof<Span>() + 15) & ~15);

/** What multisampling adds to a span. */
@unmanaged
export class SpanSamples {
  /** Where each pixel is shaded. Only a uniform span's lie side by side in a row. */
  columns: v128;
  rows: v128;
  /** In the ordered queue, a byte for each sample of each pixel, which is all ones if the sample is drawn. */
  coverage: v128;
  /** For a cutout, the one sample of each pixel that the span tests. */
  sample: i32;
}

// @inline
export function samplesOf(span: Span): SpanSamples {
  return changetype<SpanSamples>(addressOf(span) + SPAN_POOL_BYTES);
}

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
  return MULTISAMPLED ? samplesOf(span).columns : toFloats(i32x4.add(splatInt(span.x), i32x4(0, 1, 2, 3)));
}

// @inline
export function rowOfSpan(span: Span): v128 {
  return MULTISAMPLED ? samplesOf(span).rows : toFloats(splatInt(span.y));
}

/** From `rowOfSpan`, the row of one pixel in every lane. */
// @inline
export function rowOfPixel(rows: v128, pixel: i32): v128 {
  return MULTISAMPLED ? allOfLane(rows, pixel) : rows;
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
  if (!MULTISAMPLED) return;
  const corner = toFloats(place);
  samplesOf(span).columns = plus(allY(corner), f32x4(0, 1, 2, 3));
  samplesOf(span).rows = allZ(corner);
}
