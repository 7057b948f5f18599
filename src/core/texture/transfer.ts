// Moves boxes of pixels between an app's memory and an image's, which GL calls unpacking and packing.
import * as GL from "../gl-enums/index.ts";
import {
  decodeSrgbWords,
  fillMissingBytes,
  gatherWords,
  premultiplyWords,
  roundToBits,
  unpremultiplyWords,
} from "./byte-rows.ts";
import { type Box, type ClientPixels, layoutOf, pixelBytes, viewOf } from "./client-pixels.ts";
import { type Format, isLuminance } from "./formats.ts";
import { Storage, TEXEL_BYTES, type Texels } from "./image.ts";
import { decodeRow, encodeRow, loadRow, type Row, roundToPrecision, storeRow } from "./rows.ts";

export type AlphaConversion = "premultiply" | "unpremultiply" | undefined;

/** Converts the row at a byte of the client's memory, and an address in the image's. */
type RowTransfer = (start: number, address: number) => void;

function forEachRow(pixels: ClientPixels, texels: Texels, format: Format, box: Box, transfer: RowTransfer): void {
  const left = texels.origin + box.x * TEXEL_BYTES[format.storage];
  for (let z = 0; z < box.depth; z++) {
    for (let y = 0; y < box.height; y++) {
      const start = pixels.offset + z * pixels.layerBytes + y * pixels.rowBytes;
      transfer(start, left + (box.z + z) * texels.layerBytes + (box.y + y) * texels.rowBytes);
    }
  }
}

/** Whether the client's bytes are just those of the storage, whichever way they go. */
function isVerbatim({ layout, type }: ClientPixels, format: Format): boolean {
  if (pixelBytes(layout, type) !== TEXEL_BYTES[format.storage]) return false;
  if (format.storage === Storage.Unorm8) return type === GL.UNSIGNED_BYTE && format.types[0] === type;
  return format.kind === "float" ? type === GL.FLOAT : format.storage === Storage.Integer;
}

function byteUnpacker(
  pixels: ClientPixels,
  alpha: AlphaConversion,
  format: Format,
  memory: ArrayBufferLike,
  width: number,
): RowTransfer {
  const words = new Int32Array(width);
  const bytes = new Uint8Array(words.buffer);
  const row = format.storage === Storage.Unorm8 || format.kind === "srgb" ? undefined : new Float64Array(4 * width);
  return (start, address) => {
    gatherWords(pixels, start, words);
    if (alpha === "premultiply") premultiplyWords(words);
    if (alpha === "unpremultiply") unpremultiplyWords(words);
    if (row) {
      const one = format.storage === Storage.Integer ? 1 : 255;
      for (let index = 0; index < row.length; index++) row[index] = bytes[index] / one;
      roundToPrecision(row, format);
      storeRow(row, format, memory, address);
      return;
    }
    fillMissingBytes(words, format);
    roundToBits(bytes, format);
    if (format.kind === "srgb") decodeSrgbWords(words, new Int32Array(memory, address, 2 * width));
    else new Int32Array(memory, address, width).set(words);
  };
}

function convertAlpha(row: Row, alpha: AlphaConversion): void {
  for (let index = 0; index < row.length; index += 4) {
    const factor = alpha === "premultiply" ? row[index + 3] : 1 / (row[index + 3] || 1);
    for (let channel = 0; channel < 3; channel++) row[index + channel] *= factor;
  }
}

function generalUnpacker(
  pixels: ClientPixels,
  alpha: AlphaConversion,
  format: Format,
  memory: ArrayBufferLike,
  width: number,
): RowTransfer {
  const view = viewOf(pixels);
  const row = new Float64Array(4 * width);
  const isExact = pixels.type === format.types[0] || pixels.type === GL.HALF_FLOAT_OES;
  return (start, address) => {
    decodeRow(pixels, view, start, row);
    if (alpha && !layoutOf(pixels.layout).isInteger) convertAlpha(row, alpha);
    if (alpha || !isExact) roundToPrecision(row, format);
    storeRow(row, format, memory, address);
  };
}

/** `pixels` may have channels that `format` lacks. */
export function unpackPixels(
  pixels: ClientPixels,
  alpha: AlphaConversion,
  texels: Texels,
  format: Format,
  box: Box,
): void {
  const { channels } = layoutOf(pixels.layout);
  if (!(channels & 8)) alpha = undefined;
  let transfer: RowTransfer;
  if (
    isVerbatim(pixels, format) &&
    channels === format.channels &&
    !(alpha || format.precision || isLuminance(format))
  ) {
    const memory = new Uint8Array(texels.buffer);
    const length = box.width * TEXEL_BYTES[format.storage];
    transfer = (start, address) => memory.set(pixels.bytes.subarray(start, start + length), address);
  } else {
    const unpacker = pixels.type === GL.UNSIGNED_BYTE ? byteUnpacker : generalUnpacker;
    transfer = unpacker(pixels, alpha, format, texels.buffer, box.width);
  }
  forEachRow(pixels, texels, format, box, transfer);
}

/** The stencil half of DEPTH_STENCIL pixels. */
export function unpackStencil(pixels: ClientPixels, texels: Texels, box: Box): void {
  const [view, memory, row] = [viewOf(pixels), new Uint8Array(texels.buffer), new Float64Array(4 * box.width)];
  for (let z = 0; z < box.depth; z++) {
    for (let y = box.y; y < box.y + box.height; y++) {
      decodeRow(pixels, view, pixels.offset + z * pixels.layerBytes + (y - box.y) * pixels.rowBytes, row);
      const stamps = texels.origin + (box.z + z) * texels.layerBytes + (y & ~3) * texels.rowBytes + 4 * (y & 3);
      for (let x = box.x; x < box.x + box.width; x++) {
        memory[stamps + 4 * (x & ~3) + (x & 3)] = Math.round(255 * row[4 * (x - box.x) + 1]);
      }
    }
  }
}

export function packPixels(texels: Texels, format: Format, box: Box, pixels: ClientPixels): void {
  if (isVerbatim(pixels, format)) {
    const length = box.width * TEXEL_BYTES[format.storage];
    forEachRow(pixels, texels, format, box, (start, address) => {
      pixels.bytes.set(new Uint8Array(texels.buffer, address, length), start);
    });
    return;
  }
  const [view, row] = [viewOf(pixels), new Float64Array(4 * box.width)];
  forEachRow(pixels, texels, format, box, (start, address) => {
    loadRow(texels.buffer, address, format, row);
    encodeRow(row, pixels, view, start);
  });
}
