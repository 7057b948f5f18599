// A directional light's maps. The last one fits all that casts shadows, and is all that a small scene gets. Cascades
// come before it, for the distances from the eye at which its texels would look too large.
import { MAX_TARGET_SIZE, SUBPIXELS, TILE_SIZE } from "../../raster/constants";
import { element, multiply, setRow } from "../../support/affine";
import { at, bytesOf, exists } from "../../support/arrays";
import { AFFINE_BYTES } from "../../support/constants";
import { reserve } from "../../support/context";
import { greater, lesser, minus, plus, splat, times, withW } from "../../support/simd";
import { ShadowRecord } from "../records/lights";
import { CASCADE_FADE_START, liftOf, ShadowMap } from "../shadow-map";
import { Bounds, CASTERS, joinBounds, shadowAt } from "./bounds";
import { CASCADE_RATIO, cornerBetweenDistances, enterFrustum, frustum } from "./frustum";
import { addPasses, allocateMaps, borderOf } from "./passes";

const MOST_CASCADES = 8;
/** In squares of a cascade's size. Only a view that is long and narrow needs more, and then gets larger texels. */
const LARGEST_AREA: f64 = 3;
/** How far a map's depth range goes beyond what it is fitted to, in radii of the filter: a steep plane leaves it. */
const DEPTH_MARGIN: f64 = 16;

/** Texels in the light's space, from the top left corner of the first. */
@unmanaged
class Grid {
  left: f64;
  top: f64;
  texelWidth: f64;
  texelHeight: f64;
  columns: f64;
  rows: f64;
}

const grid = changetype<Grid>(reserve(bytesOf<Grid>()));
const casters = changetype<Bounds>(reserve(bytesOf<Bounds>()));
const receivers = changetype<Bounds>(reserve(bytesOf<Bounds>()));

/** Has the map drawn on `grid`, with the casters from the height `bottom` up. */
function aimMap(shadow: ShadowRecord, map: ShadowMap, bottom: f64): void {
  const texelWidth = grid.texelWidth;
  const texelHeight = grid.texelHeight;
  const texelSize = max(texelWidth, texelHeight);
  const lightView = addPasses(shadow, map, i32(grid.columns), i32(grid.rows), texelSize);
  if (!exists(lightView)) return;
  const top: f64 = f32x4.extract_lane(casters.high, 2);
  const margin = DEPTH_MARGIN * shadow.softness * texelSize + 1e-5 * (abs(top) + abs(bottom));
  const perZ = 1 / (max(top - bottom, 0) + 2 * margin);
  const firstColumn = -grid.left / texelWidth - 0.5;
  const firstRow = grid.top / texelHeight - 0.5;
  const firstDepth = (margin - bottom) * perZ;
  const border = borderOf(shadow);
  setRow(lightView.screenFromView, 0, SUBPIXELS / texelWidth, 0, 0, (firstColumn + border) * SUBPIXELS);
  setRow(lightView.screenFromView, 1, 0, -SUBPIXELS / texelHeight, 0, (firstRow + border) * SUBPIXELS);
  setRow(lightView.screenFromView, 2, 0, 0, perZ, firstDepth);
  setRow(lightView.screenFromView, 3, 0, 0, 0, 1);
  memory.copy(lightView.viewFromWorld, shadow.lightFromWorld, AFFINE_BYTES);
  multiply(lightView.screenFromWorld, lightView.screenFromView, 4, shadow.lightFromWorld);
  lightView.isPerspective = false;

  map.columnFromView = withW(times(shadow.right, splat(f32(1 / texelWidth))), f32(firstColumn));
  map.rowFromView = withW(times(shadow.up, splat(f32(-1 / texelHeight))), f32(firstRow));
  map.depthFromView = withW(times(shadow.toward, splat(f32(perZ))), f32(firstDepth));
  map.slopeAcross = times(shadow.right, splat(f32(-texelWidth * perZ)));
  map.slopeDown = times(shadow.up, splat(f32(texelHeight * perZ)));
}

/** Spreads all of the light's `size` over a box. */
function spanGrid(shadow: ShadowRecord, low: v128, high: v128): void {
  grid.left = f32x4.extract_lane(low, 0);
  grid.top = f32x4.extract_lane(high, 1);
  grid.texelWidth = f64(f32x4.extract_lane(minus(high, low), 0)) / shadow.size;
  grid.texelHeight = f64(f32x4.extract_lane(minus(high, low), 1)) / shadow.size;
  grid.columns = grid.rows = shadow.size;
}

/** Moves `grid` by whole texels, and sizes it, to hold what `receivers` can see of the casters. False if that is nothing. */
function cropGrid(shadow: ShadowRecord): bool {
  const lift = splat(f32(max(grid.texelWidth, grid.texelHeight)) * (liftOf(shadow) + 1));
  const blur = splat(f32(max(grid.texelWidth, grid.texelHeight)) * shadow.softness);
  const low = greater(minus(receivers.low, lift), minus(casters.low, blur));
  const high = lesser(plus(receivers.high, lift), plus(casters.high, blur));
  if ((i32x4.bitmask(f32x4.le(low, high)) & 3) !== 3) return false;
  grid.left += floor((f32x4.extract_lane(low, 0) - grid.left) / grid.texelWidth) * grid.texelWidth;
  grid.top += ceil((f32x4.extract_lane(high, 1) - grid.top) / grid.texelHeight) * grid.texelHeight;
  // Rows of whole vectors are quicker to fill.
  grid.columns = 4 * floor((f32x4.extract_lane(high, 0) - grid.left) / grid.texelWidth / 4 + 1);
  grid.rows = floor((grid.top - f32x4.extract_lane(low, 1)) / grid.texelHeight + 1);
  return true;
}

