// Cutout and ordered triangles, with the samples of each pixel that pass the depth test. An ordered triangle is shaded
// once for a pixel. A cutout's alpha is tested at each sample, so that its outline is as smooth as any edge.
import { BLOCKED, firstRow, lastColumn, lastRow, STAMP_SHIFT, STAMP_SIZE, STAMPS_ACROSS } from "../../raster/buffers";
import { edgeAtSamples, leavesSamples, movedTo, setDepthPlane } from "../../raster/sample-draw";
import {
  boundOfKeys,
  DepthPlane,
  depthBounds,
  depthsAt,
  expandedIn,
  inPixels,
  KEY_PITCH,
  keysOf,
  openStamps,
  PIXEL_KEY_BYTES,
  planeOfStamp,
  sampleDepths,
  sampleXs,
  sampleYs,
} from "../../raster/samples";
import { Setup } from "../../raster/setup";
import { Stamp } from "../../raster/stamp";
import { addressOf, after, bytesOf, laneOf, setVector, vectorAt } from "../../support/arrays";
import { reserve } from "../../support/context";
import {
  allW,
  allY,
  allZ,
  choose,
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
import { batch, beginTriangle, current, surface } from "../shading/forward";
import { Plane } from "../shading/plane";
import { Feature } from "../shading/shader-key";
import { fillSpan, oneRowDown, Span, samplesOf } from "../shading/span";

/** For each stamp, the nearest depth in it, or `BLOCKED` if that is not known. */
const nearestDepths = MULTISAMPLED ? reserve(4 * STAMPS_ACROSS * STAMPS_ACROSS) : 0;

// @inline
function nearestDepthOf(x: i32, y: i32): usize {
  return nearestDepths + (y >> STAMP_SHIFT) * 4 * STAMPS_ACROSS + x;
}

/** Call before the ordered queue. What lies in front of all that a stamp holds then needs no depth test. */
export function measureNearestDepths(): void {
  for (let y = firstRow; y <= lastRow; y += STAMP_SIZE) {
    for (let x = 0; x <= lastColumn; x += STAMP_SIZE) {
      const column = x >> STAMP_SHIFT;
      let depths: v128;
      if (expandedIn(y >> STAMP_SHIFT) & (1 << column)) {
        depths = boundOfKeys(column, y >> STAMP_SHIFT, true);
      } else {
        depths = depthBounds(planeOfStamp(column, y >> STAMP_SHIFT), splat(f32(x)), splat(f32(y)), true);
        depths = i32x4.max_s(depths, nextLanes(depths));
      }
      v128.store32_lane(nearestDepthOf(x, y), i32x4.max_s(allY(depths), allW(depths)), 0);
    }
  }
}

/** For each row of the stamp, a byte for each sample of each pixel, which is all ones if it is covered. */
const coverages = MULTISAMPLED ? reserve(4 * 16) : 0;

/** Negative for the samples of one pixel of a row that fail. */
// @inline
function failing(setup: Setup, a: v128, b: v128, c: v128, column: i32): v128 {
  // @unroll
  for (let step = 0; step < 3; step++) {
    if (step < column) {
      a = i32x4.add(a, spread(setup.edgeAPerX));
      b = i32x4.add(b, spread(setup.edgeBPerX));
      c = i32x4.add(c, spread(setup.edgeCPerX));
    }
  }
  return v128.or(v128.or(a, b), c);
}

/** A byte for each of sixteen words, which is all ones unless the word is negative. */
// @inline
function passing(a: v128, b: v128, c: v128, d: v128): v128 {
  return i8x16.gt_s(i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(a, b), i16x8.narrow_i32x4_s(c, d)), splatInt(-1));
}

