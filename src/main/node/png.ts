// The parts of a PNG file (ISO 15948), for still and animated pictures of 8-bit RGBA.
import { promisify } from "node:util";
import { crc32, deflate } from "node:zlib";

const SIGNATURE = Buffer.from("\x89PNG\r\n\x1a\n", "latin1");
const BIT_DEPTH = 8;
const COLOR_TYPE_RGBA = 6;
const FILTER_UP = 2;
/** The last of zlib's quick levels. Above it, a shaded picture takes twice the time for a tenth fewer bytes. */
const DEFLATE_LEVEL = 3;
const TOP_BITS = 0x80808080 | 0;

export function uint32s(...values: number[]): Buffer {
  const bytes = Buffer.alloc(4 * values.length);
  for (const [index, value] of values.entries()) bytes.writeUInt32BE(value, 4 * index);
  return bytes;
}

export function chunk(type: string, ...parts: Uint8Array[]): Buffer {
  const body = Buffer.concat([Buffer.from(type), ...parts]);
  return Buffer.concat([uint32s(body.length - type.length), body, uint32s(crc32(body))]);
}

export function pngFile(width: number, height: number, chunks: Buffer[]): Buffer<ArrayBuffer> {
  const header = chunk("IHDR", uint32s(width, height), Uint8Array.of(BIT_DEPTH, COLOR_TYPE_RGBA, 0, 0, 0));
  return Buffer.concat([SIGNATURE, header, ...chunks, chunk("IEND")]);
}

/** Four subtractions of bytes in one of words. With each top bit set, no byte borrows from the next. */
function subtractBytes(left: number, right: number): number {
  return ((left | TOP_BITS) - (right & ~TOP_BITS)) ^ ((left ^ ~right) & TOP_BITS);
}

/** Each row as its difference from the one above, after a byte that says so. */
function filterRows(pixels: DataView, width: number, height: number): Uint8Array {
  const rowBytes = 4 * width;
  const rows = new DataView(new ArrayBuffer((1 + rowBytes) * height));
  for (let y = 0; y < height; y++) {
    const start = y * rowBytes;
    rows.setUint8(start + y, FILTER_UP);
    for (let at = start; at < start + rowBytes; at += 4) {
      const above = y > 0 ? pixels.getInt32(at - rowBytes, true) : 0;
      rows.setInt32(at + y + 1, subtractBytes(pixels.getInt32(at, true), above), true);
    }
  }
  return new Uint8Array(rows.buffer);
}

/** A picture's data as a chunk holds it. The pixels are read at the call, and compressed off this thread. */
export function compressPixels(data: Uint8ClampedArray, width: number, height: number): Promise<Buffer> {
  const rows = filterRows(new DataView(data.buffer, data.byteOffset, data.length), width, height);
  // Each time that zlib fills its output, it waits for this thread, which may be busy with the next picture.
  return promisify(deflate)(rows, { level: DEFLATE_LEVEL, chunkSize: 1 << 20 });
}
