// Cutout and ordered triangles go straight from their strips to a batch, with the pixels that pass the depth test.
// Blended layers of one colour need no batch.

import { DEPTHS, PITCH, pixelAt, STAMP_SIZE } from "../../raster/buffers";
import { Setup } from "../../raster/setup";
import { coveredDepth, depthAcross, edgeAt } from "../../raster/stamp";
import { Strip } from "../../raster/strips";
import { addressOf, after, at, bytesOf } from "../../support/arrays";
import { reserve } from "../../support/context";
import { first, plus, splat, splatInt, spread, toFloats } from "../../support/simd";
import { Queue } from "../draws";
import { SPANS_PER_BATCH } from "../material-constants";
import { ADJACENCY_BYTES, FORWARD_EXTRA_BYTES } from "./adjacency";
import { batchFor, flushBatches, makeRoom } from "./batch";
import { blendPacked, canBlendPacked, packedBlend, setUpPackedBlend } from "./packed-blend";
import { Batch, fillSpan, oneRowDown, placeOf, Span } from "./span";
import { SURFACE_BYTES, Surface } from "./surface";
import { setUpSurface } from "./surface-setup";

/** Surfaces are used in turn. When the last is used, the batches are shaded, which frees them all. */
const SURFACE_COUNT = 64;
const LEAD_BYTES: usize = MULTISAMPLED ? FORWARD_EXTRA_BYTES + ADJACENCY_BYTES : 0;
const surfaces = reserve(SURFACE_COUNT * (LEAD_BYTES + SURFACE_BYTES)) + LEAD_BYTES;
let surfaceCount = 0;

// Of the triangle that the last strip belonged to.
export let current: Setup = changetype<Setup>(0);
export let surface: Surface = changetype<Surface>(surfaces);
export let batch: Batch = changetype<Batch>(0);
export let isPacked: bool = false;
let key = 0;

/** Call when the records of `Setup` are reused. */
export function forgetTriangle(): void {
  current = changetype<Setup>(0);
}

export function beginTriangle(setup: Setup, queue: Queue): void {
  if (surfaceCount === SURFACE_COUNT) {
    flushBatches();
    surfaceCount = 0;
  }
  current = setup;
  surface = changetype<Surface>(surfaces + surfaceCount++ * (LEAD_BYTES + SURFACE_BYTES));
  surface.id = first(setup.id);
  setUpSurface(surface, queue === Queue.Cutout);
  // Order holds within a batch and not between batches, so only one may be open.
  if (queue === Queue.Ordered && surface.shaderKey !== key) flushBatches();
  key = surface.shaderKey;
  isPacked = canBlendPacked(key);
  if (isPacked) setUpPackedBlend(packedBlend, surface);
  else batch = batchFor(surface);
}

/** Goes on from the row `top`, four at a time, until the strip ends or the batch is full. Returns the next row. */
// @inline
function emitRows(strip: Strip, top: i32): i32 {
  const setup = strip.setup;
  const x = i32x4.add(splatInt(strip.x), i32x4(0, 1, 2, 3));
  const row = splatInt(top);
  let a = edgeAt(setup.edgeA, setup.edgeAPerX, setup.edgeAPerY, x, row);
  let b = edgeAt(setup.edgeB, setup.edgeBPerX, setup.edgeBPerY, x, row);
  let c = edgeAt(setup.edgeC, setup.edgeCPerX, setup.edgeCPerY, x, row);
  const across = depthAcross(setup, x);
  const owners = splatInt(i32(addressOf(surface)));
  const perY = spread(setup.depthPerY);
  const nearest = spread(setup.nearest);
  const testsDepth = spread(setup.testsDepth);
  const aPerY = spread(setup.edgeAPerY);
  const bPerY = spread(setup.edgeBPerY);
  const cPerY = spread(setup.edgeCPerY);
  const bottom = i32(strip.bottom);
  const lastStart = addressOf(at<Span>(addressOf(batch.start), SPANS_PER_BATCH - STAMP_SIZE));
  let pixel = pixelAt(strip.x, top);
  let place = placeOf(pixel, strip.x, top, 1);
  let y = toFloats(row);
  let span = batch.end;
  do {
    const lead = span;
    // @unroll
    for (let down = 0; down < 4; down++) {
      const depth = coveredDepth(a, b, c, across, perY, y, nearest);
      const hidden = i32x4.gt_s(v128.and(v128.load(pixel + down * PITCH, DEPTHS), testsDepth), depth);
      fillSpan(span, place, owners, v128.not(hidden), depth);
      place = oneRowDown(place);
      span = select(span, after(span), i32x4.bitmask(hidden) === 15);
      a = i32x4.add(a, aPerY);
      b = i32x4.add(b, bPerY);
      c = i32x4.add(c, cPerY);
      y = plus(y, splat(1));
    }
    lead.uniformRows = i32((addressOf(span) - addressOf(lead)) / bytesOf<Span>());
    pixel += STAMP_SIZE * PITCH;
    top += STAMP_SIZE;
  } while (i32(top <= bottom) & i32(addressOf(span) <= lastStart));
  batch.end = span;
  return top;
}

function blendStrip(strip: Strip): void {
  const own = packedBlend;
  const setup = strip.setup;
  const x = i32x4.add(splatInt(strip.x), i32x4(0, 1, 2, 3));
  const row = splatInt(strip.top);
  let a = edgeAt(setup.edgeA, setup.edgeAPerX, setup.edgeAPerY, x, row);
  let b = edgeAt(setup.edgeB, setup.edgeBPerX, setup.edgeBPerY, x, row);
  let c = edgeAt(setup.edgeC, setup.edgeCPerX, setup.edgeCPerY, x, row);
  const across = depthAcross(setup, x);
  const last = pixelAt(strip.x, strip.bottom);
  let pixel = pixelAt(strip.x, strip.top);
  let y = toFloats(row);
  do {
    const depth = coveredDepth(a, b, c, across, spread(setup.depthPerY), y, spread(setup.nearest));
    const hidden = i32x4.gt_s(v128.and(v128.load(pixel, DEPTHS), spread(setup.testsDepth)), depth);
    blendPacked(own, pixel, depth, hidden, hidden);
    a = i32x4.add(a, spread(setup.edgeAPerY));
    b = i32x4.add(b, spread(setup.edgeBPerY));
    c = i32x4.add(c, spread(setup.edgeCPerY));
    y = plus(y, splat(1));
    pixel += PITCH;
  } while (pixel <= last);
}

/** Returns how many rows the strips have. */
export function emitStrips(strip: Strip, end: Strip, queue: Queue): i32 {
  let total = 0;
  for (; strip !== end; strip = after(strip)) {
    if (strip.setup !== current) beginTriangle(strip.setup, queue);
    let top = i32(strip.top);
    total += i32(strip.bottom) - top + 1;
    if (isPacked) {
      blendStrip(strip);
      continue;
    }
    do {
      makeRoom(batch, STAMP_SIZE);
      top = emitRows(strip, top);
    } while (top <= i32(strip.bottom));
  }
  return total;
}
