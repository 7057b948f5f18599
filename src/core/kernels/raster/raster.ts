// Triangles are queued, set up in fours, and cut into stamps; the stamps are then drawn in one tight loop.

import { Pass } from "../scene/draws";
import { emitStamps, forgetTriangle } from "../scene/shading/forward";
import { addressOf, after, at, bytesOf, laneOf, setVector, setWord, vectorAt, wordAt } from "../support/arrays";
import { frame, reserve } from "../support/context";
import { first, firstFloat, lesser, mulAdd, splat, splatInt, spread } from "../support/simd";
import { drawBrick } from "../voxels/draw";
import { Run } from "./bins";
import { firstRow, lastRow, PITCH, pixelAt, STAMP_SHIFT, STAMP_SIZE, STAMPS_ACROSS } from "./buffers";
import { hides, horizon, refreshHorizon, stampDepths } from "./hi-z";
import { Setup, setUpFour } from "./setup";
import { OrderedTriangle } from "./sort";
import { depthAcross, drawStamps, Stamp } from "./stamp";
import { Triangle } from "./triangle";

/** The queue is drawn when it holds this many triangles; a run may bring it to 64 more. */
const QUEUE_SIZE = 24;
const queue = reserve(4 * (QUEUE_SIZE + 64 + 4));
const setups = reserve(((QUEUE_SIZE + 64) / 4 + 1) * bytesOf<Setup>());

/** Stamps are drawn when there are this many; a triangle may bring a tile's worth more. */
const STAMP_BATCH = 128;
const stamps = reserve((STAMP_BATCH + STAMPS_ACROSS * STAMPS_ACROSS + 4) * bytesOf<Stamp>());

/** Refreshing the horizon costs about as much as drawing twenty stamps. */
const STAMPS_PER_REFRESH = 192;
let stampsSinceRefresh = 0;

/** Adds a stamp to the list if `isWanted` is 1. It is written either way, which is cheaper than a branch. */
// @inline
function append(end: usize, stamp: v128, isWanted: i32): usize {
  v128.store(end, stamp);
  return end + isWanted * bytesOf<Stamp>();
}

// @inline
function stampAt(setup: Setup, x: i32, y: i32): v128 {
  return i32x4(i32(pixelAt(x, y)), x, y, i32(addressOf(setup)));
}

/** A triangle of up to 8x8 pixels takes up to four stamps from its own corner on, untested. */
// @inline
function listSmall(setup: Setup, end: usize): usize {
  const stamp = stampAt(setup, first(setup.left), first(setup.top));
  const isWide = first(setup.moreAcross) >> STAMP_SHIFT;
  const isTall = first(setup.moreDown) >> STAMP_SHIFT;
  end = append(end, stamp, 1);
  end = append(end, i32x4.add(stamp, i32x4(16, STAMP_SIZE, 0, 0)), isWide);
  end = append(end, i32x4.add(stamp, i32x4(STAMP_SIZE * i32(PITCH), 0, STAMP_SIZE, 0)), isTall);
  return append(end, i32x4.add(stamp, i32x4(STAMP_SIZE * i32(PITCH) + 16, STAMP_SIZE, STAMP_SIZE, 0)), isWide & isTall);
}

/** For a small triangle that would need a surface before its pixels are tested. */
function isHidden(setup: Setup): bool {
  const left = first(setup.left);
  const top = first(setup.top);
  const right = left + first(setup.moreAcross);
  return (
    first(setup.testsDepth) !== 0 && hides(horizon, left, top, right, top + first(setup.moreDown), first(setup.nearest))
  );
}

/** An edge's highest value in each of four stamps. */
// @inline
function edgeAtBest(value: v128, perX: v128, perY: v128, x: v128, top: i32): v128 {
  const best = first(value) + first(perY) * top + 3 * (max(first(perX), 0) + max(first(perY), 0));
  return i32x4.add(splatInt(best), i32x4.mul(spread(perX), x));
}

/** A bit for the first stamp in each row of a strip. */
const EACH_ROW: u64 = u64.MAX_VALUE / 15;
/** Each stamp of a strip four stamps wide, row by row, less the strip's first. */
const stripStamps = reserve(4 * STAMPS_ACROSS * bytesOf<Stamp>());
for (let index = 0; index < 4 * STAMPS_ACROSS; index++) {
  const x = (index & 3) * STAMP_SIZE;
  const y = (index >> 2) * STAMP_SIZE;
  setVector(stripStamps, index, i32x4(y * i32(PITCH) + 4 * x, x, y, 0));
}

