// Where a batch's pixels lie in view space, found from their depth.
import { tileX, tileY } from "../../raster/buffers";
import { SUBPIXELS } from "../../raster/constants";
import { after, laneOf } from "../../support/arrays";
import { dot3, eachW, eachX, eachY, eachZ, greater, lesser, plus, splat, spread, times } from "../../support/simd";
import { view } from "../context";
import { Position } from "./light-records";
import { Batch, columnsOfSpan, rowOfSpan, Span } from "./span";

/** The box around a batch's positions. */
@unmanaged
export class PositionBounds {
  low: v128;
  high: v128;
}

/** One coordinate of the pixels at `x` and `y`, which are in subpixels. */
// @inline
function viewCoordinate(span: Span, axis: i32, x: v128, y: v128): v128 {
  const row = laneOf(view, axis);
  const sum = dot3(
    x,
    y,
    span.depth,
    spread(row.viewFromScreenX),
    spread(row.viewFromScreenY),
    spread(row.viewFromScreenDepth),
  );
  return times(plus(sum, spread(row.viewFromScreenW)), span.w);
}

// @inline
function lowestOfEach(x: v128, y: v128, z: v128): v128 {
  return lesser(lesser(eachX(x, y, z, z), eachY(x, y, z, z)), lesser(eachZ(x, y, z, z), eachW(x, y, z, z)));
}

export function findPositions(batch: Batch, positions: Position, bounds: PositionBounds): void {
  let lowX = splat(Infinity);
  let lowY = lowX;
  let lowZ = lowX;
  let highX = splat(-Infinity);
  let highY = highX;
  let highZ = highX;
  const left = splat(f32(tileX));
  const top = splat(f32(tileY));
  for (let span = batch.start, end = batch.end, position = positions; span !== end; span = after(span)) {
    const column = times(plus(columnsOfSpan(span), left), splat(f32(SUBPIXELS)));
    const row = times(plus(rowOfSpan(span), top), splat(f32(SUBPIXELS)));
    // Pixels that are masked out become NaN, which the box ignores.
    const unused = v128.not(span.mask);
    const x = v128.or(viewCoordinate(span, 0, column, row), unused);
    const y = v128.or(viewCoordinate(span, 1, column, row), unused);
    const z = v128.or(viewCoordinate(span, 2, column, row), unused);
    position.x = x;
    position.y = y;
    position.z = z;
    lowX = lesser(lowX, x);
    lowY = lesser(lowY, y);
    lowZ = lesser(lowZ, z);
    highX = greater(highX, x);
    highY = greater(highY, y);
    highZ = greater(highZ, z);
    position = after(position);
  }
  bounds.low = lowestOfEach(lowX, lowY, lowZ);
  bounds.high = f32x4.neg(lowestOfEach(f32x4.neg(highX), f32x4.neg(highY), f32x4.neg(highZ)));
}
