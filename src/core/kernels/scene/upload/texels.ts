// Uploaded bytes become linear texels of 16 bits a channel, in mip levels with a border of one texel.

import { at, wordAt } from "../../support/arrays";
import { DECODING_TABLE } from "../../support/constants";
import { mulAdd, rounded, splat, splatInt, toFloats } from "../../support/simd";
import { TEXEL_BYTES, Wrap } from "../material-constants";
import { MipLevel, TextureRecord } from "../records/materials";
import { UploadJob } from "../records/uploads";

/** Follows the table for sRGB. Alpha is always linear. */
const LINEAR_TABLE: usize = DECODING_TABLE + 256 * 2;

// @inline
function texelAt(level: MipLevel, x: i32, y: i32): usize {
  return level.origin + y * level.rowBytes + x * TEXEL_BYTES;
}

// @inline
function decoded(table: usize, rgba: i32, channel: i32): u64 {
  return u64(load<u16>(table + ((rgba >> (8 * channel)) & 0xff) * 2)) << (16 * channel);
}

// @optional textures
export function decodeTexels(job: UploadJob): void {
  const texture = changetype<TextureRecord>(job.target);
  const level = at<MipLevel>(texture.levels, 0);
  const width = i32(level.width);
  const table = texture.decodingTable;
  for (let y = job.first; y < job.first + job.count; y++) {
    const source = texture.source + y * width * 4;
    const row = texelAt(level, 0, y);
    for (let x = 0; x < width; x++) {
      const rgba = wordAt(source, x);
      const color = decoded(table, rgba, 0) | decoded(table, rgba, 1) | decoded(table, rgba, 2);
      store<u64>(row + x * TEXEL_BYTES, color | decoded(LINEAR_TABLE, rgba, 3));
    }
  }
}

// @inline
function storeTexel(address: usize, channels: v128): void {
  v128.store64_lane(address, i16x8.narrow_i32x4_u(channels, channels), 0);
}

function halveEvenRow(level: MipLevel, larger: MipLevel, y: i32): void {
  const upper = texelAt(larger, 0, 2 * y);
  const lower = upper + larger.rowBytes;
  const row = texelAt(level, 0, y);
  for (let x = 0, width = i32(level.width); x < width; x++) {
    const columns = i16x8.add(v128.load(upper + 2 * x * TEXEL_BYTES), v128.load(lower + 2 * x * TEXEL_BYTES));
    const sum = i32x4.add(i32x4.extend_low_i16x8_u(columns), i32x4.extend_high_i16x8_u(columns));
    storeTexel(row + x * TEXEL_BYTES, i32x4.shr_u(i32x4.add(sum, splatInt(2)), 2));
  }
}

/** The share of texel `index` that lies over texel `2 * index + tap` of a level of size `larger`. */
function overlap(index: i32, tap: i32, larger: i32): f32 {
  if (larger === 1) return f32(tap === 0);
  if (larger % 2 === 0) return tap < 2 ? 0.5 : 0;
  const size = larger >> 1;
  return f32(tap === 0 ? size - index : tap === 1 ? size : index + 1) / f32(larger);
}

function halveOddRow(level: MipLevel, larger: MipLevel, y: i32): void {
  for (let x = 0; x < i32(level.width); x++) {
    let sum = splat(0);
    for (let down = 0; down < 3; down++) {
      const rowShare = overlap(y, down, i32(larger.height));
      for (let across = 0; across < 3 && rowShare > 0; across++) {
        const texel = toFloats(v128.load16x4_u(texelAt(larger, 2 * x + across, 2 * y + down)));
        sum = mulAdd(texel, splat(rowShare * overlap(x, across, i32(larger.width))), sum);
      }
    }
    storeTexel(texelAt(level, x, y), rounded(sum));
  }
}

function fillBorder(level: MipLevel, texture: TextureRecord): void {
  const right = i32(level.width) - 1;
  const bottom = i32(level.height) - 1;
  const beforeFirstColumn = texture.wrapU === Wrap.Repeat ? right : 0;
  const beforeFirstRow = texture.wrapV === Wrap.Repeat ? bottom : 0;
  for (let y = 0; y <= bottom; y++) {
    store<u64>(texelAt(level, -1, y), load<u64>(texelAt(level, beforeFirstColumn, y)));
    store<u64>(texelAt(level, right + 1, y), load<u64>(texelAt(level, right - beforeFirstColumn, y)));
  }
  memory.copy(texelAt(level, -1, -1), texelAt(level, -1, beforeFirstRow), level.rowBytes);
  memory.copy(texelAt(level, -1, bottom + 1), texelAt(level, -1, bottom - beforeFirstRow), level.rowBytes);
}

/** Brings the borders, and the rows of smaller levels that lie under the job's rows, up to date. */
// @optional textures
export function buildMipmaps(job: UploadJob): void {
  const texture = changetype<TextureRecord>(job.target);
  let top = job.first;
  let bottom = job.first + job.count - 1;
  fillBorder(at<MipLevel>(texture.levels, 0), texture);
  for (let index = 1; index < texture.levelCount; index++) {
    const larger = at<MipLevel>(texture.levels, index - 1);
    const level = at<MipLevel>(texture.levels, index);
    const isEven = (i32(larger.width) | i32(larger.height)) % 2 === 0;
    top = max(0, (top - 1) >> 1);
    bottom = min(i32(level.height) - 1, bottom >> 1);
    for (let y = top; y <= bottom; y++) {
      if (isEven) halveEvenRow(level, larger, y);
      else halveOddRow(level, larger, y);
    }
    fillBorder(level, texture);
  }
}
