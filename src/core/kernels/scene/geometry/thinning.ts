// Points that are scattered through a volume seldom share a cell, so levels leave few of them out. But in a thick cloud
// most lie behind others. Culling estimates how many layers of the cloud's own points cover each cluster, from a few of
// the points of each. Of points behind n layers, about e^-n show, so such a cluster draws fewer, and larger.
// The estimate depends on the cloud and the view alone, and so not on threads or on what else is culled.
import { tryAllocate } from "../../raster/arena";
import { SUBPIXEL_SHIFT } from "../../raster/constants";
import { allocateList, freeLists } from "../../raster/gather";
import { SortEntry, sortByKey } from "../../raster/sort-keys";
import { target } from "../../raster/target";
import { xOf, yOf } from "../../raster/triangle";
import { addressOf, after, at, bytesOf, divideUp } from "../../support/arrays";
import { exp2 } from "../../support/powers";
import { firstFloat, greater, lesser, minus, over, plus, splat, splatInt, times } from "../../support/simd";
import { CLUSTER_BYTES, CLUSTER_SHIFT, CLUSTER_SIZE, FULL_POINT_LEVEL, MESHLET_SHIFT } from "../constants";
import { frame } from "../context";
import { materialOf, Queue } from "../draws";
import { MapSlot } from "../material-constants";
import { toScreen } from "../object";
import { PointCluster } from "../records/geometry";
import { Candidate } from "../records/pass";
import { Feature, hasMap, hasSurfaceShader } from "../shading/shader-key";
import { scaledPointSizes } from "../stroke-size";
import { beginClipping, boxSurvives, objectSurvives } from "./clipping";
import { beginObject, forgetMesh, object } from "./current-object";
import { projectedPoint, projectSlot } from "./points";

export const CLUSTER_SLOT_SHIFT = CLUSTER_SHIFT - MESHLET_SHIFT;

/** Cells are up to this many errors wide. A point lies about one error from the centre of such a cell. */
const CELL_IN_ERRORS: f32 = 2.5;
/** A cluster's first points are spread over all of it. */
const SAMPLES = 16;
/** A cloud with fewer scattered clusters is not worth the estimate. */
const LEAST_CLUSTERS = 8;
/** Layers are counted in squares of at least 2^this pixels, and in no more than so many each way. */
const SQUARE_SHIFT = 5;
const MOST_SQUARES = 64;
/** One sample does not tell that its square is covered, however large its points. */
const MOST_LAYERS_PER_SAMPLE: f32 = 2;
/** Each layer in front halves the share that is drawn this many times. */
const HALVINGS_PER_LAYER: f32 = 4;
/** A cloud can be seen through where it has fewer layers besides the sample, and there every point is drawn. */
const SOLID_LAYERS: f32 = 2;
/** Under so many, only single pixels of a cluster show, and its points may grow by a cell's width for each layer. */
const BURYING_LAYERS: f32 = 3;
/** So many leave one pixel in three million open, and what lies under them is left out. */
const HIDING_LAYERS: f32 = 15;

/** What the estimate has found for one cluster. */
@unmanaged
export class Thinning {
  /** The share of its points to draw. */
  share: f32;
  /** The share that lies where the cloud can be seen through. */
  leastShare: f32;
  /** How many pixels they may grow by. */
  mostGrowth: f32;
  sampleCount: u8;
  /** How many layers each sample adds. */
  layers: f32;
  // Then the column and the row of each sample's `Square`, in a byte each.
}

const THINNING_BYTES = bytesOf<Thinning>() + 2 * SAMPLES;

@unmanaged
class Square {
  /** Of the clusters that have been gone through, front to back. */
  layersSoFar: f32;
  layers: f32;
}

// Of the cloud that is being estimated: its `Square`s, and the logarithm of their side.
let squares: usize = 0;
let shift = 0;

// @inline
export function thinningAt(thinnings: usize, cluster: i32): Thinning {
  return changetype<Thinning>(thinnings + usize(cluster) * THINNING_BYTES);
}

// @inline
function placeOf(thinning: Thinning, sample: i32): usize {
  return addressOf(thinning) + bytesOf<Thinning>() + 2 * sample;
}

// @inline
function squareAt(column: i32, row: i32): Square {
  return changetype<Square>(squares + (row * MOST_SQUARES + column) * offsetof<Square>());
}

// @inline
function squareOf(thinning: Thinning, sample: i32): Square {
  return squareAt(load<u8>(placeOf(thinning, sample)), load<u8>(placeOf(thinning, sample), 1));
}

// @inline
export function clusterAt(index: i32): PointCluster {
  return changetype<PointCluster>(object.topology.meshlets + usize(index) * CLUSTER_BYTES);
}

/** Whether the alpha test may remove some points whole and keep others, by their colours or by a map at their UVs. */
function isCutByPoint(): bool {
  if (object.queue !== Queue.Cutout) return false;
  const key = object.shaderKey;
  if (key & Feature.VertexColors && object.shape.colorBytes === 16) return true;
  const hasAlphaMap = (key & Feature.Detailed) !== 0 && hasMap(object.draw, MapSlot.Alpha);
  return object.shape.uvs !== 0 && ((key & Feature.Textured) !== 0 || hasAlphaMap);
}

