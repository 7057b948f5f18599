// Cutout and ordered triangles, with the samples of each pixel that pass the depth test. An ordered triangle is shaded
// once for a pixel. A cutout's alpha is tested at each sample, so that its outline is as smooth as any edge.

import { BLOCKED, pixelAt, STAMP_SHIFT, STAMP_SIZE, STAMPS_ACROSS } from "../../raster/buffers";
import { edgeAtSamples, setDepthPlane } from "../../raster/sample-draw";
import {
  boundOfKeys,
  DepthPlane,
  depthsAt,
  expandedIn,
  inPixels,
  KEY_PITCH,
  keysOf,
  nearestOfStamp,
  openStamps,
  PIXEL_KEY_BYTES,
  rowsBetween,
  sampleDepths,
  sampleXs,
  sampleYs,
} from "../../raster/samples";
import { Setup } from "../../raster/setup";
import { Strip } from "../../raster/strips";
import { addressOf, after, bytesOf, laneOf, setVector, vectorAt } from "../../support/arrays";
import { reserve } from "../../support/context";
import {
  allW,
  allY,
  allZ,
  choose,
  first,
  lesser,
  mulAdd,
  nextLanes,
  over,
  plus,
  splat,
  splatInt,
  spread,
  times,
  toFloats,
} from "../../support/simd";
import { Queue } from "../draws";
import { adjacencyOf, depthPlaneOf, shadingBoundsOf } from "../shading/adjacency";
import { makeRoom } from "../shading/batch";
import { batch, beginTriangle, current, isPacked, surface } from "../shading/forward";
import { blendPacked, packedBlend } from "../shading/packed-blend";
import { Plane } from "../shading/plane";
import { Feature } from "../shading/shader-key";
import { fillSpan, oneRowDown, placeOf, Span, samplesOf } from "../shading/span";

/** Call before the ordered queue. What lies in front of all that a stamp holds then needs no depth test. */
export function measureNearestDepths(): void {
  for (let column = 0; column < STAMPS_ACROSS; column++) {
    for (let rest = expandedIn(column); rest; rest &= rest - 1) {
      const depths = boundOfKeys(column, ctz(rest), true);
      v128.store32_lane(nearestOfStamp(column, ctz(rest)), i32x4.max_s(allY(depths), allW(depths)), 0);
    }
  }
}

/** For each of up to four rows of a strip, a byte for each sample of each pixel, which is all ones if it is covered. */
const coverages = MULTISAMPLED ? reserve(7 * 16) : 0;
/** The same before the depth test, for rows that an edge may cross. */
const outlines = MULTISAMPLED ? reserve(4 * 16) : 0;

/** `count` must be a constant. */
// @inline
function fillRows(start: i32, coverage: v128, count: i32): void {
  // @unroll
  for (let down = 0; down < 4; down++) {
    if (down < count) setVector(coverages, start + down, coverage);
  }
}

/** Negative for the samples of one pixel of a row that fail. */
// @inline
function failing(a: v128, b: v128, c: v128, aPerX: v128, bPerX: v128, cPerX: v128, column: i32): v128 {
  // @unroll
  for (let step = 0; step < 3; step++) {
    if (step < column) {
      a = i32x4.add(a, aPerX);
      b = i32x4.add(b, bPerX);
      c = i32x4.add(c, cPerX);
    }
  }
  return v128.or(v128.or(a, b), c);
}

/** A byte for each of sixteen shorts, which is all ones unless the short is negative. */
// @inline
function passing(left: v128, right: v128): v128 {
  return i8x16.gt_s(i8x16.narrow_i16x8_s(left, right), splatInt(-1));
}

