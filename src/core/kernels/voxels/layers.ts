// Far faces that blend are merged, and overlap a little so that no crack opens between them. They must not blend twice
// where they do, so each pixel of the tile notes how far off its last layer was.
import { BUFFER_BYTES, buffers, firstRow, lastRow, PITCH, STAMP_SIZE } from "../raster/buffers";
import { Span, samplesOf } from "../scene/shading/span";
import { reserve } from "../support/context";
import { choose, minus, plus, splat } from "../support/simd";
import { CHUNK_SIZE, FAR_BLOCKS } from "./constants";

/** In blocks. Far away, layers that are nearer to each other than this are within a pixel of where they meet. */
const SAME_LAYER: f32 = 0.5;

/** Laid out as the tile's buffers are. With multisampling, the samples that have the layer follow. */
const layerDistances = reserve(BUFFER_BYTES * (MULTISAMPLED ? 2 : 1));
/** Most regions have no far layer, so the distances are cleared only for the first. */
let areStale = true;

export function forgetLayers(): void {
  areStale = true;
}

function clearLayers(): void {
  memory.fill(layerDistances + firstRow * PITCH, 0, (lastRow + STAMP_SIZE - firstRow) * PITCH);
  areStale = false;
}

/** Keeps a span from drawing where this layer is already. `x`, `y` and `z` count from the pivot. */
// @inline
export function skipOverlap(span: Span, x: v128, y: v128, z: v128): void {
  const mask = span.mask;
  const distance = plus(plus(f32x4.abs(x), f32x4.abs(y)), f32x4.abs(z));
  const isFar = v128.and(mask, f32x4.gt(distance, splat(f32(FAR_BLOCKS - 2 * CHUNK_SIZE))));
  if (!v128.any_true(isFar)) return;
  if (areStale) clearLayers();
  const address = layerDistances + (span.pixel - buffers);
  const last = v128.load(address);
  v128.store(address, choose(isFar, distance, last));
  const isSame = v128.and(isFar, f32x4.lt(f32x4.abs(minus(distance, last)), splat(SAME_LAYER)));
  if (!MULTISAMPLED) {
    span.mask = v128.andnot(mask, isSame);
    return;
  }
  const coverage = samplesOf(span).coverage;
  const before = v128.load(address, BUFFER_BYTES);
  const taken = v128.and(before, isSame);
  v128.store(address, choose(isFar, v128.or(taken, coverage), before), BUFFER_BYTES);
  samplesOf(span).coverage = v128.andnot(coverage, taken);
}
