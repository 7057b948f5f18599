// Conversions go a row at a time, through four numbers for each pixel: colours from 0 to 1, floats or integers.
import { fillEncodingTable, LINEAR_FROM_BYTE } from "../math/srgb.ts";
import { type ClientPixels, clientTypeOf, layoutOf, pixelBytes } from "./client-pixels.ts";
import { type Format, isLuminance } from "./formats.ts";
import { Storage, UNORM15_ONE } from "./image.ts";
import { decodeHalf, encodeHalf } from "./small-floats.ts";

export type Row = Float64Array;

export const UNORM15_FROM_SRGB = Uint16Array.from(LINEAR_FROM_BYTE, (linear) => Math.round(linear * UNORM15_ONE));
let srgbFromUnorm15: Uint8Array | undefined;

function saturate(value: number): number {
  return value > 0 ? Math.min(value, 1) : 0;
}

/** Reads the client's row that starts at the byte `start`. Channels that it lacks are left as they were. */
export function decodeRow(pixels: ClientPixels, view: DataView, start: number, row: Row): void {
  const { order, isInteger } = layoutOf(pixels.layout);
  const { read, ones, isFloat } = clientTypeOf(pixels.type);
  const step = pixelBytes(pixels.layout, pixels.type);
  for (let component = 0; component < order.length; component++) {
    const one = ones[component];
    for (let index = order[component], pixel = start; index < row.length; index += 4, pixel += step) {
      const value = read(view, pixel, component);
      row[index] = isInteger || isFloat ? value : Math.max(value / one, -1);
    }
  }
}

export function encodeRow(row: Row, pixels: ClientPixels, view: DataView, start: number): void {
  const { order, isInteger } = layoutOf(pixels.layout);
  const { write, ones, isFloat } = clientTypeOf(pixels.type);
  const step = pixelBytes(pixels.layout, pixels.type);
  for (let component = 0; component < order.length; component++) {
    const one = ones[component];
    for (let index = order[component], pixel = start; index < row.length; index += 4, pixel += step) {
      write?.(view, pixel, component, isInteger || isFloat ? row[index] : Math.round(saturate(row[index]) * one));
    }
  }
}

/** Gives the channels that a format lacks the values that sampling finds in them. */
function fillMissingChannels(row: Row, format: Format): void {
  for (let channel = 0; channel < 4; channel++) {
    if ((format.channels >> channel) & 1) continue;
    for (let index = channel; index < row.length; index += 4) row[index] = channel === 3 ? 1 : 0;
  }
  if (!isLuminance(format)) return;
  for (let index = 0; index < row.length; index += 4) row[index + 1] = row[index + 2] = row[index];
}

export function roundToPrecision(row: Row, { precision }: Format): void {
  if (!precision) return;
  const least = precision === "half" ? -Infinity : 0;
  for (let index = 0; index < row.length; index++) row[index] = decodeHalf(encodeHalf(Math.max(row[index], least)));
}

/** Writes texels from `address` on. sRGB comes as bytes alone, and those have a quicker way. */
export function storeRow(row: Row, format: Format, memory: ArrayBufferLike, address: number): void {
  const { length } = row;
  fillMissingChannels(row, format);
  switch (format.storage) {
    case Storage.Unorm8:
    case Storage.Unorm15: {
      const isByte = format.storage === Storage.Unorm8;
      const one = isByte ? 255 : UNORM15_ONE;
      for (let index = 0; index < length; index++) row[index] = Math.round(saturate(row[index]) * one);
      new (isByte ? Uint8Array : Uint16Array)(memory as ArrayBuffer, address, length).set(row);
      return;
    }
    case Storage.Float:
      new Float32Array(memory, address, length).set(row);
      return;
    case Storage.Integer:
      new Int32Array(memory, address, length).set(row);
      return;
    default: {
      const texels = new Float32Array(memory, address, length / 4);
      const isDepth = format.storage === Storage.Depth;
      for (let x = 0; x < texels.length; x++) texels[x] = isDepth ? 1 - saturate(row[4 * x]) : row[4 * x];
    }
  }
}

/** Reads a colour format's texels from `address` on. sRGB comes out encoded. */
export function loadRow(memory: ArrayBufferLike, address: number, format: Format, row: Row): void {
  const { length } = row;
  switch (format.storage) {
    case Storage.Unorm8:
      row.set(new Uint8Array(memory, address, length));
      for (let index = 0; index < length; index++) row[index] /= 255;
      return;
    case Storage.Unorm15: {
      const texels = new Uint16Array(memory, address, length);
      const encoding = format.kind === "srgb" ? encodingTable() : undefined;
      for (let index = 0; index < length; index++) {
        row[index] = encoding && index % 4 < 3 ? encoding[texels[index]] / 255 : texels[index] / UNORM15_ONE;
      }
      return;
    }
    case Storage.Float:
      row.set(new Float32Array(memory, address, length));
      return;
    case Storage.Integer:
      row.set(new Int32Array(memory, address, length));
      return;
    default: {
      const texels = new Float32Array(memory, address, length / 4);
      for (let x = 0; x < texels.length; x++) row[4 * x] = texels[x];
      fillMissingChannels(row, format);
    }
  }
}

function encodingTable(): Uint8Array {
  if (!srgbFromUnorm15) {
    srgbFromUnorm15 = new Uint8Array(UNORM15_ONE + 1);
    fillEncodingTable(srgbFromUnorm15);
  }
  return srgbFromUnorm15;
}