// @inline
function coverRows(setup: Setup, x: i32, y: i32): void {
  let a = edgeAtSamples(setup.edgeA, setup.remainderA, setup.edgeAPerX, setup.edgeAPerY, x, y);
  let b = edgeAtSamples(setup.edgeB, setup.remainderB, setup.edgeBPerX, setup.edgeBPerY, x, y);
  let c = edgeAtSamples(setup.edgeC, setup.remainderC, setup.edgeCPerX, setup.edgeCPerY, x, y);
  const aPerX = spread(setup.edgeAPerX);
  const bPerX = spread(setup.edgeBPerX);
  const cPerX = spread(setup.edgeCPerX);
  const aPerY = spread(setup.edgeAPerY);
  const bPerY = spread(setup.edgeBPerY);
  const cPerY = spread(setup.edgeCPerY);
  const rows = coverages;
  const untested = outlines;
  // @unroll
  for (let down = 0; down < 4; down++) {
    const left = i16x8.narrow_i32x4_s(
      failing(a, b, c, aPerX, bPerX, cPerX, 0),
      failing(a, b, c, aPerX, bPerX, cPerX, 1),
    );
    const right = i16x8.narrow_i32x4_s(
      failing(a, b, c, aPerX, bPerX, cPerX, 2),
      failing(a, b, c, aPerX, bPerX, cPerX, 3),
    );
    const coverage = passing(left, right);
    setVector(rows, down, coverage);
    setVector(untested, down, coverage);
    a = i32x4.add(a, aPerY);
    b = i32x4.add(b, bPerY);
    c = i32x4.add(c, cPerY);
  }
}

// @inline
function hidden(plane: DepthPlane, keys: usize, x: v128, y: v128, testsDepth: v128, column: i32): v128 {
  const old = v128.and(sampleDepths(keys + column * PIXEL_KEY_BYTES), testsDepth);
  return i32x4.gt_s(old, depthsAt(plane, plus(x, splat(f32(column))), y));
}

function testDepths(strip: Strip, top: i32, bottom: i32, plane: DepthPlane): void {
  openStamps(strip.x >> STAMP_SHIFT, rowsBetween(top, bottom));
  const tests = spread(strip.setup.testsDepth);
  const x = splat(f32(strip.x));
  for (let down = 0, keys = keysOf(pixelAt(strip.x, top)); down <= bottom - top; down++, keys += KEY_PITCH) {
    const y = splat(f32(top + down));
    const left = i16x8.narrow_i32x4_s(hidden(plane, keys, x, y, tests, 0), hidden(plane, keys, x, y, tests, 1));
    const right = i16x8.narrow_i32x4_s(hidden(plane, keys, x, y, tests, 2), hidden(plane, keys, x, y, tests, 3));
    setVector(coverages, down, v128.and(vectorAt(coverages, down), passing(left, right)));
  }
}

/** Ends the spans of four rows, which are those from the batch's end up to `end`. */
// @inline
function endSpans(end: Span): void {
  batch.end.uniformRows = i32((addressOf(end) - addressOf(batch.end)) / bytesOf<Span>());
  batch.end = end;
}

/** Makes a span for each row and each sample. */
function emitSamples(left: i32, top: i32, plane: DepthPlane): void {
  const owners = splatInt(i32(addressOf(surface)));
  const x = toFloats(i32x4.add(splatInt(left), i32x4(0, 1, 2, 3)));
  let offsetsX = inPixels(sampleXs());
  let offsetsY = inPixels(sampleYs());
  for (let sample = 0; sample < 4; sample++) {
    makeRoom(batch, STAMP_SIZE);
    const across = mulAdd(splat(plane.perX), x, spread(laneOf(plane, sample).atSamples));
    let place = placeOf(pixelAt(left, top), left, top, 1);
    let span = batch.end;
    for (let down = 0; down < STAMP_SIZE; down++, place = oneRowDown(place)) {
      const mask = i32x4.shr_s(i32x4.shl(vectorAt(coverages, down), 24 - 8 * sample), 31);
      const y = splat(f32(top + down));
      fillSpan(span, place, owners, mask, lesser(splat(plane.nearest), mulAdd(splat(plane.perY), y, across)));
      samplesOf(span).columns = plus(x, spread(offsetsX));
      samplesOf(span).rows = plus(y, spread(offsetsY));
      samplesOf(span).sample = sample;
      span = select(after(span), span, i32x4.bitmask(mask));
    }
    endSpans(span);
    offsetsX = nextLanes(offsetsX);
    offsetsY = nextLanes(offsetsY);
  }
}

