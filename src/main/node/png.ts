// The parts of a PNG file (ISO 15948), for still and animated pictures of 8-bit RGBA.
import { crc32 } from "node:zlib";
import type { Pixels } from "../pixels.ts";
import { deflatePiece, joinPieces, type Piece } from "./deflate.ts";

const SIGNATURE = Buffer.from("\x89PNG\r\n\x1a\n", "latin1");
const BIT_DEPTH = 8;
const COLOR_TYPE_RGBA = 6;
const FILTER_UP = 2;
const TOP_BITS = 0x80808080 | 0;
/** A band of rows is compressed on another thread while the next is filtered. */
const BAND_BYTES = 1 << 20;
const MAX_SPARE_BANDS = 8;

/** Used again, since every few megabytes of new buffers set off a full garbage collection. */
const spareBands: Uint8Array[] = [];

export function uint32s(...values: number[]): Buffer {
  const bytes = Buffer.alloc(4 * values.length);
  for (const [index, value] of values.entries()) bytes.writeUInt32BE(value, 4 * index);
  return bytes;
}

export function chunk(type: string, ...parts: Uint8Array[]): Buffer {
  const body = Buffer.concat([Buffer.from(type), ...parts]);
  return Buffer.concat([uint32s(body.length - type.length), body, uint32s(crc32(body))]);
}

/**
 * An empty, private chunk that follows the header in a model's picture, by which the command knows what it may replace.
 * The capital T makes it unsafe to copy: an editor that changes the picture must drop it.
 */
export const MARK: Buffer = chunk("raST");
/** After the signature, and the header's 13 bytes with their length, type and checksum. */
export const MARK_OFFSET: number = SIGNATURE.length + 25;

export function pngFile(width: number, height: number, chunks: Buffer[]): Buffer<ArrayBuffer> {
  const header = chunk("IHDR", uint32s(width, height), Uint8Array.of(BIT_DEPTH, COLOR_TYPE_RGBA, 0, 0, 0));
  return Buffer.concat([SIGNATURE, header, ...chunks, chunk("IEND")]);
}

/** Four subtractions of bytes in one of words. With each top bit set, no byte borrows from the next. */
function subtractBytes(left: number, right: number): number {
  return ((left | TOP_BITS) - (right & ~TOP_BITS)) ^ ((left ^ ~right) & TOP_BITS);
}

function subtractRows(difference: Int32Array, row: Int32Array, above: Int32Array): void {
  for (let x = 0; x < row.length; x++) difference[x] = subtractBytes(row[x], above[x]);
}

/** Writes each row from `top` on as its difference from the one above, after a byte that says so. */
function filterRows(band: Uint8Array, pixels: Int32Array, width: number, top: number): void {
  const difference = new Int32Array(width);
  const differenceBytes = new Uint8Array(difference.buffer);
  const rowAt = (y: number): Int32Array =>
    y < 0 ? new Int32Array(width) : pixels.subarray(y * width, (y + 1) * width);
  for (let y = top, at = 0; at < band.length; y++, at += 1 + 4 * width) {
    subtractRows(difference, rowAt(y), rowAt(y - 1));
    band[at] = FILTER_UP;
    band.set(differenceBytes, at + 1);
  }
}

/**
 * A picture's data as a chunk holds it, compressed off this thread. The first `bandsAtOnce` bands of pixels are read at
 * the call, and each of the others when an earlier one is done.
 */
export async function compressPixels(
  { data, width, height }: Pixels,
  bandsAtOnce: number,
  signal?: AbortSignal,
): Promise<Buffer> {
  const { buffer, byteOffset } = data.byteOffset % 4 === 0 ? data : data.slice();
  const pixels = new Int32Array(buffer, byteOffset, width * height);
  const rowBytes = 1 + 4 * width;
  const bandRows = Math.max(Math.floor(BAND_BYTES / rowBytes), 1);
  const pieces: Piece[] = [];
  let begun = 0;
  const compressBands = async (): Promise<void> => {
    while (begun * bandRows < height) {
      signal?.throwIfAborted();
      const index = begun++;
      const top = index * bandRows;
      const room = rowBytes > BAND_BYTES ? new Uint8Array(rowBytes) : (spareBands.pop() ?? new Uint8Array(BAND_BYTES));
      const band = room.subarray(0, Math.min(bandRows, height - top) * rowBytes);
      filterRows(band, pixels, width, top);
      pieces[index] = await deflatePiece(band);
      if (room.length === BAND_BYTES && spareBands.length < MAX_SPARE_BANDS) spareBands.push(room);
    }
  };
  await Promise.all(Array.from({ length: Math.min(Math.ceil(height / bandRows), bandsAtOnce) }, compressBands));
  return joinPieces(pieces);
}
