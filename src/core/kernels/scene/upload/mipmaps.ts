// Finishes the largest level of a texture, where the caller left its bytes, and averages the others from it in linear
// light. Each band of rows is a job. A band's last row in each smaller level may read the next band, so it is left to
// the one job that joins them. All of it can be done twice, as it is after a frame was stopped.

import { after, at, divideUp, exists, nth } from "../../support/arrays";
import { TEXEL_ONE } from "../../support/constants";
import { choose, greater, lesser, minus, over, plus, splat, splatInt, times } from "../../support/simd";
import { TEXEL_BAND_ROWS } from "../constants";
import { SPANS_PER_BATCH, STRIP_ROW_BYTES, STRIP_WIDTH, TEXEL_BYTES, TexelFormat, Wrap } from "../material-constants";
import { MipLevel, TextureRecord } from "../records/materials";
import { UploadJob } from "../records/uploads";
import { byteOf, linearBytes, srgbBytes } from "../shading/encode";
import { Channel, decoded, Fetch, fetchTexels, offsetOfTexel, Taps } from "../shading/fetch";
import { packed } from "../shading/packed-texels";
import { Rgba, reservePerSpan } from "../shading/span";

const tapsBuffer = reservePerSpan<Taps>();
const averages = reservePerSpan<Rgba>();

// @inline
function texelAt(texture: TextureRecord, level: MipLevel, x: i32, y: i32): usize {
  const strip = texture.texels + level.offset + (x >> ctz(STRIP_WIDTH)) * level.stripBytes;
  return strip + y * STRIP_ROW_BYTES + (x & (STRIP_WIDTH - 1)) * TEXEL_BYTES;
}

// @inline
function lightAt(address: usize): v128 {
  return times(decoded(address, address + 4, address + 8, address + 12), splat(1 / f32(TEXEL_ONE)));
}

// @inline
function packedAt(address: usize): v128 {
  return packed(lightAt(address), lightAt(address + 1), lightAt(address + 2));
}

/** Texels that are packed already stay as they are. */
function packRows(texture: TextureRecord, level: MipLevel, top: i32, end: i32): void {
  for (let left = 0; left < i32(level.width); left += STRIP_WIDTH) {
    for (let y = top; y < end; y++) {
      const row = texelAt(texture, level, left, y);
      for (let address = row; address !== row + STRIP_WIDTH * TEXEL_BYTES; address += 16) {
        const texels = v128.load(address);
        const areBytes = i32x4.eq(i32x4.shr_u(texels, 24), splatInt(0xff));
        v128.store(address, choose(areBytes, packedAt(address), texels));
      }
    }
  }
}

// @inline
function encoded(color: Rgba, format: TexelFormat): v128 {
  if (format === TexelFormat.Packed) return packed(color.red, color.green, color.blue);
  const bytes = format === TexelFormat.Srgb ? srgbBytes(color) : linearBytes(color);
  return v128.or(v128.and(bytes, splatInt(0xffffff)), i32x4.shl(byteOf(color.alpha), 24));
}

/**
 * The share of texel `index` that lies over texel `2 * index + tap` of a level of this `size`. There are three such
 * texels if the size is odd. A bilinear lookup at its centre reads only the nearest two.
 */
// @inline
function overlap(index: v128, tap: i32, size: i32, isBilinear: bool): v128 {
  if (size === 1) return splat(f32(tap === 0));
  if (!(size & 1)) return splat(tap < 2 ? 0.5 : 0);
  const half = splat(f32(size >> 1));
  if (isBilinear) {
    const distance = plus(over(plus(index, splat(0.5)), half), splat(0.5 - f32(tap)));
    return greater(splat(0), minus(splat(1), f32x4.abs(distance)));
  }
  return over(tap === 0 ? minus(half, index) : tap === 1 ? half : plus(index, splat(1)), splat(f32(size)));
}

/** The 2x2 texels from `across` and `down` within what lies under each of `4 * count` texels, from (`left`, `y`) on. */
function findTapsUnder(
  texture: TextureRecord,
  larger: MipLevel,
  left: i32,
  y: i32,
  count: i32,
  across: i32,
  down: i32,
): void {
  const width = i32(larger.width);
  const isBilinear = texture.halvesBilinearly;
  const upper = overlap(splat(f32(y)), down, i32(larger.height), isBilinear);
  const lower = down ? splat(0) : overlap(splat(f32(y)), 1, i32(larger.height), isBilinear);
  const last = splat(f32(max(0, (width >> 1) - 1)));
  const row = splat(f32(y + y + down));
  let columns = plus(splat(f32(left)), f32x4(0, 1, 2, 3));
  for (let taps = tapsBuffer, end = nth(taps, count); taps !== end; taps = after(taps)) {
    const x = lesser(last, columns);
    const right = across ? splat(0) : overlap(x, 1, width, isBilinear);
    const both = plus(overlap(x, across, width, isBilinear), right);
    const column = plus(plus(x, x), splat(f32(across)));
    taps.offset = offsetOfTexel(column, row, splatInt(larger.stripBytes), splatInt(larger.offset));
    taps.across = across ? right : over(right, both);
    taps.upper = times(upper, both);
    taps.lower = times(lower, both);
    columns = plus(columns, splat(4));
  }
}

