// Decompresses OpenEXR's blocks, with hdrify's codecs.
import { Unzlib } from "fflate";
import { createCodecs } from "../../generated/exr-codecs.ts";
import type { SourceFile } from "../format.ts";
import { viewOf } from "../image/encoded-image.ts";
import { bytesPerValue, type Channel, type ExrHeader } from "./exr-header.ts";
import { unsupported } from "./float-image.ts";

/** By the header's number: none, RLE, ZIPS, ZIP, PIZ, PXR24, B44, B44A, DWAA and DWAB. */
const COMPRESSIONS = [
  { rows: 1, codec: undefined },
  { rows: 1, codec: "rle" },
  { rows: 1, codec: "zip" },
  { rows: 16, codec: "zip" },
  { rows: 32, codec: "piz" },
  { rows: 16, codec: "pxr24" },
  { rows: 32, codec: "b44" },
  { rows: 32, codec: "b44" },
  { rows: 32, codec: "dwa" },
  { rows: 256, codec: "dwa" },
] as const;
const HTJ2K = [10, 11];

/** A DWA block starts with its version and then these many sizes, of 64 bits each. */
const DWA_SIZES = 9;
/** Deflate makes at most about a thousand bytes of one, so a stream is stopped within 16 MB of its bound. */
const INFLATE_STEP = 1 << 14;

/** The most that any stream within the block at hand may come to. The codecs set no bound of their own. */
let mostBytes = 0;

function checkSize(bytes: number): void {
  if (bytes > mostBytes) throw new Error("it has far more data than its size takes");
}

function unzlibSync(packed: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(mostBytes);
  let length = 0;
  const stream = new Unzlib((piece) => {
    checkSize(length + piece.length);
    bytes.set(piece, length);
    length += piece.length;
  });
  for (let at = 0; at < packed.length; at += INFLATE_STEP) {
    stream.push(packed.subarray(at, at + INFLATE_STEP), at + INFLATE_STEP >= packed.length);
  }
  return bytes.subarray(0, length);
}

const codecs = createCodecs({ unzlibSync });

export interface BlockLayout extends Pick<ExrHeader, "compression" | "channels"> {
  width: number;
  height: number;
}

export const pixelBytesOf = (channels: Channel[]): number =>
  channels.reduce((sum, channel) => sum + bytesPerValue(channel), 0);

/** How many rows a block has, in a file without tiles. */
export function blockRowsOf(file: SourceFile, { compression }: ExrHeader): number {
  if (compression in COMPRESSIONS) return COMPRESSIONS[compression].rows;
  const name = HTJ2K.includes(compression) ? "HTJ2K compression" : `the compression number ${compression}`;
  return unsupported(file, `${name}. Save it with ZIP, PIZ or DWAA`);
}

/** Gives row after row, each with one channel after another. */
export function decodeBlock(packed: Uint8Array, layout: BlockLayout): Uint8Array {
  const size = layout.width * layout.height * pixelBytesOf(layout.channels);
  // A block that compression would not shrink is stored as it is.
  const bytes = packed.length >= size ? packed : decompress(packed, layout);
  if (bytes.length !== size) throw new Error(`it has ${bytes.length} bytes, and not ${size}`);
  return bytes;
}

function decompress(packed: Uint8Array, { width, height, channels, compression }: BlockLayout): Uint8Array {
  const { codec } = COMPRESSIONS[compression];
  // DWA pads to whole squares of 8x8, and its runs may take more than the bytes that they stand for.
  mostBytes = (codec === "dwa" ? 2 * (width + 7) * (height + 7) : width * height) * pixelBytesOf(channels);
  if (codec === undefined) return packed;
  if (codec === "rle") return codecs.rle(packed, mostBytes);
  if (codec === "dwa") {
    for (let field = 1; field <= DWA_SIZES; field++) checkSize(Number(viewOf(packed).getBigUint64(8 * field, true)));
  }
  return codecs[codec](packed, width, channels, packed.length, height);
}
