// Convolves the sphere with a lobe, as Barnes and Hut sum gravity: near the lobe's axis over small clusters, and farther
// out, where the lobe changes slowly, over larger ones. Every texel of the source counts exactly once, so there is no
// noise, and a small sun makes no fireflies. The sum is divided by that of the weights, so an even sky stays as it is.
import { addressOf, at, bytesOf, laneOf, setVector, setWord, vectorAt, wordAt } from "../support/arrays";
import { reserve } from "../support/context";
import { squared } from "../support/powers";
import {
  along,
  dot3,
  eachX,
  eachY,
  eachZ,
  first,
  firstFloat,
  greater,
  lesser,
  minus,
  mulAdd,
  over,
  plus,
  splat,
  spread,
  sum3,
  times,
} from "../support/simd";
import { Lobe } from "./constants";
import { setTexel } from "./panorama";
import { directionOf, unit } from "./projections";
import { FilterPass } from "./records";
import { ClusterGroup, groupAt, ROOT_ROWS } from "./tree";

/** A square of texels with this side shares one walk of the tree. */
export const PATCH_SIZE = 4;

/** A row of the patch: its directions, and their sums so far. */
@unmanaged
class Receivers {
  x: v128;
  y: v128;
  z: v128;
  red: v128;
  green: v128;
  blue: v128;
  weight: v128;
}

/** A group that the walk has yet to visit, and the height of its clusters in radians. */
@unmanaged
class Pending {
  group: usize;
  size: f32;
}

const LIST_LENGTH = 512;
const DEEPEST = 12;
const directions = reserve(PATCH_SIZE * PATCH_SIZE * 16);
const patch = reserve(PATCH_SIZE * bytesOf<Receivers>());
/** Clusters to add, each as the address of its lane. */
const list = reserve(4 * (LIST_LENGTH + 4));
const stack = reserve(4 * DEEPEST * bytesOf<Pending>());

/** D(h) N.L with the view along the normal, as the split sum has it, where (N.H)^2 = (1 + N.L) / 2. */
// @inline
function ggx(cosine: v128, alphaSquared: v128): v128 {
  const spreading = mulAdd(plus(splat(1), cosine), alphaSquared, minus(splat(1), cosine));
  return over(greater(splat(0), cosine), squared(spreading));
}

/** (1 - t / 33)^32 has the variance of exp(-t), where t = angle^2 / (2 sigma^2), and is under 1e-5 from 4.5 sigma on. */
// @inline
function gaussian(cosine: v128, sharpness: v128): v128 {
  const versine = minus(splat(1), cosine);
  const halfAngleSquared = times(versine, mulAdd(versine, splat(0.25), splat(1)));
  // The floor keeps the power a normal float: others are very slow.
  const base = greater(splat(0.4), minus(splat(1), times(halfAngleSquared, sharpness)));
  return squared(squared(squared(squared(squared(base)))));
}

// @inline
function accumulate(row: Receivers, count: i32, lobe: Lobe, shape: v128): void {
  const clusters = list;
  const x = row.x;
  const y = row.y;
  const z = row.z;
  let red = row.red;
  let green = row.green;
  let blue = row.blue;
  let total = row.weight;
  for (let index = 0; index < count; index++) {
    const cluster = changetype<ClusterGroup>(wordAt(clusters, index));
    const cosine = dot3(x, y, z, spread(cluster.x), spread(cluster.y), spread(cluster.z));
    const weight = lobe === Lobe.Ggx ? ggx(cosine, shape) : gaussian(cosine, shape);
    red = mulAdd(weight, spread(cluster.red), red);
    green = mulAdd(weight, spread(cluster.green), green);
    blue = mulAdd(weight, spread(cluster.blue), blue);
    total = mulAdd(weight, spread(cluster.solidAngle), total);
  }
  row.red = red;
  row.green = green;
  row.blue = blue;
  row.weight = total;
}