/**
 * How wide a level's cells may look. Every point counts toward the colour of what blends, and one that is cut out
 * stands for no other, so there none is left out.
 */
export function mostCellPixels(): f32 {
  return object.queue === Queue.Ordered || isCutByPoint() ? 0 : CELL_IN_ERRORS * frame.lodError;
}

/** In pixels, at the cluster's centre, which has this `w`. */
export function meanPixelsOf(cluster: PointCluster, w: f32): f32 {
  return firstFloat(scaledPointSizes(materialOf(object.draw), splat(cluster.meanSize), splat(w)));
}

/** A cluster's cover is read at its nearest sample. It adds to that of others only from its middle on. */
enum Event {
  Read,
  Add,
}

function setEvent(entry: SortEntry, cluster: i32, event: Event, depth: f32): void {
  entry.key = i32.MAX_VALUE - reinterpret<i32>(depth);
  entry.id = 2 * cluster + event;
}

/** Adds the cluster's samples to their squares, and writes its two events. Returns false if none is in view. */
function sampleCluster(index: i32, thinning: Thinning, events: SortEntry): bool {
  const cluster = clusterAt(index);
  const w = f32x4.extract_lane(toScreen(object, cluster.center), 3);
  if (!cluster.isScattered || !(w > 0) || !boxSurvives(cluster.center, cluster.extent)) return false;
  const side = meanPixelsOf(cluster, w) / f32(1 << shift);
  // A cutout is taken to fill half of its square. That is too unsure to bury anything.
  const filled: f32 = object.queue === Queue.Cutout ? 0.5 : 1;
  thinning.layers = min(side * side * filled * f32(CLUSTER_SIZE / SAMPLES), MOST_LAYERS_PER_SAMPLE);
  let depthSum: f32 = 0;
  let nearest: f32 = 0;
  let count = 0;
  for (let shown = projectSlot(index << CLUSTER_SLOT_SHIFT, SAMPLES); shown; shown &= shown - 1) {
    const center = projectedPoint(i32(ctz(shown)));
    const column = min(max(xOf(center) >> SUBPIXEL_SHIFT, 0), target.width - 1) >> shift;
    const row = min(max(yOf(center) >> SUBPIXEL_SHIFT, 0), target.height - 1) >> shift;
    store<u16>(placeOf(thinning, count++), column | (row << 8));
    squareAt(column, row).layers += thinning.layers;
    depthSum += f32x4.extract_lane(center, 2);
    nearest = max(nearest, f32x4.extract_lane(center, 2));
  }
  if (count === 0) return false;
  thinning.sampleCount = u8(count);
  setEvent(events, index, Event.Read, nearest);
  setEvent(after(events), index, Event.Add, min(depthSum / f32(count), nearest));
  return true;
}

/** The fewest in the squares next to the samples'. One that the cloud's outline crosses may have many, but not the next. */
function layersAround(thinning: Thinning): f32 {
  let fewest = f32.MAX_VALUE;
  const lastColumn = (target.width - 1) >> shift;
  const lastRow = (target.height - 1) >> shift;
  for (let sample = 0; sample < i32(thinning.sampleCount); sample++) {
    const column = i32(load<u8>(placeOf(thinning, sample)));
    const row = i32(load<u8>(placeOf(thinning, sample), 1));
    const beside = min(
      squareAt(max(column - 1, 0), row).layersSoFar,
      squareAt(min(column + 1, lastColumn), row).layersSoFar,
    );
    const above = min(
      squareAt(column, max(row - 1, 0)).layersSoFar,
      squareAt(column, min(row + 1, lastRow)).layersSoFar,
    );
    fewest = min(fewest, min(beside, above));
  }
  return fewest;
}

/**
 * The fewest in all squares that the cluster's box reaches or borders on, at a corner too. One of those is empty if any
 * point lies on the cloud's outline. Beyond the picture's edge nothing is counted, so the outline may be there.
 */
function layersAroundBox(cluster: PointCluster): f32 {
  let low = splat(Infinity);
  let high = splat(-Infinity);
  for (let corner = 0; corner < 8; corner++) {
    const signs = f32x4(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1, 0);
    const screen = toScreen(object, plus(cluster.center, times(signs, cluster.extent)));
    const w = f32x4.extract_lane(screen, 3);
    if (!(w > 0)) return 0;
    const place = over(screen, splat(w));
    low = lesser(low, place);
    high = greater(high, place);
  }
  const first = i32x4.sub(i32x4.shr_s(i32x4.trunc_sat_f32x4_s(low), SUBPIXEL_SHIFT + shift), splatInt(1));
  const last = i32x4.add(i32x4.shr_s(i32x4.trunc_sat_f32x4_s(high), SUBPIXEL_SHIFT + shift), splatInt(1));
  if (min(xOf(first), yOf(first)) < 0) return 0;
  if (xOf(last) > (target.width - 1) >> shift || yOf(last) > (target.height - 1) >> shift) return 0;
  let fewest = f32.MAX_VALUE;
  for (let row = yOf(first); row <= yOf(last); row++) {
    for (let column = xOf(first); column <= xOf(last); column++)
      fewest = min(fewest, squareAt(column, row).layersSoFar);
  }
  return fewest;
}

