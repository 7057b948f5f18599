// Builds the backdrop's levels with a box filter. Each tile is taken down to one texel while it is in cache.
import { TILE_SHIFT, TILE_SIZE } from "../raster/constants";
import { BackdropLevel, BackdropRecord } from "../scene/records/backdrop";
import { at, divideUp } from "../support/arrays";
import { mix, rounded, splat, toFloats } from "../support/simd";

export const TEXEL_SHIFT = 3;

// @inline
function levelOf(backdrop: BackdropRecord, index: i32): BackdropLevel {
  return at<BackdropLevel>(backdrop.levels, backdrop.newestSet + index);
}

// @inline
export function texelAt(address: usize): v128 {
  return toFloats(v128.load16x4_u(address));
}

// @inline
function addressIn(level: BackdropLevel, x: i32, y: i32): usize {
  return level.texels + usize(y * level.rowBytes + (x << TEXEL_SHIFT));
}

export function tileCountOf(backdrop: BackdropRecord): i32 {
  return divideUp(levelOf(backdrop, 0).width, TILE_SIZE) * divideUp(levelOf(backdrop, 0).height, TILE_SIZE);
}

function decodeRow(pixels: usize, texels: usize, count: i32, table: usize): void {
  for (const end = pixels + 4 * count; pixels < end; pixels += 4, texels += 1 << TEXEL_SHIFT) {
    const alpha = u32(load<u8>(pixels, 3));
    // @unroll
    for (let channel = 0; channel < 3; channel++) {
      const light = u32(load<u16>(table + 2 * usize(load<u8>(pixels, channel))));
      store<u16>(texels, (light * (alpha + (alpha >> 7))) >> 8, 2 * channel);
    }
    store<u16>(texels, alpha * 257, 6);
  }
}

/** The share of a texel's pixels that its second half has. It is less than half at the end of a row or a column. */
function laterShare(pixelCount: i32, place: i32, index: i32): v128 {
  const pixels = min(pixelCount - (place << index), 1 << index);
  return splat(f32(max(pixels - (1 << (index - 1)), 0)) / f32(pixels));
}

function reduceTexel(backdrop: BackdropRecord, index: i32, x: i32, y: i32): void {
  const source = levelOf(backdrop, index - 1);
  const right = min(2 * x + 1, source.width - 1);
  const below = min(2 * y + 1, source.height - 1);
  const across = laterShare(levelOf(backdrop, 0).width, x, index);
  const upper = mix(texelAt(addressIn(source, 2 * x, 2 * y)), texelAt(addressIn(source, right, 2 * y)), across);
  const lower = mix(texelAt(addressIn(source, 2 * x, below)), texelAt(addressIn(source, right, below)), across);
  const mean = rounded(mix(upper, lower, laterShare(levelOf(backdrop, 0).height, y, index)));
  v128.store64_lane(addressIn(levelOf(backdrop, index), x, y), i16x8.narrow_i32x4_u(mean, mean), 0);
}

/** Makes a square of a level's texels, as far as it lies in the level. */
function reduce(backdrop: BackdropRecord, index: i32, left: i32, top: i32, side: i32): void {
  const level = levelOf(backdrop, index);
  const source = levelOf(backdrop, index - 1);
  const right = min(left + side, level.width);
  const wholeRight = min(right, levelOf(backdrop, 0).width >> index);
  const wholeRows = levelOf(backdrop, 0).height >> index;
  const rowBytes = source.rowBytes;
  for (let y = top, bottom = min(top + side, level.height); y < bottom; y++) {
    const from = addressIn(source, 0, 2 * y);
    const to = addressIn(level, 0, y);
    let x = left;
    for (; y < wholeRows && x < wholeRight; x++) {
      const pair = i16x8.avgr_u(v128.load(from + 16 * x), v128.load(from + 16 * x + rowBytes));
      v128.store64_lane(to + 8 * x, i16x8.avgr_u(pair, v128.shuffle<f64>(pair, pair, 1, 1)), 0);
    }
    for (; x < right; x++) reduceTexel(backdrop, index, x, y);
  }
}

export function reduceTile(backdrop: BackdropRecord, tile: i32): void {
  const first = levelOf(backdrop, 0);
  const tilesAcross = divideUp(first.width, TILE_SIZE);
  const left = (tile % tilesAcross) * TILE_SIZE;
  const top = (tile / tilesAcross) * TILE_SIZE;
  for (let y = top; y < min(top + TILE_SIZE, first.height); y++) {
    const pixels = backdrop.pixels + 4 * usize(y * first.width + left);
    decodeRow(pixels, addressIn(first, left, y), min(TILE_SIZE, first.width - left), backdrop.decodingTable);
  }
  for (let index = 1; index <= TILE_SHIFT && index < backdrop.levelCount; index++) {
    reduce(backdrop, index, left >> index, top >> index, TILE_SIZE >> index);
  }
}

/** The levels whose texels span several tiles. Those that take in a tile which was not drawn are never sampled. */
export function reduceRest(backdrop: BackdropRecord): void {
  for (let index = TILE_SHIFT + 1; index < backdrop.levelCount; index++) reduce(backdrop, index, 0, 0, i32.MAX_VALUE);
}
