// Percentage-closer filtering of a shadow map, with a tent, for four pixels at a time. Each texel is compared with the
// depth that the receiver's own plane has there, so a wide filter needs no more bias than a narrow one.

import { addressOf, after, at, bytesOf, laneOf, nth, wordAt } from "../../support/arrays";
import { reserve } from "../../support/context";
import {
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

/** Four pixels' lookup in one map. Offsets are from a pixel's place in it to the first texel under its filter. */
@unmanaged
export class Probe {
  /** Of that texel, from the start of the map. */
  bytes: v128;
  offsetX: v128;
  offsetY: v128;
  depth: v128;
  depthPerX: v128;
  depthPerY: v128;
  /** The least and the most that rounding can make of the depth at the first texel. NaN where the share is 0. */
  lowCorner: v128;
  highCorner: v128;
  /** How much of the light this map decides on. */
  share: v128;
  /** What the maps so far have left of the light. */
  arriving: v128;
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

/** Far more than rounding can move the depth of a receiver's plane, as a share of the terms that go into it. */
const ROUNDING: f32 = 4e-6;

/** Completes a probe whose depths are set. Outside the map, a pixel is lit. */
// @inline
export function placeProbe(probe: Probe, map: ShadowMap, softness: f32, column: v128, row: v128, share: v128): void {
  const radius = splat(softness);
  const middleColumn = splat(map.middleColumn);
  const middleRow = splat(map.middleRow);
  const isCovered = v128.and(
    f32x4.lt(f32x4.abs(minus(column, middleColumn)), plus(middleColumn, radius)),
    f32x4.lt(f32x4.abs(minus(row, middleRow)), plus(middleRow, radius)),
  );
  const isWanted = v128.and(isCovered, f32x4.gt(share, splat(0)));
  const left = plus(f32x4.floor(minus(column, radius)), splat(1));
  const top = plus(f32x4.floor(minus(row, radius)), splat(1));
  const offset = i32x4.add(i32x4.mul(rounded(top), i32x4.splat(map.rowBytes)), i32x4.shl(rounded(left), 2));
  probe.share = v128.and(share, isWanted);
  probe.bytes = v128.and(offset, isWanted);
  probe.offsetX = minus(left, column);
  probe.offsetY = minus(top, row);
}

// @inline
function boundCorners(probe: Probe, softness: f32): void {
  const rise = times(plus(f32x4.abs(probe.depthPerX), f32x4.abs(probe.depthPerY)), splat(softness + 4));
  const doubt = v128.or(times(plus(f32x4.abs(probe.depth), rise), splat(ROUNDING)), f32x4.eq(probe.share, splat(0)));
  const corner = mulAdd(probe.offsetX, probe.depthPerX, mulAdd(probe.offsetY, probe.depthPerY, probe.depth));
  // An empty texel blocks nothing, even where the plane runs below the map's range.
  const floor = v128.and(f32x4.le(probe.depth, rise), splat(Infinity));
  probe.lowCorner = minus(corner, doubt);
  probe.highCorner = plus(plus(corner, doubt), floor);
}

/** All ones in some lane if one of 4x4 texels lies on the wrong side of a plane. `depth` is that of their first row. */
// @inline
function strays(row: usize, rowBytes: i32, depth: v128, depthPerY: v128, isDark: bool): v128 {
  let found = splat(0);
  // @unroll
  for (let down = 0; down < 4; down++) {
    found = v128.or(found, isDark ? f32x4.le(v128.load(row), depth) : f32x4.gt(v128.load(row), depth));
    depth = plus(depth, depthPerY);
    row += rowBytes;
  }
  return found;
}

/** Whether every texel under the filters surely blocks the light, or surely none does. That takes no weights. */
// @inline
function isUniform(map: ShadowMap, side: i32, probe: Probe, isDark: bool): bool {
  const rowBytes = map.rowBytes;
  const depths = map.depths;
  let found = splat(0);
  // @unroll
  for (let lane = 0; lane < 4; lane++) {
    const pixel = laneOf(probe, lane);
    const corner = isDark ? spread(pixel.highCorner) : spread(pixel.lowCorner);
    const depth = mulAdd(spread(pixel.depthPerX), f32x4(0, 1, 2, 3), corner);
    found = v128.or(found, strays(depths + first(pixel.bytes), rowBytes, depth, spread(pixel.depthPerY), isDark));
  }
  return !v128.any_true(found) && (side <= 4 || isRestUniform(map, side, probe, isDark));
}

/** The same for the part of a wide filter that lies beyond its first 4x4 texels. */
function isRestUniform(map: ShadowMap, side: i32, probe: Probe, isDark: bool): bool {
  const rowBytes = map.rowBytes;
  let found = splat(0);
  for (let lane = 0; lane < 4; lane++) {
    const pixel = laneOf(probe, lane);
    const perY = spread(pixel.depthPerY);
    const corner = isDark ? spread(pixel.highCorner) : spread(pixel.lowCorner);
    for (let down = 0; down < side; down += 4) {
      const rowStart = mulAdd(perY, splat(f32(down)), corner);
      for (let across = down ? 0 : 4; across < side; across += 4) {
        const depth = mulAdd(spread(pixel.depthPerX), plus(splat(f32(across)), f32x4(0, 1, 2, 3)), rowStart);
        const row = map.depths + first(pixel.bytes) + down * rowBytes + 4 * across;
        if (isDark) found = v128.or(found, strays(row, rowBytes, depth, perY, true));
        else found = v128.or(found, strays(row, rowBytes, depth, perY, false));
      }
    }
  }
  return !v128.any_true(found);
}

/** What the last pixels turned out to be, and the next ones probably are. It changes the work, and never the result. */
enum Guess {
  Lit,
  Dark,
  Mixed,
}

function filteredSolid(map: ShadowMap, softness: f32, probe: Probe): v128 {
  return filtered(map, softness, probe, false);
}

/** Takes from each probe's light what the map blocks of its share. */
export function filterProbes(map: ShadowMap, softness: f32, probes: Probe, count: i32): void {
  const side = i32(ceil(softness * 2));
  const end = nth(probes, count);
  for (let probe = probes; probe !== end; probe = after(probe)) boundCorners(probe, softness);
  let guess = Guess.Lit;
  for (let probe = probes; probe !== end; probe = after(probe)) {
    if (!v128.any_true(probe.share)) continue;
    let lit: v128;
    if (!map.depths || (guess === Guess.Lit && isUniform(map, side, probe, false))) {
      if (!map.clearDepths) continue;
      lit = splat(1);
    } else if (guess === Guess.Dark && isUniform(map, side, probe, true)) {
      lit = splat(0);
    } else {
      lit = filteredSolid(map, softness, probe);
      const isWanted = f32x4.gt(probe.share, splat(0));
      if (!v128.any_true(v128.and(isWanted, f32x4.lt(lit, splat(1))))) guess = Guess.Lit;
      else guess = v128.any_true(v128.and(isWanted, lit)) ? Guess.Mixed : Guess.Dark;
    }
    if (map.clearDepths) lit = times(lit, filteredClear(map, softness, probe));
    probe.arriving = minus(probe.arriving, times(probe.share, greater(splat(0), minus(splat(1), lit))));
  }
}