// @inline
function lastTapOf(size: f32): i32 {
  return size > 1 && i32(size) & 1 ? 2 : 0;
}

function halveRow(texture: TextureRecord, larger: MipLevel, y: i32): void {
  const level = after(larger);
  const channels = texture.format === TexelFormat.Packed ? Channel.Color : Channel.All;
  for (let left = 0, width = i32(level.width); left < width; left += 4 * SPANS_PER_BATCH) {
    const count = min(SPANS_PER_BATCH, divideUp(width - left, 4));
    for (let down = 0; down <= lastTapOf(larger.height); down += 2) {
      for (let across = 0; across <= lastTapOf(larger.width); across += 2) {
        findTapsUnder(texture, larger, left, y, count, across, down);
        const fetch = across | down ? Fetch.MoreBilinear : Fetch.Bilinear;
        fetchTexels(texture, tapsBuffer, count, fetch, channels, averages);
      }
    }
    for (let index = 0; index < count; index++) {
      v128.store(texelAt(texture, level, left + 4 * index, y), encoded(nth(averages, index), texture.format));
    }
  }
}

/** Ends the row of each strip with the texel to its right. */
function fillRightBorders(texture: TextureRecord, level: MipLevel, y: i32): void {
  const last = i32(level.width) - 1;
  for (let x = STRIP_WIDTH; x <= last; x += STRIP_WIDTH) {
    store<u32>(texelAt(texture, level, x - 1, y), load<u32>(texelAt(texture, level, x, y)), TEXEL_BYTES);
  }
  const wrapped = load<u32>(texelAt(texture, level, texture.wrapU === Wrap.Repeat ? 0 : last, y));
  store<u32>(texelAt(texture, level, last, y), wrapped, TEXEL_BYTES);
}

/** In each smaller level, of the rows that lie under the job's: those that end a band, or the others. */
function halveRows(job: UploadJob, endsOfBands: bool): void {
  const texture = changetype<TextureRecord>(job.target);
  let top = job.first;
  let bottom = job.first + job.count - 1;
  for (let index = 1; index < texture.levelCount; index++) {
    const level = at<MipLevel>(texture.levels, index);
    top = max(0, (top - 1) >> 1);
    bottom = min(i32(level.height) - 1, bottom >> 1);
    for (let y = top; y <= bottom; y++) {
      if ((((y + 1) << index) % TEXEL_BAND_ROWS === 0) !== endsOfBands) continue;
      halveRow(texture, nth(level, -1), y);
      fillRightBorders(texture, level, y);
    }
  }
}

// @optional textures
export function buildMipmapBand(job: UploadJob): void {
  const texture = changetype<TextureRecord>(job.target);
  const level = at<MipLevel>(texture.levels, 0);
  if (texture.format === TexelFormat.Packed) packRows(texture, level, job.first, job.first + job.count);
  for (let y = job.first; y < job.first + job.count; y++) fillRightBorders(texture, level, y);
  halveRows(job, false);
}

function fillPackedCopy(texture: TextureRecord): void {
  const from = texture.texels;
  const to = texture.packedCopy.texels;
  for (let offset: u32 = 0; offset < texture.texelBytes; offset += 16) v128.store(to + offset, packedAt(from + offset));
}

// @optional textures
export function joinMipmapBands(job: UploadJob): void {
  const texture = changetype<TextureRecord>(job.target);
  halveRows(job, true);
  for (let index = 0; index < texture.levelCount; index++) {
    const level = at<MipLevel>(texture.levels, index);
    const height = i32(level.height);
    const wrapped = texture.wrapV === Wrap.Repeat ? 0 : height - 1;
    for (let x = 0; x < i32(level.width); x += STRIP_WIDTH) {
      memory.copy(texelAt(texture, level, x, height), texelAt(texture, level, x, wrapped), STRIP_ROW_BYTES);
    }
  }
  if (exists(texture.packedCopy)) fillPackedCopy(texture);
}