function isGridWithin(area: f64): bool {
  return grid.columns * grid.rows <= area && max(grid.columns, grid.rows) <= MAX_TARGET_SIZE - TILE_SIZE;
}

/** Lays `grid` over `receivers`, with a corner of a texel on the world's origin. False if no shadow can fall on them. */
function snapGrid(shadow: ShadowRecord, texelSize: f64): bool {
  for (; texelSize < f32.MAX_VALUE; texelSize *= 2) {
    grid.left = element(shadow.lightFromWorld, 0, 3);
    grid.top = element(shadow.lightFromWorld, 1, 3);
    grid.texelWidth = grid.texelHeight = texelSize;
    if (!cropGrid(shadow)) return false;
    if (isGridWithin(LARGEST_AREA * frustum.cascadeSize * frustum.cascadeSize)) return true;
  }
  return false;
}

/** What lies below all receivers casts no shadow on them. */
function bottomOfCrop(): f64 {
  return max(f32x4.extract_lane(receivers.low, 2), f32x4.extract_lane(casters.low, 2));
}

/** Cuts `receivers` to those between two distances from the eye. Returns false if there are none. */
function keepReceiversBetween(near: f32, far: f32): bool {
  near = max(near, f32x4.extract_lane(receivers.low, 3));
  far = min(far, f32x4.extract_lane(receivers.high, 3));
  if (!(near <= far)) return false;
  receivers.low = greater(receivers.low, cornerBetweenDistances(near, far, -1));
  receivers.high = lesser(receivers.high, cornerBetweenDistances(near, far, 1));
  return true;
}

/** Returns the map, which has no end, or 0 if the arena is full. */
function allocateOneMap(shadow: ShadowRecord): ShadowMap {
  if (allocateMaps(shadow, 1)) changetype<ShadowMap>(shadow.maps).reach = Infinity;
  return changetype<ShadowMap>(shadow.maps);
}

/** The square that holds all casters. */
function spanCasters(shadow: ShadowRecord, side: f32): void {
  spanGrid(shadow, casters.low, plus(casters.low, splat(side)));
}

function fitCascades(index: i32, side: f32): void {
  const shadow = shadowAt(index);
  // From here on, the texels of the map of all casters look no larger than a cascade's do where it starts.
  const end = ((side / f32(shadow.size)) * frustum.cascadeSize) / (CASCADE_RATIO * frustum.width);
  let levelCount = 0;
  for (let start = frustum.firstReach / CASCADE_RATIO; start < end && levelCount < frustum.levelCount; levelCount++) {
    start *= CASCADE_RATIO;
  }
  const firstLevel = max(levelCount - MOST_CASCADES, 0);
  if (!allocateMaps(shadow, levelCount - firstLevel + 1)) return;

  let start: f32 = 0;
  let isAnyDrawn = false;
  let texelSize = frustum.firstTexelSize;
  let reach = frustum.firstReach;
  for (let level = 0; level < levelCount; level++, texelSize *= CASCADE_RATIO, reach *= CASCADE_RATIO) {
    if (level < firstLevel) continue;
    const map = at<ShadowMap>(shadow.maps, level - firstLevel);
    map.reach = min(reach, end);
    joinBounds(receivers, index, level === firstLevel ? 0 : level, level);
    if (keepReceiversBetween(start, map.reach) && snapGrid(shadow, texelSize)) {
      aimMap(shadow, map, bottomOfCrop());
      isAnyDrawn = true;
    }
    start = map.reach * CASCADE_FADE_START;
  }

  const last = at<ShadowMap>(shadow.maps, levelCount - firstLevel);
  last.reach = Infinity;
  joinBounds(receivers, index, max(levelCount - 1, 0), frustum.levelCount);
  if (!keepReceiversBetween(start, Infinity)) return;
  spanCasters(shadow, side);
  if (isAnyDrawn && !cropGrid(shadow)) return;
  if (!isGridWithin(Infinity)) spanCasters(shadow, side);
  aimMap(shadow, last, f32x4.extract_lane(casters.low, 2));
}

/** Without perspective all is equally near, so one map serves: over what is in view, if that makes it much sharper. */
function fitParallelView(index: i32, map: ShadowMap, side: f32): void {
  const shadow = shadowAt(index);
  if (frustum.levelCount > 0) {
    joinBounds(receivers, index, 0, 0);
    if (!snapGrid(shadow, frustum.firstTexelSize)) return;
    if (1.5 * grid.texelWidth * shadow.size < side) {
      aimMap(shadow, map, bottomOfCrop());
      return;
    }
  }
  spanCasters(shadow, side);
  aimMap(shadow, map, f32x4.extract_lane(casters.low, 2));
}

export function fitDistantShadow(index: i32): void {
  const shadow = shadowAt(index);
  enterFrustum(shadow);
  joinBounds(casters, index, CASTERS, CASTERS);
  const size = minus(casters.high, casters.low);
  const side = max(f32x4.extract_lane(size, 0), f32x4.extract_lane(size, 1));
  if (side > 0 && !shadow.isBounded && frustum.isCentral && frustum.levelCount > 0) {
    fitCascades(index, side);
    return;
  }
  const map = allocateOneMap(shadow);
  if (!exists(map) || !(side > 0)) return;
  if (shadow.isBounded) {
    spanGrid(shadow, shadow.low, shadow.high);
    aimMap(shadow, map, f32x4.extract_lane(casters.low, 2));
  } else fitParallelView(index, map, side);
}
