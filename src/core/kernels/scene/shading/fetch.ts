// Reads and filters texels, with a pixel in each lane. All addresses are known before the loop starts, so the processor
// overlaps its cache misses.

import { addressOf, after, bytesOf, laneOf, nth, setVector, vectorAt } from "../../support/arrays";
import { DECODING_TABLE, TEXEL_ONE } from "../../support/constants";
import {
  evenLanes,
  first,
  minus,
  mulAdd,
  oddLanes,
  plus,
  ROUNDER,
  splat,
  splatInt,
  times,
  toFloats,
} from "../../support/simd";
import { STRIP_ROW_BYTES, STRIP_WIDTH, TEXEL_BYTES, TexelFormat } from "../material-constants";
import { TextureRecord } from "../records/materials";
import { PACKED_BIAS, PACKED_SCALE, unpacked } from "./packed-texels";
import { Rgba } from "./span";

/** The 2x2 texels of four pixels, in one mip level. They serve any texture of the same size. */
@unmanaged
export class Taps {
  /** Of the upper left texel, from the texture's `texels`. */
  offset: v128;
  /** The share of the right column. */
  across: v128;
  /** The weights of the two rows. */
  upper: v128;
  lower: v128;
}

/** A set of channels, as bits. */
export enum Channel {
  Red = 1,
  Green = 2,
  Blue = 4,
  Alpha = 8,
  Color = 7,
  All = 15,
}

export enum Fetch {
  /** The upper left texel alone. */
  Nearest,
  Bilinear,
  /** Adds to what is there. The weights of all the fetches for one pixel must add up to 1. */
  MoreBilinear,
}

// @inline
function offsetOfBits(column: v128, inFirstStrip: v128, stripStep: v128): v128 {
  return i32x4.add(
    i32x4.shl(inFirstStrip, ctz(TEXEL_BYTES)),
    i32x4.mul(i32x4.shr_u(column, ctz(STRIP_WIDTH)), stripStep),
  );
}

/** `column` and `row` are whole numbers, and the others are fields of their `MipLevel`. */
// @inline
export function offsetOfTexel(column: v128, row: v128, stripBytes: v128, levelOffset: v128): v128 {
  // The integers keep the bits of `ROUNDER`, whose share is taken off the level's offset, outside any loop.
  const stripStep = i32x4.sub(stripBytes, splatInt(STRIP_WIDTH * TEXEL_BYTES));
  const origin = i32x4.sub(levelOffset, offsetOfBits(splat(ROUNDER), splat(ROUNDER), stripStep));
  const columnBits = plus(column, splat(ROUNDER));
  return i32x4.add(offsetOfBits(columnBits, mulAdd(row, splat(f32(STRIP_WIDTH + 1)), columnBits), stripStep), origin);
}

/** Where the decoding table has the byte at an address, or the same byte of another of 2x2 texels. */
// @inline
function entryFor(address: usize, right: bool, below: bool): usize {
  if (below)
    return usize(right ? load<u8>(address, STRIP_ROW_BYTES + TEXEL_BYTES) : load<u8>(address, STRIP_ROW_BYTES)) << 1;
  return usize(right ? load<u8>(address, TEXEL_BYTES) : load<u8>(address)) << 1;
}

/** The linear light of four sRGB bytes, times `TEXEL_ONE`. */
// @inline
export function decoded(a: usize, b: usize, c: usize, d: usize, right: bool = false, below: bool = false): v128 {
  let light = v128.load16_lane(entryFor(a, right, below), splatInt(0), 0, DECODING_TABLE);
  light = v128.load16_lane(entryFor(b, right, below), light, 2, DECODING_TABLE);
  light = v128.load16_lane(entryFor(c, right, below), light, 4, DECODING_TABLE);
  return toFloats(v128.load16_lane(entryFor(d, right, below), light, 6, DECODING_TABLE));
}

/** What a loop of `fetchAll` reads. */
enum Source {
  PackedColor,
  SrgbColor,
  LinearColor,
  /** One channel of linear bytes. It is read as if it were the first, from an address that is as many bytes on. */
  Byte,
}

/** Of four texels, at any scale. */
// @inline
function channelOf(texels: v128, channel: i32, source: Source): v128 {
  if (source === Source.PackedColor) return unpacked(texels, channel);
  return toFloats(v128.and(texels, splatInt(0xff << (8 * channel))));
}

// @inline
function weighed(a: v128, b: v128, c: v128, d: v128, ofA: v128, ofB: v128, ofC: v128, ofD: v128): v128 {
  return plus(mulAdd(a, ofA, times(b, ofB)), mulAdd(c, ofC, times(d, ofD)));
}

// @inline
function setChannel(out: usize, channel: i32, value: v128, source: Source, fetch: Fetch): void {
  if (fetch === Fetch.MoreBilinear) value = plus(value, vectorAt(out, channel));
  else if (source === Source.PackedColor) value = plus(value, splat(PACKED_BIAS));
  setVector(out, channel, value);
}

