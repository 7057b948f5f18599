// Shuffles that x64 and ARM each do in one instruction. Any other costs three or more.
import type { Instructions } from "../ir/instructions.ts";
import type { Value } from "../ir/nodes.ts";

/** Interleaves the low or the high halves of two vectors, in lanes of so many bytes. */
export function zip(b: Instructions, x: Value, y: Value, laneBytes: number, half: 0 | 1): Value {
  const bytes = Array.from({ length: 16 }, (_, index) => {
    const lane = Math.floor(index / laneBytes);
    return 16 * (lane & 1) + 8 * half + (lane >> 1) * laneBytes + (index % laneBytes);
  });
  return b.shuffleBytes(x, y, bytes);
}

/** From four vectors of four words, to a vector for each word. It is its own inverse. */
export function transpose(b: Instructions, [p, q, r, s]: Value[]): Value[] {
  return ([0, 1] as const).flatMap((half) => {
    const [upper, lower] = [zip(b, p, q, 4, half), zip(b, r, s, 4, half)];
    return [zip(b, upper, lower, 8, 0), zip(b, upper, lower, 8, 1)];
  });
}

export function broadcast(b: Instructions, vector: Value, lane: number): Value {
  return b.shuffle(vector, vector, [lane, lane, lane, lane]);
}

export const LANES = [0, 1, 2, 3];

/** Adding this to a float within 2^22 of zero leaves the nearest integer in its low bits. */
export const ROUNDER = 12582912;

/** The nearest integer, of a float within 2^22 of zero, plus `addend`. It is several times faster than a conversion. */
export function rounded(b: Instructions, value: Value, addend = 0): Value {
  return b.isub(b.fadd(value, ROUNDER + addend), b.float(ROUNDER));
}
