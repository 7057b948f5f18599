// The stages that write to the tile. Spans of a batch may overlap, and are applied in order.

import { COLORS, DEPTHS } from "../../raster/buffers";
import {
  claimOneSample,
  depthsAt,
  keysOf,
  PIXEL_KEY_BYTES,
  sampleDepths,
  sampleIds,
  setKeys,
} from "../../raster/samples";
import { claimPixels } from "../../raster/stamp";
import { addressOf, after, bytesOf, laneOf, setVector, vectorAt } from "../../support/arrays";
import { choose, splat, splatInt } from "../../support/simd";
import { pass } from "../context";
import { materialOf } from "../draws";
import { Blending, SPANS_PER_BATCH } from "../material-constants";
import { coversIds } from "../picking";
import { depthPlaneOf } from "./adjacency";
import { coverIds } from "./cover-ids";
import { covers, sampleColorsOf, split, writesByCoverage } from "./sample-colors";
import { Feature } from "./shader-key";
import { Batch, Span, SpanSamples, samplesOf, spanCountOf } from "./span";
import { surfaceOf } from "./surface";

/** An alpha that is meant to equal the threshold must pass, though interpolation rounds it. */
export const ALPHA_TEST_SLACK: f32 = 0.99999;

/** A selection's silhouette leaves out what blends with less alpha than this. */
const LEAST_SELECTED_ALPHA: f32 = 0.05;

export function testAlpha(batch: Batch): void {
  const material = materialOf(batch.draw);
  let least = material.alphaTest;
  if (pass.selection && (least === 0 || material.blending !== Blending.Opaque))
    least = max(least, LEAST_SELECTED_ALPHA);
  const threshold = splat(least * ALPHA_TEST_SLACK);
  for (let span = batch.start, end = batch.end; span !== end; span = after(span)) {
    span.mask = v128.and(span.mask, f32x4.ge(span.alpha, threshold));
  }
}

/** Dropping spans moves those that follow, which pays only if it is this many. */
const LEAST_TO_DROP = SPANS_PER_BATCH / 4;

// @inline
function copySpan(to: Span, from: Span): void {
  for (let field = 0; field < i32(bytesOf<Span>() / 16); field++) {
    setVector(addressOf(to), field, vectorAt(addressOf(from), field));
  }
  if (!MULTISAMPLED) return;
  samplesOf(to).columns = samplesOf(from).columns;
  samplesOf(to).rows = samplesOf(from).rows;
  samplesOf(to).coverage = samplesOf(from).coverage;
}

/**
 * Drops spans that would leave the tile as it is, such as the corners of a particle, before they are lit. Returns
 * whether any is left. A detailed batch has more for each span elsewhere, so it loses either all of them or none.
 */
// @optional textures
export function dropClearSpans(batch: Batch): bool {
  const mixes = splatInt(-i32((batch.shaderKey & (Feature.Blends | Feature.Adds)) !== 0));
  let clear = 0;
  for (let span = batch.start, end = batch.end; span !== end; span = after(span)) {
    span.mask = v128.andnot(span.mask, v128.and(mixes, f32x4.le(span.alpha, splat(0))));
    clear += i32(i32x4.bitmask(span.mask) === 0);
  }
  if (clear === spanCountOf(batch)) return false;
  if (clear < LEAST_TO_DROP || batch.shaderKey & Feature.Detailed) return true;
  let kept = batch.start;
  for (let span = kept, end = batch.end; span !== end; span = after(span)) {
    if (!i32x4.bitmask(span.mask)) continue;
    if (kept !== span) copySpan(kept, span);
    kept.uniformRows = min(kept.uniformRows, 1);
    kept = after(kept);
  }
  batch.end = kept;
  return true;
}

/** Writes depth and id in place of colour. */
export function writeVisibility(batch: Batch): void {
  for (let span = batch.start, end = batch.end; span !== end; span = after(span)) {
    const depth = v128.or(span.depth, v128.not(span.mask));
    const id = splatInt(surfaceOf(span, 0).id);
    if (MULTISAMPLED) claimOneSample(keysOf(span.pixel), samplesOf(span).sample, depth, id);
    else claimPixels(span.pixel, depth, id);
  }
}

function writeSampleDepths(span: Span): void {
  const plane = depthPlaneOf(surfaceOf(span, 0));
  const own = samplesOf(span);
  own.coverage = v128.and(own.coverage, span.mask);
  for (let column = 0, keys = keysOf(span.pixel); column < 4; column++, keys += PIXEL_KEY_BYTES) {
    const bytes = addressOf(laneOf(own, column)) + offsetof<SpanSamples>("coverage");
    const depths = depthsAt(plane, splat(f32(span.x + column)), splat(f32(span.y)));
    const old = sampleDepths(keys);
    const wins = v128.andnot(i32x4.extend_low_i16x8_s(v128.load8x8_s(bytes)), i32x4.gt_s(old, depths));
    setKeys(keys, choose(wins, depths, old), choose(wins, splatInt(plane.id), sampleIds(keys)));
    const shorts = i16x8.narrow_i32x4_s(wins, wins);
    v128.store32_lane(bytes, i8x16.narrow_i16x8_s(shorts, shorts), 0);
  }
}

/** Tests depth again, since earlier spans of the batch had not written theirs when this one was queued. */
export function writeDepth(batch: Batch): void {
  for (let span = batch.start, end = batch.end; span !== end; span = after(span)) {
    if (MULTISAMPLED) {
      writeSampleDepths(span);
      continue;
    }
    const old = v128.load(span.pixel, DEPTHS);
    span.mask = v128.andnot(span.mask, i32x4.gt_s(old, span.depth));
    v128.store(span.pixel, choose(span.mask, span.depth, old), DEPTHS);
  }
}

function writeSamples(batch: Batch): void {
  for (let span = batch.start, end = batch.end; span !== end; span = after(span)) {
    const coverage = v128.and(samplesOf(span).coverage, span.mask);
    const colors = sampleColorsOf(span.pixel);
    split(span.pixel);
    // @unroll
    for (let sample = 0; sample < 4; sample++) {
      setVector(colors, sample, choose(covers(coverage, sample), span.encoded, vectorAt(colors, sample)));
    }
  }
}

export function write(batch: Batch): void {
  if (coversIds) coverIds(batch);
  if (MULTISAMPLED && writesByCoverage) {
    writeSamples(batch);
    return;
  }
  for (let span = batch.start, end = batch.end; span !== end; span = after(span)) {
    v128.store(span.pixel, choose(span.mask, span.encoded, v128.load(span.pixel, COLORS)), COLORS);
  }
}
