import { Inflate } from "fflate";

/** Deflate packs at most 258 bytes into two bits. */
export const MAX_DEFLATE_RATIO = 1032;
/** So a piece unpacks to 17 MB at the most. */
const PIECE_BYTES = 1 << 14;
/** A stored block takes five. The stream copies its unused input at each push, so more would take quadratic time. */
const MAX_EMPTY_PIECES = 16;

/** Fills `target` from raw deflate data, and yields each stretch that it has written. Any other size is an error. */
export function* inflateInto(target: Uint8Array, packed: Uint8Array): Generator<Uint8Array> {
  let length = 0;
  const stream = new Inflate((piece) => {
    if (length + piece.length > target.length)
      throw new Error(`it holds more than the ${target.length} bytes it claims`);
    target.set(piece, length);
    length += piece.length;
  });
  for (let start = 0, emptyPieces = 0; start < packed.length; start += PIECE_BYTES) {
    const before = length;
    stream.push(packed.subarray(start, start + PIECE_BYTES), start + PIECE_BYTES >= packed.length);
    emptyPieces = length > before ? 0 : emptyPieces + 1;
    if (emptyPieces > MAX_EMPTY_PIECES) throw new Error("its compressed data holds a long stretch of nothing");
    yield target.subarray(before, length);
  }
  if (length < target.length) throw new Error(`it holds ${length} of the ${target.length} bytes it claims`);
}
