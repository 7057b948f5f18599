// An attribute divided by w is linear on the screen, so three vectors give it at every pixel of a tile.
import { laneOf } from "../../support/arrays";
import { allOfLane, dot3, minus, mulAdd, spread, times } from "../../support/simd";
import { rowOfPixel } from "./span";

/** Four values that are linear in the tile's pixels. */
@unmanaged
export class Plane {
  origin: v128;
  perX: v128;
  perY: v128;
}

// @inline
export function atPixel(plane: Plane, x: v128, y: v128): v128 {
  return mulAdd(plane.perY, y, mulAdd(plane.perX, x, plane.origin));
}

/** At one of a span's pixels. `columns` and `rows` are those of all four. */
// @inline
export function atPixelOf(plane: Plane, pixel: i32, columns: v128, rows: v128): v128 {
  return atPixel(plane, allOfLane(columns, pixel), rowOfPixel(rows, pixel));
}

/** One component of a plane at four columns, in the tile's first row. */
// @inline
export function acrossPlane(plane: Plane, component: i32, x: v128): v128 {
  return mulAdd(spread(laneOf(plane, component).perX), x, spread(laneOf(plane, component).origin));
}

// @inline
export function perRow(plane: Plane, component: i32): v128 {
  return spread(laneOf(plane, component).perY);
}

/** The plane through the values at a primitive's three corners. `weights` has a lane for each corner. */
// @inline
export function setPlane(plane: Plane, weights: Plane, a: v128, b: v128, c: v128): void {
  const ofA = laneOf(weights, 0);
  const ofB = laneOf(weights, 1);
  const ofC = laneOf(weights, 2);
  plane.origin = dot3(a, b, c, spread(ofA.origin), spread(ofB.origin), spread(ofC.origin));
  plane.perX = dot3(a, b, c, spread(ofA.perX), spread(ofB.perX), spread(ofC.perX));
  plane.perY = dot3(a, b, c, spread(ofA.perY), spread(ofB.perY), spread(ofC.perY));
}

/** The quotient rule: how much `value` changes from one pixel to the next, over w, given the steps of value/w and 1/w. */
// @inline
export function derivativeOverW(value: v128, valueStep: v128, inverseWStep: v128): v128 {
  return minus(valueStep, times(value, inverseWStep));
}
