// Draws triangles into the samples. A vector holds the four samples of one pixel.
import { addressOf, after, bytesOf } from "../support/arrays";
import { reserve } from "../support/context";
import { first, firstFloat, lesser, mulAdd, plus, splat, splatInt, spread, times, toFloats } from "../support/simd";
import { pixelAt, STAMP_SHIFT, STAMP_SIZE } from "./buffers";
import { SUBPIXEL_SHIFT } from "./constants";
import { listLarge, MAX_STAMPS_PER_TRIANGLE } from "./cover";
import { countDrawnStamps, refreshHiZIfStale, setStampDepth } from "./hi-z";
import {
  claimSamples,
  copyPlane,
  DepthPlane,
  depthBounds,
  expandedIn,
  inPixels,
  KEY_PITCH,
  keysOf,
  openLowBox,
  openStamps,
  PIXEL_KEY_BYTES,
  planeOfStamp,
  sampleXs,
  sampleYs,
} from "./samples";
import { Setup, setupAt } from "./setup";
import { Stamp } from "./stamp";

/** An edge's values at the samples of the tile's first pixel. They are as exact as its value at the centre. */
// @inline
export function edgeAtSamples(center: v128, remainder: v128, perX: v128, perY: v128): v128 {
  const steps = i32x4.add(i32x4.mul(spread(perX), sampleXs()), i32x4.mul(spread(perY), sampleYs()));
  return i32x4.add(spread(center), i32x4.shr_s(i32x4.add(steps, spread(remainder)), SUBPIXEL_SHIFT));
}

/** From those to its values at another pixel. */
// @inline
export function movedTo(values: v128, perX: v128, perY: v128, x: i32, y: i32): v128 {
  return i32x4.add(values, splatInt(first(perX) * x + first(perY) * y));
}

/** From its values at a stamp's first pixel to the least in the stamp. */
// @inline
export function leastInStamp(values: v128, perX: v128, perY: v128): v128 {
  return i32x4.add(values, splatInt(3 * (min(first(perX), 0) + min(first(perY), 0))));
}

// @inline
function depthAtSamples(setup: Setup): v128 {
  const across = times(spread(setup.depthPerX), inPixels(sampleXs()));
  return plus(mulAdd(spread(setup.depthPerY), inPixels(sampleYs()), across), spread(setup.depth));
}

// @inline
export function setDepthPlane(plane: DepthPlane, setup: Setup): void {
  plane.atSamples = depthAtSamples(setup);
  plane.perX = firstFloat(setup.depthPerX);
  plane.perY = firstFloat(setup.depthPerY);
  plane.nearest = firstFloat(setup.nearest);
  plane.id = first(setup.id);
}

/** Draws `rows` rows of four pixels. The edges' values are those at the first pixel, which is at `left` and `top`. */
// @inline
function drawStrip(setup: Setup, a: v128, b: v128, c: v128, depths: v128, left: i32, top: i32, rows: i32): void {
  const x = toFloats(splatInt(left));
  const perX = spread(setup.depthPerX);
  const across0 = mulAdd(perX, x, depths);
  const across1 = mulAdd(perX, plus(x, splat(1)), depths);
  const across2 = mulAdd(perX, plus(x, splat(2)), depths);
  const across3 = mulAdd(perX, plus(x, splat(3)), depths);
  const nearest = spread(setup.nearest);
  const id = spread(setup.id);
  let y = toFloats(splatInt(top));
  let row = keysOf(pixelAt(left, top));
  const end = row + rows * KEY_PITCH;
  do {
    const down = times(spread(setup.depthPerY), y);
    const aPerX = spread(setup.edgeAPerX);
    const bPerX = spread(setup.edgeBPerX);
    const cPerX = spread(setup.edgeCPerX);
    let ownA = a;
    let ownB = b;
    let ownC = c;
    // @unroll
    for (let column = 0; column < 4; column++) {
      const across = column === 0 ? across0 : column === 1 ? across1 : column === 2 ? across2 : across3;
      const outside = i32x4.shr_s(v128.or(v128.or(ownA, ownB), ownC), 31);
      claimSamples(row + column * PIXEL_KEY_BYTES, v128.or(lesser(nearest, plus(down, across)), outside), id);
      ownA = i32x4.add(ownA, aPerX);
      ownB = i32x4.add(ownB, bPerX);
      ownC = i32x4.add(ownC, cPerX);
    }
    a = i32x4.add(a, spread(setup.edgeAPerY));
    b = i32x4.add(b, spread(setup.edgeBPerY));
    c = i32x4.add(c, spread(setup.edgeCPerY));
    y = plus(y, splat(1));
    row += KEY_PITCH;
  } while (row !== end);
}

