// A point cloud with levels of detail is drawn cluster by cluster. Each takes the coarsest level whose cells look small
// enough from its nearest corner, and that level's points are its first ones. See main/lod/point-levels.ts.
import { SUBPIXELS } from "../../raster/constants";
import { addressOf, bytesOf } from "../../support/arrays";
import { allW, combined, firstFloat, minus, over, plus, splat } from "../../support/simd";
import { CLUSTER_BYTES, CLUSTER_SHIFT, FULL_POINT_LEVEL, MESHLET_SHIFT, MESHLET_SIZE } from "../constants";
import { counters, frame } from "../context";
import { materialOf, Queue } from "../draws";
import { toScreen } from "../object";
import { PointCluster } from "../records/geometry";
import { scaledPointSizes } from "../stroke-size";
import { displacement, Visibility, visibilityOf } from "./boxes";
import { boxSurvives } from "./clipping";
import { forgetKeptObject, object } from "./current-object";
import { binPoints } from "./points";

const SLOT_SHIFT = CLUSTER_SHIFT - MESHLET_SHIFT;
/** Cells are up to this many errors wide. A point lies about one error from the centre of such a cell. */
const CELL_IN_ERRORS: f32 = 2.5;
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

/** Sets `object`'s level. Every point counts toward the colour of what blends, so there none is left out. */
function chooseLevel(cluster: PointCluster, nearestW: f32, pointPixels: f32): void {
  const mostPixels: f32 = object.queue === Queue.Ordered ? 0 : CELL_IN_ERRORS * frame.lodError;
  const pixelsPerUnit = unitCubePixels(cluster);
  // The corners of the cells lie at multiples of their size only from level 1 on.
  let cellSize = cluster.rootSize / 2;
  let level = 1;
  for (; level < FULL_POINT_LEVEL; level++, cellSize *= 0.5) {
    const cellPixels = (cellSize * pixelsPerUnit) / nearestW;
    if (cellPixels < mostPixels && suits(cluster, level, cellPixels, pointPixels)) break;
  }
  object.pointLevel = u8(level);
  object.cellSize = cellSize;
  object.cellPixels = level < FULL_POINT_LEVEL ? cellSize * pixelsPerUnit : 0;
}

/** Bins the slots from `start` up to `end` of `object`, whose first slot is `firstSlot`. */
// @optional strokes
export function binClusters(instance: i32, firstSlot: i32, start: i32, end: i32, mayBeOccluded: bool): void {
  for (let index = (start - firstSlot) >> SLOT_SHIFT; index <= (end - 1 - firstSlot) >> SLOT_SHIFT; index++) {
    const cluster = changetype<PointCluster>(object.topology.meshlets + usize(index) * CLUSTER_BYTES);
    const nearestW = nearestWOf(cluster);
    const size = firstFloat(scaledPointSizes(materialOf(object.draw), splat(cluster.largestSize), splat(nearestW)));
    chooseLevel(cluster, nearestW, size);
    const clusterSlot = firstSlot + (index << SLOT_SHIFT);
    let slot = max(start, clusterSlot);
    let count = countAt(cluster, object.pointLevel) - ((slot - clusterSlot) << MESHLET_SHIFT);
    if (count <= 0) continue;
    const margin = (size + object.cellPixels / nearestW) * f32(SUBPIXELS / 2);
    const extent = plus(cluster.extent, splat(object.cellPixels > 0 ? object.cellSize / 2 : 0));
    const visibility = visibilityOf(cluster.center, extent, margin, mayBeOccluded);
    if (visibility === Visibility.Occluded) counters.slotsOccluded += min(count >> MESHLET_SHIFT, end - slot);
    if (visibility !== Visibility.InView || !boxSurvives(cluster.center, extent)) continue;
    forgetKeptObject();
    for (; count > 0 && slot < end; count -= MESHLET_SIZE) binPoints(slot++, min(count, MESHLET_SIZE), instance);
  }
}