function sumOfLayersSoFar(thinning: Thinning): f32 {
  let sum: f32 = 0;
  for (let sample = 0; sample < i32(thinning.sampleCount); sample++) sum += squareOf(thinning, sample).layersSoFar;
  return sum;
}

function readCover(cluster: PointCluster, thinning: Thinning): void {
  const count = i32(thinning.sampleCount);
  let shares = splat(0);
  let fewest = splat(Infinity);
  for (let sample = 0; sample < count; sample++) {
    const layers = v128.load64_zero(addressOf(squareOf(thinning, sample)));
    const hiding = greater(splat(0), minus(layers, f32x4(0, SOLID_LAYERS + thinning.layers, 0, 0)));
    shares = plus(shares, exp2(times(hiding, splat(-HALVINGS_PER_LAYER))));
    fewest = lesser(fewest, layers);
  }
  const mayBeBuried = firstFloat(fewest) >= BURYING_LAYERS && object.queue === Queue.Opaque;
  let depth: f32 = mayBeBuried ? min(firstFloat(fewest), 2 * layersAround(thinning)) : 0;
  if (depth >= HIDING_LAYERS) {
    thinning.share = 0;
    return;
  }
  // A point that is left out on the outline is not missed, but a large one would stick out of it.
  if (depth >= BURYING_LAYERS) depth = min(depth, 2 * layersAroundBox(cluster));
  const buriedGrowth: f32 = depth >= BURYING_LAYERS ? min(depth * mostCellPixels(), f32(1 << shift)) : 0;
  thinning.mostGrowth = max(mostCellPixels(), buriedGrowth);
  thinning.share = firstFloat(shares) / f32(count);
  // Few samples in view prove little.
  const doubt = f32(SAMPLES - count) / 8;
  thinning.leastShare = (f32x4.extract_lane(shares, 1) + doubt) / (f32(count) + doubt);
}

/** Its points hide each other too: on average, one lies behind half of the layers that it adds. */
function addLayers(thinning: Thinning): void {
  if (thinning.share === 0) return;
  const count = i32(thinning.sampleCount);
  const before = sumOfLayersSoFar(thinning);
  for (let sample = 0; sample < count; sample++) squareOf(thinning, sample).layersSoFar += thinning.layers;
  const ownLayers = (sumOfLayersSoFar(thinning) - before) / f32(count);
  thinning.share = max(thinning.share / (1 + ownLayers / 2), thinning.leastShare);
}

/** For a cloud with levels. Returns a `Thinning` for each of its clusters, or 0 if it needs none. */
// @optional strokes
export function estimateThinning(candidate: Candidate): usize {
  forgetMesh();
  beginClipping();
  if (!beginObject(candidate, 0) || !(mostCellPixels() > 0) || !objectSurvives()) return 0;
  // A shader may discard any point, which then covers nothing.
  if (object.queue === Queue.Cutout && hasSurfaceShader(object.shaderKey, object.draw)) return 0;
  const clusterCount = divideUp(object.topology.primitiveCount, CLUSTER_SIZE);
  let scattered = 0;
  for (let index = 0; index < clusterCount; index++) scattered += i32(clusterAt(index).isScattered);
  if (scattered < LEAST_CLUSTERS) return 0;

  freeLists();
  const squareBytes = MOST_SQUARES * MOST_SQUARES * i32(offsetof<Square>());
  squares = allocateList(squareBytes / 16, false);
  const entries = allocateList(2 * scattered, false);
  const spare = allocateList(2 * scattered, false);
  const thinnings = tryAllocate(clusterCount * THINNING_BYTES);
  if (target.arena.isFull) return 0;
  memory.fill(squares, 0, squareBytes);
  shift = SQUARE_SHIFT;
  while (max(target.width, target.height) > MOST_SQUARES << shift) shift++;

  object.pointLevel = u8(FULL_POINT_LEVEL);
  object.cellSize = object.growth = 0;
  let count = 0;
  for (let index = 0; index < clusterCount; index++) {
    const thinning = thinningAt(thinnings, index);
    thinning.share = 1;
    if (sampleCluster(index, thinning, at<SortEntry>(entries, count))) count += 2;
  }
  const sorted = sortByKey(entries, spare, count);
  for (let place = 0; place < count; place++) {
    const id = at<SortEntry>(sorted, place).id;
    if ((id & 1) === Event.Read) readCover(clusterAt(id >> 1), thinningAt(thinnings, id >> 1));
    else addLayers(thinningAt(thinnings, id >> 1));
  }
  return thinnings;
}
