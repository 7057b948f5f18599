import { type EncodedImage, pieceOf, UPRIGHT, viewOf } from "./encoded-image.ts";

const Header = { pixels: 10, size: 14, width: 18, height: 22, depth: 28, compression: 30, dataSize: 34, masks: 54 };
/** That of BITMAPINFOHEADER, which has no colour masks. */
const BASIC_HEADER_BYTES = 40;
const Compression = { none: 0, runs8: 1, runs4: 2, masks: 3, alphaMasks: 6 };
/** Red, green and blue, by depth. */
const DEFAULT_MASKS: Record<number, number[]> = { 16: [0x7c00, 0x03e0, 0x001f], 32: [0xff0000, 0xff00, 0xff] };

export function readBmp(bytes: Uint8Array): EncodedImage {
  const view = viewOf(bytes);
  const field = (offset: number) => view.getUint32(offset, true);
  const compression = field(Header.compression);
  if (field(Header.size) < BASIC_HEADER_BYTES || !Object.values(Compression).includes(compression)) {
    throw new Error("OS/2 bitmaps, and those that wrap a JPEG or a PNG, are not supported");
  }
  // A negative height means that the top row comes first.
  const [width, height] = [field(Header.width), Math.abs(view.getInt32(Header.height, true))];
  const depth = view.getUint16(Header.depth, true);
  const isPacked = compression === Compression.runs8 || compression === Compression.runs4;
  // Decoders differ on files that are cut short: some fill in the rest.
  pieceOf(bytes, field(Header.pixels), isPacked ? field(Header.dataSize) : (width * height * depth) / 8);

  const header = bytes.slice(0, field(Header.pixels));
  if (compression === Compression.none && field(Header.size) > BASIC_HEADER_BYTES) {
    // A longer header's masks do not count without that compression, and are often zero. bmp-ts would read them.
    for (const [channel, mask] of (DEFAULT_MASKS[depth] ?? []).entries()) {
      viewOf(header).setUint32(Header.masks + 4 * channel, mask, true);
    }
  }
  return { type: "bmp", width, height, orientation: UPRIGHT, pieces: [header, bytes.subarray(header.length)] };
}
