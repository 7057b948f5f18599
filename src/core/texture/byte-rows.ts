// Nearly all uploads are of bytes. These convert a row of them as words of RGBA, red lowest.
import * as GL from "../gl-enums/index.ts";
import { type ClientPixels, layoutOf } from "./client-pixels.ts";
import { type Format, isLuminance } from "./formats.ts";
import { UNORM15_ONE } from "./image.ts";
import { UNORM15_FROM_SRGB } from "./rows.ts";

const OPAQUE = 0xff000000 | 0;
const UNORM15_FROM_BYTE = Uint16Array.from({ length: 256 }, (_, byte) => Math.round((byte * UNORM15_ONE) / 255));

/** Reads the client's row that starts at the byte `start`. */
export function gatherWords({ bytes, layout }: ClientPixels, start: number, words: Int32Array): void {
  const { order } = layoutOf(layout);
  if (order.length === 4) {
    new Uint8Array(words.buffer, words.byteOffset, words.byteLength).set(
      bytes.subarray(start, start + 4 * words.length),
    );
    return;
  }
  const absent = layout === GL.ALPHA || layout === GL.LUMINANCE_ALPHA ? 0 : OPAQUE;
  for (let x = 0, at = start; x < words.length; x++) {
    let word = absent;
    for (let component = 0; component < order.length; component++) word |= bytes[at++] << (8 * order[component]);
    words[x] = word;
  }
}

/** Red and blue share a multiplication. With 128 added, `(x + (x >> 8)) >> 8` is x / 255 rounded. */
export function premultiplyWords(words: Int32Array): void {
  for (let x = 0; x < words.length; x++) {
    const word = words[x];
    const alpha = word >>> 24;
    if (alpha === 255) continue;
    const redBlue = (Math.imul(word & 0xff00ff, alpha) + 0x800080) | 0;
    const green = ((word >> 8) & 0xff) * alpha + 0x80;
    words[x] =
      (word & OPAQUE) |
      (((redBlue + ((redBlue >>> 8) & 0xff00ff)) >>> 8) & 0xff00ff) |
      ((green + (green >> 8)) & 0xff00);
  }
}

/** Whether a colour is brighter than its alpha, which straight alpha cannot hold. */
export function hasGlow(words: Int32Array): boolean {
  for (let x = 0; x < words.length; x++) {
    const word = words[x];
    const alpha = word >>> 24;
    if ((word & 0xff) > alpha || ((word >> 8) & 0xff) > alpha || ((word >> 16) & 0xff) > alpha) return true;
  }
  return false;
}

export function unpremultiplyWords(words: Int32Array): void {
  for (let x = 0; x < words.length; x++) {
    const word = words[x];
    const alpha = word >>> 24;
    if (alpha === 255 || alpha === 0) continue;
    const scale = 255 / alpha;
    let straight = word & OPAQUE;
    for (let shift = 0; shift < 24; shift += 8)
      straight |= Math.min(((word >> shift) & 0xff) * scale + 0.5, 255) << shift;
    words[x] = straight;
  }
}

/** Gives the channels that a format lacks the values that sampling finds in them. */
export function fillMissingBytes(words: Int32Array, format: Format): void {
  const { channels } = format;
  const isGrey = isLuminance(format);
  if (channels === 15 && !isGrey) return;
  const absent = channels & 8 ? 0 : OPAQUE;
  let kept = 0;
  for (const channel of layoutOf(format.layout).order) kept |= 0xff << (8 * channel);
  const toGreenAndBlue = isGrey ? 0x10100 : 0;
  for (let x = 0; x < words.length; x++) words[x] = (words[x] & kept) | ((words[x] & 0xff) * toGreenAndBlue) | absent;
}

/** For a format such as RGB565, which is held in bytes but has fewer levels. */
export function roundToBits(bytes: Uint8Array, { bits }: Format): void {
  for (let channel = 0; channel < 4; channel++) {
    const one = 2 ** bits[channel] - 1;
    if (one === 0 || one === 255) continue;
    for (let at = channel; at < bytes.length; at += 4)
      bytes[at] = (Math.round((bytes[at] * one) / 255) * 255) / one + 0.5;
  }
}

/** `texels` has two words for each of `words`. */
export function decodeSrgbWords(words: Int32Array, texels: Int32Array): void {
  for (let x = 0; x < words.length; x++) {
    const word = words[x];
    texels[2 * x] = UNORM15_FROM_SRGB[word & 0xff] | (UNORM15_FROM_SRGB[(word >> 8) & 0xff] << 16);
    texels[2 * x + 1] = UNORM15_FROM_SRGB[(word >> 16) & 0xff] | (UNORM15_FROM_BYTE[word >>> 24] << 16);
  }
}
