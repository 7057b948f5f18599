// Supersampling: each pixel is the mean of 2x2 samples, in linear light.
//
// That takes fifteen look-ups in tables, which only edges need. Samples of one alpha that lie within `FLAT_RANGE` of
// each other see so little of the sRGB curve that the mean of their bytes is within a third of a step of the true one.
import { plus, splat, splatInt, times } from "../support/simd";
import { fourAt, pixelAt, setFour, setPixel, sourceRow, targetRow } from "./image";
import { decodePixel, encodePixel } from "./light";
import { EffectPass } from "./records";

/** For each channel, as a pixel. */
const FLAT_RANGE = 0x00060606;

function evens(left: v128, right: v128): v128 {
  return v128.shuffle<f32>(left, right, 0, 2, 4, 6);
}

function odds(left: v128, right: v128): v128 {
  return v128.shuffle<f32>(left, right, 1, 3, 5, 7);
}

// @inline
function meanLight(pass: EffectPass, upper: usize, lower: usize, x: i32): u32 {
  const above = plus(decodePixel(pass, pixelAt(upper, 2 * x)), decodePixel(pass, pixelAt(upper, 2 * x + 1)));
  const below = plus(decodePixel(pass, pixelAt(lower, 2 * x)), decodePixel(pass, pixelAt(lower, 2 * x + 1)));
  return encodePixel(pass, times(plus(above, below), splat(0.25)));
}

export function resolveRow(pass: EffectPass, y: i32): void {
  const upper = sourceRow(pass, 2 * y);
  const lower = sourceRow(pass, 2 * y + 1);
  const target = targetRow(pass, y);
  // The samples may be those of a part of the target's width.
  const width = pass.sourceWidth >> 1;
  for (let x = 0; x < width; x += 4) {
    const a = evens(fourAt(upper, 2 * x), fourAt(upper, 2 * x + 4));
    const b = odds(fourAt(upper, 2 * x), fourAt(upper, 2 * x + 4));
    const c = evens(fourAt(lower, 2 * x), fourAt(lower, 2 * x + 4));
    const d = odds(fourAt(lower, 2 * x), fourAt(lower, 2 * x + 4));
    const least = i8x16.min_u(i8x16.min_u(a, b), i8x16.min_u(c, d));
    const most = i8x16.max_u(i8x16.max_u(a, b), i8x16.max_u(c, d));
    // Where the samples are that close, their excess over the least is small enough to sum in bytes.
    const excess = i8x16.sub(i8x16.add(i8x16.add(a, b), i8x16.add(c, d)), i8x16.shl(least, 2));
    setFour(target, x, width, i8x16.add(least, i8x16.shr_u(i8x16.add(excess, i8x16.splat(2)), 2)));
    const noise = i8x16.sub_sat_u(i8x16.sub(most, least), splatInt(FLAT_RANGE));
    for (let edges = i32x4.bitmask(i32x4.eq(noise, splatInt(0))) ^ 0xf; edges; edges &= edges - 1) {
      const edge = x + ctz(edges);
      if (edge < width) setPixel(target, edge, meanLight(pass, upper, lower, edge));
    }
  }
}
