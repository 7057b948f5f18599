// A micro face is only a few pixels across. Cutting it into two triangles would cost more than all of its pixels, so
// it is drawn as it is: four edge functions and a depth, in floats, counted from the first pixel of its box.
import { firstRow, lastRow, PITCH, pixelAt, STAMP_SIZE, tileX, tileY } from "../raster/buffers";
import { claimSamples, inPixels, keysOf, openBox, PIXEL_KEY_BYTES, sampleXs, sampleYs } from "../raster/samples";
import { claimPixels } from "../raster/stamp";
import { addressOf, bytesOf } from "../support/arrays";
import { first, lesser, minus, mulAdd, plus, rounded, splat, splatInt, spread, times } from "../support/simd";

/** In pixels. It is more than rounding moves a corner, so a micro face leaves no crack beside any other face. */
export const SLACK: f32 = 1.0 / 192;

/** A linear function of the pixel. */
@unmanaged
export class PlaneEquation {
  atFirst: v128;
  perX: v128;
  perY: v128;
}

/** Of four faces; `laneOf` picks one. It is followed by a `PlaneEquation` for each edge, and one for the depth. */
@unmanaged
export class MicroFace {
  /** The pixels of its box: the first, and how many more there are across and down. */
  left: v128;
  top: v128;
  moreAcross: v128;
  moreDown: v128;
  number: v128;
}

export const DEPTH = 4;
export const MICRO_FACE_BYTES: usize = offsetof<MicroFace>() + (DEPTH + 1) * offsetof<PlaneEquation>();

// @inline
export function equationOf(microFace: MicroFace, index: i32): PlaneEquation {
  return changetype<PlaneEquation>(addressOf(microFace) + (bytesOf<MicroFace>() + index * bytesOf<PlaneEquation>()));
}

// @inline
export function setBox(microFace: MicroFace, left: v128, top: v128, right: v128, bottom: v128): void {
  microFace.left = rounded(left);
  microFace.top = rounded(top);
  microFace.moreAcross = rounded(minus(right, left));
  microFace.moreDown = rounded(minus(bottom, top));
}

/** The corners go clockwise, and are counted from the box's first pixel. */
// @inline
export function setEdge(edge: PlaneEquation, fromX: v128, fromY: v128, toX: v128, toY: v128): void {
  const perX = minus(fromY, toY);
  const perY = minus(toX, fromX);
  const slack = times(plus(f32x4.abs(perX), f32x4.abs(perY)), splat(SLACK));
  edge.atFirst = minus(slack, mulAdd(perX, fromX, times(perY, fromY)));
  edge.perX = perX;
  edge.perY = perY;
}

// @inline
function topRow(equation: PlaneEquation, x: v128): v128 {
  return mulAdd(spread(equation.perX), x, spread(equation.atFirst));
}

/**
 * Goes down each strip of four columns. If it `draws`, it claims the pixels that the micro face covers; if not, it
 * returns whether there are any.
 */
// @inline
function scan(microFace: MicroFace, draws: bool, id: v128, nearest: v128): bool {
  let strip = pixelAt(first(microFace.left) - tileX, first(microFace.top) - tileY);
  let x = f32x4(0, 1, 2, 3);
  let misses = splatInt(-1);
  let more = first(microFace.moreAcross);
  do {
    // A sliver's edges meet far outside its box, so the columns beyond that fail the first edge.
    const isBeyond = i32x4.gt_s(i32x4(0, 1, 2, 3), splatInt(more));
    let a = plus(topRow(equationOf(microFace, 0), x), v128.and(isBeyond, splat(-Infinity)));
    let b = topRow(equationOf(microFace, 1), x);
    let c = topRow(equationOf(microFace, 2), x);
    let d = topRow(equationOf(microFace, 3), x);
    let depth = topRow(equationOf(microFace, DEPTH), x);
    let pixel = strip;
    const end = strip + (first(microFace.moreDown) + 1) * PITCH;
    const aPerY = spread(equationOf(microFace, 0).perY);
    const bPerY = spread(equationOf(microFace, 1).perY);
    const cPerY = spread(equationOf(microFace, 2).perY);
    const dPerY = spread(equationOf(microFace, 3).perY);
    const depthPerY = spread(equationOf(microFace, DEPTH).perY);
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
function atSamples(equation: PlaneEquation, x: v128, y: v128): v128 {
  return mulAdd(spread(equation.perY), y, topRow(equation, x));
}

/** The same for multisampling, pixel by pixel. It draws only the region's rows. */
// @inline
function scanSamples(microFace: MicroFace, draws: bool, id: v128, nearest: v128): bool {
  const left = first(microFace.left) - tileX;
  const top = first(microFace.top) - tileY;
  const start = draws ? max(top, firstRow) : top;
  const end = draws ? min(top + first(microFace.moreDown), lastRow) : top + first(microFace.moreDown);
  if (draws) openBox(left, start, left + first(microFace.moreAcross), end);
  const x = inPixels(sampleXs());
  let misses = splatInt(-1);
  for (let row = start; row <= end; row++) {
    const y = plus(splat(f32(row - top)), inPixels(sampleYs()));
    let a = atSamples(equationOf(microFace, 0), x, y);
    let b = atSamples(equationOf(microFace, 1), x, y);
    let c = atSamples(equationOf(microFace, 2), x, y);
    let d = atSamples(equationOf(microFace, 3), x, y);
    let depth = atSamples(equationOf(microFace, DEPTH), x, y);
    for (let more = first(microFace.moreAcross), keys = keysOf(pixelAt(left, row)); more >= 0; more--) {
      const outside = v128.or(v128.or(a, b), v128.or(c, d));
      if (draws) claimSamples(keys, v128.or(lesser(nearest, depth), i32x4.shr_s(outside, 31)), id);
      else misses = v128.and(misses, outside);
      a = plus(a, spread(equationOf(microFace, 0).perX));
      b = plus(b, spread(equationOf(microFace, 1).perX));
      c = plus(c, spread(equationOf(microFace, 2).perX));
      d = plus(d, spread(equationOf(microFace, 3).perX));
      depth = plus(depth, spread(equationOf(microFace, DEPTH).perX));
      keys += PIXEL_KEY_BYTES;
    }
  }
  return i32x4.bitmask(misses) !== 15;
}

// @inline
export function coversPixel(microFace: MicroFace): bool {
  if (MULTISAMPLED) return scanSamples(microFace, false, splatInt(0), splatInt(0));
  return scan(microFace, false, splatInt(0), splatInt(0));
}

/** No pixel comes nearer than `nearest`, whatever the rounding. Rows outside the region are unused, or blocked. */
// @inline
export function drawMicroFace(microFace: MicroFace, firstId: i32, nearest: v128): void {
  const top = first(microFace.top) - tileY;
  if (top > lastRow || top + first(microFace.moreDown) < firstRow) return;
  const id = splatInt(firstId + first(microFace.number));
  if (MULTISAMPLED) scanSamples(microFace, true, id, nearest);
  else scan(microFace, true, id, nearest);
}
