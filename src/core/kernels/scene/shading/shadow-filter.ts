// Percentage-closer filtering of a shadow map, with a tent, for four pixels at a time. Each texel is compared with the
// depth that the receiver's own plane has there, so a wide filter needs no more bias than a narrow one.

import { addressOf, at, bytesOf, laneOf, nth, wordAt } from "../../support/arrays";
import { reserve } from "../../support/context";
import {
  choose,
  eachW,
  eachX,
  eachY,
  eachZ,
  first,
  greater,
  minus,
  mulAdd,
  over,
  plus,
  rounded,
  splat,
  splatInt,
  spread,
  times,
  toFloats,
} from "../../support/simd";
import { SHADOW_OPACITY_ONE } from "../material-constants";
import { ShadowMap } from "../shadow-map";

/** Of four pixels. Offsets are from the pixel's place in the map to the first texel under its filter. */
@unmanaged
export class Probe {
  /** Of that texel, from the start of the map. */
  bytes: v128;
  offsetX: v128;
  offsetY: v128;
  depth: v128;
  depthPerX: v128;
  depthPerY: v128;
  /** The depth at the first texel, give or take what rounding may do to it. */
  corner: v128;
}

/** One column of texels under each of four pixels' filters. */
@unmanaged
class Column {
  weight: v128;
  /** The receiver's, in the pixel's own row. */
  depth: v128;
}

const columnsBuffer = reserve(4 * bytesOf<Column>());

// @inline
function tent(offsets: v128, radius: v128): v128 {
  return greater(splat(0), minus(radius, f32x4.abs(offsets)));
}

/** A column's weight where the texel is nearer to the light than the receiver, and else 0. Empty texels block nothing. */
// @inline
function blocked(texels: v128, column: Column, rise: v128, isClear: bool): v128 {
  const weight = v128.and(f32x4.gt(texels, greater(splat(0), plus(rise, column.depth))), column.weight);
  return isClear ? times(weight, toFloats(v128.and(texels, splatInt(SHADOW_OPACITY_ONE)))) : weight;
}

/** The share of the filter's weight that nothing blocks. */
// @inline
function filtered(map: ShadowMap, softness: f32, probe: Probe, isClear: bool): v128 {
  const columns = at<Column>(columnsBuffer, 0);
  const radius = splat(softness);
  const side = i32(ceil(softness * 2));
  let dark = splat(0);
  let all = splat(0);
  for (let across = 0; across < side; across += 4) {
    let rowSum = splat(0);
    for (let index = 0; index < 4; index++) {
      const x = plus(probe.offsetX, splat(f32(across + index)));
      const column = nth(columns, index);
      column.weight = tent(x, radius);
      column.depth = mulAdd(x, probe.depthPerX, probe.depth);
      rowSum = plus(rowSum, column.weight);
    }
    for (let down = 0; down < side; down++) {
      const y = plus(probe.offsetY, splat(f32(down)));
      const rise = times(y, probe.depthPerY);
      const start = (isClear ? map.clearDepths : map.depths) + down * map.rowBytes + 4 * across;
      const a = v128.load(start + wordAt(addressOf(probe), 0));
      const b = v128.load(start + wordAt(addressOf(probe), 1));
      const c = v128.load(start + wordAt(addressOf(probe), 2));
      const d = v128.load(start + wordAt(addressOf(probe), 3));
      all = mulAdd(rowSum, tent(y, radius), all);
      // Most of a map of clear casters is empty.
      if (isClear && !v128.any_true(v128.or(v128.or(a, b), v128.or(c, d)))) continue;
      let sum = plus(
        blocked(eachX(a, b, c, d), nth(columns, 0), rise, isClear),
        blocked(eachY(a, b, c, d), nth(columns, 1), rise, isClear),
      );
      sum = plus(
        plus(sum, blocked(eachZ(a, b, c, d), nth(columns, 2), rise, isClear)),
        blocked(eachW(a, b, c, d), nth(columns, 3), rise, isClear),
      );
      dark = mulAdd(sum, tent(y, radius), dark);
    }
  }
  return minus(splat(1), over(dark, isClear ? times(all, splat(f32(SHADOW_OPACITY_ONE))) : all));
}

// @optional glass
function filteredClear(map: ShadowMap, softness: f32, probe: Probe): v128 {
  return filtered(map, softness, probe, true);
}

/** What the last pixels turned out to be, and the next ones probably are. It changes the work, and never the result. */
enum Guess {
  Lit,
  Dark,
  Mixed,
}

let guess = Guess.Lit;

