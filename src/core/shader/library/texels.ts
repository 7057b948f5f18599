// Reads and filters each kind of storage. An address is a vector with that of one texel in each lane.
import { Storage, UNORM15_ONE } from "../../texture/image.ts";
import type { Instructions } from "../ir/instructions.ts";
import type { Value } from "../ir/nodes.ts";
import type { SamplerKey } from "./sampler-state.ts";
import { broadcast, LANES, transpose, zip } from "./swizzles.ts";

/** Weights between texels have 8 bits, as on GPUs. So a lookup at a texel's centre gives exactly that texel. */
export const WEIGHT_BITS = 8;
const WEIGHT_ONE = 1 << WEIGHT_BITS;

/** The 2x2 texels that a linear filter reads, and the integer weights of the second column and the second row. */
export interface Footprint {
  /** For each lane, pointers to the left texel of each row. */
  upper: Value[];
  lower: Value[];
  across: Value;
  down: Value;
}

/** Turns a stored depth into what a lookup gives: the depth itself, or the result of a comparison. */
export type DepthReading = (stored: Value) => Value;

export function pointersOf(b: Instructions, address: Value): Value[] {
  return LANES.map((lane) => b.pointerInLane(address, lane));
}

function loadEach(b: Instructions, op: "v128.load" | "v128.load64_zero", pointers: Value[]): Value[] {
  return pointers.map((pointer) => b.load(op, pointer, 0));
}

function redAlone(b: Instructions, red: Value): Value[] {
  return [red, b.float(0), b.float(0), b.float(1)];
}

/** The channels of words that each hold `32 / bits` of them, as whole floats. */
export function unpackWords(b: Instructions, words: Value[], bits: number): Value[] {
  return words.flatMap((word) =>
    Array.from({ length: 32 / bits }, (_, index) => {
      const shifted = b.ushr(word, index * bits);
      return b.intToFloat((index + 1) * bits === 32 ? shifted : b.and(shifted, 2 ** bits - 1));
    }),
  );
}

export function fetchTexel(b: Instructions, storage: Storage, address: Value, readDepth: DepthReading): Value[] {
  const word = (offset: number): Value => b.gather(b.pointer(0), address, offset);
  switch (storage) {
    case Storage.Unorm8:
      return unpackWords(b, [word(0)], 8).map((channel) => b.fmul(channel, 1 / 255));
    case Storage.Unorm15:
      return unpackWords(b, [word(0), word(4)], 16).map((channel) => b.fmul(channel, 1 / UNORM15_ONE));
    case Storage.RedFloat:
      return redAlone(b, word(0));
    case Storage.Depth:
      return redAlone(b, readDepth(word(0)));
    default:
      return address.isInvariant
        ? [0, 4, 8, 12].map(word)
        : transpose(b, loadEach(b, "v128.load", pointersOf(b, address)));
  }
}

/** The four weights of integer filtering add up to this, which fits a signed 16-bit lane. */
const WEIGHT_SUM = 1 << 14;

/** For the left column and the right one: the weights of the upper and the lower texel, side by side in each lane. */
function pairedWeights(b: Instructions, { across, down }: Footprint): Value[] {
  const rows = b.iadd(b.isub(b.shl(down, 16), down), WEIGHT_ONE);
  const products = b.vector("i16x8.mul", rows, b.or(across, b.shl(across, 16)));
  const right = b.vector("i16x8.shr_u", products, b.pointer(2));
  return [b.isub(b.shl(rows, 6), right), right];
}

/** Each texel is paired with the one below it, so that one dot product filters a column of one channel. */
function filterBytes(b: Instructions, footprint: Footprint): Value[] {
  const [upper, lower] = [footprint.upper, footprint.lower].map((row) => loadEach(b, "v128.load64_zero", row));
  const [leftRg, leftBa, rightRg, rightBa] = transpose(
    b,
    LANES.map((lane) => zip(b, upper[lane], lower[lane], 2, 0)),
  );
  const [left, right] = pairedWeights(b, footprint);
  return LANES.map((channel) => {
    const column = (pairs: Value, weights: Value): Value => {
      const bytes = channel & 1 ? b.vector("i16x8.shr_u", pairs, b.pointer(8)) : b.and(pairs, 0x00ff00ff);
      return b.vector("i32x4.dot_i16x8_s", bytes, weights);
    };
    const sum = b.iadd(column(channel < 2 ? leftRg : leftBa, left), column(channel < 2 ? rightRg : rightBa, right));
    return b.fmul(b.intToFloat(sum), 1 / (255 * WEIGHT_SUM));
  });
}

function filterShorts(b: Instructions, footprint: Footprint): Value[] {
  const [upper, lower] = [footprint.upper, footprint.lower].map((row) => loadEach(b, "v128.load", row));
  const weights = pairedWeights(b, footprint);
  const texels = LANES.map((lane) => {
    const column = (side: 0 | 1): Value =>
      b.vector("i32x4.dot_i16x8_s", zip(b, upper[lane], lower[lane], 2, side), broadcast(b, weights[side], lane));
    return b.fmul(b.intToFloat(b.iadd(column(0), column(1))), 1 / (UNORM15_ONE * WEIGHT_SUM));
  });
  return transpose(b, texels);
}

export function mix(b: Instructions, from: Value, to: Value, share: Value): Value {
  return b.fmad(b.fsub(to, from), share, from);
}

/** With a share of 0, it gives `from` whatever `to` is. */
function mixData(b: Instructions, from: Value, to: Value, share: Value): Value {
  return b.fadd(b.and(b.fmul(b.fsub(to, from), share), b.flt(0, share)), from);
}

type Mix = typeof mix;

/** Floats may mark gaps with NaN or infinity, which a weight of 0 must keep out. */
export function mixOf({ storage }: SamplerKey): Mix {
  return storage === Storage.Float || storage === Storage.RedFloat ? mixData : mix;
}

export function shareOf(b: Instructions, weight: Value): Value {
  return b.fmul(b.intToFloat(weight), 1 / WEIGHT_ONE);
}

function filterFloats(b: Instructions, { upper, lower, across, down }: Footprint, mix: Mix): Value[] {
  const texels = LANES.map((lane) => {
    const [x, y] = [across, down].map((weight) => broadcast(b, shareOf(b, weight), lane));
    const [above, below] = [upper, lower].map((row) =>
      mix(b, b.load("v128.load", row[lane], 0), b.load("v128.load", row[lane], 16), x),
    );
    return mix(b, above, below, y);
  });
  return transpose(b, texels);
}

function filterRed(b: Instructions, footprint: Footprint, mix: Mix, read: DepthReading): Value[] {
  const [upper, lower] = [footprint.upper, footprint.lower].map((row) => loadEach(b, "v128.load64_zero", row));
  const corners = transpose(
    b,
    LANES.map((lane) => zip(b, upper[lane], lower[lane], 8, 0)),
  ).map(read);
  const x = shareOf(b, footprint.across);
  const [above, below] = [mix(b, corners[0], corners[1], x), mix(b, corners[2], corners[3], x)];
  return redAlone(b, mix(b, above, below, shareOf(b, footprint.down)));
}

export function filterTexels(b: Instructions, key: SamplerKey, footprint: Footprint, readDepth: DepthReading): Value[] {
  const { storage } = key;
  if (storage === Storage.Unorm8) return filterBytes(b, footprint);
  if (storage === Storage.Unorm15) return filterShorts(b, footprint);
  if (storage === Storage.Float) return filterFloats(b, footprint, mixOf(key));
  return filterRed(b, footprint, mixOf(key), storage === Storage.Depth ? readDepth : (red) => red);
}
