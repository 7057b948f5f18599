// Far faces that blend are merged, and overlap a little so that no crack opens between them. They must not blend twice
// where they do, so each pixel of the tile notes how far off its last layer was.
import { BUFFER_BYTES, buffers, firstRow, lastRow, PITCH, STAMP_SIZE } from "../raster/buffers";
import { reserve } from "../support/context";
import { choose, minus, plus, splat } from "../support/simd";
import { CHUNK_SIZE, FAR_BLOCKS } from "./constants";

/** In blocks. Far away, layers that are nearer to each other than this are within a pixel of where they meet. */
const SAME_LAYER: f32 = 0.5;

/** Laid out as the tile's buffers are. */
const layerDistances = reserve(BUFFER_BYTES);
/** Most regions have no far layer, so the distances are cleared only for the first. */
let areStale = true;

export function forgetLayers(): void {
  areStale = true;
}

function clearLayers(): void {
  memory.fill(layerDistances + firstRow * PITCH, 0, (lastRow + STAMP_SIZE - firstRow) * PITCH);
  areStale = false;
}

/** Removes from the mask of four pixels those that have this layer already. `x`, `y` and `z` count from the pivot. */
// @inline
export function withoutOverlaps(pixel: usize, mask: v128, x: v128, y: v128, z: v128): v128 {
  const distance = plus(plus(f32x4.abs(x), f32x4.abs(y)), f32x4.abs(z));
  const isFar = v128.and(mask, f32x4.gt(distance, splat(f32(FAR_BLOCKS - 2 * CHUNK_SIZE))));
  if (!v128.any_true(isFar)) return mask;
  if (areStale) clearLayers();
  const address = layerDistances + (pixel - buffers);
  const last = v128.load(address);
  v128.store(address, choose(isFar, distance, last));
  return v128.andnot(mask, v128.and(isFar, f32x4.lt(f32x4.abs(minus(distance, last)), splat(SAME_LAYER))));
}