// @inline
function coverStamp(setup: Setup, a: v128, b: v128, c: v128): void {
  for (let down = 0, rows = coverages; down < STAMP_SIZE; down++) {
    const left = failing(setup, a, b, c, 0);
    const row = passing(left, failing(setup, a, b, c, 1), failing(setup, a, b, c, 2), failing(setup, a, b, c, 3));
    setVector(rows, down, row);
    a = i32x4.add(a, spread(setup.edgeAPerY));
    b = i32x4.add(b, spread(setup.edgeBPerY));
    c = i32x4.add(c, spread(setup.edgeCPerY));
  }
}

// @inline
function hidden(plane: DepthPlane, keys: usize, x: v128, y: v128, testsDepth: v128, column: i32): v128 {
  const old = v128.and(sampleDepths(keys + column * PIXEL_KEY_BYTES), testsDepth);
  return i32x4.gt_s(old, depthsAt(plane, plus(x, splat(f32(column))), y));
}

function testDepths(stamp: Stamp, plane: DepthPlane): void {
  openStamps(stamp.y >> STAMP_SHIFT, 1 << (stamp.x >> STAMP_SHIFT));
  const tests = spread(stamp.setup.testsDepth);
  const x = splat(f32(stamp.x));
  for (let down = 0, keys = keysOf(stamp.pixel); down < STAMP_SIZE; down++, keys += KEY_PITCH) {
    const y = splat(f32(stamp.y + down));
    const left = hidden(plane, keys, x, y, tests, 0);
    const second = hidden(plane, keys, x, y, tests, 1);
    const shown = passing(left, second, hidden(plane, keys, x, y, tests, 2), hidden(plane, keys, x, y, tests, 3));
    setVector(coverages, down, v128.and(vectorAt(coverages, down), shown));
  }
}

/** Ends a stamp's spans, which are those from the batch's end up to `end`. */
// @inline
function endSpans(end: Span): void {
  batch.end.uniformRows = i32((addressOf(end) - addressOf(batch.end)) / bytesOf<Span>());
  batch.end = end;
}

