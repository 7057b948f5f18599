// Fine coverage, and the tests that come before shading. The loop is written once, and compiled for each number of
// samples, with and without the common depth test.
import { STAMP_SIZE, STAMPS_ACROSS } from "../raster/buffers";
import { TILE_SIZE } from "../raster/constants";
import { columnsOf, Stamp } from "../raster/stamp";
import { bottomOf, leftOf, rightOf, Triangle, topOf } from "../raster/triangle";
import { after, bytesOf, setVector } from "../support/arrays";
import { reserve } from "../support/context";
import { first, plus, splat, splatInt, spread, toFloats } from "../support/simd";
import { Passes, Tests } from "./constants";
import { setHiZ, testStamp } from "./depth-stencil";
import { Covered, maskOfRows, texelAt } from "./masks";
import { pass } from "./pass";
import { DrawCommand } from "./records";
import { atSample, depthsOfRow, Plane } from "./samples";

/** A word for each column of the tile and then for each row, which is negative outside the scissor box. */
const outside = reserve(2 * 4 * TILE_SIZE);
/** The box that those words are for. */
const scissor = reserve(16);
v128.store(scissor, splatInt(-1));

/** `box` is in the tile's pixels. */
export function setScissor(box: v128): void {
  if (i32x4.all_true(i32x4.eq(box, v128.load(scissor)))) return;
  v128.store(scissor, box);
  for (let stamp = 0; stamp < STAMPS_ACROSS; stamp++) {
    const places = i32x4.add(splatInt(stamp * STAMP_SIZE), i32x4(0, 1, 2, 3));
    setVector(
      outside,
      stamp,
      v128.or(i32x4.sub(places, splatInt(leftOf(box))), i32x4.sub(splatInt(rightOf(box)), places)),
    );
    const rows = v128.or(i32x4.sub(places, splatInt(topOf(box))), i32x4.sub(splatInt(bottomOf(box)), places));
    setVector(outside, STAMPS_ACROSS + stamp, rows);
  }
}

// @inline
function stepsOf(perX: v128, perY: v128, x: v128, y: v128): v128 {
  return i32x4.add(i32x4.mul(spread(perX), x), i32x4.mul(spread(perY), y));
}

/** Appends a `Covered` for each stamp that has a sample left, and returns the new end of those. */
// @inline
function coverStamps(draw: DrawCommand, stamp: Stamp, end: Stamp, out: usize, samples: i32, testsNearer: bool): usize {
  const depthOrigin = testsNearer ? texelAt(pass.depth, 0, 0) : 0;
  const rowBytes = testsNearer ? pass.depth.rowBytes : 0;
  const planeBytes = testsNearer ? pass.depth.layerBytes : 0;
  const tie = splatInt(draw.depthFunc & Passes.IfEqual ? 0 : -1);
  const writesDepth = draw.writesDepth && draw.tests === u8(Tests.Nearer);
  const isEarly = draw.tests === u8(Tests.Early);
  const isOpaque = draw.isOpaque;
  const bounds = outside;
  for (; stamp !== end; stamp = after(stamp)) {
    const setup = stamp.setup;
    const x = columnsOf(stamp);
    const y = splatInt(stamp.y);
    const toA = stepsOf(setup.edgeAPerX, setup.edgeAPerY, x, y);
    const toB = stepsOf(setup.edgeBPerX, setup.edgeBPerY, x, y);
    const toC = stepsOf(setup.edgeCPerX, setup.edgeCPerY, x, y);
    const columns = v128.load(bounds + 4 * stamp.x);
    const rows = bounds + 4 * (TILE_SIZE + stamp.y);
    let farthest = splatInt(i32.MAX_VALUE);
    let mask: u64 = 0;
    for (let sample = 0; sample < samples; sample++) {
      let a = i32x4.add(toA, atSample(setup, Plane.EdgeA, sample));
      let b = i32x4.add(toB, atSample(setup, Plane.EdgeB, sample));
      let c = i32x4.add(toC, atSample(setup, Plane.EdgeC, sample));
      let row = toFloats(y);
      let address = depthOrigin + sample * planeBytes + stamp.y * rowBytes + 4 * stamp.x;
      // Each is negative where the row fails. They shift along, so that the unrolled loop keeps them in registers.
      let fails0 = a;
      let fails1 = a;
      let fails2 = a;
      let fails3 = a;
      // @unroll
      for (let down = 0; down < 4; down++) {
        let fails = v128.or(v128.or(v128.or(a, b), v128.or(c, columns)), v128.load32_splat(rows + 4 * down));
        if (testsNearer) {
          const depth = v128.or(depthsOfRow(setup, sample, x, row), i32x4.shr_s(fails, 31));
          const old = v128.load(address);
          const nearer = i32x4.max_s(depth, old);
          fails = i32x4.sub(i32x4.add(depth, tie), old);
          if (writesDepth) v128.store(address, nearer);
          farthest = i32x4.min_s(farthest, nearer);
          address += rowBytes;
          row = plus(row, splat(1));
        }
        fails0 = fails1;
        fails1 = fails2;
        fails2 = fails3;
        fails3 = fails;
        a = i32x4.add(a, spread(setup.edgeAPerY));
        b = i32x4.add(b, spread(setup.edgeBPerY));
        c = i32x4.add(c, spread(setup.edgeCPerY));
      }
      mask |= u64(maskOfRows(fails0, fails1, fails2, fails3) ^ 0xffff) << (16 * sample);
    }
    if (testsNearer && writesDepth) setHiZ(stamp.x, stamp.y, farthest);
    if (!testsNearer && isEarly && mask) mask = testStamp(draw, setup, stamp.x, stamp.y, mask);
    const covered = changetype<Covered>(out);
    covered.mask = mask;
    covered.triangle = changetype<Triangle>(first(setup.id));
    covered.x = u8(stamp.x);
    covered.y = u8(stamp.y);
    covered.isOpaque = isOpaque;
    out += i32(mask !== 0) * bytesOf<Covered>();
  }
  return out;
}

function coverPixels(draw: DrawCommand, stamp: Stamp, end: Stamp, out: usize): usize {
  return coverStamps(draw, stamp, end, out, 1, false);
}

function coverNearerPixels(draw: DrawCommand, stamp: Stamp, end: Stamp, out: usize): usize {
  return coverStamps(draw, stamp, end, out, 1, true);
}

function coverSamples(draw: DrawCommand, stamp: Stamp, end: Stamp, out: usize): usize {
  return coverStamps(draw, stamp, end, out, 4, false);
}

function coverNearerSamples(draw: DrawCommand, stamp: Stamp, end: Stamp, out: usize): usize {
  return coverStamps(draw, stamp, end, out, 4, true);
}

/** A draw with late tests may still drop early, without writing, what the depth buffer already hides. */
export function cover(draw: DrawCommand, stamp: Stamp, end: Stamp, out: usize): usize {
  const testsNearer = draw.tests === u8(Tests.Nearer) || (draw.tests === u8(Tests.Late) && draw.usesHiZ);
  if (pass.samples === 1)
    return testsNearer ? coverNearerPixels(draw, stamp, end, out) : coverPixels(draw, stamp, end, out);
  return testsNearer ? coverNearerSamples(draw, stamp, end, out) : coverSamples(draw, stamp, end, out);
}
