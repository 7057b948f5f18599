// A WebP file is a RIFF container: chunks of a name, a length and data that is padded to an even length.
import { type EncodedImage, hasText, pieceOf, UPRIGHT, viewOf } from "./encoded-image.ts";

const FIRST_CHUNK = 12;
const CHUNK_HEADER_BYTES = 8;
/** In the header of an extended file, which is a VP8X chunk. */
const Extended = { flags: 20, size: 24, end: 30 };
const Flag = { animation: 0x02, alpha: 0x10 };
/** In the data of an ANMF chunk. */
const Frame = { x: 0, y: 3, size: 6, bitstream: 16 };

function uint24(bytes: Uint8Array, offset: number): number {
  return pieceOf(bytes, offset, 3).reduceRight((value, byte) => value * 256 + byte, 0);
}

function sizeAt(bytes: Uint8Array, offset: number): { width: number; height: number } {
  return { width: uint24(bytes, offset) + 1, height: uint24(bytes, offset + 3) + 1 };
}

/** The first chunk is lossy, lossless or the header of an extended file, and each packs the size in its own way. */
export function readWebp(file: Uint8Array): EncodedImage {
  const view = viewOf(file);
  const bytes = pieceOf(file, 0, view.getUint32(4, true) + CHUNK_HEADER_BYTES);
  const still = { type: "webp" as const, orientation: UPRIGHT, pieces: [bytes] };
  if (hasText(bytes, FIRST_CHUNK, "VP8X")) {
    const image = { ...still, ...sizeAt(bytes, Extended.size) };
    return bytes[Extended.flags] & Flag.animation ? withFirstFrame(image, bytes) : image;
  }
  const bits = (offset: number, first: number) => (view.getUint32(offset, true) >>> first) & 0x3fff;
  return hasText(bytes, FIRST_CHUNK, "VP8L")
    ? { ...still, width: bits(21, 0) + 1, height: bits(21, 14) + 1 }
    : { ...still, width: bits(26, 0), height: bits(26, 16) };
}

/** libwebp's simple decoder refuses animations, so the first frame is wrapped as a still file. */
function withFirstFrame(image: EncodedImage, bytes: Uint8Array): EncodedImage {
  const lengthAt = (chunk: number) => viewOf(bytes).getUint32(chunk + 4, true);
  let chunk = FIRST_CHUNK;
  while (!hasText(bytes, chunk, "ANMF")) chunk += CHUNK_HEADER_BYTES + 2 * Math.ceil(lengthAt(chunk) / 2);
  const data = pieceOf(bytes, chunk + CHUNK_HEADER_BYTES, lengthAt(chunk));
  const frame = { x: 2 * uint24(data, Frame.x), y: 2 * uint24(data, Frame.y), ...sizeAt(data, Frame.size) };
  if (frame.x + frame.width > image.width || frame.y + frame.height > image.height) {
    throw new Error("its first frame lies outside the image");
  }
  const bitstream = data.subarray(Frame.bitstream);
  const header = bytes.slice(0, Extended.end);
  viewOf(header).setUint32(4, header.length + bitstream.length - CHUNK_HEADER_BYTES, true);
  header[Extended.flags] = Flag.alpha;
  header.set(data.subarray(Frame.size, Frame.size + 6), Extended.size);
  return { ...image, frame, pieces: [header, bitstream] };
}