/** Makes a span for each row and each sample. */
function emitSamples(stamp: Stamp, plane: DepthPlane): void {
  const owners = splatInt(i32(addressOf(surface)));
  const x = toFloats(i32x4.add(splatInt(stamp.x), i32x4(0, 1, 2, 3)));
  let offsetsX = inPixels(sampleXs());
  let offsetsY = inPixels(sampleYs());
  for (let sample = 0; sample < 4; sample++) {
    makeRoom(batch, STAMP_SIZE);
    const across = mulAdd(splat(plane.perX), x, spread(laneOf(plane, sample).atSamples));
    let place = v128.load(addressOf(stamp));
    let span = batch.end;
    for (let down = 0; down < STAMP_SIZE; down++, place = oneRowDown(place)) {
      const mask = i32x4.shr_s(i32x4.shl(vectorAt(coverages, down), 24 - 8 * sample), 31);
      const y = splat(f32(stamp.y + down));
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

/** Shades a partly covered pixel at the centroid of its samples, unless its centre is within the surface's bounds. */
function keepInBounds(top: Span, end: Span, plane: DepthPlane): void {
  const bounds = shadingBoundsOf(surface);
  // Procedural geometry clamps its own attributes, but must not be extrapolated toward the horizon of its plane.
  const leastDepth = splat(8 * (abs(plane.perX) + abs(plane.perY)));
  const hasBounds = !(surface.shaderKey & Feature.Procedural);
  let hasMoved = false;
  for (let span = top; span !== end; span = after(span)) {
    const own = samplesOf(span);
    const x = own.columns;
    const y = own.rows;
    const lower = v128.or(boundAt(bounds, 0, x, y), boundAt(bounds, 1, x, y));
    const upper = v128.or(boundAt(bounds, 2, x, y), boundAt(bounds, 3, x, y));
    const isOutside = hasBounds ? i32x4.shr_s(v128.or(lower, upper), 31) : f32x4.lt(span.depth, leastDepth);
    const moves = v128.andnot(v128.and(isOutside, span.mask), i32x4.eq(own.coverage, splatInt(-1)));
    if (!v128.any_true(moves)) continue;
    hasMoved = true;
    const scale = over(inPixels(splatInt(1)), sumOver(own.coverage, i8x16.splat(1)));
    const right = times(sumOver(own.coverage, asBytes(sampleXs())), scale);
    const down = times(sumOver(own.coverage, asBytes(sampleYs())), scale);
    own.columns = choose(moves, plus(x, right), x);
    own.rows = choose(moves, plus(y, down), y);
    span.depth = choose(
      moves,
      mulAdd(splat(plane.perY), down, mulAdd(splat(plane.perX), right, span.depth)),
      span.depth,
    );
  }
  for (let span = top; hasMoved && span !== end; span = after(span)) span.uniformRows = 0;
}

/** Makes a span for each row. */
// @inline
function emitPixels(stamp: Stamp, plane: DepthPlane, isWhole: bool): void {
  makeRoom(batch, STAMP_SIZE);
  const owners = splatInt(i32(addressOf(surface)));
  const x = toFloats(i32x4.add(splatInt(stamp.x), i32x4(0, 1, 2, 3)));
  const across = mulAdd(splat(plane.perX), x, spread(stamp.setup.depth));
  const perY = splat(plane.perY);
  const rows = coverages;
  const top = batch.end;
  let place = v128.load(addressOf(stamp));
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
  if (!(i32(isWhole) | i32(adjacencyOf(surface).mayExtrapolate))) keepInBounds(top, span, plane);
}

/** The current triangle's edges, at the samples of the tile's first pixel. */
const edges = MULTISAMPLED ? reserve(3 * 16) : 0;

function beginSamples(setup: Setup, queue: Queue): void {
  beginTriangle(setup, queue);
  setDepthPlane(depthPlaneOf(surface), setup);
  setVector(edges, 0, edgeAtSamples(setup.edgeA, setup.remainderA, setup.edgeAPerX, setup.edgeAPerY));
  setVector(edges, 1, edgeAtSamples(setup.edgeB, setup.remainderB, setup.edgeBPerX, setup.edgeBPerY));
  setVector(edges, 2, edgeAtSamples(setup.edgeC, setup.remainderC, setup.edgeCPerX, setup.edgeCPerY));
}

/** The stamps must lie on the tile's grid. */
export function emitSampledStamps(stamp: Stamp, end: Stamp, queue: Queue): void {
  for (; stamp !== end; stamp = after(stamp)) {
    const setup = stamp.setup;
    if (setup !== current) beginSamples(setup, queue);
    const plane = depthPlaneOf(surface);
    const a = movedTo(vectorAt(edges, 0), setup.edgeAPerX, setup.edgeAPerY, stamp.x, stamp.y);
    const b = movedTo(vectorAt(edges, 1), setup.edgeBPerX, setup.edgeBPerY, stamp.x, stamp.y);
    const c = movedTo(vectorAt(edges, 2), setup.edgeCPerX, setup.edgeCPerY, stamp.x, stamp.y);
    const isWhole = !leavesSamples(setup, a, b, c);
    if (isWhole) for (let down = 0; down < STAMP_SIZE; down++) setVector(coverages, down, splatInt(-1));
    else coverStamp(setup, a, b, c);
    if (queue === Queue.Cutout) {
      testDepths(stamp, plane);
      emitSamples(stamp, plane);
      continue;
    }
    const nearest = nearestDepthOf(stamp.x, stamp.y);
    if (surface.shaderKey & Feature.WritesDepth) store<i32>(nearest, BLOCKED);
    const farthest = depthBounds(plane, toFloats(splatInt(stamp.x)), toFloats(splatInt(stamp.y)), false);
    const mayHide = i32x4.gt_s(v128.and(v128.load32_splat(nearest), spread(setup.testsDepth)), farthest);
    if (i32x4.bitmask(mayHide)) testDepths(stamp, plane);
    emitPixels(stamp, plane, isWhole);
  }
}
