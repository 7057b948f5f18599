// Which faces of a brick may cover a pixel of a rectangle. Whole sides go first, and then faces, four at a time.
import { SUBPIXELS } from "../constants";
import { Item } from "../geometry/item";
import { addressOf, setWord, vectorAt } from "../support/arrays";
import { reserve } from "../support/context";
import {
  allW,
  allX,
  allY,
  allZ,
  greater,
  lesser,
  minus,
  mulAdd,
  over,
  plus,
  splat,
  splatInt,
  times,
  toFloats,
} from "../support/simd";
import { BRICK_SIZE } from "./constants";
import { Brick, faceAt, firstFaceOf, SIDE_COUNT, uAxisOf, vAxisOf } from "./faces";
import { ChunkItem } from "./view";

/** The numbers of the faces that were selected. */
export const selected: usize = reserve(4 * (SIDE_COUNT * BRICK_SIZE * BRICK_SIZE * BRICK_SIZE + 4));

/** In pixels. It is more than rounding moves a corner. */
const SLACK: f32 = 2.0 / f32(SUBPIXELS);

/** A bit for each side of which the brick may have a face that is turned to the eye. */
export function sidesFacing(chunk: ChunkItem, brick: Brick): i32 {
  const eye = chunk.eye;
  const downs = i32x4.bitmask(f32x4.lt(eye, times(minus(brick.high, chunk.pivot), allW(eye))));
  const ups = i32x4.bitmask(f32x4.gt(eye, times(minus(brick.low, chunk.pivot), allW(eye))));
  return (downs & 1) | ((ups & 1) << 1) | ((downs & 2) << 1) | ((ups & 2) << 2) | ((downs & 4) << 2) | ((ups & 4) << 3);
}

// @inline
function inPixels(screen: v128): v128 {
  return times(screen, f32x4(1.0 / f32(SUBPIXELS), 1.0 / f32(SUBPIXELS), 1, 1));
}

// @inline
function columnOf(chunk: ChunkItem, axis: i32): v128 {
  return inPixels(vectorAt(addressOf(chunk) + offsetof<Item>("screenX"), axis));
}

// @inline
function laneAt(address: usize, lane: i32): v128 {
  return v128.load32_splat(address + 4 * lane);
}

/** One coordinate of four faces, from the pivot. It is the lowest byte of `words`. */
// @inline
function coordinates(words: v128, pivot: v128): v128 {
  return minus(toFloats(v128.and(words, splatInt(0xff))), pivot);
}

/** All ones where a pixel from `first` to `last` lies between the four values. */
// @inline
function holdsPixel(a: v128, b: v128, c: v128, d: v128, first: v128, last: v128): v128 {
  const low = minus(lesser(lesser(a, b), lesser(c, d)), splat(SLACK));
  const high = plus(greater(greater(a, b), greater(c, d)), splat(SLACK));
  return f32x4.le(f32x4.ceil(greater(first, low)), lesser(last, high));
}

function selectOfSide(chunk: ChunkItem, brick: Brick, side: i32, limits: v128, count: i32): i32 {
  const perU = columnOf(chunk, uAxisOf(side));
  const perV = columnOf(chunk, vAxisOf(side));
  const perLevel = columnOf(chunk, side >> 1);
  const origin = inPixels(chunk.screenPivot);
  const pivot = addressOf(chunk) + offsetof<Item>("pivot");
  const pivotU = laneAt(pivot, uAxisOf(side));
  const pivotV = laneAt(pivot, vAxisOf(side));
  const pivotLevel = laneAt(pivot, side >> 1);
  const outward = splat(side & 1 ? 1 : -1);
  const eyeLevel = times(laneAt(addressOf(chunk) + offsetof<ChunkItem>("eye"), side >> 1), outward);
  const eyeW = times(allW(chunk.eye), outward);
  const faces = chunk.faces;
  const list = selected;
  for (let face = firstFaceOf(brick, side), end = firstFaceOf(brick, side + 1); face < end; face += 4) {
    const firstTwo = v128.load(addressOf(faceAt(faces, face)));
    const lastTwo = v128.load(addressOf(faceAt(faces, face + 2)));
    const edges = v128.shuffle<f32>(firstTwo, lastTwo, 0, 2, 4, 6);
    const level = coordinates(v128.shuffle<f32>(firstTwo, lastTwo, 1, 3, 5, 7), pivotLevel);
    const left = coordinates(edges, pivotU);
    const bottom = coordinates(i32x4.shr_u(edges, 8), pivotV);
    const right = coordinates(i32x4.shr_u(edges, 16), pivotU);
    const top = coordinates(i32x4.shr_u(edges, 24), pivotV);

    let base = mulAdd(allW(perLevel), level, allW(origin));
    let atLeft = mulAdd(allW(perU), left, base);
    let atRight = mulAdd(allW(perU), right, base);
    let toBottom = times(allW(perV), bottom);
    let toTop = times(allW(perV), top);
    const a = over(splat(1), plus(atLeft, toBottom));
    const b = over(splat(1), plus(atRight, toBottom));
    const c = over(splat(1), plus(atRight, toTop));
    const d = over(splat(1), plus(atLeft, toTop));
    // A face that reaches behind the eye has no box on the screen. It is left to clipping.
    let wanted = v128.andnot(v128.or(v128.or(a, b), v128.or(c, d)), v128.and(v128.and(a, b), v128.and(c, d)));
    let holds = v128.not(a);
    // @unroll
    for (let axis = 0; axis < 2; axis++) {
      base = mulAdd(axis ? allY(perLevel) : allX(perLevel), level, axis ? allY(origin) : allX(origin));
      atLeft = mulAdd(axis ? allY(perU) : allX(perU), left, base);
      atRight = mulAdd(axis ? allY(perU) : allX(perU), right, base);
      toBottom = times(axis ? allY(perV) : allX(perV), bottom);
      toTop = times(axis ? allY(perV) : allX(perV), top);
      const between = holdsPixel(
        times(plus(atLeft, toBottom), a),
        times(plus(atRight, toBottom), b),
        times(plus(atRight, toTop), c),
        times(plus(atLeft, toTop), d),
        axis ? allY(limits) : allX(limits),
        axis ? allW(limits) : allZ(limits),
      );
      holds = v128.and(holds, between);
    }
    wanted = v128.and(v128.or(wanted, holds), f32x4.gt(eyeLevel, times(level, eyeW)));
    const bits = i32x4.bitmask(wanted) & ((1 << min(end - face, 4)) - 1);
    // @unroll
    for (let lane = 0; lane < 4; lane++) {
      setWord(list, count, face + lane);
      count += (bits >> lane) & 1;
    }
  }
  return count;
}

/** `limits` are the left, top, right and bottom pixel, as floats. Returns how many faces it selected. */
export function selectFaces(chunk: ChunkItem, brick: Brick, limits: v128): i32 {
  let count = 0;
  for (let sides = sidesFacing(chunk, brick); sides; sides &= sides - 1) {
    count = selectOfSide(chunk, brick, ctz(sides), limits, count);
  }
  return count;
}
