// Fast approximate antialiasing, after Timothy Lottes's FXAA.
//
// A slanted edge is a staircase. A pixel of high contrast finds which way its stair runs, and follows it to both ends.
// The true edge crosses the middle of each riser, so the pixel takes half of its neighbour across the edge at the
// stair's end, and none from the stair's middle on. Contrast is tested sixteen pixels at a time; few go further.

import { decodePixel, encodePixel } from "../support/pixels";
import { mulAdd, splat, splatInt, times } from "../support/simd";
import { LUMA_MARGIN } from "./constants";
import { clamp, fourAt, pixelAt, setPixel, sourceRow, targetRow } from "./image";
import { EffectPass, FxaaSettings } from "./records";

/** The luma of opaque black. Transparent is 0, so that a black shape has an outline too. */
const BLACK = 64;
/** An edge has at least this contrast, and an eighth of its brightest pixel's luma above black. */
const LEAST_CONTRAST: i8 = 8;
/** How far a stair is followed each way, and from where on every other pixel is enough. */
const REACH = 32;
const NEAR = 8;
/** How much a pixel that is unlike all around it is blurred. */
const SUBPIXEL_BLEND: f32 = 0.5;

// @inline
function lumaRow(pass: EffectPass, y: i32): usize {
  const pitch = pass.width + 2 * LUMA_MARGIN;
  return changetype<FxaaSettings>(pass.settings).luma + clamp(y, pass.height - 1) * pitch + LUMA_MARGIN;
}

// @inline
function lumasOf(pixels: v128): v128 {
  // Weights of 57, 113 and 22 in 256 leave room for `BLACK`.
  const redBlue = i32x4.dot_i16x8_s(v128.and(pixels, i16x8.splat(0xff)), splatInt(57 | (22 << 16)));
  const green = i32x4.dot_i16x8_s(i16x8.shr_u(pixels, 8), splatInt(113));
  const luma = i32x4.add(i32x4.shr_u(i32x4.add(redBlue, green), 8), splatInt(BLACK));
  return i32x4.shr_u(i16x8.mul(luma, i32x4.add(i32x4.shr_u(pixels, 24), splatInt(1))), 8);
}

export function measureLumaRow(pass: EffectPass, y: i32): void {
  const source = sourceRow(pass, y);
  const lumas = lumaRow(pass, y);
  const width = pass.width;
  for (let x = 0; x < width; x += 8) {
    const eight = i16x8.narrow_i32x4_s(lumasOf(fourAt(source, x)), lumasOf(fourAt(source, x + 4)));
    v128.store64_lane(lumas + x, i8x16.narrow_i16x8_u(eight, eight), 0);
  }
  store<u8>(lumas - 1, load<u8>(lumas));
  store<u8>(lumas + width, load<u8>(lumas + width - 1));
}

// @inline
function lumaAt(address: usize): i32 {
  return load<u8>(address);
}

/**
 * Follows a stair, whose two sides start at `own` and `other`, for at most `room` steps. Returns the distance to the
 * first pair of pixels that is off it: positive if that pair is brighter than the stair, and negative if darker.
 */
// @inline
function followStair(own: usize, other: usize, step: i32, room: i32): i32 {
  const sum = lumaAt(own) + lumaAt(other);
  const contrast = abs(lumaAt(own) - lumaAt(other));
  for (let distance = 1; distance <= min(room, REACH); distance += distance < NEAR ? 1 : 2) {
    const change = lumaAt(own + distance * step) + lumaAt(other + distance * step) - sum;
    if (2 * abs(change) >= contrast) return change > 0 ? distance : -distance;
  }
  return 2 * REACH;
}

/** How much of the neighbour across the edge belongs in a pixel, whose own side of the edge `isDarker` or not. */
// @inline
function stairBlend(back: i32, ahead: i32, isDarker: bool): f32 {
  const nearer = abs(back) < abs(ahead) ? back : ahead;
  // Where the stair ends in the pixel's own shade, the edge leans away from it.
  if (nearer > 0 !== isDarker) return 0;
  return 0.5 - (f32(abs(nearer)) - 0.5) / f32(abs(back) + abs(ahead) - 1);
}

