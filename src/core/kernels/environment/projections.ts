// Between directions and the places of a panorama. +Y is up, and an equirectangular picture has +X at its centre and +Z
// to the right of that, as in three.js.
import { choose, greater, lesser, minus, mulAdd, over, splat, sum3, times } from "../support/simd";
import { Projection } from "./constants";
import { Panorama } from "./records";

const PI = f32(Math.PI);

// @inline
export function unit(vector: v128): v128 {
  return over(vector, f32x4.sqrt(greater(splat(1e-30), sum3(times(vector, vector)))));
}

/** Of angles in turns, to within 4e-6. */
// @inline
function sine(turns: v128): v128 {
  const shifted = minus(turns, splat(0.25));
  const x = times(minus(splat(0.25), f32x4.abs(minus(shifted, f32x4.nearest(shifted)))), splat(2 * PI));
  const square = times(x, x);
  const upper = mulAdd(mulAdd(square, splat(1.0 / 362880), splat(-1.0 / 5040)), square, splat(1.0 / 120));
  return times(mulAdd(mulAdd(upper, square, splat(-1.0 / 6)), square, splat(1)), x);
}

/** The angle of (x, y) in turns, from -1/2 to 1/2, to within 1e-6. The polynomial is a minimax fit on an eighth of a turn. */
// @inline
export function turnsOf(y: v128, x: v128): v128 {
  const across = f32x4.abs(x);
  const up = f32x4.abs(y);
  const ratio = over(lesser(across, up), greater(splat(1e-30), greater(across, up)));
  const square = times(ratio, ratio);
  const upper = mulAdd(mulAdd(square, splat(-0.00186549), splat(0.00838004)), square, splat(-0.01853087));
  const series = mulAdd(
    mulAdd(mulAdd(upper, square, splat(0.0308034)), square, splat(-0.05293867)),
    square,
    splat(0.15915132),
  );
  const eighth = times(series, ratio);
  const quarter = choose(f32x4.gt(up, across), minus(splat(0.25), eighth), eighth);
  const half = choose(f32x4.lt(x, splat(0)), minus(splat(0.5), quarter), quarter);
  return v128.or(half, v128.and(y, splat(-0.0)));
}

/** `u` and `v` run from 0 to 1. The fourth lane is the cosine of the latitude, by which a texel's solid angle shrinks. */
export function equirectangularDirection(u: f32, v: f32): v128 {
  const sines = sine(f32x4(u - 0.25, 0.5 * v - 0.25, u - 0.5, 0.5 * v));
  const cosine = f32x4.extract_lane(sines, 3);
  return times(sines, f32x4(cosine, 1, cosine, 1));
}

/** Of the vertex that is `column` and `row` from the zenith, in a level with that many steps to the horizon. */
export function octahedralDirection(column: i32, row: i32, steps: i32): v128 {
  const height = steps - abs(column) - abs(row);
  const x = height < 0 ? copysign(f32(steps - abs(row)), f32(column)) : f32(column);
  const z = height < 0 ? copysign(f32(steps - abs(column)), f32(row)) : f32(row);
  return unit(f32x4(x, f32(height), z, 0));
}

export function directionOf(panorama: Panorama, x: i32, y: i32): v128 {
  const steps = panorama.width >> 1;
  if (panorama.projection === Projection.Octahedral) return octahedralDirection(x - steps, y - steps, steps);
  return unit(equirectangularDirection((f32(x) + 0.5) / f32(panorama.width), (f32(y) + 0.5) / f32(panorama.height)));
}
