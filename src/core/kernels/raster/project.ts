// From homogeneous screen space to a projected vertex. In screen space, x and y over w count subpixels from the centre
// of the top left pixel, and the depth over w is reversed: 1 on the near plane and 0 on the far one.

import { allW, over, plus, ROUNDER, times } from "../support/simd";
import { GUARD_BAND_PIXELS, NEEDS_CLIPPING, SUBPIXELS } from "./constants";

/** In subpixels. */
export const GUARD_BAND: f32 = f32(SUBPIXELS * GUARD_BAND_PIXELS);

/** All ones if the vertex can be projected as it is. The far plane is left to the depth test. */
// @inline
export function isWithinGuard(screen: v128): v128 {
  return f32x4.lt(f32x4.abs(screen), times(allW(screen), f32x4(GUARD_BAND, GUARD_BAND, 1, 2)));
}

/** Gives x and y as whole subpixels, and the depth as a float. The vertex must be within the guard band. */
// @inline
export function project(screen: v128): v128 {
  const rounder = f32x4(ROUNDER, ROUNDER, 0, 0);
  return i32x4.sub(plus(over(screen, allW(screen)), rounder), rounder);
}

/** `low` and `high` are the limits of x, y and depth over w. Their fourth lanes are 0 and 1. */
// @inline
export function outcodeIn(screen: v128, low: v128, high: v128): i32 {
  const below = i32x4.bitmask(f32x4.lt(screen, times(low, allW(screen))));
  const above = i32x4.bitmask(f32x4.gt(screen, times(high, allW(screen))));
  return below | (above << 4) | (i32x4.all_true(isWithinGuard(screen)) ? 0 : NEEDS_CLIPPING);
}

/** Until it is staged, a projected vertex has its outcode as its tag. */
// @inline
export function outcodeOf(vertex: v128): i32 {
  return i32x4.extract_lane(vertex, 3);
}