/** A small triangle is drawn over its whole box. */
// @inline
function drawSmall(setup: Setup): i32 {
  let left = first(setup.left);
  const top = first(setup.top);
  const right = left + first(setup.moreAcross);
  const rows = first(setup.moreDown) + 1;
  openLowBox(left, top, right, top + rows - 1);
  const atA = edgeAtSamples(setup.edgeA, setup.remainderA, setup.edgeAPerX, setup.edgeAPerY);
  const atB = edgeAtSamples(setup.edgeB, setup.remainderB, setup.edgeBPerX, setup.edgeBPerY);
  const atC = edgeAtSamples(setup.edgeC, setup.remainderC, setup.edgeCPerX, setup.edgeCPerY);
  const depths = depthAtSamples(setup);
  do {
    const a = movedTo(atA, setup.edgeAPerX, setup.edgeAPerY, left, top);
    const b = movedTo(atB, setup.edgeBPerX, setup.edgeBPerY, left, top);
    const c = movedTo(atC, setup.edgeCPerX, setup.edgeCPerY, left, top);
    drawStrip(setup, a, b, c, depths, left, top, rows);
    left += STAMP_SIZE;
  } while (left <= right);
  return 1;
}

const stamps = MULTISAMPLED ? reserve(MAX_STAMPS_PER_TRIANGLE * bytesOf<Stamp>()) : 0;
const largePlane = changetype<DepthPlane>(MULTISAMPLED ? reserve(bytesOf<DepthPlane>()) : 0);

/** For a triangle that covers a stamp which is not expanded. Returns false unless it is clearly in front. */
// @inline
function replacePlane(plane: DepthPlane, stamp: Stamp): bool {
  const x = toFloats(splatInt(stamp.x));
  const y = toFloats(splatInt(stamp.y));
  const old = planeOfStamp(stamp.x >> STAMP_SHIFT, stamp.y >> STAMP_SHIFT);
  const farthest = depthBounds(plane, x, y, false);
  if (!i32x4.all_true(f32x4.gt(farthest, depthBounds(old, x, y, true)))) return false;
  copyPlane(old, plane);
  setStampDepth(stamp.x >> STAMP_SHIFT, stamp.y >> STAMP_SHIFT, farthest);
  return true;
}

function drawLarge(setup: Setup): i32 {
  refreshHiZIfStale();
  const end = changetype<Stamp>(listLarge(setup, stamps));
  const plane = largePlane;
  setDepthPlane(plane, setup);
  const atA = edgeAtSamples(setup.edgeA, setup.remainderA, setup.edgeAPerX, setup.edgeAPerY);
  const atB = edgeAtSamples(setup.edgeB, setup.remainderB, setup.edgeBPerX, setup.edgeBPerY);
  const atC = edgeAtSamples(setup.edgeC, setup.remainderC, setup.edgeCPerX, setup.edgeCPerY);
  for (let stamp = changetype<Stamp>(stamps); stamp !== end; stamp = after(stamp)) {
    const a = movedTo(atA, setup.edgeAPerX, setup.edgeAPerY, stamp.x, stamp.y);
    const b = movedTo(atB, setup.edgeBPerX, setup.edgeBPerY, stamp.x, stamp.y);
    const c = movedTo(atC, setup.edgeCPerX, setup.edgeCPerY, stamp.x, stamp.y);
    const column = 1 << (stamp.x >> STAMP_SHIFT);
    const isExpanded = expandedIn(stamp.y >> STAMP_SHIFT) & column;
    if (!(isExpanded | leavesSamples(setup, a, b, c)) && replacePlane(plane, stamp)) continue;
    openStamps(stamp.y >> STAMP_SHIFT, column);
    drawStrip(setup, a, b, c, plane.atSamples, stamp.x, stamp.y, STAMP_SIZE);
  }
  return i32((addressOf(end) - stamps) / bytesOf<Stamp>());
}

/** 0 if the triangle covers every sample of the stamp at whose first pixel its edges have these values. */
// @inline
export function leavesSamples(setup: Setup, a: v128, b: v128, c: v128): i32 {
  const leastA = leastInStamp(a, setup.edgeAPerX, setup.edgeAPerY);
  const leastB = leastInStamp(b, setup.edgeBPerX, setup.edgeBPerY);
  return i32x4.bitmask(v128.or(v128.or(leastA, leastB), leastInStamp(c, setup.edgeCPerX, setup.edgeCPerY)));
}

/** Writes the depths and ids of `count` triangles. Returns about how many stamps that took. */
export function drawSamples(setups: usize, count: i32): i32 {
  let total = 0;
  for (let index = 0; index < count; index++) {
    const setup = setupAt(setups, index);
    const size = first(setup.moreAcross) | first(setup.moreDown);
    if (size < 0) continue;
    const stampCount = size < 2 * STAMP_SIZE ? drawSmall(setup) : drawLarge(setup);
    countDrawnStamps(stampCount);
    total += stampCount;
  }
  return total;
}