/** Far more than rounding can move the depth of a receiver's plane, as a share of the terms that go into it. */
const ROUNDING: f32 = 4e-6;

/** All ones in some lane if a texel under one pixel's filter is on the wrong side of the plane through `corner`. */
// @inline
function strays(map: ShadowMap, side: i32, pixel: Probe, isDark: bool): v128 {
  const perX = spread(pixel.depthPerX);
  const perY = spread(pixel.depthPerY);
  const rowBytes = map.rowBytes;
  let start = map.depths + first(pixel.bytes);
  let depths = mulAdd(perX, f32x4(0, 1, 2, 3), spread(pixel.corner));
  let found = splat(0);
  for (let across = 0; across < side; across += 4, start += 16) {
    let row = start;
    let depth = depths;
    for (let down = 0; down < side; down += 2) {
      const upper = v128.load(row);
      const lower = v128.load(row + rowBytes);
      const below = plus(depth, perY);
      if (isDark) found = v128.or(found, v128.or(f32x4.le(upper, depth), f32x4.le(lower, below)));
      else found = v128.or(found, v128.or(f32x4.gt(upper, depth), f32x4.gt(lower, below)));
      depth = plus(below, perY);
      row += 2 * rowBytes;
    }
    depths = mulAdd(perX, splat(4), depths);
  }
  return found;
}

/** Whether all texels under the filters of the `wanted` pixels surely block them, or surely none does. It needs no weights. */
// @inline
function isUniform(map: ShadowMap, softness: f32, probe: Probe, wanted: v128, isDark: bool): bool {
  const side = i32(ceil(softness * 2));
  const rise = times(plus(f32x4.abs(probe.depthPerX), f32x4.abs(probe.depthPerY)), splat(softness + 4));
  const doubt = times(plus(f32x4.abs(probe.depth), rise), splat(ROUNDING));
  const corner = mulAdd(probe.offsetX, probe.depthPerX, mulAdd(probe.offsetY, probe.depthPerY, probe.depth));
  // An empty texel blocks nothing, even where the plane runs below the map's range.
  if (isDark && v128.any_true(v128.andnot(wanted, f32x4.gt(probe.depth, rise)))) return false;
  probe.corner = choose(wanted, isDark ? plus(corner, doubt) : minus(corner, doubt), splat(NaN));
  let found = splat(0);
  // @unroll
  for (let lane = 0; lane < 4; lane++) {
    found = v128.or(found, strays(map, side, laneOf(probe, lane), isDark));
  }
  return !v128.any_true(found);
}

// @inline
function filteredSolid(map: ShadowMap, softness: f32, probe: Probe, wanted: v128): v128 {
  if (guess === Guess.Lit && isUniform(map, softness, probe, wanted, false)) return splat(1);
  if (guess === Guess.Dark && isUniform(map, softness, probe, wanted, true)) return splat(0);
  const arriving = filtered(map, softness, probe, false);
  if (!v128.any_true(v128.and(wanted, f32x4.lt(arriving, splat(1))))) guess = Guess.Lit;
  else guess = v128.any_true(v128.and(wanted, arriving)) ? Guess.Mixed : Guess.Dark;
  return arriving;
}

/** The share of the light that arrives at a place in a map, or 1 for a pixel that is not `wanted`. The probe's depths must be set. */
// @inline
export function lookUp(map: ShadowMap, softness: f32, probe: Probe, column: v128, row: v128, wanted: v128): v128 {
  const radius = splat(softness);
  const middleColumn = splat(map.middleColumn);
  const middleRow = splat(map.middleRow);
  wanted = v128.and(wanted, f32x4.lt(f32x4.abs(minus(column, middleColumn)), plus(middleColumn, radius)));
  wanted = v128.and(wanted, f32x4.lt(f32x4.abs(minus(row, middleRow)), plus(middleRow, radius)));
  if (!v128.any_true(wanted)) return splat(1);

  const left = plus(f32x4.floor(minus(column, radius)), splat(1));
  const top = plus(f32x4.floor(minus(row, radius)), splat(1));
  const offset = i32x4.add(i32x4.mul(rounded(top), i32x4.splat(map.rowBytes)), i32x4.shl(rounded(left), 2));
  probe.bytes = v128.and(offset, wanted);
  probe.offsetX = minus(left, column);
  probe.offsetY = minus(top, row);
  let arriving = map.depths ? filteredSolid(map, softness, probe, wanted) : splat(1);
  if (map.clearDepths) arriving = times(arriving, filteredClear(map, softness, probe));
  return choose(wanted, arriving, splat(1));
}
