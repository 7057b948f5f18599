// Decodes S3TC and RGTC. A block of 4x4 texels holds two end points, and for each texel the index of a blend of them.
import * as GL from "../gl-enums/index.ts";
import type { ClientPixels } from "./client-pixels.ts";
import type { Format } from "./formats.ts";

export const BLOCK_SIZE = 4;

function blockBytes({ compression }: Format): number {
  return compression === "bc1" || compression === "bc1a" || compression === "bc4" ? 8 : 16;
}

export function compressedBytes(format: Format, width: number, height: number, depth: number): number {
  return Math.ceil(width / BLOCK_SIZE) * Math.ceil(height / BLOCK_SIZE) * depth * blockBytes(format);
}

const block = new Uint8Array(64);
const blockWords = new Int32Array(block.buffer);
const palette = new Uint8Array(16);
const paletteWords = new Int32Array(palette.buffer);
const FIELDS_565 = [
  { shift: 11, one: 31 },
  { shift: 5, one: 63 },
  { shift: 0, one: 31 },
];

/** In BC1, end points in rising order mean three colours and clear black. */
function decodeColors(view: DataView, at: number, isBc1: boolean): void {
  const first = view.getUint16(at, true);
  const second = view.getUint16(at + 2, true);
  const hasFour = first > second || !isBc1;
  palette.fill(255);
  for (let channel = 0; channel < 3; channel++) {
    const { shift, one } = FIELDS_565[channel];
    const from = (((first >> shift) & one) * 255) / one + 0.5;
    const to = (((second >> shift) & one) * 255) / one + 0.5;
    palette[channel] = from;
    palette[4 + channel] = to;
    palette[8 + channel] = hasFour ? (2 * from + to) / 3 : (from + to) / 2;
    palette[12 + channel] = (from + 2 * to) / 3;
  }
  if (!hasFour) paletteWords[3] = 0;
  const indices = view.getUint32(at + 4, true);
  for (let texel = 0; texel < 16; texel++) blockWords[texel] = paletteWords[(indices >>> (2 * texel)) & 3];
}

function decodeExplicitAlpha(view: DataView, at: number): void {
  for (let texel = 0; texel < 16; texel++) {
    block[4 * texel + 3] = ((view.getUint8(at + (texel >> 1)) >> (4 * (texel & 1))) & 15) * 17;
  }
}

/** End points in rising order mean six values, and then the least and the greatest that there are. */
function decodeChannel(view: DataView, at: number, channel: number, isSigned: boolean): void {
  const first = isSigned ? view.getInt8(at) : view.getUint8(at);
  const second = isSigned ? view.getInt8(at + 1) : view.getUint8(at + 1);
  const steps = first > second ? 7 : 5;
  const from = Math.max(first, -127);
  const to = Math.max(second, -127);
  palette[0] = from;
  palette[1] = to;
  palette[6] = isSigned ? -127 : 0;
  palette[7] = isSigned ? 127 : 255;
  for (let step = 1; step < steps; step++) palette[step + 1] = Math.round(from + ((to - from) * step) / steps);
  for (let half = 0; half < 2; half++) {
    const indices = view.getUint32(at + 1 + 3 * half, true) >>> 8;
    for (let texel = 0; texel < 8; texel++)
      block[32 * half + 4 * texel + channel] = palette[(indices >> (3 * texel)) & 7];
  }
}

function decodeBlock(view: DataView, at: number, { compression, kind }: Format): void {
  if (compression === "bc4" || compression === "bc5") {
    decodeChannel(view, at, 0, kind === "snorm");
    if (compression === "bc5") decodeChannel(view, at + 8, 1, kind === "snorm");
  } else if (compression === "bc2" || compression === "bc3") {
    decodeColors(view, at + 8, false);
    if (compression === "bc2") decodeExplicitAlpha(view, at);
    else decodeChannel(view, at, 3, false);
  } else {
    decodeColors(view, at, true);
  }
}

/** Gives RGBA. The channels that the format lacks hold anything. */
export function decompress(bytes: Uint8Array, format: Format, width: number, height: number): ClientPixels {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const step = blockBytes(format);
  const across = Math.ceil(width / BLOCK_SIZE);
  const words = new Int32Array((16 * bytes.length) / step);
  for (let index = 0; index * step < bytes.length; index++) {
    decodeBlock(view, index * step, format);
    const corner = 16 * index - 12 * (index % across);
    for (let texel = 0; texel < 16; texel++)
      words[corner + (texel >> 2) * 4 * across + (texel & 3)] = blockWords[texel];
  }
  return {
    bytes: new Uint8Array(words.buffer),
    layout: GL.RGBA,
    type: format.kind === "snorm" ? GL.BYTE : GL.UNSIGNED_BYTE,
    offset: 0,
    rowBytes: 16 * across,
    layerBytes: 64 * across * Math.ceil(height / BLOCK_SIZE),
  };
}
