// A speck is a face that is only a few pixels across. Cutting it into two triangles would cost more than all of its
// pixels, so it is drawn as it is: four edge functions and a depth, in floats, counted from the first pixel of its box.
import { firstRow, lastRow, PITCH, pixelAt, STAMP_SIZE, tileX, tileY } from "../raster/buffers";
import { claimPixels } from "../raster/stamp";
import { addressOf, bytesOf } from "../support/arrays";
import { first, lesser, minus, mulAdd, plus, rounded, splat, splatInt, spread, times } from "../support/simd";

/** In pixels. It is more than rounding moves a corner, so a speck leaves no crack beside any other face. */
export const SLACK: f32 = 1.0 / 192;

/** A linear function of the pixel. */
@unmanaged
export class Slope {
  atFirst: v128;
  perX: v128;
  perY: v128;
}

/** Of four faces; `laneOf` picks one. It is followed by a `Slope` for each edge, and one for the depth. */
@unmanaged
export class Speck {
  /** The pixels of its box: the first, and how many more there are across and down. */
  left: v128;
  top: v128;
  moreAcross: v128;
  moreDown: v128;
  number: v128;
}

export const DEPTH = 4;
export const SPECK_BYTES: usize = offsetof<Speck>() + (DEPTH + 1) * offsetof<Slope>();

// @inline
export function slopeOf(speck: Speck, index: i32): Slope {
  return changetype<Slope>(addressOf(speck) + (bytesOf<Speck>() + index * bytesOf<Slope>()));
}

// @inline
export function setBox(speck: Speck, left: v128, top: v128, right: v128, bottom: v128): void {
  speck.left = rounded(left);
  speck.top = rounded(top);
  speck.moreAcross = rounded(minus(right, left));
  speck.moreDown = rounded(minus(bottom, top));
}

/** The corners go clockwise, and are counted from the box's first pixel. */
// @inline
export function setEdge(edge: Slope, fromX: v128, fromY: v128, toX: v128, toY: v128): void {
  const perX = minus(fromY, toY);
  const perY = minus(toX, fromX);
  const slack = times(plus(f32x4.abs(perX), f32x4.abs(perY)), splat(SLACK));
  edge.atFirst = minus(slack, mulAdd(perX, fromX, times(perY, fromY)));
  edge.perX = perX;
  edge.perY = perY;
}

// @inline
function topRow(slope: Slope, x: v128): v128 {
  return mulAdd(spread(slope.perX), x, spread(slope.atFirst));
}

/**
 * Goes down each strip of four columns. If it `draws`, it claims the pixels that the speck covers; if not, it returns
 * whether there are any.
 */
// @inline
function scan(speck: Speck, draws: bool, id: v128, nearest: v128): bool {
  let strip = pixelAt(first(speck.left) - tileX, first(speck.top) - tileY);
  let x = f32x4(0, 1, 2, 3);
  let misses = splatInt(-1);
  let more = first(speck.moreAcross);
  do {
    // A sliver's edges meet far outside its box, so the columns beyond that fail the first edge.
    const isBeyond = i32x4.gt_s(i32x4(0, 1, 2, 3), splatInt(more));
    let a = plus(topRow(slopeOf(speck, 0), x), v128.and(isBeyond, splat(-Infinity)));
    let b = topRow(slopeOf(speck, 1), x);
    let c = topRow(slopeOf(speck, 2), x);
    let d = topRow(slopeOf(speck, 3), x);
    let depth = topRow(slopeOf(speck, DEPTH), x);
    let pixel = strip;
    const end = strip + (first(speck.moreDown) + 1) * PITCH;
    const aPerY = spread(slopeOf(speck, 0).perY);
    const bPerY = spread(slopeOf(speck, 1).perY);
    const cPerY = spread(slopeOf(speck, 2).perY);
    const dPerY = spread(slopeOf(speck, 3).perY);
    const depthPerY = spread(slopeOf(speck, DEPTH).perY);
    do {
      const outside = v128.or(v128.or(a, b), v128.or(c, d));
      if (draws) claimPixels(pixel, v128.or(lesser(nearest, depth), i32x4.shr_s(outside, 31)), id);
      else misses = v128.and(misses, outside);
      a = plus(a, aPerY);
      b = plus(b, bPerY);
      c = plus(c, cPerY);
      d = plus(d, dPerY);
      depth = plus(depth, depthPerY);
      pixel += PITCH;
    } while (pixel !== end);
    strip += 4 * STAMP_SIZE;
    x = plus(x, splat(f32(STAMP_SIZE)));
    more -= STAMP_SIZE;
  } while (more >= 0);
  return i32x4.bitmask(misses) !== 15;
}

// @inline
export function coversPixel(speck: Speck): bool {
  return scan(speck, false, splatInt(0), splatInt(0));
}

/** No pixel comes nearer than `nearest`, whatever the rounding. Rows beyond the region's are scratch, or blocked. */
// @inline
export function drawSpeck(speck: Speck, firstId: i32, nearest: v128): void {
  const top = first(speck.top) - tileY;
  if (top > lastRow || top + first(speck.moreDown) < firstRow) return;
  scan(speck, true, splatInt(firstId + first(speck.number)), nearest);
}
