// One zlib stream (RFC 1950) from pieces that Node's threads compress side by side. A flush ends a piece's blocks on a
// whole byte, so those of the next piece can follow them.
import { constants, createDeflate } from "node:zlib";

/** The last of zlib's quick levels. Above it, a shaded picture takes twice the time for a tenth fewer bytes. */
const LEVEL = 3;
/** Each time that zlib fills its output, it waits for this thread, which may be busy with the next picture. */
const OUTPUT_BYTES = 1 << 18;
const HEADER = Uint8Array.of(0x78, 0x5e);
const END_OF_FLUSH = Uint8Array.of(0, 0, 0xff, 0xff);
const EMPTY_LAST_BLOCK = Uint8Array.of(3, 0);
const CHECKSUM_BYTES = 4;
const ADLER_MODULUS = 65521;

export interface Piece {
  blocks: Uint8Array;
  /** The length and the Adler-32 of the bytes that it holds. */
  length: number;
  checksum: number;
}

/** The bytes must stay as they are until it is done. */
export async function deflatePiece(bytes: Uint8Array): Promise<Piece> {
  const stream = createDeflate({ level: LEVEL, flush: constants.Z_SYNC_FLUSH, chunkSize: OUTPUT_BYTES });
  stream.write(bytes, () => stream.end());
  const whole = Buffer.concat(await stream.toArray());
  const checksumAt = whole.length - CHECKSUM_BYTES;
  const end = whole.subarray(0, checksumAt).lastIndexOf(END_OF_FLUSH) + END_OF_FLUSH.length;
  return { blocks: whole.subarray(HEADER.length, end), length: bytes.length, checksum: whole.readUInt32BE(checksumAt) };
}

/** Adler-32 is 1 plus the sum of the bytes, and the sum of that sum after each byte. */
function joinChecksums(pieces: readonly Piece[]): Buffer {
  let [sum, sumOfSums] = [1, 0];
  for (const { length, checksum } of pieces) {
    const earlierBytes = sum - 1 + ADLER_MODULUS;
    sumOfSums = (sumOfSums + (checksum >>> 16) + earlierBytes * length) % ADLER_MODULUS;
    sum = (earlierBytes + (checksum & 0xffff)) % ADLER_MODULUS;
  }
  const bytes = Buffer.alloc(CHECKSUM_BYTES);
  bytes.writeUInt16BE(sumOfSums, 0);
  bytes.writeUInt16BE(sum, 2);
  return bytes;
}

export function joinPieces(pieces: readonly Piece[]): Buffer {
  return Buffer.concat([HEADER, ...pieces.map(({ blocks }) => blocks), EMPTY_LAST_BLOCK, joinChecksums(pieces)]);
}