/** For each pixel, the sum of the signed bytes of `values` that belong to its covered samples. */
// @inline
function sumOver(coverage: v128, values: v128): v128 {
  return toFloats(i32x4.extadd_pairwise_i16x8_s(i16x8.extadd_pairwise_i8x16_s(v128.and(coverage, values))));
}

// @inline
function asBytes(offsets: v128): v128 {
  const shorts = i16x8.narrow_i32x4_s(offsets, offsets);
  return i8x16.narrow_i16x8_s(shorts, shorts);
}

// @inline
function boundAt(bounds: Plane, lane: i32, x: v128, y: v128): v128 {
  const own = laneOf(bounds, lane);
  return mulAdd(spread(own.perY), y, mulAdd(spread(own.perX), x, spread(own.origin)));
}

/**
 * Shades a partly covered pixel at the centroid of its samples, unless its centre is within the surface's bounds. Hidden
 * samples count too, and each span decides alone: which depths are written by now, and which rows come together, depend
 * on the threads.
 */
function keepInBounds(top: Span, end: Span, topRow: i32, plane: DepthPlane): void {
  const bounds = shadingBoundsOf(surface);
  // Procedural geometry clamps its own attributes, but must not be extrapolated toward the horizon of its plane.
  const leastDepth = splat(8 * (abs(plane.perX) + abs(plane.perY)));
  const hasBounds = !(surface.shaderKey & Feature.Procedural);
  for (let span = top; span !== end; span = after(span)) {
    const own = samplesOf(span);
    const x = own.columns;
    const y = own.rows;
    const lower = v128.or(boundAt(bounds, 0, x, y), boundAt(bounds, 1, x, y));
    const upper = v128.or(boundAt(bounds, 2, x, y), boundAt(bounds, 3, x, y));
    const isOutside = hasBounds ? i32x4.shr_s(v128.or(lower, upper), 31) : f32x4.lt(span.depth, leastDepth);
    const coverage = vectorAt(outlines, span.y - topRow);
    const isAllOrNone = v128.or(i32x4.eq(coverage, splatInt(-1)), i32x4.eq(coverage, splatInt(0)));
    const moves = v128.andnot(isOutside, isAllOrNone);
    if (!v128.any_true(moves)) continue;
    top.uniformRows = min(top.uniformRows, 1);
    span.uniformRows = 0;
    const scale = over(inPixels(splatInt(1)), sumOver(coverage, i8x16.splat(1)));
    const right = times(sumOver(coverage, asBytes(sampleXs())), scale);
    const down = times(sumOver(coverage, asBytes(sampleYs())), scale);
    own.columns = choose(moves, plus(x, right), x);
    own.rows = choose(moves, plus(y, down), y);
    span.depth = choose(
      moves,
      mulAdd(splat(plane.perY), down, mulAdd(splat(plane.perX), right, span.depth)),
      span.depth,
    );
  }
}