/** Each `source` and `fetch` is a loop of its own, with no branch in it. `out` is the address of the first vector to set. */
// @inline
function fetchAll(texels: usize, taps: Taps, end: Taps, out: usize, source: Source, fetch: Fetch): void {
  const isBilinear = fetch !== Fetch.Nearest;
  const scale = splat(
    source === Source.PackedColor ? PACKED_SCALE : source === Source.SrgbColor ? 1 / f32(TEXEL_ONE) : 1.0 / 255,
  );
  for (; taps !== end; taps = after(taps), out += bytesOf<Rgba>()) {
    const a = texels + first(laneOf(taps, 0).offset);
    const b = texels + first(laneOf(taps, 1).offset);
    const c = texels + first(laneOf(taps, 2).offset);
    const d = texels + first(laneOf(taps, 3).offset);
    const upper = times(taps.upper, scale);
    const lower = times(taps.lower, scale);
    const ofUpperRight = times(upper, taps.across);
    const ofLowerRight = times(lower, taps.across);
    const ofUpperLeft = isBilinear ? minus(upper, ofUpperRight) : scale;
    const ofLowerLeft = minus(lower, ofLowerRight);
    if (source === Source.SrgbColor) {
      for (let channel = 0; channel < 3; channel++) {
        const upperLeft = decoded(a + channel, b + channel, c + channel, d + channel);
        const sum = isBilinear
          ? weighed(
              upperLeft,
              decoded(a + channel, b + channel, c + channel, d + channel, true, false),
              decoded(a + channel, b + channel, c + channel, d + channel, false, true),
              decoded(a + channel, b + channel, c + channel, d + channel, true, true),
              ofUpperLeft,
              ofUpperRight,
              ofLowerLeft,
              ofLowerRight,
            )
          : times(upperLeft, scale);
        setChannel(out, channel, sum, source, fetch);
      }
      continue;
    }
    const upperAb = v128.load64_lane(b, v128.load64_zero(a), 1);
    const upperCd = v128.load64_lane(d, v128.load64_zero(c), 1);
    const lowerAb = isBilinear
      ? v128.load64_lane(b, v128.load64_zero(a, STRIP_ROW_BYTES), 1, STRIP_ROW_BYTES)
      : upperAb;
    const lowerCd = isBilinear
      ? v128.load64_lane(d, v128.load64_zero(c, STRIP_ROW_BYTES), 1, STRIP_ROW_BYTES)
      : upperCd;
    // @unroll
    for (let channel = 0; channel < 3; channel++) {
      if (channel === 0 || source !== Source.Byte) {
        const upperLeft = channelOf(evenLanes(upperAb, upperCd), channel, source);
        let sum = isBilinear
          ? weighed(
              upperLeft,
              channelOf(oddLanes(upperAb, upperCd), channel, source),
              channelOf(evenLanes(lowerAb, lowerCd), channel, source),
              channelOf(oddLanes(lowerAb, lowerCd), channel, source),
              ofUpperLeft,
              ofUpperRight,
              ofLowerLeft,
              ofLowerRight,
            )
          : times(upperLeft, scale);
        // These bytes were left where they lie. A power of two rounds nothing, so `Source.Byte` gives the same bits.
        if (source === Source.LinearColor && channel > 0)
          sum = times(sum, splat(channel === 1 ? 1.0 / 256 : 1.0 / 65536));
        setChannel(out, channel, sum, source, fetch);
      }
    }
  }
}

// @inline
function fetchFrom(texels: usize, taps: Taps, end: Taps, out: usize, source: Source, fetch: Fetch): void {
  if (fetch === Fetch.Bilinear) fetchAll(texels, taps, end, out, source, Fetch.Bilinear);
  else if (fetch === Fetch.Nearest) fetchAll(texels, taps, end, out, source, Fetch.Nearest);
  // After a bare `else`, the compiler would merge the last two loops, and branch within them.
  else if (fetch === Fetch.MoreBilinear) fetchAll(texels, taps, end, out, source, Fetch.MoreBilinear);
}

function fetchColor(texture: TextureRecord, taps: Taps, end: Taps, fetch: Fetch, out: usize): void {
  if (texture.format === TexelFormat.Packed) fetchFrom(texture.texels, taps, end, out, Source.PackedColor, fetch);
  else if (texture.format === TexelFormat.Srgb) fetchFrom(texture.texels, taps, end, out, Source.SrgbColor, fetch);
  else if (texture.format === TexelFormat.Linear) fetchFrom(texture.texels, taps, end, out, Source.LinearColor, fetch);
}

/** Sets at least the `channels` of `count` colours, from as many `Taps`. */
export function fetchTexels(
  texture: TextureRecord,
  taps: Taps,
  count: i32,
  fetch: Fetch,
  channels: Channel,
  out: Rgba,
): void {
  const end = nth(taps, count);
  const colorCount = popcnt(channels & Channel.Color);
  if (colorCount > i32(texture.format === TexelFormat.Linear)) {
    fetchColor(texture, taps, end, fetch, addressOf(out));
    channels &= Channel.Alpha;
  }
  if (channels && texture.format === TexelFormat.Packed) {
    for (let index = 0; index < count; index++) nth(out, index).alpha = splat(1);
    return;
  }
  for (; channels; channels &= channels - 1) {
    fetchFrom(texture.texels + ctz(channels), taps, end, addressOf(out) + 16 * ctz(channels), Source.Byte, fetch);
  }
}