function addListed(pass: FilterPass, count: i32): void {
  const square = pass.width * pass.width;
  for (let row = 0; row < PATCH_SIZE; row++) {
    if (pass.lobe === Lobe.Ggx) accumulate(at<Receivers>(patch, row), count, Lobe.Ggx, splat(square));
    else accumulate(at<Receivers>(patch, row), count, Lobe.Gaussian, splat(1 / (33 * square)));
  }
}

/** Adds all of the sphere to a patch that lies within `radius` of `centre`. Distances are chords. */
function walkTree(pass: FilterPass, centre: v128, radius: f32): void {
  const clusters = list;
  const pendings = stack;
  let depth = 0;
  for (; depth < ROOT_ROWS; depth++) {
    at<Pending>(pendings, depth).group = addressOf(groupAt(pass.tree, ROOT_ROWS, depth, 0));
    at<Pending>(pendings, depth).size = f32(Math.PI) / f32(ROOT_ROWS);
  }
  // What a Gaussian does not reach adds nothing.
  const farLanes = pass.lobe === Lobe.Ggx ? 15 : 0;
  let count = 0;
  while (depth > 0) {
    const pending = at<Pending>(pendings, --depth);
    const group = changetype<ClusterGroup>(pending.group);
    const size = pending.size;
    const reach = radius + pass.reach + pass.reachPerSize * size;
    const near = i32x4.bitmask(f32x4.gt(along(group.x, group.y, group.z, centre), splat(1 - 0.5 * reach * reach)));
    const opened = size > pass.finest ? near : 0;
    const listed = (near | farLanes) & ~opened;
    // @unroll
    for (let lane = 0; lane < 4; lane++) {
      setWord(clusters, count, i32(addressOf(laneOf(group, lane))));
      count += (listed >> lane) & 1;
      at<Pending>(pendings, depth).group = first(laneOf(group, lane).children);
      at<Pending>(pendings, depth).size = 0.5 * size;
      depth += (opened >> lane) & 1;
    }
    if (count >= LIST_LENGTH || depth === 0) {
      addListed(pass, count);
      count = 0;
    }
  }
}

export function convolvePatch(pass: FilterPass, left: i32, top: i32): void {
  const target = pass.target;
  const width = min(PATCH_SIZE, target.width - left);
  const height = min(PATCH_SIZE, target.height - top);
  let sum = splat(0);
  for (let index = 0; index < PATCH_SIZE * PATCH_SIZE; index++) {
    const x = left + min(index % PATCH_SIZE, width - 1);
    setVector(directions, index, directionOf(target, x, top + min(index / PATCH_SIZE, height - 1)));
    sum = plus(sum, vectorAt(directions, index));
  }
  const centre = unit(sum);
  let leastCosine = splat(1);
  for (let y = 0; y < PATCH_SIZE; y++) {
    const row = at<Receivers>(patch, y);
    const a = vectorAt(directions, 4 * y);
    const b = vectorAt(directions, 4 * y + 1);
    const c = vectorAt(directions, 4 * y + 2);
    const d = vectorAt(directions, 4 * y + 3);
    row.x = eachX(a, b, c, d);
    row.y = eachY(a, b, c, d);
    row.z = eachZ(a, b, c, d);
    row.red = row.green = row.blue = row.weight = splat(0);
    // A patch is convex, so its farthest texel ends a row.
    leastCosine = lesser(leastCosine, lesser(sum3(times(a, centre)), sum3(times(d, centre))));
  }
  walkTree(pass, centre, sqrt<f32>(2 - 2 * firstFloat(leastCosine)));
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const sums = laneOf(at<Receivers>(patch, y), x);
      const color = f32x4(firstFloat(sums.red), firstFloat(sums.green), firstFloat(sums.blue), 0);
      setTexel(target, left + x, top + y, over(color, spread(sums.weight)));
    }
  }
}