function smoothPixel(pass: EffectPass, x: i32, y: i32): u32 {
  const here = lumaRow(pass, y) + x;
  const above = lumaRow(pass, y - 1) + x;
  const below = lumaRow(pass, y + 1) + x;
  const middle = lumaAt(here);
  const north = lumaAt(above);
  const south = lumaAt(below);
  const west = lumaAt(here - 1);
  const east = lumaAt(here + 1);
  const northCorners = lumaAt(above - 1) + lumaAt(above + 1);
  const southCorners = lumaAt(below - 1) + lumaAt(below + 1);
  const westCorners = lumaAt(above - 1) + lumaAt(below - 1);
  const eastCorners = lumaAt(above + 1) + lumaAt(below + 1);

  const bendDown = abs(westCorners - 2 * west) + 2 * abs(north + south - 2 * middle) + abs(eastCorners - 2 * east);
  const bendAlong = abs(northCorners - 2 * north) + 2 * abs(west + east - 2 * middle) + abs(southCorners - 2 * south);
  const isHorizontal = bendDown >= bendAlong;
  const side = abs((isHorizontal ? north : west) - middle) >= abs((isHorizontal ? south : east) - middle) ? -1 : 1;
  const other = isHorizontal ? (side < 0 ? above : below) : here + side;

  const step = isHorizontal ? 1 : pass.width + 2 * LUMA_MARGIN;
  const back = followStair(here, other, -step, isHorizontal ? x : y);
  const ahead = followStair(here, other, step, isHorizontal ? pass.width - 1 - x : pass.height - 1 - y);

  const range =
    max(max(max(north, south), max(west, east)), middle) - min(min(min(north, south), min(west, east)), middle);
  const around = 2 * (north + south + west + east) + northCorners + southCorners;
  const subpixel = min<f32>(f32(abs(around - 12 * middle)) / f32(range * 12), 1);
  const eased = subpixel * subpixel * (3 - 2 * subpixel);
  const blend = max(stairBlend(back, ahead, middle < lumaAt(other)), eased * eased * SUBPIXEL_BLEND);

  const neighbour = pixelAt(
    sourceRow(pass, isHorizontal ? y + side : y),
    isHorizontal ? x : clamp(x + side, pass.width - 1),
  );
  const own = times(decodePixel(pass.decodingTable, pixelAt(sourceRow(pass, y), x)), splat(1 - blend));
  return encodePixel(pass.encodingTable, mulAdd(decodePixel(pass.decodingTable, neighbour), splat(blend), own));
}

export function smoothEdgesRow(pass: EffectPass, y: i32): void {
  const width = pass.width;
  const target = targetRow(pass, y);
  const here = lumaRow(pass, y);
  const above = lumaRow(pass, y - 1);
  const below = lumaRow(pass, y + 1);
  memory.copy(target, sourceRow(pass, y), 4 * width);
  for (let x = 0; x < width; x += 16) {
    const middle = v128.load(here + x);
    const north = v128.load(above + x);
    const south = v128.load(below + x);
    const west = v128.load(here + x - 1);
    const east = v128.load(here + x + 1);
    const most = i8x16.max_u(i8x16.max_u(i8x16.max_u(north, south), i8x16.max_u(west, east)), middle);
    const least = i8x16.min_u(i8x16.min_u(i8x16.min_u(north, south), i8x16.min_u(west, east)), middle);
    const needed = i8x16.max_u(
      i8x16.shr_u(i8x16.sub_sat_u(most, i8x16.splat(i8(BLACK))), 3),
      i8x16.splat(LEAST_CONTRAST),
    );
    const isEdge = i8x16.eq(i8x16.sub_sat_u(needed, i8x16.sub(most, least)), splatInt(0));
    for (let edges = i8x16.bitmask(isEdge); edges; edges &= edges - 1) {
      const edge = x + ctz(edges);
      if (edge < width) setPixel(target, edge, smoothPixel(pass, edge, y));
    }
  }
}