/** Makes a span for each row. */
// @inline
function emitPixels(strip: Strip, y: i32, plane: DepthPlane, isWhole: bool): void {
  makeRoom(batch, STAMP_SIZE);
  const owners = splatInt(i32(addressOf(surface)));
  const x = toFloats(i32x4.add(splatInt(strip.x), i32x4(0, 1, 2, 3)));
  const across = mulAdd(splat(plane.perX), x, spread(strip.setup.depth));
  const perY = splat(plane.perY);
  const rows = coverages;
  const top = batch.end;
  let place = placeOf(pixelAt(strip.x, y), strip.x, y, 1);
  let span = top;
  // @unroll
  for (let down = 0; down < 4; down++) {
    const coverage = vectorAt(rows, down);
    const isEmpty = i32x4.eq(coverage, splatInt(0));
    fillSpan(span, place, owners, v128.not(isEmpty), mulAdd(perY, toFloats(allZ(place)), across));
    samplesOf(span).coverage = coverage;
    place = oneRowDown(place);
    span = select(span, after(span), i32x4.bitmask(isEmpty) === 15);
  }
  endSpans(span);
  if (!(i32(isWhole) | i32(adjacencyOf(surface).mayExtrapolate))) keepInBounds(top, span, y, plane);
}

function blendRows(strip: Strip, top: i32, bottom: i32, plane: DepthPlane): void {
  const own = packedBlend;
  const x = toFloats(i32x4.add(splatInt(strip.x), i32x4(0, 1, 2, 3)));
  const across = mulAdd(splat(plane.perX), x, spread(strip.setup.depth));
  for (let y = top, rows = coverages; y <= bottom; y++) {
    const coverage = vectorAt(rows, y - top);
    const depth = mulAdd(splat(plane.perY), splat(f32(y)), across);
    blendPacked(own, pixelAt(strip.x, y), depth, i32x4.eq(coverage, splatInt(0)), coverage);
  }
}

/** Whether the depths in two stamps of a strip may hide any of its rows from `top` to `bottom`. */
// @inline
function mayBeHidden(strip: Strip, top: i32, bottom: i32, plane: DepthPlane, farAcross: v128): bool {
  const upper = nearestOfStamp(strip.x >> STAMP_SHIFT, top >> STAMP_SHIFT);
  const lower = nearestOfStamp(strip.x >> STAMP_SHIFT, bottom >> STAMP_SHIFT);
  if (surface.shaderKey & Feature.WritesDepth) {
    store<i32>(upper, BLOCKED);
    store<i32>(lower, BLOCKED);
  }
  const farthest = lesser(
    splat(plane.nearest),
    plus(splat(plane.perY * f32(plane.perY > 0 ? top : bottom)), farAcross),
  );
  const nearest = max(load<i32>(upper), load<i32>(lower)) & first(strip.setup.testsDepth);
  return i32x4.bitmask(i32x4.gt_s(splatInt(nearest), farthest)) !== 0;
}

/** The strips must lie on the tile's grid of stamps. Returns how many rows they have. */
export function emitSampleStrips(strip: Strip, end: Strip, queue: Queue): i32 {
  let total = 0;
  for (; strip !== end; strip = after(strip)) {
    if (strip.setup !== current) {
      beginTriangle(strip.setup, queue);
      setDepthPlane(depthPlaneOf(surface), strip.setup);
    }
    const plane = depthPlaneOf(surface);
    const farAcross = plus(splat(plane.perX * f32(strip.x + (plane.perX > 0 ? 0 : 3))), plane.atSamples);
    total += i32(strip.bottom) - i32(strip.top) + 1;
    for (let top = i32(strip.top); top <= i32(strip.bottom); top += STAMP_SIZE) {
      const bottom = min(top + STAMP_SIZE - 1, i32(strip.bottom));
      const isWhole = (i32(top >= i32(strip.innerTop)) & i32(bottom <= i32(strip.innerBottom))) !== 0;
      if (isWhole) fillRows(0, splatInt(-1), 4);
      else coverRows(strip.setup, strip.x, top);
      fillRows(bottom - top + 1, splatInt(0), 3);
      if (queue === Queue.Cutout || mayBeHidden(strip, top, bottom, plane, farAcross))
        testDepths(strip, top, bottom, plane);
      if (queue === Queue.Cutout) emitSamples(strip.x, top, plane);
      else if (isPacked) blendRows(strip, top, bottom, plane);
      else emitPixels(strip, top, plane, isWhole);
    }
  }
  return total;
}
