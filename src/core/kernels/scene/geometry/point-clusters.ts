// A point cloud with levels of detail is drawn cluster by cluster. Each takes the coarsest level whose cells look small
// enough from its nearest corner, and that level's points are its first ones. See main/lod/point-levels.ts.
import { SUBPIXELS } from "../../raster/constants";
import { addressOf, bytesOf } from "../../support/arrays";
import { allW, combined, firstFloat, minus, over, plus, splat } from "../../support/simd";
import { CLUSTER_SIZE, FULL_POINT_LEVEL, MESHLET_SHIFT, MESHLET_SIZE } from "../constants";
import { counters } from "../context";
import { materialOf } from "../draws";
import { toScreen } from "../object";
import { PointCluster } from "../records/geometry";
import { scaledPointSizes } from "../stroke-size";
import { displacement, Visibility, visibilityOf } from "./boxes";
import { boxSurvives } from "./clipping";
import { forgetKeptObject, object } from "./current-object";
import { binPoints } from "./points";
import { CLUSTER_SLOT_SHIFT, clusterAt, meanPixelsOf, mostCellPixels, Thinning, thinningAt } from "./thinning";

/** A level with more than this share of a cluster's points saves too little to pay for its larger ones. */
const LARGEST_SHARE: f32 = 0.6;

// @inline
function countAt(cluster: PointCluster, level: i32): i32 {
  return load<u16>(addressOf(cluster) + bytesOf<PointCluster>() + 2 * level);
}

/** It is tiny, and not negative, for a cluster that reaches behind the camera. */
function nearestWOf(cluster: PointCluster): f32 {
  const reach = combined(
    f32x4.abs(object.screenPerX),
    f32x4.abs(object.screenPerY),
    f32x4.abs(object.screenPerZ),
    cluster.extent,
  );
  return max(firstFloat(allW(minus(toScreen(object, cluster.center), reach))), f32.MIN_NORMAL_VALUE);
}

/** How many pixels wide or high a unit cube looks at the cluster's centre, at w = 1. */
function unitCubePixels(cluster: PointCluster): f32 {
  const screen = toScreen(object, cluster.center);
  const middle = over(screen, allW(screen));
  const partial = plus(displacement(object.screenPerX, middle), displacement(object.screenPerY, middle));
  const size = plus(partial, displacement(object.screenPerZ, middle));
  return max(firstFloat(size), f32x4.extract_lane(size, 1)) / f32(SUBPIXELS);
}

/**
 * Whether a level whose cells are `cellPixels` wide should stand in for the cluster. Stand-ins fill their cells, so
 * where the points would leave much of those open, the cluster would show as a solid patch among its neighbours.
 */
// @inline
function suits(cluster: PointCluster, level: i32, cellPixels: f32, pointPixels: f32): bool {
  const kept = f32(countAt(cluster, level));
  const all = f32(countAt(cluster, FULL_POINT_LEVEL));
  const isFinerAsCheap = level + 1 < FULL_POINT_LEVEL && countAt(cluster, level + 1) === countAt(cluster, level);
  return (
    !isFinerAsCheap && kept <= LARGEST_SHARE * all && kept * cellPixels * cellPixels <= all * pointPixels * pointPixels
  );
}

/** Sets `object`'s level, and returns how many points that has. */
function chooseLevel(cluster: PointCluster, nearestW: f32, pointPixels: f32): i32 {
  const mostPixels = mostCellPixels();
  const pixelsPerUnit = unitCubePixels(cluster);
  // The corners of the cells lie at multiples of their size only from level 1 on.
  let cellSize = cluster.rootSize / 2;
  let level = 1;
  for (; level < FULL_POINT_LEVEL; level++, cellSize *= 0.5) {
    const cellPixels = (cellSize * pixelsPerUnit) / nearestW;
    if (cellPixels < mostPixels && suits(cluster, level, cellPixels, pointPixels)) break;
  }
  object.pointLevel = u8(level);
  object.cellSize = level < FULL_POINT_LEVEL ? cellSize : 0;
  object.growth = level < FULL_POINT_LEVEL ? cellSize * pixelsPerUnit : 0;
  return countAt(cluster, level);
}

/**
 * Draws a scattered cluster's share, if that is much fewer than the `count` of its level. Those points stay where they
 * are, and grow to have the area of all. Returns how many are drawn.
 */
function thinOut(cluster: PointCluster, count: i32, thinning: Thinning, nearestW: f32): i32 {
  const w = firstFloat(allW(toScreen(object, cluster.center)));
  // Growth falls off with w, and so would differ too much within the cluster.
  if (thinning.share > LARGEST_SHARE || nearestW < 0.5 * w) return count;
  const size = meanPixelsOf(cluster, w);
  const growth = min(size / sqrt(thinning.share) - size, (thinning.mostGrowth * nearestW) / w);
  const shrinking = size / (size + growth);
  const kept = ceil(f32(CLUSTER_SIZE) * shrinking * shrinking);
  if (!(kept <= LARGEST_SHARE * f32(count))) return count;
  let level = 0;
  while (f32(countAt(cluster, level)) < kept) level++;
  object.pointLevel = u8(level);
  object.cellSize = 0;
  object.growth = growth * w;
  return i32(kept);
}

/** Bins the slots from `start` up to `end` of `object`, whose first slot is `firstSlot`. `thinnings` may be 0. */
// @optional strokes
export function binClusters(
  instance: i32,
  firstSlot: i32,
  start: i32,
  end: i32,
  thinnings: usize,
  mayBeOccluded: bool,
): void {
  const last = (end - 1 - firstSlot) >> CLUSTER_SLOT_SHIFT;
  for (let index = (start - firstSlot) >> CLUSTER_SLOT_SHIFT; index <= last; index++) {
    if (thinnings && thinningAt(thinnings, index).share === 0) continue;
    const cluster = clusterAt(index);
    const nearestW = nearestWOf(cluster);
    const size = firstFloat(scaledPointSizes(materialOf(object.draw), splat(cluster.largestSize), splat(nearestW)));
    let count = chooseLevel(cluster, nearestW, size);
    if (thinnings) count = thinOut(cluster, count, thinningAt(thinnings, index), nearestW);
    const clusterSlot = firstSlot + (index << CLUSTER_SLOT_SHIFT);
    let slot = max(start, clusterSlot);
    count -= (slot - clusterSlot) << MESHLET_SHIFT;
    if (count <= 0) continue;
    const margin = (size + object.growth / nearestW) * f32(SUBPIXELS / 2);
    const extent = plus(cluster.extent, splat(object.cellSize / 2));
    const visibility = visibilityOf(cluster.center, extent, margin, mayBeOccluded);
    if (visibility === Visibility.Occluded) counters.slotsOccluded += min(count >> MESHLET_SHIFT, end - slot);
    if (visibility !== Visibility.InView || !boxSurvives(cluster.center, extent)) continue;
    forgetKeptObject();
    for (; count > 0 && slot < end; count -= MESHLET_SIZE) binPoints(slot++, min(count, MESHLET_SIZE), instance);
  }
}
