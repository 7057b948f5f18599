// A quadtree over an equirectangular picture. A cluster stands for all the light in its cell, as if it came from the
// centroid of that light, so a sun keeps its place however large the cluster that holds it.
import { addressOf, at, laneOf } from "../support/arrays";
import { allW, eachW, eachX, eachY, eachZ, mulAdd, over, plus, splat, sum3, times, withW } from "../support/simd";
import { texelOf } from "./panorama";
import { equirectangularDirection, unit } from "./projections";
import { FilterPass } from "./records";

/** Two by two clusters, one to a lane. */
@unmanaged
export class ClusterGroup {
  x: v128;
  y: v128;
  z: v128;
  /** In a unit that is the same for the whole tree. */
  solidAngle: v128;
  /** Radiance times that. */
  red: v128;
  green: v128;
  blue: v128;
  /** The address of the group that each splits into. */
  children: v128;
}

/** The root level has two groups, so its clusters are in two rows. */
export const ROOT_ROWS = 2;
/** Added to every radiance, so that a black cluster's centroid is its centre. */
const FAINTEST: f32 = 1e-12;

/** In the level whose clusters are in that many rows. It has rows^2 / 2 groups, and follows those with fewer. */
// @inline
export function groupAt(tree: usize, rows: i32, x: i32, y: i32): ClusterGroup {
  return at<ClusterGroup>(tree, (rows * rows - ROOT_ROWS * ROOT_ROWS) / 6 + y * rows + x);
}

/** `flux` has the solid angle in its fourth lane. */
// @inline
function setCluster(tree: usize, rows: i32, x: i32, y: i32, direction: v128, flux: v128): void {
  const cluster = addressOf(laneOf(groupAt(tree, rows, x >> 1, y >> 1), (x & 1) + 2 * (y & 1)));
  v128.store32_lane(cluster, direction, 0, offsetof<ClusterGroup>("x"));
  v128.store32_lane(cluster, direction, 1, offsetof<ClusterGroup>("y"));
  v128.store32_lane(cluster, direction, 2, offsetof<ClusterGroup>("z"));
  v128.store32_lane(cluster, flux, 0, offsetof<ClusterGroup>("red"));
  v128.store32_lane(cluster, flux, 1, offsetof<ClusterGroup>("green"));
  v128.store32_lane(cluster, flux, 2, offsetof<ClusterGroup>("blue"));
  v128.store32_lane(cluster, flux, 3, offsetof<ClusterGroup>("solidAngle"));
  store<usize>(cluster, addressOf(groupAt(tree, 2 * rows, x, y)), offsetof<ClusterGroup>("children"));
}

// @inline
function brightnessOf(color: v128): f32 {
  return f32x4.extract_lane(sum3(color), 0) + FAINTEST;
}

/** Each leaf is two by two texels of the source. */
export function plantLeafRow(pass: FilterPass, y: i32): void {
  const source = pass.source;
  const rows = pass.leafRows;
  const solidAngle = allW(equirectangularDirection(0, (f32(y) + 0.5) / f32(rows)));
  for (let x = 0; x < 2 * rows; x++) {
    const lowerRight = texelOf(source, 2 * x + 1, 2 * y);
    const upperRight = texelOf(source, 2 * x + 1, 2 * y + 1);
    const upper = plus(texelOf(source, 2 * x, 2 * y + 1), upperRight);
    const mean = times(plus(plus(texelOf(source, 2 * x, 2 * y), lowerRight), upper), splat(0.25));
    const shift = f32(0.125) / brightnessOf(mean);
    const u = f32(x) + 0.25 + (brightnessOf(plus(lowerRight, upperRight)) + FAINTEST) * shift;
    const v = f32(y) + 0.25 + (brightnessOf(upper) + FAINTEST) * shift;
    const direction = unit(equirectangularDirection((0.5 * u) / f32(rows), v / f32(rows)));
    setCluster(pass.tree, rows, x, y, direction, times(withW(mean, 1), solidAngle));
  }
}

/** The sum of each vector's lanes. */
// @inline
function sumsOf(a: v128, b: v128, c: v128, d: v128): v128 {
  return plus(plus(eachX(a, b, c, d), eachY(a, b, c, d)), plus(eachZ(a, b, c, d), eachW(a, b, c, d)));
}

export function growBranches(pass: FilterPass): void {
  const tree = pass.tree;
  for (let rows = pass.leafRows >> 1; rows >= ROOT_ROWS; rows >>= 1) {
    for (let y = 0; y < rows; y++) {
      for (let x = 0; x < 2 * rows; x++) {
        const group = groupAt(tree, 2 * rows, x, y);
        const weights = mulAdd(group.solidAngle, splat(FAINTEST), plus(plus(group.red, group.green), group.blue));
        const moments = sumsOf(times(group.x, weights), times(group.y, weights), times(group.z, weights), weights);
        const flux = sumsOf(group.red, group.green, group.blue, group.solidAngle);
        setCluster(tree, rows, x, y, unit(over(moments, allW(moments))), flux);
      }
    }
  }
}