/** A larger one takes the stamps of the tile's grid that its edges and the horizon do not rule out. */
function listLarge(setup: Setup, end: usize): usize {
  const topRow = first(setup.top) >> STAMP_SHIFT;
  const rowCount = ((first(setup.top) + first(setup.moreDown)) >> STAMP_SHIFT) - topRow + 1;
  const rightColumn = (first(setup.left) + first(setup.moreAcross)) >> STAMP_SHIFT;
  const top = topRow * STAMP_SIZE;
  const nearSide = splatInt(firstFloat(setup.depthPerX) > 0 ? 3 : 0);
  const nearRow = splat(f32(top + (firstFloat(setup.depthPerY) > 0 ? 3 : 0)));
  const aPerRow = i32x4.shl(spread(setup.edgeAPerY), STAMP_SHIFT);
  const bPerRow = i32x4.shl(spread(setup.edgeBPerY), STAMP_SHIFT);
  const cPerRow = i32x4.shl(spread(setup.edgeCPerY), STAMP_SHIFT);
  const depthPerY = spread(setup.depthPerY);
  const limit = spread(setup.nearest);
  const testsDepth = spread(setup.testsDepth);
  const strip = stripStamps;
  for (let column = first(setup.left) >> STAMP_SHIFT; column <= rightColumn; column += 4) {
    const x = i32x4.add(splatInt(column * STAMP_SIZE), i32x4(0, 4, 8, 12));
    let a = edgeAtBest(setup.edgeA, setup.edgeAPerX, setup.edgeAPerY, x, top);
    let b = edgeAtBest(setup.edgeB, setup.edgeBPerX, setup.edgeBPerY, x, top);
    let c = edgeAtBest(setup.edgeC, setup.edgeCPerX, setup.edgeCPerY, x, top);
    const across = depthAcross(setup, i32x4.add(x, nearSide));
    let y = nearRow;
    let farthest = stampDepths(horizon, column, topRow);
    let ruledOut: u64 = 0;
    for (let bit: u64 = 0; bit < u64(4 * rowCount); bit += 4) {
      const isHidden = i32x4.gt_s(
        v128.and(v128.load(farthest), testsDepth),
        lesser(limit, mulAdd(depthPerY, y, across)),
      );
      ruledOut |= u64(i32x4.bitmask(v128.or(v128.or(a, b), v128.or(c, isHidden)))) << bit;
      farthest += 4 * STAMPS_ACROSS;
      a = i32x4.add(a, aPerRow);
      b = i32x4.add(b, bPerRow);
      c = i32x4.add(c, cPerRow);
      y = f32x4.add(y, splat(f32(STAMP_SIZE)));
    }
    const inBox = (u64((2 << min(rightColumn - column, 3)) - 1) * EACH_ROW) >> (64 - 4 * rowCount);
    const corner = stampAt(setup, column * STAMP_SIZE, top);
    for (let wanted = inBox & ~ruledOut; wanted; wanted &= wanted - 1) {
      end = append(end, i32x4.add(corner, vectorAt(strip, i32(ctz(wanted)))), 1);
    }
  }
  return end;
}

function flushStamps(end: usize, pass: Pass): void {
  if (pass === Pass.Opaque) drawStamps(changetype<Stamp>(stamps), changetype<Stamp>(end));
  else emitStamps(changetype<Stamp>(stamps), changetype<Stamp>(end), pass);
  if (pass !== Pass.Ordered) stampsSinceRefresh += i32((end - stamps) / bytesOf<Stamp>());
}

function refreshIfStale(): void {
  if (stampsSinceRefresh < STAMPS_PER_REFRESH || !frame.culls) return;
  stampsSinceRefresh = 0;
  refreshHorizon();
}

function drawQueue(count: i32, pass: Pass): void {
  if (count === 0) return;
  v128.store(queue + 4 * count, splatInt(wordAt(queue, 0)));
  for (let index = 0; index < count; index += 4) setUpFour(at<Setup>(setups, index >> 2), queue + 4 * index);
  forgetTriangle();
  let end = stamps;
  const full = stamps + STAMP_BATCH * bytesOf<Stamp>();
  for (let index = 0; index < count; index++) {
    const setup = laneOf(at<Setup>(setups, index >> 2), index & 3);
    const size = first(setup.moreAcross) | first(setup.moreDown);
    if (u32(size) < 2 * STAMP_SIZE) {
      if (pass !== Pass.Opaque && isHidden(setup)) continue;
      end = listSmall(setup, end);
    } else if (size > 0) {
      refreshIfStale();
      end = listLarge(setup, end);
    }
    if (end < full) continue;
    flushStamps(end, pass);
    end = stamps;
  }
  flushStamps(end, pass);
}

export function beginRaster(): void {
  stampsSinceRefresh = 0;
}

/** For what is drawn by other means, so that the horizon keeps up with it. */
export function noteStamps(count: i32): void {
  stampsSinceRefresh += count;
}

/** For up to 64 triangles that are made in the tile. */
export function drawTriangles(triangles: usize, count: i32, pass: Pass): void {
  for (let index = 0; index < count; index++) setWord(queue, index, i32(addressOf(at<Triangle>(triangles, index))));
  drawQueue(count, pass);
}

export function drawRuns(runs: usize, runCount: i32, pass: Pass): void {
  let count = 0;
  for (let run = at<Run>(runs, 0), end = at<Run>(runs, runCount); run !== end; run = after(run)) {
    refreshIfStale();
    if (hides(horizon, run.left, max(i32(run.top), firstRow), run.right, min(i32(run.bottom), lastRow), run.nearest))
      continue;
    if (run.count === 0) {
      drawQueue(count, pass);
      count = 0;
      drawBrick(run.triangles, run.nearest, pass);
    }
    for (let index = 0; index < i32(run.count); index++) {
      setWord(queue, count++, i32(addressOf(at<Triangle>(run.triangles, index))));
    }
    if (count < QUEUE_SIZE) continue;
    drawQueue(count, pass);
    count = 0;
  }
  drawQueue(count, pass);
}

export function drawOrdered(list: usize, count: i32): void {
  if (stampsSinceRefresh > 0 && frame.culls) refreshHorizon();
  stampsSinceRefresh = 0;
  for (let start = 0; start < count; start += 64) {
    const size = min(64, count - start);
    for (let index = 0; index < size; index++) {
      setWord(queue, index, i32(addressOf(at<OrderedTriangle>(list, start + index).triangle)));
    }
    drawQueue(size, Pass.Ordered);
  }
}
