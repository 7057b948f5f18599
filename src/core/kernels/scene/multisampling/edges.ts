// An edge pixel is one that its shading at the centre cannot serve. The samples that are left of it become *fragments*,
// one for each surface, which is shaded at the centroid of the samples that it covers. Fragments from all over the
// region are packed four to a span.
import { COLORS, DEPTHS, IDS, pixelAt } from "../../raster/buffers";
import { inPixels, keysOf, sampleDepths, sampleIds, sampleXs, sampleYs } from "../../raster/samples";
import { addressOf, after, at, bytesOf, laneOf, setWord, wordAt } from "../../support/arrays";
import { reserve } from "../../support/context";
import { choose, first, highHalves, over, plus, splat, splatInt, spread, times, yzx } from "../../support/simd";
import { display } from "../context";
import { adjacencyOf, adjoining, depthSlack } from "../shading/adjacency";
import { batchFor, flushBatches, makeRoom } from "../shading/batch";
import { sampleColorsOf, split } from "../shading/sample-colors";
import { DRAWS_NOTHING } from "../shading/shader-key";
import { fillSpan, placeOf, samplesOf } from "../shading/span";
import { Surface } from "../shading/surface";
import { backgroundSurface, forgetSurfaces, hasRoomForSurfaces, surfaceFor } from "../shading/visible-surfaces";
import { mixedPixelCount, mixedPixels } from "./flatten";

/** Of four fragments. `laneOf` picks one. */
@unmanaged
class Fragment {
  surface: v128;
  x: v128;
  y: v128;
  depth: v128;
  color: v128;
  /** Where the colours of its pixel's samples lie, and a bit for each of those that it gives its own to. */
  destination: v128;
  samples: v128;
}

/** They are shaded when there are this many. One more pixel may bring four. */
const FRAGMENT_BATCH = 256;
const fragments = MULTISAMPLED ? reserve((FRAGMENT_BATCH / 4 + 2) * bytesOf<Fragment>()) : 0;

/** Of a set of samples. */
@unmanaged
class Centroid {
  /** How much each sample counts. */
  weights: v128;
  x: f32;
  y: f32;
}

const centroids = MULTISAMPLED ? reserve(16 * bytesOf<Centroid>()) : 0;

// @inline
function sumOf(lanes: v128): f32 {
  const pairs = plus(lanes, highHalves(lanes, lanes));
  return f32x4.extract_lane(plus(pairs, yzx(pairs)), 0);
}

if (MULTISAMPLED) {
  for (let samples = 1; samples < 16; samples++) {
    const centroid = at<Centroid>(centroids, samples);
    const isIn = i32x4.gt_s(v128.and(splatInt(samples), i32x4(1, 2, 4, 8)), splatInt(0));
    centroid.weights = v128.and(isIn, over(splat(1), splat(f32(popcnt(samples)))));
    centroid.x = sumOf(times(centroid.weights, inPixels(sampleXs())));
    centroid.y = sumOf(times(centroid.weights, inPixels(sampleYs())));
  }
}

// @inline
function fragmentAt(index: i32): Fragment {
  return laneOf(at<Fragment>(fragments, index >> 2), index & 3);
}

// @inline
function pixelOf(entry: i32): usize {
  return pixelAt(entry & 0xff, (entry >> 8) & 0xff);
}

// @inline
function idsOf(keys: usize): v128 {
  return i32x4.max_s(sampleIds(keys), splatInt(0));
}

/**
 * Leaves only the edge pixels in `mixedPixels`, and returns their number. From bit 16 on, each has the samples that its
 * shading at the centre does serve.
 */
function findEdges(slack: v128): i32 {
  const list = mixedPixels;
  let count = 0;
  for (let index = 0, end = mixedPixelCount; index < end; index++) {
    const entry = wordAt(list, index);
    const pixel = pixelOf(entry);
    const keys = keysOf(pixel);
    const ids = idsOf(keys);
    const surface = changetype<Surface>(load<usize>(pixel, IDS));
    const own = i32x4.bitmask(i32x4.eq(ids, splatInt(surface.id)));
    let served = own;
    if (adjacencyOf(surface).triangleCount) {
      served |= i32x4.bitmask(adjoining(surface, ids, sampleDepths(keys), v128.load32_splat(pixel, DEPTHS), slack));
    }
    const coversCenter = i32((own & (own >> 1) & 5) !== 0);
    setWord(list, count, entry | ((served & -coversCenter) << 16));
    count += (i32(served === 15) & (coversCenter | i32(adjacencyOf(surface).mayExtrapolate))) ^ 1;
  }
  return count;
}

