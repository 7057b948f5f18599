// TGA, which no browser decodes. It has no signature, so a file counts as one if its header makes sense.
import { type EncodedImage, pieceOf, UPRIGHT, viewOf } from "./encoded-image.ts";

const Header = { idLength: 0, hasPalette: 1, type: 2, width: 12, height: 14, depth: 16, descriptor: 17, end: 18 };
/** By image type: with a palette, true colour and grey. */
const DEPTHS: Record<number, number[]> = { 1: [8], 2: [15, 16, 24, 32], 3: [8, 16] };
const TRUE_COLOR = 2;
const RUN_LENGTH_FLAG = 8;
const LONGEST_RUN = 128;
const ALPHA_BITS = 0x0f;

export function looksLikeTga(bytes: Uint8Array): boolean {
  const depths = DEPTHS[bytes[Header.type] & ~RUN_LENGTH_FLAG];
  return bytes.length >= Header.end && bytes[Header.hasPalette] <= 1 && depths?.includes(bytes[Header.depth]) === true;
}

export function readTga(bytes: Uint8Array): EncodedImage {
  const [width, height] = [Header.width, Header.height].map((offset) => viewOf(bytes).getUint16(offset, true));
  const pixelBytes = Math.ceil(bytes[Header.depth] / 8);
  const isPacked = bytes[Header.type] & RUN_LENGTH_FLAG;
  // The decoder allocates before it reads, so the file must be long enough for its size.
  const leastBytes = isPacked ? (width * height * (1 + pixelBytes)) / LONGEST_RUN : width * height * pixelBytes;
  pieceOf(bytes, Header.end + bytes[Header.idLength], leastBytes);
  return { type: "tga", width, height, orientation: UPRIGHT, pieces: [bytes] };
}

export async function decodeTga({ pieces }: EncodedImage): Promise<Uint8Array> {
  const codec = await import("@lunapaint/tga-codec");
  const bytes = pieces[0].slice();
  if ((bytes[Header.type] & ~RUN_LENGTH_FLAG) === TRUE_COLOR && bytes[Header.depth] === 16) {
    // Writers disagree on whether the spare bit of a 16-bit pixel means clear or opaque.
    bytes[Header.descriptor] &= ~ALPHA_BITS;
  }
  return (await codec.decodeTga(bytes)).image.data;
}
