// Whether a box of `object` can show. The test is conservative, so culling never changes a pixel.
import { MAX_TARGET_SIZE, SUBPIXELS, TILE_SHIFT, TILE_SIZE } from "../../raster/constants";
import { HI_Z_BYTES, HiZ, hides } from "../../raster/hi-z";
import { target } from "../../raster/target";
import { bottomOf, coversNoPixel, leftOf, pixelBox, rightOf, topOf } from "../../raster/triangle";
import {
  allW,
  allX,
  allY,
  allZ,
  combined,
  firstFloat,
  greater,
  lesser,
  minus,
  mulAdd,
  over,
  plus,
  rounded,
  splat,
  times,
} from "../../support/simd";
import { frame, pass } from "../context";
import { materialOf } from "../draws";
import { toScreen } from "../object";
import { object } from "./current-object";
import { ROUNDING_SLACK } from "./spheres";

export enum Visibility {
  InView,
  OutOfView,
  Occluded,
}

// @inline
export function occluderHiZOf(tile: i32): HiZ {
  return changetype<HiZ>(pass.occluderHiZ + tile * HI_Z_BYTES);
}

function isOccluded(box: v128, nearest: i32): bool {
  for (let row = topOf(box) >> TILE_SHIFT; row <= bottomOf(box) >> TILE_SHIFT; row++) {
    const top = max(topOf(box) - row * TILE_SIZE, 0);
    const bottom = min(bottomOf(box) - row * TILE_SIZE, TILE_SIZE - 1);
    for (let column = leftOf(box) >> TILE_SHIFT; column <= rightOf(box) >> TILE_SHIFT; column++) {
      const left = max(leftOf(box) - column * TILE_SIZE, 0);
      const right = min(rightOf(box) - column * TILE_SIZE, TILE_SIZE - 1);
      if (!hides(occluderHiZOf(row * target.tilesAcross + column), left, top, right, bottom, nearest)) return false;
    }
  }
  return true;
}

/** How far on the screen a point at `middle` moves if `edge` is added to it, times its new w. */
// @inline
export function displacement(edge: v128, middle: v128): v128 {
  return f32x4.abs(minus(edge, times(middle, allW(edge))));
}

// @inline
function toSubpixels(point: v128): v128 {
  const limit: f32 = f32((MAX_TARGET_SIZE + 1) * SUBPIXELS);
  return rounded(lesser(splat(limit), greater(splat(-limit), point)));
}

/** `margin` widens the box on the screen, in subpixels. Occluders count only if `mayBeOccluded`. */
export function visibilityOf(center: v128, extent: v128, margin: f32, mayBeOccluded: bool): Visibility {
  if (!frame.culls) return Visibility.InView;
  const screen = toScreen(object, center);
  const x = times(object.screenPerX, allX(extent));
  const y = times(object.screenPerY, allY(extent));
  const z = times(object.screenPerZ, allZ(extent));
  const reach = plus(f32x4.abs(minus(center, object.pivot)), extent);
  const terms = combined(
    f32x4.abs(object.screenPerX),
    f32x4.abs(object.screenPerY),
    f32x4.abs(object.screenPerZ),
    reach,
  );
  const error = times(plus(terms, f32x4.abs(object.screenAtPivot)), splat(ROUNDING_SLACK));

  const wReach = allW(plus(plus(f32x4.abs(x), f32x4.abs(y)), plus(f32x4.abs(z), error)));
  const nearestW = minus(allW(screen), wReach);
  if (!(firstFloat(nearestW) > 0))
    return firstFloat(plus(allW(screen), wReach)) < 0 ? Visibility.OutOfView : Visibility.InView;

  const middle = over(screen, allW(screen));
  const slack = mulAdd(f32x4.abs(middle), allW(error), error);
  const displacements = plus(
    plus(displacement(x, middle), displacement(y, middle)),
    plus(displacement(z, middle), slack),
  );
  const half = plus(over(displacements, nearestW), f32x4(margin + 2, margin + 2, 0, 0));
  if (!i32x4.all_true(f32x4.lt(half, splat(Infinity)))) return Visibility.InView;
  const high = plus(middle, half);
  const box = pixelBox(toSubpixels(minus(middle, half)), toSubpixels(high));
  const nearest = i32x4.extract_lane(high, 2);
  if (coversNoPixel(box) || nearest < 0) return Visibility.OutOfView;
  const isTested = mayBeOccluded && (materialOf(object.draw).testsDepth || object.draw.isDepthOnly);
  return isTested && isOccluded(box, nearest) ? Visibility.Occluded : Visibility.InView;
}