// @inline
function keyOf(four: Fragment, lane: i32): i32 {
  return changetype<Surface>(first(laneOf(four, lane).surface)).shaderKey;
}

function queueFragments(four: Fragment): void {
  four.color = splatInt(display.backgroundPixel);
  const keys = i32x4(keyOf(four, 0), keyOf(four, 1), keyOf(four, 2), keyOf(four, 3));
  for (let waiting = i32x4.bitmask(i32x4.eq(keys, splatInt(DRAWS_NOTHING))) ^ 15; waiting; ) {
    const lead = laneOf(four, ctz(waiting));
    const batch = batchFor(changetype<Surface>(first(lead.surface)));
    makeRoom(batch, 1);
    const span = batch.end;
    const mask = i32x4.eq(keys, splatInt(batch.shaderKey));
    const place = placeOf(addressOf(four) + offsetof<Fragment>("color") - COLORS, 0, 0, 0);
    fillSpan(span, place, choose(mask, four.surface, spread(lead.surface)), mask, four.depth);
    samplesOf(span).columns = four.x;
    samplesOf(span).rows = four.y;
    batch.end = after(span);
    waiting &= ~i32x4.bitmask(mask);
  }
}

function shadeFragments(count: i32): void {
  for (let index = count; index & 3; index++)
    store<usize>(addressOf(fragmentAt(index)), addressOf(backgroundSurface()));
  for (let index = 0; index < count; index += 4) queueFragments(fragmentAt(index));
  flushBatches();
  for (let index = 0; index < count; index++) {
    const fragment = fragmentAt(index);
    const color = first(fragment.color);
    const samples = first(fragment.samples);
    const destination = usize(first(fragment.destination));
    // A sample that is not its own gives way to one that is, so that there is no branch.
    const own = ctz(samples);
    // @unroll
    for (let sample = 0; sample < 4; sample++) {
      store<i32>(destination + 16 * select(sample, own, samples & (1 << sample)), color);
    }
  }
}

/** Returns the new number of fragments. */
// @inline
function addFragments(entry: i32, count: i32, slack: v128): i32 {
  const pixel = pixelOf(entry);
  const keys = keysOf(pixel);
  split(pixel);
  for (let left = (entry >> 16) ^ 15; left; ) {
    const lead = keys + 8 * ctz(left);
    const surface = surfaceFor(max(load<i32>(lead), 0));
    const ids = idsOf(keys);
    const depths = sampleDepths(keys);
    const own = i32x4.bitmask(i32x4.eq(ids, splatInt(surface.id))) & left;
    let served = own;
    if (i32(own !== left) & i32(adjacencyOf(surface).triangleCount !== 0)) {
      served |= i32x4.bitmask(adjoining(surface, ids, depths, v128.load32_splat(lead, 4), slack)) & left;
    }
    const centroid = at<Centroid>(centroids, own);
    const fragment = addressOf(fragmentAt(count++));
    store<usize>(fragment, addressOf(surface), offsetof<Fragment>("surface"));
    store<f32>(fragment, f32(entry & 0xff) + centroid.x, offsetof<Fragment>("x"));
    store<f32>(fragment, f32((entry >> 8) & 0xff) + centroid.y, offsetof<Fragment>("y"));
    store<f32>(fragment, sumOf(times(depths, centroid.weights)), offsetof<Fragment>("depth"));
    store<usize>(fragment, sampleColorsOf(pixel), offsetof<Fragment>("destination"));
    store<i32>(fragment, served, offsetof<Fragment>("samples"));
    left ^= served;
  }
  return count;
}

/** Call after `shadeVisible`. It splits the spans of the edge pixels, and gives their samples their colours. */
export function shadeEdges(): void {
  const slack = depthSlack();
  let count = 0;
  for (let index = 0, edgeCount = findEdges(slack); index < edgeCount; index++) {
    const hasRoom = hasRoomForSurfaces(4);
    if (count >= FRAGMENT_BATCH || !hasRoom) {
      shadeFragments(count);
      count = 0;
      if (!hasRoom) forgetSurfaces();
    }
    count = addFragments(wordAt(mixedPixels, index), count, slack);
  }
  shadeFragments(count);
  forgetSurfaces();
}
