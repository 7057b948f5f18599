// From the samples to one depth and id for each pixel, which is shaded at its centre as without multisampling. That
// id is of a triangle that covers the centre, if the samples prove any to, and otherwise of the first sample.

import {
  DEPTHS,
  firstRow,
  IDS,
  lastColumn,
  lastRow,
  PITCH,
  pixelAt,
  STAMP_SHIFT,
  STAMP_SIZE,
} from "../../raster/buffers";
import { TILE_SIZE } from "../../raster/constants";
import {
  DepthPlane,
  expandedIn,
  KEY_PITCH,
  keysOf,
  PIXEL_KEY_BYTES,
  planeOfStamp,
  rowsBetween,
} from "../../raster/samples";
import { setWord, vectorAt } from "../../support/arrays";
import { reserve } from "../../support/context";
import {
  allW,
  allZ,
  choose,
  eachW,
  eachX,
  eachY,
  eachZ,
  lesser,
  mulAdd,
  plus,
  splat,
  splatInt,
  times,
  toFloats,
} from "../../support/simd";
import { shownDepthOf } from "../picking";
import { areNear, depthSlack } from "../shading/adjacency";

/** The pixels whose samples have several ids, each as a word: y << 8 | x. */
export const mixedPixels: usize = MULTISAMPLED ? reserve(4 * (TILE_SIZE * TILE_SIZE + 4)) : 0;
export let mixedPixelCount: i32 = 0;

/** For each set of lanes, their numbers, packed to the front. */
const laneLists = MULTISAMPLED ? reserve(16 * 16) : 0;
if (MULTISAMPLED) {
  for (let lanes = 0; lanes < 16; lanes++) {
    for (let rest = lanes, place = 4 * lanes; rest; rest &= rest - 1) setWord(laneLists, place++, ctz(rest));
  }
}

/** Appends those of four consecutive words, from `word` on, that have a bit in `lanes`. Returns the list's new end. */
// @inline
export function appendLanes(end: usize, word: i32, lanes: i32): usize {
  v128.store(end, i32x4.add(splatInt(word), vectorAt(laneLists, lanes)));
  return end + 4 * popcnt(lanes);
}

// @inline
function midway(a: v128, b: v128): v128 {
  return times(plus(a, b), splat(0.5));
}

/** It gives the bits that the stamp would give if it were expanded, which depends on the order of drawing. */
// @inline
function flattenPlane(plane: DepthPlane, left: i32, top: i32): void {
  const x = toFloats(i32x4.add(splatInt(left), i32x4(0, 1, 2, 3)));
  const third = mulAdd(splat(plane.perX), x, allZ(plane.atSamples));
  const fourth = mulAdd(splat(plane.perX), x, allW(plane.atSamples));
  const nearest = splat(plane.nearest);
  const perY = splat(plane.perY);
  const id = splatInt(plane.id);
  const pixel = pixelAt(left, top);
  const y = toFloats(splatInt(top));
  // @unroll
  for (let down = 0; down < 4; down++) {
    const term = times(perY, plus(y, splat(f32(down))));
    const depth = midway(lesser(nearest, plus(term, third)), lesser(nearest, plus(term, fourth)));
    v128.store(pixel + down * PITCH, depth, DEPTHS);
    v128.store(shownDepthOf(pixel) + down * PITCH, depth);
    v128.store(pixel + down * PITCH, id, IDS);
  }
}

/** Returns a bit for each of four pixels that is mixed. Samples that a rect has painted have negative ids. */
// @inline
function flattenSpan(pixel: usize, keys: usize, isForShading: bool, slack: v128): i32 {
  let a = v128.load(keys);
  let b = v128.load(keys, PIXEL_KEY_BYTES);
  let c = v128.load(keys, 2 * PIXEL_KEY_BYTES);
  let d = v128.load(keys, 3 * PIXEL_KEY_BYTES);
  const firstId = eachX(a, b, c, d);
  const secondId = eachZ(a, b, c, d);
  const firstPairs = i32x4.eq(firstId, secondId);
  const ofFirstPair = midway(eachY(a, b, c, d), eachW(a, b, c, d));
  const isSmooth = v128.or(firstPairs, areNear(eachW(a, b, c, d), eachY(a, b, c, d), slack));
  const ofFirstId = choose(isSmooth, ofFirstPair, eachY(a, b, c, d));
  a = v128.load(keys, 16);
  b = v128.load(keys, PIXEL_KEY_BYTES + 16);
  c = v128.load(keys, 2 * PIXEL_KEY_BYTES + 16);
  d = v128.load(keys, 3 * PIXEL_KEY_BYTES + 16);
  const thirdId = eachX(a, b, c, d);
  const thirdPairs = i32x4.eq(thirdId, eachZ(a, b, c, d));
  const ofThirdPair = midway(eachY(a, b, c, d), eachW(a, b, c, d));
  v128.store(pixel, choose(thirdPairs, ofThirdPair, isForShading ? ofFirstPair : ofFirstId), DEPTHS);
  v128.store(shownDepthOf(pixel), choose(thirdPairs, ofThirdPair, ofFirstId));
  v128.store(pixel, i32x4.max_s(choose(thirdPairs, thirdId, firstId), splatInt(0)), IDS);
  const arePainted = v128.and(v128.and(firstId, secondId), v128.and(thirdId, eachZ(a, b, c, d)));
  const areOne = v128.and(v128.and(firstPairs, thirdPairs), i32x4.eq(firstId, thirdId));
  return i32x4.bitmask(v128.or(areOne, arePainted)) ^ 15;
}

/**
 * Fills `DEPTHS`, `IDS` and `mixedPixels`. If it `isForShading`, every depth is that at the centre of a smooth surface
 * through the samples. If not, it never lies in the gap between two surfaces, nor does one that is kept for picking.
 */
export function flattenSamples(isForShading: bool): void {
  const slack = depthSlack();
  let end = mixedPixels;
  for (let x = 0, rows = rowsBetween(firstRow, lastRow); x <= lastColumn; x += STAMP_SIZE) {
    const expanded = expandedIn(x >> STAMP_SHIFT) & rows;
    for (let rest = rows ^ expanded; rest; rest &= rest - 1) {
      flattenPlane(planeOfStamp(x >> STAMP_SHIFT, ctz(rest)), x, ctz(rest) * STAMP_SIZE);
    }
    for (let rest = expanded; rest; rest &= rest - 1) {
      const y = ctz(rest) * STAMP_SIZE;
      const pixel = pixelAt(x, y);
      const keys = keysOf(pixel);
      // @unroll
      for (let down = 0; down < 4; down++) {
        const mixed = flattenSpan(pixel + down * PITCH, keys + down * KEY_PITCH, isForShading, slack);
        end = appendLanes(end, ((y + down) << 8) | x, mixed);
      }
    }
  }
  mixedPixelCount = i32((end - mixedPixels) >> 2);
}
